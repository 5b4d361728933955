"""The worker processes that all visitors share, and the queue for them."""

from __future__ import annotations

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from enum import Enum, auto
from functools import cache
from typing import Any

import loky
from loky.process_executor import BrokenProcessPool

from polycode.solver.problem import SolverError
from polycode.workers import process

_MOST_WORKERS = 8
# A worker with nothing to do ends after this long, and so gives back its memory.
IDLE_SECONDS = 300
# The workers fill the cores already. With one thread, a seed also gives the same fit everywhere.
_ONE_THREAD = {
    f"{library}_THREADS": "1"
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
}


class State(Enum):
    WAITING = auto()
    RUNNING = auto()
    DONE = auto()
    CANCELLED = auto()
    FAILED = auto()


class Ticket:
    """A job's tasks and what has come of them. The pool writes it, and the job reads it."""

    def __init__(self, tasks: Sequence[Callable[[], Any]]) -> None:
        self.total, self.state, self.error = len(tasks), State.WAITING, ""
        self.waiting = deque(enumerate(tasks))
        self.n_running = 0
        self.outcomes: dict[int, tuple[Any, list[str]]] = {}
        self.ended: Future[None] = Future()


class Pool:
    """The first `turns` jobs in the queue share the workers, and the others wait.

    loky can stop only a whole executor, so each worker is an executor of its own. One can then be
    killed in the middle of any fit, or die, and no other visitor notices.
    """

    def __init__(self, n_workers: int, turns: int, niceness: int) -> None:
        self.n_workers, self._turns, self._niceness = n_workers, turns, niceness
        self._queue: list[Ticket] = []
        self._changed = threading.Condition()
        for _ in range(n_workers):
            threading.Thread(target=self._feed_a_worker, daemon=True).start()

    def submit(self, ticket: Ticket) -> None:
        with self._changed:
            self._queue = [*self._queue, ticket]
            self._changed.notify_all()

    def place(self, ticket: Ticket) -> int:
        """1 for the next to be served."""
        queue = self._queue
        return max(queue.index(ticket) + 1 - self._turns, 1) if ticket in queue else 1

    def end(self, ticket: Ticket, state: State, error: str = "") -> None:
        """Take it out of the queue, and stop whatever is still running for it."""
        with self._changed:
            if not ticket.ended.done():
                ticket.error, ticket.state, ticket.waiting = error, state, deque()
                ticket.ended.set_result(None)
                self._queue = [other for other in self._queue if other is not ticket]
                self._changed.notify_all()

    def _feed_a_worker(self) -> None:
        worker = None
        while True:
            worker = self._run_next_task(worker)

    def _run_next_task(self, worker: Any) -> Any:
        """Returns the worker, or None if it is gone."""
        with self._changed:
            ticket = self._changed.wait_for(self._next_served)
            assert ticket is not None
            ticket.state, ticket.n_running = State.RUNNING, ticket.n_running + 1
            number, task = ticket.waiting.popleft()
        try:
            worker, running = self._started(task, worker)
            wait([running, ticket.ended], return_when=FIRST_COMPLETED)
            if not running.done():
                worker.shutdown(kill_workers=True)
                return None
            outcome = running.result()
        except Exception as error:
            self.end(ticket, State.FAILED, _explanation(error))
            return worker
        with self._changed:
            ticket.n_running -= 1
            if not ticket.ended.done():
                ticket.outcomes = ticket.outcomes | {number: outcome}
            if len(ticket.outcomes) == ticket.total:
                self.end(ticket, State.DONE)
        return worker

    def _next_served(self) -> Ticket | None:
        served = [ticket for ticket in self._queue[: self._turns] if ticket.waiting]
        return min(served, key=lambda ticket: ticket.n_running, default=None)

    def _started(self, task: Callable[[], Any], worker: Any) -> tuple[Any, Future[Any]]:
        if worker is not None:
            try:
                return worker, worker.submit(process.run, task)
            except BrokenProcessPool:
                worker.shutdown()
        worker = loky.ProcessPoolExecutor(
            1,
            timeout=IDLE_SECONDS,
            initializer=process.set_up,
            initargs=(os.getpid(), self._niceness),
            env=_ONE_THREAD,
        )
        return worker, worker.submit(process.run, task)


def _explanation(error: Exception) -> str:
    if isinstance(error, BrokenProcessPool):
        return (
            "The process that ran this fit ended before it had finished. That usually means that "
            "the computer ran out of memory. Try again, perhaps with fewer rows or classes."
        )
    if isinstance(error, MemoryError):
        return "There is not enough memory for this fit."
    if isinstance(error, ValueError | SolverError):
        return str(error)
    logging.getLogger(__name__).error("A fit failed.", exc_info=error)
    return "Something went wrong in polycode itself. The server's log has details."


_creating = threading.Lock()


def shared_pool() -> Pool:
    with _creating:
        return _new_pool()


@cache
def _new_pool() -> Pool:
    cores = min(loky.cpu_count(), _MOST_WORKERS)
    if os.environ.get("POLYCODE_CLASSROOM"):
        # The lessons come first: their pages keep a core, and take any other that they need.
        return Pool(max(cores - 1, 1), turns=1, niceness=19)
    return Pool(cores, turns=2, niceness=3)
