"""Turns a run into the messages that the stage is sent. `web/core/wire.js` reads them.

The browser knows no learner. It is sent *fields*, scalar functions sampled on the rows and on the
input grid, and each step says how f is summed from them. A field is sent once, and steps share it.
"""

from __future__ import annotations

import base64
import hashlib
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import count
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from polycode.arrays import Floats, dense, known_or_none
from polycode.datasets.labelled_rows import LabelledRows
from polycode.learners.protocol import Hypotheses
from polycode.learners.rbf import joined_bumps
from polycode.plot.palette import class_style
from polycode.plot.planes import InputPlane
from polycode.plot.projection import project_code
from polycode.scenes.scene import Scene
from polycode.solver.model import Model
from polycode.solver.preferences import Preferences
from polycode.stage.held_word import can_follow
from polycode.stage.messages import (
    Box,
    ClassStyle,
    FieldInfo,
    Fields,
    ModelMessage,
    SetupMessage,
    StepMessage,
)
from polycode.stage.narration import count_in_use, narrate
from polycode.stage.run_tree import Node, RunTree

_MOST_THUMBNAILS = 8
# Together these keep the shared samples to a few tens of MB.
_MOST_SHARED_MODELS, _LONGEST_SHARED_CODE = 128, 3
# A field's unit on the grid, and its packed values.
_Sampled = tuple[float, bytes]


class _Embedding:
    """A model's f as a whole. It is the same for models that differ only in their code."""

    def __init__(self, model: Model) -> None:
        self._model, self._key = model, (model.batches, id(model.weights))

    def __len__(self) -> int:
        return int(self._model.code.shape[1])

    def values(self, X: Floats) -> Floats:
        return replace(self._model, batches=joined_bumps(self._model.batches)).embed(X)

    def __hash__(self) -> int:
        return self._key[1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Embedding) and self._key == other._key

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return ""


_Source = _Embedding | Hypotheses


