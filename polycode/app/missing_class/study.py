"""The state of the page's real part, for one table. Nothing here knows Streamlit."""

from __future__ import annotations

import uuid
from functools import partial
from typing import Any

import pandas as pd

from polycode.app.missing_class.description import RelationSheet, relations_of
from polycode.app.shell.work import VisitorWork
from polycode.app.shell.work_list import label_of
from polycode.data.dataset import Dataset
from polycode.data.relations_file import read_relations
from polycode.evaluation.experiments.unseen_class import (
    UnseenFit,
    UnseenTask,
    fit_unseen,
    vowel_data,
    vowel_relations,
    vowel_task,
)
from polycode.names import quoted
from polycode.relations.matching import matched_prior
from polycode.relations.sources import KINDS
from polycode.stage.unseen_session import UnseenSession
from polycode.storage.work_folder import Blobs, digest
from polycode.workers.jobs import Job
from polycode.workers.pool import State

# The worked example is the same for every visitor, so each hidden vowel is fitted once.
_EXAMPLES: dict[str, UnseenFit] = {}


class Study:
    """With no `data`, it is the worked example. `session` is always for the present `sheets`."""

    def __init__(
        self,
        work: VisitorWork,
        data: Dataset | None = None,
        test: Dataset | None = None,
        data_id: str = "",
    ) -> None:
        self._work, self._data_id, self.id = work, data_id, uuid.uuid4().hex[:10]
        self.is_example, self.data, self.test = data is None, data or vowel_data(), test
        self.classes: list[str] = list(self.data.class_counts.index)
        self.added: list[str] = []
        # The ids of the saved descriptions that have led to this one.
        self._versions: set[str] = set()
        self._first = (
            RelationSheet.of(vowel_relations().descriptions[0])
            if self.is_example
            else RelationSheet.blank(self.classes)
        )
        self.sheets, self.target, self.error, self.attempt = [self._first], "", "", ""
        # By sheet: what its grid started from, and what the grid has now.
        self.bases: dict[str, pd.DataFrame] = {}
        self.drafts: dict[str, pd.DataFrame] = {}
        self.file: bytes | None = None
        self.file_error, self._before_file, self.n_files_closed = "", self.sheets, 0
        self.job: Job[UnseenFit] | None = None
        self.session: UnseenSession | None = None

    @property
    def is_edited(self) -> bool:
        return self.sheets != [self._first]

    @property
    def drafted(self) -> list[RelationSheet]:
        """The sheets with what has been typed since the last fit. Any other is the same object."""
        return [sheet.with_cells(self.drafts.get(sheet.id, sheet.cells)) for sheet in self.sheets]

    @property
    def targets(self) -> list[str]:
        """The data's classes, and those that were only described or named."""
        try:
            relations = relations_of(self.sheets, {*self.classes})
        except ValueError:
            relations = None
        return [
            *dict.fromkeys([*self.classes, *(relations.classes if relations else ()), *self.added])
        ]

    def choose(self, target: str) -> None:
        if target != self.target:
            if target not in self.targets:
                self.added.append(target)
                first, *others = self.drafted
                self.sheets = [first.with_row(target), *others]
            self.target = target
            self.start()

    def describe(self, sheets: list[RelationSheet]) -> None:
        self.sheets = sheets or [RelationSheet.blank(self.targets)]
        self.start()

    def reset(self) -> None:
        self.drafts, self.file, self._first = (
            {},
            None,
            RelationSheet("attributes", self._first.cells),
        )
        # The next description must not take the place of this one under “Your work”.
        self._before_file, self.id = [self._first], uuid.uuid4().hex[:10]
        self.close_file()

    def open_file(self, content: bytes) -> None:
        """It starts another item of “Your work”."""
        self._before_file = self.drafted if self.file is None else self._before_file
        self.file, self.id = content, uuid.uuid4().hex[:10]
        self.read_file(None, False)

    def close_file(self) -> None:
        self.file, self.file_error, self.n_files_closed = None, "", self.n_files_closed + 1
        self.describe(self._before_file)

    def read_file(self, kind: str | None, adds: bool) -> None:
        """A file that cannot be read changes nothing."""
        assert self.file is not None
        try:
            found = read_relations(self.file, kind, classes=self.classes)
            if not {name for table in found.descriptions for name in table.names} & {*self.classes}:
                matched_prior(found, self.classes)
        except ValueError as error:
            self.file_error = str(error)
            return
        self.file_error = ""
        kept = self._before_file if adds else []
        self.describe([*kept, *map(RelationSheet.of, found.descriptions)])

    def start(self) -> None:
        if self.job is not None:
            self.job.cancel()
        self.job, self.session, self.error, self.attempt = None, None, "", uuid.uuid4().hex
        try:
            relations = relations_of(self.sheets, {*self.classes})
            if relations is not None:
                # A slip in the table is told at once, and not as a fit that has failed.
                hidden = {self.target} & {*relations.classes}
                matched_prior(relations, [name for name in self.classes if name not in hidden])
            if self.is_example:
                task = vowel_task(self.target, relations)
            else:
                task = UnseenTask.of(self.data, self.test, self.target, relations)
        except ValueError as error:
            self.error = str(error)
            return
        if self._is_shared and self.target in _EXAMPLES:
            self.session = UnseenSession(task, _EXAMPLES[self.target])
        else:
            self.job = self._work.job_for(
                digest(self._data_id, self.target, str(_plain(self.sheets))),
                f"The fit without {quoted(self.target)}",
                lambda: [partial(fit_unseen, task, quick=quick) for quick in (True, False)],
                task,
                replaces=None,
            )

    @property
    def group(self) -> str:
        return f"study-{self.id}"

    def save(self) -> str:
        """The description with what has been typed into it. Returns its id, if it is the user's."""
        if (sheets := self.drafted) == [self._first]:
            return ""
        content = {"study": self.id, "sheets": _plain(sheets), "added": self.added}
        if not self._work.has(self.group, "description", id := digest(str(content))):
            listed = label_of(self._work, self.group)
            if listed and self._versions and listed.link.get("described") not in self._versions:
                # It has gone on in another way, before Back or in another tab. Both are kept.
                self.id = uuid.uuid4().hex[:10]
                return self.save()
            self._work.put(self.group, "description", id, content)
        self._versions.add(id)
        return id

    def restore(self, id: str) -> bool:
        def restored(content: Any, _: Blobs) -> tuple[str, list[RelationSheet], list[str]]:
            sheets = [
                RelationSheet(kind, pd.DataFrame(rows, columns=columns).astype(str))
                for kind, columns, rows in content["sheets"]
            ]
            if not sheets or {sheet.kind for sheet in sheets} - {*KINDS}:
                raise ValueError("Its tables are of no known kind.")
            return str(content["study"]), sheets, [str(name) for name in content["added"]]

        if found := self._work.get("description", id, restored):
            (self.id, self.sheets, self.added), self.target = found, ""
            self._versions = {id}
        return found is not None

    def has_news(self) -> bool:
        results = self.job.results if self.job else []
        return bool(results) and (
            self.session is None or self.session.result.fit is not results[-1]
        )

    def collect(self) -> None:
        if self.job is None or not self.has_news():
            return
        fit, before = self.job.results[-1], self.session
        self.session = UnseenSession(self.job.about, fit)
        if before is not None:
            self.session.follow(before)
        if self.job.state is State.DONE and self._is_shared and not fit.is_quick:
            _EXAMPLES[self.target] = fit

    @property
    def _is_shared(self) -> bool:
        return self.is_example and not self.is_edited and self.target in self.classes


def _plain(sheets: list[RelationSheet]) -> list[Any]:
    return [[one.kind, list(one.cells), one.cells.to_numpy().tolist()] for one in sheets]
