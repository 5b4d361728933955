"""The claims of the lesson on networks, against scikit-learn and SciPy, on three draws."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import pdist
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, recall_score
from sklearn.neural_network import MLPClassifier

from polycode.datasets.network import Network, training
from polycode.lessons import network as lesson
from polycode.lessons.course import COURSE

each_draw = pytest.mark.parametrize("seed", range(3))


def as_scikit_learns(network, words, bias):
    """The linear layer and the last one are one layer to it."""
    model = MLPClassifier((len(network.mixing),))
    model.partial_fit(np.zeros((200, len(network.hidden))), [0] * 200, classes=range(len(words)))
    model.coefs_ = [network.hidden, network.mixing @ words.T]
    model.intercepts_ = [network.hidden_bias, bias]
    return model


def finding_of(exercise, answer):
    scene = exercise.scene()
    findings = [frame["feedback"]["finding"] for frame in scene["frames"]]
    assert exercise.choices[exercise.right_choice] == answer
    assert not findings[scene["controls"][0]["chosen"]]
    (finding,) = filter(None, findings)
    return finding


def test_no_two_exercises_share_the_name_under_which_progress_is_kept():
    names = [exercise.__name__ for chapter in COURSE.chapters for exercise in chapter.exercises]
    assert len({*names}) == len(names)


def test_the_gradient_is_that_of_the_penalised_log_loss():
    X, y = np.random.default_rng(0).standard_normal((12, 3)), np.arange(12) % 3
    *_, network = training(X, y, width=4, length=2, n_steps=3, decay=0.1)
    parts, model = astuple(network), as_scikit_learns(network, network.words, network.bias)

    def cost(flat):
        pieces = np.split(flat, np.cumsum([part.size for part in parts])[:-1])
        new = Network(*(one.reshape(part.shape) for one, part in zip(pieces, parts, strict=True)))
        model.coefs_ = [new.hidden, new.mixing @ new.words.T]
        model.intercepts_ = [new.hidden_bias, new.bias]
        squares = sum(np.sum(part**2) for part in (new.hidden, new.mixing, new.words))
        return log_loss(y, model.predict_proba(X)) + 0.05 * squares

    found = np.concatenate(network.gradient(X, y, 0.1), axis=None)
    np.testing.assert_allclose(
        found, approx_fprime(np.concatenate(parts, axis=None), cost), atol=1e-5
    )


@each_draw
def test_a_smaller_last_layer_is_less_sure_of_the_same_classes(seed):
    exercise = lesson.Softmax(seed)
    X, network = exercise.run.X, exercise.run.networks[1000]
    usual, small = (
        as_scikit_learns(network, scale * network.words, scale * network.bias).predict_proba(X)
        for scale in (1, 0.1)
    )
    np.testing.assert_array_equal(usual.argmax(axis=1), small.argmax(axis=1))
    sure = f"from {usual.max(axis=1).mean():.0%} to {small.max(axis=1).mean():.0%}"
    assert f"0 changed, though the top probability went {sure}" in finding_of(
        exercise, "None of them changes"
    )


@each_draw
def test_training_ends_near_a_simplex_that_is_the_best_code_for_its_embedding(seed):
    exercise = lesson.NeuralCollapse(seed)
    run, network = exercise.run, exercise.run.networks[1000]
    first, last = (
        np.degrees(np.arccos(1 - pdist(one.words - one.words.mean(axis=0), "cosine")))
        for one in (run.networks[0], network)
    )
    assert np.ptp(last) < 6 < 20 < np.ptp(first)
    best = LogisticRegression(C=1 / (lesson.DECAY * len(run.y)), tol=1e-8)
    assert best.fit(network.embed(run.X), run.y).score(network.embed(run.X), run.y) == 1
    np.testing.assert_allclose(network.words, best.coef_, atol=0.03)
    finding = finding_of(exercise, "At equal angles")
    assert "to {:.0f}°, {:.0f}° and {:.0f}°".format(*last) in finding
    assert float(finding.split("rose from")[1].split()[2].rstrip(".")) > 0.95


@each_draw
def test_only_a_good_description_finds_about_half_of_the_nines(seed):
    exercise = lesson.Described(seed)
    run, network = exercise.run, exercise.run.networks[400]
    assert 9 not in run.y
    recalls, usual = {}, np.linalg.norm(network.words, axis=1).mean()
    for like in lesson.DESCRIPTIONS[1:]:
        word = network.words[like[0]] + network.words[like[1]]
        words = np.vstack([network.words, usual * word / np.linalg.norm(word)])
        model = as_scikit_learns(network, words, np.r_[network.bias, network.bias.mean()])
        recalls[like] = recall_score(run.y_test, model.predict(run.X_test), average=None)[9]
    assert recalls[1, 2] < 0.1 < 0.35 < recalls[3, 8] == max(recalls.values()) < 0.7
    assert f"recognises {recalls[3, 8]:.1%} of the 9s" in finding_of(exercise, "About half")
