import numpy as np
import pytest
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss

from polycode import PolycodeClassifierCV
from polycode.solver.blend import blend
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.problem import Settings
from tests.problems import clusters, multiclass_problem, random_words


@pytest.mark.usefixtures("short_passes")
def test_a_blend_is_one_model_with_the_summed_scores():
    X, y = clusters(0, 40, 4)
    models = []
    for length, learner in [(2, "stumps"), (3, "trees"), (5, "rbf")]:
        start, settings = (
            Model.start(random_words(length, 4, length)),
            Settings(early_stopping=True),
        )
        models.append(
            list(descend_jointly(multiclass_problem(X, y, 1, learner), start, settings))[-1].model
        )
    weights = [0.2, 1.5, 0.7]
    blended = blend(models, weights)
    expected = sum(weight * model.scores(X) for weight, model in zip(weights, models, strict=True))
    assert blended.code.shape == (4, 3)
    np.testing.assert_allclose(
        blended.scores(X), expected - expected.mean(axis=1, keepdims=True), atol=1e-9
    )


@pytest.mark.parametrize("weight", [None, 1e-4])
def test_repeated_rows_with_noisy_labels_are_calibrated(weight):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (3000, 4))
    y = X[:, 0] ^ X[:, 1] ^ (rng.random(3000) < 0.1)
    found = PolycodeClassifierCV(random_state=0).fit(X, y, weight).predict_proba(X)
    assert found.max(axis=1).mean() == pytest.approx(0.9, abs=0.02)


@pytest.mark.usefixtures("short_passes")
def test_only_the_ratios_of_weights_matter():
    X, y = clusters(0, 60)
    plain, light = (
        PolycodeClassifierCV(random_state=0).fit(X, y, weight) for weight in (None, 2.0**-12)
    )
    np.testing.assert_array_equal(plain.predict_proba(X), light.predict_proba(X))


@pytest.mark.usefixtures("short_passes")
def test_features_that_say_nothing_give_a_warning_and_the_commonest_class():
    X, y = np.zeros((60, 2)), np.arange(60) % 3 > 0
    with pytest.warns(ConvergenceWarning, match="says nothing"):
        assert PolycodeClassifierCV(random_state=0).fit(X, y).predict(X).all()


@pytest.mark.parametrize("counts", [[1, 1], [1, 1, 1], [2, 1], [2, 2], [1, 2, 20, 20]])
@pytest.mark.usefixtures("short_passes")
def test_classes_of_one_or_two_rows(counts):
    y = np.repeat(np.arange(len(counts)), counts)
    X = 4 * np.eye(len(counts))[y] + 0.1 * np.random.default_rng(0).standard_normal(
        (len(y), len(counts))
    )
    model = PolycodeClassifierCV(random_state=0).fit(X, y)
    assert model.predict_proba(X).shape == (len(y), len(counts))
    assert np.isfinite(model.predict_proba(X)).all()
    np.testing.assert_array_equal(model.predict(X), y)


@pytest.mark.slow
def test_probabilities_come_close_to_the_true_ones():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((5600, 4))
    true = softmax(1.5 * X[:, :3], axis=1)
    y = (true.cumsum(axis=1) < rng.random((len(X), 1))).sum(axis=1)
    model = PolycodeClassifierCV(random_state=0).fit(X[:600], y[:600])
    found = model.predict_proba(X[600:])
    assert log_loss(y[600:], found) < 1.05 * log_loss(y[600:], true[600:])
    assert found.max(axis=1).mean() == pytest.approx(model.score(X[600:], y[600:]), abs=0.04)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_the_family_that_suits_the_data_gets_the_most_weight(seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (400, 6))
    families = (
        PolycodeClassifierCV(random_state=0).fit(X, (X[:, 0] > 0) ^ (X[:, 1] > 0.3)).families_
    )
    trees = families.pop("trees")
    assert all(trees["weight"] > other["weight"] for other in families.values())
    assert all(trees["log_loss"] < other["log_loss"] for other in families.values())


@pytest.mark.slow
def test_parallel_jobs_give_the_same_model():
    X, y = clusters(0, 60)
    one, two = (PolycodeClassifierCV(random_state=0, n_jobs=n).fit(X, y) for n in (1, 2))
    np.testing.assert_array_equal(one.predict_proba(X), two.predict_proba(X))
