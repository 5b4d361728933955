from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from polycode import design_code, read_dataset
from polycode.cli.main import main
from polycode.data.samples import sample_path
from polycode.evaluation import contenders, section_4_1
from polycode.evaluation.contenders import DESCRIPTIONS, Setup
from polycode.evaluation.race import Contender, Course, standings

WINE = read_dataset(sample_path("wine"))


def test_errors_and_paired_differences_are_those_of_the_same_splits():
    course, models = Course(WINE, 3), {f"{n}-NN": KNeighborsClassifier(n) for n in (1, 9)}
    runs = list(course.runs([Contender(name, model) for name, model in models.items()]))
    splits = [(np.setdiff1d(course.rows, rows), rows) for rows in course.folds]
    near, far = (
        cross_val_predict(m, WINE.X, course.labels, cv=splits) != course.labels
        for m in models.values()
    )
    line = standings(runs, 3, against="1-NN").iloc[1]
    assert line["error"] == pytest.approx(far.mean())
    assert line["difference"] / line["its standard error"] == pytest.approx(
        ttest_rel(far * 1.0, near * 1.0)[0]
    )
    assert list(standings(runs[:-1], 3)["method"]) == ["1-NN"]


def test_tuning_sees_only_training_rows_and_a_failure_spoils_one_contender():
    sizes = []

    class Spy(KNeighborsClassifier):
        def fit(self, X, y):
            sizes.append(len(X))
            return super().fit(X, y)

        def __reduce__(self):
            return KNeighborsClassifier, ()

    course = Course(WINE, 2, most_rows=60)
    run = course.run(Contender("tuned", Spy(), [{"n_neighbors": 19}, {"n_neighbors": 1}]), 0)
    assert (sizes, run.chosen) == ([20] * 6 + [30], "n_neighbors=1")
    broken, fine = (
        Contender("broken", KNeighborsClassifier(-1)),
        Contender("fine", DummyClassifier()),
    )
    runs = list(course.runs([broken, fine]))
    assert "n_neighbors" in runs[0].failure
    assert list(standings(runs, 2)["method"]) == ["fine"]


def test_every_contender_runs_on_text_gaps_and_rare_classes():
    table = pd.read_csv(sample_path("penguins")).iloc[::3]
    table.iloc[:3, -1] = ["one", "two", "two"]
    course, setup = Course(read_dataset(table.to_csv(index=False).encode()), 2), Setup("linear", 2)
    field = contenders.methods(setup, 10)
    assert list(field) == list(DESCRIPTIONS)
    for contender in [*field.values(), *contenders.by_length(setup, 5), contenders.by_nu(setup)[2]]:
        run = course.run(contender, 0)
        assert (run.failure, run.wrong.mean() < 0.5) == ("", True), contender.name


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [
        (0.05, "yes, clearly"),
        (0.01, "yes, but within the noise"),
        (0, "no: a tie"),
        (-0.05, "no, clearly"),
    ],
)
def test_a_claim_holds_only_as_far_as_its_lead_shows(lead, verdict):
    assert section_4_1.verdict(lead, 0.02) == verdict


@pytest.mark.slow
def test_reproduce_uci_states_each_claim_with_the_lead_that_its_runs_give(
    monkeypatch, tmp_path, capsys
):
    """On two splits of iris, since the whole takes minutes."""
    monkeypatch.setattr(section_4_1, "N_SPLITS", 2)
    monkeypatch.setattr(section_4_1, "results", partial(section_4_1.results, data=["iris"]))
    main(["reproduce", "uci", "--jobs", "1", "-o", str(tmp_path / "runs.csv")])
    out, errors = (
        capsys.readouterr().out,
        pd.read_csv(tmp_path / "runs.csv").groupby("method")["error"].mean(),
    )
    assert errors[section_4_1.PAPER] < 0.1
    lead = 100 * (errors[section_4_1.PAPER] - errors["Polynomial SVM"])
    assert f"{lead:z.1f} ±" in next(line for line in out.splitlines() if "the SVM beats it" in line)
    assert "CART stands in for C4.5" in " ".join(out.split())


def test_neither_a_longer_fixed_code_nor_a_classic_one_is_handicapped():
    labels, rng = np.arange(312) % 26, np.random.default_rng(0)
    X = design_code("packing", 26, 4, 0)[labels] + 0.15 * rng.standard_normal((312, 4))

    def error(model):
        return 1 - model.fit(X[:156], labels[:156]).score(X[156:], labels[156:])

    setup = Setup("linear")
    fixed = [
        error(setup.classifier(code_length=length, learn_code=False)) for length in (4, 5, 9, 15)
    ]
    assert max(fixed) < fixed[0] + 0.1
    assert error(setup.classic("all-pairs")) < error(setup.classifier()) + 0.05
