"""What is held out together, on tables in which we know which rows depend on which."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from polycode.splitting.copies import row_digests, share_in, sketch_of
from polycode.splitting.grouping import Grouping, Tie
from polycode.splitting.splitter import NO_FOLD, Splitter
from tests.problems import subjects, walks


def neighbour_error(X, y, groups):
    """A nearest neighbour profits from any leak."""
    splits = Splitter(5, 0).split(X, y, groups)
    return np.mean(
        [1 - KNeighborsClassifier(1).fit(X[a], y[a]).score(X[b], y[b]) for a, b in splits]
    )


def independent(seed, n_rows=300, width=6):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n_rows)
    return rng.normal(size=(3, width))[y] + rng.normal(size=(n_rows, width)), y


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("make", [walks, subjects])
def test_rows_in_order_tell_nothing_about_a_held_out_run(make, seed):
    X, y, _ = make(seed)
    grouping = Grouping.of(X, y)
    assert grouping.tie is Tie.RUNS
    assert neighbour_error(X, y, None) < 0.1 < 0.45 < neighbour_error(X, y, grouping.groups)


@pytest.mark.parametrize("order", ["none", "class", "feature", "class and feature"])
def test_sorting_independent_rows_ties_none_together(order):
    for seed in range(20):
        X, y = independent(seed, width=2 + seed % 7)
        keys = {"none": [0 * y], "class": [y], "feature": [X[:, 0]]}.get(order, [X[:, 0], y])
        rows = np.lexsort(keys)
        assert Grouping.of(X[rows], y[rows]).tie is Tie.NOTHING


def test_given_groups_replace_runs_and_one_for_each_row_means_none():
    X, y, walk = walks(0)
    assert Grouping.of(X, y, walk // 2).groups.tolist() == (walk // 2).tolist()
    assert Grouping.of(X, y, np.arange(len(y))).tie is Tie.NOTHING


def test_copies_stay_together_also_across_given_groups():
    X, y = independent(0)
    rows = np.random.default_rng(0).permutation(np.r_[:300, :100])
    for given in (None, np.arange(400) // 4):
        groups = Grouping.of(X[rows], y[rows], given).groups
        assert len({*zip(rows, groups, strict=True)}) == 300


@pytest.mark.parametrize("width", [3, 8, 12])
def test_rows_of_a_few_bits_repeat_by_chance_and_are_not_tied(width):
    X = np.random.default_rng(0).integers(2, size=(600, width)).astype(float)
    assert Grouping.of(X, X[:, :2].sum(axis=1).astype(int)).tie is Tie.NOTHING


def test_copies_that_differ_by_jitter_stay_together_and_close_rows_do_not():
    X, y = independent(0)
    rows = np.random.default_rng(0).permutation(np.r_[:300, :150])
    jittered = X[rows] + 0.002 * np.random.default_rng(1).normal(size=(450, 6))
    groups = Grouping.of(jittered, y[rows]).groups
    assert len({*zip(rows, groups, strict=True)}) == len({*groups}) == 300
    # These features all follow one, so that rows crowd along a line.
    assert Grouping.of(X[:, :1] * [1, 2, 3] + 0.05 * X[:, 1:4], y).tie is Tie.NOTHING


def test_rows_of_one_category_are_no_copies():
    town = np.random.default_rng(0).integers(400, size=3000)
    assert Grouping.of(1.0 * town[:, None], town % 4).tie is Tie.NOTHING


@pytest.mark.parametrize("seed", range(10))
def test_groups_of_any_sizes_leave_every_class_in_every_training_set(seed):
    rng = np.random.default_rng(seed)
    groups = rng.geometric(0.15, 200)
    y = np.unique((groups + (rng.random(200) < 0.1)) % 9, return_inverse=True)[1]
    folds = Splitter(5, seed).folds(y, groups)
    held = folds != NO_FOLD
    assert len({*zip(groups[held], folds[held], strict=True)}) == len({*groups[held]})
    assert all({*y[folds != fold]} == {*y} for fold in range(5))


def test_a_digest_is_as_model_files_have_it_and_tells_columns_apart():
    digests = row_digests(np.array([[0.0, 1.5], [-0.0, 1.5], [1.5, 0.0]]))
    assert digests[0] == digests[1] == 9510571609644044535 != digests[2]


def test_a_sketch_knows_about_how_many_rows_are_its_tables():
    X = np.random.default_rng(0).normal(size=(4000, 3))
    sketch = sketch_of(X[:2000])
    assert (share_in(X[:1000], sketch), share_in(X[2000:], sketch)) == (1, 0)
    assert share_in(X, sketch) == pytest.approx(0.5, abs=0.2)
