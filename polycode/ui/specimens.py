"""The codes that the Code geometry page can look at. Nothing here knows Streamlit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polycode.arrays import Floats, Ints
from polycode.codes.measures import CodeMeasures
from polycode.data.code_table import NamedCode
from polycode.solver.model import Model
from polycode.solver.steps import Step
from polycode.ui.session import StageSession

if TYPE_CHECKING:
    from polycode.ui.workbench import Outcome

_MOST_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Evidence:
    """Rows that a model has not seen."""

    X: Floats
    labels: Ints


@dataclass(frozen=True, eq=False)
class Specimen:
    """A code, and if it was fitted, its model with rows to try it on."""

    code: NamedCode
    styles: Sequence[int]
    distance: str = "dot"
    model: Model | None = None
    evidence: Evidence | None = None

    @classmethod
    def bare(cls, code: NamedCode) -> Specimen:
        return cls(code, range(len(code.names)))

    @cached_property
    def measures(self) -> CodeMeasures:
        return CodeMeasures(self.code.words)

    @cached_property
    def embedded(self) -> tuple[Floats, Ints]:
        """f of its rows, with their labels. With no model: made-up points around the words."""
        if self.model is not None and self.evidence is not None:
            return self.model.embed(self.evidence.X), self.evidence.labels
        words = self.code.words
        labels = np.arange(max(120, 10 * len(words))) % len(words)
        noise = np.random.default_rng(0).standard_normal((len(labels), words.shape[1]))
        return words[labels] + 0.25 * self.measures.smallest_distance * noise / words.shape[
            1
        ] ** 0.5, labels

    def confusion(self) -> Floats | None:
        """None if there is no model, or it says nothing yet."""
        if self.model is None or not self.embedded[0].any():
            return None
        (embedded, labels), k = self.embedded, len(self.code.names)
        predicted = self.model.distance.scores(embedded, self.model.code).argmax(axis=1)
        return np.bincount(labels * k + predicted, minlength=k * k).reshape(k, k).astype(float)


@dataclass(frozen=True, eq=False)
class History:
    """A fit from another page: a title for each step, and the way to its specimen."""

    titles: list[str]
    at: Callable[[int], Specimen]


def history_of_stage(session: StageSession) -> History:
    """The branch that was last on show."""
    rows = session.playground.scene.rows
    steps = [node.step for node in session.playground.branch.tip.path()]
    held = rows.keeping(rows.held_out)
    evidence = Evidence(held.X, held.labels)
    return _history(
        [_title(step) for step in steps],
        [step.model for step in steps],
        rows.class_names,
        rows.styles,
        evidence,
    )


def history_of_outcome(outcome: Outcome) -> History:
    """The first fold's model, which has rows that it never saw. A blend has just the one step."""
    assessment = outcome.assessment
    fold, tested = assessment.folds[0], assessment.trial.tested
    encoder, estimator = fold.model
    names = [str(name) for name in estimator.classes_]
    y = tested.y.iloc[fold.rows]
    best = y if y.ndim == 1 else y.idxmax(axis=1)
    known = best.isin(names).to_numpy()
    rows = fold.rows[known]
    rows = rows[np.random.default_rng(0).permutation(len(rows))[:_MOST_ROWS]]
    labels = np.array([names.index(name) for name in best.loc[tested.y.index[rows]]], dtype=int)
    evidence = Evidence(encoder.transform(tested.X.iloc[rows]), labels)
    steps = getattr(estimator, "trace_", ())
    titles, models = [_title(step) for step in steps], [step.model for step in steps]
    styles = [*map(assessment.trial.data.class_counts.index.get_loc, names)]
    return _history(titles or ["the blend"], models or [estimator.model_], names, styles, evidence)


def _title(step: Step) -> str:
    return f"{step.kind.value}, J = {step.objective.total:.2f}"


def _history(
    titles: list[str],
    models: list[Model],
    names: Sequence[str],
    styles: Sequence[int],
    evidence: Evidence,
) -> History:
    def at(step: int) -> Specimen:
        model = models[step]
        return Specimen(
            NamedCode(tuple(names), model.code), styles, model.distance.value, model, evidence
        )

    return History(titles, at)
