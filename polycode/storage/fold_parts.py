"""The results of cross-validation, as they stand in saved work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from polycode.data.dataset import Dataset
from polycode.evaluation.answers import Answers
from polycode.evaluation.cross_validation import FoldFit
from polycode.evaluation.inspection.explanations import Explanations
from polycode.evaluation.inspection.map_evidence import FoldEvidence
from polycode.evaluation.splits import Splits
from polycode.storage.model_file import load_model, model_bytes
from polycode.storage.packing import Packer, Unpacker, from_plain, plain
from polycode.storage.work_folder import Blobs, digest

_RECORDS = {kind.__name__: kind for kind in (FoldFit, Answers, FoldEvidence, Explanations)}


def pack_fits(
    splits: Splits | None, fits: Sequence[FoldFit]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    packer, blobs = Packer(), dict[str, bytes]()

    def packed(value: Any) -> dict[str, Any]:
        if type(value).__name__ in _RECORDS:
            parts = {field.name: packed(getattr(value, field.name)) for field in fields(value)}
            return {"record": type(value).__name__, "parts": parts}
        if isinstance(value, pd.Series):
            return {"names": list(value.index), "values": plain(value.tolist())}
        if isinstance(value, np.ndarray) and value.dtype.kind in "bif":
            return {"array": packer.array(value), "is_flags": value.dtype.kind == "b"}
        if hasattr(value, "steps"):
            blobs[name := f"model-{len(blobs)}.polycode"] = model_bytes(value)
            return {"model": name}
        return {"plain": plain(value)}

    content: dict[str, Any] = {"rows": _fingerprint(splits), "fits": [packed(fit) for fit in fits]}
    if splits is not None:
        content["splits"] = {
            "rows": packer.array(splits.rows),
            "held_out": [packer.array(rows) for rows in splits.held_out],
            "seed": splits.seed,
            "shuffled": splits.shuffled,
        }
    return content, blobs | {"arrays.bin": bytes(packer.block)}


def saved_splits(
    content: dict[str, Any], blobs: Blobs, data: Dataset, test: Dataset | None = None
) -> Splits | None:
    """None for a result of release 0.1.0, whose rows were shuffled by its seed."""
    if (entry := content.get("splits")) is None:
        return None
    rows, *held_out = map(Unpacker(blobs["arrays.bin"]).array, [entry["rows"], *entry["held_out"]])
    return Splits(data, rows, held_out, int(entry["seed"]), test, bool(entry["shuffled"]))


def unpack_fits(splits: Splits | None, content: dict[str, Any], blobs: Blobs) -> list[FoldFit]:
    if content["rows"] != _fingerprint(splits):
        raise ValueError("These results are for other rows.")
    unpacker = Unpacker(blobs["arrays.bin"])

    def unpacked(entry: dict[str, Any]) -> Any:
        if "record" in entry:
            parts = {name: unpacked(part) for name, part in entry["parts"].items()}
            return _RECORDS[entry["record"]](**parts)
        if "names" in entry:
            return pd.Series(from_plain(entry["values"]), entry["names"])
        if "array" in entry:
            array = unpacker.array(entry["array"])
            return array.astype(bool) if entry["is_flags"] else array
        return load_model(blobs[entry["model"]]) if "model" in entry else from_plain(entry["plain"])

    return [unpacked(entry) for entry in content["fits"]]


def _fingerprint(splits: Splits | None) -> str:
    """Results must never be shown beside other rows than those that they were measured on."""
    if splits is None:
        return ""
    labels = splits.tested.y.iloc[np.concatenate(splits.held_out)].to_numpy().tolist()
    return digest(str(labels), *getattr(splits.data.X, "columns", ()))
