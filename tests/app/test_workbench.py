"""The Your data page's work: its addresses, and what is kept of it."""

import json
import os
import shutil
import time
import uuid
import zipfile
from pathlib import Path

import numpy as np
import pytest

from polycode.app.shell.work import VisitorWork
from polycode.app.your_data.readings import SecondFile, Upload
from polycode.app.your_data.workbench import Workbench
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports import breakdown
from polycode.lessons.course import COURSE
from polycode.lessons.progress import Progress
from polycode.storage.model_file import model_bytes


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
    bench.fit(Recipe("linear"), 5)
    while bench.job.busy:
        time.sleep(0.05)
    bench.collect()
    return bench


def test_each_address_leads_back_to_its_own_reading_even_in_a_new_tab(tab):
    bench, visited = tab(), []
    for act in (
        lambda: None,
        lambda: bench.open_sample("iris"),
        lambda: bench.open(table("penguins.csv")),
        lambda: bench.choose(label=["side"], roles={"class": "identifier"}),
        lambda: bench.set_format(separator=";"),
        lambda: bench.open_sample("penguins"),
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
    assert other.new.predictions.table.equals(bench.new.predictions.table)
    ours, theirs = bench.outcome, other.outcome
    assert theirs.evaluation.summary() == ours.evaluation.summary()
    assert theirs.class_map | {"id": ""} == ours.class_map | {"id": ""}
    assert breakdown.importance(theirs.evaluation).equals(breakdown.importance(ours.evaluation))

    other.open(Upload("mine.polycode", model_bytes(ours.model)))
    words = [
        [one["word"] for one in chart["classes"]]
        for chart in (ours.class_map, other.opened.class_map)
    ]
    assert words[0] == words[1]
    other.predict(SecondFile(Upload("bad.csv", b"p,q\n1,2\n")))
    third = tab()
    assert third.follow(other.link())
    assert "lacks 2 columns" in third.new.error


@pytest.mark.parametrize(
    "path", sorted(Path("tests").rglob("*.polycode")), ids=lambda path: path.stem
)
def test_every_stored_model_opens_with_a_map(tab, path):
    bench = tab()
    bench.open(Upload(path.name, path.read_bytes()))
    words = np.array([one["word"] for one in bench.opened.class_map["classes"]])
    assert len(np.unique(words, axis=0)) == len(bench.model.classes_)


def test_the_fixture_of_version_1_opens_whole(tab):
    bench = tab()
    shutil.copytree(Path(__file__).with_name("work-v1"), bench.work.path)
    (work,) = [one for one in bench.work.recent() if one.page == "Your data"]
    assert bench.follow(work.link)
    assert (work.title, bench.attempt.choices.roles) == ("mine.csv, fitted", {"side": "ignored"})
    assert len(bench.outcome.evaluation.targets) == len(bench.new.predictions.table) == 30
    assert (Progress(bench.work).n_done(COURSE), bench.work.messages) == (1, [])


def test_a_fit_that_took_the_patient_for_a_feature_opens_as_it_was(tab):
    bench = tab()
    shutil.copytree(Path(__file__).with_name("shuffled-work-v1"), bench.work.path)
    assert bench.follow(bench.work.latest_link("Your data"))
    assert bench.outcome.evaluation.headline() == (
        "The error is 0.0% (0.0 to 9.6) for rows that were held out at random."
    )
    assert ([*bench.outcome.reading.data.X], [*bench.data.X]) == (["patient", "size"], ["size"])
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
    assert fitted(bench).outcome.reading.file.name == "mine.csv"
    assert bench.work.messages == [
        "Your work cannot be saved, so a reload will lose it: Not a directory."
    ]


def test_replacing_an_upload_with_a_bad_one_loses_nothing(tab):
    bench = tab()
    bench.open(table("mine.csv"))
    bench.set_test(SecondFile(table("test.csv")))
    bench.close()
    assert bench.link() == {"data": "penguins"}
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
    bench.close()
    bench.open(table("other.csv"))
    for one in (bench, tab()):
        one.open(table("mine.csv"))
        assert (one.link(), one.attempt.choices.roles) == (link, {"side": "ignored"})
        assert one.settings_found_again() == ({"model": "linear"} if is_listed else {})


def test_every_fit_of_a_file_is_listed_with_it_and_with_no_other(tab):
    bench = tab()
    bench.open(table("mine.csv"))
    fits = [fitted(bench).outcome.order.id for _ in range(10)]
    bench.open_sample("iris")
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
