"""What outlasts a tab: a visitor's saved work, and running fits. Nothing here knows Streamlit."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polycode.app.shell.gathering import claim_earlier_work, gather
from polycode.app.shell.work_list import WorkItem, items_in, label_of, told_apart
from polycode.storage.work_folder import (
    IN_A_CLASSROOM,
    OF_A_GUEST,
    OF_THE_OWNER,
    WorkFolder,
    serves_a_class,
)

if TYPE_CHECKING:
    from polycode.workers.jobs import Job


@dataclass
class KnownJob:
    """The server holds a job in `kept` until it has ended. Any other ends with its last tab."""

    title: str
    group: str
    find: Callable[[], Job[Any] | None]
    kept: Job[Any] | None

    def cancel(self) -> None:
        if job := self.find():
            job.cancel()


# By the visitor's folder and the job's name.
_JOBS: dict[tuple[Path, str], KnownJob] = {}
# By the visitor's folder: the groups that were forgotten, with "" for all, so that other tabs hear.
_FORGOTTEN: dict[str, list[str]] = {}
_changing = threading.Lock()


def release_ended_jobs() -> None:
    with _changing:
        for key, known in list(_JOBS.items()):
            if (job := known.find()) is None:
                del _JOBS[key]
            elif known.kept and not (job.busy and (key[0] / known.group).exists()):
                # With no folder to save it in, it is of use only to a tab that is still open.
                known.kept = None


def cancel_all_jobs() -> None:
    with _changing:
        jobs = [*_JOBS.values()]
    for known in jobs:
        known.cancel()


class VisitorWork(WorkFolder):
    """One for each tab. The owner's tabs all have the same work, and so have those of a browser."""

    def __init__(self, secret: str, *, is_owner: bool = False) -> None:
        others = IN_A_CLASSROOM if serves_a_class() else OF_A_GUEST
        super().__init__(secret, OF_THE_OWNER if is_owner else others)
        if is_owner:
            gather(self, secret)
        elif others is OF_A_GUEST:
            claim_earlier_work(self)
        self.note_visit()
        self._labels: dict[str, object] = {}
        self.groups_in_use: set[str] = set()
        self._n_heard = len(_FORGOTTEN.get(self.path.name, ()))
        self._knows_of_expiry = self.limits.days is None or self.path.exists()

    def label(
        self, group: str, title: str, page: str, link: Mapping[str, str], about: str = ""
    ) -> None:
        """A page may call this on every run."""
        if self._labels.get(page) != (group, title, link):
            self._labels[page] = group, title, dict(link)
            self.groups_in_use.add(group)
            super().label(group, title, page, link, about)

    def touch(self, group: str) -> bool:
        """Put it at the top of the recent work, as it was. Returns whether it has a label."""
        self.groups_in_use.add(group)
        if label := label_of(self, group):
            self.label(group, label.name, label.page, label.link, label.about)
        return label is not None

    def recent(self) -> list[WorkItem]:
        """With the latest first."""
        items = [item for group in self.groups() for item in items_in(self, group)]
        return sorted(told_apart(self, items), key=lambda item: -item.used)

    def latest_link(self, page: str) -> dict[str, str]:
        """To what that page last showed."""
        used = {group: self.stamps(group, "label").get("0", 0) for group in self.groups()}
        for group in sorted(used, key=used.__getitem__, reverse=True):
            label = label_of(self, group)
            if label and label.page == page and (item := next(items_in(self, group), None)):
                return item.link
        return {}

    def news_of_expiry(self) -> str:
        """Said once, when a student's first work has been saved."""
        if self._knows_of_expiry or not self.path.exists():
            return ""
        self._knows_of_expiry = True
        return f"This server keeps your work for {self.limits.days:g} days after your last visit."

    def start(
        self,
        name: str,
        title: str,
        tasks: Sequence[Callable[[], Any]],
        about: Any = None,
        *,
        group: str = "",
        save: Callable[[Job[Any]], None] | None = None,
    ) -> Job[Any]:
        """A job that will `save` its results runs on with no tab, unless a class is waiting."""
        # The first picture should not wait for the workers' libraries.
        from polycode.workers.jobs import Job

        job = Job(tasks, about, finish=save)
        kept = job if save and self.limits is not IN_A_CLASSROOM else None
        with _changing:
            _JOBS[self.path, name] = KnownJob(title, group, weakref.ref(job), kept)
        return job

    def job(self, name: str) -> Job[Any] | None:
        known = _JOBS.get((self.path, name))
        return known.find() if known else None

    def job_for(
        self,
        name: str,
        title: str,
        tasks: Callable[[], Sequence[Callable[[], Any]]],
        about: Any,
        replaces: Job[Any] | None,
    ) -> Job[Any]:
        """The one of that name if it is running or done, as after a reload, or else a new one."""
        job = self.job(name)
        if replaces is not None and replaces is not job:
            replaces.cancel()
        if job is not None and (job.busy or len(job.results) == job.total):
            return job
        return self.start(name, title, tasks(), about)

    def running(self) -> dict[str, KnownJob]:
        return {name: one for name, one in self._jobs().items() if (job := one.find()) and job.busy}

    def _jobs(self) -> dict[str, KnownJob]:
        with _changing:
            return {name: known for (owner, name), known in _JOBS.items() if owner == self.path}

    def forget(self, group: str = "") -> None:
        for name, known in self._jobs().items():
            if group in ("", known.group):
                with _changing:
                    _JOBS.pop((self.path, name), None)
                known.cancel()
        _FORGOTTEN.setdefault(self.path.name, []).append(group)
        super().forget(group)

    def forget_item(self, item: WorkItem | None) -> None:
        """With no item, all of them. What cannot be opened without it goes too."""
        if item is None:
            self.forget()
        elif item.id:
            for kind, id in product(item.kinds, item.id.split("_")):
                self.remove(item.group, kind, id)
            _FORGOTTEN.setdefault(self.path.name, []).append(item.group)
        else:
            for one in [item, *(one for one in self.recent() if one.needs == item.group)]:
                self.forget(one.group)
        self.save_what_was_refused()

    def shows_forgotten_work(self) -> bool:
        """True once, after any tab has forgotten work that this one has shown."""
        news = _FORGOTTEN.get(self.path.name, [])[self._n_heard :]
        self._n_heard += len(news)
        for group in news:
            self.drop_refused(group)
        if news:
            self.save_what_was_refused()
        if not (self.groups_in_use and {*news} & {"", *self.groups_in_use}):
            return False
        self._labels.clear()
        self.groups_in_use.clear()
        return True
