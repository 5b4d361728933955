"""A code on the rows that it scores: how they gather at their words, and what a new code gains."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
from numpy.typing import NDArray

from polycode.arrays import Bools, Floats, Ints, row_blocks, score_blocks
from polycode.data.code_table import NamedCode
from polycode.data.embedded_rows import EmbeddedRows
from polycode.data.errors import DataError
from polycode.evaluation.estimates import Estimate
from polycode.solver.distances import Distance
from polycode.splitting.grouping import Grouping
from polycode.splitting.splitter import NO_FOLD, Splitter, places_in_class, shuffled_by_class

USUAL_C = 10.0
# A fit's memory grows with rows x classes, and its time with that x length.
_MOST_SCORES, _MOST_WORK = 10_000_000, 6e9
# Beyond this work, one fold is held out and not each in turn.
_MOST_WORK_FOR_FOLDS = 4e8
_MOST_LENGTHS = 6


class LayerOnRows:
    """Words are seen from their mean, and embeddings from theirs."""

    def __init__(self, code: NamedCode, rows: EmbeddedRows) -> None:
        self.code, self.rows = code, rows
        self.labels, self.counts = rows.labels, np.bincount(rows.labels, minlength=len(code.names))
        self._middle = rows.embeddings.mean(axis=0, dtype=float)
        self._words = code.words - code.words.mean(axis=0)

    @cached_property
    def grouping(self) -> Grouping:
        return Grouping.of(self.rows.embeddings, self.labels)

    @property
    def groups(self) -> Ints:
        groups = self.grouping.groups
        return np.arange(len(self.labels)) if groups is None else groups

    @cached_property
    def predicted(self) -> Ints:
        blocks = score_blocks(len(self.labels), len(self.counts))
        return np.concatenate(
            [self._scores(self.rows.embeddings[b]).argmax(axis=1) for b in blocks]
        )

    def _scores(self, embedded: NDArray[np.floating]) -> Floats:
        scores = Distance(self.code.distance).scores(embedded.astype(float), self.code.words)
        return scores if self.code.bias is None else scores + self.code.bias

    @property
    def is_wrong(self) -> Bools:
        return self.predicted != self.labels

    @property
    def error(self) -> Estimate:
        return Estimate.within(1.0 * self.is_wrong, self.groups, 0, 1)

    @property
    def is_no_better_than_chance(self) -> bool:
        """As when the labels are in another order than the words."""
        said = np.bincount(self.predicted, minlength=len(self.counts))
        return bool(self.error.high >= 1 - said @ self.counts / len(self.labels) ** 2)

    @cached_property
    def cosines(self) -> Floats:
        """Between each row and its own word: 1 if it points just that way, and 0 by chance."""
        found = []
        for block in row_blocks(len(self.labels), 512):
            rows = self.rows.embeddings[block] - self._middle
            words = self._words[self.labels[block]]
            sizes = np.linalg.norm(rows, axis=1) * np.linalg.norm(words, axis=1)
            found.append(np.sum(rows * words, axis=1) / np.where(sizes > 0, sizes, np.inf))
        return np.concatenate(found)

    @property
    def tightness(self) -> Estimate:
        return Estimate.of(self.cosines, self.groups)

    def by_class(self, values: Floats | Bools) -> Floats:
        """Each class's mean. NaN for a class with no rows."""
        sums = np.bincount(self.labels, values, len(self.counts))
        return sums / np.where(self.counts > 0, self.counts, np.nan)

    @cached_property
    def collapse(self) -> float:
        """The share of the embeddings' variance that their classes explain, beyond chance.

        It is Kelley's epsilon squared. NaN if no class has two rows.
        """
        n_rows, n_classes, total = len(self.labels), np.count_nonzero(self.counts), 0.0
        sums = np.zeros(self._words.shape)
        for block in row_blocks(n_rows, 2048):
            rows = self.rows.embeddings[block] - self._middle
            sums += _class_sums(rows, self.labels[block], len(sums))
            total += np.sum(rows**2)
        if n_rows == n_classes or not total:
            return np.nan
        within = total - np.sum(sums**2, axis=1) @ (1 / np.maximum(self.counts, 1))
        return float(1 - within / (n_rows - n_classes) / (total / (n_rows - 1)))

    def rival_of(self, word: int) -> int:
        """The class that takes most of its rows, or else the one whose word is nearest."""
        taken = np.bincount(self.predicted[self.labels == word], minlength=len(self.counts))
        apart = np.linalg.norm(self._words - self._words[word], axis=1)
        return next(int(one) for one in np.lexsort([apart, -taken]) if one != word)

    def plane_of(self, pair: tuple[int, int], most: int) -> PairPlane:
        """Through two words, with at `most` so many rows of each of their classes."""
        words = self._words[[*pair]]
        across = words[1] - words[0]
        axes = np.linalg.qr(np.c_[across, words.sum(axis=0)])[0]
        axes = np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))
        axes *= np.where([across @ axes[:, 0] < 0, words.sum(axis=0) @ axes[:, 1] < 0], -1, 1)
        rows = np.concatenate([np.flatnonzero(self.labels == one)[:most] for one in pair])
        embedded = self.rows.embeddings[rows] - self._middle
        # The lead of one word over another is linear in f, with either kind of score.
        lead, later = np.diff(self._scores(self._middle + [[0], [1]] * axes[:, 0])[:, pair])[:, 0]
        return PairPlane(
            words @ axes,
            embedded @ axes,
            1 * (self.labels[rows] == pair[1]),
            float(lead / (lead - later)) if later > lead else np.nan,
            float(np.sum((embedded @ axes) ** 2) / (np.sum(embedded**2) or 1)),
        )


