"""One class of a real table has no training rows. How much of it does a description recover?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline

from polycode.arrays import Floats, Ints, is_sparse
from polycode.codes.class_map import ClassMap
from polycode.codes.layout import map_code
from polycode.codes.likeness import representative_rows
from polycode.data.dataset import Dataset
from polycode.data.errors import DataError
from polycode.data.read import read_dataset
from polycode.datasets.samples import EXAMPLE, sample_content
from polycode.datasets.vowel_chart import ROWS_OF_EIGHT_SPEAKERS, VOWEL_ATTRIBUTES, VOWEL_CHART
from polycode.estimators.base import CodeClassifier
from polycode.estimators.classifier import PolycodeClassifierCV, fit_blend
from polycode.estimators.fitting.training_set import LabelledSet
from polycode.estimators.runtime.warnings import collected_warnings
from polycode.estimators.unseen.classes import unseen_mixtures, with_mixture
from polycode.estimators.unseen.new_rows import Answer
from polycode.estimators.unseen.tuning import TRIAL_FAMILIES
from polycode.estimators.unseen.words import merging_order, mixture_at
from polycode.evaluation.answers import adapted_to, as_told, next_questions
from polycode.evaluation.experiments.figure_2 import Recall
from polycode.evaluation.peers.zero_shot import PEERS, peer_scores
from polycode.evaluation.reports.breakdown import side_by_side
from polycode.evaluation.reports.claims import Claims
from polycode.evaluation.splits import Splits
from polycode.relations.class_relations import ClassRelations
from polycode.relations.prior import CodePrior, KernelSettings

_MOST_TRAINED, _MOST_TESTED = 20_000, 5_000
# Beyond this, the peers' square tables of features take too long.
_WIDEST_FOR_PEERS = 2000


@dataclass(frozen=True, eq=False)
class UnseenTask:
    """The `target` is hidden if the data have it, and otherwise new.

    The rows `trained` are places in `data`, and the rows `tested` are places in `test`. If that
    `is_new`, it is a file to predict.
    """

    data: Dataset
    trained: Ints
    test: Dataset
    tested: Ints
    target: str
    relations: ClassRelations | None
    is_new: bool = False

    @classmethod
    def of(
        cls,
        splits: Splits,
        target: str,
        relations: ClassRelations | None,
        new: Dataset | None = None,
    ) -> UnseenTask:
        """It is tested on the first third of the folds, or else predicts all the `new` rows."""
        data = splits.data
        is_target = (data.y == target).to_numpy()
        if len(data.class_counts) - is_target.any() < 3:
            raise DataError(
                "At least three classes must keep their rows, to place another among them."
            )
        if is_sparse(data.X):
            raise DataError("A class can be added here only to a table whose rows are not sparse.")
        folds = range(-(-len(splits) // 3))
        rest = (
            np.arange(len(data.X)) if new else reduce(np.intersect1d, map(splits.training, folds))
        )
        trained = _at_most(data, rest[~is_target[rest]], _MOST_TRAINED)
        if new:
            return cls(data, trained, new, np.arange(len(new.X)), target, relations, is_new=True)
        held = np.concatenate([splits.held_out[fold] for fold in folds])
        # At random, since the classes' shares are among the things to be learned.
        tested = np.sort(np.random.default_rng(0).permutation(held)[:_MOST_TESTED])
        return cls(data, trained, splits.tested, tested, target, relations)

    @cached_property
    def truth(self) -> Any:
        """The tested rows' classes, or None for new rows that have none."""
        return None if self.test.y is None else self.test.y.iloc[self.tested].to_numpy(dtype=str)

    @property
    def is_described(self) -> bool:
        return self.relations is not None and self.target in self.relations.classes


def _at_most(data: Dataset, rows: Ints, most: int) -> Ints:
    labels = pd.factorize(data.y.iloc[rows])[0]
    return rows[representative_rows(labels[:, None] == np.arange(labels.max() + 1), most)]


@cache
def vowel_data() -> Dataset:
    return read_dataset(sample_content(EXAMPLE))


def vowel_relations() -> ClassRelations:
    chart = {
        word: dict(zip(VOWEL_ATTRIBUTES, row, strict=True)) for word, *row in VOWEL_CHART.values()
    }
    return ClassRelations.from_attributes(chart)


