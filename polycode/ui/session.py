"""The server's half of the conversation with one stage. `web/channel.js` is the other.

The browser asks and the server answers. The solver runs only while a request is being answered,
for a short slice of time, so there is no worker to pause, or to outlive a closed tab. Streamlit
may drop or repeat a message, so each request repeats its unanswered commands and says what the
browser holds, and answering the same request twice does no harm.
"""

from __future__ import annotations

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from polycode.data.errors import DataError
from polycode.data.toys import on_canvas
from polycode.figures.planes import InputPlane, input_plane
from polycode.solver.steps import StepKind
from polycode.storage.scene import Scene
from polycode.storage.scene_file import write_scene
from polycode.ui.commands import apply_command
from polycode.ui.playground import Playground
from polycode.ui.standalone import standalone_page
from polycode.ui.wire import Encoder, Json

SLICE_SECONDS = 0.3
# Most scenes that open solved are done within this, and so reach the browser whole.
_FIRST_SLICE_SECONDS = 0.6


class StageSession:
    """If `solved`, the stage opens at the end of the run, and again after each new setting."""

    # Which of the arrangements in web/stage.js the stage takes.
    layout = "playground"

    def __init__(
        self, scene: Scene, *, until: str = "", autoplay: bool = False, solved: bool = False
    ) -> None:
        self.playground = Playground(scene)
        # Streamlit starts a new run of the script without waiting for the last to end.
        self._lock = threading.RLock()
        self.id = uuid.uuid4().hex
        self._client: str | None = None
        self._answered = self._commands_done = self._n_events = 0
        self._events: list[Json] = []
        self._view: tuple[object, ...] = ()
        self._kept: Scene | None = None
        self._solved = solved
        if solved:
            self._show_solution()
        else:
            self._send_cursor(until, play=autoplay)

    def set_options(self, values: dict[str, Any]) -> None:
        with self._lock:
            tree = self.playground.tree
            self.playground.set_options(values)
            if self.playground.tree is not tree:
                self._follow_new_run("" if values.keys() & {"data", "code", "length"} else "resume")

    def open(self, scene: Scene, until: str = "") -> None:
        with self._lock:
            self.playground.open(scene)
            self._follow_new_run(until)

    def _follow_new_run(self, until: str) -> None:
        if self._solved:
            self._show_solution()
        else:
            self._send_cursor(until)

    def _show_solution(self) -> None:
        self.playground.branch.advance(_FIRST_SLICE_SECONDS)
        self._send_cursor("stopped")

    @contextmanager
    def acting(self) -> Iterator[Playground]:
        """Edit as the user would. The stage follows."""
        with self._lock:
            yield self.playground
            self._send_cursor("")

    def play(self, pace: str, column: int | None = None) -> None:
        """Have the stage play to the end, or to that column. Asked again, it jumps there."""
        with self._lock:
            self._send_cursor("stopped", pace=pace, column=column)

    def restore(self) -> None:
        """Ask the tab for the edited scene that it kept before it was reloaded."""
        self._emit("restore")

    def complain(self, message: str) -> None:
        self._emit("message", text=message)

    def receive(self, request: Json) -> None:
        """Carry out a request's new commands, and give the solver its slice of time."""
        with self._lock:
            if request["session"] != self.id:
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

            wanted = request["solve"]
            if self._cursor_is_ahead():
                # Solving now, unasked, saves a round trip after a word is dropped.
                wanted = (
                    any(event.get("until") == "embedding" for event in self._events) and "embedding"
                )
            else:
                self.playground.visit(request["branch"], request["node"])
            if wanted:
                until = StepKind.EMBEDDING if wanted == "embedding" else None
                self.playground.branch.advance(SLICE_SECONDS, until)

    def reply(self, request: Json | None) -> Json:
        """Whatever the browser lacks, going by its last request."""
        with self._lock:
            self._refresh_view()
            scene = self.playground.scene
            if scene.edited and scene is not self._kept:
                self._kept = scene
                self._emit("keep", text=write_scene(scene))
            current = request is not None and request["view"] == self._view_name
            return self._state(request["have"] if request and current else None) | {
                "session": self.id,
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
        state |= {"view": self._view_name, "layout": self.layout}
        state["branches"] = [
            {"id": b.id, "label": b.label, "tip": b.tip.id, "done": not b.steps, "error": b.error}
            for b in playground.tree.branches
        ]
        if have is None:
            state["setup"] = self._setup()
            # A stage that is mounted anew, after a visit to another page, resumes from here.
            state["cursor"] = {"branch": playground.branch.id, "node": playground.node.id}
        return state

    def _setup(self) -> Json:
        playground = self.playground
        return self._encoder.setup(playground.tree.start) | {
            "paintable": on_canvas(playground.scene.rows),
            "canLearn": playground.can_learn,
            "learnCode": playground.scene.options.learn_code,
        }

    def _plane(self) -> InputPlane:
        rows, options = self.playground.scene.rows, self.playground.scene.options
        features = (options.across - 1, options.up - 1)
        sliced = len({*features} & {*range(rows.X.shape[1])}) == 2
        return input_plane(rows, features if sliced else None)

    def _refresh_view(self) -> None:
        playground = self.playground
        rows, options = playground.scene.rows, playground.scene.options
        view = (playground.tree, rows, options.across, options.up)
        if view != self._view:
            self._encoder = Encoder(rows, self._plane(), playground.tree.problem.preferences)
            self._view, self._view_name = view, uuid.uuid4().hex

    def _obey(self, command: Json) -> None:
        playground = self.playground
        if not self._cursor_is_ahead():
            playground.visit(command["branch"], command["node"])
        if command["type"] == "save":
            self._emit(
                "file", name="polycode-scene.json", text=write_scene(playground.scene_here())
            )
        elif command["type"] == "export":
            self._emit("file", name="polycode-run.html", text=self.page())
        else:
            before = (playground.tree, playground.branch)
            until = apply_command(playground, command)
            if (playground.tree, playground.branch) != before:
                self._send_cursor(until)
            if command["type"] == "add class":
                self._emit("select", label=playground.scene.rows.n_classes - 1)

    def _cursor_is_ahead(self) -> bool:
        """Whether the browser has yet to follow a move of the cursor."""
        return any(event["type"] == "goto" for event in self._events)

    def page(self, title: str = "A polycode run", appendix: str = "") -> str:
        """The steps so far as a page that needs no server. `appendix` is trusted HTML."""
        with self._lock:
            self._refresh_view()
            state, scene = self._state(None), self.playground.scene
            state["branches"] = [branch | {"done": True} for branch in state["branches"]]
            until = "stopped" if scene.opens_solved else ""
            goto = {"id": 1, "type": "goto", "branch": self.playground.branch.id, "until": until}
            state |= {"session": self.id, "events": [goto]}
            return standalone_page(state, title, scene.summary(), appendix)

    def _send_cursor(self, until: str, **how: Any) -> None:
        branch, node = self.playground.branch, self.playground.node
        self._emit("goto", branch=branch.id, node=node.id, until=until, **how)

    def _emit(self, kind: str, **details: Any) -> None:
        self._n_events += 1
        self._events = [*self._events, {"id": self._n_events, "type": kind, **details}]
