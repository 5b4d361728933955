"""A code's shape in sentences and tables, for the app and the command line."""

from __future__ import annotations

import numpy as np
import pandas as pd

from polycode.codes.shape import CodeShape
from polycode.data.code_table import NamedCode
from polycode.data.errors import counted

_N_NEAREST = 5
_IS_SIMPLEX = 0.005


def on_dimensions(shape: CodeShape) -> str:
    spread, room = shape.spread, min(shape.length, shape.k - 1)
    if not spread.rank:
        return "All the words are the same, so they use no dimension."
    return (
        f"The words have room for {counted(room, 'dimension')}, and in effect they use "
        f"{amount(spread.dimensions)}. Random words would use {amount(shape.random.dimensions)}. "
        f"Nine tenths of their spread lie in {counted(spread.holding(0.9), 'direction')}."
    )


def on_simplex(shape: CodeShape) -> str:
    distance = shape.spread.from_simplex
    if shape.k == 2 and shape.spread.rank:
        return "Any two different words are a simplex."
    if distance < _IS_SIMPLEX:
        return "The words are a simplex: each is equally far from all the others."
    verdict = {
        "more even": "These are spread more evenly than chance would spread them.",
        "alike": "So these are spread about as evenly as random words.",
        "less even": "These are spread less evenly, so some directions count for more than others.",
    }[shape.against_random]
    floor = f" No words this short can come nearer than {shape.least_from_simplex:.2f}."
    return (
        f"The code is {distance:.2f} from a simplex, and random words would be "
        f"{shape.random.from_simplex:.2f} from it. {verdict}"
        + (floor if shape.length < shape.k - 1 else "")
    )


def on_neighbours(shape: CodeShape) -> str:
    if shape.length == 1 or shape.k == 2:
        return "These words can only point the same way or opposite ways."
    if not (count := shape.n_with_a_neighbour):
        return "No two words point more nearly the same way than random words might."
    return (
        f"{count:,} of the {shape.k:,} words have another within {shape.chance_angle:.3g}°. Random "
        "words would seldom have even one such pair, so this is a stricter test than the map's."
    )


def amount(dimensions: float) -> str:
    return f"{dimensions:,.0f}" if dimensions >= 100 else f"{dimensions:.1f}"


def nearest_words(code: NamedCode, shape: CodeShape) -> pd.DataFrame:
    """Each word, with those that point most nearly its way and their angles."""
    table = pd.DataFrame({"class": code.names, "size": shape.lengths})
    if code.bias is not None:
        table["bias"] = code.bias
    for place, others in enumerate(shape.nearest(_N_NEAREST).T, start=1):
        angles = shape.angles[np.arange(shape.k), others]
        table[f"nearest {place}"] = np.where(np.isnan(angles), "", np.array(code.names)[others])
        table[f"angle {place}"] = angles
    return table
