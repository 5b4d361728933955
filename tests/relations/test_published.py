"""Hierarchies and bare matrices, in the forms in which they are published."""

import numpy as np
import pandas as pd
import pytest

from polycode import ClassRelations, DataError, PolycodeClassifier, read_relations

PATHS = [
    ("all", "tool", "cutting", "saw"),
    ("all", "tool", "cutting", "knife"),
    ("all", "tool", "striking", "claw hammer"),
    ("all", "tool", "striking", "mallet"),
    ("all", "fastener", "threaded", "screw"),
    ("all", "fastener", "threaded", "bolt"),
    ("all", "fastener", "nail"),
]
NODES = list(dict.fromkeys(path[:end] for path in PATHS for end in range(1, len(path) + 1)))
NUMBER = {node: number for number, node in enumerate(NODES)}
EDGES = [(NUMBER[node], NUMBER[node[:-1]]) for node in NODES[1:]]
LEAVES = [path[-1] for path in PATHS]
NAMES = "\n".join(f"{number} {node[-1]}" for node, number in NUMBER.items())


def section(node):
    """Such as 1.2.1."""
    siblings = [[one for one in NODES if one[:-1] == node[:end]] for end in range(len(node))]
    return ".".join(str(own.index(node[: end + 1]) + 1) for end, own in enumerate(siblings))


FORMS = {
    "spaces": ["  " * len(node) + node[-1] for node in NODES],
    "tabs": ["\t" * (len(node) - 1) + node[-1] for node in NODES],
    "dashes": [f"{'--' * (len(node) - 1)} {node[-1]}" for node in NODES],
    "bullets": ["    " * (len(node) - 2) + f"* {node[-1]}" for node in NODES[1:]],
    "drawn": ["all", *("│   " * (len(node) - 2) + f"├── {node[-1]}" for node in NODES[1:])],
    "sections": [f"{section(node)} {node[-1]}" for node in NODES],
    "paths": [" > ".join(path[1:]) for path in PATHS],
    "slashes": ["/" + "/".join(path) for path in PATHS],
    "taxonomy": ["# version 3", *(f"{NUMBER[node]} - {' > '.join(node)}" for node in NODES)],
}
NUMBERED = {
    "child first": [f"{child} {parent}" for child, parent in EDGES],
    "parent first": [f"{parent}\t{child}" for child, parent in EDGES[::-1]],
    "with a header": ["parent,child", *(f"{parent},{child}" for child, parent in EDGES)],
}


def assert_is_the_tree(relations):
    assert sorted(relations.classes) == sorted(LEAVES)
    alike = relations.similarity().loc["saw"]
    assert alike["knife"] > alike["claw hammer"] > alike["nail"] > alike["screw"]
    assert alike["claw hammer"] == pytest.approx(alike["mallet"])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_outlines_and_paths_give_one_tree(form, ending):
    assert_is_the_tree(read_relations(ending.join(FORMS[form]).encode("utf-8-sig")))


@pytest.mark.parametrize("form", NUMBERED)
@pytest.mark.parametrize(
    "names",
    [NAMES.encode(), f"id,name\n{NAMES}".replace(" ", ",", 3).encode(), [n[-1] for n in NODES]],
)
def test_pairs_of_numbers_give_it_too_with_their_names(form, names):
    assert_is_the_tree(read_relations("\n".join(NUMBERED[form]).encode(), names=names))


def test_without_names_or_with_numbered_data_the_classes_are_the_leaves_numbers():
    content, leaves = "\n".join(NUMBERED["child first"]).encode(), [NUMBER[one] for one in PATHS]
    for given in ({}, {"names": NAMES.encode(), "classes": leaves[:5]}):
        assert read_relations(content, **given).classes == [*map(str, leaves)]


def test_names_for_some_nodes_choose_the_classes_of_a_larger_tree():
    names = {NUMBER[node]: node[-1] for node in NODES if node[-1] in ("cutting", "mallet", "bolt")}
    relations = read_relations("\n".join(NUMBERED["child first"]).encode(), names=names)
    assert relations.classes == ["cutting", "mallet", "bolt"]


def test_an_inner_node_is_a_class_only_if_the_data_have_it():
    relations = read_relations("\n".join(FORMS["spaces"]).encode(), classes=["saw", "striking"])
    alike = relations.similarity().loc["striking"]
    assert (len(alike), alike["mallet"] > alike["saw"]) == (8, True)


@pytest.mark.parametrize("content", [b"class legs\n1 2\n2 4\n3 4\n4 6", b"1,2\n2,2\n3,4\n4,2"])
def test_a_column_of_small_numbers_is_no_hierarchy(content):
    assert "attributes" in repr(read_relations(content, classes=[1, 2, 3]))


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_bare_matrix_takes_its_names_from_the_list(is_turned):
    matrix = np.random.default_rng(0).integers(2, size=(7, 12))
    lines = [" ".join(map(str, row)) for row in (matrix.T if is_turned else matrix)]
    names = "".join(f"{place:6}\t{name}\n" for place, name in enumerate(LEAVES, 1))
    found = read_relations("\n".join(lines).encode(), names=names.encode())
    expected = ClassRelations.from_attributes(pd.DataFrame(matrix, LEAVES))
    pd.testing.assert_frame_equal(found.similarity(), expected.similarity())


@pytest.mark.parametrize(
    ("content", "names", "cause"),
    [
        (b"1 0 1 1\n0 0 1 1\n1 1 0 1\n0 1 0 0", None, "Give their list of names"),
        (b"1 0 1 1\n0 0 1 1\n1 1 0 1", ["a", "b"], "has 2 names, but the matrix has 3 rows"),
        (b"1 0\n2 1\n3 1\n4 0", b"n1 a\nn2 b", "none of the hierarchy's nodes"),
        (b"child parent\n1 2\n2 3\n3 1\n4 1", None, "has a cycle"),
    ],
)
def test_what_cannot_be_matched_is_refused_with_its_cause(content, names, cause):
    with pytest.raises(DataError, match=cause):
        read_relations(content, names=names)


def test_the_similarity_of_attributes_is_a_gaussian_of_their_standardised_distance():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3)) * [1, 50, 0.1], [*"abcdef"])
    Z = ((table - table.mean()) / table.std()).to_numpy()
    squares = ((Z[:, None] - Z) ** 2).sum(axis=2)
    found = ClassRelations.from_attributes(table).similarity()
    np.testing.assert_allclose(found, np.exp(-squares / squares.mean() / 2))


def test_the_data_choose_how_firmly_relations_are_held():
    rng, y, strengths = np.random.default_rng(0), np.arange(120) % 24, []
    relations = ClassRelations.from_hierarchy({label: f"group {label // 4}" for label in range(24)})
    for apart in (0.3, 5):
        centres = apart * rng.normal(size=(6, 30))[np.arange(24) // 4] + rng.normal(size=(24, 30))
        model = PolycodeClassifier(learner="linear", early_stopping=True, class_relations=relations)
        strengths.append(model.fit(centres[y] + rng.normal(size=(120, 30)), y).kernel_.strength)
    assert strengths[0] <= 0.3 < 0.8 <= strengths[1]