def vowel_task(target: str, relations: ClassRelations | None) -> UnseenTask:
    """It trains on eight speakers, and tests on the other seven."""
    data = vowel_data()
    is_first = np.arange(len(data.X)) < ROWS_OF_EIGHT_SPEAKERS
    trained = np.flatnonzero(is_first & (data.y != target).to_numpy())
    return UnseenTask(data, trained, data, np.flatnonzero(~is_first), target, relations)


@dataclass(frozen=True, eq=False)
class UnseenFit:
    """`X` and `labels` are of the tested rows. `chart` maps the seen classes.

    A label is -1 for no class, or for one that the model does not know. `peers` has the class that
    each of them predicts for each row.
    """

    pipeline: Pipeline
    X: Floats
    labels: Ints
    chart: ClassMap
    peers: dict[str, Ints]
    warnings: list[str]
    is_quick: bool

    @property
    def model(self) -> CodeClassifier:
        return self.pipeline[-1]


def fit_unseen(task: UnseenTask, *, quick: bool = False) -> UnseenFit:
    encoder, y = task.data.encoder(), task.data.y.iloc[task.trained].to_numpy(dtype=str)
    groups = task.data.groups[task.trained]
    X = encoder.fit_transform(task.data.X.iloc[task.trained], y, groups)
    new = encoder.transform(task.test.X.iloc[task.tested])
    seen, numbers = np.unique(y, return_inverse=True)
    training = LabelledSet.of(X, numbers, len(seen))
    relations = task.relations or ClassRelations()
    if not task.is_described:
        # The target starts in the middle of a map, on which the trials can place hidden classes.
        places = np.vstack([map_code(X, training.membership, 2), [1e-3, 0]])
        relations += _on_a_map(places, [*seen, task.target])
    model = PolycodeClassifierCV(random_state=0, class_relations=relations)
    with collected_warnings() as warnings:
        fit_blend(model, X, y, None, groups, {} if quick else TRIAL_FAMILIES)
    labels = np.full(len(new), -1)
    if task.truth is not None:
        labels = pd.Index(model.classes_).get_indexer(task.truth)
    unseen, peers = model.is_unseen_, {}
    if task.is_described and task.truth is not None and X.shape[1] <= _WIDEST_FOR_PEERS:
        prior = CodePrior(relations, seen.tolist(), model.unseen_classes_.tolist())
        for name, peer in PEERS.items():
            scores = peer_scores(peer, training, prior, new)
            peers[name] = scores[:, merging_order(unseen)].argmax(axis=1)
    of_seen = (labels >= 0) & ~unseen[labels]
    if task.is_new:
        # New rows need have no classes, so the map goes by the training rows.
        some = representative_rows(training.membership, _MOST_TESTED)
        rows, own, groups = X[some], training.membership[some], groups[some]
    elif of_seen.any():
        rows, own = new[of_seen], np.eye(len(unseen))[labels[of_seen]][:, ~unseen]
        groups = task.test.groups[task.tested][of_seen]
    else:
        raise DataError("The test rows have none of the classes that the model was trained on.")
    scores = model.model_.scores(rows)[:, ~unseen]
    chart = ClassMap.fit(rows, own, scores, np.zeros(len(own), dtype=int), groups)
    pipeline = make_pipeline(encoder, model)
    return UnseenFit(pipeline, new, labels, chart, peers, warnings, quick)


def _on_a_map(places: Floats, names: list[Any]) -> ClassRelations:
    return ClassRelations.from_attributes(pd.DataFrame(places, names, ["map across", "map up"]))


def _by_centres(model: CodeClassifier) -> Floats:
    seen, unseen = model.centres_[~model.is_unseen_], model.centres_[model.is_unseen_]
    return np.array([mixture_at(model.model_, seen, centre[None]) for centre in unseen])


