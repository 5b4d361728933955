"""The methods to compare: ours, classic output codes, and the usual peers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import (
    AdaBoostClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from polycode.arrays import Floats, Standardiser
from polycode.codes.binary import least_bits
from polycode.estimators.classic import ClassicCodeClassifier
from polycode.estimators.classifier import PolycodeClassifier, PolycodeClassifierCV
from polycode.estimators.code_only import CodeOnlyClassifier
from polycode.evaluation.cross_validation import Method
from polycode.evaluation.peers.forest import ReferenceForest
from polycode.evaluation.recipe import Recipe

LEARNED, FIXED = "Learned code", "Same code, fixed"
TREE, POLYNOMIAL = "Multi-class tree", "Polynomial SVM"
SOFTMAX, FOREST = "Softmax regression", "Forest"
SHARES = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)

DESCRIPTIONS = {
    LEARNED: (
        "This is our model with the chosen learner and settings, or else with trees. It stops "
        "early, and is not tuned."
    ),
    FIXED: "This is the same model, but its words stay where the data first put them.",
    "Tuned blend": "This tunes our model with four kinds of learner, and blends them.",
    "One-vs-rest": (
        "This classic code has a learner for each class, and is decoded by loss. Its learners are "
        "like ours: logistic regression for linear, an RBF SVM for bumps and ridges, AdaBoost for "
        "stumps, and otherwise a forest of 25 trees."
    ),
    "All pairs": "This classic code, also called one-vs-one, has a learner for each pair.",
    "Dense random code": (
        r"This classic code has up to $10 \log_2 k$ learners, which each split the $k$ classes at "
        r"random."
    ),
    "Sparse random code": (
        r"This one has up to $15 \log_2 k$ learners, which each ignore about half of the classes."
    ),
    "Code alone": "This keeps the dense random code's learners, and learns only the words.",
    TREE: "This is CART with the entropy criterion. Its pruning is tuned.",
    SOFTMAX: "This is multinomial logistic regression on standardised features, with $C = 1$.",
    "Crammer-Singer": "This is a linear multi-class SVM on standardised features, with $C = 1$.",
    POLYNOMIAL: "It works on standardised features. Its penalty and its degree, 2 or 3, are tuned.",
    "RBF SVM": "It works on standardised features. Its penalty and its width are tuned.",
    FOREST: "This is the random forest that every fit is set against.",
    "Gradient boosting": (
        "This is scikit-learn's histogram gradient boosting with its defaults, never stopped early."
    ),
}


class Standardising(TransformerMixin, BaseEstimator):
    """As our own learners standardise, so that a far value does not handicap only the peers."""

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.standardise_ = Standardiser.fit(np.asarray(X, dtype=float))
        return self

    def transform(self, X: Floats) -> Floats:
        return self.standardise_(np.asarray(X, dtype=float))


def classifier(recipe: Recipe, **more: Any) -> PolycodeClassifier:
    """Ours, with one learner, and stopped early so that a comparison stays short."""
    learner = "trees" if recipe.learner in ("auto", "tuned") else recipe.learner
    model = PolycodeClassifier(learner=learner, early_stopping=True, random_state=recipe.seed)
    if learner != "trees" or "nu" in more:
        # Only the errors are compared, and there a trial would change only the probabilities.
        model.validation_fraction = None
    return model.set_params(**recipe.given() | more)


def softmax_regression() -> Pipeline:
    """For two classes, that is logistic regression."""
    return make_pipeline(Standardising(), LogisticRegression(max_iter=1000))


def classic_code(recipe: Recipe, code: str, length: int | None = None) -> ClassicCodeClassifier:
    """With a learner like ours, or the comparison would be of learners and not of codes."""
    smooth = make_pipeline(Standardising(), SVC())
    learner = {
        "linear": softmax_regression(),
        "rbf": smooth,
        "ridges": smooth,
        "stumps": AdaBoostClassifier(),
    }.get(recipe.learner, RandomForestClassifier(25))
    decoding = "logistic" if recipe.learner == "linear" else "hinge"
    return ClassicCodeClassifier(
        learner, code=code, code_length=length, decoding=decoding, random_state=recipe.seed
    )


def all_methods(recipe: Recipe, n_features: int) -> dict[str, Method]:
    """One for each of `DESCRIPTIONS`."""
    seed, classic = recipe.seed, partial(classic_code, recipe)
    widths = [width / n_features for width in (0.1, 0.3, 1, 3)]
    linear = LinearSVC(multi_class="crammer_singer", tol=1e-2, max_iter=100_000, random_state=seed)
    listed = [
        Method(LEARNED, classifier(recipe)),
        Method(FIXED, classifier(recipe, learn_code=False)),
        Method("Tuned blend", PolycodeClassifierCV(seed)),
        Method("One-vs-rest", classic("one-vs-rest")),
        Method("All pairs", classic("all-pairs")),
        Method("Dense random code", classic("dense-random")),
        Method("Sparse random code", classic("sparse-random")),
        Method("Code alone", CodeOnlyClassifier(classic("dense-random"))),
        pruned_tree(seed),
        Method(SOFTMAX, softmax_regression()),
        Method("Crammer-Singer", make_pipeline(Standardising(), linear)),
        polynomial_svm(),
        _svm("RBF SVM", SVC(), gamma=widths),
        Method(FOREST, ReferenceForest(seed, recipe.balanced)),
        Method(
            "Gradient boosting",
            HistGradientBoostingClassifier(early_stopping=False, random_state=seed),
        ),
    ]
    return {method.name: method for method in listed}


def pruned_tree(seed: int) -> Method:
    tree = DecisionTreeClassifier(criterion="entropy", random_state=seed)
    return Method(TREE, tree, [{"ccp_alpha": alpha} for alpha in (0.03, 0.01, 0.003, 0.001, 0)])


def polynomial_svm() -> Method:
    return _svm(POLYNOMIAL, SVC(kernel="poly", coef0=1), degree=[2, 3])


def _svm(name: str, machine: SVC, **grid: list[float]) -> Method:
    settings = ParameterGrid(
        {f"svc__{key}": values for key, values in {"C": [0.1, 1, 10, 100], **grid}.items()}
    )
    return Method(name, make_pipeline(Standardising(), machine), list(settings))


def by_length(recipe: Recipe, n_classes: int) -> list[Method]:
    """Learned and fixed codes, and classic ones from the least length that they can have."""
    longest = max(min(n_classes - 1, 64), 3)
    shortest = 1 if recipe.distance == "euclidean" or n_classes == 2 else 2
    lengths = np.unique(np.geomspace(shortest, longest, 6).round().astype(int)).tolist()
    found = []
    for length in lengths:
        found.append(Method(LEARNED, classifier(recipe, code_length=length), place=length))
        found.append(
            Method(FIXED, classifier(recipe, code_length=length, learn_code=False), place=length)
        )
        if least_bits(n_classes) <= length < 2 ** (n_classes - 1):
            classic = classic_code(recipe, "dense-random", length)
            found.append(Method("Dense random code", classic, place=length))
    return found


def by_penalty(recipe: Recipe, penalties: Sequence[float]) -> list[Method]:
    return [Method(LEARNED, classifier(recipe, C=C), place=C) for C in penalties]


def by_nu(recipe: Recipe) -> list[Method]:
    """The nu form needs the alternation. It gets loose limits, and the quick end comes first."""
    limits = {"tol": 0.03, "max_rounds": 3, "max_columns": 100}
    return [
        Method(LEARNED, classifier(recipe, nu=nu, distance="dot", **limits), place=nu)
        for nu in SHARES[::-1]
    ]
