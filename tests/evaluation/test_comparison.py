import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from polycode import design_code, read_dataset
from polycode.cli.main import main
from polycode.datasets.samples import sample_path
from polycode.evaluation.cross_validation import CrossValidation, Method, fit_fold
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.experiments import section_4_1
from polycode.evaluation.peers import methods
from polycode.evaluation.peers.methods import DESCRIPTIONS
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports.comparison import comparison_fits, fit_table, method_table
from polycode.evaluation.splits import Splits

WINE = read_dataset(sample_path("wine"), independent=True)


def compared(splits, *methods):
    return [fit() for fit in comparison_fits(splits, methods)]


def test_errors_and_paired_differences_are_those_of_the_same_splits():
    splits = Splits.of_a_sample(WINE, 3)
    models = {f"{n}-NN": KNeighborsClassifier(n) for n in (1, 9)}
    fits = compared(splits, *(Method(name, model) for name, model in models.items()))
    pairs = [(np.setdiff1d(splits.rows, rows), rows) for rows in splits.held_out]
    near, far = (cross_val_predict(m, WINE.X, WINE.y, cv=pairs) != WINE.y for m in models.values())
    line = method_table(CrossValidation(splits, fits), against="1-NN").iloc[1]
    assert line["error"].mean == pytest.approx(far.mean())
    paired = line["difference"].mean / ttest_rel(far * 1.0, near * 1.0)[0]
    assert line["difference"].standard_error == pytest.approx(np.hypot(paired, 1 / len(far)))
    assert list(method_table(CrossValidation(splits, fits[:-1]))["method"]) == ["1-NN"]


def test_tuning_sees_only_training_rows_and_a_failure_spoils_one_method():
    sizes = []

    class Spy(KNeighborsClassifier):
        def fit(self, X, y):
            sizes.append(len(X))
            return super().fit(X, y)

    splits = Splits.of_a_sample(WINE, 2, most_rows=60)
    fit = fit_fold(splits, Method("tuned", Spy(), [{"n_neighbors": 19}, {"n_neighbors": 1}]), 0)
    assert (sizes, fit.chosen) == ([20] * 6 + [30], "n_neighbors=1")
    fits = compared(
        splits, Method("broken", KNeighborsClassifier(-1)), Method("fine", DummyClassifier())
    )
    assert "n_neighbors" in fits[0].failure
    assert list(method_table(CrossValidation(splits, fits))["method"]) == ["fine"]
    assert list(fit_table(splits, fits)["test rows"]) == [0, 0, 30, 30]


@pytest.mark.parametrize("n_folds", [1, 5])
def test_thinned_folds_still_keep_each_group_on_one_side(n_folds, monkeypatch):
    monkeypatch.setattr("polycode.evaluation.splits._MANY_ROWS", 50)
    whole = Splits.of_all_rows(data := read_dataset(sample_path("vowel")), n_folds)
    assert whole.thinned(990) is whole
    thin = whole.thinned(100)
    assert (len(thin.rows), data.y.iloc[thin.rows].nunique()) == (100, 11)
    for fold, held in enumerate(thin.held_out):
        assert {*held} < {*whole.held_out[fold]}
        assert not {*data.groups[held]} & {*data.groups[thin.training(fold)]}


@pytest.mark.parametrize("name", [methods.SOFTMAX, "RBF SVM"])
def test_one_far_value_does_not_handicap_a_peer(name):
    labels = np.arange(240) % 3
    X = labels[:, None] + 0.1 * np.random.default_rng(0).standard_normal((240, 1))
    X[0] = 1e6
    model = methods.all_methods(Recipe(), 1)[name].estimator.fit(X[:120], labels[:120])
    assert model.score(X[120:], labels[120:]) > 0.95


@pytest.mark.slow
def test_every_method_runs_on_text_gaps_and_rare_classes():
    table = pd.read_csv(sample_path("penguins")).iloc[::3]
    table.iloc[:3, -1] = ["one", "two", "two"]
    splits = Splits.of_a_sample(read_dataset(table.to_csv(index=False).encode()), 2)
    recipe = Recipe("linear", code_length=2)
    known = methods.all_methods(recipe, 10)
    assert list(known) == list(DESCRIPTIONS)
    for method in [*known.values(), *methods.by_length(recipe, 5), methods.by_nu(recipe)[2]]:
        line = fit_table(splits, [comparison_fits(splits, [method])[0]()]).iloc[0]
        assert (line["failure"], line["error"] < 0.5) == ("", True), method.name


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
    assert section_4_1.verdict(Estimate(lead, 0.02, lead - 0.04, lead + 0.04)) == verdict


@pytest.mark.slow
def test_reproduce_uci_states_each_claim_with_the_lead_that_its_runs_give(
    monkeypatch, tmp_path, capsys
):
    """On two splits of iris, since the whole takes minutes."""
    monkeypatch.setattr(section_4_1, "N_SPLITS", 2)
    monkeypatch.setattr(section_4_1, "DATA", ["iris"])
    main(["reproduce", "uci", "--jobs", "1", "-o", str(tmp_path / "runs.csv")])
    out, errors = (
        capsys.readouterr().out,
        pd.read_csv(tmp_path / "runs.csv").groupby("method")["error"].mean(),
    )
    assert errors[section_4_1.PAPER] < 0.1
    lead = 100 * (errors[section_4_1.PAPER] - errors["Polynomial SVM"])
    assert f"{lead:z.1f}% (" in next(
        line for line in out.splitlines() if "the SVM beats it" in line
    )
    assert "CART stands in for C4.5" in " ".join(out.split())


@pytest.mark.slow
def test_neither_a_longer_fixed_code_nor_a_classic_one_is_handicapped():
    labels, rng = np.arange(312) % 26, np.random.default_rng(0)
    X = design_code("packing", 26, 4, 0)[labels] + 0.15 * rng.standard_normal((312, 4))

    def error(model):
        return 1 - model.fit(X[:156], labels[:156]).score(X[156:], labels[156:])

    recipe = Recipe("linear")
    fixed = [
        error(methods.classifier(recipe, code_length=length, learn_code=False))
        for length in (4, 5, 9, 15)
    ]
    assert max(fixed) < fixed[0] + 0.1
    assert (
        error(methods.classic_code(recipe, "all-pairs")) < error(methods.classifier(recipe)) + 0.05
    )
