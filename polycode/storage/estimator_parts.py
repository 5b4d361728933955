"""A fitted estimator as one step of a model file."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from polycode.arrays import VIEW_WIDTH, Standardiser
from polycode.checks import require_choice
from polycode.codes.class_map import ClassMap
from polycode.codes.placing import Placement
from polycode.data.errors import DataError
from polycode.estimators.base import CodeClassifier, CodeRanker, SingleFit
from polycode.estimators.classifier import PolycodeClassifier, PolycodeClassifierCV
from polycode.estimators.code_map import CodeMap
from polycode.estimators.code_only import CodeOnlyClassifier
from polycode.estimators.encoder import TableEncoder
from polycode.estimators.fitting.cutoff import Cutoff
from polycode.estimators.inputs.params import code_in_order
from polycode.estimators.ordinal import PolycodeOrdinalRegressor
from polycode.estimators.ranker import PolycodeRanker, PolycodeRankerCV
from polycode.estimators.unseen.class_space import ClassSpace
from polycode.estimators.unseen.classes import is_unseen
from polycode.estimators.unseen.new_rows import typicality
from polycode.estimators.unseen.novelty import Novelty
from polycode.estimators.unseen.report import RecallTrade, RelationsReport
from polycode.estimators.unseen.words import WordRule
from polycode.learners import LEARNERS
from polycode.relations.class_relations import ClassRelations
from polycode.relations.evidence import Verdict
from polycode.relations.prior import KernelSettings
from polycode.relations.sources import KINDS
from polycode.solver.problem import Objective
from polycode.solver.steps import Step, StepKind, StopReason
from polycode.storage.model_parts import pack_model, pack_part, unpack_model, unpack_part
from polycode.storage.packing import Packer, Unpacker, from_plain, plain

Entry = dict[str, Any]
# The fitted attributes that are stored as they are, beside `n_features_in_`.
_ATTRIBUTES = {
    TableEncoder: ("columns_", "medians_", "categories_"),
    PolycodeClassifier: ("classes_", "temperature_"),
    PolycodeClassifierCV: ("classes_", "temperature_", "families_"),
    CodeOnlyClassifier: ("classes_", "temperature_", "objective_", "embedding_"),
    CodeMap: ("classes_", "temperature_"),
    PolycodeRanker: ("classes_",),
    PolycodeRankerCV: ("classes_", "families_"),
    PolycodeOrdinalRegressor: ("objective_", "stop_reason_"),
}
_OPTIONAL_ATTRIBUTES = (
    "feature_names_in_",
    "levels_",
    "order_",
    "thresholds_",
    "learner_",
    "ranges_",
    "map_words_",
    "class_shares_",
)
_OF_CLASSES = {"class_space": ClassSpace, "novelty": Novelty}
_CLASSES = {kind.__name__: kind for kind in _ATTRIBUTES}
_FAMILIES: dict[Any, str] = {type(learner): name for name, learner in LEARNERS.items()}


def pack_estimator(estimator: Any, packer: Packer) -> Entry:
    """Raises TypeError, naming the part, for what cannot be stored."""
    if (kind := type(estimator)) not in _ATTRIBUTES:
        raise TypeError(f"a {kind.__name__}")
    check_is_fitted(estimator)
    entry: Entry = {"class": kind.__name__}
    if hasattr(estimator, "model_"):
        entry["model"] = pack_model(estimator.model_, packer)
    if hasattr(estimator, "relations_"):
        entry["related"] = _pack_related(estimator, packer)
    if means := getattr(estimator, "target_means_", None):
        entry["target_means"] = {name: packer.array(table) for name, table in means.items()}
    if output := getattr(estimator, "_sklearn_output_config", {}).get("transform"):
        entry["output"] = output
    if hasattr(estimator, "training_digests_"):
        entry["training_digests"] = packer.array(estimator.training_digests_.view(np.int64))
    if hasattr(estimator, "class_space_"):
        parts = {name: getattr(estimator, f"{name}_") for name in _OF_CLASSES}
        entry["classes"] = {name: pack_part(part, packer) for name, part in parts.items()}
    if hasattr(estimator, "centres_"):
        entry["centres"] = packer.array(estimator.centres_)
    if hasattr(estimator, "cutoff_"):
        entry["cutoff"] = {name: plain(value) for name, value in asdict(estimator.cutoff_).items()}
    if hasattr(estimator, "trace_"):
        last, objective = estimator.trace_[-1], asdict(estimator.trace_[-1].objective)
        entry["end"] = {"objective": objective, "round": last.round, "reason": last.reason}
    if kind is CodeMap:
        entry |= _pack_map(estimator, packer)
    names = _fitted_names(kind, vars(estimator))
    fitted = {name: plain(getattr(estimator, name)) for name in names}
    return entry | {"settings": _plain_settings(estimator), "fitted": fitted}


def unpack_estimator(entry: Entry, unpacker: Unpacker) -> Any:
    kind = _CLASSES[entry["class"]]
    estimator = kind(**_settings_from_plain(entry["settings"]))
    for name in _fitted_names(kind, entry["fitted"]):
        setattr(estimator, name, from_plain(entry["fitted"][name]))
    if kind is CodeMap:
        _unpack_map(estimator, entry, unpacker)
    elif kind is TableEncoder:
        estimator.ranges_ = getattr(estimator, "ranges_", {})
        means = entry.get("target_means", {})
        estimator.target_means_ = {name: unpacker.array(table) for name, table in means.items()}
    else:
        estimator.model_ = unpack_model(entry["model"], unpacker, estimator.n_features_in_)
    if "output" in entry:
        require_choice("output", entry["output"], ("default", "pandas", "polars"))
        estimator.set_output(transform=entry["output"])
    if kind is PolycodeOrdinalRegressor:
        estimator.stop_reason_ = StopReason(estimator.stop_reason_)
    elif kind is not TableEncoder:
        digests = _of_training(entry, "training_digests", unpacker)
        estimator.training_digests_ = np.unique(digests.astype(np.int64).view(np.uint64))
    if "centres" in entry:
        estimator.centres_ = unpacker.array(entry["centres"]).reshape(estimator.code_book_.shape)
    for name, wanted in _OF_CLASSES.items() if "classes" in entry else ():
        part = unpack_part(entry["classes"][name], unpacker, estimator.n_features_in_)
        if not isinstance(part, wanted):
            raise TypeError(f"Its “{name}” is something else.")
        setattr(estimator, f"{name}_", part)
    if "related" in entry:
        _unpack_related(estimator, entry["related"], unpacker)
    if isinstance(estimator, CodeRanker):
        estimator.cutoff_ = Cutoff(**{name: from_plain(v) for name, v in entry["cutoff"].items()})
    if isinstance(estimator, SingleFit):
        end, model = entry["end"], estimator.model_
        objective, reason = Objective(**end["objective"]), StopReason(end["reason"])
        estimator.objective_, estimator.stop_reason_ = objective.total, reason
        estimator.trace_ = (Step(StepKind.STOPPED, model, objective, end["round"], reason=reason),)
    return estimator


def _fitted_names(kind: type, present: Entry) -> list[str]:
    optional = (name for name in _OPTIONAL_ATTRIBUTES if name in present)
    return [*_ATTRIBUTES[kind], "n_features_in_", *optional]


def _of_training(entry: Entry, key: str, unpacker: Unpacker) -> Any:
    """Before version 5, a model kept nothing by which to know its training rows."""
    return unpacker.array(entry[key]) if key in entry else np.zeros(0)


def _plain_settings(estimator: Any) -> Entry:
    settings = estimator.get_params(deep=False)
    if isinstance(settings.get("random_state"), np.random.Generator | np.random.RandomState):
        settings["random_state"] = None
    if not isinstance(settings.get("code", ""), str):
        seen = estimator.classes_[~is_unseen(estimator)]
        settings["code"] = np.asarray(code_in_order(settings["code"], seen), dtype=float)
    if not isinstance(learner := settings.get("learner", ""), str):
        if type(learner) not in _FAMILIES:
            raise TypeError(f"the learner {type(learner).__name__}")
        settings["learner"] = [_FAMILIES[type(learner)], asdict(learner)]
    if "estimator" in settings:
        settings["estimator"] = settings["estimator"] is not None
    relations = settings.pop("class_relations", None)
    entry = {name: plain(value) for name, value in settings.items()}
    return entry if relations is None else entry | {"class_relations": _plain_relations(relations)}


def _settings_from_plain(entry: Entry) -> Entry:
    settings: Entry = {
        name: _relations_from_plain(value) if name == "class_relations" else from_plain(value)
        for name, value in entry.items()
    }
    if isinstance(settings.get("learner"), list):
        family, own = settings["learner"]
        settings["learner"] = type(LEARNERS[family])(**own)
    return settings


def _pack_map(mapped: CodeMap, packer: Packer) -> Entry:
    if not hasattr(mapped, "estimator_"):
        raise DataError("This map has no model to store. Keep its predictions or its code.")
    chart, placement = mapped.map_, mapped.map_.placement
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
    return {
        "estimator": pack_estimator(mapped.estimator_, packer),
        "map": {name: packer.array(array) for name, array in arrays.items()},
        "training_places": packer.array(mapped.training_places_),
    }


def _unpack_map(mapped: CodeMap, entry: Entry, unpacker: Unpacker) -> None:
    def array(name: str, *shape: int) -> Any:
        found = unpacker.array(entry["map"][name])
        if found.shape != shape or np.isnan(found).any():
            raise ValueError(f"The map's “{name}” does not match its classes and features.")
        return found

    mapped.estimator_ = unpack_estimator(entry["estimator"], unpacker)
    mapped.estimator = clone(mapped.estimator_) if entry["settings"]["estimator"] else None
    is_viewed = entry["map"]["centres"]["shape"][1] == VIEW_WIDTH
    k, width = len(mapped.classes_), VIEW_WIDTH if is_viewed else mapped.n_features_in_
    bounds = {name: array(name, 2, width) for name in ("fences", "limits") if name in entry["map"]}
    standardise = Standardiser(array("mean", width), array("scale", width), **bounds)
    centres, axes = array("centres", k, width), array("axes", k, width, 2)
    tables = (array(name, k, k) for name in ("likeness", "confusion", "support"))
    mapped.map_ = ClassMap(Placement(array("words", k, 2), standardise, centres, axes), *tables)
    mapped.training_places_ = _of_training(entry, "training_places", unpacker).reshape(-1, 2)


def _pack_related(estimator: CodeClassifier, packer: Packer) -> Entry:
    entry: Entry = {"unseen": estimator.is_unseen_.tolist()}
    if estimator.relations_ is not getattr(estimator, "class_relations", None):
        entry["relations"] = _plain_relations(estimator.relations_)
    if hasattr(estimator, "relations_report_"):
        report = estimator.relations_report_
        entry |= {"kernel": asdict(estimator.kernel_), "rule": asdict(estimator.word_rule_)}
        entry |= {"verdict": report.verdict, "n_hidden": report.n_hidden, "offset": report.offset}
        if report.trade is not None:
            parts = {name: part for name, part in vars(report.trade).items() if part is not None}
            entry["trade"] = {name: packer.array(part) for name, part in parts.items()}
    return entry


def _unpack_related(estimator: CodeClassifier, entry: Entry, unpacker: Unpacker) -> None:
    estimator.is_unseen_ = np.array(entry["unseen"], dtype=bool).reshape(estimator.classes_.shape)
    given: Any = getattr(estimator, "class_relations", None)
    is_own = "relations" in entry or given is None
    estimator.relations_ = _relations_from_plain(entry["relations"]) if is_own else given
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


def _plain_relations(relations: ClassRelations) -> list[Entry]:
    return [
        {"kind": one.kind, "rows": one.rows, "columns": one.columns, "cells": one.cells}
        for one in relations.descriptions
    ]


def _relations_from_plain(tables: list[Entry]) -> ClassRelations:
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


def try_out(steps: list[Any]) -> None:
    """Parts that do not fit together should fail now, and not at the first prediction."""
    *encoders, estimator = steps
    if isinstance(estimator, CodeMap):
        inner = estimator.estimator_
        same = len(inner.classes_) == len(estimator.map_.words)
        same &= inner.n_features_in_ == estimator.n_features_in_
        same &= len(estimator.training_places_) == len(estimator.training_digests_)
        if not same or not estimator.temperature_ > 0:
            raise ValueError("Its map does not match its model.")
        estimator = inner
    width = estimator.n_features_in_
    is_ordinal = isinstance(estimator, PolycodeOrdinalRegressor)
    n_words = 2 if is_ordinal else len(estimator.classes_)
    most = 2**26 if estimator.model_.takes_sparse else 10**7
    if not 0 < width <= most or n_words != len(estimator.model_.code):
        raise ValueError("Its classes or features do not match its code.")
    for encoder in encoders:
        if {*encoder.medians_, *encoder.categories_} != {*encoder.columns_}:
            raise ValueError("Its encoder lacks a column.")
        for name, means in encoder.target_means_.items():
            if len(means) != len(encoder.categories_[name]) + 1 or not np.isfinite(means).all():
                raise ValueError("Its encoder's means do not match their categories.")
    if encoders and sum(encoders[-1].sizes()) != width:
        raise ValueError("Its encoder does not match its model.")
    scores = estimator.model_.scores(sparse.csr_array((2, width)))
    if is_ordinal:
        levels = getattr(estimator, "levels_", None)
        if levels is not None and len(levels) != len(estimator.thresholds_) + 1:
            raise ValueError("Its levels do not match its thresholds.")
    elif hasattr(estimator, "cutoff_"):
        estimator.cutoff_.sets(scores)
    elif not estimator.temperature_ > 0:
        raise ValueError("Its temperature is not positive.")
    elif hasattr(estimator, "class_space_"):
        space, k = estimator.class_space_, len(estimator.classes_)
        if space.centres.shape != (k, len(space.middle)) or space.counts.shape != (k,):
            raise ValueError("Its classes do not match their centres.")
        typicality(estimator, np.zeros((2, width)))
