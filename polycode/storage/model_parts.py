"""A model, and the classes that are marked `storable`, as they stand in a model or scene file."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

import numpy as np

from polycode.learners.leaves import Leaves
from polycode.learners.node_arrays import NodeArrays
from polycode.learners.protocol import STORABLE
from polycode.learners.scikit import FittedClassifier
from polycode.learners.squashing import Squasher
from polycode.learners.trees import Tree
from polycode.solver.distances import Distance, Mahalanobis
from polycode.solver.model import NORMS, Model
from polycode.storage.packing import Packer, Unpacker, from_plain, plain

# What reading a damaged model, or trying it out, can raise.
MODEL_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


def pack_model(model: Model, packer: Packer) -> dict[str, Any]:
    """Raises TypeError for hypotheses that are not built in."""
    offsets = {} if model.offsets is None else {"offsets": packer.array(model.offsets)}
    distance = model.distance
    return {
        **offsets,
        "code": packer.array(model.code),
        "weights": packer.array(model.weights),
        "norm": plain(model.norm),
        "distance": distance.value,
        "metric": packer.array(distance.matrix) if isinstance(distance, Mahalanobis) else None,
        "hypotheses": [pack_part(batch, packer) for batch in model.batches],
    }


def unpack_model(entry: dict[str, Any], unpacker: Unpacker, n_features: int) -> Model:
    batches = tuple(unpack_part(batch, unpacker, n_features) for batch in entry["hypotheses"])
    code, weights = unpacker.array(entry["code"]), unpacker.array(entry["weights"])
    metric = unpacker.array(entry["metric"]) if entry.get("metric") else None
    distance = Distance(entry["distance"]) if metric is None else Mahalanobis.checked(metric)
    offsets = unpacker.array(entry["offsets"]) if "offsets" in entry else None
    if offsets is not None and (offsets.shape != code.shape[:1] or not np.isfinite(offsets).all()):
        raise ValueError("Its offsets do not match its code.")
    model = Model(code, batches, weights, from_plain(entry["norm"]), distance, offsets)
    if model.norm not in NORMS or weights.shape != (sum(map(len, batches)), code.shape[1]):
        raise ValueError("Its weights do not match its hypotheses.")
    if not (np.isfinite(code).all() and np.isfinite(weights).all()):
        raise ValueError("Its code or weights are not finite.")
    return model


def pack_part(part: Any, packer: Packer) -> Any:
    if isinstance(part, np.ndarray):
        return packer.array(part)
    if isinstance(part, int | float):
        return part
    if isinstance(part, tuple):
        part = NodeArrays.of(part)
    name = next((name for name, kind in STORABLE.items() if kind is type(part)), None)
    if name is None:
        foreign = part.classifier if isinstance(part, FittedClassifier) else part
        raise TypeError(f"the learner {type(foreign).__name__}")
    packed = {field.name: pack_part(getattr(part, field.name), packer) for field in fields(part)}
    return {"kind": name, **packed}


def unpack_part(entry: Any, unpacker: Unpacker, n_features: int) -> Any:
    if isinstance(entry, int | float):
        return entry
    if "kind" not in entry:
        return unpacker.array(entry)
    names = [name for name in entry if name != "kind"]
    parts = {name: unpack_part(entry[name], unpacker, n_features) for name in names}
    part = STORABLE[entry["kind"]](**parts)
    if isinstance(part, NodeArrays):
        part.check(n_features)
    if isinstance(part, Squasher) and not part.median.shape == part.scale.shape == (n_features,):
        raise ValueError("Its trees are for another number of features.")
    if isinstance(part, Leaves) and not isinstance(part.squash, Squasher):
        raise ValueError("Its trees have no scale.")
    if isinstance(part, Tree) and part.depth > len(part.feature):
        raise ValueError("A tree is deeper than it has nodes.")
    return part
