import io
import json
import sys

import numpy as np
import pandas as pd
import pytest

from polycode import (
    PolycodeClassifier,
    PolycodeOrdinalRegressor,
    load_model,
    read_dataset,
    save_model,
)
from polycode.cli.main import main
from polycode.datasets.samples import sample_path
from polycode.estimators.inputs import params
from tests.evaluation.conftest import small_forest  # noqa: F401
from tests.problems import subjects
from tests.relations.problems import described_blobs

PENGUINS = str(sample_path("penguins"))


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        main(arguments)
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in arguments else out

    return command


def test_inspect_gives_roles_with_reasons(run):
    found = run(
        "inspect", str(sample_path("zoo")), "--json", "--categorical", "legs", "--ignore", "2"
    )
    roles = {column["name"]: column["role"] for column in found["columns"]}
    assert [roles[name] for name in ("animal", "hair", "legs")] == [
        "identifier",
        "ignored",
        "categorical",
    ]
    assert (found["rows"], found["classes"]["mammal"]) == (101, 41)
    assert "because its name says so" in run("inspect", PENGUINS)


def test_fit_then_predict_and_evaluate(run):
    run("fit", PENGUINS, "--learner", "linear", "-C", "3", "-o", "m", "--json")
    model, table = load_model("m"), pd.read_csv(PENGUINS)
    assert model[-1].C == 3
    new = table.drop(columns="class").iloc[:, ::-1].assign(island="Anvers")
    new.to_csv("new.csv", index=False)
    predicted = pd.read_csv(io.StringIO(run("predict", "m", "new.csv")))
    assert list(predicted["predicted"]) == list(model.predict(new))
    assert list(predicted["line"]) == list(range(2, 346))
    assert run("predict", "m", "new.csv", "--json")[0]["predicted"] == "Adelie"
    found = run("evaluate", PENGUINS, "--model", "m", "--json")
    error = found["measures"]["error"]["polycode"]["mean"]
    assert error == pytest.approx(1 - model.score(table, table["class"]))
    assert "this is its training error" in found["warnings"][-1]


@pytest.mark.slow
def test_evaluate_holds_out_the_group_that_it_is_given_and_says_so(run):
    X, y, subject = subjects(0, 12, 6)
    table = pd.DataFrame(X).add_prefix("m").assign(ward=subject // 2, label=y)
    table.to_csv("wards.csv", index=False)
    command = "evaluate", "wards.csv", "--learner", "linear", "--folds", "1", "--json"
    assert "for groups of “ward” that" in run(*command, "--group", "ward")["meaning"]
    assert "held out at random" in run(*command, "--independent")["meaning"]


def test_evaluate_on_a_test_file_with_a_new_class(run):
    table = pd.read_csv(PENGUINS)
    table[table["class"] != "Gentoo"][::2].to_csv("train.csv", index=False)
    found = run("evaluate", "train.csv", "--test", PENGUINS, "--learner", "linear", "--json")
    assert found["measures"]["error"]["polycode"]["mean"] == pytest.approx(124 / 234, abs=0.05)
    assert "234 rows of the test file, not counting 110" in found["measured_on"]
    assert "no class “Gentoo”" in " ".join(found["warnings"])


def test_rankings_go_to_the_ranker(run):
    X = np.random.default_rng(0).standard_normal((80, 3))
    ranks = pd.DataFrame(
        (-X).argsort(axis=1).argsort(axis=1) + 1, columns=["rank:a", "rank:b", "rank:c"]
    )
    pd.DataFrame(X, columns=[*"xyz"]).join(ranks).to_csv("r.csv", index=False)
    assert "Kendall tau" in run("evaluate", "r.csv", "--learner", "linear", "--folds", "1")
    run("fit", "r.csv", "--learner", "linear")
    predicted = pd.DataFrame(run("predict", "model.polycode", "r.csv", "--json"))
    assert np.mean(predicted["place of rank:a"] == ranks["rank:a"]) > 0.85


def test_a_model_saved_from_python_with_no_encoder_predicts_too(run):
    data = read_dataset(sample_path("iris"))
    for X in (data.X, data.X.to_numpy()):
        save_model(model := PolycodeClassifier(learner="linear").fit(X, data.y), "m")
        data.X.to_csv("new.csv", index=False)
        assert [row["predicted"] for row in run("predict", "m", "new.csv", "--json")] == list(
            model.predict(X)
        )


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        (["inspect", "absent.csv"], "Cannot read “absent.csv”: No such file"),
        (["inspect", PENGUINS, "--label", "beak"], "no column called “beak”"),
        (["fit", PENGUINS, "--label", "bill_length_mm"], "continuous"),
        (["fit", PENGUINS, "-C", "-1"], "C must be a positive"),
        (["fit", PENGUINS, "--learner", "tuned", "-C", "2"], "chooses C"),
        (["fit", PENGUINS, "-o", PENGUINS], "would be lost"),
        (["predict", PENGUINS, PENGUINS], "not a polycode model"),
        (["fit", PENGUINS, "--learner", "svm"], 2),
        (["evaluate", PENGUINS, "--fold", "0"], 2),
        (["evaluate", PENGUINS, "--model", "m", "--code-length", "2"], 2),
        (["inspect", PENGUINS, "--server.port=8600"], 2),
        (["inspect"], 2),
    ],
)
def test_a_mistake_gets_one_line_and_an_exit_code(run, arguments, outcome):
    with pytest.raises(SystemExit, match=str(outcome)):
        run(*arguments)