class Encoder:
    """Encodes one run for one view of its rows."""

    def __init__(self, rows: LabelledRows, plane: InputPlane, preferences: Preferences) -> None:
        self._rows, self._plane, self._preferences = rows, plane, preferences
        # With few features, NumPy is much quicker on whole columns than on short rows.
        self._points = np.asfortranarray(np.vstack([rows.X, plane.grid()]))
        self._ids = count()
        self._field_ids: dict[_Source, list[int]] = {}
        self._heaviest_of: WeakKeyDictionary[Model, dict[Hypotheses, Floats]] = WeakKeyDictionary()
        self._learners: dict[bytes, Hypotheses] = {}
        self._under_the_hand: dict[_Source, list[_Sampled]] = {}

    def setup(self, scene: Scene, tree: RunTree) -> SetupMessage:
        """What stays the same through the run."""
        rows, plane, preferences = self._rows, self._plane, self._preferences
        start, length = tree.start, tree.start.code.shape[1]
        costs = np.zeros(len(rows.X))
        costs[~rows.held_out] = np.bincount(preferences.row[preferences.starts], preferences.cost)
        setup: SetupMessage = {
            "classes": [*map(styled, rows.class_names, rows.styles)],
            "labels": pack(rows.labels, "u1"),
            "heldOut": pack(rows.held_out, "u1"),
            "costs": pack(costs, "<f8"),
            "positions": pack(plane.positions, "<f8"),
            "box": _box(plane.box),
            "focus": _box(plane.focus),
            "units": plane.units.tolist(),
            "grid": list(plane.shape),
            "titles": list(plane.titles),
            "note": plane.note,
            "length": length,
            "distance": start.distance.value,
            "codeAxes": project_code(start.code).axes.tolist() if length > 3 else None,
            "paintable": rows.can_be_painted,
            "norm": f"{start.norm:g}",
            "penalty": scene.settings.C,
            "tolerance": scene.solver_settings().tol,
            "caption": scene.source.caption,
            "canLearn": scene.can_learn,
            "learnCode": scene.settings.learn_code,
            "rescales": scene.settings.rescale and start.distance.value == "dot",
            "follows": can_follow(scene, tree.problem),
            "learner": scene.settings.learner,
        }
        if rows.grades is not None:
            setup["grades"] = known_or_none(rows.grades)
            setup["preferences"] = {
                "row": pack(np.flatnonzero(~rows.held_out)[preferences.row], "<u4"),
                "better": pack(preferences.better, "<u4"),
                "worse": pack(preferences.worse, "<u4"),
                "group": pack(preferences.group, "<u4"),
                "margin": pack(preferences.margin, "<f8"),
                "cost": pack(preferences.cost, "<f8"),
            }
        return setup

    def steps(self, new: Sequence[Node], held: Iterable[Node]) -> tuple[list[StepMessage], Fields]:
        """The `new` steps, with the fields that they need and that the `held` steps did not."""
        sent = {source for node in held for source in self._sources(node)}
        needed = dict.fromkeys(s for node in new for s in self._sources(node) if s not in sent)
        # Ids must last as long as any step uses them. Weak keys will not do: hypotheses can be
        # equal without being the same object, and the first of them can be the first to go.
        kept = self._field_ids.keys() & (sent | needed.keys())
        self._field_ids = {source: self._field_ids[source] for source in kept}
        if any(node.edit == "held" for node in new):
            # Nobody else will hold a word just there, but the word may be dropped with this f.
            self._under_the_hand = {source: self._sampled(source) for source in needed}
        return [self._node(node) for node in new], self._samples(needed)

    def aside(self, model: Model) -> ModelMessage:
        """A model that is no step of the run, with its fields."""
        weights = pack(np.eye(model.code.shape[1]), "<f8")
        fields = self._samples([_Embedding(model)])
        return {"code": model.code.tolist(), "weights": weights, **fields}

    def _samples(self, needed: Iterable[_Source]) -> Fields:
        fields: list[FieldInfo] = []
        blob = bytearray()
        for source in needed:
            name = source.describe(0, self._rows.feature_names)
            sampled = self._under_the_hand.get(source) or self._sampled_once(source)
            for field_id, (unit, values) in zip(self._fields(source), sampled, strict=True):
                fields.append({"id": field_id, "unit": unit, "name": name})
                blob += values
        return {"fields": fields, "samples": base64.b64encode(zlib.compress(blob, 1)).decode()}

    def _sampled_once(self, source: _Source) -> list[_Sampled]:
        """A class that shares a run also shares this, which can take as long as the solving."""
        if not isinstance(source, _Embedding) or len(source) > _LONGEST_SHARED_CODE:
            return self._sampled(source)
        sampling, sampled = _shared_samples(source, self._view)
        with sampling:
            if not sampled:
                sampled += self._sampled(source)
        return sampled

    @cached_property
    def _view(self) -> tuple[int, bytes]:
        """Hashing wide data takes a while, and many runs never send a whole model."""
        return len(self._rows.X), hashlib.blake2b(self._points.T.data).digest()

    def _sampled(self, source: _Source) -> list[_Sampled]:
        sampled = []
        for values in dense(source.values(self._points)).T:
            on_rows, on_grid = np.split(values, [len(self._rows.X)])
            unit = float(np.abs(on_grid).max()) / 32767 or 1.0
            packed = on_rows.astype("<f4").tobytes() + _second_differences(on_grid / unit)
            sampled.append((unit, packed))
        return sampled

    def _fields(self, source: _Source) -> list[int]:
        if source not in self._field_ids:
            self._field_ids[source] = [next(self._ids) for _ in range(len(source))]
        return self._field_ids[source]

    def _node(self, node: Node) -> StepMessage:
        step, model = node.step, node.step.model
        weights: Floats
        if _sent_whole(model):
            fields, weights = self._fields(_Embedding(model)), np.eye(model.code.shape[1])
        else:
            merged = model.merged()
            fields = [field for batch in merged.batches for field in self._fields(batch)]
            weights = merged.weights
        encoded: StepMessage = {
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
            "bound": step.bound,
            "smoothing": step.joint.mu if step.joint else None,
        }
        if _sent_whole(model):
            heaviest = self._heaviest(model)
            encoded["terms"] = {
                "fields": [self._fields(learner)[0] for learner in heaviest],
                "weights": pack([*heaviest.values()], "<f8"),
                "count": count_in_use(model),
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
                "weighted": int(np.count_nonzero(duals > 1e-9)),
            }
        return encoded

    def _sources(self, node: Node) -> list[_Source]:
        model, column = node.step.model, node.step.column
        sources: list[_Source] = [*model.batches]
        if _sent_whole(model):
            sources = [_Embedding(model), *self._heaviest(model)]
        return [*sources, column.hypothesis] if column else sources

    def _heaviest(self, model: Model) -> dict[Hypotheses, Floats]:
        """A few weak learners, each on its own, with their weights."""
        if model not in self._heaviest_of:
            alpha, first = model.alpha, 0
            found: dict[Hypotheses, Floats] = {}
            top = np.argsort(-alpha, kind="stable")[:_MOST_THUMBNAILS]
            for batch, weights in model.terms():
                for place in top[(alpha[top] > 0) & (first <= top) & (top < first + len(batch))]:
                    learner = self._known(batch.take(np.array([place - first])))
                    found[learner] = found.get(learner, 0) + weights[place - first]
                first += len(batch)
            self._heaviest_of[model] = found
        return self._heaviest_of[model]

    def _known(self, learner: Hypotheses) -> Hypotheses:
        """The same function as an earlier step's is the same field, and need not be sent again."""
        values = dense(learner.values(self._rows.X)).astype(np.float32)
        return self._learners.setdefault(hashlib.blake2b(values.tobytes()).digest(), learner)

    def _shares(self, of_training_rows: Floats) -> str:
        """Values in 127ths of the largest: enough to size a marker."""
        shares = np.zeros(len(self._rows.X))
        shares[~self._rows.held_out] = of_training_rows / (np.abs(of_training_rows).max() or 1)
        return pack(np.rint(127 * shares), "i1")


@lru_cache(_MOST_SHARED_MODELS)
def _shared_samples(embedding: _Embedding, view: tuple[int, bytes]) -> tuple[Lock, list[_Sampled]]:
    """The list is empty until the first encoder to hold the lock has filled it."""
    return Lock(), []


def _sent_whole(model: Model) -> bool:
    """Steps seldom share wide batches, so f's own coordinates are the cheaper fields."""
    return any(len(batch) > 1 for batch in model.batches)


def _box(corners: Floats) -> Box:
    return {"low": corners[0].tolist(), "high": corners[1].tolist()}


def _second_differences(values: Floats) -> bytes:
    """16-bit values, differenced twice with wrap-around, so that smooth fields compress well."""
    rounded = np.r_[0, 0, np.rint(values)].astype("<i2")
    return np.diff(rounded, n=2).tobytes()


def styled(name: str, style: int) -> ClassStyle:
    look = class_style(style)
    return {"name": name, "colour": look["colour"], "marker": look["marker"]}


def pack(values: ArrayLike, dtype: str) -> str:
    return base64.b64encode(np.ascontiguousarray(values, dtype=dtype).tobytes()).decode()
