"""Multi-class learning that learns both the code words and the embedding."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from polycode.codes.designs import design_code
    from polycode.codes.measures import CodeMeasures, align_codes
    from polycode.data.errors import DataError
    from polycode.data.read import read_dataset
    from polycode.data.relations_file import read_relations
    from polycode.estimators.classic import ClassicCodeClassifier
    from polycode.estimators.classifier import PolycodeClassifier, PolycodeClassifierCV
    from polycode.estimators.code_map import CodeMap
    from polycode.estimators.code_only import CodeOnlyClassifier
    from polycode.estimators.encoder import TableEncoder
    from polycode.estimators.inputs.grades import grades_from_levels, grades_from_ranks
    from polycode.estimators.ordinal import PolycodeOrdinalRegressor
    from polycode.estimators.ranker import PolycodeRanker, PolycodeRankerCV
    from polycode.notebook.explore import explore
    from polycode.relations.class_relations import ClassRelations
    from polycode.solver.problem import SolverError
    from polycode.storage.model_file import load_model, save_model

__version__ = "0.1.0"
__all__ = [
    "ClassRelations",
    "ClassicCodeClassifier",
    "CodeMap",
    "CodeMeasures",
    "CodeOnlyClassifier",
    "DataError",
    "PolycodeClassifier",
    "PolycodeClassifierCV",
    "PolycodeOrdinalRegressor",
    "PolycodeRanker",
    "PolycodeRankerCV",
    "SolverError",
    "TableEncoder",
    "align_codes",
    "design_code",
    "explore",
    "grades_from_levels",
    "grades_from_ranks",
    "load_model",
    "read_dataset",
    "read_relations",
    "save_model",
]

# Loaded on first use, so that the app draws its first chart without waiting for scikit-learn.
_HOMES = {
    "ClassRelations": "polycode.relations.class_relations",
    "read_relations": "polycode.data.relations_file",
    "PolycodeOrdinalRegressor": "polycode.estimators.ordinal",
    "ClassicCodeClassifier": "polycode.estimators.classic",
    "CodeMap": "polycode.estimators.code_map",
    "CodeMeasures": "polycode.codes.measures",
    "CodeOnlyClassifier": "polycode.estimators.code_only",
    "align_codes": "polycode.codes.measures",
    "DataError": "polycode.data.errors",
    "TableEncoder": "polycode.estimators.encoder",
    "read_dataset": "polycode.data.read",
    "load_model": "polycode.storage.model_file",
    "save_model": "polycode.storage.model_file",
    "PolycodeClassifier": "polycode.estimators.classifier",
    "PolycodeClassifierCV": "polycode.estimators.classifier",
    "PolycodeRanker": "polycode.estimators.ranker",
    "PolycodeRankerCV": "polycode.estimators.ranker",
    "grades_from_levels": "polycode.estimators.inputs.grades",
    "grades_from_ranks": "polycode.estimators.inputs.grades",
    "explore": "polycode.notebook.explore",
    "SolverError": "polycode.solver.problem",
    "design_code": "polycode.codes.designs",
}


def __getattr__(name: str) -> Any:
    if name in ("datasets", "learners", "plot"):
        return import_module(f"polycode.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'polycode' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
