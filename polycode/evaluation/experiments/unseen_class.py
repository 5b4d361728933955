"""One class of a real table has no training rows. How much of it does a description recover?"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline

from polycode.arrays import Bools, Floats, Ints
from polycode.codes.class_map import ClassMap
from polycode.codes.layout import map_code
from polycode.codes.likeness import representative_rows
from polycode.data.dataset import Dataset
from polycode.data.errors import DataError
from polycode.data.read import read_dataset
from polycode.data.reading.table import distinct_names
from polycode.datasets.samples import sample_path
from polycode.datasets.vowel_chart import ROWS_OF_EIGHT_SPEAKERS, VOWEL_ATTRIBUTES, VOWEL_CHART
from polycode.estimators.base import CodeClassifier
from polycode.estimators.classifier import PolycodeClassifierCV, fit_blend
from polycode.estimators.fitting.training_set import LabelledSet
from polycode.estimators.runtime.warnings import collected_warnings
from polycode.estimators.unseen.classes import unseen_mixtures, with_mixture
from polycode.estimators.unseen.report import MixedRows, RecallTrade
from polycode.estimators.unseen.tuning import TRIAL_FAMILIES
from polycode.estimators.unseen.words import merging_order
from polycode.evaluation.experiments.figure_2 import Recall
from polycode.evaluation.peers.zero_shot import PEERS, peer_scores
from polycode.evaluation.splits import held_out_rows
from polycode.relations.class_relations import ClassRelations
from polycode.relations.prior import CodePrior, KernelSettings

_MOST_TRAINED, _MOST_TESTED = 20_000, 5_000
# Beyond this, the peers' square tables of features take too long.
_WIDEST_FOR_PEERS = 2000


@dataclass(frozen=True, eq=False)
class UnseenTask:
    """The `target` is hidden if the data have it, and otherwise new.

    The rows `trained` are places in `data`, and the rows `tested` are places in `test`.
    """

    data: Dataset
    trained: Ints
    test: Dataset
    tested: Ints
    target: str
    relations: ClassRelations | None

    @classmethod
    def of(
        cls, data: Dataset, test: Dataset | None, target: str, relations: ClassRelations | None
    ) -> UnseenTask:
        """With no test file, a third of the other classes' rows is held out."""
        is_target = (data.y == target).to_numpy()
        if len(data.class_counts) - is_target.any() < 3:
            raise DataError(
                "At least three classes must keep their rows, to place another among them."
            )
        held = np.zeros(len(is_target), dtype=bool)
        if test is None:
            held[held_out_rows(pd.factorize(data.y)[0], data.grouping.groups, 3, 0)[0]] = True
        trained = _at_most(data, np.flatnonzero(~held & ~is_target), _MOST_TRAINED)
        tested = np.arange(len(test.X)) if test else np.flatnonzero(held | is_target)
        test = test or data
        return cls(data, trained, test, _at_most(test, tested, _MOST_TESTED), target, relations)

    @property
    def is_described(self) -> bool:
        return self.relations is not None and self.target in self.relations.classes


def _at_most(data: Dataset, rows: Ints, most: int) -> Ints:
    labels = pd.factorize(data.y.iloc[rows])[0]
    return rows[representative_rows(labels[:, None] == np.arange(labels.max() + 1), most)]


