from pathlib import Path

from polycode.storage.saved_code import SavedCode
from polycode.storage.work_folder import read_entry

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_saved_codes_of_both_versions_open_whole():
    first, second = (read_entry(FIXTURES / f"matrix-v{n}.work", SavedCode.unpacked) for n in (1, 2))
    again = SavedCode.unpacked(*second.packed())
    for saved in (first, second, again):
        assert (saved.code.names, saved.code.words.tolist()) == (("a", "b"), [[1, 0.1], [-1, 2]])
    assert (first.code.distance, first.code.bias, first.rows) == ("euclidean", None, None)
    for saved in (second, again):
        assert (saved.title, saved.notes, [*saved.code.bias]) == ("net.npz", ("A note.",), [0.5, 0])
        assert (saved.rows.embeddings.tolist(), [*saved.rows.labels]) == ([[1, 0], [0, 1]], [1, 0])
