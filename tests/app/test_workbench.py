"""The Your data page's work: its addresses, and what is kept of it."""

import io
import json
import os
import shutil
import uuid
import zipfile
from copy import copy
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import procrustes
from sklearn.datasets import dump_svmlight_file

from polycode.app.shell.work import VisitorWork
from polycode.app.your_data.example import example_outcome, fresh_example
from polycode.app.your_data.fit_order import FitOrder
from polycode.app.your_data.readings import SecondFile, Upload
from polycode.app.your_data.workbench import Workbench
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports import breakdown
from polycode.lessons.course import COURSE
from polycode.lessons.progress import Progress
from tests.app.browser.driver import eventually
from tests.problems import documents

# One held-out fifth, since each fold grows a whole forest.
QUICK = Recipe("linear"), 1


@pytest.fixture
def tab():
    """Opens tabs of one browser."""
    secret = uuid.uuid4().hex
    return lambda: Workbench(VisitorWork(secret))


def table(name):
    first = 30 * (name == "test.csv")
    lines = [f"{n / 7 + n % 3:.2f},{'ab'[n % 2]},{'xyz'[n % 3]}" for n in range(first, first + 30)]
    return Upload(name, "\n".join(["size,side,class", *lines]).encode())


def fitted(bench):
    bench.chosen = QUICK
    bench.fit()
    return ended(bench)


def ended(bench):
    eventually(lambda: not bench.fits.job.busy)
    bench.fits.collect()
    return bench


def predicted(bench):
    model = (bench.opened or bench.outcome).model
    return bench.predictions(bench.rows_like(model), model).table


def test_each_address_leads_back_to_its_own_reading_even_in_a_new_tab(tab):
    bench, visited = tab(), []
    for act in (
        lambda: None,
        lambda: bench.open(Upload.bundled("iris")),
        lambda: bench.open(table("penguins.csv")),
        lambda: bench.choose(label=["side"], roles={"class": "identifier"}),
        lambda: bench.set_format(separator=";"),
        lambda: bench.open(Upload.bundled("penguins")),
    ):
        act()
        visited.append((bench.link(), bench.attempt))
    assert [list(link) for link, _ in visited] == [[], ["data"], *[["file"]] * 3, ["data"]]
    for link, reading in reversed(visited):
        for one in (bench, tab()):
            assert one.follow(link)
            found = one.attempt
            assert (found.choices, found.error, one.link()) == (
                reading.choices,
                reading.error,
                link,
            )
            assert found.file.content == reading.file.content


def test_an_address_reaches_neither_another_visitors_file_nor_a_forgotten_one(tab):
    bench = tab()
    bench.open(table("mine.csv"))
    link = bench.link()
    assert not Workbench(VisitorWork("someone else")).follow(link)
    for odd in ("../secret", "*", f"../../{bench.work.path.name}/*/reading.{link['file']}"):
        assert not tab().follow({"file": odd})
    bench.work.forget(bench.file.id)
    assert not tab().follow(link)
    assert list(bench.work.path.rglob("*")) == []


def test_a_fit_comes_back_whole_with_its_test_file_and_predictions(tab):
    bench = tab()
    bench.open(table("mine.csv"))
    bench.set_test(SecondFile(table("test.csv")))
    fitted(bench).predict(SecondFile(Upload("new.csv", b"n,side\n1.5,a\n4,b"), match={"size": "n"}))
    other = tab()
    assert other.follow(bench.link())
    assert other.link() == bench.link()
    assert predicted(other).equals(predicted(bench))
    ours, theirs = bench.outcome, other.outcome
    assert theirs.evaluation.summary() == ours.evaluation.summary()
    assert theirs.class_map | {"id": ""} == ours.class_map | {"id": ""}
    assert breakdown.importance(theirs.evaluation).equals(breakdown.importance(ours.evaluation))

    other.open(Upload("mine.polycode", ours.model_file()))
    words = [
        [one["word"] for one in chart["classes"]]
        for chart in (ours.class_map, other.opened.class_map)
    ]
    assert words[0] == words[1]
    other.predict(SecondFile(Upload("bad.csv", b"p,q\n1,2\n")))
    third = tab()
    assert third.follow(other.link())
    assert "lacks 2 columns" in third.rows_like(third.opened.model).error


@pytest.mark.parametrize(
    "path", sorted(Path("tests").rglob("*.polycode")), ids=lambda path: path.stem
)
def test_every_stored_model_opens_with_a_map(tab, path):
    bench = tab()
    bench.open(Upload(path.name, path.read_bytes()))
    words = np.array([one["word"] for one in bench.opened.class_map["classes"]])
    assert len(np.unique(words, axis=0)) == len(bench.opened.model.classes_)


def test_the_fixture_of_version_1_opens_whole(tab):
    bench = tab()
    shutil.copytree(Path(__file__).with_name("work-v1"), bench.work.path)
    (work,) = [one for one in bench.work.recent() if one.page == "Your data"]
    assert bench.follow(work.link)
    assert (work.title, bench.attempt.choices.roles) == ("mine.csv, fitted", {"side": "ignored"})
    assert len(bench.outcome.evaluation.targets) == len(predicted(bench)) == 30
    assert (Progress(bench.work).n_done(COURSE), bench.work.messages) == (1, [])


