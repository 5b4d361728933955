"""What the classifiers that take relations share: classes with no rows, and adding one later."""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from polycode.arrays import Bools, Floats, Ints
from polycode.estimators.classifying import CodeClassifier
from polycode.estimators.new_words import described_words, merging_order, mixture_at, with_words
from polycode.estimators.relations_report import VERDICTS, RelationsReport
from polycode.estimators.rows import numbered_labels
from polycode.estimators.watching import warn
from polycode.relations.class_relations import ClassRelations
from polycode.relations.evidence import Verdict
from polycode.relations.matching import matched_prior
from polycode.relations.names import name_of, quoted_names, same_but_for_case
from polycode.relations.prior import CodePrior, KernelSettings

# Beside a class's own rows, its description counts as this many.
_ROWS_IN_A_DESCRIPTION = 2


class RelatingClassifier(CodeClassifier):
    """A subclass's `fit` sets `model_` and `centres_` for the seen classes, and then `_relate`s."""

    class_relations: ClassRelations | None
    centres_: Floats
    is_unseen_: Bools
    relations_: ClassRelations
    kernel_: KernelSettings
    relations_report_: RelationsReport
    unseen_offset_: float

    @property
    def unseen_classes_(self) -> NDArray[Any]:
        return self.classes_[self._is_unseen]

    def add_class(
        self, name: Any, X: ArrayLike | None = None, *, relations: ClassRelations | None = None
    ) -> Self:
        """Give the fitted model one more class. f and the other classes' words stay as they are.

        A class that has no rows yet may be added again, with rows or with more of a description.

        Parameters
        ----------
        name : str or number
            The class, as `predict` should return it.
        X : array of shape (m, n_features), optional
            A few rows of that class.
        relations : ClassRelations, optional
            Its description. They are combined with the model's own, so one more row of the same
            table is enough.
        """
        check_is_fitted(self)
        if not hasattr(self, "centres_"):
            raise ValueError("This model is from an earlier release. Fit it again to add classes.")
        names, shown = [*map(name_of, self.classes_)], quoted_names([name_of(name)])[0]
        is_same = np.array(names) == name_of(name)
        if (is_same & ~self._is_unseen).any():
            raise ValueError(f"The model already has the class {shown}, with rows of its own.")
        if not is_same.any() and (meant := same_but_for_case(name_of(name), names)):
            raise ValueError(f"{shown} differs only in spelling from {quoted_names([meant])[0]}.")
        known = getattr(self, "relations_", ClassRelations())
        if relations is not None:
            if not isinstance(relations, ClassRelations) or name_of(name) not in relations.classes:
                raise ValueError(f"relations must be a ClassRelations that describes {shown}.")
            known += relations
        seen, mixture, weight = ~self._is_unseen, np.zeros(len(names)), 0
        if name_of(name) in known.classes:
            prior = self._matched(known, np.array(names)[seen].tolist())
            mixtures = prior.mixtures(getattr(self, "kernel_", KernelSettings()))
            mixture[seen], weight = (
                mixtures[prior.unseen.index(name_of(name))],
                _ROWS_IN_A_DESCRIPTION,
            )
        elif X is None:
            raise ValueError(
                f"To add {shown}, give some of its rows, or relations that describe it."
            )
        offset = getattr(self, "unseen_offset_", 0.0)
        if X is not None:
            embedded = self.model_.embed(self._new_rows(X))
            share = len(embedded) / (len(embedded) + weight)
            by_rows = mixture_at(self.model_, self.centres_[seen], embedded)
            mixture[seen] += share * (by_rows - mixture[seen])
            offset *= 1 - share
        self._add_mixtures([name], mixture[None], offset, has_rows=X is not None)
        self.relations_ = known
        return self

    @property
    def _is_unseen(self) -> Bools:
        return getattr(self, "is_unseen_", np.zeros(len(self.classes_), dtype=bool))

    def _forget_model(self) -> None:
        super()._forget_model()
        for name in (
            "centres_",
            "is_unseen_",
            "relations_",
            "kernel_",
            "relations_report_",
            "unseen_offset_",
        ):
            self.__dict__.pop(name, None)

    def _prior(self) -> CodePrior | None:
        if self.class_relations is None:
            return None
        prior = self._matched(self.class_relations, [*map(name_of, self.classes_)])
        # A name that cannot join the classes should fail before the fit, and not after it.
        _joined(self.classes_, prior.unseen)
        return prior

    def _matched(self, relations: ClassRelations, seen: list[str]) -> CodePrior:
        prior, doubts = matched_prior(relations, seen)
        for doubt in doubts:
            warn(doubt)
        return prior

    def _relate(
        self, prior: CodePrior, kernel: KernelSettings, report: RelationsReport, offset: float
    ) -> None:
        self.relations_, self.kernel_ = prior.relations, kernel
        self.relations_report_, self.unseen_offset_ = report, offset
        self.is_unseen_ = self._is_unseen
        if report.verdict is Verdict.DOES_NOT_PREDICT:
            warn(VERDICTS[report.verdict])
        if prior.unseen:
            self._add_mixtures(prior.unseen, prior.mixtures(kernel), offset, has_rows=False)

    def _add_mixtures(
        self, names: Sequence[Any], mixtures: Floats, offset: float, *, has_rows: bool
    ) -> None:
        """A class of the same name is replaced, and `classes_` stays sorted."""
        kept = np.flatnonzero(~np.isin([*map(name_of, self.classes_)], [*map(name_of, names)]))
        classes, places = numbered_labels(_joined(self.classes_[kept], names))
        order = np.r_[kept, len(self.classes_) + np.arange(len(names))][np.argsort(places)]
        words, offsets = described_words(self.model_, self.centres_, mixtures)
        self.is_unseen_ = np.r_[self._is_unseen, [not has_rows] * len(names)][order]
        if hasattr(self, "trace_"):
            self.trace_: tuple[Any, ...] = tuple(
                replace(
                    step,
                    model=with_words(
                        step.model, mixtures @ step.model.code, offsets + offset, order
                    ),
                )
                for step in self.trace_
            )
        self.model_ = with_words(self.model_, words, offsets + offset, order)
        self.classes_ = classes
        self.centres_ = np.vstack([self.centres_, mixtures @ self.centres_])[order]


