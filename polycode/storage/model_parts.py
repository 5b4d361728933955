"""A model, its map and its relations, as they stand in a model file."""

from __future__ import annotations

from dataclasses import asdict, fields
from typing import Any

import numpy as np

from polycode.arrays import Standardiser
from polycode.codes.class_map import ClassMap
from polycode.codes.placing import Placement
from polycode.estimators.base import CodeClassifier
from polycode.estimators.unseen.class_space import ClassSpace
from polycode.estimators.unseen.novelty import Novelty
from polycode.estimators.unseen.report import RecallTrade, RelationsReport
from polycode.estimators.unseen.words import WordRule
from polycode.learners.leaves import Leaves
from polycode.learners.node_arrays import NodeArrays
from polycode.learners.scikit import FittedClassifier
from polycode.learners.squashing import Squasher
from polycode.learners.storable import STORABLE
from polycode.learners.trees import Tree
from polycode.relations.class_relations import ClassRelations
from polycode.relations.evidence import Verdict
from polycode.relations.prior import KernelSettings
from polycode.relations.sources import KINDS
from polycode.solver.distances import Distance, Mahalanobis
from polycode.solver.model import Model
from polycode.solver.norms import NORMS
from polycode.storage.packing import Packer, Unpacker, from_plain, plain

# What reading a damaged model, or trying it out, can raise.
MODEL_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
_OF_CLASSES = {"class_space": ClassSpace, "novelty": Novelty}


def pack_model(model: Model, packer: Packer) -> dict[str, Any]:
    """Raises TypeError for hypotheses that are not built in."""
    offsets = {} if model.offsets is None else {"offsets": packer.array(model.offsets)}
    return {
        **offsets,
        "code": packer.array(model.code),
        "weights": packer.array(model.weights),
        "norm": plain(model.norm),
        "distance": model.distance.value,
        "metric": packer.array(model.distance.matrix)
        if isinstance(model.distance, Mahalanobis)
        else None,
        "hypotheses": [_pack(batch, packer) for batch in model.batches],
    }


def unpack_model(entry: dict[str, Any], unpacker: Unpacker, n_features: int) -> Model:
    batches = tuple(_unpack(batch, unpacker, n_features) for batch in entry["hypotheses"])
    code, weights = unpacker.array(entry["code"]), unpacker.array(entry["weights"])
    metric = entry.get("metric")
    distance = (
        Mahalanobis.checked(unpacker.array(metric)) if metric else Distance(entry["distance"])
    )
    offsets = unpacker.array(entry["offsets"]) if "offsets" in entry else None
    if offsets is not None and (offsets.shape != code.shape[:1] or not np.isfinite(offsets).all()):
        raise ValueError("Its offsets do not match its code.")
    model = Model(code, batches, weights, from_plain(entry["norm"]), distance, offsets)
    if model.norm not in NORMS or weights.shape != (sum(map(len, batches)), code.shape[1]):
        raise ValueError("Its weights do not match its hypotheses.")
    if not (np.isfinite(code).all() and np.isfinite(weights).all()):
        raise ValueError("Its code or weights are not finite.")
    return model


def _pack(part: Any, packer: Packer) -> Any:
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
    packed = {field.name: _pack(getattr(part, field.name), packer) for field in fields(part)}
    return {"kind": name, **packed}


def _unpack(entry: Any, unpacker: Unpacker, n_features: int) -> Any:
    if isinstance(entry, int | float):
        return entry
    if "kind" not in entry:
        return unpacker.array(entry)
    parts = {
        name: _unpack(part, unpacker, n_features) for name, part in entry.items() if name != "kind"
    }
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


def pack_classes(estimator: CodeClassifier, packer: Packer) -> dict[str, Any]:
    return {name: _pack(getattr(estimator, f"{name}_"), packer) for name in _OF_CLASSES}


def unpack_classes(estimator: CodeClassifier, entry: dict[str, Any], unpacker: Unpacker) -> None:
    for name, kind in _OF_CLASSES.items():
        if not isinstance(part := _unpack(entry[name], unpacker, estimator.n_features_in_), kind):
            raise TypeError(f"Its “{name}” is something else.")
        setattr(estimator, f"{name}_", part)


