import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform
from scipy.stats import ks_2samp

from polycode import CodeMeasures, design_code
from polycode.codes.shape import CodeShape


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


@pytest.mark.parametrize(("k", "length"), [(3, 2), (12, 4), (12, 40), (70, 69)])
def test_the_measures_are_those_of_their_definitions(k, length):
    words = normal(k, length) * np.linspace(0.2, 3, length) + 50
    shape, centred = CodeShape(words), words - words.mean(axis=0)
    angles = np.degrees(np.arccos(1 - squareform(pdist(centred, "cosine")))) + 999 * np.eye(k)
    np.testing.assert_allclose(shape.lengths, np.linalg.norm(centred, axis=1))
    np.testing.assert_allclose(np.nan_to_num(shape.angles, nan=999), angles)
    np.testing.assert_array_equal(shape.nearest(5), angles.argsort()[:, : min(5, k - 1)])
    covariance = np.cov(words.T)
    assert shape.spread.dimensions == pytest.approx(covariance.trace() ** 2 / np.sum(covariance**2))
    wide = max(k, length)
    disparity = procrustes(np.eye(k, wide), np.pad(words, ((0, 0), (0, wide - length))))[2]
    assert shape.spread.from_simplex == pytest.approx(np.sqrt(2 - 2 * np.sqrt(1 - disparity)))
    assert shape.least_from_simplex <= shape.spread.from_simplex


def test_known_shapes():
    simplex = CodeShape(7 * design_code("simplex", 20) @ np.linalg.qr(normal(30, 19))[0].T + 3)
    assert simplex.spread.from_simplex == pytest.approx(0, abs=1e-6)
    assert (simplex.spread.dimensions, simplex.spread.holding(0.9)) == (pytest.approx(19), 18)
    np.testing.assert_allclose(simplex.angles_of_pairs, simplex.simplex_angle)
    assert (simplex.against_random, simplex.n_with_a_neighbour) == ("more even", 0)
    flat = CodeShape(normal(100, 5) @ normal(5, 64, seed=1))
    assert (flat.spread.rank, flat.against_random) == (5, "less even")
    twins = np.repeat(normal(40, 64), 2, axis=0) + 0.3 * normal(80, 64, seed=1)
    assert CodeShape(twins).nearest(1).ravel().tolist() == [word ^ 1 for word in range(80)]
    assert CodeShape(twins).n_with_a_neighbour == 80
    same = CodeShape(np.full((3, 4), 0.1))
    assert (same.spread.dimensions, len(same.angles_of_pairs), same.n_with_a_neighbour) == (0, 0, 0)


@pytest.mark.parametrize(("k", "length"), [(2, 5), (4, 1), (5, 3), (10, 64), (90, 60)])
def test_nothing_is_found_in_random_words(k, length):
    shapes = [CodeShape(normal(k, length, seed=seed)) for seed in range(200)]
    usual = shapes[0].random
    assert np.mean([shape.against_random != "alike" for shape in shapes]) <= 0.04
    assert np.mean([shape.n_with_a_neighbour > 0 for shape in shapes]) <= 0.1
    dimensions = np.mean([shape.spread.dimensions for shape in shapes])
    assert usual.dimensions == pytest.approx(dimensions, rel=0.03)
    angles = np.array([shape.angles[0, 1] for shape in shapes])
    assert ks_2samp(angles.round(3), usual.angles.round(3)).pvalue > 0.001


def test_a_large_code_has_exact_distances_even_between_near_twins():
    words = normal(320, 1000) + 100
    words[1], words[3] = words[0], words[2] + 1e-9
    measures = CodeMeasures(words)
    np.testing.assert_allclose(measures.distances, squareform(pdist(words)), rtol=1e-9)
    assert measures.never_win().tolist() == [0, 1]


@pytest.mark.parametrize("seed", range(5))
def test_a_bias_decides_which_words_can_win(seed):
    words, bias = normal(15, 2, seed=seed), normal(15, seed=seed + 9)

    def best_lead(c):
        others = np.arange(15) != c
        rows = np.c_[words[others] - words[c], np.ones(14)]
        return -linprog([0, 0, -1], rows, bias[c] - bias[others], bounds=(None, 1e6)).fun

    lost = [c for c in range(15) if best_lead(c) <= 0]
    assert CodeMeasures(words).never_win(bias=bias).tolist() == lost
    assert lost != CodeMeasures(words).never_win().tolist()
