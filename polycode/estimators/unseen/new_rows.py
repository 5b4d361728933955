"""What a fitted classifier makes of a batch of unlabelled rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from polycode.arrays import Floats, Ints, Matrix, score_blocks
from polycode.estimators.fitting.log_loss import probabilities
from polycode.estimators.fitting.training_set import HeldOut, LabelledSet, class_means
from polycode.estimators.unseen.adaptation import Adaptation, adaptation
from polycode.estimators.unseen.class_space import ClassSpace
from polycode.estimators.unseen.classes import is_unseen
from polycode.estimators.unseen.novelty import Novelty, lead_of
from polycode.estimators.unseen.words import mixed_words, with_own_axes, with_words
from polycode.names import name_of, quoted
from polycode.solver.model import Model

if TYPE_CHECKING:
    from polycode.estimators.base import CodeClassifier

# A row's number, a class, and whether the row is of that class.
Answer = tuple[int, Any, bool]
# More rows than this, times the classes, would hardly move a word.
_MOST_VOTES = 5_000_000
_TRIED, _NEIGHBOURS = 20, 8


def describe_classes(
    estimator: CodeClassifier, data: LabelledSet, model: Model, held: HeldOut[LabelledSet]
) -> None:
    """The part of a fit that keeps where the classes lie."""
    estimator.centres_ = class_means(model.embed, data)
    estimator.class_space_ = ClassSpace.fit(data, model)
    estimator.novelty_ = Novelty.fit(data, estimator.class_space_, held)


def typicality(model: CodeClassifier, rows: Matrix) -> Floats:
    seen, found = ~is_unseen(model), []
    for places, log_odds in _in_blocks(model, rows):
        # The threshold was set among the classes with rows, so a new rival must not lower a lead.
        leads = np.maximum(lead_of(log_odds[:, seen]), lead_of(log_odds))
        found.append(model.novelty_.scores(places, leads, model.class_space_.added_centres))
    return np.concatenate(found)


def adapted(model: CodeClassifier, rows: Matrix, answers: Iterable[Answer]) -> CodeClassifier:
    known, unseen = _answer_table(model, rows.shape[0], answers), is_unseen(model)
    used = _thinned(model, rows, [row for row, _ in known])
    places, log_odds = map(np.vstack, zip(*_in_blocks(model, rows[used]), strict=True))
    table = np.zeros(log_odds.shape, dtype=np.float32)
    for (row, label), is_one in known.items():
        table[np.searchsorted(used, row), label] = 1 if is_one else -1

    changed, space = copy(model), model.class_space_
    # Rows that are far from every class would otherwise be adopted by an unseen one.
    near = model.novelty_.are_within_reach(places, space.added_centres) | (table > 0).any(axis=1)
    if not (unseen.any() and near.any()):
        changed.class_shares_ = probabilities(log_odds, 1).mean(axis=0)
        return changed
    share = getattr(model, "class_shares_", np.full(len(unseen), 1 / len(unseen)))[unseen].sum()
    found = adaptation(
        log_odds[near], places[near], space.centres, space.counts, unseen, share, table[near]
    )
    changed.model_ = _with_new_words(model, found)
    if hasattr(model, "trace_"):
        changed.trace_ = (replace(model.trace_[-1], model=changed.model_),)
    _move_centres(changed, rows[used[near]], places[near], found.votes * unseen)
    # Never quite 0, so that later rows can bring a class back.
    changed.class_shares_ = (found.votes.sum(axis=0, dtype=float) + 0.01) / near.sum()
    changed.class_shares_ /= changed.class_shares_.sum()
    return changed


def questions(
    model: CodeClassifier, rows: Matrix, answers: Sequence[Answer]
) -> list[tuple[int, Any]]:
    """A row helps if it and its neighbours are in doubt, or if adapting has changed their class."""
    used, labels = _thinned(model, rows, []), np.flatnonzero(is_unseen(model))
    places, before = map(np.vstack, zip(*_in_blocks(model, rows[used]), strict=True))
    changed = adapted(model, rows, answers)
    after = changed.model_.scores(rows[used]) / changed.temperature_
    votes = ((probabilities(before, 1) + probabilities(after, 1)) / 2)[:, labels]
    directions = places / (np.linalg.norm(places, axis=1, keepdims=True) + 1e-12)
    doubts, is_open = votes * (1 - votes), ~np.isin(used, [row for row, _, _ in answers])
    found = []
    for place in np.argsort(-doubts.sum(axis=0))[: is_open.sum()]:
        tried = np.flatnonzero(is_open)[np.argsort(-doubts[is_open, place])[:_TRIED]]
        nearest = np.argsort(-directions[tried] @ directions.T, axis=1)[:, 1 : _NEIGHBOURS + 1]
        around = votes[nearest, place].sum(axis=1) / _NEIGHBOURS
        is_open[best := tried[np.argmax(doubts[tried, place] * around * (1 - around))]] = False
        found.append((int(used[best]), model.classes_.tolist()[labels[place]]))
    return found


def _thinned(model: CodeClassifier, rows: Matrix, kept: list[int]) -> Ints:
    most = _MOST_VOTES // len(model.classes_)
    some = np.random.default_rng(0).permutation(rows.shape[0])[:most]
    return np.union1d(some, np.array(kept, dtype=int))


def _in_blocks(model: CodeClassifier, rows: Matrix) -> Iterator[tuple[Floats, Floats]]:
    """The rows' places in the class space, and their log odds."""
    if not hasattr(model, "class_space_"):
        raise ValueError("This model is from an earlier release. Fit it again to use this.")
    widths = map(len, (model.classes_, model.novelty_.prototypes, model.class_space_.middle))
    for block in score_blocks(rows.shape[0], max(widths)):
        embedded = model.model_.embed(rows[block])
        log_odds = model.model_.scores_at(embedded) / model.temperature_
        yield model.class_space_(rows[block], embedded), log_odds


