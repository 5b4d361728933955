"""PolycodeClassifierCV: tunes the learner families and blends them into one model."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from polycode.arrays import Seed, generator
from polycode.estimators.base import CodeClassifier
from polycode.estimators.rows import Sample
from polycode.estimators.threads import one_thread
from polycode.estimators.tuning import (
    FAMILIES,
    Trial,
    best_trial,
    blend_weights,
    fit_path,
    fold_scores,
    fold_shares,
)
from polycode.solver.blend import blend
from polycode.solver.model import is_collapsed


class PolycodeClassifierCV(CodeClassifier):
    """A classifier with no settings to tune.

    Its scores are s(x) = sum_f w_f s_f(x) over four learner families f: trees, ridges, RBF and
    linear. Three-fold cross-validation on the training rows chooses each family's C, along a
    warm path, and then the weights w_f with the least log loss, so that softmax(s) is calibrated.
    The families are fitted again to all rows and merged into one model with one code book.

    Parameters
    ----------
    random_state : int, Generator or RandomState, optional
        The same seed gives the same model, for any `n_jobs`.
    n_jobs : int, optional
        The number of fits to run at once, through joblib. -1 uses every core.
    class_weight : dict or "balanced", optional
        Multiplies the weight of the rows of each class.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    code_book_ : ndarray of shape (n_classes, n_classes - 1)
    alpha_ : ndarray of shape (n_hypotheses,)
    families_ : dict
        For each family: the chosen "C", its "weight" in the blend (the weights add up to 1), and
        its cross-validated "log_loss" alone.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = PolycodeClassifierCV(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 101]]), model.code_book_.shape
    (array([0, 1, 2]), (3, 2))
    """

    def __init__(
        self,
        random_state: Seed = None,
        n_jobs: int | None = None,
        *,
        class_weight: dict[Any, float] | str | None = None,
    ) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to rows X, (m, d), and labels y, (m,).

        Only the ratios of weights matter. Whole numbers count as copies of a row, and copies can
        fall in different folds. To stress a class, use `class_weight`.
        """
        sample = self._training_rows(X, y, sample_weight, self.class_weight)
        # The values of C that are tried suit weights of about 1 for each observation.
        sample = replace(
            sample, weights=sample.weights * (sample.copies.sum() / sample.weights.sum())
        )
        rng = generator(self.random_state)
        seed = int(rng.integers(2**31))

        with Parallel(n_jobs=self.n_jobs) as parallel:
            trials, weights = _cross_validate(sample, rng, seed, parallel)
            chosen = [name for name in FAMILIES if weights[name] > 0]
            paths = parallel(
                _job(fit_path, sample, FAMILIES[name], trials[name].n_penalties, seed)
                for name in chosen
            )
        shares = [weights[name] / trials[name].temperature for name in chosen]
        self.model_ = blend([path[-1] for path in paths], shares)
        self.temperature_ = 1.0
        if is_collapsed(self.model_, self.model_.embed(sample.X)):
            message = "No learner family beat chance on held-out rows: the model says nothing."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.families_ = {
            name: {
                "C": FAMILIES[name].penalties[trial.n_penalties - 1],
                "weight": weights[name] / sum(weights.values()),
                "log_loss": trial.log_loss,
            }
            for name, trial in trials.items()
        }
        return self


def _cross_validate(
    sample: Sample, rng: np.random.Generator, seed: int, parallel: Parallel
) -> tuple[dict[str, Trial], dict[str, float]]:
    folds = fold_shares(sample, rng)
    if not folds:
        # Every class has one row, so nothing can be held out: fit closely, and blend evenly.
        untested = {
            name: Trial(len(family.penalties), 1.0, np.zeros(0), np.nan)
            for name, family in FAMILIES.items()
        }
        return untested, dict.fromkeys(FAMILIES, 1 / len(FAMILIES))

    tasks = product(FAMILIES.values(), folds)
    results = iter(
        parallel(_job(fold_scores, sample, family, fold, seed) for family, fold in tasks)
    )
    tested = [sample.scaled(fold) for fold in folds]
    truth = (
        np.concatenate([part.labels for part in tested]),
        np.concatenate([part.weights for part in tested]),
    )
    trials = {
        name: best_trial(np.hstack([next(results) for _ in folds]), *truth) for name in FAMILIES
    }
    weights = blend_weights(list(trials.values()), *truth)
    return trials, dict(zip(FAMILIES, weights.tolist(), strict=True))


@delayed
def _job(function: Callable[..., Any], *arguments: Any) -> Any:
    with one_thread():
        return function(*arguments)
