"""The conversation with the stage, without a browser."""

import gc
import json
import os
import re
import shutil
import subprocess
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pydantic import TypeAdapter

from polycode.learners.protocol import Constant
from polycode.plot.palette import CHANGES, NEUTRAL, SIGNS, STEP_COLOURS, class_style
from polycode.plot.planes import input_plane
from polycode.scenes.link import read_link, write_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import FIGURE_2, SETTINGS, Between
from polycode.solver.master import Master
from polycode.solver.model import Model
from polycode.solver.problem import SolverError
from polycode.solver.steps import StepKind
from polycode.stage.bundle import WEB
from polycode.stage.messages import Reply
from polycode.stage.missing_session import MissingSession
from polycode.stage.playground import Playground
from polycode.stage.run_tree import MAX_BRANCHES
from polycode.stage.session import FIRST_REQUEST, StageSession
from polycode.stage.wire import Encoder
from tests import oracle

WORDS = [[1, 0], [0, 1], [-1, 0], [0, -2]]


class Client:
    def __init__(self, **link):
        self.session = StageSession(read_link({"data": "blobs", "rows": "60"} | link)[0])
        self.playground = self.session.playground
        self.request, self.fields = dict(FIRST_REQUEST), set()
        self.ask()

    def take(self, reply):
        self.reply = reply = json.loads(json.dumps(reply, allow_nan=False))
        self.fields |= {field["id"] for field in reply["fields"]}
        self.request |= {"view": reply["view"]}
        for node in reply["nodes"]:
            assert set(node["fields"]) <= self.fields
            self.request["have"] = node["id"]
        return reply

    def ask(self, kind=None, solve=False, rival=None, **details):
        command = {"type": kind, "node": None, "branch": None, "solve": False, "label": 0} | details
        self.request |= {"solve": solve, "rival": rival, "commands": [command] if kind else []}
        return self.take(self.session.answer(self.request))


def test_step_0_is_sent_before_any_solver_runs(monkeypatch):
    monkeypatch.delattr(Master, "solve")
    assert [node["kind"] for node in Client().reply["nodes"]] == ["start"]


def test_the_solver_runs_only_when_asked_and_nothing_is_sent_twice():
    client = Client()
    assert client.ask()["nodes"] == []
    sent = []
    while not client.reply["branches"][0]["done"]:
        sent += [field["id"] for field in client.ask(solve=True)["fields"]]
    assert len(sent) == len(set(sent)) > 5
    assert "setup" not in client.reply


def test_an_event_is_told_once():
    client = Client()
    assert [event["type"] for event in client.ask("add class")["events"]] == ["goto", "select"]
    assert client.ask()["events"] == []


def test_the_answer_to_a_dropped_word_has_the_solvers_first_step():
    client = Client()
    start = {"branch": client.playground.branch.id, "node": client.playground.node.id}
    move = {"type": "move", "words": WORDS, "label": 0, "solve": True, **start}
    moved, first, *_ = client.session.answer(client.request | {"commands": [move]})["nodes"]
    assert (moved["code"], first["parent"], first["kind"]) == (WORDS, moved["id"], "column")


@pytest.mark.parametrize(
    ("edit", "is_solved", "until"),
    [
        ({"type": "move", "words": WORDS}, False, "embedding"),
        ({"type": "paint", "points": [[0, 0]]}, False, "embedding"),
        ({"type": "move", "words": WORDS}, True, ""),
        ({"type": "pin"}, False, ""),
    ],
)
def test_redo_finishes_the_solve_that_undo_cut_short(edit, is_solved, until):
    client = Client()
    playground = client.playground

    def give(command, node):
        place = {"branch": playground.branch.id, "node": node.id, "solve": True, "label": 0}
        return client.session.answer(client.request | {"commands": [command | place]})["events"]

    give(edit, playground.node)
    playground.branch.advance(np.inf, StepKind.EMBEDDING)
    path = playground.branch.tip.path()
    solved = next(one for one in path if one.step.kind is StepKind.EMBEDDING)
    left = solved if is_solved else playground.node
    assert give({"type": "undo"}, left)[-1]["until"] == ""
    (goto,) = give({"type": "redo"}, playground.node)
    assert (goto["node"], goto["until"]) == (left.id, until)


