import numpy as np
import pytest

from polycode.splitting.splitter import NO_FOLD, Splitter


def drawn_labels(seed):
    """Classes of very different sizes, some with one row."""
    rng = np.random.default_rng(seed)
    return rng.permutation(np.repeat(range(6), [2, *rng.choice([1, 2, 3, 7, 30], 5)]))


@pytest.mark.parametrize("n_splits", [2, 5, 10])
def test_folds_are_even_and_every_class_is_in_every_training_set(n_splits):
    for seed in range(50):
        y = drawn_labels(seed)
        splits = list(Splitter(n_splits, seed).split(y, y))
        tested = np.concatenate([test for _, test in splits])
        assert sorted(tested) == list(np.flatnonzero(np.bincount(y)[y] > 1))
        for training, test in splits:
            assert sorted([*training, *test]) == list(range(len(y)))
            assert set(y[training]) == set(y)
        counts = np.array([np.bincount(y[test], minlength=6) for _, test in splits])
        assert max(np.ptp(counts, axis=0).max(), np.ptp(counts.sum(axis=1))) <= 1


def test_a_seed_gives_the_folds_that_saved_work_was_measured_on():
    y = np.array([0, 1, 2, 0, 3, 3, 0, 3, 2, 3, 0, 3])
    assert Splitter(3, 7).folds(y).tolist() == [0, -1, 1, 1, 1, 1, 0, 0, 2, 2, 2, 0]


def test_a_group_stays_whole():
    groups = np.random.default_rng(0).choice([*"abcdefghijkl"], 100)
    folds = Splitter(4, 0).folds(np.zeros(100, dtype=int), groups)
    assert len({*zip(groups, folds, strict=True)}) == 12
    assert [len(set(groups[folds == fold])) for fold in range(4)] == [3] * 4


def test_copies_are_dealt_singly():
    y, copies = np.repeat(range(5), [1, 2, 2, 3, 10]), np.r_[np.ones(17, dtype=int), 7]
    shares = Splitter(3, 0).shares(y, copies)
    assert all(set(y[share < 1]) == set(range(5)) for share in shares)
    np.testing.assert_allclose(sum(shares), [0] + [1] * 17)
    assert sorted(7 * share[-1] for share in shares) == pytest.approx([2, 2, 3])


def test_without_copies_the_shares_are_the_folds():
    y, splitter = drawn_labels(0), Splitter(3, 0)
    shares = splitter.shares(y, np.ones_like(y))
    np.testing.assert_array_equal(shares, splitter.folds(y) == np.c_[[2, 1, 0]])


def test_only_the_wanted_folds_are_made_however_many_there_are():
    (share,) = Splitter(10**12, 0).shares(np.array([0, 1]), np.array([10**13, 10**14]), most=1)
    assert share == pytest.approx([1e-12, 1e-12], rel=1e-9, abs=0)


def test_with_one_row_in_each_class_nothing_is_held_out():
    y = np.arange(3)
    assert Splitter().folds(y).tolist() == [NO_FOLD] * 3
    assert list(Splitter().split(y, y)) == Splitter().shares(y, np.ones_like(y)) == []


def test_more_rows_leave_the_holdout_of_the_earlier_ones():
    y, splitter = drawn_labels(1), Splitter(4, shuffle=False)
    whole = splitter.holdout(y)
    assert np.bincount(y, whole).tolist() == (np.bincount(y) // 4).tolist()
    for count in range(len(y)):
        np.testing.assert_array_equal(splitter.holdout(y[:count]), whole[:count])
