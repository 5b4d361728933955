"""A fit that was asked for: its tasks, and how it and its results are saved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from polycode.app.your_data.readings import MatchedFile, Reading, SecondFile, new_id
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports.evaluation import (
    FIRST_LOOK,
    Evaluation,
    evaluation_fits,
    first_look_fits,
    shuffled_fits,
)
from polycode.evaluation.splits import Splits
from polycode.storage.fold_parts import pack_fits, saved_splits, unpack_fits
from polycode.storage.model_file import load_model, model_bytes
from polycode.storage.work_folder import Blobs, WorkFolder
from polycode.workers.jobs import Job


@dataclass(frozen=True, eq=False)
class FitResult:
    """`model` was fitted to all rows."""

    order: FitOrder
    evaluation: Evaluation
    model: Any
    warnings: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class FitOrder:
    reading: Reading
    test: MatchedFile | None
    recipe: Recipe
    n_folds: int | None
    id: str = field(default_factory=new_id)

    @cached_property
    def splits(self) -> Splits:
        assert self.reading.data is not None
        test = self.test.data if self.test else None
        return Splits.of_all_rows(self.reading.data, self.n_folds, self.recipe.seed, test)

    @property
    def group(self) -> str:
        return self.reading.file.id

    def tasks(self) -> list[Callable[[], Any]]:
        """Raises ValueError at once for settings that cannot work."""
        splits, recipe = self.splits, self.recipe
        judging = evaluation_fits(splits, recipe, in_detail=True)
        ours, forest = judging[: len(splits)], judging[len(splits) :]
        first = first_look_fits(splits, recipe)
        # The last task gives the model to keep. With a test file, that is the one that is judged.
        if self.test:
            return [*first, *forest, *ours]
        return [
            *first,
            *ours,
            *forest,
            *shuffled_fits(splits, recipe),
            partial(recipe.fit, splits.data),
        ]

    def result_of(self, job: Job[Any]) -> FitResult:
        fits = job.results
        model = fits[-1].model if self.test else fits.pop()
        # The folds would only repeat that model's warnings, with other counts of rows.
        warnings = tuple(dict.fromkeys(job.warnings_of(job.total - 1)))
        judged = [fit for fit in fits if fit.method != FIRST_LOOK]
        return FitResult(self, Evaluation(self.splits, self.recipe, judged), model, warnings)

    def save(self, folder: WorkFolder) -> None:
        self.reading.save(folder)
        if self.test:
            self.test.given.save(folder, self.group)
        entry: dict[str, Any] = {
            "reading": self.reading.id,
            "test": self.test and self.test.given.id,
        }
        entry |= {"recipe": asdict(self.recipe), "folds": self.n_folds}
        folder.put(self.group, "fit", self.id, entry)

    def save_result(self, folder: WorkFolder, job: Job[Any]) -> None:
        result = self.result_of(job)
        content, blobs = pack_fits(self.splits, result.evaluation.all_fits)
        blobs["model.polycode"] = model_bytes(result.model)
        folder.put(self.group, "result", self.id, content | {"warnings": result.warnings}, blobs)

    @classmethod
    def saved(
        cls, folder: WorkFolder, id: str, find: Callable[[str], Reading | None]
    ) -> FitOrder | None:
        def restore(entry: Any, _: Blobs) -> FitOrder | None:
            reading, test = find(entry["reading"]), None
            if reading is None or reading.data is None:
                return None
            if entry["test"]:
                given = SecondFile.saved(folder, entry["test"])
                test = MatchedFile.of(given, reading.data, is_test=True) if given else None
                if test is None or test.data is None:
                    return None
            return cls(reading, test, Recipe(**entry["recipe"]), entry["folds"], id)

        return folder.get("fit", id, restore)

    def saved_result(self, folder: WorkFolder) -> FitResult | None:
        def restore(content: Any, blobs: Blobs) -> FitResult:
            model = load_model(blobs["model.polycode"])
            order = self._as_read_for(model)
            data, test = order.reading.data, order.test.data if order.test else None
            assert data is not None
            splits = saved_splits(content, blobs, data, test) or Splits.of_all_rows(
                data, self.n_folds, self.recipe.seed, test, shuffled=True
            )
            evaluation = Evaluation(splits, self.recipe, unpack_fits(splits, content, blobs))
            return FitResult(order, evaluation, model, tuple(map(str, content["warnings"])))

        return folder.get("result", self.id, restore)

    def _as_read_for(self, model: Any) -> FitOrder:
        """The guesses about a file may have changed since the model was fitted."""
        encoder, data = model[0], self.reading.data
        assert data is not None
        origin = encoder.source
        if [*getattr(data.X, "columns", ())] == [
            *encoder.columns_
        ] and data.label_columns == origin["labels"]:
            return self
        known = {
            "identifier": origin.get("identifiers", ()),
            "numeric": encoder.medians_,
            "categorical": encoder.categories_,
        }
        roles = {name: "ignored" for name in data.columns if name not in origin["labels"]}
        roles |= {name: role for role, names in known.items() for name in names}
        pinned = {"label": origin["labels"], "task": origin["task"], "roles": roles}
        reading = self.reading.with_choices(replace(self.reading.choices, **pinned))
        test = self.test and MatchedFile.of(self.test.given, reading.data, is_test=True)
        return replace(self, reading=reading, test=test)
