"""Long work on a thread of its own, so that it goes on while the user does something else."""

from __future__ import annotations

import logging
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from polycode.estimators.watching import Watcher, watching
from polycode.solver.problem import SolverError

Result = TypeVar("Result")

# Shared by all visitors. More jobs at once would only slow each other, and every page.
_TURNS = threading.BoundedSemaphore(max(2, (os.cpu_count() or 2) // 2))


class State(Enum):
    WAITING = auto()
    RUNNING = auto()
    DONE = auto()
    CANCELLED = auto()
    FAILED = auto()


class _CancelledError(Exception):
    pass


@dataclass
class Progress(Generic[Result]):
    """Written by the job's thread, and read by the page."""

    state: State = State.WAITING
    results: list[Result] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str = ""


class Job(Generic[Result]):
    """Collects `total` results from `work`. `about` records what they are results of.

    A job that nothing refers to any more, as when its tab has closed, is cancelled.
    """

    def __init__(self, work: Callable[[], Iterable[Result]], total: int, about: Any = None) -> None:
        self.total, self.about = total, about
        self.progress: Progress[Result] = Progress()
        self._stop, self._began = threading.Event(), time.monotonic()
        weakref.finalize(self, self._stop.set)
        threading.Thread(target=_run, args=(work, self.progress, self._stop), daemon=True).start()

    @property
    def state(self) -> State:
        state = self.progress.state
        unfinished = state in (State.WAITING, State.RUNNING)
        return State.CANCELLED if unfinished and self._stop.is_set() else state

    @property
    def busy(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def cancel(self) -> None:
        self._stop.set()


def _run(work: Callable[[], Iterable[Any]], progress: Progress[Any], stop: threading.Event) -> None:
    def check() -> None:
        if stop.is_set():
            raise _CancelledError

    try:
        with _TURNS, watching(Watcher(check, progress.warnings.append)):
            check()
            progress.state = State.RUNNING
            for result in work():
                check()
                progress.results.append(result)
        progress.state = State.DONE
    except _CancelledError:
        progress.state = State.CANCELLED
    except (ValueError, SolverError, MemoryError) as error:
        progress.error, progress.state = str(error) or "There is not enough memory.", State.FAILED
    except Exception:
        logging.getLogger(__name__).exception("A job failed.")
        progress.error = "Something went wrong in polycode itself. The server's log has details."
        progress.state = State.FAILED
