"""One-vs-rest, one-vs-one and softmax regression, on the stage's own rows and grid.

Their two-class learners are like the scene's own. A fit goes one learner at a time, so that it can
be spread over requests as a run is.
"""

from __future__ import annotations

import time
from collections.abc import Generator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from polycode.arrays import Bools, Floats, Ints
from polycode.datasets.labelled_rows import LabelledRows
from polycode.evaluation.peers.methods import classic_code, softmax_regression
from polycode.evaluation.recipe import Recipe
from polycode.scenes.step_file import Rival
from polycode.stage.messages import RivalMessage, RivalName
from polycode.stage.wire import pack

_LEARNERS = {
    "linear": "a linear SVM",
    "rbf": "an RBF SVM",
    "ridges": "an RBF SVM",
    "stumps": "AdaBoost with stumps",
    "trees": "a small forest",
}


@dataclass(frozen=True)
class Decision:
    """At each point, the winner and its lead. Each of the `doubts` is above 0 where it holds.

    `silent` are the classes whose own learner says yes to hardly any of their training rows.
    """

    winners: Ints
    leads: Floats
    doubts: dict[str, Floats] = field(default_factory=dict)
    silent: tuple[int, ...] = ()


# It yields the share that is done.
_Fit = Generator[float, None, Decision]


class Rivals:
    """They answer for the rows, and then for the `grid`. A class with no rows takes no part."""

    def __init__(self, rows: LabelledRows, grid: Floats, learner: str, seed: int) -> None:
        self._rows, self._training = rows, rows.keeping(~rows.held_out)
        self._points, self._recipe = np.vstack([rows.X, grid]), Recipe(learner=learner, seed=seed)
        self._classes = np.unique(self._training.labels)
        self._fits: dict[RivalName, _Fit] = {}
        self.verdicts: dict[RivalName, Decision] = {}

    def advance(self, name: RivalName, seconds: float) -> float:
        """Fit for about this long, and return the share that is done."""
        methods = {
            "one-vs-rest": self._one_vs_rest,
            "one-vs-one": self._one_vs_one,
            "softmax": self._softmax,
        }
        if name not in self.verdicts:
            # A fit that fails is not put back, so a second try starts again.
            fit, deadline = (
                self._fits.pop(name, None) or methods[name](),
                time.monotonic() + seconds,
            )
            try:
                while (share := next(fit)) == 1 or time.monotonic() < deadline:
                    pass
            except StopIteration as end:
                self.verdicts[name] = end.value
            else:
                self._fits[name] = fit
                return share
        return 1.0

    def message(self, name: RivalName) -> RivalMessage:
        verdict, n_rows = self.verdicts[name], len(self._rows.X)
        return {
            "name": name,
            "learner": _LEARNERS[self._recipe.learner],
            "predicted": pack(verdict.winners[:n_rows], "i1"),
            "winners": pack(verdict.winners[n_rows:], "i1"),
            "leads": pack(verdict.leads[n_rows:], "<f4"),
            "doubts": {kind: pack(of[n_rows:], "<f4") for kind, of in verdict.doubts.items()},
            "silent": list(verdict.silent),
        }

    def record(self, name: RivalName) -> Rival | None:
        """For a figure, once it is fitted."""
        if (verdict := self.verdicts.get(name)) is None:
            return None
        on_grid = slice(len(self._rows.X), None)
        doubts: Any = {kind: values[on_grid].tolist() for kind, values in verdict.doubts.items()}
        winners, leads = verdict.winners[on_grid].tolist(), verdict.leads[on_grid].tolist()
        return Rival(name=name, winners=winners, leads=leads, doubts=doubts)

    def _margins(self, is_yes: Bools, is_no: Bools) -> Floats:
        """One two-class learner's answers, above 0 for yes."""
        learner, is_seen = classic_code(self._recipe, "one-vs-rest"), is_yes | is_no
        if self._recipe.learner == "linear":
            # It seeks a margin, as our model does.
            learner.set_params(estimator=make_pipeline(StandardScaler(), LinearSVC()))
        try:
            learner.fit(self._training.X[is_seen], is_no[is_seen])
        except ValueError:
            if self._recipe.learner != "stumps":
                raise
            # AdaBoost refuses rows on which no stump beats a coin.
            return np.zeros(len(self._points))
        return learner.transform(self._points)[:, 0] * learner.code_book_[0, 0]

    def _one_vs_rest(self) -> _Fit:
        labels, classes = self._training.labels, self._classes
        scores = np.empty((len(self._points), len(classes)))
        for place, c in enumerate(classes):
            is_mirror = len(classes) == 2 and place == 1
            scores[:, place] = (
                -scores[:, 0] if is_mirror else self._margins(labels == c, labels != c)
            )
            yield (place + 1) / len(classes)
        says_yes = scores[: len(self._rows.X)][~self._rows.held_out] > 0
        silent = [
            int(c) for place, c in enumerate(classes) if says_yes[labels == c, place].mean() < 0.1
        ]
        second, best = np.sort(scores, axis=1)[:, -2:].T
        doubts = {"none": -best, "several": second}
        return Decision(classes[scores.argmax(axis=1)], best - second, doubts, tuple(silent))

    def _one_vs_one(self) -> _Fit:
        """The most votes win. In a tie, the sums of the margins decide, as in scikit-learn."""
        labels, classes = self._training.labels, self._classes
        votes, sums = np.zeros((2, len(self._points), len(classes)))
        closest = np.full_like(votes, np.inf)
        pairs = [*combinations(range(len(classes)), 2)]
        for done, (a, b) in enumerate(pairs, start=1):
            margins = self._margins(labels == classes[b], labels == classes[a])
            votes[:, [a, b]] += np.c_[margins <= 0, margins > 0]
            sums[:, [a, b]] += np.c_[-margins, margins]
            closest[:, [a, b]] = np.minimum(closest[:, [a, b]], np.abs(margins)[:, None])
            yield done / len(pairs)
        is_top = votes == votes.max(axis=1, keepdims=True)
        winners = classes[np.where(is_top, sums, -np.inf).argmax(axis=1)]
        # How near a leader's vote is to changing, which places the borders between grid points.
        leads = np.where(is_top, closest, np.inf).min(axis=1) + 1e-9
        return Decision(winners, leads, {"tied": np.where(is_top.sum(axis=1) > 1, leads, -leads)})

    def _softmax(self) -> _Fit:
        model = softmax_regression().fit(self._training.X, self._training.labels)
        yield 1.0
        scores = model.decision_function(self._points)
        scores = np.c_[np.zeros(len(scores)), scores] if scores.ndim == 1 else scores
        second, best = np.sort(scores, axis=1)[:, -2:].T
        return Decision(self._classes[scores.argmax(axis=1)], best - second)
