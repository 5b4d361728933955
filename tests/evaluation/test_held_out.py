"""The reported figure and its interval, where we know the truth for new data."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, ttest_1samp

from polycode import read_dataset
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.measures import ERROR
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports.evaluation import Evaluation, evaluation_fits, shuffled_fits
from polycode.evaluation.splits import Splits
from polycode.scenes.from_table import scene_of_data
from tests.problems import subjects, walks


def table_of(X, y, **columns):
    features = pd.DataFrame(X.round(3)).add_prefix("m")
    return features.assign(**columns, kind=np.array([*"abc"])[y])


def read(table, **choices):
    return read_dataset(table.to_csv(index=False).encode(), **choices)


def evaluated(data):
    splits, recipe = Splits.of_all_rows(data, 3 if data.is_test is None else None), Recipe("rbf")
    fits = evaluation_fits(splits, recipe) + shuffled_fits(splits, recipe)
    return Evaluation(splits, recipe, [fit() for fit in fits])


X, Y, SUBJECT = subjects(0, 30, 8)
PATIENTS = table_of(X, Y, patient=SUBJECT).sample(frac=1, random_state=0)
NOISE = table_of(*subjects(1, 120, 1)[:2])
LEAKY = {
    "for patients that the model has not seen": PATIENTS,
    "for stretches of the file": table_of(*walks(0, 24, 10)[:2]),
    "for rows of which the model has seen no copy": pd.concat([NOISE] * 3),
}


@pytest.mark.parametrize("meaning", LEAKY)
@pytest.mark.slow
def test_features_that_say_nothing_about_new_rows_get_the_error_of_chance(meaning):
    evaluation = evaluated(read(LEAKY[meaning]))
    error = evaluation.comparisons[0]
    for estimate in (error.polycode, error.forest):
        assert estimate.mean > 0.5
        # As wide as for 120 rows, or wider: copies and neighbours add nothing.
        assert estimate.high - estimate.low > 0.14
    assert meaning in evaluation.headline()
    assert evaluation.shuffled.mean < 0.4
    assert "Shuffled folds would give" in evaluation.on_shuffling()


def test_independent_rows_get_the_same_folds_as_shuffled_ones_however_they_are_sorted():
    for table in (NOISE, NOISE.sort_values("kind"), NOISE.sort_values("m0")):
        splits = Splits.of_all_rows(data := read(table))
        np.testing.assert_array_equal(
            splits.held_out, Splits.of_all_rows(data, shuffled=True).held_out
        )
        assert shuffled_fits(splits, Recipe()) == []


def test_the_playgrounds_test_points_are_of_other_patients():
    rows, patients = scene_of_data(read(PATIENTS)).rows, PATIENTS["patient"].to_numpy()
    assert 0.2 < rows.held_out.mean() < 0.35
    assert not {*patients[rows.held_out]} & {*patients[~rows.held_out]}


@pytest.mark.parametrize(
    ("is_test", "meaning"),
    [
        (PATIENTS["patient"] < 10, "for patients that the model has not seen"),
        (PATIENTS.index % 4 == 0, "for further rows of patients that the model has seen"),
    ],
)
def test_the_files_split_is_followed_and_its_meaning_is_told(is_test, meaning):
    data = read(PATIENTS.assign(part=np.where(is_test, "test", "train")))
    splits = Splits.of_all_rows(data)
    assert [rows.tolist() for rows in splits.held_out] == [np.flatnonzero(is_test).tolist()]
    assert splits.meaning == meaning
    assert "that “part” marks for testing" in splits.description
    assert "cross-validation" in Splits.of_all_rows(data, 5).description


def test_a_class_that_only_the_test_rows_have_counts_as_errors():
    table = NOISE.assign(part=np.where(NOISE["kind"] == "c", "test", "train"))
    splits, recipe = Splits.of_all_rows(read(table)), Recipe("linear")
    fits = [fit() for fit in evaluation_fits(splits, recipe, in_detail=True)]
    assert Evaluation(splits, recipe, fits).comparisons[0].polycode.mean == 1


def test_test_rows_that_training_has_too_are_not_counted():
    data = read(NOISE[:80])
    splits = Splits.of_all_rows(data, test=read(NOISE[50:], like=data))
    assert splits.held_out[0].tolist() == [*range(30, 70)]
    assert "not counting 30 more that training has too" in splits.description
    splits = Splits.of_all_rows(data, test=read(NOISE[:40], like=data))
    assert "for rows that the model was trained on" in splits.meaning


@pytest.mark.parametrize(("wrong", "count"), [(0, 3), (3, 3), (0, 150), (7, 150), (300, 1000)])
def test_for_independent_rows_the_interval_is_wilsons(wrong, count):
    estimate = ERROR.estimate(1.0 * (np.arange(count) < wrong), np.arange(count))
    expected = binomtest(wrong, count).proportion_ci(method="wilson")
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected), abs=1e-3)
    assert estimate.standard_error > 0


def test_without_bounds_the_interval_is_students_over_the_groups():
    values = np.random.default_rng(0).normal(size=(12, 1)) + np.linspace(0, 1, 5)
    estimate = Estimate.of(values.ravel(), np.repeat(range(12), 5))
    expected = ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(("a", "b"), [(0.3, 0.3), (0.1, 2), (50, 200)])
@pytest.mark.parametrize("n_groups", [6, 30])
def test_intervals_cover_the_error_of_new_subjects(a, b, n_groups):
    rng, groups, covered = np.random.default_rng(0), np.repeat(range(n_groups), 20), 0
    for _ in range(300):
        wrong = rng.random(len(groups)) < rng.beta(a, b, n_groups)[groups]
        estimate = ERROR.estimate(1.0 * wrong, groups)
        covered += estimate.low <= a / (a + b) <= estimate.high
    assert covered / 300 > 0.92


def test_three_rows_make_no_clear_difference():
    assert not ERROR.difference(np.ones(3), np.arange(3)).is_clear
    assert ERROR.difference(np.ones(30), np.arange(30)).is_clear