@pytest.mark.parametrize("learner", ["linear", "rbf", "stumps", "trees"])
def test_a_dropped_word_reweights_the_old_f_at_once_and_still_ends_as_its_link_does(learner):
    client = Client(learner=learner)
    playground = client.playground
    playground.branch.advance(np.inf, StepKind.EMBEDDING)
    old = playground.branch.tip
    words = (old.step.model.code + np.eye(4, 1) * [0.5, -0.4]).round(3).tolist()
    move = {"words": words, "label": 0, "branch": playground.branch.id, "node": old.id}
    client.session.answer(client.request | {"commands": [move | {"type": "move", "solve": True}]})

    first = playground.branch.tip
    before, model = first.parent.step.model, first.step.model
    assert (first.parent.edit, first.step.kind) == ("moved", StepKind.REWEIGHTED)
    assert model.code.tolist() == words
    assert {*model.batches} <= {Constant(), *before.batches}
    rows = playground.scene.rows.keeping(~playground.scene.rows.held_out)
    costs = [oracle.objective(one, rows.X, rows.labels, 1) for one in (before, model)]
    assert costs[0] > costs[1] == pytest.approx(first.step.objective.total)

    linked = Playground(read_link(write_link(playground.scene))[0])
    for branch in (playground.branch, linked.branch):
        branch.advance(np.inf, StepKind.EMBEDDING)
    assert playground.branch.tip.step.objective == linked.branch.tip.step.objective


def test_an_f_that_has_settled_under_the_hand_is_not_reweighted_and_a_rise_is_explained():
    client = Client(data="nine", rows="360")
    playground = client.playground
    playground.branch.advance(np.inf, StepKind.EMBEDDING)
    playground.node = playground.branch.tip
    words = playground.node.step.model.code + np.eye(9, 1, -1) * [-1, 3]
    for _ in range(20):
        playground.hold_words(words)
    playground.move_words(words, "")
    assert not playground.branch.reweight_old_embedding(playground.tree.problem)
    playground.branch.advance(np.inf, StepKind.EMBEDDING)
    dropped, solved = client.ask()["nodes"][-2:]
    assert sum(solved["objective"]) > sum(dropped["objective"])
    assert "costs more than the old one" in solved["sentence"]


def test_old_branches_are_dropped_but_the_first_stays():
    client = Client()
    for _ in range(MAX_BRANCHES + 3):
        client.ask("move", words=WORDS)
        client.ask(solve="embedding")
    labels = [branch["label"] for branch in client.reply["branches"]]
    assert labels == ["First run"] + ["Moved A"] * (MAX_BRANCHES - 1)


def test_every_field_is_sent_however_many_branches_have_come_and_gone():
    """Each branch has its own `Constant`, equal to the others, and old branches are forgotten."""
    client = Client(learner="linear", distance="euclidean")
    start = {"branch": client.playground.branch.id, "node": client.playground.node.id}
    for drag in range(2 * MAX_BRANCHES):
        client.ask("move", words=[[1 + drag / 10, 0], *WORDS[1:]], **start)
        client.request["branch"] = client.playground.branch.id
        client.ask(solve="embedding")
        gc.collect()
    assert len(client.reply["branches"]) == MAX_BRANCHES


def test_messages_are_as_declared():
    def checked(message):
        return TypeAdapter(Reply).validate_python(message, strict=True, extra="forbid")

    client = Client()
    assert "setup" in checked(client.reply)
    assert checked(client.ask("add class"))["events"]
    assert any("evidence" in node for node in checked(client.ask(solve=True))["nodes"])
    held = {"node": client.playground.node.id, "words": [*WORDS, [2, 2]]}
    assert checked(client.session.answer(client.request | {"held": held}))["held"]["fields"]
    assert (
        "ungraded" in checked(MissingSession(Scene.preset(FIGURE_2)).answer(FIRST_REQUEST))["setup"]
    )


