"""Nearest-centre models, which have a closed form. Their words are the classes' own means."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress

import numpy as np

from polycode.arrays import Floats, Standardiser, row_blocks
from polycode.estimators.fitting.training_set import LabelledSet, class_means
from polycode.learners.dictionary import sample_rows
from polycode.learners.linear import Features
from polycode.learners.protocol import Constant, Hypotheses, Rows
from polycode.learners.rbf import Bumps
from polycode.relations.prior import CodePrior
from polycode.solver.distances import Distance
from polycode.solver.model import Model

_BUMPS, _MOST_TESTED = 500, 400
# With more features, the rows' scatter is taken from about this many rows, not held whole.
_WIDE = 1500


@dataclass(frozen=True)
class CentreFamily:
    """Linear discriminant analysis of the features, or of bumps of this `width`.

    Each shrinkage is added to the covariance within classes, as a share of its mean variance.
    """

    shrinkages: tuple[float, ...]
    width: float | None = None

    def models(self, data: LabelledSet, seed: int) -> list[Model]:
        batch = self._hypotheses(data, seed)
        means, axes, variances = _scatter(batch, data)
        middle = means.mean(axis=0)
        means, along = means - middle, (means - middle) @ axes
        # With one row in each class, nothing is known of the scatter.
        usual = variances.sum() / len(batch) + 1e-6 * np.mean(means**2) + 1e-12
        models = []
        for shrinkage in self.shrinkages:
            added = shrinkage * usual
            slopes = (means - (along * variances / (variances + added)) @ axes.T) / added
            offsets = -slopes @ middle - np.sum(slopes * means, axis=1) / 2
            weights = np.vstack([offsets, slopes.T])
            models.append(Model(np.eye(len(means)), (Constant(), batch), weights, 2, Distance.DOT))
        return models

    def _hypotheses(self, data: LabelledSet, seed: int) -> Hypotheses:
        standardise = Standardiser.fit(data.X, data.weights)
        if self.width is None:
            return Features(standardise, np.arange(data.X.shape[1]))
        rows = sample_rows(Rows(data.X, data.weights, np.random.default_rng(seed)), _BUMPS)
        width = self.width * max(standardise.n_varying, 1) ** 0.5
        return Bumps(standardise, standardise(data.X[rows]), width)


CENTRE_FAMILIES = {
    "centres": CentreFamily((1.0, 0.1, 0.01)),
    "rbf centres": CentreFamily((1.0, 0.1, 0.01), width=1.0),
}


def _scatter(batch: Hypotheses, data: LabelledSet) -> tuple[Floats, Floats, Floats]:
    """The class means, and the axes and variances of the rows about them."""
    means, blocks = class_means(batch.values, data), row_blocks(len(data.X))

    def residuals(rows: slice) -> Floats:
        shares = data.weights[rows] / data.weights.sum()
        return (batch.values(data.X[rows]) - means[data.targets[rows]]) * shares[:, None] ** 0.5

    if len(batch) > _WIDE:
        some = residuals(slice(None, None, -(-len(data.X) // _WIDE)))
        _, sizes, axes = np.linalg.svd(some, full_matrices=False)
        return means, axes.T, sizes**2 * len(data.X) / len(some)
    variances, axes = np.linalg.eigh(sum(part.T @ part for part in map(residuals, blocks)))
    return means, axes, np.maximum(variances, 0)


def centre_models(data: LabelledSet, seed: int) -> dict[str, list[Model]]:
    return {name: family.models(data, seed) for name, family in CENTRE_FAMILIES.items()}


def centre_products(
    data: LabelledSet, prior: CodePrior, seed: int, models: dict[str, list[Model]] | None = None
) -> tuple[CodePrior, Floats]:
    """For testing relations: the inner products of the centres, with equal say for each family.

    Of very many classes some are enough, so the prior for those is returned too.
    """
    if data.n_classes > _MOST_TESTED:
        kept = np.random.default_rng(seed).permutation(data.n_classes) < _MOST_TESTED
        prior = CodePrior(prior.relations, list(compress(prior.seen, kept)))
        data, models = data.of_classes(kept), None
    gram = np.zeros((data.n_classes, data.n_classes))
    for path in (models or centre_models(data, seed)).values():
        table = class_means(path[len(path) // 2].scores, data)
        table -= table.mean(axis=0)
        table -= table.mean(axis=1, keepdims=True)
        gram += (table + table.T) / (np.trace(table) or 1.0)
    return prior, gram
