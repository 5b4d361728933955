from itertools import combinations

import numpy as np
import pytest
from scipy.spatial import ConvexHull, procrustes
from scipy.spatial.distance import pdist

from polycode import CodeMeasures, DataError, align_codes, design_code
from polycode.codes.chance import median_of_bound, smallest_angles, union_bound
from polycode.codes.decoding import decoded, survival, word_losses
from polycode.codes.designs import DESIGNS
from polycode.codes.start import starting_code
from polycode.data.code_file import read_code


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
        (("simplex", 5, 2), "from 4 to 2,000,000; got 2"),
        (("one-vs-rest", 5, 2), "length of 5; got 2"),
        (("circle", 5, 3), "length of 2; got 3"),
        (("random", 3, 1), "from 2 to .*; got 1"),
        (("random", 3, 2.5), "whole number"),
        (("simplex", 1), "n_classes"),
        (("simplex", 10**6), "past the limit"),
        (("exhaustive", 40), "past the limit.*dense random code can have a length from 6 to"),
        (("hadamard", 5, 9), "of 7 or 15; got 9"),
        (("dense-random", 4, 8), "from 2 to 7; got 8"),
        (("sparse-random", 3, 7), "from 2 to 6; got 7"),
        (("packing", 10**5, 3), "limited to 2,000 classes"),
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


SIGNED = [
    "one-vs-rest",
    "all-pairs",
    "exhaustive",
    "hadamard",
    "dense-random",
    "sparse-random",
    "ordinal",
]


