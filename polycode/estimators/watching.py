"""Lets the caller of a fit follow it, stop it, and hear its warnings, on its own thread only."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from polycode.solver.steps import Step


@dataclass(frozen=True)
class Watcher:
    """`on_step` may raise to abandon the fit."""

    on_step: Callable[[], None]
    on_warning: Callable[[str], None]


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def without_warnings() -> AbstractContextManager[None]:
    outer = _watcher.get()
    return watching(Watcher(outer.on_step if outer else lambda: None, lambda message: None))


def is_watched() -> bool:
    return _watcher.get() is not None


def checkpoint() -> None:
    if watcher := _watcher.get():
        watcher.on_step()


def watched(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        checkpoint()
        yield step


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """For a helper of `fit`. Python's own way to catch warnings would affect every thread."""
    if watcher := _watcher.get():
        watcher.on_warning(message)
    else:
        warnings.warn(message, category, stacklevel=4)
