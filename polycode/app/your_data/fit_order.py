"""A fit that was asked for: its tasks, and how it and its results are saved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from polycode.app.your_data.readings import MatchedFile, Reading, SecondFile, new_id
from polycode.arrays import is_sparse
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
from polycode.storage.work_folder import Blobs, WorkFolder, digest

Find = Callable[[str], Reading | None]


@dataclass(frozen=True, eq=False)
class FitResult:
    """`model` was fitted to all rows."""

    order: FitOrder
    evaluation: Evaluation
    model: Any
    warnings: tuple[str, ...]

    def packed(self) -> tuple[dict[str, Any], Blobs]:
        content, blobs = pack_fits(self.evaluation.splits, self.evaluation.all_fits)
        model = {"model.polycode": model_bytes(self.model)}
        return content | {"warnings": self.warnings}, blobs | model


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

    @property
    def files_key(self) -> str:
        return digest(self.reading.key, self.test.given.id if self.test else "")

    @property
    def rows_key(self) -> str:
        """The same for two orders with the same rows in the same folds."""
        return digest(self.files_key, str((None if self.test else self.n_folds, self.recipe.seed)))

    def is_like(self, other: FitOrder | None) -> bool:
        return other is not None and (self.rows_key, self.recipe) == (other.rows_key, other.recipe)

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

    def result_of(self, results: list[Any], warnings: Sequence[str]) -> FitResult:
        """With the `warnings` of the last task. The folds' would only repeat them."""
        model = results[-1].model if self.test else results.pop()
        judged = [fit for fit in results if fit.method != FIRST_LOOK]
        evaluation = Evaluation(self.splits, self.recipe, judged)
        return FitResult(self, evaluation, model, tuple(dict.fromkeys(warnings)))

    def entry(self) -> dict[str, Any]:
        files = {"reading": self.reading.id, "test": self.test and self.test.given.id}
        return files | {"recipe": asdict(self.recipe), "folds": self.n_folds}

    @classmethod
    def of_entry(
        cls, folder: WorkFolder, id: str, find: Find, entry: Any, _: Blobs
    ) -> FitOrder | None:
        reading, test = find(entry["reading"]), None
        if reading is None or reading.data is None:
            return None
        if entry.get("test"):
            given = SecondFile.saved(folder, entry["test"])
            test = MatchedFile.of(given, reading.data, is_test=True) if given else None
            if test is None or test.data is None:
                return None
        return cls(reading, test, Recipe(**entry["recipe"]), entry["folds"], id)

    def saved_splits(self, content: Any, blobs: Blobs) -> Splits | None:
        assert self.reading.data is not None
        return saved_splits(
            content, blobs, self.reading.data, self.test.data if self.test else None
        )

    def restored(self, content: Any, blobs: Blobs) -> FitResult:
        model = load_model(blobs["model.polycode"])
        order = self._as_read_for(model)
        data, test = order.reading.data, order.test.data if order.test else None
        assert data is not None
        splits = order.saved_splits(content, blobs) or Splits.of_all_rows(
            data, self.n_folds, self.recipe.seed, test, shuffled=True
        )
        evaluation = Evaluation(splits, self.recipe, unpack_fits(splits, content, blobs))
        return FitResult(order, evaluation, model, tuple(map(str, content["warnings"])))

    def _as_read_for(self, model: Any) -> FitOrder:
        """The guesses about a file may have changed since the model was fitted."""
        encoder, data = model[0], self.reading.data
        assert data is not None
        origin = encoder.source
        has_columns = is_sparse(data.X) or [*data.X.columns] == [*encoder.columns_]
        if has_columns and data.label_columns == origin["labels"]:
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
