"""The state of the Your data page. Nothing here knows Streamlit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from polycode.app.shell.work import VisitorWork
from polycode.app.shell.work_list import SAVED_AS, file_item
from polycode.app.your_data.comparisons import CompareRun, find_run
from polycode.app.your_data.example import example_order
from polycode.app.your_data.fit_order import FitOrder
from polycode.app.your_data.fits import Fits
from polycode.app.your_data.outcome import Outcome
from polycode.app.your_data.readings import OpenedModel, Reading, SecondFile, Upload, new_id
from polycode.app.your_data.row_answers import RowAnswers, Source
from polycode.app.your_data.study import Study
from polycode.data.dataset import Choices, Dataset
from polycode.data.reading.own_files import own_kind
from polycode.data.reading.table import Format
from polycode.datasets.samples import EXAMPLE, TABLES
from polycode.evaluation.answers import can_adapt, final_step
from polycode.evaluation.experiments.unseen_class import UnseenTask
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports.predictions import PredictedRows
from polycode.evaluation.splits import Splits
from polycode.stage.unseen_session import UnseenSession

# So many readings, and files with their work, stay in memory. Back finds older ones on disk.
_REMEMBERED = 4
# The parameters of the address that are no settings of a fit.
_OWN = {*SAVED_AS, "data", "class", "at", "adapt", "tab", "view"}


class FileWork:
    """All that is done with one file, its `owner`. None of it is ever shown beside another.

    `given` is a file to predict. `runs` has the latest comparison of each kind.
    """

    def __init__(self, work: VisitorWork, owner: Upload) -> None:
        self.owner, self.fits = owner, Fits(work)
        self.test: SecondFile | None = None
        self.given: SecondFile | None = None
        self.runs: dict[str, CompareRun] = {}
        self.answers, self.adapts, self.is_confirmed = RowAnswers(), True, False
        self._matched: SecondFile | None = None
        self._predicted: PredictedRows | None = None


class Workbench(FileWork):
    """The work of the file on show. `attempt` is the latest reading, and `good` the last to work.

    An `opened` model takes the table's place until another file is opened.
    """

    def __init__(self, work: VisitorWork) -> None:
        super().__init__(work, example_order().reading.file)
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
        self._put_aside: dict[str, dict[str, Any]] = {}
        # The address of the fit that has just come back with its file.
        self.found_again: dict[str, str] = {}
        # `wants_fit` holds from the coming of new rows until `fit_if_new`.
        self._is_untouched = self.wants_fit = True

    @property
    def outcome(self) -> Outcome | None:
        return self.fits.outcome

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
        earlier = [one["owner"] for one in reversed(self._put_aside.values())]
        return [file for file in (self.file, self.owner, *earlier) if not file.sample]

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
    def is_blocked(self) -> bool:
        return bool(self.attempt.error or (self.test and self.test.error))

    @property
    def has_question(self) -> bool:
        """Whether a guess about the file should be checked before anything is made of it."""
        is_settled = self.is_confirmed or self.file.sample or self.fits.orders or self.runs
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
        tests = [test and test.id for test in (order.test, now.test)]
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
        if self.file.id != self.owner.id:
            return link
        parts: dict[str, Any] = {
            "test": self.test,
            "new": self.given,
            "fit": self.outcome and self.outcome.order.id != EXAMPLE and self.outcome.order,
            "fitting": self.fits.order,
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
            ("test", self.test, self.set_test),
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
        if self.fits.is_busy or (self.outcome and link.keys() & {"fit", "fitting"}):
            self.wants_fit = False
        return (bool(self.opened) or self.study.follow(link)) and all(found)

    def reading(self, id: str) -> Reading | None:
        """A bundled set's id is its name."""
        if id in TABLES and id not in self._samples:
            self._samples[id] = Reading.bundled(id)
        known = {one.reading.id: one.reading for one in self.fits.orders}
        known |= self._samples | self._readings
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
        reading = Reading.of(before.file, replace(before.form, **changes))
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
        self.test = given.read_like(self.data, is_test=True) if given else None
        self.wants_fit = True
        if given:
            given.save(self.work, self.good.file.id)

    def predict(self, given: SecondFile | None) -> None:
        """A file that fails takes the last one's place too, so no old answers pass for its."""
        self.given = given
        if given:
            given.save(self.work, self.owner.id)

    def rows_like(self, like: Any) -> SecondFile | None:
        """The file to predict, in the terms of that model or data set."""
        given, held = self.given, self._matched
        if not (given and held and held.id == given.id and held.like is like):
            held = self._matched = given.read_like(like, is_test=False) if given else None
        return held

    def predictions(self, new: SecondFile, model: Any) -> PredictedRows:
        assert new.data is not None
        unseen = final_step(model).unseen_classes_ if self.adapts and can_adapt(model) else ()
        asked = model, new.data, self.answers.told(new, new.data.ids, unseen), self.adapts
        if (held := self._predicted) is None or held.asked != asked:
            held = self._predicted = PredictedRows(*asked)
        return held

    def answer(self, answers: RowAnswers) -> None:
        self.answers = answers
        self.work.put(self.owner.id, "replies", answers.id, answers.by_table)

    def unseen_session(self) -> UnseenSession | None:
        """A new class is sought in the file to predict, and a hidden one in held-out rows."""
        new = self.rows_like(self.data) if self.study.adds_a_class else None
        rows, splits = new.data if new else None, self.splits
        key = str((self.setup.rows_key, splits.shuffled, new and rows and new.id))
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
        return (self.given if task.is_new else self.test) or self.good

    def fit(self) -> None:
        self.fits.start(self.setup)
        self.wants_fit = self.wants_fit and bool(self.fits.error)

    def fit_if_new(self) -> None:
        """Rows that have just come get their fit unasked: one that is known, or else a new one."""
        if self.wants_fit and not (self.opened or self.is_blocked or self.has_question):
            self.wants_fit = False
            self.fits.find_or_start(self.setup, self.reading)

    def _find_fit(self, id: str) -> bool:
        # Release 0.1 could show one file beside the fit to another, which is listed with that.
        is_of_another = self.work.group_of("fit", id) not in (None, self.owner.id)
        return is_of_another or self.fits.find(id, self.reading)

    def _find_run(self, id: str) -> bool:
        if id in [run.id for run in self.runs.values()]:
            return True
        if run := find_run(self.work, id, self.reading):
            held = self.runs.get(run.key)
            self.runs[run.key] = held if held and held.job and held.job.busy else run
            self.work.groups_in_use.add(self.work.group_of("comparison", id) or self.owner.id)
        return run is not None

    def _open_model(self, file: Upload) -> None:
        self._turn_to(file)
        self.opened = OpenedModel(file)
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
            self.test = self.test.read_like(reading.data, is_test=True)

    def _turn_to(self, file: Upload) -> None:
        """Put this file's work aside, and take up that one's. An unasked fit is given up."""
        if file.id == self.owner.id:
            return
        if self.fits.is_unasked:
            self.fits.give_up()
        self.study.stop()
        fresh = vars(FileWork(self.work, file))
        kept = self._put_aside.pop(file.id, fresh)
        self._put_aside[self.owner.id] = {one: vars(self)[one] for one in (*fresh, "good", "study")}
        self._put_aside = dict([*self._put_aside.items()][1 - _REMEMBERED :])
        vars(self).update(kept, owner=file, wants_fit=not kept["fits"].orders)


def workbench_of(state: Any, work: VisitorWork) -> Workbench:
    """The one in a tab's state, which several pages share."""
    if "workbench" not in state:
        state["workbench"] = Workbench(work)
    return state["workbench"]
