"""Control of BLAS threads during a fit."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

# Below this many rows, more threads gain little.
_MANY_ROWS = 10_000


def one_thread() -> AbstractContextManager[object]:
    """BLAS adds in another order with more threads, and descent magnifies the difference."""
    return _controller().limit(limits=1, user_api="blas")


def threads_for(n_rows: int) -> AbstractContextManager[object]:
    return one_thread() if n_rows < _MANY_ROWS else nullcontext()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
