"""The state of the Your data page. Nothing here knows Streamlit."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from polycode.app.your_data.outcome import FirstLook, Outcome, best_so_far, map_of, n_final
from polycode.data.dataset import Choices, Dataset, interpret
from polycode.data.errors import DataError
from polycode.data.matching import read_like
from polycode.data.reading.files import read_table
from polycode.data.reading.table import Format, Table
from polycode.datasets.samples import BUNDLED, sample_path
from polycode.evaluation.breakdown import predictions
from polycode.evaluation.judging import FIRST_LOOK, OURS, Judgement, first_look_fits, judging_fits
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.splits import Splits
from polycode.workers.jobs import Job
from polycode.workers.pool import State

_FIRST_SAMPLE = "penguins"
# Back can return to the readings of so many files, and to so many readings in all.
_FILES_REMEMBERED, _READINGS_REMEMBERED = 3, 8


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True, eq=False)
class Reading:
    """One attempt to read a file. It has `data` or an `error`, and perhaps a `table`."""

    file: Upload
    form: Format = field(default_factory=Format)
    choices: Choices = field(default_factory=Choices)
    table: Table | None = None
    data: Dataset | None = None
    error: str = ""
    forgot_choices: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:10])

    @classmethod
    def of(cls, file: Upload, form: Format) -> Reading:
        try:
            return cls(file, form, table=read_table(file.content, form)).with_choices(Choices())
        except DataError as error:
            return cls(file, form, error=str(error))

    def with_choices(self, choices: Choices) -> Reading:
        assert self.table is not None
        try:
            return Reading(
                self.file, self.form, choices, self.table, interpret(self.table, choices)
            )
        except DataError as error:
            return Reading(self.file, self.form, choices, self.table, error=str(error))


@dataclass(frozen=True, eq=False)
class MatchedFile:
    """Another file, read in the terms of a data set or a model."""

    file: Upload
    like: Any
    data: Dataset | None = None
    error: str = ""

    @classmethod
    def of(cls, file: Upload, like: Any, *, is_test: bool) -> MatchedFile:
        try:
            return cls(file, like, read_like(file.content, Format(), like, is_test=is_test))
        except DataError as error:
            return cls(file, like, error=str(error))

    @cached_property
    def predictions(self) -> Any:
        assert self.data is not None
        return predictions(self.like, self.data)


class Workbench:
    """`attempt` is the latest reading, and `good` the latest that worked."""

    attempt: Reading
    good: Reading

    def __init__(self) -> None:
        self.test: MatchedFile | None = None
        self.new: MatchedFile | None = None
        self.job: Job[Any] | None = None
        self.outcome: Outcome | None = None
        self.first_look: FirstLook | None = None
        self._readings: dict[str, Reading] = {}
        # The bundled files, as they are read with no choices.
        self._samples: dict[str, Reading] = {}
        self.open_sample(_FIRST_SAMPLE)

    @property
    def data(self) -> Dataset:
        assert self.good.data is not None
        return self.good.data

    def open_sample(self, name: str) -> None:
        if name not in self._samples:
            file = Upload(f"{name}.csv", sample_path(name).read_bytes())
            self._samples[name] = Reading.of(file, Format())
        self._take(self._samples[name])

    def link(self) -> dict[str, str]:
        """It names a user's file, and holds none of it."""
        for name, reading in self._samples.items():
            if reading is self.attempt:
                return {} if name == _FIRST_SAMPLE else {"data": name}
        return {"file": self.attempt.id}

    def follow(self, link: Mapping[str, str]) -> bool:
        """Open the reading that a link names, and say whether it is known here."""
        if link.get("file") in self._readings:
            self._take(self._readings[link["file"]])
        elif "file" not in link and (name := link.get("data", _FIRST_SAMPLE)) in BUNDLED:
            self.open_sample(name)
        else:
            return False
        return True

    def open(self, file: Upload) -> None:
        self._take(Reading.of(file, Format()))

    def set_format(self, **changes: Any) -> None:
        """Choices carry over if the columns are the same and they still apply."""
        before = self.attempt
        form = replace(before.form, **changes)
        form = replace(form, sheet=None) if "member" in changes else form
        reading = Reading.of(before.file, form)
        if reading.table is not None and before.choices != Choices():
            kept = reading.with_choices(before.choices)
            if kept.data is not None and before.table and before.table.names == reading.table.names:
                reading = kept
            else:
                reading = replace(reading, forgot_choices=True)
        self._take(reading)

    def choose(self, **changes: Any) -> None:
        if "roles" in changes and self.attempt.data is not None:
            # Otherwise the label would be guessed anew, from among other columns.
            changes = {"label": self.attempt.data.label_columns} | changes
        self._take(self.attempt.with_choices(replace(self.attempt.choices, **changes)))

    def go_back(self) -> None:
        self._take(self.good)

    def set_test(self, file: Upload) -> None:
        self.test = MatchedFile.of(file, self.data, is_test=True)

    def predict(self, file: Upload) -> MatchedFile:
        assert self.outcome is not None
        return MatchedFile.of(file, self.outcome.model, is_test=False)

    def fit(self, recipe: Recipe, n_folds: int | None) -> None:
        """Raises ValueError at once for settings that cannot work."""
        test = self.test.data if self.test else None
        splits = Splits.of_all_rows(self.data, n_folds, recipe.seed, test)
        judging = judging_fits(splits, recipe, in_detail=True)
        ours, forest = judging[: len(splits)], judging[len(splits) :]
        # The last task gives the model to keep. With a test file, that is the one that is judged.
        last = ours if test else [partial(recipe.fit, self.data)]
        tasks: list[Callable[[], Any]] = [*first_look_fits(splits, recipe)]
        tasks += [*([] if test else ours), *forest, *last]
        self.job, self.first_look = Job(tasks, (self.good, splits, recipe)), None

    def has_news(self) -> bool:
        """Whether a running fit has enough for a first look, or for a sharper one."""
        if self.job is None or not self.job.busy:
            return False
        fits = best_so_far(self.job.about[1], self.job.results)
        return bool(fits) and (self.first_look is None or n_final(fits) > self.first_look.n_final)

    def collect(self) -> bool:
        """Take in what a fit has given, and say whether that is the first of it to show."""
        if (job := self.job) is None:
            return False
        (reading, splits, recipe), is_first = job.about, self.first_look is None
        if self.has_news():
            self.first_look = FirstLook.of(reading, splits, best_so_far(splits, job.results))
            return is_first
        if job.state in (State.CANCELLED, State.FAILED) and self.outcome:
            # The last whole result is worth more than a provisional one that will never end.
            self.first_look = None
        if job.state is not State.DONE:
            return False
        fits = job.results
        model = fits[-1].model if splits.test else fits.pop()
        # The folds would only repeat that model's warnings, with other counts of rows.
        warnings = tuple(dict.fromkeys(job.warnings_of(job.total - 1)))
        judgement = Judgement(splits, recipe, [fit for fit in fits if fit.method != FIRST_LOOK])
        is_drawn = self.first_look and self.first_look.n_final == len(splits)
        chart = (
            self.first_look.class_map
            if self.first_look and is_drawn
            else map_of(splits, judgement.fits[OURS])
        )
        self.outcome = Outcome(reading, judgement, model, chart, warnings)
        self.new, self.job, self.first_look = self.new and self.predict(self.new.file), None, None
        return is_first

    def _take(self, reading: Reading) -> None:
        self.attempt = reading
        if reading not in self._samples.values():
            self._remember(reading)
        if reading.data is not None:
            self.good = reading
            if self.test and self.test.like is not reading.data:
                self.set_test(self.test.file)

    def _remember(self, reading: Reading) -> None:
        newest = list(dict.fromkeys([reading, *self._readings.values()]))[:_READINGS_REMEMBERED]
        files = list(dict.fromkeys(one.file for one in newest))[:_FILES_REMEMBERED]
        self._readings = {one.id: one for one in newest if one.file in files}


def workbench_of(state: Any) -> Workbench:
    """The one in a tab's state, which two pages share."""
    if "workbench" not in state:
        state["workbench"] = Workbench()
    return state["workbench"]
