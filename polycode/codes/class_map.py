"""A map of the classes, made from rows' out-of-fold scores, and how far it can be trusted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from polycode.arrays import Bools, Floats, Ints, Matrix
from polycode.checks import listed
from polycode.codes.families import families_of
from polycode.codes.layout import MANY_CLASSES, clear_of, lay_out, spaced
from polycode.codes.likeness import (
    best_classes,
    heaviest_pairs,
    log_likeness,
    nearness_scores,
    representative_rows,
    soft_votes,
)
from polycode.codes.placing import Placement
from polycode.codes.predictions import Predictions, direct_likeness, inseparable_pairs, likeness_of
from polycode.codes.significance import (
    beyond_chance,
    chance_of_angles,
    chance_of_mistakes,
    chance_of_nearness,
)

RESAMPLES = 40
# Two classes are neighbours that hold if they are close in this share of the resamples.
HOLDS = 0.8
_NEIGHBOURS = 3
_LEAST_ROWS, _FEW_CLASSES = 3, 30
# A close class must get this many times the votes that the class's rows give to a far one.
_STANDS_OUT = 1.5
_PER_COSINE = 8
# Long words are all about equally far apart, so a fit to all their distances fails sooner.
_MANY_WORDS = 12


@dataclass(frozen=True, eq=False)
class ClassMap:
    """`confusion` counts rows, with true classes down. `likeness` is what the words follow.

    `support` has, for each pair, the share of resamples in which the two were close, or 0 if chance
    could have made them as close.
    """

    placement: Placement
    likeness: Floats
    confusion: Floats
    support: Floats

    @classmethod
    def fit(
        cls, X: Floats, membership: Floats, scores: Floats, folds: Ints, groups: Ints | None = None
    ) -> ClassMap:
        """Each row was scored by a model that had not seen it. `folds` says by which.

        Rows with the same number in `groups` are resampled together.
        """
        groups = np.arange(len(X)) if groups is None else np.unique(groups, return_inverse=True)[1]
        best, rows = best_classes(membership), representative_rows(membership)
        # A ranking's later places count a little, so a class that is never first has a place too.
        weights, votes = scipy.sparse.csr_array(membership**4), soft_votes(scores)
        nearness = nearness_scores(X[rows], membership[rows])
        near_votes = soft_votes(nearness)
        # Where distances between rows say less than the model does, they count for less.
        skill = _skill(nearness, best[rows]) / max(_skill(scores, best), 1e-9)
        share = 0.5 * min(skill, 1) ** 2

        def likeness_with(counts: Floats) -> Floats:
            counted = weights.multiply(counts[:, None]).tocsr()
            by_model = log_likeness(votes, counted)
            return (1 - share) * by_model + share * log_likeness(near_votes, counted[rows])

        likeness = likeness_with(np.ones(len(X)))
        seedless = lay_out(log_likeness(near_votes, weights[rows]), 2) if share > 0.2 else None
        words = spaced(lay_out(likeness, 2, seedless))
        rng, support = np.random.default_rng(0), np.zeros_like(likeness)
        fold_of = np.unique(folds, return_inverse=True)[1]
        for _ in range(RESAMPLES):
            # Whole folds are reweighted too, because each has the quirks of its own model.
            counts = np.prod(
                [rng.exponential(size=of.max() + 1)[of] for of in (groups, fold_of)], 0
            )
            support += _close(likeness_with(counts))
        # Resampling cannot tell a model's habits, or this sample's, from facts about the classes.
        is_known = np.count_nonzero(membership, axis=0) >= _LEAST_ROWS
        support *= np.outer(is_known, is_known) * _beats_chance(scores, best)
        support *= beyond_chance(
            chance_of_nearness(X, weights, groups),
            chance_of_mistakes(best, scores.argmax(axis=1), groups),
        )
        placement = Placement.fit(words, X, membership, votes)
        return cls(placement, likeness, confusion_of(best, scores), support / RESAMPLES)

    @classmethod
    def of_predictions(cls, models: Sequence[Predictions], groups: Ints | None = None) -> ClassMap:
        """One map for models that predicted the same rows. Its confusion is the first one's."""
        first, rng = models[0], np.random.default_rng(0)
        k, labels, rows = first.n_classes, first.labels, np.arange(len(first.labels))
        groups = rows if groups is None else np.unique(groups, return_inverse=True)[1]
        counts = np.bincount(labels, minlength=k)

        def rivalry(weights: Floats | float) -> Matrix:
            return sum(model.rivalry(weights) for model in models) / len(models)

        likeness, support = likeness_of(rivalry(1.0), counts), np.zeros((k, k))
        for _ in range(RESAMPLES):
            weights = rng.exponential(size=groups.max() + 1)[groups]
            support += _close(direct_likeness(rivalry(weights), counts))
        own = scipy.sparse.csr_array((np.ones(len(rows)), (rows, labels)), (len(rows), k))
        tests = [chance_of_mistakes(own, model.winners, groups) for model in models]
        support *= beyond_chance(*tests) / RESAMPLES
        placement = Placement.scattered(spaced(lay_out(likeness, 2)))
        return cls(placement, likeness, first.confusion, support)

    @classmethod
    def of_code(cls, code: Floats) -> ClassMap:
        """By the angles between the words, seen from their mean. No row is counted."""
        words = code - code.mean(axis=0)
        words /= np.maximum(np.linalg.norm(words, axis=1, keepdims=True), 1e-300)
        cosines = words @ words.T
        likeness = _PER_COSINE * (cosines - 1)
        support = _close(likeness) & beyond_chance(chance_of_angles(cosines, code.shape[1]))
        placement = Placement.scattered(spaced(lay_out(likeness, 2, many=_MANY_WORDS)))
        return cls(placement, likeness, np.zeros_like(cosines), 1.0 * support)

    @cached_property
    def families(self) -> Ints | None:
        """Each class's family, if there are many classes and the map has found some structure."""
        if len(self.words) <= _FEW_CLASSES or self.support.max() < HOLDS:
            return None
        return families_of(self.words, self.likeness)

    def places_of_rows(self, predictions: Predictions, rows: Ints) -> Floats:
        """On a map of predictions. With no probabilities, a wrong row leans towards its label."""
        log_odds, each = np.full((len(rows), len(self.words)), -30.0), np.arange(len(rows))
        if not predictions.has_chances:
            log_odds[each, predictions.labels[rows]] = -1.5
        log_odds[each[:, None], predictions.top[rows]] = np.log(predictions.chances[rows] + 1e-9)
        log_odds[each, predictions.winners[rows]] += 1e-6
        scatter = np.random.default_rng(0).standard_normal((len(predictions.labels), 2))
        return self.placement(scatter[rows], log_odds)

    def places_of(self, mixtures: Floats) -> Floats:
        """A map of many classes keeps only neighbours, so there the largest shares decide."""
        if len(self.words) > MANY_CLASSES:
            mixtures = np.maximum(mixtures, 0) ** 4
        return mixtures @ self.words / mixtures.sum(axis=1, keepdims=True)

    def with_classes(self, mixtures: Floats, order: Ints, places: Floats | None = None) -> ClassMap:
        """With classes that have no rows, each at its mixture of the words, or at its place.

        `order` sorts the present classes followed by the new ones.
        """
        old, words = self.placement, self.words
        for place in self.places_of(mixtures) if places is None else places:
            words = np.vstack([words, clear_of(words, place)])
        centres = np.vstack([old.centres, mixtures @ old.centres])
        axes = np.vstack([old.axes, old.axes[mixtures.argmax(axis=1)]])
        placement = Placement(words[order], old.standardise, centres[order], axes[order])

        def padded(table: Floats, filling: float = 0) -> Floats:
            return np.pad(table, (0, len(mixtures)), constant_values=filling)[np.ix_(order, order)]

        likeness = padded(self.likeness, self.likeness.min())
        return ClassMap(placement, likeness, padded(self.confusion), padded(self.support))

    @property
    def words(self) -> Floats:
        return self.placement.words

    @property
    def angles(self) -> Floats:
        """On the map of a code: between its words, in degrees, as seen from their mean."""
        return np.degrees(np.arccos(np.clip(self.likeness / _PER_COSINE + 1, -1, 1)))

    @cached_property
    def mistakes(self) -> Floats:
        """How many rows of either class of a pair were taken for the other."""
        both = self.confusion + self.confusion.T
        return both - np.diag(np.diag(both))

    @property
    def never_confused(self) -> Bools:
        return self.mistakes.sum(axis=1) == 0

    @property
    def neighbours(self) -> list[tuple[int, int]]:
        """Each word with its nearest on the map, the best supported pairs first."""
        nearest = self._places == 0
        pairs = heaviest_pairs(nearest | nearest.T, self.likeness)
        return sorted(pairs, key=lambda pair: -self.support[pair])

    @property
    def nearest(self) -> Ints:
        return np.argmax(self._places == 0, axis=1)

    @property
    def torn(self) -> list[tuple[int, int]]:
        """Confused pairs that are surely close, and that the plane could not keep together."""
        far = self._places >= min(2 * _NEIGHBOURS, max(len(self.words) // 2, 2))
        is_torn = (self.support >= HOLDS) & far & far.T & (self.mistakes > 0)
        return heaviest_pairs(is_torn, self.mistakes)

    def summary(self, names: Sequence[str]) -> list[str]:
        """How far to trust the map, in sentences."""
        if len(names) == 2:
            return ["With only two classes, their places on the map mean nothing."]
        if not self.confusion.any():
            return self._summary_of_code()
        holding = sum(self.support[pair] >= HOLDS for pair in self.neighbours)
        if self.support.max() < HOLDS:
            told = [
                "The map found no structure: no two classes are closer than chance would make "
                "them, so read nothing into the layout."
            ]
        elif holding == len(self.neighbours):
            told = ["Each class stays close to its nearest neighbour when the rows are resampled."]
        else:
            told = [
                f"Of the {len(self.neighbours)} pairs of nearest neighbours on this map, {holding} "
                f"{'is' if holding == 1 else 'are'} closer than chance would make them, also when "
                "the rows are resampled."
            ]
        if len(names) > MANY_CLASSES:
            told.append("With so many classes, the gaps between far groups mean little.")
        if torn := [f"“{names[a]}” with “{names[b]}”" for a, b in self.torn]:
            told.append(f"The plane had no room to keep {listed(torn, 3)}, though they are close.")
        inseparable = inseparable_pairs(self.confusion) if self.support.max() >= HOLDS else []
        if blurred := [f"“{names[a]}” from “{names[b]}”" for a, b in inseparable]:
            told.append(f"The model can hardly tell {listed(blurred, 3)}.")
        if lone := [f"“{names[c]}”" for c in np.flatnonzero(self.never_confused).tolist()]:
            were, their = (
                ("was", "its place says") if len(lone) == 1 else ("were", "their places say")
            )
            told.append(
                f"{listed(lone, 4)} {were} never confused with any class, so {their} little."
            )
        return told

    def _summary_of_code(self) -> list[str]:
        if not (count := int(self.support.any(axis=1).sum())):
            return [
                "The map found no structure: no two words point more alike than random words "
                "would, so read little into the layout."
            ]
        return [
            f"Words that point the same way lie close. Of the {len(self.words):,} words, {count:,} "
            "have a neighbour that is closer than random words would be."
        ]

    @cached_property
    def _places(self) -> Ints:
        """Each word's place in each other's order of nearness, from 0. Its own is -1."""
        distances = scipy.spatial.distance.cdist(self.words, self.words)
        return distances.argsort(axis=1, kind="stable").argsort(axis=1) - 1


def confusion_of(best: Bools, scores: Floats) -> Floats:
    """A row counts once in each of its own classes. It is right if its top class is any of them."""
    (rows, labels), winners = np.nonzero(best), scores.argmax(axis=1)
    counts = np.zeros((best.shape[1], best.shape[1]))
    np.add.at(counts, (labels, np.where(best[rows, winners[rows]], labels, winners[rows])), 1)
    return counts


def _skill(scores: Floats, best: Bools) -> float:
    """How much more often the top class is right than the commonest class would be."""
    right = best[range(len(best)), scores.argmax(axis=1)].mean()
    return float(max(right - best.mean(axis=0).max(), 0))


def _beats_chance(scores: Floats, best: Bools) -> bool:
    """Whether classes win their own rows more often than other rows, by three standard errors."""
    wins = scores.argmax(axis=1)[:, None] == np.arange(best.shape[1])
    rates = wins.mean(axis=0)
    expected = best.sum(axis=0) * rates
    return bool(np.sum(wins & best) - expected.sum() > 3 * np.sqrt(expected @ (1 - rates)))


def _close(likeness: Floats) -> Bools:
    """Pairs in which one class is among the other's most alike, and clearly above its far ones."""
    k = len(likeness)
    others = np.sort(likeness[~np.eye(k, dtype=bool)].reshape(k, k - 1), axis=1)[:, ::-1]
    count = int(np.clip((k - 1) // 2, 1, _NEIGHBOURS))
    least = np.maximum(others[:, count - 1], others[:, 3 * (k - 1) // 4] + np.log(_STANDS_OUT))
    close = (likeness >= least[:, None]) & ~np.eye(k, dtype=bool)
    return close | close.T
