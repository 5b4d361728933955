"""What runs inside a worker. It imports little, so that a worker is set up before any real work."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import psutil

from polycode.estimators.runtime.warnings import collected_warnings

Result = TypeVar("Result")


def set_up(server_id: int, niceness: int) -> None:
    # Ctrl-C reaches every process of the terminal. The server decides what becomes of us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(niceness)
    threading.Thread(target=_end_with, args=(server_id,), daemon=True).start()


def _end_with(server_id: int) -> None:
    """A server that is killed has no chance to stop its workers."""
    with suppress(psutil.NoSuchProcess):
        server = psutil.Process(server_id)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def run(task: Callable[[], Result]) -> tuple[Result, list[str]]:
    """The task's result, and the warnings of its fits."""
    with collected_warnings() as warnings:
        return task(), warnings
