"""Putting classes that f was not fitted to into a fitted classifier."""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import astuple, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from polycode.arrays import Bools, Floats, Ints, Matrix
from polycode.estimators.inputs.rows import numbered_labels
from polycode.estimators.runtime.warnings import warn
from polycode.estimators.unseen.adaptation import ROWS_IN_A_DESCRIPTION
from polycode.estimators.unseen.report import VERDICTS, RelationsReport
from polycode.estimators.unseen.words import (
    WordRule,
    merging_order,
    mixed_words,
    mixture_at,
    with_words,
)
from polycode.names import name_of, quoted, same_but_for_case
from polycode.relations.class_relations import ClassRelations
from polycode.relations.evidence import Verdict
from polycode.relations.matching import matched_prior
from polycode.relations.prior import CodePrior, KernelSettings

if TYPE_CHECKING:
    from polycode.estimators.base import CodeClassifier


def is_unseen(model: CodeClassifier) -> Bools:
    return getattr(model, "is_unseen_", np.zeros(len(model.classes_), dtype=bool))


def code_prior(relations: ClassRelations | None, classes: NDArray[Any]) -> CodePrior | None:
    if relations is None:
        return None
    prior = _matched(relations, [*map(name_of, classes)])
    # A name that cannot join the classes should fail before the fit, and not after it.
    _joined(classes, prior.unseen)
    return prior


def add_described_classes(
    model: CodeClassifier,
    prior: CodePrior,
    kernel: KernelSettings,
    report: RelationsReport,
    rule: WordRule,
) -> None:
    """The end of a fit with relations, when `model_` and `centres_` have the seen classes."""
    model.relations_, model.kernel_ = prior.relations, kernel
    model.relations_report_, model.word_rule_ = report, rule
    model.is_unseen_ = is_unseen(model)
    if report.verdict is Verdict.DOES_NOT_PREDICT:
        warn(VERDICTS[report.verdict])
    if prior.unseen:
        _add_mixtures(model, prior.unseen, prior.mixtures(kernel), rule)


def add_class(
    model: CodeClassifier, name: Any, rows: Matrix | None, relations: ClassRelations | None
) -> None:
    if not hasattr(model, "centres_"):
        raise ValueError("This model is from an earlier release. Fit it again to add classes.")
    names, shown = [*map(name_of, model.classes_)], quoted(name_of(name))
    is_same = np.array(names) == name_of(name)
    if (is_same & ~is_unseen(model)).any():
        raise ValueError(f"The model already has the class {shown}, with rows of its own.")
    if not is_same.any() and (meant := same_but_for_case(name_of(name), names)):
        raise ValueError(f"{shown} differs only in spelling from {quoted(meant)}.")
    known = getattr(model, "relations_", ClassRelations())
    if relations is not None:
        if not isinstance(relations, ClassRelations) or name_of(name) not in relations.classes:
            raise ValueError(f"relations must be a ClassRelations that describes {shown}.")
        known += relations
    seen, mixture, weight = ~is_unseen(model), np.zeros(len(names)), 0
    if name_of(name) in known.classes:
        prior = _matched(known, np.array(names)[seen].tolist())
        mixtures = prior.mixtures(_kernel(model))
        mixture[seen] = mixtures[prior.unseen.index(name_of(name))]
        weight = ROWS_IN_A_DESCRIPTION
    elif rows is None:
        raise ValueError(f"To add {shown}, give some of its rows, or relations that describe it.")
    rule = getattr(model, "word_rule_", WordRule())
    if rows is not None:
        share = rows.shape[0] / (rows.shape[0] + weight)
        by_rows = mixture_at(model.model_, model.centres_[seen], model.model_.embed(rows))
        mixture[seen] += share * (by_rows - mixture[seen])
        rule = WordRule(*((1 - share) * part for part in astuple(rule)))
    _add_mixtures(model, [name], mixture[None], rule, rows)
    model.relations_ = known


