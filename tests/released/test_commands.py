"""The commands as the released docs describe them, with their JSON and their exit codes."""

import json
import os
import runpy
import shlex
import sys
import zipfile
from importlib.metadata import entry_points

import pandas as pd
import pytest

from polycode import load_model
from polycode.evaluation.experiments import section_4_1

(SCRIPT,) = entry_points(group="console_scripts", name="polycode")
KINDS = ["grün", "Grün", "rot", "-"]
TABLE = pd.DataFrame(
    {
        "no": range(40),
        "size": [n % 4 // 2 + n / 100 for n in range(40)],
        "code": [n % 3 for n in range(40)],
        "junk": 7.5,
        "kind": KINDS * 10,
    }
)
FORMAT = "t.zip --member t.csv --encoding cp1252 --separator ';' --decimal , --header"
ROLES = (
    "--label kind --task classes --numeric size --categorical code --id no --ignore 4 "
    "--merge Grün grün --no-label=-"
)
RECIPE = "--learner linear -C 1 --C 3 --code-length 2 --distance euclidean --balanced --seed 5"
OTHER_FORMS = ["t.xlsx --sheet Two", "bare.csv --no-header"]
CALLS = {
    "inspect": [f"{FORMAT} {ROLES} --json", *OTHER_FORMS],
    "fit": [
        f"{FORMAT} {ROLES} {RECIPE} -o first --json",
        *(f"{form} --learner linear --output other" for form in OTHER_FORMS),
    ],
    "evaluate": [
        f"{FORMAT} {ROLES} {RECIPE} --folds 2 --json",
        "t.xlsx --sheet Two --learner stumps --test t.xlsx --test-sheet Two",
        "bare.csv --no-header --learner rbf --test t.zip --test-member bare.csv",
        f"{FORMAT} --model first --json",
    ],
    "predict": [
        f"first {FORMAT} --json",
        "first t.xlsx --sheet Two -o one.csv",
        "first bare.csv --no-header --output two.csv",
    ],
    "reproduce figure2": ["--seeds 1 -o unused.html --output figure.html"],
    "reproduce uci": ["--seed 3 --jobs 2 -o unused.csv --output runs.csv"],
    "app": ["--classroom --server.address=127.0.0.1 --server.port=8600"],
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("bare.csv", header=False, index=False)
    with zipfile.ZipFile("t.zip", "w") as archive:
        archive.writestr("t.csv", TABLE.to_csv(sep=";", decimal=",", index=False).encode("cp1252"))
        archive.write("bare.csv")
    with pd.ExcelWriter("t.xlsx") as book:
        TABLE[:8].to_excel(book, sheet_name="One", index=False)
        TABLE.to_excel(book, sheet_name="Two", index=False)

    def call(command, number=0):
        arguments = shlex.split(f"{command} {CALLS[command][number]}")
        SCRIPT.load()(arguments)
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in arguments else out

    return call


def test_inspect(run):
    found = run("inspect")
    assert (found["rows"], found["features"], found["task"]) == (30, 2, "classes")
    assert (found["label"], found["classes"]) == (["kind"], {"grün": 20, "rot": 10})
    roles = ["identifier", "numeric", "categorical", "ignored", "label"]
    assert [column["role"] for column in found["columns"]] == roles
    assert found["columns"][0].keys() >= {"name", "missing", "reason"}
    assert found.keys() >= {"notes", "warnings"}
    assert all(run("inspect", number).startswith("40 rows") for number in (1, 2))


def test_fit_predict_and_evaluate_a_saved_model(run):
    fitted = run("fit")
    assert (fitted["model"], fitted["rows"], fitted["classes"]) == ("first", 30, ["grün", "rot"])
    assert fitted.keys() >= {"estimator", "features", "label", "warnings"}
    expected = {"C": 3, "code_length": 2, "distance": "euclidean", "class_weight": "balanced"}
    expected |= {"learner": "linear", "random_state": 5}
    assert load_model("first")[-1].get_params().items() >= expected.items()
    assert all("Wrote other" in run("fit", number) for number in (1, 2))

    right = ["grün", "grün", "rot", "rot"] * 10
    answers = run("predict")
    assert [row["predicted"] for row in answers] == right
    assert answers[0].keys() >= {"line", "no", "probability grün", "probability rot"}
    for number, name in [(1, "one.csv"), (2, "two.csv")]:
        run("predict", number)
        assert list(pd.read_csv(name)["predicted"]) == right
    saved = run("evaluate", 3)
    assert (saved["rows"], saved["measures"]["error"]["polycode"]["mean"]) == (30, 0)


@pytest.mark.slow
def test_evaluate(run):
    found = run("evaluate")
    assert found.keys() >= {"estimator", "measured_on", "warnings"}
    assert found["measures"].keys() >= {"error", "balanced_error", "log_loss"}
    error = found["measures"]["error"]
    assert error["by_fold"] == [0, 0]
    for side in ("polycode", "forest", "difference"):
        assert error[side].keys() >= {"mean", "standard_error"}
    assert found["classes"][1].items() >= {"class": "rot", "test rows": 10, "recall": 1}.items()
    assert all("40 rows of the test file" in run("evaluate", number) for number in (1, 2))


@pytest.mark.usefixtures("short_passes")
def test_reproduce_figure_2(run, tmp_path):
    assert "With grades" in run("reproduce figure2")
    assert (tmp_path / "figure.html").read_text(encoding="utf-8").startswith("<!doctype html>")


def test_reproduce_uci(run, monkeypatch, tmp_path):
    """The experiment takes minutes, and has a test of its own."""
    asked = []
    monkeypatch.setattr(section_4_1, "results", lambda *given: asked.append(given) or [])
    assert "the paper's claim" in run("reproduce uci")
    assert (asked, (tmp_path / "runs.csv").exists()) == ([(3, 2)], True)


def test_app_passes_other_flags_on_to_streamlit(run, monkeypatch):
    started = []
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: started.extend(sys.argv))
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(os, "environ", os.environ.copy())
    run("app")
    assert started[:2] == ["streamlit", "run"]
    assert started[-2:] == ["--server.address=127.0.0.1", "--server.port=8600"]
    assert "--server.maxUploadSize=20" in started


@pytest.mark.parametrize(("arguments", "code"), [(["--version"], 0), (["fit"], 2)])
def test_exit_codes(arguments, code):
    with pytest.raises(SystemExit) as caught:
        SCRIPT.load()(arguments)
    assert caught.value.code == code
