"""The classes that a model file may hold. Loading builds no others."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from polycode.arrays import Standardiser

Kind = TypeVar("Kind", bound=type)

# These names, and the names of the classes' fields, are part of the format.
STORABLE: dict[str, Any] = {"standardiser": Standardiser}


def storable(name: str) -> Callable[[Kind], Kind]:
    """For a dataclass whose fields are numbers, arrays, and other storable classes."""

    def register(kind: Kind) -> Kind:
        STORABLE[name] = kind
        return kind

    return register