def unseen_mixtures(model: CodeClassifier) -> tuple[Floats, Ints]:
    """Each unseen class as shares of the seen ones, and the order that sorts seen, then unseen."""
    names, unseen = np.array([*map(name_of, model.classes_)]), model.is_unseen_
    if hasattr(model, "class_shares_"):
        centres = model.centres_[~unseen], model.centres_[unseen]
        found = [mixture_at(model.model_, centres[0], centre[None]) for centre in centres[1]]
        return np.array(found), merging_order(unseen)
    prior = CodePrior(model.relations_, names[~unseen].tolist(), names[unseen].tolist())
    return prior.mixtures(_kernel(model)), merging_order(unseen)


def with_mixture(
    model: CodeClassifier, name: str, mixture: Floats, offset: float
) -> CodeClassifier:
    """A copy in which one unseen class is this mixture of the seen ones."""
    changed, shares = copy(model), np.zeros((1, len(model.classes_)))
    shares[0, ~model.is_unseen_] = mixture
    _add_mixtures(changed, [name], shares, replace(model.word_rule_, offset=offset))
    return changed


def _kernel(model: CodeClassifier) -> KernelSettings:
    """A model that was fitted without relations has none of its own."""
    return getattr(model, "kernel_", KernelSettings())


def _matched(relations: ClassRelations, seen: list[str]) -> CodePrior:
    prior, doubts = matched_prior(relations, seen)
    for doubt in doubts:
        warn(doubt)
    return prior


def _add_mixtures(
    model: CodeClassifier,
    names: Sequence[Any],
    mixtures: Floats,
    rule: WordRule,
    rows: Matrix | None = None,
) -> None:
    """A class of the same name is replaced, and `classes_` stays sorted."""
    kept = np.flatnonzero(~np.isin([*map(name_of, model.classes_)], [*map(name_of, names)]))
    classes, places = numbered_labels(_joined(model.classes_[kept], names))
    order = np.r_[kept, len(model.classes_) + np.arange(len(names))][np.argsort(places)]
    seen, shares = ~is_unseen(model), np.zeros_like(mixtures)
    table = model.model_.scores_at(model.centres_[seen])[:, seen]
    shares[:, seen], bonuses = rule.shares(table, mixtures[:, seen])
    words, offsets = mixed_words(model.model_, shares, bonuses)
    model.is_unseen_ = np.r_[~seen, [rows is None] * len(names)][order]
    if space := getattr(model, "class_space_", None):
        centres, counts = mixtures @ space.centres, np.full(len(names), ROWS_IN_A_DESCRIPTION)
        if rows is not None:
            centres = space(rows, model.model_.embed(rows)).mean(axis=0, keepdims=True)
            counts[0] = rows.shape[0]
        model.class_space_ = space.with_classes(centres, counts, order)
    if hasattr(model, "class_shares_"):
        grown = np.r_[model.class_shares_, np.full(len(names), 1 / len(order))][order]
        model.class_shares_ = grown / grown.sum()
    if hasattr(model, "trace_"):
        model.trace_ = tuple(
            replace(step, model=with_words(step.model, shares @ step.model.code, offsets, order))
            for step in model.trace_
        )
    model.model_ = with_words(model.model_, words, offsets, order)
    model.classes_ = classes
    model.centres_ = np.vstack([model.centres_, mixtures @ model.centres_])[order]


def _joined(classes: NDArray[Any], names: Sequence[Any]) -> NDArray[Any]:
    """Names from a file are text. Among classes that are numbers, they become numbers too."""
    if classes.dtype.kind == "U":
        return np.r_[classes, [name_of(name) for name in names]]
    if all(isinstance(label, int | float) for label in classes.tolist()):
        numbers = [_whole_number(name) for name in names]
        if None in numbers:
            text = quoted(name_of(names[numbers.index(None)]))
            raise ValueError(
                f"The classes are numbers, so {text} cannot join them. Give it a number too, or "
                "fit with y as text."
            )
        return np.r_[classes, np.array(numbers, dtype=np.int64)]
    return np.fromiter([*classes.tolist(), *names], dtype=object)


def _whole_number(name: Any) -> int | None:
    text = name_of(name)
    return int(text) if re.fullmatch(r"0|-?[1-9]\d{0,17}", text) else None
