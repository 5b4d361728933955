"""Relations, and what a fit made of them, as they stand in a model file."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np

from polycode.estimators.hiding import RecallTrade
from polycode.estimators.relating import RelatingClassifier
from polycode.estimators.relations_report import RelationsReport
from polycode.relations.class_relations import ClassRelations
from polycode.relations.evidence import Verdict
from polycode.relations.prior import KernelSettings
from polycode.relations.sources import KINDS
from polycode.storage.packing import Packer, Unpacker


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
        descriptions.append(KINDS[table["kind"]](rows, columns, cells))
    return ClassRelations(tuple(descriptions))


def pack_related(estimator: RelatingClassifier, packer: Packer) -> dict[str, Any]:
    entry: dict[str, Any] = {"unseen": estimator.is_unseen_.tolist()}
    if estimator.relations_ is not estimator.class_relations:
        entry["relations"] = plain_relations(estimator.relations_)
    if hasattr(estimator, "relations_report_"):
        report = estimator.relations_report_
        entry |= {"kernel": asdict(estimator.kernel_), "offset": estimator.unseen_offset_}
        entry |= {"verdict": report.verdict, "n_hidden": report.n_hidden}
        if report.trade is not None:
            entry["trade"] = {name: packer.array(part) for name, part in vars(report.trade).items()}
    return entry


def unpack_related(
    estimator: RelatingClassifier, entry: dict[str, Any], unpacker: Unpacker
) -> None:
    estimator.is_unseen_ = np.array(entry["unseen"], dtype=bool).reshape(estimator.classes_.shape)
    if "relations" in entry or estimator.class_relations is None:
        estimator.relations_ = relations_from_plain(entry["relations"])
    else:
        estimator.relations_ = estimator.class_relations
    if "kernel" in entry:
        parts = {name: unpacker.array(part) for name, part in entry.get("trade", {}).items()}
        trade = RecallTrade(**parts) if parts else None
        estimator.kernel_ = KernelSettings(**entry["kernel"])
        estimator.unseen_offset_ = float(entry["offset"])
        estimator.relations_report_ = RelationsReport(
            Verdict(entry["verdict"]), trade, entry["n_hidden"]
        )
        estimator.relations_report_.summary()
