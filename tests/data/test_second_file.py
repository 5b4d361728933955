"""Second files, which must mean what the first did."""

import numpy as np
import pandas as pd
import pytest

from polycode import DataError, read_dataset
from polycode.datasets.samples import sample_path
from tests.data.test_misreading import ARFF, KINDS, csv, fitted, rows_of, told
from tests.data.test_reading import CODES, PLAIN, SAME_TABLE, SIZE, each_line, read, table
from tests.data.writing import ods, parquet, shown_as, workbook, xls, zipped


def test_a_declared_mark_for_a_gap_is_a_value_in_both_files():
    head = ARFF.replace("TYPE", "{NA,EU}")
    rows = [[a, "NA" if kind == "oak" else "EU", kind] for a, _, kind in rows_of()]
    second = read(csv(rows), like=fitted(first := read(csv(rows, head))))
    assert first.X["b"].tolist() == second.X["b"].tolist() == [row[1] for row in rows]


def test_percentages_mean_the_same_in_every_file():
    rows = rows_of()
    fractions = [["a", "b", "kind"], *([a, b / 100, kind] for a, b, kind in rows)]

    text = csv([(a, f"{b}%", kind) for a, b, kind in rows])
    for raw in (
        text,
        workbook(shown_as("0.0%"), Data=fractions),
        ods(fractions, percent=1),
        xls(fractions, formats={1: "0.0%"}),
    ):
        assert read(raw).X["b"].tolist() == [row[1] for row in rows]
    plain = read(csv(fractions[1:]))
    second = read(text, like=fitted(plain))
    np.testing.assert_allclose(second.X, plain.X)
    assert "divided by 100" in told(second)
    assert "“b” is between 0.4" in told(read(csv(fractions[1:]), like=fitted(read(text))))


@pytest.mark.parametrize("write", [lambda rows: workbook(Data=rows), xls, ods, parquet])
def test_true_numbers_are_safe_from_the_first_files_decimal_comma(write):
    rows = [[a, 1.101, kind] for a, _, kind in rows_of()]
    first = read(csv(rows_of(), "a;b;kind", ";").replace(".", ","))
    second = read(write([["a", "b", "kind"], *rows]), like=first)
    assert second.X.to_numpy().tolist() == [row[:2] for row in rows]


@pytest.mark.parametrize(("first", "second"), [(0, 1), (1, 0), (0, 0), (1, 1)])
def test_libsvm_files_may_count_from_0_or_from_1(first, second):
    def numbered(start):
        return "".join(f"{k} {start}:{a} {start + 1}:{b}\n" for a, b, k in rows_of())

    data = read(numbered(first))
    other = read(numbered(second), like=fitted(data))
    pd.testing.assert_frame_equal(other.X, data.X)
    assert ("number its features" in told(other)) == (first != second)


@pytest.mark.parametrize("kept", [(0, 1, 2, 3), (0, 1, 2), (1, 2, 3), (1, 2)])
def test_the_values_decide_a_match_by_position(kept):
    rows = [[n + 1, a, b, KINDS.index(kind) + 1] for n, (a, b, kind) in enumerate(rows_of())]
    data = read(csv(rows, ""))
    second = read(csv([[row[at] for at in kept] for row in rows], ""), like=fitted(data))
    pd.testing.assert_frame_equal(second.X, data.X)
    assert second.match == {f"column {at + 1}": f"column {n + 1}" for n, at in enumerate(kept)}


def test_a_match_can_be_overruled_and_far_values_are_named():
    data = read(csv(rows_of()))
    swapped, model = csv([(b, a) for a, b, _ in rows_of()], ""), fitted(data)
    assert "“a” is between 40" in told(read(swapped, like=model))
    mended = read(swapped, like=model, match={"a": 1, "b": 0})
    assert (mended.X.equals(data.X), mended.warnings) == (True, [])
    renamed = read(csv(rows_of(), "size,b,kind"), like=model, match={"a": "size"})
    assert renamed.X.equals(data.X)
    assert "1 far value, such as -999" in told(
        read(csv([*rows_of(), (2, -999, "oak")]), like=model)
    )
    assert read(csv(rows_of(seed=1)), like=model).warnings == []
    with pytest.raises(DataError, match="cannot stand for two"):
        read(swapped, like=model, match={"a": 1, "b": 1})


