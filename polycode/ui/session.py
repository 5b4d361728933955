"""The server's half of the conversation with one stage. `web/channel.js` is the other.

The browser asks and the server answers. The solver runs only while a request is being answered,
for a short slice of time, so there is no worker to pause, or to outlive a closed tab. Streamlit
may drop or repeat a message, so each request repeats its unanswered commands and says what the
browser holds, and answering the same request twice does no harm.
"""

from __future__ import annotations

import threading
import time
import uuid
from dataclasses import replace
from typing import Any

from polycode.data.brush import erased, painted
from polycode.data.dataset import DataError
from polycode.data.toys import on_canvas
from polycode.figures.planes import input_plane
from polycode.solver.steps import StepKind
from polycode.storage.scene import Scene
from polycode.storage.scene_file import read_scene, write_scene
from polycode.ui.playground import Playground
from polycode.ui.run_tree import Branch, Node
from polycode.ui.standalone import standalone_page
from polycode.ui.wire import Encoder, Json

SLICE_SECONDS = 0.3


class StageSession:
    def __init__(self, scene: Scene, *, autoplay: bool = False) -> None:
        self.playground = Playground(scene)
        # Streamlit starts a new run of the script without waiting for the last to end.
        self.lock = threading.RLock()
        self._id = uuid.uuid4().hex
        self._client: str | None = None
        self._answered = self._commands_done = self._n_events = 0
        self._events: list[Json] = []
        self._view: tuple[object, ...] = ()
        self._go_to(self.playground.tree.branches[0], solve=scene.words is not None, play=autoplay)

    def set_options(self, values: dict[str, Any]) -> None:
        with self.lock:
            tree = self.playground.tree
            self.playground.set_options(values)
            if self.playground.tree is not tree:
                self._go_to(self.playground.tree.branches[0])

    def complain(self, message: str) -> None:
        self._emit("message", text=message)

    def receive(self, request: Json) -> None:
        """Carry out a request's new commands, and give the solver its slice of time."""
        with self.lock:
            if request["session"] != self._id:
                return
            if request["client"] != self._client:
                self._client, self._answered, self._commands_done = request["client"], 0, 0
            if request["number"] <= self._answered:
                return
            self._answered = request["number"]
            self._events = [event for event in self._events if event["id"] > request["seen"]]
            commands = [c for c in request["commands"] if c["number"] > self._commands_done]
            for command in commands:
                self._commands_done = command["number"]
                try:
                    self._obey(command)
                except DataError as error:
                    self.complain(str(error))

            tree = self.playground.tree
            moves = [event for event in self._events if event["type"] == "goto"]
            if moves and moves[-1]["solve"] and commands:
                _advance(tree.branch(moves[-1]["branch"]), until_solved=True)
            elif request["solve"] and not moves:
                _advance(
                    tree.branch(request["branch"]), until_solved=request["solve"] == "embedding"
                )

    def reply(self, request: Json | None) -> Json:
        """Whatever the browser lacks, going by its last request."""
        with self.lock:
            self._refresh_view()
            current = request is not None and request["view"] == self._view_name
            return self._state(request["have"] if request and current else None) | {
                "session": self._id,
                "client": self._client,
                "answers": self._answered,
                "commandsDone": self._commands_done,
                "events": self._events,
                "canUndo": bool(self.playground.past),
                "canRedo": bool(self.playground.future),
            }

    def _state(self, have: int | None) -> Json:
        playground, newest = self.playground, -1 if have is None else have
        nodes = playground.tree.nodes()
        new = [node for node in nodes if node.id > newest]
        state = self._encoder.steps(new, held=nodes[: len(nodes) - len(new)])
        state["view"] = self._view_name
        state["branches"] = [
            {"id": b.id, "label": b.label, "tip": b.tip.id, "done": not b.steps, "error": b.error}
            for b in playground.tree.branches
        ]
        if have is None:
            state["setup"] = self._encoder.setup(playground.start) | {
                "paintable": on_canvas(playground.scene.rows),
                "canLearn": playground.can_learn,
                "learnCode": playground.scene.options.learn_code,
            }
        return state

    def _refresh_view(self) -> None:
        playground = self.playground
        rows, options = playground.scene.rows, playground.scene.options
        view = (playground.tree, rows, options.across, options.up)
        if view != self._view:
            features = (options.across - 1, options.up - 1)
            sliced = len({*features} & {*range(rows.X.shape[1])}) == 2
            plane = input_plane(rows, features if sliced else None)
            self._encoder = Encoder(rows, plane, playground.problem.preferences)
            self._view, self._view_name = view, uuid.uuid4().hex

    def _obey(self, command: Json) -> None:
        playground = self.playground
        tree, rows = playground.tree, playground.scene.rows
        node, solve = tree.node(command["node"]), command["solve"]
        label = command.get("label", 0)
        if label not in range(rows.n_classes):
            raise DataError("That class no longer exists.")
        name, branch = rows.class_names[label], None
        match command["type"]:
            case "move":
                branch = playground.move_words(node, command["words"], f"Moved {name}")
            case "pin":
                pinned = label not in node.pins
                verb = "Pinned" if pinned else "Unpinned"
                branch = playground.pin(node, [*{*node.pins} ^ {label}], f"{verb} {name}")
                solve = False
            case "code step":
                self._go_to(playground.code_step(node), solve=False, until="code")
            case "paint":
                playground.edit_rows(node, painted(rows, command["points"], label))
            case "erase":
                rest = erased(rows, command["points"], command["radius"])
                if len(rest.X) < len(rows.X):
                    playground.edit_rows(node, rest)
            case "add class":
                playground.add_class()
                self._emit("select", label=rows.n_classes)
            case "remove class":
                playground.remove_class(label)
            case "rename":
                playground.rename_class(label, command["name"])
            case "undo":
                playground.undo()
            case "redo":
                playground.redo()
            case "open":
                playground.open(read_scene(command["bytes"].encode("latin-1")))
            case "save":
                self._emit("file", name="polycode-scene.json", text=write_scene(self._saved(node)))
            case "export":
                self._emit("file", name="polycode-run.html", text=self._page(command["branch"]))
        if playground.tree is not tree:
            branch = playground.tree.branches[0]
        if branch is not None:
            self._go_to(branch, solve=solve)

    def _saved(self, node: Node) -> Scene:
        scene = self.playground.scene_at(node)
        untouched = self.playground.scene.words is None and node.round == 0 and not node.edit
        return replace(scene, words=None) if untouched else scene

    def _page(self, branch_id: int) -> str:
        self._refresh_view()
        branch = self.playground.tree.branch(branch_id)
        start = {"id": 1, "type": "goto", "branch": branch.id, "node": None}
        state = self._state(None)
        finished = [shown | {"done": True} for shown in state["branches"]]
        return standalone_page(
            state | {"session": self._id, "branches": finished, "events": [start]}
        )

    def _go_to(
        self, branch: Branch, *, solve: bool = False, play: bool = False, until: str = ""
    ) -> None:
        """Put the cursor on the branch's newest step, and say where it should run to."""
        until = "embedding" if solve else until
        self._emit(
            "goto", branch=branch.id, node=branch.tip.id, solve=solve, until=until, play=play
        )

    def _emit(self, kind: str, **details: Any) -> None:
        self._n_events += 1
        self._events = [*self._events, {"id": self._n_events, "type": kind, **details}]


def _advance(branch: Branch, *, until_solved: bool) -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    while branch.steps is not None and time.monotonic() < deadline:
        branch.grow()
        if until_solved and branch.tip.step.kind is StepKind.EMBEDDING:
            break
