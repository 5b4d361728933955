"""Lets the caller of a fit collect its warnings, on its own thread only."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Yields the list that gets the warnings of the fits inside, which then print none.

    Such fits are part of a larger job, which wants all of a fit or none. So they pass Ctrl-C on,
    where a fit of its own would end with the model that it has.
    """
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def is_collecting() -> bool:
    return _collected.get() is not None


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """For a helper of `fit`. Python's own way to catch warnings would affect every thread."""
    if (collected := _collected.get()) is None:
        warnings.warn(message, category, stacklevel=4)
    else:
        collected.append(message)