def unseen_mixtures(model: RelatingClassifier) -> tuple[Floats, Ints]:
    """Each unseen class as shares of the seen ones, and the order that sorts seen, then unseen."""
    names, unseen = np.array([*map(name_of, model.classes_)]), model.is_unseen_
    prior = CodePrior(model.relations_, names[~unseen].tolist(), names[unseen].tolist())
    return prior.mixtures(model.kernel_), merging_order(unseen)


def with_mixture(
    model: RelatingClassifier, name: str, mixture: Floats, offset: float
) -> RelatingClassifier:
    """A copy in which one unseen class is this mixture of the seen ones."""
    changed, shares = copy(model), np.zeros((1, len(model.classes_)))
    shares[0, ~model.is_unseen_] = mixture
    changed._add_mixtures([name], shares, offset, has_rows=False)
    return changed


def _joined(classes: NDArray[Any], names: Sequence[Any]) -> NDArray[Any]:
    """Names from a file are text. Among classes that are numbers, they become numbers too."""
    if classes.dtype.kind == "U":
        return np.r_[classes, [name_of(name) for name in names]]
    if all(isinstance(label, int | float) for label in classes.tolist()):
        numbers = [_whole_number(name) for name in names]
        if None in numbers:
            (text,) = quoted_names([name_of(names[numbers.index(None)])])
            raise ValueError(
                f"The classes are numbers, so {text} cannot join them. Give it a number too, or "
                "fit with y as text."
            )
        return np.r_[classes, np.array(numbers, dtype=np.int64)]
    return np.fromiter([*classes.tolist(), *names], dtype=object)


def _whole_number(name: Any) -> int | None:
    text = name_of(name)
    return int(text) if re.fullmatch(r"0|-?[1-9]\d{0,17}", text) else None
