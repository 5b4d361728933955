"""Whether a table writes one and a half as 1.5 or as 1,5."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from polycode.arrays import Ints
from polycode.data.errors import Note, quoted
from polycode.data.reading.column import tidy
from polycode.data.reading.numbers import decimal_votes
from polycode.data.reading.table import Format

_JUDGED_CELLS = 5000


def judged_places(first: int, last: int, width: int) -> Ints:
    """Where to look, from the first row to the last, in a table of this many columns."""
    return np.unique(np.linspace(first, last, max(5, _JUDGED_CELLS // width)).astype(int))


def decimal_mark(cells: Iterable[str], separator: str, form: Format) -> tuple[str, list[Note]]:
    if form.decimal:
        return form.decimal, []
    votes = decimal_votes(map(tidy, cells))
    points, commas, unclear = votes["."], votes[","], votes[""]
    if len(commas) > len(points):
        return ",", [Note(f"Commas are decimal marks, as in {quoted(commas[0])}.")]
    if form.usual_decimal and not points:
        return form.usual_decimal, []
    with_comma = [cell for cell in unclear if "," in cell]
    if points or not (with_comma or (unclear and separator == ";")):
        return ".", []
    decimal = "," if with_comma and separator != "," and with_comma == unclear else "."
    example = (with_comma or unclear)[0]
    meaning = "a fraction" if decimal in example else "thousands"
    text = f"{quoted(example)} could be a fraction or thousands, and was read as {meaning}."
    return decimal, [Note(f"{text} If that is wrong, set the decimal mark.", doubt=True)]
