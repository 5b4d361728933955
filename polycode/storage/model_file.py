"""Model files: a zip of JSON and numbers. `docs/formats.md` describes them."""

from __future__ import annotations

import io
import json
import os
import re
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from polycode import __version__
from polycode.arrays import VIEW_WIDTH
from polycode.checks import require_choice
from polycode.data.errors import DataError
from polycode.data.reading.own_files import refuse_other_own_files
from polycode.data.reading.packed import DAMAGE
from polycode.estimators.classifier import PolycodeClassifier, PolycodeClassifierCV
from polycode.estimators.code_map import CodeMap
from polycode.estimators.code_only import CodeOnlyClassifier
from polycode.estimators.encoder import TableEncoder
from polycode.estimators.fitting.cutoff import Cutoff
from polycode.estimators.inputs.params import code_in_order
from polycode.estimators.ordinal import PolycodeOrdinalRegressor
from polycode.estimators.ranker import PolycodeRanker, PolycodeRankerCV
from polycode.estimators.unseen.new_rows import typicality
from polycode.learners import LEARNERS
from polycode.names import quoted
from polycode.solver.problem import Objective
from polycode.solver.steps import Step, StepKind, StopReason
from polycode.storage.atomic import write_atomically
from polycode.storage.model_parts import (
    MODEL_DAMAGE,
    pack_class_map,
    pack_classes,
    pack_model,
    pack_related,
    plain_relations,
    relations_from_plain,
    unpack_class_map,
    unpack_classes,
    unpack_model,
    unpack_related,
    unpack_training_digests,
    unpack_training_places,
)
from polycode.storage.packing import Packer, Unpacker, from_plain, plain

FORMAT = "polycode-model"
VERSION = 5
_MAX_BYTES = {"model.json": 200_000_000, "arrays.bin": 2_000_000_000}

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
_CLASSES = {kind.__name__: kind for kind in _ATTRIBUTES}
_FAMILIES: dict[Any, str] = {type(learner): name for name, learner in LEARNERS.items()}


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
        steps = [(step["name"], _restored(step, unpacker)) for step in content["steps"]]
        _try_out([estimator for _, estimator in steps])
        return Pipeline(steps) if content["pipeline"] else steps[-1][1]
    except MODEL_DAMAGE as error:
        raise DataError(f"This model file is damaged: {quoted(error)}.") from error


