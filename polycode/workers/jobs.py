"""Long work that goes on while the user does something else."""

from __future__ import annotations

import threading
import time
import weakref
from collections.abc import Callable, Sequence
from typing import Any, Generic

from polycode.workers.pool import Pool, State, Ticket, shared_pool
from polycode.workers.process import Result


class Job(Generic[Result]):
    """Runs tasks that do not depend on each other. `about` records what they are for.

    A job that nothing refers to any more, as when its tab has closed, is cancelled. Once all tasks
    have ended, `finish` gets the job, in a thread of its own, and only then does it count as done.
    """

    def __init__(
        self,
        tasks: Sequence[Callable[[], Result]],
        about: Any = None,
        pool: Pool | None = None,
        finish: Callable[[Job[Result]], None] | None = None,
    ) -> None:
        self.total, self.about = len(tasks), about
        self._ticket, self._pool = Ticket(tasks), pool or shared_pool()
        self._began = time.monotonic()
        self._cancel = weakref.finalize(self, self._pool.end, self._ticket, State.CANCELLED)
        self._is_finishing = finish is not None
        if finish is not None:
            held = weakref.ref(self)
            self._ticket.ended.add_done_callback(lambda _: _begin_to_finish(held(), finish))
        self._pool.submit(self._ticket)

    @property
    def state(self) -> State:
        state = self._ticket.state
        return State.RUNNING if state is State.DONE and self._is_finishing else state

    @property
    def busy(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)

    @property
    def results(self) -> list[Result]:
        """Of the tasks that have ended, in the order of the tasks."""
        return [result for _, (result, _) in sorted(self._ticket.outcomes.items())]

    def warnings_of(self, task: int) -> list[str]:
        return self._ticket.outcomes[task][1]

    @property
    def error(self) -> str:
        return self._ticket.error

    @property
    def place(self) -> int:
        return self._pool.place(self._ticket)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def cancel(self) -> None:
        self._cancel()


def _begin_to_finish(job: Job[Result] | None, finish: Callable[[Job[Result]], None]) -> None:
    def run(job: Job[Result]) -> None:
        try:
            finish(job)
        finally:
            job._is_finishing = False

    if job is not None and job._ticket.state is State.DONE:
        threading.Thread(target=run, args=(job,)).start()
