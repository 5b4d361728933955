"""The runs of the Compare page, which outlast a reload. Nothing here knows Streamlit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from polycode.app.compare.settings import Setup, bundled
from polycode.app.shell.work import VisitorWork
from polycode.app.your_data.readings import Reading, new_id
from polycode.datasets.samples import BUNDLED
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.splits import Splits
from polycode.storage.fold_parts import pack_fits, saved_splits, unpack_fits
from polycode.storage.work_folder import Blobs
from polycode.workers.jobs import Job


@dataclass(eq=False)
class CompareRun:
    """`key` names its tab. It has a `job`, or `saved` results. The paper's has no setup."""

    key: str
    id: str
    setup: Setup | None
    splits: Splits | None
    job: Job[Any] | None = None
    saved: Sequence[Any] = ()
    is_new: bool = False

    @property
    def results(self) -> list[Any]:
        return list(self.job.results if self.job else self.saved)

    @property
    def group(self) -> str:
        return f"compare-{self.id}"

    @property
    def title(self) -> str:
        return f"The comparison on {self.setup.name}" if self.setup else "The paper's experiment"


def start_run(
    work: VisitorWork,
    key: str,
    setup: Setup | None,
    tasks: Callable[[Any], Sequence[Callable[[], Any]]],
) -> CompareRun:
    """`tasks` gets the splits."""
    run = CompareRun(key, new_id(), setup, setup.splits() if setup else None, is_new=True)
    about = CompareRun(key, run.id, setup, run.splits)
    save = partial(_save, work, about)
    work.label(run.group, run.title, "Compare", {"runs": run.id})
    run.job = work.start(run.id, run.title, tasks(run.splits), about, group=run.group, save=save)
    return run


def find_run(work: VisitorWork, id: str) -> CompareRun | None:
    if (job := work.job(id)) is not None and isinstance(job.about, CompareRun):
        return CompareRun(job.about.key, id, job.about.setup, job.about.splits, job)
    return work.get("comparison", id, partial(_restored, work, id))


def _save(work: VisitorWork, run: CompareRun, job: Job[Any]) -> None:
    content: dict[str, Any] = {"key": run.key}
    if (setup := run.setup) is None:
        fits, blobs = pack_fits(None, [fit for _, fit in job.results])
        content |= {"data": [name for name, _ in job.results]}
        work.put(run.group, "comparison", run.id, content | fits, blobs)
        return
    fits, blobs = pack_fits(run.splits, job.results)
    content |= {"reading": setup.reading.id, "folds": setup.n_folds, "most_rows": setup.most_rows}
    content |= {"recipe": asdict(setup.recipe), "methods": sorted(setup.methods)}
    work.put(run.group, "comparison", run.id, content | fits, blobs)


def _restored(work: VisitorWork, id: str, content: Any, blobs: Blobs) -> CompareRun | None:
    if "reading" not in content:
        named = zip(content["data"], unpack_fits(None, content, blobs), strict=True)
        return CompareRun(content["key"], id, None, None, saved=list(named))
    name = content["reading"]
    reading = bundled(name) if name in BUNDLED else Reading.saved(work, name)
    if reading is None or reading.data is None:
        return None
    recipe, methods = Recipe(**content["recipe"]), frozenset(content["methods"])
    setup = Setup(reading, content["folds"], content["most_rows"], recipe, methods)
    if (splits := saved_splits(content, blobs, setup.data)) is None:
        if name not in BUNDLED:
            # At that time, no column was taken for a group or a split.
            shuffled = reading.with_choices(replace(reading.choices, independent=True))
            setup = replace(setup, reading=replace(shuffled, id=reading.id))
        splits = setup.splits(shuffled=True)
    return CompareRun(content["key"], id, setup, splits, saved=unpack_fits(splits, content, blobs))
