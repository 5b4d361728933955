"""f for words that have moved a little, from the f that suited them before."""

from __future__ import annotations

import numpy as np

from polycode.solver.batches import adder_for
from polycode.solver.iterate import Iterate
from polycode.solver.model import Model
from polycode.solver.problem import Problem

# The first lets f move freely, and the last is as fine as can be seen.
_SMOOTHINGS = (0.1, 0.02)
_LBFGS_STEPS = 20


def reweighted(problem: Problem, model: Model) -> Model:
    """The same weak learners and words, after one short descent on the weights. It needs q = 2."""
    iterate = Iterate(problem, model, np.zeros(len(model.code), dtype=bool), np.float32)
    # A held word has left f at the last of the smoothings, so only a finer one can gain.
    iterate.move_all(_SMOOTHINGS[-1] / 2, _LBFGS_STEPS, hold_code=True)
    return iterate.model()


class Refitter:
    """Two short passes of joint descent with the code held. It needs q = 2, and no trees."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self._rows = problem, problem.rows()
        self._search = problem.learner.prepare(self._rows)

    def refit(self, model: Model) -> Model:
        """Never a worse model. After a large move, a second call may gain more."""
        problem, held = self.problem, np.zeros(len(model.code), dtype=bool)
        iterate = Iterate(problem, model, held, np.float64)
        adder = adder_for(self._search, self._rows, iterate, iter(()))
        for mu in _SMOOTHINGS:
            adder.add(iterate, mu, len(problem.X))
            iterate.move_all(mu, _LBFGS_STEPS, hold_code=True)
            adder.keep(iterate.drop_dead(mu))
        return min(model, iterate.model(), key=lambda one: problem.objective(one).total)
