"""Where a scene's rows come from: a toy, a bundled set, the user, or Figure 2's generator."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import LabelledRows
from polycode.datasets.missing import MissingToy
from polycode.datasets.samples import FROM_THE_MAP, SAMPLE_SETTINGS, SAMPLES, load_sample
from polycode.datasets.toys import TOYS, make_toy

if TYPE_CHECKING:
    from polycode.scenes.settings import SceneSettings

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
    draw: Callable[[SceneSettings], LabelledRows]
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


def missing_toy(settings: SceneSettings) -> MissingToy:
    """Raises DataError if the centres and the missing classes do not suit the layout."""
    numbers, k = settings.centres, len(settings.suggested().centres) // 2
    if len(numbers) != 2 * k:
        raise DataError(f"This layout needs {k} centres of two numbers each.")
    if any(label >= k for label in settings.missing):
        raise DataError(f"Missing classes must be numbers from 0 to {k - 1}.")
    missing = tuple(sorted({*settings.missing}))
    if k - len(missing) < 2:
        raise DataError("At least two classes must keep their training rows.")
    centres = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    return MissingToy(centres, missing, settings.radius, settings.spread, settings.class_rows)


def _toy_rows(settings: SceneSettings) -> LabelledRows:
    # A link cannot carry a user's own rows, so it starts with none.
    name = settings.data if settings.data in TOYS else "blank"
    return make_toy(name, settings.rows, settings.classes, settings.noise, settings.seed)


def _sample_rows(settings: SceneSettings) -> LabelledRows:
    return load_sample(settings.data, settings.seed)


SOURCES = {
    **{
        name: DataSource(toy.title, toy.lesson, _toy_rows, toy.suggests)
        for name, toy in TOYS.items()
    },
    **{
        name: DataSource(f"{name.title()} (real)", caption, _sample_rows, SAMPLE_SETTINGS[name])
        for name, caption in SAMPLES.items()
    },
    OWN_DATA: DataSource("Your data", "These are your own data.", _toy_rows, FROM_THE_MAP),
    MISSING_CLASS: DataSource(
        "A missing class",
        "A class with no training points can still win a region.",
        lambda settings: missing_toy(settings).draw(settings.seed, TEST_ROWS),
        {"learner": "linear"},
        _MISSING_SETTINGS,
        opens_solved=True,
    ),
}
