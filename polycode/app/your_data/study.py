"""A table's class with no rows: its description, and the fit. Nothing here knows Streamlit."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from polycode.app.shell.work import VisitorWork
from polycode.app.your_data.description import RelationSheet, relations_of
from polycode.app.your_data.readings import Reading
from polycode.data.dataset import Dataset
from polycode.data.relations_file import read_relations
from polycode.datasets.samples import EXAMPLE
from polycode.evaluation.experiments.unseen_class import (
    UnseenFit,
    UnseenTask,
    fit_unseen,
    vowel_relations,
)
from polycode.evaluation.splits import Splits
from polycode.names import name_of, quoted
from polycode.relations.class_relations import ClassRelations
from polycode.relations.matching import matched_prior
from polycode.relations.sources import KINDS
from polycode.stage.unseen_session import UnseenSession
from polycode.storage.work_folder import Blobs, digest
from polycode.workers.jobs import Job

_FIRST_VOWEL = "hood"
# The worked example is the same for every visitor, so each hidden vowel is fitted once.
_EXAMPLES: dict[str, UnseenFit] = {}
_MOST_EXAMPLES = 11


class Study:
    """The `target` is hidden if the table has it, and otherwise new. `update` keeps the fit true.

    `file` is an uploaded description, and `names` the list of classes that may go with it.
    """

    def __init__(self, work: VisitorWork, reading: Reading) -> None:
        assert reading.data is not None
        self._work, self._group = work, reading.file.id
        self.classes: list[str] = [*map(str, reading.data.class_counts.index)]
        self.is_example = self._group == EXAMPLE and _FIRST_VOWEL in self.classes
        self._first = (
            RelationSheet.of(vowel_relations().descriptions[0])
            if self.is_example
            else RelationSheet.blank(self.classes)
        )
        self.target = self._usual = _FIRST_VOWEL if self.is_example else self.classes[0]
        self.sheets, self.added, self.error = [self._first], list[str](), ""
        # By sheet: what its grid started from, and what the grid has now.
        self.bases: dict[str, pd.DataFrame] = {}
        self.drafts: dict[str, pd.DataFrame] = {}
        self.file: bytes | None = None
        self.names: bytes | None = None
        self.file_error, self._before_file = "", self.sheets
        self.job: Job[UnseenFit] | None = None
        self.session: UnseenSession | None = None
        # `attempt` names what the session or the job is for. `_earlier` may have a dragged word.
        self.attempt = ""
        self._earlier: UnseenSession | None = None
        self._linked_place: tuple[float, float] | None = None
        # The version that was last saved or restored, with its id.
        self._saved: tuple[Any, str] = (None, "")

    def carried_to(self, reading: Reading) -> Study:
        """Some of the same classes, read in another way, keep what was typed about them."""
        other = Study(self._work, reading)
        if other.classes == self.classes:
            return self
        if self.drafted != [self._first] and {*other.classes} & {*self.classes}:
            other.sheets, other.added, other._saved = self.drafted, self.added, self._saved
        return other

    @property
    def adds_a_class(self) -> bool:
        return self.target not in self.classes

    @property
    def is_edited(self) -> bool:
        return self.sheets != [self._first]

    @property
    def drafted(self) -> list[RelationSheet]:
        """The sheets with what has been typed since the last fit. Any other is the same object."""
        return [sheet.with_cells(self.drafts.get(sheet.id, sheet.cells)) for sheet in self.sheets]

    @property
    def relations(self) -> ClassRelations | None:
        return relations_of(self.sheets, {*self.classes})

    @property
    def targets(self) -> list[str]:
        """The data's classes, and those that were only described or named."""
        described: Any = ()
        with suppress(ValueError):
            described = relations.classes if (relations := self.relations) else ()
        return [*dict.fromkeys([*self.classes, *described, *self.added, self.target])]

    def choose(self, target: str) -> None:
        if target not in self.targets:
            self.added = [*self.added, target]
            first, *others = self.drafted
            self.sheets = [first.with_row(target), *others]
        if target != self.target:
            self.target = target
            self.describe(self.sheets)

    def describe(self, sheets: list[RelationSheet]) -> None:
        self.sheets = sheets or [RelationSheet.blank(self.targets)]
        self.attempt, self.session, self._earlier, self._linked_place = "", None, None, None

    def reset(self) -> None:
        """The next description does not take the place of this one under “Your work”."""
        self._first = RelationSheet("attributes", self._first.cells)
        self.drafts, self.added, self._saved, self._before_file = {}, [], (None, ""), [self._first]
        self.close_file()

    def open_file(self, content: bytes) -> None:
        self._before_file = self.drafted if self.file is None else self._before_file
        self.file, self.names, self._saved = content, None, (None, "")
        self.read_file(None, False)

    def close_file(self) -> None:
        self.file, self.names, self.file_error = None, None, ""
        self._replace_sheets(self._before_file)

    def _replace_sheets(self, sheets: list[RelationSheet]) -> None:
        """A class that only the earlier sheets knew goes with them."""
        before, self.target = self.target, self._usual
        self.describe(sheets)
        self.target = before if before in self.targets else self._usual

    def read_file(self, kind: str | None, adds: bool) -> None:
        """A file that cannot be read changes nothing. One with a new class makes it the target."""
        assert self.file is not None
        try:
            found = read_relations(self.file, kind, names=self.names, classes=self.classes)
            if not {name for table in found.descriptions for name in table.names} & {*self.classes}:
                matched_prior(found, self.classes)
        except ValueError as error:
            self.file_error = str(error)
            return
        self.file_error = ""
        kept = self._before_file if adds else []
        self._replace_sheets([*kept, *map(RelationSheet.of, found.descriptions)])
        if self.target == self._usual:
            self.target = next(
                (one for one in found.classes if one not in self.classes), self.target
            )

    def update(self, rows_key: str, splits: Splits, new: Dataset | None) -> None:
        """Start the fit to these rows, unless it has begun, and take in what it has given."""
        if (attempt := digest(rows_key, self.target, str(_plain(self.sheets)))) != self.attempt:
            self.attempt, self._earlier = attempt, self.session or self._earlier
            self.session, self.error = None, ""
            try:
                self._start(splits, new)
            except ValueError as error:
                self.stop()
                self.attempt, self.error = attempt, str(error)
        if self.job and self.has_news():
            self._show(self.job.about, fit := self.job.results[-1])
            is_shared = self.is_example and not (self.is_edited or splits.test or new)
            if is_shared and not fit.is_quick and len(_EXAMPLES) < _MOST_EXAMPLES:
                _EXAMPLES[attempt] = fit

    def stop(self) -> None:
        """The next `update` starts the fit again."""
        if self.job:
            self.job.cancel()
        self.job, self.attempt = None, ""

    def has_news(self) -> bool:
        results = self.job.results if self.job else []
        return bool(results) and not (self.session and self.session.result.fit is results[-1])

    def _start(self, splits: Splits, new: Dataset | None) -> None:
        if relations := self.relations:
            # A slip in the table is told at once, and not as a fit that has failed.
            hidden = {self.target} & {*relations.classes}
            matched_prior(relations, [name for name in self.classes if name not in hidden])
        task = UnseenTask.of(splits, self.target, relations, new)
        if fit := _EXAMPLES.get(self.attempt):
            self.job = None
            self._show(task, fit)
            return
        self.job = self._work.job_for(
            self.attempt,
            f"The fit with no rows of {quoted(self.target)}",
            lambda: [partial(fit_unseen, task, quick=quick) for quick in (True, False)],
            task,
            replaces=self.job,
        )

    def _show(self, task: UnseenTask, fit: UnseenFit) -> None:
        before, self.session = self.session or self._earlier, UnseenSession(task, fit)
        if before and before.result.place != self._linked_place:
            self.session.follow(before)
        else:
            self.session.move(self._linked_place)

    def link(self) -> dict[str, str]:
        place = self.session.result.place if self.session else self._linked_place
        link = {"class": self.target * (self.target != self._usual), "described": self._save()}
        link |= {"at": "_".join(f"{value:.4f}" for value in place or ())}
        return {name: value for name, value in link.items() if value}

    def follow(self, link: Mapping[str, str]) -> bool:
        """Say whether the description that it names is here."""
        wanted = link.get("described", self._save())
        is_found = wanted == self._save() or self._restore(wanted)
        if (target := name_of(link.get("class", ""))[:80] or self._usual) != self.target:
            self.target = target
            self.describe(self.sheets)
        if link.get("at") != self.link().get("at"):
            self._linked_place = None
            with suppress(ValueError):
                x, y = np.nan_to_num([*map(float, link.get("at", "").split("_"))]).clip(-5, 5)
                self._linked_place = float(x), float(y)
            if self.session:
                self.session.move(self._linked_place)
        return is_found

    def _save(self) -> str:
        """The description with what has been typed into it. Returns its id, if it is the user's.

        Each version names the one `after` which it came, so two tabs' changes are both listed.
        """
        if (sheets := self.drafted) == [self._first]:
            return ""
        if (version := {"sheets": _plain(sheets), "added": self.added}) != self._saved[0]:
            content = version | {"after": self._saved[1], "class": self.target}
            self._saved = version, digest(self._group, str(content))
            self._work.put(self._group, "description", self._saved[1], content)
        return self._saved[1]

    def _restore(self, id: str) -> bool:
        def restored(content: Any, _: Blobs) -> tuple[list[RelationSheet], list[str]]:
            sheets = [
                RelationSheet(kind, pd.DataFrame(rows, columns=columns).astype(str))
                for kind, columns, rows in content["sheets"]
            ]
            if not sheets or {sheet.kind for sheet in sheets} - {*KINDS}:
                raise ValueError("Its tables are of no known kind.")
            return sheets, [str(name) for name in content["added"]]

        if found := self._work.get("description", id, restored):
            sheets, self.added = found
            self.file, self._saved = None, ({"sheets": _plain(sheets), "added": self.added}, id)
            self.describe(sheets)
        return found is not None


def _plain(sheets: list[RelationSheet]) -> list[Any]:
    return [[one.kind, list(one.cells), one.cells.to_numpy().tolist()] for one in sheets]
