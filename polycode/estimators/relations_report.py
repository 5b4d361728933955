"""What hiding seen classes in turn says of the relations, and of the classes with no rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polycode.estimators.hiding import HidingTrial, RecallTrade
from polycode.relations.evidence import FEWEST_TO_TEST, Verdict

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


def report_of(
    verdict: Verdict, trials: Sequence[HidingTrial], trade: RecallTrade | None
) -> RelationsReport:
    return RelationsReport(verdict, trade, int(np.any([t.hidden for t in trials], axis=0).sum()))
