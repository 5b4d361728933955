"""Keeps one server fit for many visitors. Forgetting those who left also cancels their fits."""

from __future__ import annotations

import ctypes
import gc
import os
import threading
import time
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any

from streamlit import runtime
from threadpoolctl import threadpool_limits

from polycode.app.shell.work import release_ended_jobs, work_limits
from polycode.storage.work_folder import sweep

_EVERY_SECONDS, _TURNS_PER_SWEEP = 2, 60


@cache
def keep_house() -> None:
    if runtime.exists():
        # Visitors' matrices are small, and BLAS's own threads would only compete with theirs.
        # With one thread, a link also gives the same run however many cores there are.
        # The variables reach the libraries that are loaded later.
        os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
        threadpool_limits(1, user_api="blas")
        threading.Thread(target=_sweep_forever, args=(runtime.get_instance(),), daemon=True).start()
        threading.Thread(target=_tidy_work_forever, daemon=True).start()


def _tidy_work_forever() -> None:
    for turn in count():
        if turn % _TURNS_PER_SWEEP == 0:
            sweep(work_limits())
        release_ended_jobs()
        time.sleep(_EVERY_SECONDS)


def _sweep_forever(server: Any) -> None:
    # Should Streamlit's insides change, memory is still freed at the next departure.
    with suppress(AttributeError):
        while True:
            time.sleep(_EVERY_SECONDS)
            if _drop_expired_sessions(server):
                # The first collection ends the sessions, whose own cycles go in the second.
                gc.collect()
                gc.collect()
                _return_free_pages()


def _drop_expired_sessions(server: Any) -> bool:
    """Streamlit keeps a closed tab's session for a while, and then until another tab closes."""
    manager = server._session_mgr
    sessions = manager._session_storage._cache
    with manager._storage_lock:
        held = len(sessions._data)
        return len(sessions) < held


def _return_free_pages() -> None:
    """glibc would keep them for the process. Other systems have no such function."""
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