def test_a_second_file_takes_the_first_ones_sheet_encoding_and_identifiers():
    cells = [["a", "b", "kind"], *rows_of()]
    book = workbook(Old=cells * 2, New=cells)
    model = fitted(read(book, sheet="New", roles={"b": "identifier"}))
    assert read(book, like=model).ids["b"].tolist() == [f"{row[1]:g}" for row in cells[1:]]
    assert len(read(workbook(Notes=[["x", "y"]] * 99, Rows=cells), like=model).X) == 30
    text = csv(rows_of()).replace("oak", "chêne").encode("mac-roman")
    first = read(text, encoding="mac-roman")
    assert read(text, like=fitted(first)).y[0] == "chêne"
    assert read(text.decode("mac-roman"), like=first).y[0] == "chêne"


def test_a_second_files_known_units_are_converted():
    first = read(csv([[a, f"{b} cm", kind] for a, b, kind in rows_of()]))
    second = read(csv([[a, f"{10 * b:.1f} mm", kind] for a, b, kind in rows_of()]), like=first)
    np.testing.assert_allclose(second.X["b"], first.X["b"])
    assert not second.warnings


@pytest.mark.parametrize("n_rows", [60, 60_000])
def test_a_second_file_keeps_the_first_ones_decimal_mark_at_any_size(n_rows):
    first = read("a;b;c;class\n1;1.200,5;3;x\n2;3,5;4;y\n")
    assert read("a;b;c;class\n" + "1;12.500;3;x\n" * n_rows, like=first).X["b"].iloc[0] == 12500


def test_a_second_file_may_spell_things_in_its_own_way():
    first = read("size;on;class\n1.200,5;TRUE;>50K\n3,5;FALSE;0\n2,5;TRUE;0\n")
    second = read("size;on;class\n12.500;True;>50K.\n7;false;00\n", like=first)
    assert second.X.to_dict("list") == {"size": [12500, 7], "on": ["TRUE", "FALSE"]}
    assert second.y.tolist() == [">50K", "0"]
    sets = read("0,1 1:1\n1 1:2\n")
    assert read("1 1:1\n0 1:2\n", like=sets).y.to_numpy().tolist() == [[0, 1], [1, 0]]
    words = read("low,x,p\nlow,y,q\nhigh,x,p\nhigh,y,q\n")
    assert read("high,x\n", like=words).X.to_numpy().tolist() == [["high", "x"]]
    centimetres = read(table(size=[f"{size} cm" for size in SIZE], label=CODES))
    assert read("size\n51.0 mm\n", like=centimetres).X["size"][0] == pytest.approx(5.1)
    assert "in kg here" in read("size\n1.0 kg\n", like=centimetres).warnings[0]
    archive = zipped(leaf_train=PLAIN, leaf_test="width,height\n7,7\n")
    assert len(read(archive, like=read(archive)).X) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Kind,extra,HEIGHT,width\nz,1,2.25,1.5\n",
        "height;width\n2,25;1,5\n",
        "1.5,2.25\n",
        "7,1.5,2.25\n",
        "7,1.5,2.25,a\n",
    ],
)
def test_a_second_file_is_matched_by_name_or_else_by_position(text):
    first = read(each_line(lambda n, line: f"{n or 'id'},{line}"))
    assert read(text, like=first).X.to_dict("list") == {"width": [1.5], "height": [2.25]}


def test_a_second_file_names_what_it_lacks_and_what_is_new():
    first = read_dataset(sample_path("penguins"))
    with pytest.raises(DataError, match=r"lacks 2 columns.*“island” and “sex”"):
        read(first.X.drop(columns=["sex", "island"]).to_csv(), like=first)
    with pytest.raises(DataError, match="matched by position"):
        read("1,2\n3,4\n", like=first)
    new = read(first.X.head(3).assign(island="Anvers").to_csv(), like=first)
    assert new.y is None
    assert "does not know “Anvers”" in new.warnings[0]
    assert read("1 1:5\n", like=read(SAME_TABLE["libsvm"])).X.to_numpy().tolist() == [[5, 0]]
