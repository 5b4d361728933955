"""The server's half of the conversation with one stage. `web/core/stage.js` is the other.

The browser asks and the server answers. The solver runs only while a request is being answered,
for a short slice of time, so there is no worker to pause, or to outlive a closed tab.
"""

from __future__ import annotations

import base64
import math
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode
from weakref import WeakSet

from polycode.data.errors import DataError
from polycode.data.reading.own_files import own_kind
from polycode.plot.planes import InputPlane, scene_plane
from polycode.scenes.link import write_link
from polycode.scenes.scene import Scene
from polycode.scenes.sources import OWN_DATA
from polycode.solver.steps import StepKind
from polycode.stage.commands import apply_command
from polycode.stage.export import standalone_page
from polycode.stage.messages import (
    Command,
    FigureCommand,
    GotoEvent,
    HeldWords,
    LinkEvent,
    Reply,
    Request,
    RivalName,
    SetupMessage,
    SlideCommand,
    StageEvent,
    Until,
)
from polycode.stage.playground import Playground
from polycode.stage.run_tree import Branch, Node
from polycode.stage.wire import Encoder

if TYPE_CHECKING:
    from polycode.scenes.step_file import StepRecord
    from polycode.stage.rivals import Rivals

# Drawing each reply takes time from the solver, so there are few while the user waits for a result.
SLICE_SECONDS = 0.3
# Steps that are solved in advance must not hold up an edit.
_AHEAD_SLICE_SECONDS = 0.1
# The answer to an edit holds little more than a step, so that the picture responds at once.
_EDIT_SLICE_SECONDS = 0.005
# Most scenes that open solved are done within this, and so reach the browser whole.
_FIRST_SLICE_SECONDS = 0.6
# Of a stage that holds nothing yet.
FIRST_REQUEST = Request(commands=[], view=None, have=None, branch=None, node=None, solve=False)


