"""The one table of settings. The controls, the URL, scene files and the command line read it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Literal

from polycode.codes.designs import DESIGNS
from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import MAX_SCENE_CLASSES, LabelledRows
from polycode.datasets.missing import MissingToy
from polycode.datasets.samples import SAMPLES, load_sample
from polycode.datasets.toys import TOYS, make_toy
from polycode.learners import LEARNERS
from polycode.names import letter_name, quoted
from polycode.scenes.sources import LAYOUTS, MISSING_CLASS, SOURCES, TEST_ROWS, DataSource

MAX_FEATURES = 500
LEARNER_TITLES = {name: name.capitalize() for name in LEARNERS} | {"rbf": "Bumps (RBF)"}
DISTANCE_TITLES = {"dot": "Dot product", "euclidean": "Euclidean distance"}
# The other designs are soon longer than the stage can show.
_DESIGNS = ("simplex", "one-vs-rest", "circle", "packing", "random", "ordinal")
_SWITCH = {True: "On", False: "Off"}


@dataclass(frozen=True)
class Between:
    """A range of numbers. A slider over it moves by `step`."""

    low: float
    high: float
    step: float | None = None

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True)
class Setting:
    """One line of the table.

    `allowed` is a range, or the choices with their titles. If the default is a tuple, the range
    holds for each of its items. A list of choices shows just the `offered` part of a range.
    `off_stage` replaces the range where nothing has to be drawn, as on the command line.
    """

    default: Any
    allowed: Between | Mapping[Any, str]
    label: str
    help: str
    affects: Literal["rows", "code", "run", "view"] = "run"
    offered: tuple[float, ...] = ()
    off_stage: Between | None = None
    link_name: str = ""

    @property
    def limits(self) -> Between:
        assert isinstance(self.allowed, Between)
        return self.allowed

    def checked(self, value: Any) -> Any:
        """The value in the setting's own type, or DataError."""
        if not isinstance(self.default, tuple):
            return self._checked_item(value, type(self.default))
        if not isinstance(value, list | tuple):
            raise DataError(f"“{self.link_name}” must be a list of numbers.")
        return tuple(self._checked_item(item, type(self.default[0])) for item in value)

    def _checked_item(self, value: Any, kind: type) -> Any:
        numeric = kind in (int, float) and type(value) in (int, float)
        if (numeric or type(value) is kind) and value in self.allowed and kind(value) == value:
            return kind(value)
        if isinstance(self.allowed, Between):
            number = "a whole number" if kind is int else "a number"
            wanted = f"{number} from {self.allowed.low:,.10g} to {self.allowed.high:,.10g}"
        else:
            wanted = f"one of {', '.join(map(str, self.allowed))}"
        raise DataError(f"“{self.link_name}” must be {wanted}.")


def setting(default: Any, *details: Any, **more: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(default, *details, **more)})


