"""Plotly figures of a fitted model. The other modules here draw the app's own charts."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from polycode.plot.code_map import plot_code_map
    from polycode.plot.code_space import plot_code_space
    from polycode.plot.objective import plot_objective
    from polycode.plot.regions import plot_confidence, plot_decision_regions

__all__ = [
    "plot_code_map",
    "plot_code_space",
    "plot_confidence",
    "plot_decision_regions",
    "plot_objective",
]

# Loaded on first use: the stage needs this folder's palette, and should not wait for Plotly.
_HOMES = {
    "plot_code_map": "code_map",
    "plot_code_space": "code_space",
    "plot_confidence": "regions",
    "plot_decision_regions": "regions",
    "plot_objective": "objective",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
