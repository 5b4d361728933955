"""How much a row is like some known class, and how that is for rows that truly are."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy

from polycode.arrays import Bools, Floats
from polycode.codes.likeness import squared_distances
from polycode.estimators.fitting.training_set import HeldOut, LabelledSet, class_means
from polycode.estimators.unseen.class_space import MOST_ROWS, ClassSpace, whitened_features
from polycode.learners.protocol import storable
from polycode.splitting.copies import row_digests
from polycode.splitting.splitter import places_in_class, shuffled_by_class

FALSE_ALARMS = 0.05
_ROWS_OF_A_PROTOTYPE, _MOST_PROTOTYPES, _MOST_OF_A_CLASS = 4, 1000, 20
_MOST_HELD = 1000


@storable("novelty")
@dataclass(frozen=True, eq=False)
class Novelty:
    """Two clues count alike: the top class's lead, and nearness to the classes' `prototypes`.

    The lead misses rows far from everything, of which a model is often sure. Nearness misses rows
    between classes. `usual` and `spread` are the clues' on held-out rows, and `held_out` has those
    rows' sorted scores. No class of any kind is expected further than `reach` from a prototype.
    """

    prototypes: Floats
    usual: Floats
    spread: Floats
    held_out: Floats
    reach: float

    @classmethod
    def fit(cls, data: LabelledSet, space: ClassSpace, held: HeldOut[LabelledSet]) -> Novelty:
        rng, width = np.random.default_rng(0), len(space.features)
        chosen, rest = _parted(data, held.rows, rng)
        features = whitened_features(rest := rest.thinned(MOST_ROWS, rng))
        middle = class_means(features.values, rest).mean(axis=0)
        prototypes = _prototypes(replace(rest, X=features.values(rest.X) - middle), rng)
        distances, nearness = _nearness(features.values(held.rows.X[chosen]) - middle, prototypes)
        clues = np.c_[lead_of(held.log_odds)[chosen], nearness]

        data = data.thinned(MOST_ROWS, rng)
        rows = space.features.values(data.X) - space.middle[:width]
        gaps = np.sort(squared_distances(*[space.centres[:, :width]] * 2), axis=1)[:, 1] ** 0.5
        reach = float(np.quantile(distances, 0.99) + gaps.max())
        usual, spread = clues.mean(axis=0), clues.std(axis=0) + 1e-3
        scores = np.sort(_combined((clues - usual) / spread))
        return cls(_prototypes(replace(data, X=rows), rng), usual, spread, scores, reach)

    def scores(self, places: Floats, leads: Floats, added: Floats) -> Floats:
        """`added` are the centres of classes that have no prototypes."""
        clues = np.c_[leads, self._nearness(places, added)[1]]
        return _combined((clues - self.usual) / self.spread)

    def are_within_reach(self, places: Floats, added: Floats) -> Bools:
        return self._nearness(places, added)[0] <= self.reach

    def threshold(self, false_alarms: float) -> float:
        """A new row of a known class scores below it with at most that chance (conformal)."""
        place = int(false_alarms * (len(self.held_out) + 1))
        return float(self.held_out[place - 1]) if place else -np.inf

    def _nearness(self, places: Floats, added: Floats) -> tuple[Floats, Floats]:
        width = self.prototypes.shape[1]
        return _nearness(places[:, :width], np.vstack([self.prototypes, added[:, :width]]))


def lead_of(log_odds: Floats) -> Floats:
    """Of the top class over a soft maximum of the others, in which far rivals still count."""
    rivals = np.sort(log_odds, axis=1)
    return rivals[:, -1] - 2 * scipy.special.logsumexp(rivals[:, :-1] / 2, axis=1)


def _combined(clues: Floats) -> Floats:
    """A lead grows without end as a row moves away, so a clue's say in its favour is capped."""
    return np.minimum(clues, 1.5).mean(axis=1)


def _nearness(rows: Floats, prototypes: Floats) -> tuple[Floats, Floats]:
    """The distance to the nearest prototype, and a clue that goes by the least angle too."""

    def least(rows: Floats, prototypes: Floats) -> Floats:
        return squared_distances(rows, prototypes).min(axis=1)

    def directions(points: Floats) -> Floats:
        return points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-12)

    squares, angles = least(rows, prototypes), least(directions(rows), directions(prototypes))
    # The floors keep a row that happens to meet a prototype from standing out.
    return squares**0.5, -np.log(squares + 1e-2) - np.log(angles + 1e-2)


def _parted(
    data: LabelledSet, held: LabelledSet, rng: np.random.Generator
) -> tuple[Bools, LabelledSet]:
    """Some of the held-out rows, and the data without them and their groups."""
    chosen = np.ones(len(held.targets), dtype=bool)
    if len(held.targets) > 0.45 * len(data.targets) and (folds := held.folds(rng, most=1)):
        chosen = folds[0] > 0
    if held.groups is None or data.groups is None:
        is_held = np.isin(row_digests(data.X), row_digests(held.X[chosen]))
    else:
        is_held = np.isin(data.groups, held.groups[chosen])
    # Rows that repeat by chance would be met again, and so stay. So does a class's last row.
    is_held &= data.copies == 1
    is_held &= np.bincount(data.targets, ~is_held)[data.targets] > 0
    chosen &= np.cumsum(chosen) % (chosen.sum() // _MOST_HELD + 1) == 0
    return chosen, data.scaled(1.0 * ~is_held)


def _prototypes(data: LabelledSet, rng: np.random.Generator) -> Floats:
    """A few rounds of k-means within each class. They are means, so a file holds no single row."""
    most = np.clip(_MOST_PROTOTYPES // data.n_classes, 1, _MOST_OF_A_CLASS)
    counts = np.clip(np.bincount(data.targets) // _ROWS_OF_A_PROTOTYPE, 1, most)
    places = places_in_class(data.targets, shuffled_by_class(data.targets, rng))
    is_seed = places < counts[data.targets]
    prototypes, labels = data.X[is_seed], data.targets[is_seed]
    for _ in range(3):
        distances = squared_distances(data.X, prototypes)
        nearest = np.where(data.targets[:, None] == labels, distances, np.inf).argmin(axis=1)
        sizes = np.bincount(nearest, minlength=len(labels))
        prototypes = class_means(np.asarray, replace(data, targets=nearest, n_classes=len(labels)))
        is_kept = (sizes > 1) | (sizes == np.bincount(data.targets)[labels])
        prototypes, labels = prototypes[is_kept], labels[is_kept]
    return prototypes.astype(np.float32)
