"""Where a scene's rows come from: a toy, a bundled set, the user, or Figure 2's generator."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from polycode.datasets.samples import SAMPLES
from polycode.datasets.toys import SCRAMBLED, TOYS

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

    A link that leaves a setting out means its value in `link_implies`, or else the suggested one.
    A scene that `opens_solved` is shown at the end of its run, and solved again after any change.
    """

    title: str
    caption: str
    suggests: Mapping[str, Any] = field(default_factory=dict)
    settings: tuple[str, ...] = _USUAL_SETTINGS
    opens_solved: bool = False
    link_implies: Mapping[str, Any] = field(default_factory=dict)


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

# With dot scores, a word among the others could never win.
_FROM_THE_MAP: dict[str, Any] = {"code": "map", "distance": "euclidean"}
_FLEXIBLE = _FROM_THE_MAP | {"learner": "rbf", "solver": "auto", "length": 2}


def _sample(name: str, suggests: Mapping[str, Any], implies: Mapping[str, Any]) -> DataSource:
    """The list of data offers the scene in which the code matters. A bare link gives a good fit."""
    title, caption = f"{name.title()} (real)", SAMPLES[name]
    return DataSource(
        title, caption, {**SCRAMBLED, **suggests}, link_implies={**_FLEXIBLE, **implies}
    )


SOURCES = {
    **{name: DataSource(toy.title, toy.lesson, toy.suggests) for name, toy in TOYS.items()},
    "glass": _sample("glass", {}, {"C": 3.0}),
    # Three words in a plane have no shape to find, but on a line they have an order.
    "iris": _sample("iris", {"length": 1}, {}),
    "wine": _sample("wine", {}, {"learner": "linear"}),
    # A linear f does so badly here that it is cheapest to heap most of the words in one place.
    "vowel": _sample("vowel", {"learner": "rbf", "C": 0.3}, {"C": 3.0}),
    "digits": _sample("digits", {}, {"C": 3.0}),
    OWN_DATA: DataSource("Your data", "These are your own data.", _FROM_THE_MAP),
    MISSING_CLASS: DataSource(
        "A missing class",
        "A class with no training points can still win a region.",
        {"learner": "linear"},
        _MISSING_SETTINGS,
        opens_solved=True,
    ),
}
