import numpy as np
import pytest
from scipy.spatial.distance import pdist

from polycode import design_code
from polycode.codes.start import starting_code


def from_data(X, y, n_classes, length):
    return starting_code("data", length, X, np.eye(n_classes)[y], np.ones(len(y)), seed=0)


@pytest.mark.parametrize("k", [2, 3, 7, 26])
def test_the_simplex_is_regular(k):
    code = design_code("simplex", k)
    assert code.shape == (k, k - 1)
    np.testing.assert_allclose(code @ code.T, (k * np.eye(k) - 1) / (k - 1), atol=1e-12)


def test_the_circle_is_evenly_spaced():
    np.testing.assert_allclose(
        design_code("circle", 4), [[1, 0], [0, 1], [-1, 0], [0, -1]], atol=1e-12
    )


def test_random_words_are_seeded_and_on_the_sphere():
    code = design_code("random", 2000, 3, random_state=1)
    np.testing.assert_array_equal(code, design_code("random", 2000, 3, random_state=1))
    np.testing.assert_allclose(np.linalg.norm(code, axis=1), 1)
    np.testing.assert_allclose(code.T @ code / 2000, np.eye(3) / 3, atol=0.03)
    assert sorted(design_code("random", 2, 1).ravel()) == [-1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("simplex", 5, 2), "at least 4; got 2"),
        (("one-vs-rest", 5, 2), "length of 5; got 2"),
        (("circle", 5, 3), "length of 2; got 3"),
        (("random", 3, 1), "at least 2; got 1"),
        (("random", 3, 2.5), "whole number"),
        (("simplex", 1), "n_classes"),
        (("simplex", 10**6), "past the limit"),
        (("square", 4), "one of 'simplex'"),
    ],
)
def test_an_impossible_design_names_what_would_work(arguments, message):
    with pytest.raises(ValueError, match=message):
        design_code(*arguments)


def test_the_start_from_data_keeps_neighbours_together():
    place = np.array([3, 0, 5, 1, 4, 2])
    ring = np.c_[np.cos(place * np.pi / 3), np.sin(place * np.pi / 3)]
    np.testing.assert_allclose(pdist(from_data(ring, np.arange(6), 6, 2)), pdist(ring), atol=1e-9)
    line = from_data(place[:, None] * 1.0, np.arange(6), 6, 1)
    np.testing.assert_allclose(pdist(line), 0.4 * pdist(place[:, None]), atol=1e-9)


@pytest.mark.parametrize("length", range(1, 10))
@pytest.mark.parametrize("X", [np.zeros((12, 1)), np.arange(12.0)[:, None] % 3])
def test_the_start_from_data_spreads_its_words_even_if_classes_coincide_or_are_empty(X, length):
    code = from_data(X, np.arange(12) % 6, 8, length)
    assert code.shape == (8, length)
    assert pdist(code).min() > (0.25 if length == 1 else 0.75)
