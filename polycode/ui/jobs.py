"""Long work on a thread of its own, so that it goes on while the user does something else."""

from __future__ import annotations

import logging
import os
import threading
import time
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from polycode.estimators.watching import Watcher, watching
from polycode.solver.problem import SolverError

Result = TypeVar("Result")


class _Line:
    """First come, first served. More jobs at once would only slow each other, and every page."""

    def __init__(self, turns: int) -> None:
        self.turns = turns
        self._members: list[threading.Event] = []
        self._moved = threading.Condition()

    def join(self, stop: threading.Event) -> None:
        with self._moved:
            self._members.append(stop)

    def place(self, stop: threading.Event) -> int:
        """1 for the next to be served, and 0 for one whose turn has come."""
        with self._moved:
            ahead = self._members.index(stop) if stop in self._members else 0
            return max(ahead + 1 - self.turns, 0)

    @contextmanager
    def turn(self, stop: threading.Event) -> Iterator[None]:
        try:
            with self._moved:
                while self.place(stop) and not stop.is_set():
                    self._moved.wait(0.5)
            yield
        finally:
            with self._moved:
                self._members.remove(stop)
                self._moved.notify_all()


_IN_CLASSROOM = bool(os.environ.get("POLYCODE_CLASSROOM"))
# Shared by all visitors. In a classroom, the lessons come first.
LINE = _Line(turns=1 if _IN_CLASSROOM else 2)
_REST_PER_WORK = 10


def _give_way(seconds: float) -> None:
    """Wait while pages are being drawn. Python runs one thread at a time, and a fit is greedy."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and any(
        thread.name.startswith("ScriptRunner") for thread in threading.enumerate()
    ):
        time.sleep(0.05)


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
        LINE.join(self._stop)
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
    def place(self) -> int:
        return max(LINE.place(self._stop), 1)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def cancel(self) -> None:
        self._stop.set()


def _run(work: Callable[[], Iterable[Any]], progress: Progress[Any], stop: threading.Event) -> None:
    worked = 0.0

    def check() -> None:
        nonlocal worked
        if _IN_CLASSROOM:
            _give_way(_REST_PER_WORK * (time.thread_time() - worked))
            worked = time.thread_time()
        # Libraries swap the process's warning filters, and two threads doing so can leave none.
        # scikit-learn would then warn of that for every tree that it fits.
        if not warnings.filters:
            warnings.simplefilter("ignore", DeprecationWarning)
        if stop.is_set():
            raise _CancelledError

    try:
        with LINE.turn(stop), watching(Watcher(check, progress.warnings.append)):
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
