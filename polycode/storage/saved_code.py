"""A code of the user's own, as an entry of their saved work."""

from __future__ import annotations

import io
from dataclasses import dataclass
from typing import Any

import numpy as np

from polycode.data.code_table import NamedCode
from polycode.data.embedded_rows import EmbeddedRows
from polycode.solver.distances import Distance
from polycode.storage.work_folder import Blobs


@dataclass(frozen=True, eq=False)
class SavedCode:
    """The `title` is its file's name, and the `notes` say how that was read."""

    code: NamedCode
    title: str = ""
    notes: tuple[str, ...] = ()
    rows: EmbeddedRows | None = None

    @property
    def n_bytes(self) -> int:
        return self.code.words.nbytes + (self.rows.embeddings.nbytes if self.rows else 0)

    def packed(self) -> tuple[dict[str, Any], Blobs]:
        code, blobs = self.code, {}
        single = code.words.astype(np.float32)
        is_single = np.array_equal(single, code.words)
        arrays: dict[str, Any] = {"words": single if is_single else code.words}
        if self.rows:
            arrays |= {"embeddings": self.rows.embeddings, "labels": self.rows.labels}
        for name, array in arrays.items():
            np.save(file := io.BytesIO(), array, allow_pickle=False)
            blobs[f"{name}.npy"] = file.getvalue()
        content = {
            "version": 2,
            "names": code.names,
            "length": code.words.shape[1],
            "distance": code.distance,
            "bias": None if code.bias is None else code.bias.tolist(),
            "title": self.title,
            "notes": self.notes,
            "rows": self.rows and {"note": self.rows.note},
        }
        return content, blobs

    @classmethod
    def unpacked(cls, content: Any, blobs: Blobs) -> SavedCode:
        """Version 1 has no number, and has its words in the content."""

        def array(name: str) -> Any:
            return np.load(io.BytesIO(blobs[f"{name}.npy"]), allow_pickle=False)

        words = np.array(content["words"] if "words" in content else array("words"), dtype=float)
        (k, length), bias, rows = words.shape, content.get("bias"), None
        if len(content["names"]) != k:
            raise ValueError("Its names do not match its words.")
        if content.get("rows"):
            rows = EmbeddedRows(array("embeddings"), array("labels"), str(content["rows"]["note"]))
            fits = rows.embeddings.shape == (len(rows.labels), length)
            if not (fits and np.isin(rows.labels, range(k)).all()):
                raise ValueError("Its rows do not match its words.")
        code = NamedCode(
            tuple(map(str, content["names"])),
            words,
            Distance(content["distance"]).value,
            None if bias is None else np.array(bias, dtype=float).reshape(k),
        )
        notes = tuple(map(str, content.get("notes", ())))
        return cls(code, str(content.get("title", "")), notes, rows)
