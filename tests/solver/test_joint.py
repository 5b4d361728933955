import math
from dataclasses import fields

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import GaussianNB

from polycode import PolycodeClassifier
from polycode.learners import LEARNERS, Trees
from polycode.solver.alternation import alternate
from polycode.solver.distances import Distance
from polycode.solver.iterate import Iterate
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.preferences import Preferences
from polycode.solver.problem import Problem, Settings
from polycode.solver.smooth_objective import SmoothObjective
from polycode.solver.smoothing import GroupSlack, OneWinnerSlack, slack_blocks, smooth_slack
from tests import oracle
from tests.problems import (
    clusters,
    mixed_preferences,
    multiclass_problem,
    random_words,
    slow_after_first,
)

FAMILIES = [*LEARNERS, Trees(2), GaussianNB()]
FULL = Settings(early_stopping=False)


def multiclass():
    return multiclass_problem(*clusters(0, 15, 4), cost=np.linspace(0.5, 2, 15)).preferences


@pytest.mark.parametrize("with_table", [True, False])
@pytest.mark.parametrize("distance", list(Distance))
@pytest.mark.parametrize("preferences", [multiclass(), mixed_preferences()[0]])
def test_gradients_match_finite_differences(preferences, distance, with_table):
    rng = np.random.default_rng(0)
    table, weights = rng.standard_normal((15, 5)), rng.standard_normal((5, 3))
    objective = SmoothObjective(
        *((table, weights) if with_table else (None, table @ weights)),
        random_words(0, 4, 3),
        free=np.array([True, False, True, True]),
        slack=slack_blocks(preferences, np.float64),
        distance=distance,
        mu=0.7,
    )
    z = 0.3 * rng.standard_normal(objective.start.shape)
    differences = [
        (objective(z + h)[0] - objective(z - h)[0]) / 2e-6 for h in 1e-6 * np.eye(len(z))
    ]
    np.testing.assert_allclose(objective(z)[1], differences, atol=1e-6)


@pytest.mark.parametrize("mu", [1, 1e-2, 1e-6])
def test_both_smoothings_agree_and_bracket_the_true_slack(mu):
    preferences, scores = multiclass(), 3 * np.random.default_rng(0).standard_normal((4, 15))
    assert isinstance(smooth_slack(preferences, float), OneWinnerSlack)
    value, pull = OneWinnerSlack(preferences, float)(scores.copy(), mu)
    general_value, general_pull = GroupSlack(preferences)(scores.copy(), mu)
    assert value == pytest.approx(general_value)
    np.testing.assert_allclose(pull, general_pull, atol=1e-10)
    true = preferences.cost @ preferences.slacks(scores.T)
    assert true - 1e-9 <= value <= true + mu * np.log(4) * preferences.cost.sum()


def test_unequal_margins_do_not_take_the_shortcut():
    parts = {part.name: getattr(multiclass(), part.name) for part in fields(Preferences)}
    uneven = Preferences(**parts | {"margin": np.linspace(1, 2, 45)})
    assert isinstance(smooth_slack(uneven, float), GroupSlack)


@pytest.mark.parametrize("seed", slow_after_first(0, 1, 2))
@pytest.mark.parametrize("distance", slow_after_first("dot", "euclidean"))
def test_with_a_fixed_code_it_approaches_the_enumerated_optimum(distance, seed):
    (X, y), code = clusters(seed, 40, 4), random_words(seed, 4, 2 + seed)
    tuples = oracle.multiclass_tuples(y, 4)
    optimum = oracle.embedding_optimum(oracle.all_stumps(X), tuples, 2, code, distance=distance)
    # Rounding alone moves the worst of these between 10 and 12 times tol, and the rest are under 2.
    for tol, within in [(1e-3, 1.5e-2), (1e-5, 5e-5)]:
        settings = Settings(learn_code=False, tol=tol)
        *_, last = descend_jointly(
            multiclass_problem(X, y, 2), Model.start(code, 2, distance), settings
        )
        assert -1e-7 < last.objective.total / optimum - 1 < within


def test_any_preferences_will_do():
    (preferences, tuples), X, code = mixed_preferences(), clusters(0, 15)[0], random_words(0, 4, 2)
    problem = Problem(X, preferences, LEARNERS["stumps"], np.ones(15))
    *_, last = descend_jointly(problem, Model.start(code), Settings(learn_code=False, tol=1e-5))
    optimum = oracle.embedding_optimum(oracle.all_stumps(X), tuples, preferences.cost, code)
    assert last.objective.total == pytest.approx(optimum, rel=5e-4)


