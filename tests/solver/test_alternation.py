import dataclasses
import math
from functools import cache

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from polycode.codes.designs import circle
from polycode.learners import LEARNERS
from polycode.solver.alternation import alternate
from polycode.solver.model import Model, margins
from polycode.solver.problem import Settings
from tests import oracle
from tests.problems import clusters, multiclass_problem, random_words, slow_after_first


@cache
def run(settings=None, cost=1.0, learner="stumps"):
    problem = multiclass_problem(*clusters(0), cost, learner)
    return problem, list(
        alternate(problem, Model.start(random_words(0, 3, 2)), settings or Settings())
    )


@pytest.mark.parametrize("distance", ["dot", "euclidean"])
@pytest.mark.parametrize("norm", slow_after_first(2, 1, math.inf))
@pytest.mark.parametrize(("seed", "learner"), list(enumerate([*LEARNERS, GaussianNB()])))
def test_the_true_objective_never_rises(seed, learner, norm, distance):
    rng = np.random.default_rng([seed, int(min(norm, 3)), len(distance)])
    n_classes = rng.integers(2, 6)
    X, y = clusters(seed, n_rows=30, n_classes=n_classes)
    cost = rng.uniform(1, 5, len(y))
    start = Model.start(rng.standard_normal((n_classes, rng.integers(1, 4))), norm, distance)
    settings = Settings(max_rounds=3, max_columns=12)
    steps = list(alternate(multiclass_problem(X, y, cost, learner), start, settings))

    true = np.array([oracle.objective(step.model, X, y, cost) for step in steps])
    np.testing.assert_allclose([step.objective.total for step in steps], true, rtol=1e-10)
    assert np.all(np.diff(true) <= 1e-10 * true[1:])
    assert true[-1] < true[0] or steps[-1].reason == "collapsed"


def test_steps_come_in_the_papers_order():
    _, steps = run()
    kinds = [step.kind for step in steps if step.kind != "column"]
    assert kinds[:6] == ["start", "embedding", "code", "rescaled", "reweighted", "embedding"]
    assert kinds[-2:] == ["embedding", "stopped"]
    assert steps[-1].reason == "stalled"


def test_steps_are_immutable():
    step = run()[1][3]
    with pytest.raises(dataclasses.FrozenInstanceError):
        step.round = 5
    for array in (step.model.code, step.model.weights, step.duals.pull, step.column.direction):
        with pytest.raises(ValueError, match="read-only"):
            array[...] = 0


def test_a_fixed_code_never_moves():
    _, steps = run(Settings(learn_code=False))
    assert all(np.array_equal(step.model.code, steps[0].model.code) for step in steps)
    assert steps[-1].reason == "optimal"


def test_rescaling_can_be_switched_off():
    assert "rescaled" not in {step.kind for step in run(Settings(rescale=False))[1]}


def test_a_spent_round_budget_says_so():
    assert run(Settings(max_rounds=1))[1][-1].reason == "round_budget"


def test_a_collapse_is_explained_and_keeps_the_code():
    _, steps = run(cost=1e-3)
    assert steps[-1].reason == "collapsed"
    assert "larger C" in steps[-1].reason.explanation
    assert not steps[-1].model.weights.any()
    np.testing.assert_array_equal(steps[-1].model.code, steps[0].model.code)


@pytest.mark.parametrize("norm", slow_after_first(2, 1, math.inf))
def test_a_lattice_is_learned_from_a_circle_on_which_f_collapses(norm):
    y = np.arange(90) % 9
    X = np.c_[y % 3, y // 3] + 0.1 * np.random.default_rng(0).standard_normal((90, 2))
    problem, start = (
        multiclass_problem(X, y, 1.0, "linear"),
        Model.start(circle(9), norm, "euclidean"),
    )
    assert list(alternate(problem, start, Settings(learn_code=False)))[-1].reason == "collapsed"
    steps = list(alternate(problem, start, Settings(max_rounds=3)))
    true = np.array([oracle.objective(step.model, X, y, 1.0) for step in steps])
    np.testing.assert_allclose([step.objective.total for step in steps], true, rtol=1e-10)
    assert np.all(np.diff(true) <= 1e-10 * true[1:])
    assert np.mean(steps[-1].model.scores(X).argmax(axis=1) != y) < 0.05


def test_a_constant_embedding_is_a_collapse_too():
    y = np.array([0] * 20 + [1, 2])
    problem = multiclass_problem(np.ones((22, 1)), y)
    last = list(alternate(problem, Model.start(random_words(0, 3, 2)), Settings()))[-1]
    assert last.model.weights.any()
    assert last.reason == "collapsed"


def test_a_run_resumes_from_any_step_with_an_edited_code():
    problem, steps = run()
    code, exact = random_words(5, 3, 2), Settings(learn_code=False, tol=1e-8)
    cold = list(alternate(problem, Model.start(code), exact))[-1]
    for step in steps[::7]:
        warm = list(alternate(problem, step.model.with_code(code), exact))[-1]
        assert warm.objective.total == pytest.approx(cold.objective.total, rel=1e-6)


def test_a_run_can_begin_with_the_code_step():
    problem, steps = run()
    resumed = list(alternate(problem, steps[5].model, Settings(), code_first=True))
    assert resumed[1].kind == "code"
    assert resumed[1].objective.total < steps[5].objective.total


def test_the_margin_is_own_score_less_the_best_other():
    scores = np.array([[3.0, 1.0, 2.0], [0.0, 1.0, 5.0], [2.0, 2.0, 0.0]])
    np.testing.assert_array_equal(margins(scores, np.array([0, 1, 1])), [1, -4, 0])
