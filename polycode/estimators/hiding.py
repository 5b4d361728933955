"""Trials in which seen classes are hidden in turn, to stand in for those that have no rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from polycode.arrays import Bools, Floats, Ints
from polycode.estimators.centres import class_means
from polycode.estimators.new_words import described_words, merging_order, with_words
from polycode.estimators.samples import LabelledSample
from polycode.estimators.tuning import TUNING_FOLDS, fold_shares
from polycode.relations.prior import CodePrior, KernelSettings
from polycode.solver.model import Model
from polycode.splitter import places_in_class, shuffled_by_class

# Offsets whose harmonic mean is within this share of the best are as good as it.
_NEARLY_AS_GOOD = 0.02
_OFFSETS = 60
_MOST_TESTED = 1500


@dataclass(frozen=True, eq=False)
class HidingTrial:
    """`training` has no row of the `hidden` classes, and numbers the others afresh.

    `tested` has the hidden classes' rows, and a third of the others'.
    """

    hidden: Bools
    training: LabelledSample
    tested: LabelledSample
    prior: CodePrior
    mixtures: Floats | None = None

    @property
    def order(self) -> Ints:
        """Sorts the trained classes followed by the hidden ones."""
        return merging_order(self.hidden)

    def under(self, settings: KernelSettings) -> HidingTrial:
        training = replace(self.training, covariance=self.prior.covariance(settings))
        mixtures = np.nan_to_num(self.prior.mixtures(settings), nan=1 / training.n_classes)
        return replace(self, training=training, mixtures=mixtures)

    def scores(self, model: Model) -> Floats:
        """Of the tested rows, for all classes, by a model that was fitted to `training`."""
        assert self.mixtures is not None
        new = described_words(model, class_means(model.embed, self.training), self.mixtures)
        return with_words(model, *new, self.order).scores(self.tested.X)


def hiding_trials(
    sample: LabelledSample, prior: CodePrior, most: int, rng: np.random.Generator
) -> list[HidingTrial]:
    """Each hides about the share of classes that is really unseen. None may be possible."""
    described, n_seen = rng.permutation(np.flatnonzero(prior.described)), sample.n_classes
    folds = fold_shares(sample, rng)
    if n_seen < 3 or len(described) < 2 or not folds:
        return []
    share = len(prior.unseen) / (n_seen + len(prior.unseen))
    size = int(np.clip(round(share * n_seen), 1, max(len(described) // 3, 1)))
    names, trials = np.array(prior.seen), []
    for turn in range(int(np.clip(round(len(described) / size), TUNING_FOLDS, most))):
        hidden = np.isin(range(n_seen), described.take(turn * size + np.arange(size), mode="wrap"))
        held_out, is_hidden = folds[turn % len(folds)], hidden[sample.targets]
        tested = thinned(sample.scaled(np.where(is_hidden, 1, held_out)), _MOST_TESTED, rng)
        inner = CodePrior(prior.relations, names[~hidden].tolist(), names[hidden].tolist())
        training = sample.scaled(1 - held_out).of_classes(~hidden)
        if not hidden[tested.targets].all():
            trials.append(HidingTrial(hidden, training, tested, inner))
    return trials


def thinned(sample: LabelledSample, most: int, rng: np.random.Generator) -> LabelledSample:
    """About `most` rows, of which small classes keep all of theirs."""
    if len(sample.X) <= most:
        return sample
    place = places_in_class(sample.targets, shuffled_by_class(sample.targets, rng))
    return sample.scaled(1.0 * (place <= np.partition(place, most)[most]))


@dataclass(frozen=True, eq=False)
class TestedRows:
    """Rows of seen and of unseen classes. `unseen` marks, for each, the classes that were so.

    The `weights` of either kind add up to 1, and give each class an equal say.
    """

    labels: Ints
    unseen: Bools
    weights: Floats

    @classmethod
    def of(cls, labels: Ints, unseen: Bools, weights: Floats) -> TestedRows:
        is_unseen = unseen[range(len(labels)), labels]
        groups = 2 * labels + is_unseen
        weights = weights / np.bincount(groups, weights)[groups]
        return cls(labels, unseen, weights / np.bincount(is_unseen, weights)[1 * is_unseen])

    @classmethod
    def of_trials(cls, trials: Sequence[HidingTrial]) -> TestedRows:
        return cls.of(
            np.concatenate([trial.tested.targets for trial in trials]),
            np.vstack([np.tile(trial.hidden, (len(trial.tested.X), 1)) for trial in trials]),
            np.concatenate([trial.tested.weights for trial in trials]),
        )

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
        harmonic = harmonic_mean(self.seen, self.unseen)
        good = np.flatnonzero(harmonic >= (1 - _NEARLY_AS_GOOD) * harmonic.max())
        return int(good[len(good) // 2])


def harmonic_mean(seen: Floats, unseen: Floats) -> Floats:
    return 2 * seen * unseen / np.maximum(seen + unseen, 1e-300)
