"""A file's fits: starting one, following it, and finding it again. Nothing here knows Streamlit."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from polycode.app.shell.work import VisitorWork
from polycode.app.your_data.example import example_order, example_outcome
from polycode.app.your_data.fit_order import Find, FitOrder
from polycode.app.your_data.outcome import FirstLook, Outcome, best_so_far, n_final
from polycode.app.your_data.readings import new_id
from polycode.workers.jobs import Job
from polycode.workers.pool import State


class Fits:
    """`outcome` is the last that ended, and `order` the one that is under way.

    An order with no `job` was under way until the server stopped.
    """

    def __init__(self, work: VisitorWork) -> None:
        self._work = work
        self.outcome: Outcome | None = None
        self.order: FitOrder | None = None
        self.job: Job[Any] | None = None
        self.first_look: FirstLook | None = None
        self.error, self.is_unasked = "", False

    @property
    def orders(self) -> list[FitOrder]:
        return [one for one in (self.outcome and self.outcome.order, self.order) if one]

    @property
    def is_busy(self) -> bool:
        return self.job is not None and self.job.busy

    def is_busy_with(self, order: FitOrder) -> bool:
        return self.is_busy and order.is_like(self.order)

    def start(self, order: FitOrder, *, is_unasked: bool = False) -> None:
        """It takes the place of any other that is under way."""
        order, self.error = replace(order, id=new_id()), ""
        if self.is_busy_with(order):
            return
        try:
            tasks = order.tasks()
        except ValueError as error:
            self.error = str(error)
            return
        self.give_up()
        order.reading.save(self._work)
        self._work.put(order.group, "fit", order.id, order.entry())
        title, save = f"The fit to {order.reading.file.name}", partial(_save, self._work)
        self.job = self._work.start(order.id, title, tasks, order, group=order.group, save=save)
        self.order, self.is_unasked = order, is_unasked

    def find_or_start(self, order: FitOrder, readings: Find) -> None:
        self.error = ""
        if self.is_busy_with(order):
            return
        self.give_up()
        if self.outcome and order.is_like(self.outcome.order):
            return
        if order.is_like(example_order()):
            self.outcome = example_outcome()
            return
        for id in self._work.stamps(order.group, "result"):
            is_twin = self._work.get("fit", id, lambda entry, _: entry) == order.entry()
            if is_twin and self.find(id, readings):
                return
        self.start(order, is_unasked=True)

    def find(self, id: str, readings: Find) -> bool:
        """It may be running, have ended while no tab was watching, or have lost its server."""
        if id in [order.id for order in self.orders]:
            return True
        restore = partial(FitOrder.of_entry, self._work, id, readings)
        if (job := self._work.job(id)) is not None and job.busy:
            self.order, self.job, self.first_look = job.about, job, None
        elif (order := self._work.get("fit", id, restore)) is None:
            return False
        elif outcome := self._work.get("result", id, partial(Outcome.restored, order)):
            self.outcome = outcome
        elif not self.is_busy:
            self.order, self.job = order, None
        return True

    def has_news(self) -> bool:
        """Whether a fit has ended, or has enough for a first look or for a sharper one."""
        if self.job is None or not self.job.busy:
            return self.job is not None and self.job.state is State.DONE
        fits = best_so_far(self.job.about.splits, self.job.results)
        return bool(fits) and (self.first_look is None or n_final(fits) > self.first_look.n_final)

    def collect(self) -> None:
        """Take in what a fit has given."""
        if (job := self.job) is None:
            return
        order = job.about
        if job.state is State.DONE:
            self.outcome = replace(_outcome_of(job), look=self.first_look)
            self.order = self.job = self.first_look = None
        elif self.has_news():
            fits = best_so_far(order.splits, job.results)
            self.first_look = FirstLook.of(order.reading, order.splits, fits)
        elif job.state in (State.CANCELLED, State.FAILED):
            # The last whole result is worth more than a provisional one that will never end.
            self.order, self.first_look = None, None if self.outcome else self.first_look

    def give_up(self) -> None:
        self.collect()
        if self.job:
            self.job.cancel()
        self.order = self.job = self.first_look = None


def _outcome_of(job: Job[Any]) -> Outcome:
    return Outcome.of(job.about, job.results, job.warnings_of(job.total - 1))


def _save(work: VisitorWork, job: Job[Any]) -> None:
    work.put(job.about.group, "result", job.about.id, *_outcome_of(job).packed())