def test_a_fit_that_took_the_patient_for_a_feature_opens_as_it_was(tab):
    bench = tab()
    shutil.copytree(Path(__file__).with_name("shuffled-work-v1"), bench.work.path)
    assert bench.follow(bench.work.latest_link("Your data"))
    assert bench.outcome.evaluation.headline() == (
        "The error is 0.0% (0.0 to 9.6) for rows that were held out at random."
    )
    assert ([*bench.outcome.order.reading.data.X], [*bench.data.X]) == (
        ["patient", "size"],
        ["size"],
    )
    assert "for patients" in fitted(bench).outcome.evaluation.headline()


def from_a_newer_release(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("work.json", json.dumps({"format": "polycode-work", "version": 2}))


@pytest.mark.parametrize("kind", ["file", "reading", "fit", "result"])
@pytest.mark.parametrize(
    ("spoil", "why"),
    [(lambda path: os.truncate(path, 60), "damaged"), (from_a_newer_release, "newer")],
)
def test_damaged_or_newer_work_is_set_aside_with_a_word(tab, kind, spoil, why):
    bench = tab()
    shutil.copytree(Path(__file__).with_name("work-v1"), bench.work.path)
    for path in (paths := list(bench.work.path.glob(f"*/{kind}.*.work"))):
        spoil(path)
    bench.follow(bench.work.latest_link("Your data"))
    assert bench.outcome is None
    assert why in bench.work.messages[0]
    assert any(path.with_suffix(f".{why}").exists() for path in paths)


def test_a_folder_that_cannot_be_written_loses_nothing_in_the_tab(tab, monkeypatch, tmp_path):
    (blocked := tmp_path / "a file").touch()
    monkeypatch.setenv("POLYCODE_HOME", str(blocked))
    bench = tab()
    bench.open(table("mine.csv"))
    assert fitted(bench).outcome.order.reading.file.name == "mine.csv"
    assert bench.work.messages == [
        "Your work cannot be saved, so a reload will lose it: Not a directory."
    ]


def test_replacing_an_upload_with_a_bad_one_loses_nothing(tab):
    bench = tab()
    bench.open(table("mine.csv"))
    bench.set_test(SecondFile(table("test.csv")))
    bench.open(Upload("empty.csv", b""))
    bench.go_back()
    assert (bench.file.name, bench.test.file.name) == ("mine.csv", "test.csv")


def test_no_number_of_changes_or_of_other_files_drops_a_fit(tab):
    bench = tab()
    bench.open(table("mine.csv"))
    link = fitted(bench).link()
    for turn in range(35):
        bench.choose(roles={"side": ["ignored", "category"][turn % 2]})
    for number in range(45):
        bench.open(table(f"{number}.csv"))
    assert (other := tab()).follow(link)
    assert (other.link(), len(other.work.recent())) == (link, 46)


@pytest.mark.parametrize("is_listed", [True, False], ids=["with its label", "without"])
def test_the_same_file_again_finds_its_roles_and_its_fit(tab, is_listed):
    bench = tab()
    bench.open(table("mine.csv"))
    bench.choose(roles={"side": "ignored"})
    link = fitted(bench).link()
    if is_listed:
        bench.work.label(bench.file.id, "mine.csv", "Your data", link | {"model": "linear"})
    bench.open(table("other.csv"))
    for one in (bench, tab()):
        one.open(table("mine.csv"))
        assert (one.link(), one.attempt.choices.roles) == (link, {"side": "ignored"})
        assert one.settings_found_again() == ({"model": "linear"} if is_listed else {})


def test_every_fit_of_a_file_is_listed_with_it_and_with_no_other(tab, monkeypatch):
    (bench := tab()).chosen = QUICK
    bench.open(table("mine.csv"))
    # All ten would give the same.
    tasks = [partial(copy, task()) for task in bench.setup.tasks()]
    monkeypatch.setattr(FitOrder, "tasks", lambda _: tasks)
    fits = [fitted(bench).outcome.order.id for _ in range(10)]
    bench.open(Upload.bundled("iris"))
    assert not bench.holds_work
    bench.open(table("other.csv"))
    bench.work.label(bench.file.id, "other.csv", "Your data", bench.link())
    other, mine = bench.work.recent()
    assert (other.title, mine.title) == ("other.csv", "mine.csv, fitted")
    assert [one.link["fit"] for one in (mine, *mine.earlier_fits)] == fits[::-1]
    first = mine.earlier_fits[-1]
    assert (first.title, tab().follow(first.link)) == ("Fit 1: Linear", True)
    bench.work.forget_item(first)
    assert [len(one.earlier_fits) for one in bench.work.recent()] == [0, 8]
    bench.work.forget_item(mine)
    assert tab().follow(other.link)


def test_it_opens_on_the_worked_example_with_no_fit_and_saves_nothing(tab):
    (bench := tab()).fit_if_new()
    assert (bench.outcome, bench.fits.job, bench.link()) == (example_outcome(), None, {})
    assert (bench.changes_since(bench.outcome.order), bench.work.recent()) == ([], [])
    assert bench.splits.is_like(bench.setup.splits)


@pytest.mark.slow
def test_the_stored_example_is_what_a_fresh_fit_gives():
    """If this fails, run the example's module again.

    Other processors round differently, and trees then split elsewhere. With the arithmetic of
    three, up to 5.5 % of our predictions differed, and the error by up to 5 % of itself.
    """
    both = example_outcome(), fresh_example()
    stored, fresh = (one.evaluation for one in both)
    assert stored.splits.is_like(fresh.splits)
    for side, alike in (("ours", 0.9), ("forest", 0.99)):
        assert np.mean(getattr(stored, side).best == getattr(fresh, side).best) > alike
    for old, new in zip(stored.comparisons, fresh.comparisons, strict=True):
        assert old.polycode.mean == pytest.approx(new.polycode.mean, rel=0.1)
    assert stored.shuffled.mean == pytest.approx(fresh.shuffled.mean, abs=0.015)
    words = ([one["word"] for one in outcome.class_map["classes"]] for outcome in both)
    assert procrustes(*words)[2] < 0.05
    old, new = (one.model.predict_proba(fresh.splits.data.X) for one in both)
    assert np.abs(old - new).mean() < 0.01


def test_a_clear_file_is_fitted_unasked_and_only_once(tab):
    for is_first in (True, False):
        (bench := tab()).chosen = Recipe("linear"), 2
        bench.follow({"data": "iris"})
        bench.fit_if_new()
        assert (bench.fits.job is not None) == is_first
        assert len((ended(bench) if is_first else bench).outcome.evaluation.targets) == 150


@pytest.mark.slow
def test_a_fit_that_ends_while_the_page_is_drawn_is_news_until_it_is_collected(tab):
    (bench := tab()).open(table("mine.csv"))
    bench.chosen = QUICK
    bench.fit()
    eventually(lambda: not bench.fits.job.busy)
    assert bench.fits.has_news()
    bench.fits.collect()
    assert (bench.fits.has_news(), bench.outcome is None) == (False, False)


def test_a_doubtful_file_waits_for_its_answer(tab):
    (bench := tab()).chosen = QUICK
    bench.open(Upload("slip.csv", table("").content.replace(b",x\n", b",X\n", 3)))
    bench.fit_if_new()
    assert (bench.has_question, bench.fits.job) == (True, None)
    bench.choose(merge={"X": "x"})
    bench.fit_if_new()
    assert list(ended(bench).outcome.model.classes_) == [*"xyz"]


def test_nothing_of_one_file_is_shown_with_another_and_all_of_it_comes_back(tab):
    bench = tab()
    bench.open(table("mine.csv"))
    bench.set_test(SecondFile(table("test.csv")))
    fitted(bench).predict(SecondFile(table("new.csv")))
    bench.study.choose("w")
    link = bench.link()
    assert link.keys() == {"file", "test", "fit", "new", "class", "described"}
    bench.open(table("other.csv"))
    assert (list(bench.link()), bench.splits.test) == (["file"], None)
    assert bench.follow(link)
    assert bench.link() == link


def test_a_fit_is_for_another_reading_only_if_the_file_is_read_in_another_way(tab):
    dump_svmlight_file(*documents(0, 60, 30_000), sparse := io.BytesIO())
    for file in (Upload("words.svm", sparse.getvalue()), table("mine.csv")):
        (bench := tab()).open(file)
        (other := tab()).chosen = fitted(bench).chosen
        other.follow(bench.link())
        assert other.changes_since(other.outcome.order) == []
    for is_on, changes in [(True, ["how the file is read"]), (False, [])]:
        bench.choose(independent=is_on)
        assert bench.changes_since(bench.outcome.order) == changes


def test_the_comparisons_and_descriptions_of_release_0_1_open_whole(tab):
    shutil.copytree(Path(__file__).with_name("pages-work-v1"), tab().work.path)
    found = {}
    for item in tab().work.recent():
        bench = tab()
        assert (item.page, bench.follow(item.link)) == ("Your data", True)
        assert bench.work.messages == []
        found[item.title] = bench
    for title, name, n_folds in [("Iris", "iris.csv", 2), ("mine.csv", "mine.csv", 3)]:
        (run,) = (bench := found[f"The comparison on {title}"]).runs.values()
        assert (bench.file.name, len(run.splits)) == (name, n_folds)
        assert {fit.method[0] for fit in run.results if fit.answers} == run.methods
        assert (len(run.methods) > 10, "held out at random" in run.summary()) == (True, True)
    for count, name, target, likes in [
        (11, "vowels.csv", "hood", "hod"),
        (4, "mine.csv", "z", "x"),
    ]:
        bench = found[f"Description of {count} classes"]
        (description,) = bench.study.relations.descriptions
        assert (bench.file.name, bench.study.target) == (name, target)
        assert (description.rows, description.columns[0]) == ((target,), likes)
