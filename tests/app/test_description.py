import pandas as pd
import pytest

from polycode import ClassRelations, read_relations
from polycode.app.your_data.description import RelationSheet, relations_of
from polycode.evaluation.experiments.unseen_class import (
    UnseenResult,
    fit_unseen,
    vowel_relations,
    vowel_task,
)
from polycode.evaluation.inspection.beliefs import pair_beliefs
from polycode.storage.sheets import csv_bytes
from tests.relations.test_relations import FILES, SEEN, mixtures


@pytest.mark.parametrize("kind", FILES)
def test_relations_are_the_same_in_the_editor_and_after_its_download(kind):
    relations = FILES[kind][0]
    sheet = RelationSheet.of(relations.descriptions[0])
    for found in (
        relations_of([sheet], {*SEEN}),
        read_relations(csv_bytes(sheet.cells), classes=SEEN),
    ):
        pd.testing.assert_frame_equal(mixtures(found), mixtures(relations))


def test_a_blank_sheet_says_nothing_until_a_cell_is_filled():
    sheet = RelationSheet.blank(["salt and pepper", "oil", "rice"]).with_row("spice")
    assert relations_of([sheet], set()) is None
    sheet.cells.loc[0, "is like"] = "salt and pepper and oil"
    assert relations_of([sheet], set()).descriptions[0].columns == ("salt and pepper", "oil")


def test_a_wrong_belief_stands_out_and_the_hidden_rows_are_only_scored():
    task = vowel_task("hood", vowel_relations())
    assert "hood" not in set(task.data.y.iloc[task.trained])
    assert task.trained.max() < 528 == task.tested.min()
    result = UnseenResult(task, fit_unseen(task, quick=True))
    (table,) = vowel_relations().descriptions
    swapped = pd.DataFrame(table.cells, table.rows).rename({"heed": "hod", "hod": "heed"})
    seen = [name for name in result.names if name != "hood"]
    pairs = pair_beliefs(ClassRelations.from_attributes(swapped), seen, result.fit.chart)
    assert ("heed", "hid") in [pair.names for pair in pairs if pair.is_confused_though_far]
    assert ("heed", "hoard") in [pair.names for pair in pairs if pair.is_apart_though_alike]
    claimed = result.claimed()["class in the file"]
    assert (claimed == "hood").sum() == round(42 * result.recall.missing)
