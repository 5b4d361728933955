"""An estimator's parameters: checked, matched to the classes by name, and turned into a plan."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polycode.arrays import Floats, Matrix, generator, is_sparse
from polycode.checks import listed, require_choice, require_count, require_flag, require_positive
from polycode.codes.decoding import LOSSES
from polycode.estimators.fitting.solve import Plan
from polycode.learners import LEARNERS, as_learner
from polycode.solver.alternation import alternate
from polycode.solver.distances import Mahalanobis
from polycode.solver.joint import descend_jointly
from polycode.solver.model import NORMS
from polycode.solver.problem import CODE_PENALTIES, Settings
from polycode.tables import indexed_by_name

_CHECKS: dict[str, Callable[[str, Any], None]] = {
    **dict.fromkeys(("C", "nu", "rho", "tol", "max_time", "validation_fraction"), require_positive),
    **dict.fromkeys(("code_length", "max_columns", "max_rounds", "max_pairs"), require_count),
    **dict.fromkeys(("learn_code", "rescale", "early_stopping"), require_flag),
    "solver": partial(require_choice, choices=("auto", "joint", "alternating")),
    "norm": partial(require_choice, choices=NORMS),
    "distance": partial(require_choice, choices=("dot", "euclidean", "mahalanobis")),
    "code_penalty": partial(require_choice, choices=CODE_PENALTIES),
    "decoding": partial(require_choice, choices=LOSSES),
}
# Values that leave a parameter open, and need no check.
_LEFT_OPEN = {
    **dict.fromkeys(("nu", "max_time", "validation_fraction", "code_length")),
    "early_stopping": "auto",
}
_OF_THE_LEARNER = "learner__"


def begin_fit(estimator: Any) -> float:
    """Forget any earlier fit, check the parameters, and return the deadline that `max_time` sets.

    If the fit then fails, no earlier model is left to answer with the new classes' names.
    """
    for name in [name for name in vars(estimator) if name[-1] == "_" and name[0] != "_"]:
        delattr(estimator, name)
    params = estimator.get_params(deep=False)
    for name, value in params.items():
        if name in _CHECKS and not (name in _LEFT_OPEN and _LEFT_OPEN[name] == value):
            _CHECKS[name](name, value)
    _check_limits(params)
    return time.monotonic() + (params.get("max_time") or math.inf)


def _check_limits(params: dict[str, Any]) -> None:
    if (nu := params.get("nu")) is not None:
        if nu > 1:
            raise ValueError(f"nu is a share of the rows, so it is at most 1; got {nu!r}.")
        if (params["distance"], params["code_penalty"]) != ("dot", "l2"):
            raise ValueError("The nu form needs distance='dot' and code_penalty='l2'.")
    if (params.get("metric") is None) == (params.get("distance") == "mahalanobis"):
        raise ValueError("distance='mahalanobis' and metric, its matrix, must be given together.")
    if (fraction := params.get("validation_fraction") or 0) > 0.5:
        raise ValueError(f"validation_fraction is at most 0.5; got {fraction!r}.")
    strength, offset = params.get("relation_strength", 0), params.get("unseen_offset", "auto")
    if strength != "auto" and not (isinstance(strength, Real) and 0 <= float(strength) < 1):
        raise ValueError(
            f"relation_strength must be 'auto', or at least 0 and below 1; got {strength!r}."
        )
    if offset != "auto" and not (isinstance(offset, Real) and math.isfinite(offset)):
        raise ValueError(f"unseen_offset must be 'auto' or a finite number; got {offset!r}.")
    if params.get("class_relations") is not None and params.get("code_penalty") == "l1":
        raise ValueError("class_relations replace the l2 penalty, so they need code_penalty='l2'.")


def is_auto(learner: Any) -> bool:
    return isinstance(learner, str) and learner == "auto"


def usual_learner(learner: Any, X: Matrix) -> Any:
    """What "auto" stands for. Any other learner is returned as it is."""
    return ("linear" if is_sparse(X) else "trees") if is_auto(learner) else learner


def plan_of(estimator: Any, deadline: float = math.inf, **changes: Any) -> Plan:
    """Each field of the plan and of its settings takes the estimator's attribute of that name.

    So a subclass can state one that is no public parameter, such as `max_passes`.
    """

    def stated(kind: Any) -> dict[str, Any]:
        names = [field.name for field in fields(kind)]
        own = {name: getattr(estimator, name) for name in names if hasattr(estimator, name)}
        return own | {name: changes[name] for name in names if name in changes}

    parts, settings = stated(Plan), stated(Settings)
    # A few parameters are given by name or as "auto", where the plan holds the thing itself.
    early_stopping, solver = settings["early_stopping"], parts.pop("solver")
    settings["early_stopping"] = None if early_stopping == "auto" else bool(early_stopping)
    parts["learner"] = as_learner(parts["learner"])
    if "code" in parts:
        parts["code"] = code_in_order(parts["code"], estimator.classes_)
    if getattr(estimator, "metric", None) is not None:
        parts["distance"] = Mahalanobis.checked(estimator.metric)
    seed = int(generator(estimator.random_state).integers(2**31))
    plan = Plan(**parts, settings=Settings(**settings, deadline=deadline), seed=seed)
    is_smooth = plan.norm == 2 and plan.code_penalty == "l2" and plan.nu is None
    is_joint = solver == "joint" or (solver == "auto" and is_smooth)
    return replace(plan, solver=descend_jointly if is_joint else alternate)


def class_factors(class_weight: Any, classes: NDArray[Any], totals: NDArray[Any]) -> Floats:
    """scikit-learn's own would take the class "0" for the number 0, and then miss its weight."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.sum() / (len(totals) * totals)
    if not isinstance(class_weight, Mapping):
        raise ValueError(f"class_weight must be a dict or 'balanced'; got {class_weight!r}.")
    keys = list(class_weight)
    places = _places_by_name(classes, keys)
    # A fold can lack a class, so a key that names none is an error only if a class has no key.
    if min(places) < 0 and (unused := [key for at, key in enumerate(keys) if at not in places]):
        raise ValueError(
            f"class_weight has {listed(map(repr, unused))}, but the classes are "
            f"{listed(map(repr, classes.tolist()), 10)}."
        )
    factors = np.array([class_weight[keys[at]] if at >= 0 else 1 for at in places], dtype=float)
    if not np.isfinite(factors).all() or (factors < 0).any():
        raise ValueError("class_weight must be finite and not negative.")
    return factors