@dataclass(frozen=True, eq=False)
class UnseenResult:
    """The fit as the user has changed it.

    The target's word starts at its `place` on the map, or else where it is described. If the model
    `adapts`, it then learns from the tested rows, and from what it is `told` of some of them.
    """

    task: UnseenTask
    fit: UnseenFit
    place: tuple[float, float] | None = None
    adapts: bool = False
    told: tuple[Answer, ...] = ()

    @property
    def names(self) -> list[str]:
        return self.fit.model.classes_.tolist()

    @property
    def target(self) -> int:
        return self.names.index(self.task.target)

    @property
    def is_hidden(self) -> bool:
        """Whether some tested rows are truly the target's."""
        return bool(np.any(self.fit.labels == self.target))

    @cached_property
    def described(self) -> CodeClassifier:
        """The model before it has met the tested rows."""
        model, mixture = self.fit.model, self._mixtures[self._among_unseen]
        return with_mixture(model, self.task.target, mixture, model.unseen_offset_)

    @cached_property
    def pipeline(self) -> Pipeline:
        """That model, for a table's rows."""
        return make_pipeline(self.fit.pipeline[0], self.described)

    @cached_property
    def model(self) -> CodeClassifier:
        return adapted_to(self.described, self.fit.X, self.told) if self.adapts else self.described

    @property
    def has_adapted(self) -> bool:
        return self.model is not self.described

    @cached_property
    def scores(self) -> Floats:
        scores = self.model.model_.scores(self.fit.X)
        return as_told(scores, self.names, self.told, scores.min() - 1)

    @cached_property
    def predicted(self) -> Ints:
        """For the figures. An answered row counts as it was predicted before any answer."""
        predicted, rows = self.scores.argmax(axis=1), [row for row, _, _ in self.told]
        if rows:
            predicted[rows] = replace(self, told=()).predicted[rows]
        return predicted

    @cached_property
    def _starts(self) -> Floats:
        """The unseen classes' places on the map, before any learning from the tested rows."""
        places = self.fit.chart.places_of(self._mixtures)
        if self.place is not None:
            places[self._among_unseen] = self.place
        return places

    @property
    def start(self) -> Floats:
        return self._starts[self._among_unseen]

    @cached_property
    def chart(self) -> ClassMap:
        chart, places = self.fit.chart, self._starts
        if self.has_adapted:
            # Both ends are measured alike, so that a word moves only if its class has.
            before, after = (
                chart.places_of(_by_centres(one)) for one in (self.described, self.model)
            )
            places = places + after - before
        return chart.with_classes(self._mixtures, merging_order(self.model.is_unseen_), places)

    @property
    def recall(self) -> Recall:
        return Recall.of(self.predicted, self.fit.labels, [self.target])

    @property
    def seen_recall_alone(self) -> float:
        alone = np.where(self.model.is_unseen_, -np.inf, self.described.model_.scores(self.fit.X))
        return Recall.of(alone.argmax(axis=1), self.fit.labels, [self.target]).seen

    def claims(self, predicted: Ints | None = None) -> Claims:
        """The target's, by this model or by a peer's predictions. The rows must have classes."""
        task, numbers = self.task, self.predicted if predicted is None else predicted
        groups = task.test.groups[task.tested]
        return Claims.of(task.target, np.array(self.names)[numbers], task.truth, groups)

    def claimed(self) -> pd.DataFrame:
        """The tested rows that the target wins, the surest first."""
        leads = self.scores[:, self.target] - np.delete(self.scores, self.target, 1).max(axis=1)
        order = np.argsort(-leads, kind="stable")[: np.count_nonzero(leads > 0)]
        test, rows = self.task.test, self.task.tested[order]
        labels = [] if test.y is None else [test.y.to_frame("class in the file")]
        return side_by_side(*(part.iloc[rows] for part in (test.ids, *labels, test.X)))

    @cached_property
    def questions(self) -> list[tuple[int, Any]]:
        return next_questions(self.described, self.fit.X, self.told) if self.adapts else []

    @property
    def _among_unseen(self) -> int:
        return self.fit.model.unseen_classes_.tolist().index(self.task.target)

    @cached_property
    def _mixtures(self) -> Floats:
        mixtures = unseen_mixtures(self.fit.model)[0]
        if self.place is not None:
            words = self.fit.chart.words
            names = [str(number) for number in range(len(words) + 1)]
            prior = CodePrior(
                _on_a_map(np.vstack([words, self.place]), names), names[:-1], names[-1:]
            )
            # A map is true only nearby, and "nearby" shrinks as the classes grow in number.
            near = KernelSettings(strength=0.97, reach=min(2, 10 / len(words)))
            mixtures[self._among_unseen] = prior.mixtures(near)[0]
        return mixtures
