"""A table's comparisons, which outlast a reload. Nothing here knows Streamlit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from polycode.app.shell.work import VisitorWork
from polycode.app.shell.work_list import COMPARISONS
from polycode.app.your_data.fit_order import Find, FitOrder
from polycode.app.your_data.readings import new_id
from polycode.checks import listed
from polycode.evaluation.experiments import section_4_1
from polycode.evaluation.peers import methods
from polycode.evaluation.reports.comparison import comparison_fits, fit_table
from polycode.evaluation.splits import Splits
from polycode.scenes.settings import LEARNER_TITLES, SETTINGS
from polycode.storage.fold_parts import pack_fits, saved_splits, unpack_fits
from polycode.storage.work_folder import Blobs
from polycode.workers.jobs import Job

_SLOW = ("Tuned blend", "Gradient boosting")
# What the places on each kind of curve stand for.
VARIED = {"lengths": "code length", "path-C": "C", "path-nu": "ν"}


@dataclass(eq=False)
class CompareRun:
    """`key` is its kind. It has a `job`, or `saved` results. The paper's has no `splits`."""

    key: str
    order: FitOrder | None = None
    splits: Splits | None = None
    most_rows: int = 0
    methods: frozenset[str] = frozenset()
    id: str = field(default_factory=new_id)
    job: Job[Any] | None = None
    saved: Sequence[Any] = ()

    @property
    def results(self) -> list[Any]:
        return list(self.job.results if self.job else self.saved)

    def tasks(self) -> Sequence[Callable[[], Any]]:
        if self.order is None or self.splits is None:
            return section_4_1.fits()
        recipe, data = self.order.recipe, self.splits.data
        if self.key == "lengths":
            chosen = methods.by_length(recipe, len(data.class_counts))
        elif self.key == "path-C":
            chosen = methods.by_penalty(recipe, SETTINGS["C"].offered)
        elif self.key == "path-nu":
            chosen = methods.by_nu(recipe)
        else:
            known = methods.all_methods(recipe, sum(data.encoder().fit(data.X, data.y).sizes()))
            names = sorted(known, key=_SLOW.__contains__)
            chosen = [known[name] for name in names if name in self.methods]
        return comparison_fits(self.splits, chosen)

    def table(self) -> pd.DataFrame:
        """Every fit that has ended, for download."""
        if self.splits is None:
            return section_4_1.all_fits(self.results)
        table = fit_table(self.splits, self.results, VARIED.get(self.key, ""))
        return table.assign(**self.settings())

    def settings(self) -> dict[str, object]:
        """What was run, without the setting that is varied."""
        assert self.order is not None
        assert self.splits is not None
        data, ours = self.splits.data, methods.classifier(self.order.recipe)
        length = ours.code_length or min(len(data.class_counts) - 1, 64)
        found = {
            "data": self.order.reading.file.name,
            "label": data.label_columns[0],
            "rows used": min(self.most_rows, len(data.X)),
            "features": data.X.shape[1],
            "folds": len(self.splits),
            "seed": self.splits.seed,
            "our learner": LEARNER_TITLES[str(ours.learner)],
            "our scores": "dot" if self.key == "path-nu" else self.order.recipe.distance or "dot",
            "our C": None if self.key.startswith("path") else self.order.recipe.C or 1.0,
            "our code length": None if self.key == "lengths" else length,
        }
        return {name: value for name, value in found.items() if value is not None}

    def summary(self) -> str:
        assert self.splits is not None
        used, n_rows = self.settings(), len(self.splits.data.X)
        ours = [f"the learner “{used['our learner']}”", f"{used['our scores']} scores"]
        ours += [f"C = {used['our C']:g}"] if "our C" in used else []
        ours += [f"code length {used['our code length']}"] if "our code length" in used else []
        thinned = f" Training used {self.most_rows:,} of the {n_rows:,} rows."
        return (
            f"The errors are {self.splits.meaning}.{thinned * (n_rows > self.most_rows)} The "
            f"learned code used {listed(ours)}."
        )

    def asks_the_same(self, other: CompareRun) -> bool:
        ours, theirs = (
            (one.order and one.order.files_key, one.methods, one.settings())
            for one in (self, other)
        )
        return bool(
            ours == theirs and self.splits and other.splits and self.splits.is_like(other.splits)
        )

    def give_up(self, work: VisitorWork) -> None:
        """One that has ended stays under “Your work”."""
        if self.job:
            self.job.cancel()
        if self.order and not (self.saved or (self.job and len(self.results) == self.job.total)):
            work.remove(self.order.group, "comparison", self.id)

    def start(self, work: VisitorWork) -> None:
        assert self.order is not None
        about, tasks = replace(self), self.tasks()
        # So that its address and “Your work” know it while it runs.
        about._save(work, [])
        self.job = work.start(
            self.id,
            f"The comparison of {COMPARISONS[self.key]}",
            tasks,
            about,
            group=self.order.group,
            save=lambda job: about._save(work, job.results),
        )

    def _save(self, work: VisitorWork, results: list[Any]) -> None:
        assert self.order is not None
        content = self.order.entry() | {"key": self.key, "most_rows": self.most_rows}
        content |= {"methods": sorted(self.methods)}
        if self.splits is None:
            content["data"], results = [one[0] for one in results], [one[1] for one in results]
        fits, blobs = pack_fits(self.splits, results)
        work.put(self.order.group, "comparison", self.id, content | fits, blobs)


def find_run(work: VisitorWork, id: str, find: Find) -> CompareRun | None:
    if (job := work.job(id)) is not None and isinstance(job.about, CompareRun):
        return replace(job.about, job=job)
    return work.get("comparison", id, partial(_restored, work, id, find))


def _restored(
    work: VisitorWork, id: str, find: Find, entry: Any, blobs: Blobs
) -> CompareRun | None:
    if "data" in entry:
        named = zip(entry["data"], unpack_fits(None, entry, blobs), strict=True)
        return CompareRun(entry["key"], id=id, saved=list(named))
    if (order := FitOrder.of_entry(work, id, find, entry, blobs)) is None:
        return None
    if (splits := saved_splits(entry, blobs, order.data, order.test_data)) is None:
        # Release 0.1 took no column for a group or a split.
        data = order.reading.with_choices(replace(order.reading.choices, independent=True)).data
        assert data is not None
        splits = Splits.of_a_sample(data, entry["folds"], order.recipe.seed, entry["most_rows"])
    asked = entry["key"], order, splits, entry["most_rows"], frozenset(entry["methods"])
    return CompareRun(*asked, id, saved=unpack_fits(splits, entry, blobs))
