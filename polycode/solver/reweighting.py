import numpy as np

from polycode.solver.iterate import Iterate
from polycode.solver.model import Model
from polycode.solver.problem import Problem


def reweighted(problem: Problem, model: Model) -> Model:
    """The same weak learners and words, after one short descent on the weights. It needs q = 2."""
    iterate = Iterate(problem, model, np.zeros(len(model.code), dtype=bool), np.float32)
    iterate.move_all(0.01, 20, hold_code=True)
    return iterate.model()