def pack_class_map(chart: ClassMap, packer: Packer) -> dict[str, Any]:
    placement = chart.placement
    sides = 2, len(placement.standardise.mean)
    arrays = {
        "words": placement.words,
        "mean": placement.standardise.mean,
        "scale": placement.standardise.scale,
        "fences": np.broadcast_to(placement.standardise.fences, sides),
        "limits": np.broadcast_to(placement.standardise.limits, sides),
        "centres": placement.centres,
        "axes": np.ascontiguousarray(placement.axes),
        "likeness": chart.likeness,
        "confusion": chart.confusion,
        "support": chart.support,
    }
    return {name: packer.array(array) for name, array in arrays.items()}


def unpack_class_map(entry: dict[str, Any], unpacker: Unpacker, k: int, width: int) -> ClassMap:
    def array(name: str, *shape: int) -> Any:
        found = unpacker.array(entry[name])
        if found.shape != shape or np.isnan(found).any():
            raise ValueError(f"The map's “{name}” does not match its classes and features.")
        return found

    bounds = {name: array(name, 2, width) for name in ("fences", "limits") if name in entry}
    standardise = Standardiser(array("mean", width), array("scale", width), **bounds)
    centres, axes = array("centres", k, width), array("axes", k, width, 2)
    placement = Placement(array("words", k, 2), standardise, centres, axes)
    return ClassMap(
        placement, *(array(name, k, k) for name in ("likeness", "confusion", "support"))
    )


def unpack_training_digests(entry: dict[str, Any], unpacker: Unpacker) -> Any:
    """Before version 5, a model kept nothing by which to know its training rows."""
    if "training_digests" not in entry:
        return np.zeros(0, dtype=np.uint64)
    return np.unique(unpacker.array(entry["training_digests"]).astype(np.int64).view(np.uint64))


def unpack_training_places(entry: dict[str, Any], unpacker: Unpacker) -> Any:
    if "training_places" not in entry:
        return np.zeros((0, 2))
    return unpacker.array(entry["training_places"]).reshape(-1, 2)


def plain_relations(relations: ClassRelations) -> list[dict[str, Any]]:
    return [
        {"kind": one.kind, "rows": one.rows, "columns": one.columns, "cells": one.cells}
        for one in relations.descriptions
    ]


def relations_from_plain(tables: list[dict[str, Any]]) -> ClassRelations:
    descriptions = []
    for table in tables:
        rows, columns = tuple(table["rows"]), tuple(table["columns"])
        cells = tuple(map(tuple, table["cells"]))
        is_whole = [len(row) for row in cells] == [len(columns)] * len(rows)
        are_plain = all(isinstance(cell, str | float | None) for row in cells for cell in row)
        if not (is_whole and are_plain and all(isinstance(name, str) for name in rows + columns)):
            raise ValueError("Its relations are not a table.")
        descriptions.append(KINDS[table["kind"]].of(rows, columns, cells))
    return ClassRelations(tuple(descriptions))


def pack_related(estimator: CodeClassifier, packer: Packer) -> dict[str, Any]:
    entry: dict[str, Any] = {"unseen": estimator.is_unseen_.tolist()}
    if estimator.relations_ is not getattr(estimator, "class_relations", None):
        entry["relations"] = plain_relations(estimator.relations_)
    if hasattr(estimator, "relations_report_"):
        report = estimator.relations_report_
        entry |= {"kernel": asdict(estimator.kernel_), "rule": asdict(estimator.word_rule_)}
        entry |= {"verdict": report.verdict, "n_hidden": report.n_hidden, "offset": report.offset}
        if report.trade is not None:
            parts = {name: part for name, part in vars(report.trade).items() if part is not None}
            entry["trade"] = {name: packer.array(part) for name, part in parts.items()}
    return entry


def unpack_related(estimator: CodeClassifier, entry: dict[str, Any], unpacker: Unpacker) -> None:
    estimator.is_unseen_ = np.array(entry["unseen"], dtype=bool).reshape(estimator.classes_.shape)
    given: Any = getattr(estimator, "class_relations", None)
    is_own = "relations" in entry or given is None
    estimator.relations_ = relations_from_plain(entry["relations"]) if is_own else given
    if "kernel" in entry:
        parts = {name: unpacker.array(part) for name, part in entry.get("trade", {}).items()}
        trade = RecallTrade(**parts) if parts else None
        estimator.kernel_ = KernelSettings(**entry["kernel"])
        # Before version 5, the rule was only that offset.
        rule = entry.get("rule", {"offset": entry["offset"]})
        estimator.word_rule_ = WordRule(**{name: float(part) for name, part in rule.items()})
        estimator.relations_report_ = RelationsReport(
            Verdict(entry["verdict"]), trade, entry["n_hidden"], float(entry["offset"])
        )
        estimator.relations_report_.summary()