def test_the_browsers_pure_parts():
    if shutil.which("node") is None and not os.environ.get("CI"):
        pytest.skip("Node.js is not on PATH.")
    files = sorted(Path(__file__).parent.glob("web/*.test.mjs"))
    ran = subprocess.run(["node", "--test", *files], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


@pytest.mark.parametrize(
    ("kind", "details", "message"),
    [
        ("move", {"words": [[1, 0]]}, "4 words of 2 numbers"),
        ("paint", {"points": [[0, 0]] * 10_000}, "at most 10,000 rows"),
        ("rename", {"name": " "}, "1 to 40"),
        ("remove class", {"label": 7}, "no longer exists"),
    ],
)
def test_a_bad_command_is_explained_and_changes_nothing(kind, details, message):
    client = Client()
    scene = client.playground.scene
    assert message in client.ask(kind, **details)["events"][0]["text"]
    assert client.playground.scene is scene


def test_a_failed_program_ends_the_branch_with_its_message(monkeypatch):
    def fail(self):
        raise SolverError("The program", "no luck")

    monkeypatch.setattr(Master, "solve", fail)
    (branch,) = Client().ask(solve=True)["branches"]
    assert branch["done"]
    assert "no luck" in branch["error"]


def test_settings_keep_the_users_work_and_undo_restores_what_they_replace():
    client = Client()
    playground = client.playground
    client.ask("move", words=WORDS)
    client.ask("paint", points=[[0, 0], [9, 9]])
    for values in ({"C": 3.0}, {"learner": "linear"}, {"seed": 5}):
        client.session.change_settings(values)
    assert (len(playground.scene.rows.X), playground.scene.words.tolist()) == (61, WORDS)
    client.session.change_settings({"data": "iris"})
    assert playground.scene.words is None
    assert playground.scene.settings.learner == "linear"
    client.ask("undo")
    assert (len(playground.scene.rows.X), playground.scene.words.tolist()) == (61, WORDS)


def test_another_slice_keeps_the_run():
    client = Client(data="iris")
    client.ask(solve="embedding")
    tip = client.reply["branches"][0]["tip"]
    client.session.change_settings({"across": 3})
    assert client.ask()["setup"]["titles"] == ["petal length (cm)", "sepal length (cm)"]
    client.session.change_settings({"up": 4})
    reply = client.ask()
    assert reply["setup"]["titles"] == ["petal length (cm)", "petal width (cm)"]
    assert reply["nodes"][-1]["id"] == tip


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_any_walk_through_the_controls_gives_a_reply(seed, monkeypatch):
    monkeypatch.setattr("polycode.stage.session.SLICE_SECONDS", 0.03)
    rng = np.random.default_rng(seed)
    client = Client(rows="40")

    def pick(choices):
        return choices[rng.integers(len(choices))]

    for _ in range(40):
        scene, tree = client.playground.scene, client.playground.tree
        shape = (scene.rows.n_classes, scene.settings.length)
        branch = pick(tree.branches)
        place = {"branch": branch.id, "node": pick([branch.id, branch.tip.id])}
        if rng.random() < 0.3:
            name = pick(
                [
                    name
                    for name in scene.source.settings
                    if name not in ("rows", "classes", "length")
                ]
            )
            allowed = SETTINGS[name].allowed
            ends = (allowed.low, allowed.high) if isinstance(allowed, Between) else [*allowed]
            client.session.change_settings({name: pick(ends)})
        else:
            client.ask(
                pick(
                    [
                        "move",
                        "move",
                        "pin",
                        "scramble",
                        "mark",
                        "code step",
                        "refine",
                        "paint",
                        "erase",
                        "add class",
                        "remove class",
                        "undo",
                        "redo",
                        "save",
                    ]
                ),
                words=(pick([0, 1e-6, 1, 1, 300]) * rng.uniform(-3, 3, shape)).tolist(),
                points=rng.uniform(-4, 4, (5, 2)).tolist(),
                radii=[pick([0.5, 9])] * 2,
                view={"low": [-5, -5], "high": [5, 5]},
                label=int(rng.integers(shape[0])),
                **place,
            )
        client.ask()
        client.request |= {"branch": client.playground.branch.id}
        branches = client.ask(solve=True)["branches"]
        assert 1 <= len(branches) <= MAX_BRANCHES


def test_visitors_share_a_run_only_if_all_that_it_depends_on_is_equal():
    scene = read_link({"data": "blobs", "rows": "70", "learner": "linear"})[0]
    first, second = Playground(scene), Playground(replace(scene))
    second.branch.grow()
    first.branch.advance(np.inf)
    assert second.branch.tip.step is first.branch.tip.path()[1].step
    second.branch.advance(np.inf)
    assert second.branch.tip.step is first.branch.tip.step

    moved = replace(scene.rows, X=scene.rows.X + np.eye(70, 2))
    relabelled = replace(scene.rows, labels=scene.rows.labels[::-1])
    others = [replace(scene, rows=rows) for rows in (moved, relabelled)]
    others += [scene.with_words(WORDS), scene.with_pins([0]), scene.changed({"rescale": False})]
    assert not any(Playground(other).branch.run is first.branch.run for other in others)
    run = weakref.ref(first.branch.run)
    del first, second
    assert run() is None


def test_a_shared_model_is_sampled_once_for_each_view(monkeypatch):
    playground = Playground(read_link({"data": "blobs", "rows": "70", "solver": "joint"})[0])
    playground.branch.advance(np.inf)
    model, rows = playground.branch.tip.step.model, playground.scene.rows
    sampled, embed = [], Model.embed
    monkeypatch.setattr(Model, "embed", lambda self, X: sampled.append(self) or embed(self, X))

    def samples(rows):
        encoder = Encoder(rows, input_plane(rows), playground.tree.problem.preferences)
        return encoder.aside(model)["samples"]

    assert samples(rows) == samples(replace(rows))
    assert len(sampled) == 1
    assert samples(replace(rows, X=rows.X + np.eye(70, 2))) != samples(rows)
    assert [one.weights is model.weights for one in sampled] == [True, True]


def test_moving_a_word_does_not_send_the_same_f_again():
    client = Client(solver="joint", learner="rbf")
    client.playground.branch.advance(np.inf, StepKind.EMBEDDING)
    solved = client.ask()["nodes"][-1]
    reply = client.ask("move", words=WORDS)
    assert (reply["fields"], reply["nodes"][0]["fields"]) == ([], solved["fields"])


def test_the_stage_has_one_palette_and_shares_it_with_the_charts():
    colours = {
        path.name: re.findall(r"#[0-9a-f]{6}\b", path.read_text("utf-8"))
        for path in WEB.rglob("*.js")
    }
    shared = [*SIGNS, NEUTRAL, *(class_style(number)["colour"] for number in (0, 1, 5))]
    shared.append(CHANGES[0])
    palette = colours.pop("palette.js")
    assert (palette[:7], palette[-3:]) == (shared, [*STEP_COLOURS.values()])
    assert not any(colours.values())


def test_undo_after_a_code_step_takes_back_that_step_alone():
    client = Client()
    client.ask("move", words=WORDS)
    playground = client.playground
    playground.branch.advance(np.inf)
    path = playground.branch.tip.path()
    moved = next(node for node in path if node.step.kind == "code")
    client.ask()
    client.ask("undo", branch=playground.branch.id, node=moved.id)
    assert playground.node is moved.parent
    assert playground.node.step.model.code.tolist() == playground.scene.words.tolist() == WORDS
    client.ask("undo", branch=playground.branch.id, node=playground.node.id)
    assert playground.scene.words is None


def test_what_a_setting_replaces_is_named():
    client = Client()
    client.ask("move", words=WORDS)
    client.session.change_settings({"length": 3})
    said = [event.get("text", "") for event in client.ask()["events"]]
    assert "That replaced the code words that you had placed. Undo takes you back." in said


def test_a_missing_class_link_with_a_dragged_word_shows_that_word():
    sender = MissingSession(Scene.preset(FIGURE_2))
    sender.playground.move_words(WORDS, "")
    sender.playground.branch.advance(np.inf, StepKind.EMBEDDING)
    receiver = MissingSession(read_link(write_link(sender.playground.scene), FIGURE_2)[0])
    assert receiver.answer(FIRST_REQUEST)["events"][-1]["until"] == "embedding"
    sent, got = (one.playground.branch.tip.step for one in (sender, receiver))
    assert got.model.code.tolist() == WORDS
    assert got.objective.total == pytest.approx(sent.objective.total, rel=2e-3)
