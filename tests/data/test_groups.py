"""The roles by which rows are held out: the group, the time and the split."""

import numpy as np
import pandas as pd
import pytest

from polycode import DataError, read_dataset
from tests.problems import subjects, walks

X, Y, SUBJECT = subjects(0)
RNG = np.random.default_rng(0)
VISIT = np.arange(len(Y)) % 10
NOISE = RNG.normal(size=X.shape)


def read(columns, X=X, y=Y, **choices):
    """With the rows shuffled, so that their order says nothing."""
    table = pd.concat([pd.DataFrame(columns), pd.DataFrame(X.round(3)).add_prefix("m")], axis=1)
    table = table.assign(diagnosis=np.array([*"abc"])[y]).sample(frac=1, random_state=0)
    return read_dataset(table.to_csv(index=False).encode(), **choices)


def with_role(data, role):
    return [name for name, guess in data.columns.items() if guess.role == role]


def written(pattern, *parts):
    return [pattern.format(*row) for row in zip(*parts, strict=True)]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("patient", written("P{}", SUBJECT)),
        ("Subject ID", SUBJECT),
        ("speakerNo", SUBJECT * 7 + 100),
        ("id", SUBJECT),
        ("Maus", written("m{}", SUBJECT)),
        ("Nummer", SUBJECT),
        ("ID", written("{}_{}", SUBJECT + 300, VISIT)),
        ("id", written("{}.{}", SUBJECT + 300, VISIT)),
        ("name", written("phon_R01_S{:02}_{}", SUBJECT, VISIT)),
        ("file", written("s{}{}.wav", SUBJECT, np.array([*"abcdefghij"])[VISIT])),
    ],
)
def test_a_group_is_found_and_is_no_feature(name, values):
    data = read({name: values})
    assert with_role(data, "group") == [name]
    assert name not in data.X
    assert name in data.ids
    assert np.bincount(np.unique(data.groups, return_inverse=True)[1]).tolist() == [10] * 45
    assert any(data.columns[name].reason in note.text for note in data.notes)


def test_a_row_with_no_patient_joins_the_one_whose_rows_it_is_like():
    data = read({"patient": np.where(VISIT == 3, "", written("P{}", SUBJECT))})
    assert np.bincount(np.unique(data.groups, return_inverse=True)[1]).tolist() == [10] * 45


def test_a_person_in_the_last_column_is_not_taken_for_the_label():
    table = (
        pd.DataFrame(X)
        .add_prefix("m")
        .assign(state=np.array([*"abc"])[Y], person=written("p{}", SUBJECT))
    )
    data = read_dataset(table.sample(frac=1, random_state=0).to_csv(index=False).encode())
    assert (data.label_columns, with_role(data, "group")) == (["state"], ["person"])


def test_of_patients_and_their_sessions_the_patients_are_the_groups():
    data = read({"session_id": SUBJECT * 2 + VISIT // 5, "patient": SUBJECT, "visit": VISIT})
    assert (with_role(data, "group"), "visit" in data.X) == (["patient"], True)


@pytest.mark.parametrize(
    "columns",
    [
        {"town": written("town {}", RNG.integers(40, size=450))},
        {"town": written("town {}", SUBJECT)},
        {"age": (10 * NOISE[:, 0] + 50).round()},
        {"student": np.where(VISIT < 5, "yes", "no")},
        {"animal": np.array(["cat", "dog", "cow", "hen", "pig"])[VISIT // 2]},
        {"id": written("row-{}", range(450))},
        {"speaker": Y},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_among_independent_rows_no_column_is_a_group(columns):
    data = read(columns, NOISE[:, :2])
    assert (with_role(data, "group"), data.grouping.groups) == ([], None)


def test_every_guess_can_be_overruled():
    columns = {"patient": SUBJECT, "ward": SUBJECT // 3}
    assert len({*read(columns, roles={"ward": "group"}).groups}) == 15
    assert "patient" in read(columns, roles={"patient": "categorical"}).X
    assert read(columns, independent=True).groups.tolist() == [*range(450)]


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        ({"a": "group", "b": "group"}, "Only one column can be the group"),
        ({"c": "group"}, "most classes would then have none left"),
        ({"b": "time"}, "holds no dates or numbers"),
        ({"b": "split"}, "should say “train” or “test”"),
    ],
)
def test_a_role_that_cannot_work_is_refused_with_its_cause(roles, cause):
    with pytest.raises(DataError, match=cause):
        read({"a": SUBJECT, "b": written("b{}", VISIT), "c": Y}, roles=roles)


def test_dates_bring_shuffled_rows_back_into_their_runs():
    rows, y, walk = walks(0)
    days = pd.date_range("2020-01-01", periods=len(y)).astype(str)
    data = read({"day": days}, rows, y)
    assert (with_role(data, "time"), data.warnings) == (["day"], [])
    walk_of_row = pd.Series(walk).sample(frac=1, random_state=0).to_numpy()
    parted = pd.Series(data.groups).groupby(walk_of_row).nunique() > 1
    assert parted.mean() < 0.2


def test_dates_of_independent_rows_order_the_folds_only_when_chosen():
    days = pd.date_range("2020-01-01", periods=45).astype(str)[SUBJECT]
    assert read({"day": days}, NOISE).grouping.groups is None
    groups = read({"day": days}, NOISE, roles={"day": "time"}).groups
    in_time = groups[pd.Series(SUBJECT).sample(frac=1, random_state=0).argsort()]
    assert 4 < np.count_nonzero(np.diff(in_time)) == len({*groups}) - 1
    assert (in_time.reshape(45, 10) == in_time[::10, None]).all()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("part", ["train", "train", "test"]),
        ("Set", ["Training", "valid", "TEST"]),
        ("split", ["train", "", "val"]),
        ("is_train", [1, 1, 0]),
        ("isTest", ["no", "no", "yes"]),
        ("train", ["T", "T", "F"]),
    ],
)
def test_a_split_is_neither_a_feature_nor_the_label(name, values):
    table = pd.DataFrame({"x": NOISE[:, 0], "Y": Y, name: values * 150})
    data = read_dataset(table.to_csv(index=False).encode())
    assert ([*data.X], data.label_columns) == (["x"], ["Y"])
    assert data.is_test.tolist() == [False, False, True] * 150


@pytest.mark.parametrize(
    ("name", "values"),
    [("test", [0, 1]), ("training", ["yes", "no"]), ("by", ["train", "bus"]), ("is_valid", [0, 1])],
)
def test_words_that_only_sound_like_a_split_stay_features(name, values):
    assert name in read({name: values * 225}, NOISE).X
