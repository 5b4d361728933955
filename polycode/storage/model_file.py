"""Model files: a zip of JSON and numbers. `docs/formats.md` describes them."""

from __future__ import annotations

import io
import json
import os
import re
import zipfile
from pathlib import Path
from typing import Any

from sklearn.pipeline import Pipeline

from polycode import __version__
from polycode.data.errors import DataError
from polycode.data.reading.own_files import refuse_other_own_files
from polycode.data.reading.packed import DAMAGE
from polycode.estimators.code_map import CodeMap
from polycode.estimators.encoder import TableEncoder
from polycode.names import quoted
from polycode.storage.atomic import write_atomically
from polycode.storage.estimator_parts import pack_estimator, try_out, unpack_estimator
from polycode.storage.model_parts import MODEL_DAMAGE
from polycode.storage.packing import Packer, Unpacker

FORMAT = "polycode-model"
VERSION = 5
_MAX_BYTES = {"model.json": 200_000_000, "arrays.bin": 2_000_000_000}


def save_model(model: Any, path: str | os.PathLike[str]) -> None:
    """Store a fitted polycode estimator or map, alone or in a pipeline after a `TableEncoder`.

    The file is written whole or not at all. Of `trace_`, only the last step is kept.

    Parameters
    ----------
    model : estimator or Pipeline
        It must be fitted.
    path : path
        Where to write it. A file that is there already is replaced.

    Raises
    ------
    DataError
        If the model holds something that only pickle could store, such as a foreign learner.

    Examples
    --------
    >>> import tempfile
    >>> from polycode import PolycodeClassifier
    >>> model = PolycodeClassifier(C=10, learner="linear").fit([[0], [1], [2], [3]], [*"aabb"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_model(model, f"{folder}/model.polycode")
    ...     print(load_model(f"{folder}/model.polycode").predict([[0], [3]]))
    ['a' 'b']
    """
    write_atomically(Path(path).expanduser(), model_bytes(model))


def load_model(path: str | os.PathLike[str] | bytes) -> Any:
    """Open a file from `save_model`, or its bytes. No code in it is run.

    Parameters
    ----------
    path : path or bytes
        The file, or its content.

    Raises
    ------
    DataError
        If the file is missing, damaged, not a model, or from a newer polycode.
    """
    try:
        stream = io.BytesIO(path) if isinstance(path, bytes) else Path(path).expanduser().open("rb")
    except OSError as error:
        raise DataError(f"Cannot read {quoted(path)}: {error.strerror}.") from error
    with stream:
        content, block = _opened(stream, "This" if isinstance(path, bytes) else quoted(path))
    try:
        unpacker = Unpacker(block)
        steps = [(step["name"], unpack_estimator(step, unpacker)) for step in content["steps"]]
        try_out([estimator for _, estimator in steps])
        return Pipeline(steps) if content["pipeline"] else steps[-1][1]
    except MODEL_DAMAGE as error:
        raise DataError(f"This model file is damaged: {quoted(error)}.") from error


def model_bytes(model: Any) -> bytes:
    steps = model.steps if isinstance(model, Pipeline) else [("model", model)]
    packer = Packer()
    try:
        for place, (_, step) in enumerate(steps, 1):
            if isinstance(step, TableEncoder) == (place == len(steps)):
                raise TypeError(f"a {type(step).__name__}")
        described = [{"name": name, **pack_estimator(step, packer)} for name, step in steps]
    except TypeError as error:
        raise DataError(
            f"This model cannot be stored, because it holds {error}. A model file takes a polycode "
            "estimator with a built-in learner, alone or after a TableEncoder. For anything else, "
            "use joblib.dump, whose files can run code when they are loaded."
        ) from error
    content = {"format": FORMAT, "version": VERSION, "written_by": f"polycode {__version__}"}
    content |= {"pipeline": isinstance(model, Pipeline), "steps": described}
    parts: list[Any] = [json.dumps(content, allow_nan=False).encode(), packer.block]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for (name, most), part in zip(_MAX_BYTES.items(), parts, strict=True):
            if len(part) > most:
                raise DataError(f"This model is past the limit of {most // 10**6:,} MB.")
            # With no date of its own, the same model always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def _opened(stream: Any, name: str) -> tuple[dict[str, Any], bytes]:
    not_ours = DataError(f"{name} is not a polycode model file.")
    if not (start := stream.read(1000)).startswith(b"PK"):
        refuse_other_own_files(start, "model", name)
        raise not_ours
    try:
        archive = zipfile.ZipFile(stream)
        if "model.json" not in archive.namelist():
            raise not_ours
        for entry in archive.infolist():
            if entry.file_size > _MAX_BYTES.get(entry.filename, entry.file_size):
                raise DataError("This file is larger, unpacked, than a model can be.")
        content = json.loads(archive.read("model.json"))
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise not_ours
        version = content.get("version")
        if type(version) is int and version > VERSION:
            raise DataError(
                f"This model has format version {version}, from a newer polycode. This one reads "
                f"up to version {VERSION}: update polycode to open it."
            )
        if version not in range(1, VERSION + 1):
            raise DataError("This model file is damaged: its version is missing or unknown.")
        return content, archive.read("arrays.bin")
    except DataError:
        raise
    except (*DAMAGE, KeyError) as error:
        if re.search("compression method|password", str(error)):
            raise DataError(
                "This model file was packed again, with a password or by a method that cannot be "
                "read here. Pack its two files as a plain zip archive."
            ) from error
        raise DataError("This model file is damaged or cut short.") from error


def predictor_in(model: Any) -> Any:
    """A loaded model as something that predicts classes. A map does so with the model it holds."""
    last = model[-1] if isinstance(model, Pipeline) else model
    if not hasattr(last, "classes_"):
        raise DataError("This model is an ordinal regression. Use it in Python, with load_model.")
    if not isinstance(last, CodeMap):
        return model
    inner = last.estimator_
    inner.map_words_ = last.words_
    if hasattr(last, "feature_names_in_"):
        inner.feature_names_in_ = last.feature_names_in_
    return inner if model is last else Pipeline([*model.steps[:-1], (model.steps[-1][0], inner)])
