"""The toys, the paper's Figure 2 and the bundled real data sets, ready to fit."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from polycode.datasets.loaders import load_figure_2, load_table, load_toy, load_vowel_chart

__all__ = ["load_figure_2", "load_table", "load_toy", "load_vowel_chart"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: the stage draws the toys, and should not wait for pandas.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.loaders"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
