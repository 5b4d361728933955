"""Where a scene's rows come from: a toy, a bundled set, the user, or Figure 2's generator."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from polycode.datasets.samples import FROM_THE_MAP, SAMPLE_SETTINGS, SAMPLES
from polycode.datasets.toys import TOYS

# Two values of the setting `data`, beside the names of the toys and the samples.
OWN_DATA, MISSING_CLASS = "own", "missing class"
TEST_ROWS = 200

_SOLVING = ("seed", "length", "learner", "C", "width", "depth", "distance", "solver")
_USUAL_SETTINGS = (
    *("data", "rows", "classes", "noise", "code", *_SOLVING),
    *("norm", "learn_code", "rescale", "across", "up", "rho"),
)
_MISSING_SETTINGS = (
    *("layout", "centres", "missing", "radius", "spread", "class_rows", "rho"),
    *_SOLVING,
)


@dataclass(frozen=True)
class DataSource:
    """`settings` names those that apply, and `suggests` gives the values that suit the data.

    A scene that `opens_solved` is shown at the end of its run, and solved again after any change.
    """

    title: str
    caption: str
    suggests: Mapping[str, Any] = field(default_factory=dict)
    settings: tuple[str, ...] = _USUAL_SETTINGS
    opens_solved: bool = False


@dataclass(frozen=True)
class CentreLayout:
    """Where the classes lie in a scene with a missing class."""

    title: str
    suggests: Mapping[str, Any] = field(default_factory=dict)


_GRID = tuple(value for y in (3.0, 2.0, 1.0) for x in (1.0, 2.0, 3.0) for value in (x, y))
LAYOUTS = {
    "square": CentreLayout("Paper's Figure 2"),
    # With dot scores, a word in the middle of the others could never win.
    "grid": CentreLayout(
        "3 × 3 grid", {"centres": _GRID, "missing": (0, 4, 5), "distance": "euclidean"}
    ),
}


SOURCES = {
    **{name: DataSource(toy.title, toy.lesson, toy.suggests) for name, toy in TOYS.items()},
    **{
        name: DataSource(f"{name.title()} (real)", caption, SAMPLE_SETTINGS[name])
        for name, caption in SAMPLES.items()
    },
    OWN_DATA: DataSource("Your data", "These are your own data.", FROM_THE_MAP),
    MISSING_CLASS: DataSource(
        "A missing class",
        "A class with no training points can still win a region.",
        {"learner": "linear"},
        _MISSING_SETTINGS,
        opens_solved=True,
    ),
}