@pytest.mark.parametrize("early_stopping", [False, True])
@pytest.mark.parametrize("distance", slow_after_first("dot", "euclidean"))
@pytest.mark.parametrize(("seed", "learner"), list(enumerate(FAMILIES)))
def test_every_family_reports_the_true_objective_and_respects_pins(
    seed, learner, distance, early_stopping
):
    (X, y), code = clusters(seed, 40, 4, noise=0.4), random_words(seed, 4, 3)
    settings = Settings(pinned=(2,), early_stopping=early_stopping, tol=1e-2)
    problem = multiclass_problem(X, y, 3, learner)
    steps = list(descend_jointly(problem, Model.start(code, 2, distance), settings))

    true = np.array([oracle.objective(step.model, X, y, 3) for step in steps])
    precision = 1e-5 if early_stopping else 1e-10
    np.testing.assert_allclose([step.objective.total for step in steps], true, rtol=precision)
    assert steps[-1].objective.total == pytest.approx(true[-1], rel=1e-10)
    assert true[-1] < 0.7 * true[0]
    assert early_stopping or np.all(np.diff(true) <= 1e-10 * true[1:])
    assert (steps[-1].model.code == code).all(axis=1).tolist() == [False, False, True, False]
    assert steps[-1].reason == ("early_stop" if early_stopping else "settled")


@pytest.mark.parametrize("learner", slow_after_first("stumps", "rbf", "trees"))
def test_refining_never_ends_above_where_it_began_and_the_alternation_can_follow(learner):
    problem = multiclass_problem(*clusters(1, 40, 4), 2, learner)
    steps = list(alternate(problem, Model.start(random_words(1, 4, 2)), Settings(max_rounds=3)))
    for step in (steps[2], steps[len(steps) // 2], steps[-1]):
        *_, refined = descend_jointly(problem, step.model, FULL)
        assert refined.objective.total <= step.objective.total * (1 + 1e-12)
    *_, again = descend_jointly(problem, refined.model, FULL)
    *_, after = alternate(problem, again.model, Settings(max_rounds=1))
    assert (
        after.objective.total
        <= again.objective.total * (1 + 1e-12)
        <= refined.objective.total * (1 + 1e-11)
    )


@pytest.mark.slow
def test_it_gets_past_the_stall():
    ratios = []
    for seed in range(5):
        problem, start = (
            multiclass_problem(*clusters(seed, 50, 5)),
            Model.start(random_words(seed, 5, 2)),
        )
        (*_, joint), (*_, stalled) = (
            descend_jointly(problem, start, FULL),
            alternate(problem, start, FULL),
        )
        ratios.append(joint.objective.total / stalled.objective.total)
    assert np.mean(ratios) < 0.95


def test_it_escapes_a_collapse_that_short_words_cause():
    problem, start = (
        multiclass_problem(*clusters(0, 60)),
        Model.start(0.002 * random_words(0, 3, 2)),
    )
    steps = list(alternate(problem, start, FULL))
    assert (steps[1].reason, steps[2].kind) == ("collapsed", "joint")
    assert steps[-1].objective.total < 40
    assert list(descend_jointly(problem, start, FULL))[-1].objective.total < 40


@pytest.mark.parametrize("learner", ["stumps", Trees(1)])
@pytest.mark.usefixtures("short_passes")
def test_a_spent_column_budget_says_so(learner):
    with pytest.warns(ConvergenceWarning, match="max_columns"):
        model = PolycodeClassifier(learner=learner, max_columns=3, random_state=0).fit(
            *clusters(0, 90, noise=2)
        )
    assert len(model.alpha_) <= 4


def test_other_norms_stay_with_the_alternation():
    X, y = clusters(0)
    model = PolycodeClassifier(norm=math.inf, tol=0.1, validation_fraction=None)
    assert "column" in {step.kind for step in model.fit(X, y).trace_}
    with pytest.raises(ValueError, match="needs norm=2"):
        PolycodeClassifier(norm=1, solver="joint").fit(X, y)


def test_a_time_budget_leaves_a_model_and_progress_is_reported(capsys):
    X, y = clusters(0, noise=0.2)
    with pytest.warns(ConvergenceWarning, match="max_time"):
        model = PolycodeClassifier(max_time=1e-9, verbose=True, random_state=0).fit(X, y)
    assert [step.kind for step in model.trace_] == ["start", "joint", "stopped"]
    assert model.score(X, y) > 0.9
    assert "joint      J = " in capsys.readouterr().err


@pytest.mark.usefixtures("short_passes")
def test_an_interrupt_leaves_the_last_model(monkeypatch):
    X, y = clusters(0, 60)
    whole = PolycodeClassifier(learner="stumps", random_state=0).fit(X, y)
    calls, move_all = [], Iterate.move_all

    def interrupted_on_the_third_pass(*arguments, **keywords):
        calls.append(move_all(*arguments, **keywords))
        if len(calls) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(Iterate, "move_all", interrupted_on_the_third_pass)
    model = PolycodeClassifier(learner="stumps", random_state=0, validation_fraction=None)
    with pytest.warns(ConvergenceWarning, match="interrupted"):
        model.fit(X, y)
    assert model.stop_reason_ == "interrupted"
    np.testing.assert_array_equal(model.transform(X), whole.trace_[2].model.embed(X))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_moving_a_short_code_under_trees_gives_up_no_class(seed):
    X, y = clusters(seed, n_rows=500, n_classes=20, n_features=8, noise=1.0)
    model = PolycodeClassifier(code_length=2, random_state=seed).fit(X, y)
    assert len(set(model.predict(X))) == 20
