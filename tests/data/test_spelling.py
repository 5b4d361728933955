"""The one comparison of names, which tables and relations share."""

import pytest

from polycode import ClassRelations, read_dataset
from polycode.names import folded, name_of, nearly, one_spelling, respelled, same_but_for_case
from polycode.relations.matching import matched_prior


@pytest.mark.parametrize(
    "names",
    [
        ["Iris-setosa", "iris setosa", "IRIS_SETOSA.", "iris - setosa"],
        ["café-crème", "cafe\u0301 creme", "CAFECREME"],
        ["type-1", "Type 1", "type.1", "type1"],
        ["1", "01", "1.0", "+1", "1e+00", "1."],
        ["0", "-0.0"],
        ["o'clock", "o’clock", "oclock"],
    ],
    ids=lambda names: names[0],
)
def test_names_that_are_spelled_alike(names):
    assert len({*map(folded, names)}) == 1


def test_names_that_differ():
    names = ["A", "A+", "A-", "1.5", "15", "-15", "1-5", "1.5 kg", "15 kg", "1e-5", "1e5", "-", "_"]
    names += ["12345678901234567", "12345678901234568", "<50K", ">50K", "1_5"]
    assert len({*map(folded, names)}) == len(names)


def test_a_name_is_only_taken_for_another_where_that_is_clear():
    vowels = ["hid", "hId", "had"]
    assert [*map(name_of, vowels), name_of(3.0), name_of(" e\u0301")] == [*vowels, "3", "é"]
    assert respelled(["HID", "hId", "HAD"], vowels) == {"HAD": "had"}
    assert one_spelling(["hId", "Had"], vowels) == {"Had": "had"} | {one: one for one in vowels}
    assert (same_but_for_case("hAd", vowels), same_but_for_case("hAd", ["had"])) == (None, "had")
    assert (nearly("zebar", ["zebra"]), nearly("type 1", ["type 2"])) == ("zebra", None)


def test_tables_and_relations_both_keep_a_grade_from_its_minus():
    rows = "".join(f"{n}.5,{name}\n" for n, name in enumerate(["A", "A-", "B", "b"] * 2))
    assert read_dataset(f"x,class\n{rows}".encode()).lookalikes == [("B", "b")]
    relations = ClassRelations.from_likes({"A-": ["B", "C"]})
    prior, doubts = matched_prior(relations, ["A", "B", "C"])
    assert (list(prior.unseen), doubts) == (["A-"], [])