@dataclass(frozen=True)
class SceneSettings:
    """A value for each setting. A scene's data source says which of them apply."""

    data: str = setting(
        "neighbours",
        {name: source.title for name, source in SOURCES.items() if name != MISSING_CLASS},
        "Data",
        "Choose a toy that you can paint on, a real data set, or a file of your own.",
        "rows",
    )
    rows: int = setting(
        300,
        Between(30, 5000, 10),
        "Number of points",
        "A quarter of them are kept back, to test the model on points that it has not seen.",
        "rows",
    )
    classes: int = setting(
        4,
        Between(2, MAX_SCENE_CLASSES, 1),
        "Number of classes (k)",
        "Each class gets one code word.",
        "rows",
    )
    noise: float = setting(
        0.4,
        Between(0.0, 1.0, 0.05),
        "Noise",
        "With more noise, points scatter further from their class's shape.",
        "rows",
    )
    seed: int = setting(
        0,
        Between(0, 2**31),
        "Seed",
        "The same seed always draws the same points or folds, and gives the same fit.",
    )
    code: str = setting(
        "data",
        {"data": "From the data", "map": "Map of the classes", "scrambled": "Scrambled"}
        | {name: DESIGNS[name].title for name in _DESIGNS}
        # Whatever it starts from, the model learns all its scores together.
        | {"one-vs-rest": "One axis for each class"},
        "Starting code",
        "This sets where the code words start. “From the data” spaces them evenly, with similar "
        "classes side by side. The map also makes their distances follow how alike the classes "
        "are. Some designs set the code length that they need. One axis for each class is the code "
        "of one-vs-rest, but here all scores are learned together. View shows the real method.",
        "code",
    )
    length: int = setting(
        2,
        Between(1, MAX_SCENE_CLASSES),
        "Code length (l)",
        "This is how many numbers a code word has. Up to 3, code space can be drawn as it is.",
        "code",
        off_stage=Between(1, 2000),
    )
    learner: str = setting(
        "rbf",
        LEARNER_TITLES,
        "Learner",
        "The embedding f is a sum of simple functions, called weak learners. This chooses their "
        "kind.",
    )
    C: float = setting(
        1.0,
        Between(0.001, 1000.0),
        "Penalty for errors (C)",
        "A large penalty makes the model fit the training data closely. A small one keeps f "
        "simple.",
        offered=(0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
    )
    width: float = setting(
        0.6,
        Between(0.1, 1.5, 0.05),
        "Width of bumps",
        "Narrow bumps can follow finer shapes, but it takes more of them.",
    )
    depth: int = setting(
        3,
        Between(1, 8, 1),
        "Depth of trees",
        "A deeper tree asks more questions about a point before it answers.",
    )
    norm: str = setting(
        "2",
        {
            "1": "Along one axis (1)",
            "2": "Any direction (2)",
            "inf": "Diagonals, as in the paper (∞)",
        },
        "Directions allowed (q)",
        "Each weak learner pushes points in one direction. The norm q decides which directions "
        "are cheap.",
    )
    distance: str = setting(
        "dot",
        DISTANCE_TITLES,
        "Score of a class",
        "With the dot product, the word that points the same way as f(x) wins. With Euclidean "
        "distance, the nearest word wins.",
    )
    learn_code: bool = setting(
        True,
        _SWITCH,
        "Learn the code",
        "Turn this off to keep the code words where they are, and learn only f.",
    )
    rescale: bool = setting(
        True,
        _SWITCH,
        "Rescale after each code step",
        "This trades the size of the words against that of f, and changes no prediction. It is "
        "not in the paper, and it needs the dot product and no pinned words.",
    )
    solver: str = setting(
        "auto",
        {"auto": "Automatic", "alternating": "Alternation (the paper's)", "joint": "Joint descent"},
        "Solver",
        "Automatic is the paper's alternation, except where that would keep you waiting. Joint "
        "descent needs q = 2.",
    )
    # These two number the features of the slice from 1. At 0 the plane is chosen for the user.
    across: int = setting(
        0,
        Between(0, MAX_FEATURES),
        "Feature drawn across",
        "This chooses the slice of the data that is drawn. It does not change the model.",
        "view",
    )
    up: int = setting(
        0,
        Between(0, MAX_FEATURES),
        "Feature drawn upwards",
        "This chooses the slice of the data that is drawn. It does not change the model.",
        "view",
    )
    layout: str = setting(
        "square",
        {name: layout.title for name, layout in LAYOUTS.items()},
        "Layout",
        "This sets where the centres start, and which classes are missing. The grid takes "
        "Euclidean scores: with dot scores, a word in the middle of the others could never win.",
        "rows",
    )
    centres: tuple[float, ...] = setting(
        tuple(value for centre in MissingToy.centres for value in centre),
        Between(-2.0, 6.0),
        "Centres",
        "Two coordinates for each class.",
        "rows",
    )
    missing: tuple[int, ...] = setting(
        MissingToy.missing,
        Between(0, MAX_SCENE_CLASSES - 1),
        "Missing classes",
        "These have no training rows.",
        "rows",
    )
    radius: float = setting(
        MissingToy.radius,
        Between(0.0, 2.5, 0.05),
        "Radius of “near”",
        "A point counts as near another class if that class's centre is closer than this.",
        "rows",
    )
    spread: float = setting(
        MissingToy.noise,
        Between(0.05, 0.6, 0.05),
        "Noise",
        "With more noise, points scatter further from their class's centre.",
        "rows",
        link_name="noise",
    )
    class_rows: int = setting(
        MissingToy.rows,
        Between(5, 100, 5),
        "Training points of each seen class",
        "A missing class has none.",
        "rows",
        link_name="rows",
    )
    rho: float = setting(
        0.5,
        Between(0.01, 4.0),
        "Margin of grades (ρ)",
        "A class with a higher grade should beat one with a lower grade by this much. Any class "
        "with a grade should beat those without one by 1.",
        offered=(0.1, 0.25, 0.5, 1.0, 2.0),
    )

    @property
    def source(self) -> DataSource:
        return SOURCES[self.data]

    def draw_rows(self) -> LabelledRows:
        if self.data == MISSING_CLASS:
            return self.missing_toy().draw(self.seed, TEST_ROWS)
        if self.data in SAMPLES:
            return load_sample(self.data, self.seed)
        # A link cannot carry a user's own rows, so it starts with none.
        name = self.data if self.data in TOYS else "blank"
        return make_toy(name, self.rows, self.classes, self.noise, self.seed)

    def class_names(self) -> tuple[str, ...]:
        """Those of `draw_rows`."""
        if self.data in SAMPLES:
            return _sample_classes(self.data)
        k = len(self.centres) // 2 if self.data == MISSING_CLASS else self.classes
        return tuple(map(letter_name, range(k)))

    def missing_toy(self) -> MissingToy:
        """Raises DataError if the centres and the missing classes do not suit the layout."""
        numbers, k = self.centres, len(self.suggested().centres) // 2
        if len(numbers) != 2 * k:
            raise DataError(f"This layout needs {k} centres of two numbers each.")
        if any(label >= k for label in self.missing):
            raise DataError(f"Missing classes must be numbers from 0 to {k - 1}.")
        missing = tuple(sorted({*self.missing}))
        if k - len(missing) < 2:
            raise DataError("At least two classes must keep their training rows.")
        centres = tuple(zip(numbers[::2], numbers[1::2], strict=True))
        return MissingToy(centres, missing, self.radius, self.spread, self.class_rows)

    def in_use(self) -> dict[str, Any]:
        """The values that apply to its data source, in the order of the table."""
        return {name: getattr(self, name) for name in SETTINGS if name in self.source.settings}

    def suggested(self) -> SceneSettings:
        """Its data and layout, with the values that they suggest for every other setting."""
        suggestions = {**self.source.suggests, **LAYOUTS[self.layout].suggests}
        return SceneSettings(data=self.data, layout=self.layout, **suggestions)

    def changed(self, values: Mapping[str, Any]) -> SceneSettings:
        """Set some values, and raise DataError for one that is not allowed.

        Other data bring their own suggestions, for whatever the user has left alone.
        """
        if unknown := [name for name in values if name not in self.source.settings]:
            raise DataError(f"There is no setting called {quoted(unknown[0])}.")
        checked = {name: SETTINGS[name].checked(value) for name, value in values.items()}
        settings = replace(self, **checked)
        if checked.keys() & {"data", "layout"}:
            return replace(settings.suggested(), **self._chosen_for_any_data() | checked)
        return settings

    def with_whole_slice(self, chosen: str) -> SceneSettings:
        """A slice needs two different features, or none: suit the other axis to the chosen one."""
        other = "up" if chosen == "across" else "across"
        feature = getattr(self, chosen)
        if feature == 0:
            return self.changed({other: 0})
        if getattr(self, other) in (0, feature):
            return self.changed({other: 2 if feature == 1 else 1})
        return self

    def _chosen_for_any_data(self) -> dict[str, Any]:
        usual, tied_to_data = self.suggested(), ("classes", "across", "up", "centres", "missing")
        return {
            name: value
            for name, value in self.in_use().items()
            if value not in (getattr(usual, name), self.source.link_implies.get(name))
            and name not in tied_to_data
        }


@cache
def _sample_classes(name: str) -> tuple[str, ...]:
    return load_sample(name).class_names


SETTINGS: dict[str, Setting] = {
    one.name: replace(line := one.metadata["setting"], link_name=line.link_name or one.name)
    for one in fields(SceneSettings)
}
# A link that names no data means the first of these. A visitor with no link gets the second.
PLAYGROUND = SceneSettings().suggested()
OPENING = SceneSettings(data="nine").suggested()
FIGURE_2 = SceneSettings(data=MISSING_CLASS).suggested()
