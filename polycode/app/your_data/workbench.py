"""The state of the Your data page. Nothing here knows Streamlit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from polycode.app.shell.work import VisitorWork
from polycode.app.shell.work_list import SAVED_AS, file_item
from polycode.app.your_data.comparisons import CompareRun, find_run
from polycode.app.your_data.example import example_order, example_outcome
from polycode.app.your_data.fit_order import FitOrder, FitResult
from polycode.app.your_data.outcome import FirstLook, Outcome, best_so_far, n_final
from polycode.app.your_data.readings import (
    MatchedFile,
    Reading,
    SecondFile,
    Upload,
    changed_form,
    new_id,
)
from polycode.app.your_data.row_answers import PredictedFile, RowAnswers, Source
from polycode.app.your_data.study import Study
from polycode.data.dataset import Choices, Dataset
from polycode.data.errors import DataError
from polycode.data.reading.own_files import own_kind
from polycode.data.reading.table import Format
from polycode.datasets.samples import EXAMPLE, TABLES
from polycode.evaluation.answers import can_adapt, final_step
from polycode.evaluation.experiments.unseen_class import UnseenTask
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.splits import Splits
from polycode.stage.map_wire import model_map_message
from polycode.stage.messages import MapMessage
from polycode.stage.unseen_session import UnseenSession
from polycode.storage.model_file import load_model, predictor_in
from polycode.workers.jobs import Job
from polycode.workers.pool import State

# So many readings, and files with their work, stay in memory. Back finds older ones on disk.
_REMEMBERED = 4
# The parameters of the address that are no settings of a fit.
_OWN = {*SAVED_AS, "data", "class", "at", "adapt", "tab", "view"}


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


class FileWork:
    """All that is done with one file. None of it is ever shown beside another.

    `order` is the fit that is under way, or that was until the server stopped, in which case it has
    no `job`. `given` is a file to predict. `runs` has the latest comparison of each kind.
    """

    good: Reading
    study: Study

    def __init__(self) -> None:
        self.test: MatchedFile | None = None
        self.given: SecondFile | None = None
        self.order: FitOrder | None = None
        self.job: Job[Any] | None = None
        self.outcome: Outcome | None = None
        self.first_look: FirstLook | None = None
        self.runs: dict[str, CompareRun] = {}
        self.answers, self.adapts, self.is_confirmed, self.fit_error = RowAnswers(), True, False, ""
        self._is_automatic = False
        self._matched: MatchedFile | None = None
        self._predicted: PredictedFile | None = None


_OF_A_FILE = (*vars(FileWork()), "good", "study")


class Workbench(FileWork):
    """The work of the file on show. `attempt` is the latest reading, and `good` the last to work.

    An `opened` model takes the table's place until another file is opened.
    """

    attempt: Reading

    def __init__(self, work: VisitorWork) -> None:
        super().__init__()
        self.work = work
        self.opened: OpenedModel | None = None
        # The recipe and the number of folds that the page's controls now show.
        self.chosen: tuple[Recipe, int | None] = Recipe(), None
        self._setup = example_order()
        self.attempt = self.good = self._setup.reading
        self.study = Study(work, self.good)
        self._readings: dict[str, Reading] = {}
        # The bundled files, as they are read with no choices.
        self._samples = {EXAMPLE: self.good}
        self._owner, self._put_aside = self.good.file, dict[str, tuple[Upload, dict[str, Any]]]()
        # The address of the fit that has just come back with its file.
        self.found_again: dict[str, str] = {}
        # `wants_fit` holds from the coming of new rows until `fit_if_new`.
        self._is_untouched = self.wants_fit = True

    @property
    def data(self) -> Dataset:
        assert self.good.data is not None
        return self.good.data

    @property
    def file(self) -> Upload:
        """The one on show."""
        return (self.opened or self.attempt).file

    @property
    def own_files(self) -> list[Upload]:
        files = [self.file, self._owner, *(file for file, _ in reversed(self._put_aside.values()))]
        return [file for file in files if not file.sample]

    @property
    def setup(self) -> FitOrder:
        """What Fit would now ask for."""
        if not self._setup.is_like(wanted := FitOrder(self.good, self.test, *self.chosen)):
            self._setup = wanted
        return self._setup

    @property
    def splits(self) -> Splits:
        """The folds of everything on the page."""
        is_fitted = self.outcome and self.outcome.order.rows_key == self.setup.rows_key
        return self.outcome.evaluation.splits if self.outcome and is_fitted else self.setup.splits

    @property
    def is_fitting(self) -> bool:
        return self.job is not None and self.job.busy

    @property
    def is_blocked(self) -> bool:
        return bool(self.attempt.error or (self.test and self.test.error))

    @property
    def has_question(self) -> bool:
        """Whether a guess about the file should be checked before anything is made of it."""
        is_settled = (
            self.is_confirmed or self.file.sample or self.outcome or self.order or self.runs
        )
        return not is_settled and self.data.needs_choices

    @property
    def holds_work(self) -> bool:
        """Whether the user has made anything of the file on show."""
        return bool(self.link().keys() - {"data", "class", "adapt"})

    @property
    def about(self) -> str:
        """For “Your work”, where two files can have the same name."""
        if self.opened:
            return "This is a model file."
        if self.attempt.predictions:
            return "It holds another model's predictions."
        data, subject = self.attempt.data, "This bundled table" if self.file.sample else "It"
        return f"{subject} has {data.size}." if data else "It cannot be used as it is read."

    def changes_since(self, order: FitOrder) -> list[str]:
        now = self.setup
        tests = [test and test.given.id for test in (order.test, now.test)]
        is_same_model = now.recipe.learner == order.recipe.learner
        changes = {
            "how the file is read": now.reading.key != order.reading.key,
            "the model": not is_same_model,
            "its settings": is_same_model and now.recipe != order.recipe,
            "the test file": tests[0] != tests[1],
            "how it is judged": now.n_folds != order.n_folds and not any(tests),
        }
        return [what for what, has_changed in changes.items() if has_changed]

    def link(self) -> dict[str, str]:
        """It names a user's work, and holds none of it."""
        if self.opened:
            link = {"model_file": self.opened.file.id}
        elif self.attempt in self._samples.values():
            link = {} if self._is_untouched else {"data": self.attempt.id}
        else:
            link = {"file": self.attempt.id}
        if self.file.id != self._owner.id:
            return link
        parts: dict[str, Any] = {
            "test": self.test and self.test.given,
            "new": self.given,
            "fit": self.outcome and self.outcome.order.id != EXAMPLE and self.outcome.order,
            "fitting": self.order,
            "answers": self.answers.by_table and self.answers,
        }
        link |= {name: part.id for name, part in parts.items() if part}
        link |= {"runs": "_".join(run.id for run in self.runs.values())} if self.runs else {}
        link |= {} if self.adapts else {"adapt": "false"}
        return link if self.opened else link | self.study.link()

    def follow(self, link: Mapping[str, str]) -> bool:
        """Open what a link names, and say whether all of it is known here.

        Work on that file that it does not name stays, so that Back loses nothing.
        """
        if "model_file" in link:
            file = self.file if self.file.id == link["model_file"] else None
            if (file := file or Upload.saved(self.work, link["model_file"])) is None:
                return False
            if file is not self.file:
                self._open_model(file)
        elif reading := self.reading(link.get("file") or link.get("data", EXAMPLE)):
            self._take(reading)
            self._is_untouched = not link.keys() & {"file", "data"}
        else:
            return False
        found = [self._find_fit(link[name]) for name in ("fit", "fitting") if name in link]
        for name, held, take in [
            ("test", self.test and self.test.given, self.set_test),
            ("new", self.given, self.predict),
        ]:
            if name in link and not (held and held.id == link[name]):
                found.append(bool(given := SecondFile.saved(self.work, link[name])))
                take(given)
        found += [self._find_run(id) for id in link.get("runs", "").split("_")[:10] if id]
        if link.get("answers", self.answers.id) != self.answers.id:
            found.append(bool(answers := RowAnswers.saved(self.work, link["answers"])))
            self.answers = answers or self.answers
        self.adapts = link.get("adapt") != "false"
        if self.is_fitting or (self.outcome and link.keys() & {"fit", "fitting"}):
            self.wants_fit = False
        return (bool(self.opened) or self.study.follow(link)) and all(found)

    def reading(self, id: str) -> Reading | None:
        """A bundled set's id is its name."""
        if id in TABLES and id not in self._samples:
            self._samples[id] = replace(Reading.of(Upload.bundled(id), Format()), id=id)
        fitted = [one.reading for one in (self.outcome, self.order) if one]
        known = {one.id: one for one in fitted} | self._samples | self._readings
        return known.get(id) or Reading.saved(self.work, id)

    def open(self, file: Upload) -> None:
        """A file that was here before comes back with its roles and all its work."""
        self.found_again = {}
        if item := file_item(self.work, file.id):
            self.follow(item.link)
        if item and self.file.id == file.id:
            self.found_again = item.link if "fit" in item.link else {}
        elif own_kind(file.content) == "model":
            self._open_model(file)
        else:
            bundled = self.reading(file.sample) if file.sample else None
            self._take(bundled or Reading.of(file, Format()))

    def settings_found_again(self) -> dict[str, str]:
        """Those of the page's controls, once, after a file has come back with its fit."""
        link, self.found_again = self.found_again, {}
        return {name: value for name, value in link.items() if name not in _OWN}

    def set_format(self, **changes: Any) -> None:
        """Choices carry over if the columns are the same and they still apply."""
        before = self.attempt
        reading = Reading.of(before.file, changed_form(before.form, changes))
        if reading.table is not None and before.choices != Choices():
            kept = reading.with_choices(before.choices)
            if not kept.error and before.table and before.table.names == reading.table.names:
                reading = kept
            else:
                reading = replace(reading, forgot_choices=True)
        self._take(reading)

    def choose(self, **changes: Any) -> None:
        """That also answers the file's question."""
        if "roles" in changes and self.attempt.data is not None:
            # Otherwise the label would be guessed anew, from among other columns.
            changes = {"label": self.attempt.data.label_columns} | changes
        if (choices := replace(self.attempt.choices, **changes)) != self.attempt.choices:
            self._take(self.attempt.with_choices(choices))
            self.confirm()

    def compare_with(self, file: Upload | None) -> None:
        """A second model's predictions."""
        self._take(replace(self.attempt, against=file, id=new_id()))

    def confirm(self) -> None:
        self.is_confirmed = True

    def go_back(self) -> None:
        self._take(self.good)

    def set_test(self, given: SecondFile | None) -> None:
        self.test = MatchedFile.of(given, self.data, is_test=True) if given else None
        self.wants_fit = True
        if given:
            given.save(self.work, self.good.file.id)

    def predict(self, given: SecondFile | None) -> None:
        """A file that fails takes the last one's place too, so no old answers pass for its."""
        self.given = given
        if given:
            given.save(self.work, self._owner.id)

    def rows_like(self, like: Any) -> MatchedFile | None:
        """The file to predict, in the terms of that model or data set."""
        held = self._matched
        if not (held and held.given is self.given and held.like is like):
            self._matched = MatchedFile.of(self.given, like, is_test=False) if self.given else None
        return self._matched

    def predictions(self, new: MatchedFile, model: Any) -> PredictedFile:
        assert new.data is not None
        unseen = final_step(model).unseen_classes_ if self.adapts and can_adapt(model) else ()
        told, held = self.answers.told(new.given, new.data.ids, unseen), self._predicted
        is_same = held and held.model is model and held.data is new.data
        if not (held and is_same and (held.told, held.adapts) == (told, self.adapts)):
            held = self._predicted = PredictedFile(model, new.data, told, self.adapts)
        return held

    def answer(self, answers: RowAnswers) -> None:
        self.answers = answers
        self.work.put(self._owner.id, "replies", answers.id, answers.by_table)

    def unseen_session(self) -> UnseenSession | None:
        """A new class is sought in the file to predict, and a hidden one in held-out rows."""
        new = self.rows_like(self.data) if self.study.adds_a_class else None
        rows, splits = new.data if new else None, self.splits
        key = str((self.setup.rows_key, splits.shuffled, new and rows and new.given.id))
        self.study.update(key, splits, rows)
        if session := self.study.session:
            result, task = session.result, session.result.task
            adapts = self.adapts and (task.is_new or result.is_hidden)
            unseen = result.fit.model.unseen_classes_ if adapts else ()
            ids = task.test.ids.iloc[task.tested]
            session.change(adapts=adapts, told=self.answers.told(self.source_of(task), ids, unseen))
        return session

    def source_of(self, task: UnseenTask) -> Source:
        """Of the rows that it tests."""
        second = self.given if task.is_new else self.test and self.test.given
        return second or self.good

    def fit(self, *, is_automatic: bool = False) -> None:
        """It takes the place of any other that is under way."""
        order, self.fit_error = replace(self.setup, id=new_id()), ""
        if self.is_fitting and order.is_like(self.order):
            return
        try:
            tasks = order.tasks()
        except ValueError as error:
            self.fit_error = str(error)
            return
        self._give_up_fit()
        order.reading.save(self.work)
        self.work.put(order.group, "fit", order.id, order.entry())
        title, save = f"The fit to {order.reading.file.name}", partial(_save_result, self.work)
        self.job = self.work.start(order.id, title, tasks, order, group=order.group, save=save)
        self.order, self._is_automatic, self.wants_fit = order, is_automatic, False

    def fit_if_new(self) -> None:
        """Rows that have just come get their fit unasked: one that is known, or else a new one."""
        if not self.wants_fit or self.opened or self.is_blocked or self.has_question:
            return
        order, self.wants_fit, self.fit_error = self.setup, False, ""
        if self.is_fitting and order.is_like(self.order):
            return
        self._give_up_fit()
        if order.is_like(self.outcome.order if self.outcome else None):
            return
        if order.is_like(example_order()):
            self.outcome = example_outcome()
            return
        for id in self.work.stamps(order.group, "result"):
            is_twin = self.work.get("fit", id, lambda entry, _: entry) == order.entry()
            if is_twin and self._find_fit(id):
                return
        self.fit(is_automatic=True)

    def has_news(self) -> bool:
        """Whether a fit has ended, or has enough for a first look or for a sharper one."""
        if self.job is None or not self.job.busy:
            return self.job is not None and self.job.state is State.DONE
        fits = best_so_far(self.job.about.splits, self.job.results)
        return bool(fits) and (self.first_look is None or n_final(fits) > self.first_look.n_final)

    def collect(self) -> None:
        """Take in what a fit has given."""
        if (job := self.job) is None:
            return
        order = job.about
        if job.state is State.DONE:
            self.outcome = Outcome.of(_result_of(job), self.first_look)
            self.order = self.job = self.first_look = None
        elif self.has_news():
            fits = best_so_far(order.splits, job.results)
            self.first_look = FirstLook.of(order.reading, order.splits, fits)
        elif job.state in (State.CANCELLED, State.FAILED):
            # The last whole result is worth more than a provisional one that will never end.
            self.order, self.first_look = None, None if self.outcome else self.first_look

    def _give_up_fit(self) -> None:
        self.collect()
        if self.job:
            self.job.cancel()
        self.order = self.job = self.first_look = None

    def _find_fit(self, id: str) -> bool:
        """It may be running, have ended while no tab was watching, or have lost its server."""
        if id in [one.id for one in (self.outcome and self.outcome.order, self.order) if one]:
            return True
        if self.work.group_of("fit", id) not in (None, self._owner.id):
            # Release 0.1 could show one file beside the fit to another, which is listed with that.
            return True
        restore = partial(FitOrder.of_entry, self.work, id, self.reading)
        if (job := self.work.job(id)) is not None and job.busy:
            self.order, self.job, self.first_look = job.about, job, None
        elif (order := self.work.get("fit", id, restore)) is None:
            return False
        elif result := self.work.get("result", id, order.restored):
            self.outcome = Outcome.of(result)
        elif not self.is_fitting:
            self.order, self.job = order, None
        return True

    def _find_run(self, id: str) -> bool:
        if id in [run.id for run in self.runs.values()]:
            return True
        if run := find_run(self.work, id, self.reading):
            held = self.runs.get(run.key)
            self.runs[run.key] = held if held and held.job and held.job.busy else run
            self.work.groups_in_use.add(self.work.group_of("comparison", id) or self._owner.id)
        return run is not None

    def _open_model(self, file: Upload) -> None:
        self._turn_to(file)
        self.opened = OpenedModel.of(file)
        file.save(self.work, file.id)

    def _take(self, reading: Reading) -> None:
        self.attempt, self._is_untouched = reading, False
        if reading not in self._samples.values():
            reading.save(self.work)
            newest = dict.fromkeys([reading, *self._readings.values()])
            self._readings = {one.id: one for one in list(newest)[:_REMEMBERED]}
        # A file that gives nothing to learn from leaves the last table's work in place.
        self._turn_to(reading.file if reading.data else self.good.file)
        self.opened = None
        if reading.data is None or reading is self.good:
            return
        before, self.good = self.good, reading
        self.wants_fit = self.wants_fit or reading.key != before.key
        is_same_file = before.file.id == reading.file.id
        self.study = self.study.carried_to(reading) if is_same_file else Study(self.work, reading)
        if self.test:
            self.test = MatchedFile.of(self.test.given, reading.data, is_test=True)

    def _turn_to(self, file: Upload) -> None:
        """Put this file's work aside, and take up that one's. An unasked fit is given up."""
        if file.id == self._owner.id:
            return
        if self._is_automatic:
            self._give_up_fit()
        self.study.stop()
        _, kept = self._put_aside.pop(file.id, (file, vars(FileWork())))
        self._put_aside[self._owner.id] = self._owner, {one: vars(self)[one] for one in _OF_A_FILE}
        self._put_aside = dict([*self._put_aside.items()][1 - _REMEMBERED :])
        vars(self).update(kept, _owner=file, wants_fit=not (kept["outcome"] or kept["order"]))


def _result_of(job: Job[Any]) -> FitResult:
    order: FitOrder = job.about
    return order.result_of(job.results, job.warnings_of(job.total - 1))


def _save_result(work: VisitorWork, job: Job[Any]) -> None:
    work.put(job.about.group, "result", job.about.id, *_result_of(job).packed())


def workbench_of(state: Any, work: VisitorWork) -> Workbench:
    """The one in a tab's state, which several pages share."""
    if "workbench" not in state:
        state["workbench"] = Workbench(work)
    return state["workbench"]