def _answer_table(
    model: CodeClassifier, n_rows: int, answers: Iterable[Answer]
) -> dict[tuple[int, int], bool]:
    names, table = [*map(name_of, model.classes_)], {}
    for row, name, is_one in answers:
        if name_of(name) not in names:
            raise ValueError(f"An answer is about {quoted(name_of(name))}, which is no class.")
        if not 0 <= row < n_rows:
            raise ValueError(f"An answer is about row {row}, but X has {n_rows:,} rows.")
        table[row, names.index(name_of(name))] = bool(is_one)
    return table


def _with_new_words(model: CodeClassifier, found: Adaptation) -> Model:
    old, space, unseen = model.model_, model.class_space_, is_unseen(model)
    slopes, width = model.temperature_ * found.slopes.astype(float), len(space.features)
    shares = found.kept * np.eye(len(unseen))[unseen] + (1 - found.kept) * ~unseen / (~unseen).sum()
    bonuses = model.temperature_ * found.offsets - space.middle @ slopes
    order = np.where(unseen, len(unseen) + np.cumsum(unseen) - 1, np.arange(len(unseen)))
    mixed = with_words(old, *mixed_words(old, shares, bonuses), order)
    of_f = np.zeros((old.code.shape[1], unseen.sum()))
    of_f[: len(space.of_embedding)] = space.of_embedding @ slopes[width:]
    batch = replace(space.features, vectors=space.features.vectors @ slopes[:width])
    return with_own_axes(mixed, batch, of_f, unseen)


def _move_centres(model: CodeClassifier, rows: Matrix, places: Floats, votes: Floats) -> None:
    """To the means of their votes and of what they stood for before."""
    space, embedded = model.class_space_, model.model_.embed(rows)
    counts = space.counts + votes.sum(axis=0)
    on_new_axes = np.tile(embedded.mean(axis=0)[model.centres_.shape[1] :], (len(counts), 1))

    def moved(centres: Floats, values: Floats) -> Floats:
        return (space.counts[:, None] * centres + votes.T @ values) / counts[:, None]

    model.centres_ = moved(np.c_[model.centres_, on_new_axes], embedded)
    model.class_space_ = replace(space, centres=moved(space.centres, places), counts=counts)
