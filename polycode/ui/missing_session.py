"""The Missing class page's conversation with its stage."""

from __future__ import annotations

from collections import deque
from dataclasses import asdict

import numpy as np

from polycode.evaluation.missing_class import bayes_recall
from polycode.figures.planes import InputPlane, plane_around
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.problem import Settings
from polycode.storage.missing_scene import CENTRE_RANGE, LAYOUTS, TEST_ROWS, MissingScene
from polycode.ui.plans import VISIBLE_TOL
from polycode.ui.session import StageSession
from polycode.ui.wire import Json, pack


class MissingSession(StageSession):
    """Every change is solved to the end. The stage also gets a fit without the grades."""

    layout = "missing"

    def __init__(self, scene: MissingScene) -> None:
        super().__init__(scene, solved=True)
        self._twins: dict[object, Model] = {}

    @property
    def scene(self) -> MissingScene:
        scene = self.playground.scene
        assert isinstance(scene, MissingScene)
        return scene

    def _obey(self, command: Json) -> None:
        if command["type"] == "centres":
            self.playground.open(self.scene.with_centres(command["centres"]))
        elif command["type"] == "missing":
            missing = {*self.scene.toy.missing} ^ {command["label"]}
            self.playground.open(self.scene.with_missing([*missing]))
        else:
            return super()._obey(command)
        return self._show_solution()

    def _plane(self) -> InputPlane:
        toy, usual = self.scene.toy, LAYOUTS[self.scene.layout].toy
        centres = np.array([*toy.centres, *usual.centres])
        return plane_around(self.scene.rows, centres, max(3.4 * toy.noise, 0.85))

    def _twin(self) -> Model:
        """The fit without grades, which a new radius or rho leaves as it is."""
        twin = self.scene.without_grades()
        if (key := (twin.toy, twin.options)) not in self._twins:
            steps = descend_jointly(twin.problem(), twin.start(), Settings(tol=VISIBLE_TOL))
            self._twins = {key: deque(steps, maxlen=1)[0].model}
        return self._twins[key]

    def _setup(self) -> Json:
        scene, preferences = self.scene, self.playground.tree.problem.preferences
        toy = scene.toy
        bayes = asdict(bayes_recall(toy, scene.options.seed, TEST_ROWS))
        indices = ("row", "better", "worse", "group")
        return super()._setup() | {
            "paintable": False,
            "toy": asdict(toy) | {"range": [CENTRE_RANGE.low, CENTRE_RANGE.high]},
            "grades": scene.grades().tolist(),
            "preferences": {name: pack(getattr(preferences, name), "<u4") for name in indices}
            | {name: pack(getattr(preferences, name), "<f8") for name in ("margin", "cost")},
            "twin": self._encoder.aside(self._twin()),
            "bayes": {name: None if np.isnan(value) else value for name, value in bayes.items()},
        }
