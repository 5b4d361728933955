"""Carries the stage's conversation over a notebook's connection. `web/hosts/widget.js` asks."""

from __future__ import annotations

from typing import Any

import anywidget

from polycode.notebook.estimator import estimator_at
from polycode.notebook.given_data import GivenData
from polycode.plot.script import plotly_module
from polycode.scenes.scene import Scene
from polycode.solver.steps import StepKind
from polycode.stage.bundle import bundle
from polycode.stage.display_mode import DisplayMode
from polycode.stage.session import StageSession
from polycode.stage.setting_controls import control_message

_SETTINGS = ("code", "length", "learner", "C", "distance")
# These lead to the app, or would bring in other data than the user's.
_MODE = DisplayMode(frozenset({"linking", "slide", "open"}), in_notebook=True)


class StageWidget(anywidget.AnyWidget):
    """What `polycode.explore` returns."""

    _esm = bundle("widget.js") + "\nexport default { render };"

    def __init__(self, scene: Scene, data: GivenData) -> None:
        super().__init__()
        self._session, self._data = StageSession(scene), data
        # A cell can read the model before any browser has asked for a step.
        with self._session.acting() as playground:
            branch = playground.branch
            while branch.steps is not None and branch.tip.step.kind is not StepKind.EMBEDDING:
                branch.grow()
            playground.node = branch.tip
        # Of the views of this widget, the one that was touched last. The others follow it.
        self._leader: str | None = None
        self.on_msg(self._answer)

    @property
    def model(self) -> Any:
        """The step on show, as a fitted estimator that later steps leave alone.

        It is a `PolycodeClassifier`, or a `PolycodeRanker` for grades. If X has text or gaps, it is
        a pipeline that ends in one. The held-out rows calibrate its probabilities.
        """
        playground = self._session.playground
        return estimator_at(playground.node, playground.scene, self._data)

    def __repr__(self) -> str:
        rows = self._session.playground.scene.rows
        return f"<polycode's stage, on {len(rows.X):,} rows in {rows.n_classes} classes>"

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message["request"] == "plotly":
            self.send({"id": message["id"], "plotly": plotly_module()})
            return
        session, request, view = self._session, message["request"], message["view"]
        if message["leads"] or self._leader is None:
            self._leader = view
        here = session.playground.branch.id, session.playground.node.id
        if view != self._leader and (request["branch"], request["node"]) != here:
            # That only sends the view to the step on show.
            with session.acting():
                pass
        reply = session.answer(request)
        controls = [control_message(session.playground.scene, name) for name in _SETTINGS]
        self.send(
            {
                "id": message["id"],
                "fromLeader": view == self._leader,
                "reply": reply,
                "mode": _MODE.message(),
                "controls": controls,
            }
        )
