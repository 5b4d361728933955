"""Rows to predict on a map, and a fit with an unseen class as one visitor has it."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from polycode.arrays import Bools, Floats, Ints
from polycode.codes.placing import Placement
from polycode.data.errors import counted
from polycode.evaluation.answers import encoded, final_step
from polycode.evaluation.experiments.unseen_class import UnseenFit, UnseenResult, UnseenTask
from polycode.names import quoted
from polycode.stage.map_messages import MapMessage, UnseenClass, UnseenMessage, UnseenRow, WordDrop
from polycode.stage.wire import styled

_MOST_DRAWN = 2500
_AS_PREDICTED = "Each has the colour and shape of the class that the model gave it."


class UnseenSession:
    """`asked` are the rows that the user is asked about. With None, no row is marked at all."""

    def __init__(self, task: UnseenTask, fit: UnseenFit) -> None:
        self.id = uuid.uuid4().hex
        self.result = UnseenResult(task, fit)
        self.asked: Sequence[int] | None = None

    def answer(self, drop: WordDrop | None) -> UnseenMessage:
        if drop and drop["fit"] == self.id:
            x, y = np.clip(np.nan_to_num(np.array(drop["at"], dtype=float)), -5, 5).tolist()
            self.move((x, y))
        return self.message()

    def change(self, **changes: Any) -> None:
        """What the result has worked out is kept if nothing differs."""
        if any(getattr(self.result, name) != value for name, value in changes.items()):
            self.result = replace(self.result, **changes)

    def move(self, place: tuple[float, float] | None) -> None:
        """None puts the word back where its description has it."""
        self.change(place=place)

    def at(self, place: tuple[float, float] | None) -> UnseenSession:
        """Another session, in which the word is there, and learns nothing from the rows."""
        other = copy(self)
        other.asked = None
        other.change(place=place, adapts=False, told=())
        return other

    def follow(self, before: UnseenSession) -> None:
        """A word that was dragged on an earlier map keeps its place among the other words."""
        old, words = before.result, self.result.fit.chart.words
        if old.place is not None and len(old.fit.chart.words) == len(words):
            points = np.c_[old.fit.chart.words, np.ones(len(words))]
            x, y = (np.r_[old.place, 1] @ np.linalg.lstsq(points, words)[0]).tolist()
            self.move((x, y))

    def message(self, most_drawn: int = _MOST_DRAWN) -> UnseenMessage:
        result = self.result
        fit, chart, task = result.fit, result.chart, result.task
        drawn = _drawn(len(fit.X), most_drawn, self.asked or ())
        winners = result.scores.argmax(axis=1)
        own = winners if task.truth is None else np.where(fit.labels < 0, winners, fit.labels)
        rows = _rows(
            chart.placement(fit.X[drawn], result.scores[drawn]), own[drawn], winners[drawn]
        )
        # As on the map of all classes, so that a class keeps its colour whichever one is hidden.
        styles = [*dict.fromkeys([*task.data.class_counts.index, *result.names])]
        classes: list[UnseenClass] = [
            {
                **styled(name, styles.index(name)),
                "word": chart.words[c].round(5).tolist(),
                "count": int(np.sum(own == c)),
                "isUnseen": bool(fit.model.is_unseen_[c]),
            }
            for c, name in enumerate(result.names)
        ]
        known = ", if the model knows that," if fit.labels.min() < 0 else ","
        colours = (
            f"Each has the colour and shape of its true class{known} and lies in the cell of the "
            "class that the model gave it."
        )
        caption = _which(drawn, len(fit.X), _rows_of(task))
        message: UnseenMessage = {
            "fit": self.id,
            "classes": classes,
            "rows": rows,
            "target": result.target,
            "caption": f"{caption} {_AS_PREDICTED if task.truth is None else colours}",
        }
        if self.asked is not None:
            message["caption"] += _mark_strays(rows, result.model.none_of_these(fit.X[drawn]))
            for number, row in enumerate(self.asked, 1):
                rows[np.searchsorted(drawn, row)]["asked"] = number
        if result.has_adapted:
            message["start"] = result.start.round(5).tolist()
            message["caption"] += (
                " The dashed line shows how the word moved as it learned from the rows."
            )
        return message

    def headline(self, dragged: str = "Placed where you dragged it") -> str:
        result = self.result
        name, rows = quoted(result.task.target), _rows_of(result.task)
        if result.place is not None:
            placed = dragged
        elif result.task.is_described:
            placed = "From its description" + ("" if result.has_adapted else " alone")
        else:
            placed = "With no description yet"
        if result.has_adapted:
            answers = f" and {counted(len(result.told), 'answer')}" if result.told else ""
            placed += f", and after learning from the unlabelled rows{answers}"
        if result.task.truth is None:
            count = np.sum(result.scores.argmax(axis=1) == result.target)
            return f"{placed}, {name} claims {count:,} of the {counted(len(result.fit.X), rows)}."
        claims = result.claims()
        count = f"claims {claims.count:,} of the {counted(len(result.fit.X), rows)}"
        told = f"{placed}, {name} {count}, of which none is its own."
        if claims.n_own:
            right = f", and {claims.precision.mean:.0%} of those are right" if claims.count else ""
            told = (
                f"{placed}, {name} wins {claims.recall.mean:.0%} of its "
                f"{counted(claims.n_own, rows)}. It claims {counted(claims.count, 'row')}{right}."
            )
        if not claims.paid:
            return told
        payer = f"{quoted(claims.payer)}, which loses {claims.paid:,} of its {claims.n_payers:,}"
        return f"{told} The neighbour that pays most is {payer}."


def predictions_map(
    chart: MapMessage, model: Any, X: Any, asked: Sequence[int] = ()
) -> UnseenMessage:
    """New rows among the words of a classifier's map. The model is the one that predicted them."""
    estimator, known = final_step(model), {one["name"]: one for one in chart["classes"]}
    drawn = _drawn(X.shape[0], _MOST_DRAWN, asked)
    new = encoded(model, X.iloc[drawn] if hasattr(X, "iloc") else X[drawn])
    styles, votes = [known[str(name)] for name in estimator.classes_], estimator.predict_proba(new)
    words, winners = np.array([one["word"] for one in styles]), votes.argmax(axis=1)
    embedded = np.asarray(estimator.transform(new))
    placement = Placement.fit(words, embedded, np.eye(len(words))[winners], votes)
    rows = _rows(placement(embedded, np.log(votes + 1e-300)), winners, winners)
    caption = f"{_which(drawn, X.shape[0], 'new row')} {_AS_PREDICTED}"
    if hasattr(estimator, "novelty_"):
        caption += _mark_strays(rows, estimator.none_of_these(new))
    for number, row in enumerate(asked, 1):
        rows[np.searchsorted(drawn, row)]["asked"] = number
    is_unseen = np.isin(estimator.classes_, estimator.unseen_classes_)
    classes: list[UnseenClass] = [
        {
            "name": one["name"],
            "colour": one["colour"],
            "marker": one["marker"],
            "word": one["word"],
            "count": int(np.sum(winners == c)),
            "isUnseen": bool(is_unseen[c]),
        }
        for c, one in enumerate(styles)
    ]
    id = uuid.uuid4().hex
    return {"fit": id, "classes": classes, "rows": rows, "target": -1, "caption": caption}


def _drawn(n_rows: int, most: int, asked: Sequence[int]) -> Ints:
    return np.union1d(np.random.default_rng(0).permutation(n_rows)[:most], np.array(asked, int))


def _rows(places: Floats, own: Ints, winners: Ints) -> list[UnseenRow]:
    parts = zip(places.round(4).tolist(), own.tolist(), winners.tolist(), strict=True)
    return [{"at": at, "own": [label], "predicted": winner} for at, label, winner in parts]


def _rows_of(task: UnseenTask) -> str:
    return "new row" if task.is_new else "test row"


def _which(drawn: Ints, n_rows: int, kind: str) -> str:
    some = "" if len(drawn) == n_rows else f"{len(drawn):,} of "
    return f"The small markers are {some}the {counted(n_rows, kind)}."


def _mark_strays(rows: list[UnseenRow], flags: Bools) -> str:
    """Returns what the caption says of them."""
    for row in np.flatnonzero(flags):
        rows[row]["isStray"] = True
    strays = counted(int(flags.sum()), "row")
    return f" Small rings mark “none of these”: {strays} unlike every class." if flags.any() else ""
