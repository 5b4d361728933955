"""The Playground's settings, with the values that each may take."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from polycode.data.errors import DataError
from polycode.data.labelled_rows import MAX_CLASSES
from polycode.data.samples import SAMPLE_SETTINGS, SAMPLES
from polycode.data.toys import TOYS
from polycode.learners import LEARNERS

MAX_FEATURES = 500
# The value of `data` for rows that came from the Your data page.
OWN_DATA = "own"
# The other designs are soon longer than the Playground can show.
STARTING_CODES = ("data", "simplex", "one-vs-rest", "circle", "packing", "random", "ordinal")


@dataclass(frozen=True)
class Between:
    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True)
class Options:
    """The names are those of the URL and of the scene file.

    `across` and `up` number the features of the slice from 1; 0 asks for the principal plane.
    """

    data: str = "neighbours"
    rows: int = 300
    classes: int = 4
    noise: float = 0.4
    seed: int = 0
    code: str = "data"
    length: int = 2
    learner: str = "rbf"
    C: float = 1.0
    width: float = 0.6
    depth: int = 3
    norm: str = "2"
    distance: str = "dot"
    learn_code: bool = True
    rescale: bool = True
    solver: str = "auto"
    across: int = 0
    up: int = 0

    @classmethod
    def suggested_for(cls, data: str) -> Options:
        suggests = TOYS[data].suggests if data in TOYS else SAMPLE_SETTINGS.get(data, {})
        return cls(data=data).changed(suggests)

    def changed(self, values: Mapping[str, Any]) -> Options:
        """Set some options, and raise DataError for a value that is not allowed."""
        return replace(self, **{name: _checked(name, value) for name, value in values.items()})

    def with_data(self, data: str) -> Options:
        """Switch data, and follow its suggestions for whatever the user has left alone."""
        before = asdict(Options.suggested_for(self.data))
        chosen = {name: value for name, value in asdict(self).items() if value != before[name]}
        for name in ("classes", "across", "up"):
            chosen.pop(name, None)
        return Options.suggested_for(data).changed(chosen)

    def with_whole_slice(self, chosen: str) -> Options:
        """A slice needs two different features, or none: suit the other axis to the chosen one."""
        other = "up" if chosen == "across" else "across"
        feature = getattr(self, chosen)
        if feature == 0:
            return self.changed({other: 0})
        return (
            self.changed({other: 2 if feature == 1 else 1})
            if getattr(self, other) in (0, feature)
            else self
        )


ALLOWED: dict[str, Between | Sequence[Any]] = {
    "data": (*TOYS, *SAMPLES, OWN_DATA),
    "rows": Between(30, 5000),
    "classes": Between(2, MAX_CLASSES),
    "noise": Between(0.0, 1.0),
    "seed": Between(0, 999_999),
    "code": STARTING_CODES,
    "length": Between(1, MAX_CLASSES),
    "learner": tuple(LEARNERS),
    "C": Between(0.001, 1000.0),
    "width": Between(0.1, 1.5),
    "depth": Between(1, 8),
    "norm": ("1", "2", "inf"),
    "distance": ("dot", "euclidean"),
    "learn_code": (True, False),
    "rescale": (True, False),
    "solver": ("auto", "alternating", "joint"),
    "across": Between(0, MAX_FEATURES),
    "up": Between(0, MAX_FEATURES),
}


def _checked(name: str, value: Any) -> Any:
    if name not in ALLOWED:
        raise DataError(f"There is no setting called “{name[:40]}”.")
    return checked_value(name, value, ALLOWED[name], type(getattr(Options, name)))


def checked_value(name: str, value: Any, allowed: Between | Sequence[Any], kind: type) -> Any:
    numeric = kind in (int, float) and type(value) in (int, float)
    if (numeric or type(value) is kind) and value in allowed and kind(value) == value:
        return kind(value)
    if isinstance(allowed, Between):
        number = "a whole number" if kind is int else "a number"
        raise DataError(f"“{name}” must be {number} from {allowed.low:g} to {allowed.high:g}.")
    raise DataError(f"“{name}” must be one of {', '.join(map(str, allowed))}.")
