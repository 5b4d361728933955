"""What hiding seen classes in turn says of the relations, and of the classes with no rows."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from polycode.arrays import Bools, Floats, Ints
from polycode.relations.evidence import FEWEST_TO_TEST, Verdict

# Offsets whose harmonic mean is within this share of the best are as good as it.
_NEARLY_AS_GOOD = 0.02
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
    """`trade` comes from hiding `n_hidden` seen classes in turn, and is None if none could be."""

    verdict: Verdict
    trade: RecallTrade | None = None
    n_hidden: int = 0

    @property
    def unseen_recall(self) -> float:
        """Settings were chosen on the same few classes, so one more counts as half right."""
        if self.trade is None:
            return math.nan
        return (self.n_hidden * float(self.trade.unseen[self.trade.best]) + 0.5) / (
            self.n_hidden + 1
        )

    @property
    def seen_recall(self) -> float:
        return math.nan if self.trade is None else float(self.trade.seen[self.trade.best])

    @property
    def seen_recall_alone(self) -> float:
        """If no unseen class were on offer."""
        return math.nan if self.trade is None else float(self.trade.seen[0])

    @property
    def offset(self) -> float:
        return 0.0 if self.trade is None else float(self.trade.offsets[self.trade.best])

    def summary(self) -> str:
        if self.trade is None:
            expected = "No class could be hidden as a trial, so there is no estimate of recall."
        else:
            expected = (
                f"Going by {self.n_hidden} classes that were hidden in turn, expect a class with "
                f"no rows to get about {self.unseen_recall:.0%} of its own. The other classes' "
                f"recall then goes from {self.seen_recall_alone:.0%} to {self.seen_recall:.0%}."
            )
        return f"{VERDICTS[self.verdict]} {expected}"

    def __repr__(self) -> str:
        return self.summary()


@dataclass(frozen=True, eq=False)
class MixedRows:
    """Rows of seen and of unseen classes. `unseen` marks, for each, the classes that were so.

    The `weights` of either kind add up to 1, and give each class an equal say.
    """

    labels: Ints
    unseen: Bools
    weights: Floats

    @classmethod
    def of(cls, labels: Ints, unseen: Bools, weights: Floats) -> MixedRows:
        is_unseen = unseen[range(len(labels)), labels]
        groups = 2 * labels + is_unseen
        weights = weights / np.bincount(groups, weights)[groups]
        return cls(labels, unseen, weights / np.bincount(is_unseen, weights)[1 * is_unseen])

    def trade(self, scores: Floats, offsets: Floats | None = None) -> RecallTrade:
        """By default, at offsets that run from no row going to an unseen class to all."""
        seen, unseen = (
            np.where(self.unseen, -np.inf, scores),
            np.where(self.unseen, scores, -np.inf),
        )
        leads = seen.max(axis=1) - unseen.max(axis=1)
        if offsets is None:
            shares = np.linspace(0, 1, _OFFSETS)
            ends = np.quantile(leads, shares, weights=self.weights, method="inverted_cdf")
            # Between two of them, so that where there is a clear gap its middle can be chosen.
            offsets = np.r_[ends[0], (ends[1:] + ends[:-1]) / 2]
        is_taken = leads < offsets[:, None]
        return RecallTrade(
            offsets,
            ~is_taken @ (self.weights * (seen.argmax(axis=1) == self.labels)),
            is_taken @ (self.weights * (unseen.argmax(axis=1) == self.labels)),
        )


@dataclass(frozen=True, eq=False)
class RecallTrade:
    """The mean recall of seen and of unseen classes, at each of the rising `offsets`."""

    offsets: Floats
    seen: Floats
    unseen: Floats

    @property
    def best(self) -> int:
        """The middle of the plateau, whose very top would follow the noise."""
        harmonic = 2 * self.seen * self.unseen / np.maximum(self.seen + self.unseen, 1e-300)
        good = np.flatnonzero(harmonic >= (1 - _NEARLY_AS_GOOD) * harmonic.max())
        return int(good[len(good) // 2])