def _places_by_name(classes: NDArray[Any], names: list[Any]) -> list[int]:
    """Where each class stands among the names, or -1. The class "1" answers to the number too."""
    exact = {name: place for place, name in enumerate(names)}
    as_text = {str(name): place for place, name in enumerate(names)}
    return [exact.get(one, as_text.get(str(one), -1)) for one in classes.tolist()]


def code_in_order(code: Any, classes: NDArray[Any]) -> Any:
    """A table whose rows are named by class, as an array. Any other code is returned as it is."""
    code = indexed_by_name(code)
    if not isinstance(code, pd.DataFrame):
        return code
    places = _places_by_name(classes, code.index.tolist())
    if isinstance(code.index, pd.RangeIndex) and min(places) < 0:
        return code.to_numpy()
    if not code.index.is_unique:
        raise ValueError(f"code has two words for {code.index[code.index.duplicated()][0]!r}.")
    if lacking := [one for one, at in zip(classes.tolist(), places, strict=True) if at < 0]:
        raise ValueError(
            f"code has no word for {listed(map(repr, lacking))}. Its rows are called "
            f"{listed(map(repr, code.index.tolist()), 10)}."
        )
    return code.to_numpy()[places]


def with_learner_params(params: dict[str, Any]) -> dict[str, Any]:
    """For `get_params`: adds a built-in learner's settings, under names like `learner__width`."""
    learner: Any = params.get("learner")
    if not _is_built_in(learner):
        return params
    return params | {
        _OF_THE_LEARNER + own.name: getattr(learner, own.name) for own in fields(learner)
    }


def with_new_learner(params: dict[str, Any], present: Any) -> dict[str, Any]:
    """For `set_params`. The built-in learners cannot change, so a new one takes their place."""
    given = params.get("learner", present)
    given = "trees" if is_auto(given) else given
    learner: Any = LEARNERS.get(given, given) if isinstance(given, str) else given
    nested = [name for name in params if name.startswith(_OF_THE_LEARNER)]
    if nested and isinstance(learner, str):
        raise ValueError(f"To set {nested[0]}, name a learner in place of {learner!r}.")
    if not (nested and _is_built_in(learner)):
        return params
    own = {name.removeprefix(_OF_THE_LEARNER): params[name] for name in nested}
    known = [field.name for field in fields(learner)]
    if unknown := sorted(own.keys() - known):
        raise ValueError(
            f"The learner {type(learner).__name__} has no setting {unknown[0]!r}. Its settings are "
            f"{known}."
        )
    others = {name: value for name, value in params.items() if name not in nested}
    return others | {"learner": replace(learner, **own)}


def _is_built_in(learner: Any) -> bool:
    is_instance = is_dataclass(learner) and not isinstance(learner, type)
    return is_instance and not hasattr(learner, "set_params")
