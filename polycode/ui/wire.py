"""What the stage is sent. `web/wire.js` reads it.

The browser knows no learner. It is sent *fields*, scalar functions sampled on the rows and on the
input grid, and each step says how f is summed from them. A field is sent once, and steps share it.
"""

from __future__ import annotations

import base64
import zlib
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats, dense
from polycode.data.labelled_rows import LabelledRows
from polycode.figures.palette import class_style
from polycode.figures.planes import InputPlane, code_plane
from polycode.learners.protocol import Hypotheses
from polycode.solver.model import Model
from polycode.solver.preferences import Preferences
from polycode.ui.narration import narrate
from polycode.ui.run_tree import Node

Json = dict[str, Any]


class Encoder:
    """Encodes one run for one view of its rows."""

    def __init__(self, rows: LabelledRows, plane: InputPlane, preferences: Preferences) -> None:
        self._rows, self._plane, self._preferences = rows, plane, preferences
        self._points = np.vstack([rows.X, plane.grid()])
        self._ids = count()
        self._field_ids: WeakKeyDictionary[Model | Hypotheses, list[int]] = WeakKeyDictionary()

    def setup(self, start: Model) -> Json:
        """What stays the same through the run."""
        rows, plane, preferences = self._rows, self._plane, self._preferences
        length = start.code.shape[1]
        costs = np.zeros(len(rows.X))
        costs[~rows.held_out] = np.bincount(preferences.row[preferences.starts], preferences.cost)
        return {
            "classes": [
                {"name": name, **class_style(style)}
                for name, style in zip(rows.class_names, rows.styles, strict=True)
            ],
            "labels": pack(rows.labels, "u1"),
            "heldOut": pack(rows.held_out, "u1"),
            "costs": pack(costs, "<f8"),
            "shadows": pack(plane.shadows, "<f8"),
            "box": {"low": plane.low.tolist(), "high": plane.high.tolist()},
            "grid": list(plane.shape),
            "titles": list(plane.titles),
            "note": plane.note,
            "length": length,
            "distance": start.distance.value,
            "codeAxes": code_plane(start.code).tolist() if length > 3 else None,
        }

    def steps(self, new: Sequence[Node], held: Iterable[Node]) -> Json:
        """The `new` steps, with the fields that they need and that the `held` steps did not."""
        sent = {source for node in held for source in _sources(node)}
        needed = dict.fromkeys(s for node in new for s in _sources(node) if s not in sent)
        return {"nodes": [self._node(node) for node in new], **self._samples(needed)}

    def aside(self, model: Model) -> Json:
        """A model that is no step of the run, with its fields."""
        weights = pack(np.eye(model.code.shape[1]), "<f8")
        return {"code": model.code.tolist(), "weights": weights, **self._samples([model])}

    def _samples(self, needed: Iterable[Model | Hypotheses]) -> Json:
        fields: list[Json] = []
        blob = bytearray()
        for source in needed:
            sample = source.embed if isinstance(source, Model) else source.values
            for field_id, values in zip(
                self._fields(source), dense(sample(self._points)).T, strict=True
            ):
                on_rows, on_grid = np.split(values, [len(self._rows.X)])
                unit = float(np.abs(on_grid).max()) / 32767 or 1.0
                fields.append({"id": field_id, "unit": unit})
                blob += on_rows.astype("<f4").tobytes() + _second_differences(on_grid / unit)
        return {
            "fields": fields,
            "samples": base64.b64encode(zlib.compress(blob, 1)).decode(),
        }

    def _fields(self, source: Model | Hypotheses) -> list[int]:
        if source not in self._field_ids:
            width = source.code.shape[1] if isinstance(source, Model) else len(source)
            self._field_ids[source] = [next(self._ids) for _ in range(width)]
        return self._field_ids[source]

    def _node(self, node: Node) -> Json:
        step, model = node.step, node.step.model
        weights: Floats
        if _sent_whole(model):
            fields, weights = self._fields(model), np.eye(model.code.shape[1])
        else:
            merged = model.merged()
            fields = [field for batch in merged.batches for field in self._fields(batch)]
            weights = merged.weights
        encoded: Json = {
            "id": node.id,
            "parent": node.parent.id if node.parent else None,
            "kind": step.kind.value,
            "edit": node.edit,
            "round": node.round,
            "column": node.column,
            "pins": list(node.pins),
            "reason": step.reason.value if step.reason else None,
            "objective": [step.objective.embedding, step.objective.code, step.objective.slack],
            "code": model.code.tolist(),
            "fields": fields,
            "weights": pack(weights, "<f8"),
            "sentence": narrate(node, self._rows.feature_names),
        }
        if step.column and step.duals:
            preferences = self._preferences
            duals = np.bincount(preferences.row, step.duals.gamma, preferences.n_rows)
            encoded["evidence"] = {
                "field": self._fields(step.column.hypothesis)[0],
                "direction": step.column.direction.tolist(),
                "edge": step.column.edge,
                "duals": self._shares(duals.astype(float)),
                "targets": self._shares(step.duals.pull @ step.column.asked),
            }
        return encoded

    def _shares(self, of_training_rows: Floats) -> str:
        """Values in 127ths of the largest: enough to size a marker."""
        shares = np.zeros(len(self._rows.X))
        shares[~self._rows.held_out] = of_training_rows / (np.abs(of_training_rows).max() or 1)
        return pack(np.rint(127 * shares), "i1")


def _sent_whole(model: Model) -> bool:
    """Steps seldom share wide batches, so f's own coordinates are the cheaper fields."""
    return any(len(batch) > 1 for batch in model.batches)


def _sources(node: Node) -> list[Model | Hypotheses]:
    model, column = node.step.model, node.step.column
    sources: list[Model | Hypotheses] = [model] if _sent_whole(model) else [*model.batches]
    return [*sources, column.hypothesis] if column else sources


def _second_differences(values: Floats) -> bytes:
    """16-bit values, differenced twice with wrap-around, so that smooth fields compress well."""
    rounded = np.r_[0, 0, np.rint(values)].astype("<i2")
    return np.diff(rounded, n=2).tobytes()


def pack(values: ArrayLike, dtype: str) -> str:
    return base64.b64encode(np.ascontiguousarray(values, dtype=dtype).tobytes()).decode()
