"""Two-dimensional toys. Each is a layout of clean points, to which noise is added."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from polycode.arrays import Floats, Ints
from polycode.datasets.labelled_rows import LabelledRows
from polycode.names import letter_name

# Toys lie within +-CANVAS.
CANVAS = np.array([4.5, 3.0])

# Given each row's class and the number of classes: its point, and the scatter at noise 1.
ToyShape = Callable[[Ints, int, np.random.Generator], tuple[Floats, float]]


@dataclass(frozen=True)
class Toy:
    """`suggests` holds the settings at which the toy best shows its lesson."""

    title: str
    lesson: str
    layout: ToyShape
    suggests: Mapping[str, Any] = field(default_factory=dict)
    last_class_share: float = 1.0
    # From the clean points and the number of classes, for a toy with grades in place of labels.
    grades: Callable[[Floats, int], Floats] | None = None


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


def _lattice(
    labels: Ints, k: int, rng: np.random.Generator, aspect: float = 1.3
) -> tuple[Floats, float]:
    columns = int(np.ceil(np.sqrt(aspect * k)))
    lines = int(np.ceil(k / columns))
    gap = min(7.5 / columns, 5.2 / lines)
    place = np.column_stack(
        [labels % columns - (columns - 1) / 2, (lines - 1) / 2 - labels // columns]
    )
    return gap * place, 0.55 * gap


def _square(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    points, scatter = _lattice(labels, k, rng, aspect=1)
    return points * [1.2, 1], 0.85 * scatter


def _neighbours(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    in_middle = (labels == k - 1)[:, None]
    around = _polar(2.0, labels / (k - 1) + 0.125) * [1.25, 1]
    return np.where(in_middle, 0.0, around), min(1.1, 5.5 / k)


def _blank(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    return np.zeros((0, 2)), 0.0


def _discs(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    centres, radius = _disc_layout(k)
    inside = _polar(radius * np.sqrt(rng.random(len(labels))), rng.random(len(labels)))
    return centres[labels] + inside, 0.2 * radius


def _disc_layout(k: int) -> tuple[Floats, float]:
    """Each disc overlaps its two neighbours, and no point lies in all of them."""
    ring = min(1.1 + 0.1 * k, 2.2)
    return _polar(ring, (np.arange(k) + 0.5) / k), ring * min(1.7 * np.sin(np.pi / k), 0.99)


def _inside_discs(points: Floats, k: int) -> Floats:
    centres, radius = _disc_layout(k)
    return (np.linalg.norm(points[:, None] - centres, axis=2) <= radius + 1e-9).astype(float)


def _everywhere(labels: Ints, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    return _polar(2.7 * np.sqrt(rng.random(len(labels))), rng.random(len(labels))), 0.4


def _by_nearness(points: Floats, k: int) -> Floats:
    """The nearest landmark gets the highest grade. Of many, only the nearest four are ranked."""
    distances = np.linalg.norm(points[:, None] - _polar(1.6, (np.arange(k) + 0.5) / k), axis=2)
    return np.maximum(min(k, 4) - distances.argsort(axis=1).argsort(axis=1), 0).astype(float)


# Learning the code shows best with a simple f and a bad start. A flexible f bends to any code.
SCRAMBLED: dict[str, Any] = {
    "code": "scrambled",
    "learner": "linear",
    "distance": "euclidean",
    "solver": "joint",
}
TOYS = {
    "nine": Toy(
        "Nine classes",
        "A simple f fails here until the words find their places.",
        _square,
        SCRAMBLED | {"classes": 9, "rows": 360},
    ),
    "blobs": Toy("Blobs", "Each class is one cloud of points.", _blobs),
    "neighbours": Toy(
        "Paper's Figure 1",
        "The code words start on a ring, and this simple f pulls them into the pattern of the "
        "classes.",
        _neighbours,
        {"classes": 5, "learner": "linear", "distance": "euclidean"},
    ),
    "rings": Toy(
        "Rings",
        "No straight line can part these classes, so the linear learner fails here.",
        _rings,
        {"classes": 3, "width": 0.4},
    ),
    "spirals": Toy(
        "Spirals",
        "Here it untangles three spirals.",
        _spirals,
        {"classes": 3, "width": 0.3, "C": 3.0},
    ),
    "xor": Toy(
        "XOR",
        "Each class is two opposite clouds. Bumps and trees can learn that, but stumps cannot.",
        _xor,
        {"classes": 2},
    ),
    "stripes": Toy(
        "Ordered stripes",
        "Ordered classes fit on a line, as long as the nearest word wins.",
        _stripes,
        {"classes": 5, "length": 1, "distance": "euclidean", "learner": "linear"},
    ),
    "rare": Toy(
        "A rare class",
        "The middle class has so few points that it is given up, unless you raise the penalty.",
        _neighbours,
        {"classes": 5, "C": 0.1, "distance": "euclidean"},
        last_class_share=0.12,
    ),
    "twelve": Toy(
        "Twelve classes",
        "Twelve code words crowd a plane. Try a longer code too.",
        _lattice,
        {"classes": 12, "width": 0.4, "C": 3.0},
    ),
    "labels": Toy(
        "Several labels",
        "Where discs overlap, a point has two labels, and both should beat all the others.",
        _discs,
        {"classes": 4, "rows": 240},
        grades=_inside_discs,
    ),
    "rankings": Toy(
        "Rankings",
        "Each point ranks the classes by nearness, and takes the colour of its first choice.",
        _everywhere,
        {"classes": 4, "rows": 200, "learner": "linear", "C": 3.0},
        grades=_by_nearness,
    ),
    "blank": Toy("Blank canvas", "Choose a class, and paint its points.", _blank, {"classes": 3}),
}


def make_toy(name: str, n_rows: int, n_classes: int, noise: float, seed: int) -> LabelledRows:
    toy, rng = TOYS[name], np.random.default_rng(seed)
    shares = np.cumsum(np.r_[np.ones(n_classes - 1), toy.last_class_share])
    labels = np.searchsorted(shares / shares[-1], (np.arange(n_rows) + 1) / n_rows)
    points, scatter = toy.layout(labels, n_classes, rng)
    X = points + noise * scatter * rng.standard_normal(points.shape)
    # Fold strays back in: clipping would line them up along the frame.
    X = CANVAS - np.abs((X + CANVAS) % (4 * CANVAS) - 2 * CANVAS)
    grades = toy.grades(points, n_classes) if toy.grades else None
    if grades is not None:
        labels = np.where(
            grades[range(n_rows), labels] == grades.max(axis=1), labels, grades.argmax(axis=1)
        )
    names = [letter_name(number) for number in range(n_classes)]
    rows = LabelledRows.split(X.round(4), labels[: len(X)], ("x₁", "x₂"), names, rng)
    return replace(rows, grades=grades)