class StageSession:
    """If `solved`, the stage opens at the end of the run, and again after each new setting."""

    # Which of the layouts in web/layouts/all.js the stage takes.
    layout = "playground"

    def __init__(self, scene: Scene, *, until: Until = "", solved: bool = False) -> None:
        self.playground = Playground(scene)
        # The page changes settings in one thread, while another answers the stage.
        self._lock = threading.RLock()
        self._events: list[StageEvent] = []
        self._view: tuple[object, ...] = ()
        self._rivals: dict[tuple[object, ...], Rivals] = {}
        # A model or a lesson that was given in place of a scene, for the host to deal with.
        self.stray_file: bytes | None = None
        # Likewise, the wishes to keep a step as a slide.
        self.wanted_slides: list[tuple[Playground, SlideCommand]] = []
        # If this is set, each new setting's run goes that far by itself.
        self.rests_at: Until | None = None
        self._solved = solved
        # Those that began with an edit after which f was to be learned again.
        self._relearning: WeakSet[Branch] = WeakSet()
        self._follow_new_run(until)

    def change_settings(self, values: dict[str, Any]) -> None:
        with self._lock:
            tree, before = self.playground.tree, self.playground.scene
            self.playground.change_settings(values)
            if self.playground.tree is not tree:
                opening: Until = "embedding" if self.playground.scene.opens_learned else ""
                is_other = values.keys() & {"data", "code", "length"}
                self._follow_new_run(opening if is_other else "resume")
                self._say_what_was_replaced(before)

    def open(self, scene: Scene, until: Until = "") -> None:
        with self._lock:
            before = self.playground.scene
            self.playground.open(scene)
            self._follow_new_run(until)
            if scene.settings.data == OWN_DATA:
                self._say_what_was_replaced(before)

    def _follow_new_run(self, until: Until) -> None:
        playground = self.playground
        if self.rests_at is not None:
            until = self.rests_at
        elif self._solved:
            # Placed words are shown where they were placed, as they are after a drag.
            until = "stopped" if playground.scene.words is None else "embedding"
        self._head_start = until if self._solved or until == "embedding" else ""
        playground.words_were_placed = until in ("", "embedding")
        self._send_cursor(until)

    def _say_what_was_replaced(self, before: Scene) -> None:
        now = self.playground.scene
        were_placed = before.words is not None and before.words is not self.playground.dealt
        if before.edited and now.rows is not before.rows:
            lost = "your own points"
        elif before.fitted is not None and now.fitted is None:
            lost = "your fitted model"
        elif (were_placed and now.words is None) or (before.pins and not now.pins):
            lost = "the code words that you had placed"
        elif before.is_renamed and not now.is_renamed:
            lost = "the names that you had given"
        else:
            return
        self.complain(f"That replaced {lost}. Undo takes you back.")

    @contextmanager
    def acting(self) -> Iterator[Playground]:
        """Edit as the user would. The stage follows."""
        with self._lock:
            self._head_start = ""
            yield self.playground
            self._send_cursor("")

    def play(self, pace: str, column: int | None = None) -> None:
        """Have the stage play to the end, or to that column. Asked again, it jumps there."""
        with self._lock:
            self._events.append({**self._goto("stopped"), "pace": pace, "column": column})

    def complain(self, message: str) -> None:
        with self._lock:
            self._events.append({"type": "message", "text": message})

    def answer(self, request: Request) -> Reply:
        """Obey the commands, give the solver its slice of time, and send what the browser lacks."""
        with self._lock:
            for command in request["commands"]:
                try:
                    self._obey(command)
                except DataError as error:
                    self.complain(str(error))
            self._solve(request)
            self._refresh_view()
            reply = self._reply(request["have"] if request["view"] == self._view_name else None)
            self._events = []
            if (held := request.get("held")) and "setup" not in reply:
                # Words that are not allowed are refused when they are dropped.
                with suppress(DataError):
                    self._follow_hand(held, reply)
            if (rival := request.get("rival")) and "setup" not in reply:
                self._fit_rival(rival, reply)
            return reply

    def _follow_hand(self, words: HeldWords, reply: Reply) -> None:
        playground = self.playground
        playground.visit(playground.branch.id, words["node"])
        held = playground.hold_words(words["words"])
        (step,), fields = self._encoder.steps([held.latest], playground.tree.nodes())
        reply["held"] = {"step": step, "isSettled": held.is_settled, **fields}

    def _fit_rival(self, name: RivalName, reply: Reply) -> None:
        if rivals := self._rivals_here():
            reply["rivalProgress"] = rivals.advance(name, SLICE_SECONDS)
            if name in rivals.verdicts:
                reply["rivals"] = [rivals.message(name)]

    def _rivals_key(self) -> tuple[object, ...]:
        rows, settings = self.playground.scene.rows, self.playground.scene.settings
        return rows, settings.learner, settings.seed, settings.across, settings.up

    def _rivals_here(self) -> Rivals | None:
        """They know nothing of the code, and so outlast its edits. They cannot learn grades."""
        # Its libraries are slow to load, and the first picture should not wait for them.
        from polycode.stage.rivals import Rivals

        scene, key = self.playground.scene, self._rivals_key()
        if scene.rows.grades is not None or not scene.can_learn:
            return None
        if key not in self._rivals:
            grid, settings = self._plane().grid(), scene.settings
            self._rivals = {key: Rivals(scene.rows, grid, settings.learner, settings.seed)}
        return self._rivals[key]

    def _solve(self, request: Request) -> None:
        playground, moves = self.playground, self._unfollowed_moves()
        if self._head_start:
            stop = StepKind.EMBEDDING if self._head_start == "embedding" else None
            playground.branch.advance(_FIRST_SLICE_SECONDS, stop)
            self._head_start = ""
        elif moves:
            # Solving now, unasked, saves a round trip after a word is dropped.
            branch, is_awaited = playground.branch, moves[-1]["until"] == "embedding"
            if is_awaited and not branch.reweight_old_embedding(playground.tree.problem):
                branch.advance(_EDIT_SLICE_SECONDS, StepKind.EMBEDDING)
        elif request["view"] is not None:
            playground.visit(request["branch"], request["node"])
            if wanted := request["solve"]:
                until = StepKind.EMBEDDING if wanted == "embedding" else None
                seconds = _AHEAD_SLICE_SECONDS if wanted == "ahead" else SLICE_SECONDS
                playground.branch.advance(seconds, until)

    def _reply(self, have: int | None) -> Reply:
        nodes, newest = self.playground.tree.nodes(), -1 if have is None else have
        new = [node for node in nodes if node.id > newest]
        reply = self._message(self._encoder, self._view_name, new, nodes[: len(nodes) - len(new)])
        if have is None:
            reply["setup"] = self._setup(self._encoder)
        return reply

    def _message(self, encoder: Encoder, view: str, new: list[Node], held: list[Node]) -> Reply:
        playground, (steps, fields) = self.playground, encoder.steps(new, held)
        return {
            "layout": self.layout,
            "view": view,
            # A stage that is mounted anew, after a visit to another page, resumes from here.
            "cursor": {"branch": playground.branch.id, "node": playground.node.id},
            "nodes": steps,
            **fields,
            "branches": [
                {
                    "id": b.id,
                    "label": b.label,
                    "tip": b.tip.id,
                    "done": not b.steps,
                    "error": b.error,
                }
                for b in playground.tree.branches
            ],
            "events": self._events,
            "canUndo": bool(playground.past),
            "canRedo": bool(playground.future),
        }

    def _setup(self, encoder: Encoder) -> SetupMessage:
        return encoder.setup(self.playground.scene, self.playground.tree)

    def _plane(self) -> InputPlane:
        return scene_plane(self.playground.scene)

    def _refresh_view(self) -> None:
        playground = self.playground
        rows, settings = playground.scene.rows, playground.scene.settings
        view = (playground.tree, rows, settings.across, settings.up)
        if view != self._view:
            self._encoder = Encoder(rows, self._plane(), playground.tree.problem.preferences)
            self._view, self._view_name = view, uuid.uuid4().hex

    def _obey(self, command: Command) -> None:
        playground = self.playground
        if not self._unfollowed_moves():
            playground.visit(command["branch"], command["node"])
        if command["type"] == "save":
            self._send_file("polycode-scene.json", _scene_text(playground.scene_here()).encode())
        elif command["type"] == "export":
            self._send_file("polycode-run.html", self.page().encode())
        elif command["type"] == "figure" or command["type"] == "save step":
            self._send_figure(command)
        elif command["type"] == "link":
            self._events.append(self._link_here())
        elif command["type"] == "open" and own_kind(raw := command["bytes"].encode("latin-1")) in (
            "model",
            "lesson",
        ):
            self.stray_file = raw
        elif command["type"] == "slide":
            self.wanted_slides.append((playground.snapshot(), command))
        elif command["type"] == "settings":
            self.change_settings(command["values"])
        else:
            before = (playground.tree, playground.branch, playground.node)
            until = apply_command(playground, command, self.complain)
            if (playground.tree, playground.branch, playground.node) != before:
                if command["type"] not in ("undo", "redo"):
                    playground.words_were_placed = until in ("", "embedding")
                if until == "embedding":
                    self._relearning.add(playground.branch)
                elif command["type"] == "redo" and command["solve"] and self._was_cut_short():
                    until = "embedding"
                self._send_cursor(until)
            if command["type"] == "add class":
                self._events.append(
                    {"type": "select", "label": playground.scene.rows.n_classes - 1}
                )

    def _was_cut_short(self) -> bool:
        """Whether the cursor is between an edit and the f that was to be learned for it."""
        branch, path = self.playground.branch, self.playground.node.path()
        kinds = {node.step.kind for node in path if node.id >= branch.id}
        return branch in self._relearning and bool(kinds) and StepKind.EMBEDDING not in kinds

    def _send_figure(self, command: FigureCommand) -> None:
        # Plotly is slow to load, and the first picture should not wait for it.
        from polycode.scenes.step_file import write_step
        from polycode.stage.figures import STEP_FILE, figure_event

        record = self._record(command.get("rival"))
        if command["type"] == "figure":
            self._events.append(figure_event(record, command["options"]))
        else:
            self._send_file(STEP_FILE, write_step(record).encode())

    def _record(self, rival: RivalName | None) -> StepRecord:
        from polycode.stage.figures import record_of

        fits = self._rivals.get(self._rivals_key())
        return record_of(self.playground, fits.record(rival) if fits and rival else None)

    def _link_here(self) -> LinkEvent:
        playground = self.playground
        is_as_opened = (
            self._solved
            and playground.scene.words is None
            and playground.node.step.kind is StepKind.STOPPED
        )
        scene = playground.scene if is_as_opened else playground.scene_here()
        if scene.words is not None:
            scene = scene.with_words(scene.words.round(6))
        link = write_link(scene)
        if "edited" not in link:
            note = "This link opens these settings and code words."
            return {"type": "link", "query": urlencode(link), "note": note}
        if scene.edited:
            misfit = "Your own points do"
        else:
            misfit = "So long a code does" if scene.fitted is None else "A fitted model does"
        note = f"{misfit} not fit in a link. Save the scene, and send that file."
        return {"type": "link", "query": None, "note": note}

    def _send_file(self, name: str, content: bytes) -> None:
        self._events.append(
            {"type": "file", "name": name, "content": base64.b64encode(content).decode()}
        )

    def _unfollowed_moves(self) -> list[GotoEvent]:
        """While there are any, the browser's cursor is behind ours."""
        return [event for event in self._events if event["type"] == "goto"]

    def page(self, title: str = "A polycode run", appendix: str = "") -> str:
        """The steps so far as a page that needs no server. `appendix` is trusted HTML."""
        with self._lock:
            seen, scene = self._rivals.get(self._rivals_key()), self.playground.scene
            run = self.whole_run(rivals=[*seen.verdicts] if seen else [])
            start = self._goto("stopped" if scene.source.opens_solved else "")
            run["events"] = [{**start, "node": None}]
            return standalone_page(run, title, scene.summary(), appendix)

    def whole_run(self, *, is_still: bool = False, rivals: Sequence[RivalName] = ()) -> Reply:
        """The steps so far, for a browser that will hear nothing more.

        A still has only the step on show.
        """
        with self._lock:
            playground = self.playground
            rows, preferences = playground.scene.rows, playground.tree.problem.preferences
            encoder = Encoder(rows, self._plane(), preferences)
            nodes = [playground.node] if is_still else playground.tree.nodes()
            run = self._message(encoder, uuid.uuid4().hex, nodes, [])
            run["setup"] = self._setup(encoder)
            if rivals and (fits := self._rivals_here()):
                for name in rivals:
                    fits.advance(name, math.inf)
                run["rivals"] = [fits.message(name) for name in rivals]
            if is_still:
                run["branches"] = [
                    branch | {"tip": playground.node.id}
                    for branch in run["branches"]
                    if branch["id"] == playground.branch.id
                ]
            for branch in run["branches"]:
                branch["done"] = True
            return run | {"events": [], "canUndo": False, "canRedo": False}

    def _send_cursor(self, until: Until) -> None:
        self._events.append(self._goto(until))

    def _goto(self, until: Until) -> GotoEvent:
        branch, node = self.playground.branch, self.playground.node
        return {"type": "goto", "branch": branch.id, "node": node.id, "until": until}


def _scene_text(scene: Scene) -> str:
    # Its libraries are slow to load, and the first picture should not wait for them.
    from polycode.scenes.scene_file import write_scene

    return write_scene(scene)
