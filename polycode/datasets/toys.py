"""Two-dimensional toys. Each is a layout of clean points, to which noise is added."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from polycode.arrays import Floats, Ints
from polycode.data.names import letter_name
from polycode.datasets.labelled_rows import LabelledRows

# Toys and painted rows lie within +-CANVAS.
CANVAS = np.array([4.5, 3.0])

# Given each row's class and the number of classes: its point, and the scatter at noise 1.
ToyShape = Callable[[Ints, int, np.random.Generator], tuple[Floats, float]]


@dataclass(frozen=True)
class Toy:
    """`suggests` holds the settings at which the toy best shows its lesson."""

    title: str
    lesson: str
    layout: ToyShape
    suggests: Mapping[str, object] = field(default_factory=dict)
    last_class_share: float = 1.0


def _polar(radius: Floats | float, turns: Floats) -> Floats:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def _blobs(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    radius = min(1.3 + 0.08 * k, 2.4)
    return _polar(radius, (labels + 0.5) / k), 1.4 * radius * np.sin(np.pi / max(k, 3))


def _rings(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    return _polar(2.6 * (labels + 0.3) / (k - 0.5), rng.random(len(labels))), 1.4 / k


def _spirals(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    along = np.sqrt(rng.uniform(0.02, 1, len(labels)))
    return _polar(2.7 * along, labels / k + 0.8 * along), 1.2 / k


def _xor(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    side = rng.integers(2, size=len(labels))
    return _polar(1.9, (labels + 0.5) / (2 * k) + side / 2), 2 * np.sin(np.pi / (2 * k))


def _stripes(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    across = 7 * ((labels + 0.5) / k - 0.5)
    return np.column_stack([across, rng.uniform(-2.2, 2.2, len(labels))]), 5 / k


def _lattice(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    columns = int(np.ceil(np.sqrt(1.3 * k)))
    lines = int(np.ceil(k / columns))
    gap = min(7.5 / columns, 5.2 / lines)
    place = np.column_stack(
        [labels % columns - (columns - 1) / 2, (lines - 1) / 2 - labels // columns]
    )
    return gap * place, 0.55 * gap


def _neighbours(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    in_middle = (labels == k - 1)[:, None]
    around = _polar(2.0, labels / (k - 1) + 0.125) * [1.25, 1]
    return np.where(in_middle, 0.0, around), min(1.1, 5.5 / k)


def _blank(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    return np.zeros((0, 2)), 0.0


TOYS = {
    "blobs": Toy(
        "Blobs", "Each class is one cloud. f carries each cloud into its word's cell.", _blobs
    ),
    "neighbours": Toy(
        "Paper's Figure 1",
        "The words start on a ring, and end as a map of which classes are neighbours.",
        _neighbours,
        {"classes": 5, "learner": "linear", "distance": "euclidean"},
    ),
    "rings": Toy(
        "Rings",
        "No straight line parts these classes. Try the linear learner, and watch it fail.",
        _rings,
        {"classes": 3, "width": 0.4},
    ),
    "spirals": Toy(
        "Spirals",
        "The arms need many narrow bumps. Step by column, and watch each one land.",
        _spirals,
        {"classes": 3, "width": 0.3, "C": 3.0},
    ),
    "xor": Toy(
        "XOR",
        "A class is two opposite clouds. Bumps and trees learn that; stumps only memorise it.",
        _xor,
        {"classes": 2},
    ),
    "stripes": Toy(
        "Ordered stripes",
        "Ordered classes fit on a line, but only with Euclidean scores. Try dot, in Settings.",
        _stripes,
        {"classes": 5, "length": 1, "distance": "euclidean", "learner": "linear"},
    ),
    "rare": Toy(
        "A rare class",
        "The class in the middle has few rows, so giving it up is cheap. Raise C to win it back.",
        _neighbours,
        {"classes": 5, "C": 0.1, "distance": "euclidean"},
        last_class_share=0.12,
    ),
    "twelve": Toy(
        "Twelve classes",
        "Twelve words crowd a plane. Compare code lengths 2, 3 and 11.",
        _lattice,
        {"classes": 12, "width": 0.4, "C": 3.0},
    ),
    "blank": Toy(
        "Blank canvas", "Choose a class, then paint or spray its rows.", _blank, {"classes": 3}
    ),
}


def make_toy(name: str, n_rows: int, n_classes: int, noise: float, seed: int) -> LabelledRows:
    toy, rng = TOYS[name], np.random.default_rng(seed)
    shares = np.cumsum(np.r_[np.ones(n_classes - 1), toy.last_class_share])
    labels = np.searchsorted(shares / shares[-1], (np.arange(n_rows) + 1) / n_rows)
    points, scatter = toy.layout(labels, n_classes, rng)
    X = points + noise * scatter * rng.standard_normal(points.shape)
    # Fold strays back in: clipping would line them up along the frame.
    X = CANVAS - np.abs((X + CANVAS) % (4 * CANVAS) - 2 * CANVAS)
    names = [letter_name(number) for number in range(n_classes)]
    return LabelledRows.split(X.round(4), labels[: len(X)], ("x₁", "x₂"), names, rng)


def on_canvas(rows: LabelledRows) -> bool:
    """Whether the rows can be drawn as they are, and painted on."""
    return rows.X.shape[1] == 2 and bool(np.all(np.abs(rows.X) <= CANVAS))