def model_bytes(model: Any) -> bytes:
    steps = model.steps if isinstance(model, Pipeline) else [("model", model)]
    packer = Packer()
    try:
        for place, (_, step) in enumerate(steps):
            if type(step) not in _ATTRIBUTES or isinstance(step, TableEncoder) == (
                place == len(steps) - 1
            ):
                raise TypeError(f"a {type(step).__name__}")
            check_is_fitted(step)
        described = [{"name": name, **_described(step, packer)} for name, step in steps]
    except TypeError as error:
        raise DataError(
            f"This model cannot be stored, because it holds {error}. A model file takes a polycode "
            "estimator with a built-in learner, alone or after a TableEncoder. For anything else, "
            "use joblib.dump, whose files can run code when they are loaded."
        ) from error
    content = {"format": FORMAT, "version": VERSION, "written_by": f"polycode {__version__}"}
    content |= {"pipeline": isinstance(model, Pipeline), "steps": described}
    parts: dict[str, Any] = {
        "model.json": json.dumps(content, allow_nan=False).encode(),
        "arrays.bin": packer.block,
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            if len(part) > _MAX_BYTES[name]:
                raise DataError(
                    f"This model is past the limit of {_MAX_BYTES[name] // 10**6:,} MB."
                )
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


def _described(estimator: Any, packer: Packer) -> dict[str, Any]:
    entry: dict[str, Any] = {"class": type(estimator).__name__}
    if hasattr(estimator, "model_"):
        entry["model"] = pack_model(estimator.model_, packer)
    settings = estimator.get_params(deep=False)
    if isinstance(settings.get("random_state"), np.random.Generator | np.random.RandomState):
        settings["random_state"] = None
    if not isinstance(settings.get("code", ""), str):
        is_unseen = getattr(estimator, "is_unseen_", np.zeros(len(estimator.classes_), dtype=bool))
        seen = estimator.classes_[~is_unseen]
        settings["code"] = np.asarray(code_in_order(settings["code"], seen), dtype=float)
    if not isinstance(learner := settings.get("learner", ""), str):
        if type(learner) not in _FAMILIES:
            raise TypeError(f"the learner {type(learner).__name__}")
        settings["learner"] = [_FAMILIES[type(learner)], asdict(learner)]
    if (relations := settings.pop("class_relations", None)) is not None:
        settings["class_relations"] = plain_relations(relations)
    if hasattr(estimator, "relations_"):
        entry["related"] = pack_related(estimator, packer)
    if means := getattr(estimator, "target_means_", None):
        entry["target_means"] = {name: packer.array(table) for name, table in means.items()}
    if output := getattr(estimator, "_sklearn_output_config", {}).get("transform"):
        entry["output"] = output
    if hasattr(estimator, "training_digests_"):
        entry["training_digests"] = packer.array(estimator.training_digests_.view(np.int64))
    if hasattr(estimator, "class_space_"):
        entry["classes"] = pack_classes(estimator, packer)
    if hasattr(estimator, "centres_"):
        entry["centres"] = packer.array(estimator.centres_)
    if isinstance(estimator, CodeMap):
        if not hasattr(estimator, "estimator_"):
            raise DataError("This map has no model to store. Keep its predictions or its code.")
        if type(estimator.estimator_) not in _ATTRIBUTES:
            raise TypeError(f"a {type(estimator.estimator_).__name__}")
        entry["estimator"] = _described(estimator.estimator_, packer)
        entry["map"] = pack_class_map(estimator.map_, packer)
        entry["training_places"] = packer.array(estimator.training_places_)
        settings["estimator"] = estimator.estimator is not None
    entry["settings"] = {
        name: value if name == "class_relations" else plain(value)
        for name, value in settings.items()
    }

    names = [*_ATTRIBUTES[type(estimator)], "n_features_in_"]
    names += [name for name in _OPTIONAL_ATTRIBUTES if hasattr(estimator, name)]
    entry["fitted"] = {name: plain(getattr(estimator, name)) for name in names}
    if hasattr(estimator, "cutoff_"):
        entry["cutoff"] = {name: plain(value) for name, value in asdict(estimator.cutoff_).items()}
    if hasattr(estimator, "trace_"):
        last = estimator.trace_[-1]
        entry["end"] = {
            "objective": asdict(last.objective),
            "round": last.round,
            "reason": last.reason,
        }
    return entry


def _restored(entry: dict[str, Any], unpacker: Unpacker) -> Any:
    kind = _CLASSES[entry["class"]]
    settings: dict[str, Any] = {
        name: relations_from_plain(value) if name == "class_relations" else from_plain(value)
        for name, value in entry["settings"].items()
    }
    if isinstance(settings.get("learner"), list):
        family, own = settings["learner"]
        settings["learner"] = type(LEARNERS[family])(**own)
    estimator, fitted = kind(**settings), entry["fitted"]
    for name in (*_ATTRIBUTES[kind], "n_features_in_", *{*_OPTIONAL_ATTRIBUTES} & {*fitted}):
        setattr(estimator, name, from_plain(fitted[name]))
    if kind is CodeMap:
        estimator.estimator_ = _restored(entry["estimator"], unpacker)
        estimator.estimator = clone(estimator.estimator_) if settings["estimator"] else None
        is_viewed = entry["map"]["centres"]["shape"][1] == VIEW_WIDTH
        shape = len(estimator.classes_), VIEW_WIDTH if is_viewed else estimator.n_features_in_
        estimator.map_ = unpack_class_map(entry["map"], unpacker, *shape)
        estimator.training_places_ = unpack_training_places(entry, unpacker)
    elif kind is TableEncoder:
        estimator.ranges_ = getattr(estimator, "ranges_", {})
        means = entry.get("target_means", {})
        estimator.target_means_ = {name: unpacker.array(table) for name, table in means.items()}
    else:
        estimator.model_ = unpack_model(entry["model"], unpacker, estimator.n_features_in_)
    if "output" in entry:
        require_choice("output", entry["output"], ("default", "pandas", "polars"))
        estimator.set_output(transform=entry["output"])
    if kind not in (TableEncoder, PolycodeOrdinalRegressor):
        estimator.training_digests_ = unpack_training_digests(entry, unpacker)
    if "centres" in entry:
        estimator.centres_ = unpacker.array(entry["centres"]).reshape(estimator.code_book_.shape)
    if "classes" in entry:
        unpack_classes(estimator, entry["classes"], unpacker)
    if "related" in entry:
        unpack_related(estimator, entry["related"], unpacker)
    if kind is PolycodeOrdinalRegressor:
        estimator.stop_reason_ = StopReason(estimator.stop_reason_)
    if kind in (PolycodeRanker, PolycodeRankerCV):
        estimator.cutoff_ = Cutoff(**{name: from_plain(v) for name, v in entry["cutoff"].items()})
    if kind in (PolycodeClassifier, PolycodeRanker):
        end = entry["end"]
        objective, reason = Objective(**end["objective"]), StopReason(end["reason"])
        estimator.objective_, estimator.stop_reason_ = objective.total, reason
        estimator.trace_ = (
            Step(StepKind.STOPPED, estimator.model_, objective, end["round"], reason=reason),
        )
    return estimator


def _try_out(steps: list[Any]) -> None:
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
        if (
            hasattr(estimator, "levels_")
            and len(estimator.levels_) != len(estimator.thresholds_) + 1
        ):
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
