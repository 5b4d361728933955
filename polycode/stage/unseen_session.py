"""A fit with an unseen class as one visitor has it: where its word is, and what to say of it."""

from __future__ import annotations

import uuid
from copy import copy
from dataclasses import replace

import numpy as np

from polycode.data.errors import counted
from polycode.evaluation.experiments.unseen_class import UnseenFit, UnseenResult, UnseenTask
from polycode.names import quoted
from polycode.plot.palette import class_style
from polycode.stage.messages import UnseenClass, UnseenMessage, WordDrop

_MOST_DRAWN = 2500


class UnseenSession:
    def __init__(self, task: UnseenTask, fit: UnseenFit) -> None:
        self.id = uuid.uuid4().hex
        self.result = UnseenResult(task, fit)

    def answer(self, drop: WordDrop | None) -> UnseenMessage:
        if drop and drop["fit"] == self.id:
            x, y = np.clip(np.nan_to_num(np.array(drop["at"], dtype=float)), -5, 5).tolist()
            self.move((x, y))
        return self.message()

    def move(self, place: tuple[float, float] | None) -> None:
        """None puts the word back where its description has it."""
        self.result = replace(self.result, place=place)

    def at(self, place: tuple[float, float]) -> UnseenSession:
        """Another session, with the word there."""
        other = copy(self)
        other.move(place)
        return other

    def follow(self, before: UnseenSession) -> None:
        """A word that was dragged on an earlier map keeps its place among the other words."""
        old, words = before.result, self.result.fit.chart.words
        if old.place is not None:
            points = np.c_[old.fit.chart.words, np.ones(len(words))]
            x, y = (np.r_[old.place, 1] @ np.linalg.lstsq(points, words)[0]).tolist()
            self.move((x, y))

    def set_eagerness(self, eagerness: float) -> None:
        if eagerness != self.result.eagerness:
            self.result = replace(self.result, eagerness=eagerness)

    def message(self, most_drawn: int = _MOST_DRAWN) -> UnseenMessage:
        result = self.result
        fit, chart = result.fit, result.chart
        drawn = np.sort(np.random.default_rng(0).permutation(len(fit.X))[:most_drawn])
        places = chart.placement(fit.X[drawn], result.scores[drawn]).round(4).tolist()
        # As on Your data, so that a class keeps its colour whichever one is hidden.
        styles = [*dict.fromkeys([*result.task.data.class_counts.index, *result.names])]
        classes: list[UnseenClass] = [
            {
                "name": name,
                "colour": class_style(styles.index(name))["colour"],
                "marker": class_style(styles.index(name))["marker"],
                "word": chart.words[c].round(5).tolist(),
                "count": int(np.sum(fit.labels == c)),
                "isUnseen": bool(fit.model.is_unseen_[c]),
            }
            for c, name in enumerate(result.names)
        ]
        labels, winners = fit.labels[drawn].tolist(), result.scores[drawn].argmax(axis=1).tolist()
        which = "the" if len(drawn) == len(fit.X) else f"{len(drawn):,} of the"
        return {
            "fit": self.id,
            "classes": classes,
            "rows": [
                {"at": at, "own": [own], "predicted": winner}
                for at, own, winner in zip(places, labels, winners, strict=True)
                if own >= 0
            ],
            "target": result.target,
            "caption": (
                f"The small markers are {which} {len(fit.X):,} test rows. Each has the colour and "
                "shape of its true class, and lies in the cell of the class that the model gave it."
            ),
        }

    def headline(self, dragged: str = "Placed where you dragged it") -> str:
        result = self.result
        name, recall = quoted(result.task.target), result.recall
        if result.place is not None:
            placed = dragged
        elif result.task.is_described:
            placed = "From its description alone"
        else:
            placed = "With no description yet, from the middle of the map"
        claims = result.scores.argmax(axis=1) == result.target
        if result.is_hidden:
            own = claims[result.fit.labels == result.target]
            won = f"wins {own.mean():.0%} of its {counted(len(own), 'test row')}"
        else:
            won = f"claims {claims.sum():,} of the {counted(len(claims), 'test row')}"
        cost = (
            f" The other classes' recall goes from {result.seen_recall_alone:.0%} to "
            f"{recall.seen:.0%}."
        )
        return f"{placed}, {name} {won}.{cost}"
