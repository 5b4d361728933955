"""Files as they are distributed. They are not bundled: point $POLYCODE_DATA at a folder of them."""

import pandas as pd
import pytest

from polycode import DataError, read_dataset
from polycode.data.code_file import read_code
from tests.evaluation.test_evaluation import judged
from tests.problems import outside_file

# Rows, features, classes, and the place of a label column.
UCI = {
    "glass.data": (214, 9, 6, -1),
    "iris.data": (150, 4, 3, -1),
    "wine.data": (178, 13, 3, 0),
    "ecoli.data": (336, 7, 8, -1),
    "segmentation.data": (210, 19, 7, 0),
    "sat.tst": (2000, 36, 6, -1),
    "letter-recognition.data": (20000, 16, 26, 0),
    "soybean-large.data": (307, 35, 19, 0),
    "zoo.data": (101, 16, 7, -1),
    "vehicle-xaa.dat": (94, 18, 4, -1),
    "winequality-red.csv": (1599, 11, 6, -1),
    "penguins.csv": (344, 7, 3, 0),
    "glass.arff": (214, 9, 6, -1),
    "soybean.arff": (683, 35, 19, -1),
    "vowel.arff": (990, 11, 11, -1),
    "glass.scale": (214, 9, 6, 0),
    "Dry_Bean_Dataset.xlsx": (13611, 16, 7, -1),
    "emotions.arff": (593, 72, 6, -1),
}
MESSY = {
    "plain.csv": ["a", "b", "c"],
    "decimal-comma.csv": ["grün", "weiß", "blau"],
    "excel-bom.csv": ["a", "b", "c"],
    "labels-like-markup.csv": ["<b>big</b>", "![x](pic.png) $a$", "=1+1"],
    "labels-like-missing.csv": ["NA", "EU", "None"],
    "spaced-names.arff": ["a", "b b", "c"],
    "title-rows.csv": ["a", "b", "c"],
}
# Rows, features, label columns and classes.
TRICKY = {
    "tied-ranks.csv": (150, ["A1", "A2"], ["L1", "L2", "L3"], 3),
    "three-header-rows.tab": (30, ["soil", "light"], ["tree"], 3),
    "named-rows.arff": (30, ["a", "b"], ["kind"], 3),
    "declared-na.arff": (30, ["a", "region"], ["kind"], 3),
    "hash-in-header.csv": (30, ["# of stems", "height"], ["kind"], 3),
    "newline-in-cell.csv": (30, ["site", "a"], ["kind"], 3),
    "merged-labels.xlsx": (30, ["a", "b"], ["kind"], 3),
    "escaped-return.xlsx": (30, ["a", "b"], ["tree"], 3),
    "strict.xlsx": (30, ["a", "b"], ["tree"], 3),
    "durations.xls": (30, ["took", "b"], ["tree"], 3),
    "one-bad-date.xls": (30, ["b"], ["tree"], 3),
}


@pytest.mark.parametrize("name", UCI)
def test_distributed_files_read_right_from_their_bytes_alone(name):
    data = read_dataset(outside_file(f"uci/{name}").read_bytes())
    assert (*data.X.shape, len(data.class_counts)) == UCI[name][:3]
    assert list(data.columns)[UCI[name][3]] in data.label_columns


@pytest.mark.parametrize("name", MESSY)
def test_awkward_files_read_as_the_plain_one(name):
    data, plain = (read_dataset(outside_file(f"messy/{one}")) for one in (name, "plain.csv"))
    assert data.X.to_numpy().tolist() == plain.X.to_numpy().tolist()
    assert (data.X.shape, list(data.y[::3])) == ((9, 2), MESSY[name])


def test_the_ragged_file_is_refused_and_a_class_of_one_row_is_not():
    with pytest.raises(DataError, match="line 6"):
        read_dataset(outside_file("messy/ragged.csv"))
    evaluation = judged(read_dataset(outside_file("messy/one-row-class.csv")), n_folds=2)
    assert (len(evaluation.rows), list(evaluation.ours.classes)) == (9, [*"abcd"])


@pytest.mark.parametrize("name", TRICKY)
def test_files_that_invite_a_wrong_reading(name):
    data = read_dataset(outside_file(f"misread/{name}"))
    assert (len(data.X), list(data.X), data.label_columns, len(data.class_counts)) == TRICKY[name]
    assert not data.X.isna().any(axis=None)


@pytest.mark.parametrize("name", ["many-categories.csv", "noisy.csv", "one-slip.csv"])
def test_plain_files_read_as_pandas_reads_them(name):
    data = read_dataset(path := outside_file(f"misread/{name}"))
    expected = pd.read_csv(path)
    assert data.y.tolist() == expected.pop(expected.columns[-1]).astype(str).tolist()
    pd.testing.assert_frame_equal(data.X.astype(expected.dtypes), expected)


def test_workbooks_keep_their_percentages_durations_and_label():
    text, book = (read_dataset(outside_file(f"misread/percent.{end}")) for end in ("csv", "xlsx"))
    pd.testing.assert_frame_equal(book.X, text.X)
    assert (book.X["share"][0], book.y.tolist()) == (20.3, text.y.tolist())
    hours = read_dataset(outside_file("misread/durations.xls")).X["took"].div(3600).round()
    assert (hours.min(), hours.max()) == (10, 53)
    assert read_dataset(outside_file("misread/constant-last-column.xlsx")).y.name == "grade"


def test_a_code_of_named_bits():
    code = read_code(outside_file("misread/code-named-bits.txt").read_bytes())
    assert (code.words.shape, {*code.words.flat}) == ((3, 4), {0, 1})


def test_counts_codes_and_odd_cells():
    def file(name):
        return outside_file(f"misread/{name}")

    assert read_dataset(file("word-counts.csv")).label_columns == ["V1"]
    assert "“20240131” on row 7" in read_dataset(file("one-bad-date.xls")).warnings[0]
    assert "“height” has “1650" in read_dataset(file("one-slip.csv")).warnings[0]
    assert read_code(file("code-numbered-classes.csv").read_bytes()).words.shape == (3, 4)
    assert read_code(file("code-from-pandas.csv").read_bytes()).words.shape == (4, 3)
