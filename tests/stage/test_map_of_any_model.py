"""What the interactive map is sent for predictions and for a code."""

import json

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter
from scipy.spatial.distance import cdist
from sklearn.metrics import confusion_matrix

from polycode import CodeMap
from polycode.data.errors import DataError
from polycode.lessons.slides.map_pictures import check_map
from polycode.stage import map_rows
from polycode.stage.map_messages import MapMessage
from polycode.stage.map_wire import code_map_message

KINDS = ["oak", "trout", "finch", "beetle", "tulip", "terrier", "granite", "sloop"]


def kindred(size=8, each=50, seed=0):
    """Names, labels and logits. A class is confused within its kind, which its name tells."""
    rng, k = np.random.default_rng(seed), size * len(KINDS)
    names = [f"{KINDS[c % len(KINDS)]} {c:03}" for c in range(k)]
    labels = rng.permutation(k * each) % k
    is_kin = labels[:, None] % len(KINDS) == np.arange(k) % len(KINDS)
    return names, labels, 4 * is_kin + 2.5 * np.eye(k)[labels] + rng.normal(size=is_kin.shape)


def sent(*arguments):
    text = json.dumps(code_map_message(*arguments), allow_nan=False)
    return TypeAdapter(MapMessage).validate_json(text, strict=True, extra="forbid")


def all_rows(chart):
    rest = pd.DataFrame({key: one for key, one in chart["rest"].items() if key != "columns"})
    rows = pd.concat([pd.DataFrame(chart["rows"]), rest])
    return rows.iloc[np.argsort([ids[0] for ids in rows["ids"]])]


def counts_in(chart, of=lambda link: link["counts"], right="right"):
    counts = np.diag([one[right] for one in chart["classes"]])
    for link in chart["links"]:
        counts[link["classes"], link["classes"][::-1]] = of(link)
    return counts


@pytest.fixture(scope="module")
def mapped():
    names, labels, logits = kindred()
    return CodeMap.from_predictions(labels, logits, names)


@pytest.fixture(scope="module")
def atlas(mapped):
    return sent(mapped)


def test_every_row_is_sent_with_its_columns_its_doubt_and_its_place(mapped):
    _, labels, logits = kindred()
    ids = pd.DataFrame({"line": np.arange(3200) + 2, "id": 2**60 + np.arange(3200)})
    cells = pd.DataFrame({"text": [f"=say {n}" for n in range(3200)], "gap": np.nan})
    chart = sent(mapped, ids, cells)
    rows = all_rows(chart)
    assert rows["name"].iloc[-1] == f"line 3201 ({2**60 + 3199})"
    assert rows["cells"].tolist() == [[text, None] for text in cells["text"]]
    assert rows["own"].tolist() == labels[:, None].tolist()
    np.testing.assert_allclose(rows["doubt"], mapped.label_doubt_, rtol=1e-4)
    nearest = cdist(rows["at"].tolist(), [one["word"] for one in chart["classes"]]).argmin(axis=1)
    assert nearest.tolist() == rows["predicted"].tolist() == logits.argmax(axis=1).tolist()
    np.testing.assert_array_equal(counts_in(chart), confusion_matrix(labels, nearest))
    chances = np.exp(logits[7]) / np.exp(logits[7]).sum()
    told = dict(rows["chances"].iloc[7])
    assert {labels[7], chances.argmax()} <= {*told}
    np.testing.assert_allclose([*told.values()], chances[np.array([*told], int)], atol=1e-3)


def test_a_family_has_one_colour_and_stays_together_in_the_matrix(atlas):
    chart = atlas
    assert sorted(chart["order"]) == [*range(64)]
    for family in chart["families"]:
        members = [chart["classes"][c] for c in family["members"]]
        assert {one["colour"] for one in members} == {family["colour"]}
        assert len({one["name"].split()[0] for one in members}) == 1
        assert members[0]["name"].split()[0] in family["name"]
        assert np.ptp([chart["order"].index(c) for c in family["members"]]) == len(members) - 1


def test_of_a_wide_table_the_rest_keep_their_text(monkeypatch):
    monkeypatch.setattr(map_rows, "_MOST_CELLS", 100)
    labels = np.arange(2600) % 3
    cells = pd.DataFrame(np.ones((2600, 12))).assign(text="said")
    chart = sent(CodeMap.from_predictions(labels, labels), None, cells)
    assert chart["rest"]["columns"] == [*range(7), 12]
    assert (chart["rest"]["cells"][0][-1], len(chart["rows"][0]["cells"])) == ("said", 13)
    with pytest.raises(ValueError, match="a row for each of the 2,600"):
        code_map_message(CodeMap.from_predictions(labels, labels), None, cells[:5])


def two_models():
    """The first cannot tell a from b. The second can, but takes c for d."""
    labels, rows = np.arange(400) % 5, np.arange(400) // 5
    first = np.where((labels < 2) & (rows % 2 == 0), 1 - labels, labels)
    second = np.where((labels == 2) & (rows < 20), 3, labels)
    second[4] = 0
    return [np.take([*"abcde"], one) for one in (labels, first, second)]


def test_two_models_have_their_own_counts_and_only_clear_changes_are_marked():
    labels, first, second = two_models()
    chart = sent(CodeMap.from_predictions(labels, first, other=second), None, None, ["old", "new"])
    np.testing.assert_array_equal(counts_in(chart), confusion_matrix(labels, first))
    after = counts_in(chart, lambda link: link["change"]["counts"], "secondRight")
    np.testing.assert_array_equal(after, confusion_matrix(labels, second))
    changes = {
        tuple(link["classes"]): [link["change"][key] for key in ("mended", "made", "clear")]
        for link in chart["links"]
    }
    assert changes == {(0, 1): [80, 0, True], (2, 3): [0, 20, True], (0, 4): [0, 1, False]}
    assert [link["classes"] for link in chart["links"] if link.get("inseparable")] == [[0, 1]]
    assert (chart["models"], chart["source"]) == (["old", "new"], "labels")


def test_a_code_has_its_nearest_words_with_their_angles():
    code = np.random.default_rng(0).normal(size=(12, 30))
    chart, centred = sent(CodeMap.from_code(code)), code - code.mean(axis=0)
    angles = np.degrees(np.arccos(1 - cdist(centred, centred, "cosine").clip(0)))
    told = [link["angle"] for link in chart["links"]]
    np.testing.assert_allclose(told, [angles[*one["classes"]] for one in chart["links"]], atol=0.06)
    assert told == sorted(told)
    pairs = {frozenset(link["classes"]) for link in chart["links"]}
    assert all({c, other} in pairs for c in range(12) for other in angles[c].argsort()[1:6])


@pytest.mark.parametrize(
    "change",
    [{"colour": "url(a.png)"}, {"members": [64]}, {"members": []}],
    ids=["colour", "stranger", "empty"],
)
def test_a_lesson_refuses_families_that_do_not_fit(atlas, change):
    chart = atlas | {"families": [dict(family) for family in atlas["families"]]}
    del chart["rest"]
    check_map(scene := {"kind": "map", "chart": chart, "chosen": []})
    chart["families"][0] |= change
    with pytest.raises(DataError):
        check_map(scene)
