"""A fit that was asked for: its rows, its tasks, and how it is saved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from polycode.app.your_data.readings import Reading, SecondFile, new_id
from polycode.arrays import is_sparse
from polycode.data.dataset import Dataset
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports.evaluation import evaluation_fits, first_look_fits, shuffled_fits
from polycode.evaluation.splits import Splits
from polycode.storage.work_folder import Blobs, WorkFolder, digest

Find = Callable[[str], Reading | None]


@dataclass(frozen=True, eq=False)
class FitOrder:
    reading: Reading
    test: SecondFile | None
    recipe: Recipe
    n_folds: int | None
    id: str = field(default_factory=new_id)

    @property
    def data(self) -> Dataset:
        assert self.reading.data is not None
        return self.reading.data

    @property
    def test_data(self) -> Dataset | None:
        return self.test.data if self.test else None

    @cached_property
    def splits(self) -> Splits:
        return Splits.of_all_rows(self.data, self.n_folds, self.recipe.seed, self.test_data)

    @property
    def group(self) -> str:
        return self.reading.file.id

    @property
    def files_key(self) -> str:
        return digest(self.reading.key, self.test.id if self.test else "")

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
        first = first_look_fits(splits, recipe)
        # The last task gives the model to keep. With a test file, that is the one that is judged.
        if self.test:
            ours, forest = judging
            return [*first, forest, ours]
        final = partial(recipe.fit, splits.data)
        return [*first, *judging, *shuffled_fits(splits, recipe), final]

    def entry(self) -> dict[str, Any]:
        files = {"reading": self.reading.id, "test": self.test and self.test.id}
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
            test = given.read_like(reading.data, is_test=True) if given else None
            if test is None or test.data is None:
                return None
        return cls(reading, test, Recipe(**entry["recipe"]), entry["folds"], id)

    def as_read_for(self, model: Any) -> FitOrder:
        """The guesses about a file may have changed since the model was fitted."""
        encoder, data = model[0], self.data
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
        test = self.test and self.test.read_like(reading.data, is_test=True)
        return replace(self, reading=reading, test=test)
