import math

import highspy
import numpy as np
import pytest
from scipy.stats import ortho_group

from polycode import SolverError
from polycode.learners import RBF, Stumps, Trees
from polycode.solver.alternation import alternate
from polycode.solver.master import Master
from polycode.solver.model import Model
from polycode.solver.problem import Problem, Settings
from tests import oracle
from tests.problems import clusters, mixed_preferences, multiclass_problem, random_words

EXACT = Settings(learn_code=False, tol=1e-8)
NORMS = [1, 2, math.inf]


def solve(problem, code, norm=2, distance="dot", settings=EXACT):
    return list(alternate(problem, Model.start(code, norm, distance), settings))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("distance", ["dot", "euclidean"])
@pytest.mark.parametrize("norm", NORMS)
def test_reaches_the_enumerated_optimum(norm, distance, seed):
    X, y = clusters(seed, n_classes=4)
    code = random_words(seed, 4, length=1 + seed)
    cost = np.random.default_rng(seed).uniform(1, 4, len(y))
    last = solve(multiclass_problem(X, y, cost), code, norm, distance)[-1]

    tuples = oracle.multiclass_tuples(y, 4)
    optimum = oracle.embedding_optimum(oracle.all_stumps(X), tuples, cost, code, norm, distance)
    assert oracle.objective(last.model, X, y, cost) == pytest.approx(optimum, rel=1e-6)
    assert last.bound == pytest.approx(optimum, rel=1e-6)


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize(
    ("learner", "table"),
    [("linear", oracle.all_features), (RBF(0.4), lambda X: oracle.all_bumps(X, 0.4))],
)
def test_dictionaries_reach_the_enumerated_optimum(learner, table, norm):
    X, y = clusters(1)
    code = random_words(1, 3, 2)
    last = solve(multiclass_problem(X, y, 2.0, learner), code, norm)[-1]
    optimum = oracle.embedding_optimum(table(X), oracle.multiclass_tuples(y, 3), 2.0, code, norm)
    assert last.objective.total == pytest.approx(optimum, rel=1e-6)
    assert last.reason == "optimal"


def test_any_preferences_will_do():
    """Mixed margins, and groups that are not rows: the solver does not know the task."""
    (preferences, tuples), X, code = mixed_preferences(), clusters(0, 15)[0], random_words(0, 4, 2)
    last = solve(Problem(X, preferences, Stumps(), np.ones(15)), code)[-1]
    optimum = oracle.embedding_optimum(oracle.all_stumps(X), tuples, preferences.cost, code)
    assert last.objective.total == pytest.approx(optimum, rel=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_rotating_the_code_keeps_the_optimum(seed):
    problem, code = multiclass_problem(*clusters(seed, n_classes=4)), random_words(seed, 4, 3)
    turned = code @ ortho_group.rvs(3, random_state=seed)
    expected = solve(problem, code)[-1].objective.total
    assert solve(problem, turned)[-1].objective.total == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("norm", NORMS)
def test_reordering_the_classes_keeps_the_optimum(norm, seed):
    (X, y), code = clusters(seed, n_classes=4), random_words(seed, 4, 2)
    order = np.roll(np.arange(4), 1 + seed)
    expected = solve(multiclass_problem(X, y), code, norm)[-1].objective.total
    reordered = solve(multiclass_problem(X, order.argsort()[y]), code[order], norm)[-1]
    assert reordered.objective.total == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("budget", [1, 3, 8])
def test_a_spent_budget_says_so_and_still_brackets_the_optimum(budget):
    (X, y), code = clusters(0, n_rows=45), random_words(0, 3, 2)
    settings = Settings(learn_code=False, max_columns=budget)
    steps = solve(multiclass_problem(X, y, 5.0), code, settings=settings)
    optimum = oracle.embedding_optimum(
        oracle.all_stumps(X), oracle.multiclass_tuples(y, 3), 5, code
    )
    assert steps[-1].reason == "column_budget"
    assert sum(step.kind == "column" for step in steps) == budget
    assert steps[-1].bound < optimum < steps[-1].objective.total


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("learner", ["stumps", "trees"])
def test_each_column_carries_true_evidence(learner, norm):
    (X, y), code = clusters(2), random_words(2, 3, 2)
    steps = solve(multiclass_problem(X, y, 2.0, learner), code, norm, "euclidean")
    columns = [step for step in steps if step.kind == "column"]
    assert columns
    for step in columns:
        pull = np.zeros((len(y), 2))
        for gamma, (i, a, b, _, _) in zip(
            step.duals.gamma, oracle.multiclass_tuples(y, 3), strict=True
        ):
            pull[i] += 2 * gamma * (code[a] - code[b])
        np.testing.assert_allclose(step.duals.pull, pull, atol=1e-9)
        assert step.duals.gamma.reshape(len(y), -1).sum(axis=1).max() <= 2 + 1e-7
        column = step.column
        assert np.linalg.norm(column.direction, norm) == pytest.approx(1)
        edge = column.hypothesis.values(X)[:, 0] @ pull @ column.direction
        assert column.edge == pytest.approx(edge)
        assert edge > 1


def test_the_search_runs_in_the_papers_order():
    """One learner call, with the best known direction; restarts only when that fails."""
    calls = []

    class Spy:
        def prepare(self, rows):
            self.search = Trees(2).prepare(rows)
            return self

        def train(self, targets):
            calls.append(targets)
            return self.search.train(targets)

    (X, y), code = clusters(0, n_rows=60, n_classes=4), random_words(0, 4, 3)
    known, restarts = [np.ones(len(y))], 0
    problem = multiclass_problem(X, y, learner=Spy())
    for step in alternate(problem, Model.start(code), Settings(learn_code=False)):
        if step.kind == "column":
            correlations = np.array(known) @ step.duals.pull
            edges = np.linalg.norm(correlations, axis=1)
            if edges.max() > 1.001:
                assert len(calls) == 1
                best = correlations[np.isclose(edges, edges.max())] / edges.max()
                assert any(np.allclose(calls[0], step.duals.pull @ u) for u in best)
            if step.column.source == "restarts":
                restarts += 1
                assert len(calls) > 1
            known.append(step.column.hypothesis.values(X)[:, 0])
        calls.clear()
    assert restarts > 0
    assert step.reason == "nothing_found"
    assert step.bound is None


def test_the_master_keeps_its_basis():
    (X, y), code = clusters(0, n_rows=60), random_words(0, 3, 2)
    master = Master(multiclass_problem(X, y).preferences, code, np.zeros(3))
    stumps = oracle.all_stumps(X).T[::3]
    directions = np.random.default_rng(0).choice([-1.0, 1.0], (len(stumps), 2))
    master.add_columns(stumps[:-1], directions[:-1])
    master.solve()
    master.add_columns(stumps[-1:], directions[-1:])
    warm_value, warm_pivots = master.solve().value, master.pivots
    master.forget_basis()
    assert master.solve().value == pytest.approx(warm_value)
    assert warm_pivots < master.pivots / 5


def test_a_failed_program_is_an_error_with_advice(monkeypatch):
    monkeypatch.setattr(
        highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kIterationLimit
    )
    with pytest.raises(SolverError, match=r"Iteration limit.*Try a C"):
        solve(multiclass_problem(*clusters(0)), random_words(0, 3, 2))


def test_an_absurd_cost_is_an_error_not_a_result():
    with pytest.raises(SolverError, match="Try a C"):
        solve(multiclass_problem(*clusters(0), cost=1e30), random_words(0, 3, 2))