def test_progress_shows_on_a_terminal_and_an_interrupt_writes_nothing(
    run, monkeypatch, tmp_path, capsys
):
    def interrupted(*arguments):
        steps = descend(*arguments)
        yield next(steps)
        raise KeyboardInterrupt

    descend = params.descend_jointly
    monkeypatch.setattr(params, "descend_jointly", interrupted)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with pytest.raises(SystemExit, match="130"):
        run("fit", PENGUINS, "--learner", "linear")
    assert "Fitting" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_file_cannot_send_commands_to_the_terminal(run, tmp_path, monkeypatch):
    name = "\x1b[2Jred\x9b1m\u202e\xa0é"
    rows = [f"r\x07{n},{n % 2 + n / 100},{name if n % 2 else 'blue'}\n" for n in range(40)]
    (tmp_path / "t.csv").write_text("id,x\x1b]0;t\x07,kind\n" + "".join(rows))
    assert "\\x1b[2Jred" in run("inspect", "t.csv")
    for command in (
        "fit t.csv -o m --learner linear",
        "evaluate t.csv --model m",
        "predict m t.csv",
    ):
        assert not {*run(*command.split())} & {*"\x1b\x9b\x07\u202e"}
    assert "\\x1b[2Jred\\x9b1m\\u202e\xa0é" in run("predict", "m", "t.csv")
    assert run("predict", "m", "t.csv", "--json")[1]["predicted"] == name
    run("predict", "m", "t.csv", "-o", "out.csv")
    assert pd.read_csv("out.csv")["predicted"][1] == name
    monkeypatch.setattr("polycode.cli.inspect.run", lambda options: print(name))
    assert "\x1b" not in run("inspect", "t.csv")


@pytest.mark.slow
def test_relations_give_a_class_with_no_rows(run, capsys):
    X, y, table = described_blobs(0, n_classes=7, n_rows=12)
    rows = pd.DataFrame(X, columns=[*"pqrs"]).assign(kind=y)
    rows.to_csv("all.csv", index=False)
    rows[y != "kind b"].to_csv("seen.csv", index=False)
    table.to_csv("about.csv")
    flags = ("--relations", "about.csv", "--json")
    found = run("fit", "seen.csv", "-o", "m", *flags)
    assert (found["unseen"], len(found["classes"])) == (["kind b"], 7)
    assert "expect a class with no rows" in found["relations"]
    predicted = pd.read_csv(io.StringIO(run("predict", "m", "all.csv")))["predicted"]
    assert (predicted[y == "kind b"] == "kind b").mean() > 0.7
    main(["predict", "m", "all.csv"])
    assert "first learned from these rows about “kind b”" in capsys.readouterr().err
    rows[:3].assign(p=[rows["p"][0], 40, -40]).to_csv("odd.csv", index=False)
    assert [row["none of these"] for row in run("predict", "m", "odd.csv", "--json")][1:] == [1, 1]
    rows.assign(p=rows["p"] + 0.01).to_csv("new.csv", index=False)
    found = run("evaluate", "seen.csv", "--test", "new.csv", "--learner", "linear", *flags)
    assert found["measures"]["error"]["polycode"]["mean"] < 1 / 7
    assert not [text for text in found["warnings"] if "kind b" in text]
    with pytest.raises(SystemExit) as ended:
        run("fit", "seen.csv", "--relations", "absent.csv")
    assert "In the relations “absent.csv”" in f"{ended.value}{capsys.readouterr().err}"


def test_an_ordinal_model_is_refused_with_the_cause(run, capsys):
    save_model(PolycodeOrdinalRegressor(10, learner="linear").fit([[0], [1], [2]], [0, 1, 2]), "m")
    with pytest.raises(SystemExit) as ended:
        run("predict", "m", PENGUINS)
    assert "ordinal regression" in f"{ended.value}{capsys.readouterr().err}"
