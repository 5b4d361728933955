"""The state of the Your data page. Nothing here knows Streamlit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from polycode.app.shell.work import VisitorWork
from polycode.app.shell.work_list import file_item
from polycode.app.your_data.fit_order import FitOrder
from polycode.app.your_data.outcome import FirstLook, Outcome, best_so_far, n_final
from polycode.app.your_data.readings import MatchedFile, Reading, SecondFile, Upload, changed_form
from polycode.data.dataset import Choices, Dataset
from polycode.data.errors import DataError
from polycode.data.reading.own_files import own_kind
from polycode.data.reading.table import Format
from polycode.datasets.samples import BUNDLED
from polycode.evaluation.answers import final_step
from polycode.evaluation.recipe import Recipe
from polycode.stage.map_wire import model_map_message
from polycode.stage.messages import MapMessage
from polycode.storage.model_file import load_model, predictor_in
from polycode.workers.jobs import Job
from polycode.workers.pool import State

_FIRST_SAMPLE = "penguins"
# So many readings stay in memory. Back finds older ones on disk.
_READINGS_REMEMBERED = 4
_UNDONE_BY_CLOSING = ("good", "test", "new", "order", "job", "outcome", "first_look")
# The parameters of the address that are no settings of a fit.
_OWN = ("data", "file", "model_file", "test", "new", "fit", "fitting", "tab", "view")


@dataclass(frozen=True, eq=False)
class OpenedModel:
    """It has a `model` or an `error`."""

    file: Upload
    model: Any = None
    error: str = ""

    @classmethod
    def of(cls, file: Upload) -> OpenedModel:
        try:
            return cls(file, predictor_in(load_model(file.content)))
        except DataError as error:
            return cls(file, error=str(error))

    @cached_property
    def class_map(self) -> MapMessage:
        return model_map_message(final_step(self.model))


class Workbench:
    """`attempt` is the latest reading, and `good` the latest that worked.

    An `opened` model takes the page's place until it is closed. `order` is the fit that is under
    way, or that was until the server stopped, in which case it has no `job`.
    """

    attempt: Reading
    good: Reading

    def __init__(self, work: VisitorWork) -> None:
        self.work = work
        self.test: MatchedFile | None = None
        self.new: MatchedFile | None = None
        self.opened: OpenedModel | None = None
        self.order: FitOrder | None = None
        self.job: Job[Any] | None = None
        self.outcome: Outcome | None = None
        self.first_look: FirstLook | None = None
        # The recipe and the number of folds that the page's controls now show.
        self.chosen: tuple[Recipe, int | None] | None = None
        self._readings: dict[str, Reading] = {}
        # The bundled files, as they are read with no choices.
        self._samples: dict[str, Reading] = {}
        self._before_closing: dict[str, Any] = {}
        # The address of the fit that has just come back with its file.
        self.found_again: dict[str, str] = {}
        self._is_untouched = False
        self.open_sample(_FIRST_SAMPLE)
        self._is_untouched = True

    @property
    def data(self) -> Dataset:
        assert self.good.data is not None
        return self.good.data

    @property
    def file(self) -> Upload:
        """The one on show."""
        return (self.opened or self.attempt).file

    @property
    def model(self) -> Any:
        """The one that predicts new rows, or None."""
        source = self.opened or self.outcome
        return source.model if source else None

    @property
    def holds_work(self) -> bool:
        """Whether the user has made anything of the file on show."""
        orders = (self.order, self.outcome and self.outcome.order)
        is_fitted = any(order and order.group == self.file.id for order in orders)
        return is_fitted or bool(self.link().keys() - {"data", "fit", "fitting"})

    @property
    def about(self) -> str:
        """For “Your work”, where two files can have the same name."""
        if self.opened:
            return "This is a model file."
        data, subject = self.attempt.data, "This bundled table" if self.file.sample else "It"
        return f"{subject} has {data.size}." if data else "It cannot be used as it is read."

    def link(self) -> dict[str, str]:
        """It names a user's work, and holds none of it."""
        if self.opened:
            link = {"model_file": self.opened.file.id}
        elif self.attempt in self._samples.values():
            link = {} if self._is_untouched else {"data": self.attempt.id}
        else:
            link = {"file": self.attempt.id}
        parts = {"new": self.new and self.new.given}
        if not self.opened:
            parts |= {"test": self.test and self.test.given}
            link |= {"fit": self.outcome.order.id} if self.outcome else {}
            link |= {"fitting": self.order.id} if self.order else {}
        return link | {name: part.id for name, part in parts.items() if part}

    def follow(self, link: Mapping[str, str]) -> bool:
        """Open what a link names, and say whether all of it is known here.

        A fit that it does not name stays, so that Back loses nothing.
        """
        reading = self.reading(link.get("file") or link.get("data", _FIRST_SAMPLE))
        found = [reading is not None]
        if "model_file" in link:
            file = self.file if self.file.id == link["model_file"] else None
            found.append(bool(file := file or Upload.saved(self.work, link["model_file"])))
            if file and file is not self.file:
                self._open_afresh(file)
        elif reading is not None:
            self._take(reading)
            self._is_untouched = not link.keys() & {"file", "data"}
        if "fit" in link and not (self.outcome and self.outcome.order.id == link["fit"]):
            found.append(self._find_fit(link["fit"]))
        if "fitting" in link and not (self.order and self.order.id == link["fitting"]):
            found.append(self._find_fit(link["fitting"]))
        for name, held, take in [
            ("test", self.test, self.set_test),
            ("new", self.new, self.predict),
        ]:
            if name in link and not (held and held.given.id == link[name]):
                found.append(bool(given := SecondFile.saved(self.work, link[name])))
                take(given)
        return all(found)

    def reading(self, id: str) -> Reading | None:
        """A bundled set's id is its name."""
        if id in BUNDLED and id not in self._samples:
            self._samples[id] = replace(Reading.of(Upload.bundled(id), Format()), id=id)
        fitted = [one.reading for one in (self.outcome, self.order) if one]
        known = self._samples | self._readings | {one.id: one for one in fitted}
        return known.get(id) or Reading.saved(self.work, id)

    def open_sample(self, name: str) -> None:
        reading = self.reading(name)
        assert reading is not None
        self._take(reading)

    def open(self, file: Upload) -> None:
        """A file that was here before comes back with its roles and its fit."""
        if own_kind(file.content) != "model":
            # An uploader reports a file's replacement as a removal first, which must lose nothing.
            vars(self).update(self._before_closing)
        self.found_again = {}
        if item := file_item(self.work, file.id):
            self.follow(item.link)
        if item and self.file.id == file.id:
            self.found_again = item.link if "fit" in item.link else {}
        else:
            self._open_afresh(file)

    def settings_found_again(self) -> dict[str, str]:
        """Those of the page's controls, once, after a file has come back with its fit."""
        link, self.found_again = self.found_again, {}
        return {name: value for name, value in link.items() if name not in _OWN}

    def _open_afresh(self, file: Upload) -> None:
        if own_kind(file.content) == "model":
            self.opened, self.new = OpenedModel.of(file), None
            file.save(self.work, file.id)
        else:
            self._take(Reading.of(file, Format()))

    def close(self) -> None:
        """The user's file stays under “Your work”, with its fit."""
        if self.opened:
            self.opened = self.new = None
            return
        file = self.attempt.file
        before = {name: getattr(self, name) for name in _UNDONE_BY_CLOSING}
        if self.outcome and self.outcome.reading.file.id == file.id:
            self.outcome = self.new = None
        if self.order and self.order.group == file.id:
            self.order = self.job = self.first_look = None
        self.test = None
        self.open_sample(_FIRST_SAMPLE)
        self._before_closing = before

    def set_format(self, **changes: Any) -> None:
        """Choices carry over if the columns are the same and they still apply."""
        before = self.attempt
        reading = Reading.of(before.file, changed_form(before.form, changes))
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

    def set_test(self, given: SecondFile | None) -> None:
        self.test = MatchedFile.of(given, self.data, is_test=True) if given else None
        if given:
            given.save(self.work, self.good.file.id)

    def predict(self, given: SecondFile | None) -> None:
        """A file that fails takes the last one's place too, so no old answers pass for its."""
        self.new = None
        if given and self.model is not None:
            self.new = MatchedFile.of(given, self.model, is_test=False)
            given.save(self.work, self.file.id)

    def fit(self, recipe: Recipe, n_folds: int | None) -> None:
        """Raises ValueError at once for settings that cannot work."""
        self.start(FitOrder(self.good, self.test, recipe, n_folds))

    def start(self, order: FitOrder) -> None:
        if self.job and self.job.busy:
            return
        tasks, title = order.tasks(), f"The fit to {order.reading.file.name}"
        order.save(self.work)
        save = partial(order.save_result, self.work)
        self.job = self.work.start(order.id, title, tasks, order, group=order.group, save=save)
        self.order, self.first_look, self._before_closing = order, None, {}

    def has_news(self) -> bool:
        """Whether a running fit has enough for a first look, or for a sharper one."""
        if self.job is None or not self.job.busy:
            return False
        fits = best_so_far(self.job.about.splits, self.job.results)
        return bool(fits) and (self.first_look is None or n_final(fits) > self.first_look.n_final)

    def collect(self) -> bool:
        """Take in what a fit has given, and say whether that is the first of it to show."""
        if (job := self.job) is None:
            return False
        order, is_first = job.about, self.first_look is None
        if self.has_news():
            fits = best_so_far(order.splits, job.results)
            self.first_look = FirstLook.of(order.reading, order.splits, fits)
            return is_first
        if job.state in (State.CANCELLED, State.FAILED):
            self.order = None
            if self.outcome:
                # The last whole result is worth more than a provisional one that will never end.
                self.first_look = None
        if job.state is not State.DONE:
            return False
        self._show(Outcome.of(order.result_of(job), self.first_look))
        self.order = self.job = self.first_look = None
        return is_first

    def _show(self, outcome: Outcome) -> None:
        is_same_file = self.outcome and self.outcome.order.group == outcome.order.group
        self.outcome = outcome
        if self.new and not self.opened:
            self.predict(self.new.given if is_same_file else None)

    def _find_fit(self, id: str) -> bool:
        """It may be running, have ended while no tab was watching, or have lost its server."""
        if self.outcome and self.outcome.order.id == id:
            return True
        if (job := self.work.job(id)) is not None and job.busy:
            self.order, self.job, self.first_look = job.about, job, None
        elif (order := FitOrder.saved(self.work, id, self.reading)) is None:
            return False
        elif result := order.saved_result(self.work):
            self._show(Outcome.of(result))
        elif not (self.job and self.job.busy):
            self.order, self.job = order, None
        return True

    def _take(self, reading: Reading) -> None:
        if self.opened:
            self.opened = self.new = None
        self.attempt, self._is_untouched, self._before_closing = reading, False, {}
        if reading not in self._samples.values():
            reading.save(self.work)
            newest = dict.fromkeys([reading, *self._readings.values()])
            self._readings = {one.id: one for one in list(newest)[:_READINGS_REMEMBERED]}
        if reading.data is not None:
            self.good = reading
            if self.test and self.test.like is not reading.data:
                self.set_test(self.test.given)


def workbench_of(state: Any, work: VisitorWork) -> Workbench:
    """The one in a tab's state, which several pages share."""
    if "workbench" not in state:
        state["workbench"] = Workbench(work)
    return state["workbench"]
