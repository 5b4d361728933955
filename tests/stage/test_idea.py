"""What the Playground is there to show: learning the code rescues a simple f."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist

from polycode.datasets.samples import SAMPLES
from polycode.scenes.link import read_link, write_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import OPENING, SceneSettings
from polycode.solver.model import margins
from polycode.solver.steps import StepKind
from polycode.stage.playground import Playground
from tests import oracle
from tests.stage.test_session import Client


def slow(value):
    return pytest.param(value, marks=pytest.mark.slow)


def error_of(scene, model):
    rows = scene.rows.keeping(scene.rows.held_out)
    return np.mean(margins(model.scores(rows.X), rows.labels) <= 1e-5)


def reach(playground, kind=None):
    playground.branch.advance(np.inf, kind)
    playground.node = playground.branch.tip
    return playground.node.step


def fixed_and_learned(scene):
    playground = Playground(scene)
    return reach(playground, StepKind.EMBEDDING).model, reach(playground).model


def ends_well(scene):
    fixed, learned = fixed_and_learned(scene)
    has_moved = procrustes(fixed.code, learned.code)[2] >= 0.3
    return has_moved and error_of(scene, learned) <= error_of(scene, fixed) / 3


def test_the_opening_scene_ends_well_and_so_does_a_circle():
    opening = Scene.preset(OPENING)
    assert ends_well(opening)
    assert ends_well(opening.changed({"code": "circle"}))


@pytest.mark.slow
def test_scrambles_end_well():
    opening, rng = Scene.preset(OPENING), np.random.default_rng(0)
    assert sum(ends_well(opening.scrambled(rng)) for _ in range(40)) >= 38


@pytest.mark.parametrize("distance", ["dot", "euclidean"])
@pytest.mark.parametrize(("classes", "length"), [(2, 1), (5, 1), (9, 2), (26, 2), (4, 5)])
def test_a_scramble_deals_distinct_words_and_spares_the_pinned(classes, length, distance):
    scene = Scene.preset(OPENING).changed(
        {"classes": classes, "length": length, "distance": distance}
    )
    rng = np.random.default_rng(0)
    first, second = (scene.scrambled(rng).words for _ in range(2))
    assert pdist(first).min() > 0.05
    assert not np.allclose(first, second)
    assert (
        scene.with_words(first).with_pins([1]).scrambled(rng).words[1].tolist() == first[1].tolist()
    )


@pytest.mark.parametrize(("link", "gap"), [({"data": "nine"}, 0.005), ({"data": "blobs"}, 0.03)])
def test_f_under_the_hand_is_all_but_the_best_and_leaves_the_run_alone(link, gap):
    playground = Playground(read_link(link | {"rows": "120"})[0])
    code, nodes = reach(playground, StepKind.EMBEDDING).model.code, playground.tree.nodes()
    for share in np.linspace(0.1, 1, 6):
        words = code + share * np.eye(len(code), 1) * [1.5, -1]
        held = playground.hold_words(words)
    while not held.is_settled:
        playground.hold_words(words)
    assert (playground.tree.nodes(), playground.past) == (nodes, [])
    exact = playground.scene.changed({"solver": "alternating"}).with_words(words)
    least, model = reach(Playground(exact), StepKind.EMBEDDING).bound, held.latest.step.model
    rows = exact.rows.keeping(~exact.rows.held_out)
    assert model.code.tolist() == words.tolist()
    assert least <= oracle.objective(model, rows.X, rows.labels, 1) <= (1 + gap) * least


def test_only_light_scenes_follow_the_hand():
    heavy = [{"learner": "trees"}, {"rows": "5000"}, {"norm": "1"}, {"data": "blank"}]
    assert Client().reply["setup"]["follows"]
    assert not any(Client(**link).reply["setup"]["follows"] for link in heavy)


@pytest.mark.parametrize("link", [{"data": "nine"}, {"learner": "stumps"}, {"learner": "rbf"}])
@pytest.mark.parametrize("edit", ["moved", "pinned"])
def test_a_link_with_placed_words_runs_just_as_the_scene_that_made_it(link, edit):
    sender = Playground(read_link({"data": "blobs", "rows": "60"} | link)[0])
    code = reach(sender, StepKind.EMBEDDING).model.code
    sender.toggle_pin(1) if edit == "pinned" else sender.move_words(code[::-1] + 0.2, "")
    receiver, first = Playground(read_link(write_link(sender.scene))[0]), sender.node
    for kind in (StepKind.EMBEDDING, None):
        sent, got = reach(sender, kind), reach(receiver, kind)
        assert (sent.objective, sent.model.code.tolist()) == (
            got.objective,
            got.model.code.tolist(),
        )
    totals = [node.step.objective.total for node in sender.node.path() if node.id >= first.id]
    assert all(after <= 1.02 * before for before, after in pairwise(totals))


def test_a_weak_learner_is_called_added_only_if_their_number_grows():
    client = Client()
    client.playground.branch.advance(np.inf, StepKind.EMBEDDING)
    nodes = [node for node in client.ask()["nodes"] if node["kind"] == "column"]
    said = {
        (after["sentence"].split()[0], len(after["fields"]) > len(before["fields"]))
        for before, after in pairwise(nodes)
    }
    assert {("Added", True), ("Brought", False)} <= said
    assert ("Added", False) not in said


def test_undo_takes_back_one_turn_at_a_time_and_then_the_edit():
    client = Client()
    playground, places = client.playground, []
    client.ask("scramble")
    for kind in (StepKind.EMBEDDING, StepKind.CODE) * 4:
        places.append(playground.node)
        client.ask("mark", branch=playground.branch.id, node=playground.node.id)
        reach(playground, kind)
    while places:
        playground.undo()
        assert playground.node is places.pop()
    playground.undo()
    assert playground.scene.words is None


@pytest.mark.parametrize("data", ["iris", *map(slow, ["glass", "vowel", "digits"])])
def test_learning_the_code_helps_on_real_data(data):
    scene, rng = Scene.preset(OPENING).changed({"data": data}), np.random.default_rng(1)
    scenes = [scene, *(scene.scrambled(rng) for _ in range(4))]
    errors = [[error_of(one, model) for model in fixed_and_learned(one)] for one in scenes]
    assert scene.opens_learned
    for fixed, learned in (errors[0], np.mean(errors, axis=0)):
        assert learned < fixed - 0.05


@pytest.mark.parametrize("data", SAMPLES)
def test_a_bare_link_to_real_data_means_what_it_did_and_the_list_of_data_writes_its_own(data):
    bare = read_link({"data": data})[0]
    C = 1 if data in ("iris", "wine") else 3
    learner = "linear" if data == "wine" else "rbf"
    assert bare.settings == SceneSettings(
        data, code="map", distance="euclidean", learner=learner, C=C
    )
    assert write_link(bare) == {"data": data}
    assert bare.changed({"data": "blobs"}).settings == read_link({"data": "blobs"})[0].settings
    chosen = Scene.preset(OPENING).changed({"data": data})
    assert read_link(write_link(chosen))[0].settings == chosen.settings


@pytest.mark.parametrize(
    "link", [{"data": "nine", "C": "1000"}, {"C": "0.001"}, {"data": "labels"}]
)
def test_any_held_words_get_an_answer_or_none(link):
    client = Client(**link)
    shape = client.playground.tree.start.code.shape
    for words in (
        np.zeros(shape),
        np.eye(*shape) * 1000,
        np.eye(*shape) * 1e-9,
        np.full(shape, 1e9),
    ):
        client.request["held"] = {"node": client.playground.node.id, "words": words.tolist()}
        assert ("held" in client.ask()) == (words.max() <= 1000)


def test_scrambled_words_are_replaced_without_a_warning():
    client = Client()
    client.ask("scramble")
    client.session.change_settings({"data": "xor"})
    assert [event["type"] for event in client.ask()["events"]] == ["goto"]
