"""Weak learners: one file for each family of hypotheses."""

from __future__ import annotations

from polycode.checks import require_choice
from polycode.learners.linear import Linear
from polycode.learners.protocol import Learner
from polycode.learners.rbf import RBF
from polycode.learners.ridges import Ridges
from polycode.learners.scikit import ScikitLearner
from polycode.learners.stumps import Stumps
from polycode.learners.trees import Trees

__all__ = ["LEARNERS", "RBF", "Learner", "Linear", "Ridges", "Stumps", "Trees", "as_learner"]

LEARNERS: dict[str, Learner] = {
    "stumps": Stumps(),
    "trees": Trees(),
    "linear": Linear(),
    "rbf": RBF(),
    "ridges": Ridges(),
}


def as_learner(learner: object) -> Learner:
    """Accept a family's name, a configured family or a scikit-learn classifier.

    Parameters
    ----------
    learner : str, learner or classifier
        A classifier's fit must take `sample_weight`.
    """
    if isinstance(learner, str):
        require_choice("learner", learner, LEARNERS)
        return LEARNERS[learner]
    if isinstance(learner, Learner) and not isinstance(learner, type):
        return learner
    return ScikitLearner(learner)