@pytest.mark.parametrize("k", [2, 3, 4, 5, 8, 9])
@pytest.mark.parametrize("kind", SIGNED)
def test_signed_designs_have_no_wasted_column_at_any_length(kind, k):
    lengths = DESIGNS[kind].lengths(k)
    for length in {lengths[0], lengths[len(lengths) // 2], lengths[-1], None}:
        code = design_code(kind, k, length, random_state=k)
        assert length in (None, code.shape[1])
        assert set(np.unique(code)) <= (
            {-1, 0, 1} if kind in ("all-pairs", "sparse-random") else {-1, 1}
        )
        assert np.all(code.max(axis=0) - code.min(axis=0) == 2)
        assert len({tuple(column) for column in np.r_[code.T, -code.T] + 0.0}) == 2 * code.shape[1]
        assert all((a * b < 0).any() for a, b in combinations(code, 2))


@pytest.mark.parametrize(
    ("kind", "k", "length", "hamming"),
    [
        ("one-vs-rest", 6, 6, 2),
        ("exhaustive", 6, 31, 16),
        ("hadamard", 11, 15, 8),
        ("ordinal", 6, 5, 1),
    ],
)
def test_classic_designs_have_their_known_distances(kind, k, length, hamming):
    code = design_code(kind, k)
    assert (code.shape[1], CodeMeasures(code).smallest_hamming) == (length, hamming)
    assert pdist(code, "hamming").min() * length == pytest.approx(hamming)


@pytest.mark.parametrize(
    ("k", "length", "angle"),
    [
        (2, 1, 180),
        (7, 2, 360 / 7),
        (4, 5, 109.4712),
        (5, 3, 90),
        (11, 6, 90),
        (13, 3, 57.1367),
        (24, 4, 60),
        (12, 5, 81.1452),
    ],
)
def test_packings_reach_the_best_known_angles(k, length, angle):
    code = design_code("packing", k, length, random_state=1)
    np.testing.assert_allclose(np.linalg.norm(code, axis=1), np.ones(k))
    assert code.shape[1] == length
    assert np.degrees(np.arccos(1 - pdist(code, "cosine").min())) == pytest.approx(angle, abs=0.05)


@pytest.mark.parametrize(
    ("kind", "k", "length"), [("hadamard", 12, 15), ("exhaustive", 5, 15), ("dense-random", 6, 14)]
)
def test_every_error_pattern_within_the_guarantee_is_corrected_and_not_all_beyond(kind, k, length):
    code = design_code(kind, k, length, random_state=0)
    guaranteed = CodeMeasures(code).errors_corrected
    assert guaranteed >= 2
    shares = []
    for count in range(guaranteed + 2):
        flips = np.array(
            [
                np.where(np.isin(range(length), bits), -1, 1)
                for bits in combinations(range(length), count)
            ]
        )
        received, sent = (
            (code[:, None] * flips).reshape(-1, length),
            np.repeat(range(k), len(flips)),
        )
        losses = word_losses(code, received, "hamming")
        shares.append(np.mean(decoded(code, received, losses, np.ones(k)) == sent))
    assert shares[:-1] == [1] * (guaranteed + 1)
    assert shares[-1] < 1
    strictly = np.mean((losses <= losses[range(len(sent)), sent, None]).sum(axis=1) == 1)
    assert survival(code, guaranteed + 1, 4000, 0) == pytest.approx(
        [*shares[:-1], strictly], abs=0.03
    )


def test_a_tie_goes_to_confidence_and_then_to_the_prior():
    code, priors = design_code("one-vs-rest", 3), np.array([0.2, 0.3, 0.5])
    margins = np.array(
        [[0.9, 0.2, -1], [0.2, 0.9, -1], [1, 1, -1], [-1, -1, -1], [0.1, -0.1, -0.1]]
    )
    assert list(decoded(code, margins, word_losses(code, margins, "hamming"), priors)) == [
        0,
        1,
        1,
        2,
        0,
    ]


@pytest.mark.parametrize(("k", "length"), [(3, 2), (10, 3), (26, 8), (2, 5)])
def test_the_union_bound_lies_above_the_simulated_probability(k, length):
    angles, degrees = smallest_angles(k, length, 20_000, seed=0), np.linspace(0.5, 179, 300)
    simulated, bound = np.mean(angles[:, None] <= degrees, axis=0), union_bound(k, length, degrees)
    noise = 4 * np.sqrt(bound * (1 - bound) / 20_000) + 1e-4
    assert np.all(simulated <= bound + noise)
    # With two words there is one pair, and the bound is exact. With more, it is while it is small.
    tight = bound <= (1 if k == 2 else 0.05)
    assert np.all(simulated[tight] >= bound[tight] - noise[tight] - 0.002)
    assert median_of_bound(k, length) <= np.median(angles) + 0.5


@pytest.mark.parametrize("length", [2, 3])
def test_the_words_that_never_win_are_those_inside_the_hull(length):
    code = np.random.default_rng(length).standard_normal((30, length))
    assert set(CodeMeasures(code).never_win()) == set(range(30)) - set(ConvexHull(code).vertices)
    on_an_edge = CodeMeasures([[0, 0], [2, 0], [1, 0], [0, 2], [0, 2]])
    assert (list(on_an_edge.never_win()), list(on_an_edge.never_win("euclidean"))) == (
        [2, 3, 4],
        [3, 4],
    )


def test_measures_of_columns_and_angles():
    code = design_code("sparse-random", 7, random_state=0)
    measures = CodeMeasures(code)
    np.testing.assert_allclose(measures.column_correlation, np.corrcoef(code.T), atol=1e-12)
    np.testing.assert_allclose(
        1 - np.cos(np.radians(measures.angles[np.triu_indices(7, 1)])), pdist(code, "cosine")
    )
    assert measures.errors_corrected is None
    assert list(CodeMeasures(np.eye(4)).column_balance) == [-0.5] * 4
    assert CodeMeasures(design_code("circle", 5)).smallest_hamming is None


def test_alignment_takes_out_exactly_what_changes_no_prediction():
    rng = np.random.default_rng(0)
    code, other = rng.standard_normal((2, 6, 3))
    turned = 7 * np.pad(code, ((0, 0), (0, 2))) @ np.linalg.qr(rng.standard_normal((5, 5)))[0] + 3
    assert align_codes(code, turned).distance < 1e-9
    # SciPy also fits the scale, which leaves 1 - c^2 where we have 2 - 2 c.
    cosine = np.sqrt(1 - procrustes(code, other)[2])
    assert align_codes(code, other).distance ** 2 == pytest.approx(2 - 2 * cosine)


@pytest.mark.parametrize(
    "text",
    [
        "1 -1 0\n-1 1 1\n",
        "[[1, -1, 0],\n [-1, 1, 1]]",
        "[1 -1 0; -1 1 1]",
        "+ - 0\n- + +",
        "+-0\n-++",
        "1,-1,0\r\n-1,1,1",
        "1,0;-1,0;0\n-1;1;1",
        "\ufeffclass,t1,t2,t3\nA,1,-1,0\nB,-1,1,1\n",
        "A 1 -1 0\nB -1 1 1",
        "A + - 0\nB - + +",
    ],
)
def test_a_code_can_be_typed_in_many_ways(text):
    code = read_code(text.encode())
    assert (code.names, code.words.tolist()) == (("A", "B"), [[1, -1, 0], [-1, 1, 1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n3 4\n5 6 7\n8 9", "line 3"),
        ("1 2\n3 x\n5 6\n7 8", "line 2 has “x”"),
        ("1 2", "2 to 2,000 words"),
        ("", "empty"),
    ],
)
def test_a_bad_matrix_is_refused_with_its_cause(text, message):
    with pytest.raises(DataError, match=message):
        read_code(text.encode())


def test_designs_and_their_measures():
    lengths = {"simplex": 3, "circle": 2, "packing": 3, "random": 3, "one-vs-rest": 4}
    lengths |= {"all-pairs": 6, "exhaustive": 7, "hadamard": 3, "ordinal": 3}
    for kind, length in (lengths | {"dense-random": 5, "sparse-random": 5}).items():
        assert design_code(kind, 4, length, random_state=0).shape[1] == length
    measures = CodeMeasures(design_code("hadamard", 8))
    assert (measures.smallest_hamming, measures.errors_corrected) == (4, 1)
    assert (measures.smallest_distance, measures.is_binary) == (4, True)
    assert measures.smallest_angle == pytest.approx(np.degrees(np.arccos(-1 / 7)))
    assert measures.distances.shape == measures.angles.shape == (8, 8)
    assert np.array_equal(measures.signs, measures.code)
    assert not measures.column_balance.any()
    assert measures.column_correlation == pytest.approx(np.eye(7))
    assert measures.singular_values == pytest.approx([8**0.5] * 7)
    assert len(measures.never_win("euclidean")) == 0
    both = align_codes(design_code("simplex", 4), design_code("one-vs-rest", 4))
    assert (both.distance, both.aligned) == (pytest.approx(0), pytest.approx(both.reference))
