"""Long work that goes on while the user does something else."""

from __future__ import annotations

import time
import weakref
from collections.abc import Callable, Sequence
from typing import Any, Generic

from polycode.workers.pool import Pool, State, Ticket, shared_pool
from polycode.workers.process import Result


class Job(Generic[Result]):
    """Runs tasks that do not depend on each other. `about` records what they are for.

    A job that nothing refers to any more, as when its tab has closed, is cancelled.
    """

    def __init__(
        self, tasks: Sequence[Callable[[], Result]], about: Any = None, pool: Pool | None = None
    ) -> None:
        self.total, self.about = len(tasks), about
        self._ticket, self._pool = Ticket(tasks), pool or shared_pool()
        self._began = time.monotonic()
        self._cancel = weakref.finalize(self, self._pool.end, self._ticket, State.CANCELLED)
        self._pool.submit(self._ticket)

    @property
    def state(self) -> State:
        return self._ticket.state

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