@cache
def vowel_data() -> Dataset:
    """With each class called by a word that has its vowel."""
    words = {name: word for name, (word, *_) in VOWEL_CHART.items()}
    table = pd.read_csv(sample_path("vowel"))
    return read_dataset(
        table.assign(**{"class": table["class"].map(words)}).to_csv(index=False).encode()
    )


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
    """`X`, `embedded` and `labels` are of the tested rows. `chart` maps the seen classes.

    A label is -1 for a class that the model does not know.
    """

    pipeline: Pipeline
    X: Floats
    embedded: Floats
    labels: Ints
    chart: ClassMap
    peers: dict[str, Recall]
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
    labels = pd.Index(model.classes_).get_indexer(task.test.y.iloc[task.tested].astype(str))
    unseen, peers = model.is_unseen_, {}
    if task.is_described and X.shape[1] <= _WIDEST_FOR_PEERS:
        prior = CodePrior(relations, seen.tolist(), model.unseen_classes_.tolist())
        for name, peer in PEERS.items():
            scores = peer_scores(peer, training, prior, new)[:, merging_order(unseen)]
            peers[name] = _recall(scores, labels, unseen)
    of_seen = (labels >= 0) & ~unseen[labels]
    if not of_seen.any():
        raise DataError("The test rows have none of the classes that the model was trained on.")
    own = np.eye(len(unseen))[labels[of_seen]][:, ~unseen]
    scores = model.model_.scores(new[of_seen])[:, ~unseen]
    folds, groups = np.zeros(len(own), dtype=int), task.test.groups[task.tested][of_seen]
    chart = ClassMap.fit(new[of_seen], own, scores, folds, groups)
    pipeline = make_pipeline(encoder, model)
    return UnseenFit(pipeline, new, model.model_.embed(new), labels, chart, peers, warnings, quick)


def _on_a_map(places: Floats, names: list[Any]) -> ClassRelations:
    return ClassRelations.from_attributes(pd.DataFrame(places, names, ["map across", "map up"]))


def _recall(scores: Floats, labels: Ints, unseen: Bools) -> Recall:
    return Recall.of(scores.argmax(axis=1), labels, np.flatnonzero(unseen).tolist())


@dataclass(frozen=True, eq=False)
class UnseenResult:
    """The fit as the user has changed it: the target's `place` on the map, and its `eagerness`.

    An eagerness of 1 adds to the offset about twice the spread of the rows' leads.
    """

    task: UnseenTask
    fit: UnseenFit
    place: tuple[float, float] | None = None
    eagerness: float = 0.0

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
    def model(self) -> CodeClassifier:
        model, name, mixture = self.fit.model, self.task.target, self._mixtures[self._among_unseen]
        scores = with_mixture(model, name, mixture, 0).model_.scores_at(self.fit.embedded)
        leads = scores[:, ~model.is_unseen_].max(axis=1) - scores[:, self.target]
        offset = model.unseen_offset_ + 2 * self.eagerness * float(leads.std())
        return with_mixture(model, name, mixture, offset)

    @cached_property
    def scores(self) -> Floats:
        return self.model.model_.scores_at(self.fit.embedded)

    @cached_property
    def chart(self) -> ClassMap:
        places = self.fit.chart.places_of(self._mixtures)
        if self.place is not None:
            places[self._among_unseen] = self.place
        return self.fit.chart.with_classes(
            self._mixtures, merging_order(self.model.is_unseen_), places
        )

    @property
    def recall(self) -> Recall:
        return _recall(self.scores, self.fit.labels, self.model.is_unseen_)

    @property
    def seen_recall_alone(self) -> float:
        unseen = self.model.is_unseen_
        return _recall(np.where(unseen, -np.inf, self.scores), self.fit.labels, unseen).seen

    @property
    def trade(self) -> RecallTrade | None:
        """On the tested rows if the target has any, and otherwise in the model's own trials."""
        if not self.is_hidden:
            return self.model.relations_report_.trade if self.task.is_described else None
        known = self.fit.labels >= 0
        unseen = np.tile(self.model.is_unseen_, (known.sum(), 1))
        tested = MixedRows.of(self.fit.labels[known], unseen, np.ones(known.sum()))
        return tested.trade(self.scores[known])

    def claimed(self) -> pd.DataFrame:
        """The tested rows that the target wins, the surest first."""
        leads = self.scores[:, self.target] - np.delete(self.scores, self.target, 1).max(axis=1)
        order = np.argsort(-leads, kind="stable")[: np.count_nonzero(leads > 0)]
        test, rows = self.task.test, self.task.tested[order]
        parts = [test.ids, test.y.rename("class in the file"), test.X]
        table = pd.concat([part.iloc[rows].reset_index(drop=True) for part in parts], axis=1)
        return table.set_axis(distinct_names([*map(str, table.columns)]), axis=1)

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
