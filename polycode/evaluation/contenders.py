"""Who runs on the Compare page: ours, classic output codes, and the usual peers."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.ensemble import (
    AdaBoostClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from polycode.codes.binary import least_bits
from polycode.estimators.classic import ClassicCodeClassifier
from polycode.estimators.classifier import PolycodeClassifier
from polycode.estimators.classifier_cv import PolycodeClassifierCV
from polycode.estimators.code_only import CodeOnlyClassifier
from polycode.evaluation.race import Contender

LEARNED, FIXED = "Learned code", "Same code, fixed"
TREE, POLYNOMIAL = "Multi-class tree", "Polynomial SVM"
PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
SHARES = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)

DESCRIPTIONS = {
    LEARNED: "PolycodeClassifier with the settings on the left, stopped early. It is not tuned.",
    FIXED: "The same, but the words stay where they start. The start is laid out from the data.",
    "Tuned blend": "PolycodeClassifierCV, which tunes and blends four learners.",
    "One-vs-rest": (
        "Classic output coding, decoded by loss. Each column gets a learner like ours: logistic "
        "regression for linear, an RBF SVM for bumps and ridges, AdaBoost for stumps, and "
        "otherwise a forest of 25 trees."
    ),
    "All pairs": "Likewise, with a learner for each pair of classes.",
    "Dense random code": "Likewise, with up to 10 log₂ k columns.",
    "Sparse random code": "Likewise, with up to 15 log₂ k columns, half of them zeros.",
    "Code alone": "Learns only the words, over the outputs of the dense random code's learners.",
    TREE: "CART with the entropy criterion, its pruning tuned.",
    "Crammer-Singer": "A linear multi-class SVM on standardised features, with C = 1.",
    POLYNOMIAL: "On standardised features, with C and the degree (2 or 3) tuned.",
    "RBF SVM": "On standardised features, with C and the width tuned.",
    "Forest": "A random forest of 300 trees.",
    "Gradient boosting": (
        "HistGradientBoostingClassifier with its defaults, but never stopped early."
    ),
}


@dataclass(frozen=True)
class Setup:
    """The settings of our own classifier, and the seed of all."""

    learner: str = "trees"
    code_length: int | None = None
    C: float = 1.0
    distance: str = "dot"
    seed: int = 0

    def classifier(self, **more: Any) -> PolycodeClassifier:
        model = PolycodeClassifier(self.C, learner=self.learner, code_length=self.code_length)
        return model.set_params(
            distance=self.distance, early_stopping=True, random_state=self.seed, **more
        )

    def classic(self, code: str, length: int | None = None) -> ClassicCodeClassifier:
        """With a learner like ours, or the comparison would be of learners and not of codes."""
        smooth = make_pipeline(StandardScaler(), SVC())
        learner = {
            "linear": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
            "rbf": smooth,
            "ridges": smooth,
            "stumps": AdaBoostClassifier(),
        }.get(self.learner, RandomForestClassifier(25))
        decoding = "logistic" if self.learner == "linear" else "hinge"
        return ClassicCodeClassifier(
            learner, code=code, code_length=length, decoding=decoding, random_state=self.seed
        )


def methods(setup: Setup, n_features: int) -> dict[str, Contender]:
    """One for each of `DESCRIPTIONS`."""
    seed, classic = setup.seed, setup.classic
    widths = [width / n_features for width in (0.1, 0.3, 1, 3)]
    linear = LinearSVC(multi_class="crammer_singer", tol=1e-2, max_iter=100_000, random_state=seed)
    listed = [
        Contender(LEARNED, setup.classifier()),
        Contender(FIXED, setup.classifier(learn_code=False)),
        Contender("Tuned blend", PolycodeClassifierCV(seed)),
        Contender("One-vs-rest", classic("one-vs-rest")),
        Contender("All pairs", classic("all-pairs")),
        Contender("Dense random code", classic("dense-random")),
        Contender("Sparse random code", classic("sparse-random")),
        Contender("Code alone", CodeOnlyClassifier(classic("dense-random"))),
        pruned_tree(seed),
        Contender("Crammer-Singer", make_pipeline(StandardScaler(), linear)),
        polynomial_svm(),
        _svm("RBF SVM", SVC(), gamma=widths),
        Contender("Forest", RandomForestClassifier(300, random_state=seed)),
        Contender(
            "Gradient boosting",
            HistGradientBoostingClassifier(early_stopping=False, random_state=seed),
        ),
    ]
    return {contender.name: contender for contender in listed}


def pruned_tree(seed: int) -> Contender:
    tree = DecisionTreeClassifier(criterion="entropy", random_state=seed)
    return Contender(TREE, tree, [{"ccp_alpha": alpha} for alpha in (0.03, 0.01, 0.003, 0.001, 0)])


def polynomial_svm() -> Contender:
    return _svm(POLYNOMIAL, SVC(kernel="poly", coef0=1), degree=[2, 3])


def _svm(name: str, machine: SVC, **grid: list[float]) -> Contender:
    settings = ParameterGrid(
        {f"svc__{key}": values for key, values in {"C": [0.1, 1, 10, 100], **grid}.items()}
    )
    return Contender(name, make_pipeline(StandardScaler(), machine), list(settings))


def by_length(setup: Setup, n_classes: int) -> list[Contender]:
    """Learned and fixed codes, and classic ones from the least length that they can have."""
    longest = max(min(n_classes - 1, 64), 3)
    shortest = 1 if setup.distance == "euclidean" or n_classes == 2 else 2
    lengths = np.unique(np.geomspace(shortest, longest, 6).round().astype(int)).tolist()
    contenders = []
    for length in lengths:
        own = replace(setup, code_length=length)
        contenders.append(Contender(LEARNED, own.classifier(), place=length))
        contenders.append(Contender(FIXED, own.classifier(learn_code=False), place=length))
        if least_bits(n_classes) <= length < 2 ** (n_classes - 1):
            classic = setup.classic("dense-random", length)
            contenders.append(Contender("Dense random code", classic, place=length))
    return contenders


def by_penalty(setup: Setup) -> list[Contender]:
    return [Contender(LEARNED, replace(setup, C=C).classifier(), place=C) for C in PENALTIES]


def by_nu(setup: Setup) -> list[Contender]:
    """The nu form needs the alternation. It gets loose limits, and the quick end comes first."""
    own = replace(setup, distance="dot")
    limits = {"tol": 0.03, "max_rounds": 3, "max_columns": 100}
    return [Contender(LEARNED, own.classifier(nu=nu, **limits), place=nu) for nu in SHARES[::-1]]
