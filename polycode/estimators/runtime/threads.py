"""Control of BLAS threads during a fit."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache

import scipy.linalg  # noqa: F401  SciPy has its own BLAS, which must be loaded to be limited.
from threadpoolctl import ThreadpoolController

# Below this many rows, more threads gain little.
_MANY_ROWS = 10_000

# The limit holds for the whole process, so fits that overlap share it, and the last one lifts it.
_limit = ExitStack()
_holders = 0
_counting = threading.Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS adds in another order with more threads, and descent magnifies the difference."""
    global _holders
    with _counting:
        if _holders == 0:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _counting:
            _holders -= 1
            if _holders == 0:
                _limit.close()


def threads_for(n_rows: int) -> AbstractContextManager[object]:
    return one_thread() if n_rows < _MANY_ROWS else nullcontext()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
