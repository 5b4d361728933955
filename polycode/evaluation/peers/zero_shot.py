"""Two usual ways to predict a class from its description, to stand beside ours."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.covariance import ledoit_wolf
from sklearn.kernel_ridge import KernelRidge

from polycode.arrays import Floats, Standardiser
from polycode.estimators.fitting.training_set import LabelledSet, class_means
from polycode.estimators.unseen.trials import fitted_factors, hidden_class_trials, tested_rows
from polycode.relations.prior import CodePrior

# From standardised training rows, all classes' descriptions and standardised new rows, to scores.
Peer = Callable[[LabelledSet, Floats, Floats], Floats]
_MOST_TRIALS = 10


def eszsl(data: LabelledSet, descriptions: Floats, new: Floats) -> Floats:
    """Romera-Paredes and Torr (2015), with both penalties at 1, on vectors of mean length 1."""
    size = np.sqrt(np.mean(np.sum(data.X**2, axis=1))) or 1.0
    X, seen = data.X / size, descriptions[: data.n_classes]
    left = np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ (2 * data.membership - 1) @ seen)
    right = np.linalg.solve(seen.T @ seen + np.eye(seen.shape[1]), descriptions.T)
    return new / size @ left @ right


def predicted_centres(data: LabelledSet, descriptions: Floats, new: Floats) -> Floats:
    """The nearest centre after whitening. Kernel ridge regression gives the unseen ones."""
    means, n_seen = class_means(np.asarray, data), data.n_classes
    regression = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.25).fit(descriptions[:n_seen], means)
    centres = np.vstack([means, regression.predict(descriptions[n_seen:])])
    within = ledoit_wolf(data.X - means[data.targets], assume_centered=True)[0]
    slopes = np.linalg.solve(within + 1e-6 * np.eye(len(within)), centres.T)
    return new @ slopes - np.sum(centres.T * slopes, axis=0) / 2


PEERS: dict[str, Peer] = {"Predicted centres": predicted_centres, "ESZSL": eszsl}


def peer_scores(peer: Peer, data: LabelledSet, prior: CodePrior, new: Floats) -> Floats:
    """For the seen classes and then the unseen, as log odds that are calibrated as ours are."""
    trials = hidden_class_trials(data, prior, _MOST_TRIALS, np.random.default_rng(0))
    scores = _scores(peer, data, prior, new)
    if trials:
        tried = [_scores(peer, t.training, t.prior, t.tested.X)[:, t.order] for t in trials]
        tested = tested_rows(trials)
        scale, offset = fitted_factors(np.array([np.vstack(tried), tested.unseen]), tested)
        scores *= scale
        scores[:, data.n_classes :] += offset
    return scores


def _scores(peer: Peer, data: LabelledSet, prior: CodePrior, new: Floats) -> Floats:
    standardise = Standardiser.fit(data.X)
    return peer(replace(data, X=standardise(data.X)), prior.vectors(), standardise(new))
