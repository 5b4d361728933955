"""A space in which each class is about a round cloud, so that its mean is all there is to learn."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy

from polycode.arrays import VIEW_WIDTH, Floats, Ints, Matrix, Standardiser, dense, is_sparse
from polycode.estimators.fitting.training_set import LabelledSet, class_means
from polycode.learners.linear import Projections
from polycode.learners.protocol import storable
from polycode.solver.model import Model

MOST_ROWS = 5000
_MOST_FEATURES = 768
# As a share of the mean variance within classes, this is added to each.
_SHRINKAGE = 0.3


@storable("class space")
@dataclass(frozen=True, eq=False)
class ClassSpace:
    """The whitened features, and beside them the whitened embedding f.

    f alone would not do, since it keeps only what tells the classes with rows apart. Each half is
    scaled so that the classes' `centres` lie about 1 from their `middle`. `counts` has their
    rows. A class that `is_added` came after the fit.
    """

    features: Projections
    of_embedding: Floats
    middle: Floats
    centres: Floats
    counts: Floats
    is_added: Ints

    @classmethod
    def fit(cls, data: LabelledSet, model: Model) -> ClassSpace:
        counts = np.bincount(data.targets, data.copies, data.n_classes).astype(float)
        data = data.thinned(MOST_ROWS, np.random.default_rng(0))
        features, embedded = whitened_features(data), model.embed(data.X)
        of_embedding = _whitening(replace(data, X=embedded))
        rows = np.c_[features.values(data.X), embedded @ of_embedding]
        centres = class_means(np.asarray, replace(data, X=rows))
        middle, is_added = centres.mean(axis=0), np.zeros(len(counts), int)
        return cls(features, of_embedding, middle, centres - middle, counts, is_added)

    def __call__(self, X: Matrix, embedded: Floats) -> Floats:
        # An adapted model's f has further coordinates.
        of_f = embedded[:, : len(self.of_embedding)] @ self.of_embedding
        return np.c_[self.features.values(X), of_f] - self.middle

    def with_classes(self, centres: Floats, counts: Floats, order: Ints) -> ClassSpace:
        """`order` picks from the present classes followed by the new ones."""
        return replace(
            self,
            centres=np.vstack([self.centres, centres])[order],
            counts=np.r_[self.counts, counts][order],
            is_added=np.r_[self.is_added, np.ones(len(counts), int)][order],
        )

    @property
    def added_centres(self) -> Floats:
        return self.centres[self.is_added > 0]


def whitened_features(data: LabelledSet) -> Projections:
    kept = _telling_features(data)
    rows = dense(data.X[:, kept])
    standardise = Standardiser.fit(data.X[:, kept], data.weights)
    return Projections(standardise, kept, _whitening(replace(data, X=standardise(rows))))


def _telling_features(data: LabelledSet) -> Ints:
    """Of many, those whose variance lies most between the classes."""
    X, width = data.X, data.X.shape[1]
    most = VIEW_WIDTH if is_sparse(X) else _MOST_FEATURES
    if width <= most:
        return np.arange(width)
    members = scipy.sparse.eye_array(data.n_classes, format="csr")[data.targets].T
    sizes, mean = np.maximum(members.sum(axis=1), 1), np.ravel(X.mean(axis=0))
    sums = members @ X
    between = (1 / sizes) @ (sums * sums) / sizes.sum() - mean**2
    total = np.ravel((X * X).mean(axis=0)) - mean**2
    return np.sort(np.argsort(-between / np.maximum(total, 1e-300))[:most])


def _whitening(data: LabelledSet) -> Floats:
    means = class_means(np.asarray, data)
    residuals = (data.X - means[data.targets]) * (data.weights / data.weights.sum())[:, None] ** 0.5
    variances, axes = np.linalg.eigh(residuals.T @ residuals)
    means -= means.mean(axis=0)
    # With one row in each class, nothing is known of the scatter.
    usual = variances.mean() + 1e-3 * np.mean(means**2) + 1e-12
    whitening = axes / np.sqrt(variances.clip(0) + _SHRINKAGE * usual)
    size = np.sqrt(np.mean(np.sum((means @ whitening) ** 2, axis=1))) + 1e-6
    return (whitening / size).astype(np.float32)