@dataclass(frozen=True, eq=False)
class PairPlane:
    """The scores tie on the upright line at `border`. It `keeps` a share of the rows' spread."""

    words: Floats
    points: Floats
    sides: Ints
    border: float
    keeps: float


@dataclass(frozen=True)
class Refit:
    """A code that was learned anew. Its `change` in error is from the original's, row by row."""

    length: int
    error: Estimate
    change: Estimate


class CodeStepTrial:
    """The code step on a fixed embedding, judged on rows that it was not fitted to.

    A shorter code sees only the directions in which the training rows' class means differ most.
    """

    def __init__(self, layer: LayerOnRows) -> None:
        present, self._labels = np.unique(layer.labels, return_inverse=True)
        self._X, self._groups = layer.rows.embeddings, layer.groups
        self._was_wrong = 1.0 * layer.is_wrong
        (n_rows, self.full), self.n_classes = self._X.shape, len(present)
        folds = Splitter(5, 0).folds(self._labels, layer.grouping.groups)
        if (folds == NO_FOLD).all():
            raise DataError("No class has rows enough to hold some out. Each needs at least two.")
        if n_rows * self.n_classes * self.full > _MOST_WORK_FOR_FOLDS:
            folds = np.where(folds == folds[folds != NO_FOLD].min(), folds, NO_FOLD)
        self._folds, self.tested = folds, folds != NO_FOLD
        self._most_rows = min(_MOST_SCORES, _MOST_WORK / self.full) / self.n_classes

    @property
    def lengths(self) -> list[int]:
        """The full one, then what any scores of so many classes need, then powers of two."""
        enough = min(self.n_classes - 1, self.full)
        halves = [
            2**power for power in range(enough.bit_length(), 0, -1) if 2**power < 0.8 * enough
        ]
        shortest = [1] if 1 < enough <= 2 else []
        return [*dict.fromkeys([self.full, enough, *halves, *shortest])][:_MOST_LENGTHS]

    @property
    def original(self) -> Estimate:
        return Estimate.within(self._was_wrong[self.tested], self._groups[self.tested], 0, 1)

    @property
    def n_training_rows(self) -> int:
        return len(self._training_rows(self._folds[self.tested].min()))

    def at(self, length: int, C: float = USUAL_C) -> Refit:
        # It loads scikit-learn, for which the page's first picture should not wait.
        from polycode.estimators.code_only import CodeOnlyClassifier

        is_wrong = np.zeros(len(self._labels))
        for fold in np.unique(self._folds[self.tested]):
            training, test = self._training_rows(fold), self._folds == fold
            known, new = self._embeddings(training, test, length)
            model = CodeOnlyClassifier(C=C, tol=0.1).fit(known, self._labels[training])
            is_wrong[test] = model.predict(new) != self._labels[test]
        groups, changes = self._groups[self.tested], (is_wrong - self._was_wrong)[self.tested]
        error = Estimate.within(is_wrong[self.tested], groups, 0, 1)
        return Refit(length, error, Estimate.of(changes, groups, step=1))

    def _training_rows(self, fold: int) -> Ints:
        rows = np.flatnonzero(self._folds != fold)
        labels = self._labels[rows]
        places = places_in_class(labels, shuffled_by_class(labels, np.random.default_rng(0)))
        most = np.maximum(np.bincount(labels) * self._most_rows / len(rows), 2)
        return rows[places < most[labels]]

    def _embeddings(self, training: Ints, test: Bools, length: int) -> list[Floats]:
        """Centred, with a mean square of 1 so that C has one meaning, and with a 1 for the bias."""
        middle, labels = self._X[training].mean(axis=0, dtype=float), self._labels[training]
        both = [self._X[rows] - middle for rows in (training, test)]
        if length < self.full:
            sums = _class_sums(both[0], labels, self.n_classes)
            means = sums / np.maximum(np.bincount(labels, minlength=len(sums)), 1)[:, None]
            axes = np.linalg.svd(means, full_matrices=False)[2][:length].T
            both = [rows @ axes for rows in both]
        size = np.linalg.norm(both[0]) / len(training) ** 0.5 or 1
        return [np.c_[rows / size, np.ones(len(rows))] for rows in both]


def _class_sums(rows: Floats, labels: Ints, n_classes: int) -> Floats:
    places = labels, np.arange(len(labels))
    return scipy.sparse.csr_array((np.ones(len(labels)), places), (n_classes, len(labels))) @ rows
