"""What hiding seen classes in turn says of the relations, and of the classes with no rows."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Bools, Floats, Ints
from polycode.relations.evidence import FEWEST_TO_TEST, Verdict

_OFFSETS = 60
VERDICTS = {
    Verdict.PREDICTS: (
        "The relations predict where the classes with rows lie, clearly better than they do with "
        "their names shuffled."
    ),
    Verdict.DOES_NOT_PREDICT: (
        "The relations do not predict the data: they place the classes with rows no better than "
        "they do with their names shuffled. A class with no rows will mostly get the rows that fit "
        "no other class, whatever its description says."
    ),
    Verdict.UNTESTED: (
        f"Fewer than {FEWEST_TO_TEST} classes have both rows and a description, which is too few "
        "to test whether the relations predict the data."
    ),
}


@dataclass(frozen=True, eq=False)
class RelationsReport:
    """`trade` comes from hiding `n_hidden` seen classes in turn, and is None if none could be.

    The figures are those at the `offset`.
    """

    verdict: Verdict
    trade: RecallTrade | None = None
    n_hidden: int = 0
    offset: float = 0.0

    @property
    def unseen_recall(self) -> float:
        """Settings were chosen on the same few classes, so one more counts as half right."""
        return (self.n_hidden * self._at_offset("unseen") + 0.5) / (self.n_hidden + 1)

    @property
    def unseen_precision(self) -> float:
        """If such a class is as common as any other."""
        return self._at_offset("precision")

    @property
    def seen_recall(self) -> float:
        return self._at_offset("seen")

    @property
    def seen_recall_alone(self) -> float:
        """If no unseen class were on offer."""
        return math.nan if self.trade is None else float(self.trade.seen[0])

    def _at_offset(self, figure: str) -> float:
        if self.trade is None or (values := getattr(self.trade, figure)) is None:
            return math.nan
        return float(values[np.abs(self.trade.offsets - self.offset).argmin()])

    def summary(self) -> str:
        verdict, precision = VERDICTS[self.verdict], self.unseen_precision
        if self.trade is None:
            return (
                f"{verdict} No class could be hidden as a trial, so there is no estimate of recall."
            )
        right = "" if math.isnan(precision) else f", and {precision:.0%} of its claims to be right"
        return (
            f"{verdict} Going by {self.n_hidden} classes that were hidden in turn, expect a class "
            f"with no rows to get about {self.unseen_recall:.0%} of its own{right}. The other "
            f"classes' recall then goes from {self.seen_recall_alone:.0%} to "
            f"{self.seen_recall:.0%}."
        )

    def __repr__(self) -> str:
        return self.summary()


@dataclass(frozen=True, eq=False)
class MixedRows:
    """Rows of seen and of unseen classes. `unseen` marks, for each, the classes that were so.

    The `weights` of either kind add up to 1, and give each class an equal say. The `shares` add up
    to 1 in all, and make each class as common as it is expected to be.
    """

    labels: Ints
    unseen: Bools
    weights: Floats
    shares: Floats

    @classmethod
    def of(cls, labels: Ints, unseen: Bools, shares: Floats) -> MixedRows:
        is_unseen = unseen[range(len(labels)), labels]
        groups = 2 * labels + is_unseen
        weights = shares / np.bincount(groups, shares)[groups]
        weights /= np.bincount(is_unseen, weights)[1 * is_unseen]
        return cls(labels, unseen, weights, shares / shares.sum())

    def trade(self, scores: Floats, offsets: Floats | None = None) -> RecallTrade:
        """By default, at offsets that run from no row going to an unseen class to all, and at 0."""
        seen = np.where(self.unseen, -np.inf, scores)
        unseen = np.where(self.unseen, scores, -np.inf)
        leads = seen.max(axis=1) - unseen.max(axis=1)
        if offsets is None:
            shares = np.linspace(0, 1, _OFFSETS)
            ends = np.quantile(leads, shares, weights=self.weights, method="inverted_cdf")
            offsets = np.union1d(np.r_[ends[0], (ends[1:] + ends[:-1]) / 2], 0)
        is_taken, is_right = leads < offsets[:, None], unseen.argmax(axis=1) == self.labels
        return RecallTrade(
            offsets,
            ~is_taken @ (self.weights * (seen.argmax(axis=1) == self.labels)),
            is_taken @ (self.weights * is_right),
            is_taken @ (self.shares * is_right) / np.maximum(is_taken @ self.shares, 1e-300),
        )


@dataclass(frozen=True, eq=False)
class RecallTrade:
    """The mean recall of seen and of unseen classes, at each of the rising `offsets`.

    `precision` is the share of the unseen classes' claims that are right. Old files lack it.
    """

    offsets: Floats
    seen: Floats
    unseen: Floats
    precision: Floats | None = None
