"""The conversation with a stage that shows a missing class."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from polycode.evaluation.experiments.figure_2 import bayes_recall
from polycode.scenes.scene import Scene
from polycode.scenes.settings import SETTINGS, SceneSettings
from polycode.scenes.sources import TEST_ROWS
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model
from polycode.solver.problem import Settings
from polycode.stage.messages import RivalName, SetupMessage
from polycode.stage.plans import VISIBLE_TOL
from polycode.stage.session import StageSession
from polycode.stage.wire import Encoder

if TYPE_CHECKING:
    from polycode.scenes.step_file import StepRecord


@lru_cache(maxsize=32)
def _fitted(settings: SceneSettings) -> Model:
    scene = Scene.preset(settings)
    steps = descend_jointly(scene.problem(), scene.start(), Settings(tol=VISIBLE_TOL))
    return deque(steps, maxlen=1)[0].model


class MissingSession(StageSession):
    """Every change is solved to the end. The stage also gets a fit without the grades."""

    layout = "missing"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, solved=True)

    def _ungraded(self) -> Model:
        """The same rows, each with its own label and nothing more."""
        # With no radius rho has no effect, so a change of either finds this fit again.
        return _fitted(replace(self.playground.scene.settings, radius=0.0, rho=1.0))

    def _record(self, rival: RivalName | None) -> StepRecord:
        return replace(super()._record(rival), ungraded=self._ungraded())

    def _setup(self, encoder: Encoder) -> SetupMessage:
        settings, limits = self.playground.scene.settings, SETTINGS["centres"].limits
        toy = settings.missing_toy()
        best = bayes_recall(toy, settings.seed, TEST_ROWS)
        bayes = {name: getattr(best, name) for name in ("missing", "seen", "claimed", "precision")}
        return {
            **super()._setup(encoder),
            "toy": {
                "centres": [list(centre) for centre in toy.centres],
                "missing": list(toy.missing),
                "radius": toy.radius,
                "range": [limits.low, limits.high],
            },
            "ungraded": encoder.aside(self._ungraded()),
            "bayes": {name: None if np.isnan(value) else value for name, value in bayes.items()},
        }
