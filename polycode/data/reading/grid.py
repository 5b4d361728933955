"""From the cells under a header to a table. Delimited text and spreadsheets share this."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polycode.arrays import Bools, Ints
from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.column import TableColumn
from polycode.data.reading.layout import TableLayout
from polycode.data.reading.limits import require_shape
from polycode.data.reading.numbers import decimal_votes, is_number
from polycode.data.reading.table import Format, Table, distinct_names
from polycode.names import quoted, tidy

_JUDGED_CELLS = 5000
_SUMMARY = re.compile(
    r"(?i)(grand |sub)?(totals?|sum|summe|gesamt|mean|average|median"
    r"|count|sd|std|stdev|min|max)\b.{0,12}"
)


def judged_places(first: int, last: int, width: int) -> Ints:
    """Where to look, from the first row to the last, in a table of this many columns."""
    return np.unique(np.linspace(first, last, max(5, _JUDGED_CELLS // width)).astype(int))


def decimal_mark(cells: Iterable[str], separator: str, form: Format) -> tuple[str, list[Note]]:
    """Whether one and a half is written as 1.5 or as 1,5."""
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


def table_of(
    cells: list[pa.ChunkedArray],
    lines: Ints,
    layout: TableLayout,
    decimal: str,
    as_typed: Callable[[], list[pa.ChunkedArray]] | None = None,
) -> Table:
    """Columns that are floats already need `as_typed`, which gives every column as text."""
    require_shape(len(lines), layout.width)
    kept, notes = _data_rows(cells, lines, layout)
    if not kept.any():
        raise DataError("The file has no rows of data.")
    if not kept.all():
        cells, lines = [column.filter(kept) for column in cells], lines[kept]
    given = layout.names or [""] * layout.width
    # Separators at the ends of lines leave columns with no name and no content.
    used = [place for place, name in enumerate(given) if name or not _is_empty(cells[place])]

    def column(name: str, place: int) -> TableColumn:
        if as_typed is None or not pa.types.is_floating(cells[place].type):
            return TableColumn(name, cells[place], decimal)
        return TableColumn(
            name, cells[place].to_numpy(), decimal, typed=lambda: as_typed()[place].filter(kept)
        )

    columns = tuple(map(column, distinct_names([given[place] for place in used]), used))
    if declared := layout.declared:
        columns = tuple(declared[at].applied_to(one) for at, one in zip(used, columns, strict=True))
    labels = tuple(n for n, at in enumerate(used) if declared and declared[at].role == "c")
    has_names = layout.names is not None
    return Table(columns, lines, has_names, (*layout.notes, *notes), labels, "the header says so")


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.fill_null(cells.cast(pa.string()), "")


def _is_empty(cells: pa.ChunkedArray) -> bool:
    is_text = pa.types.is_string(cells.type)
    return is_text and not tidy(cells[0].as_py()) and pc.all(_blank(cells)).as_py()


def _blank(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells))


def _data_rows(
    cells: list[pa.ChunkedArray], lines: Ints, layout: TableLayout
) -> tuple[Bools, list[Note]]:
    def rows_where(test: Callable[[int, pa.ChunkedArray], pa.ChunkedArray]) -> Ints:
        rows = np.flatnonzero(test(0, cells[0]))
        for place, column in enumerate(cells[1:], start=1):
            if len(rows):
                rows = rows[np.asarray(test(place, _as_text(column.take(rows))))]
        return rows

    kept, notes = np.ones(len(lines), dtype=bool), []
    kept[rows_where(lambda place, column: _blank(column))] = False
    skipped = {"as comments": _comments(cells[0])}
    if names := layout.names:
        skipped["as repeats of the header"] = rows_where(
            lambda place, column: pc.equal(pc.utf8_trim(column, " \t\ufeff"), names[place])
        )
    skipped["below the data, as totals or notes"] = _footer(cells, np.flatnonzero(kept)[1:][-8:])
    for why, rows in skipped.items():
        if len(rows):
            kept[rows] = False
            text = f"Skipped {counted(len(rows), 'line')} {why}, from line {lines[min(rows)]}."
            notes.append(Note(text, doubt=why.startswith("below")))
    return kept, notes


def _comments(first: pa.ChunkedArray) -> Ints:
    """In a column of text, "#1" or "#ff0000" is a value."""
    marked = np.asarray(pc.starts_with(first, "#"))
    if not marked.any():
        return np.flatnonzero(marked)
    others = [tidy(cell) for cell in first.filter(~marked).slice(0, 50).to_pylist()]
    among_numbers = 2 * sum(map(is_number, others)) > len(others)
    pattern = r"^#([^A-Z]|$)" if among_numbers else "^# "
    return np.flatnonzero(pc.match_substring_regex(first, pattern))


def _footer(cells: list[pa.ChunkedArray], last_rows: Ints) -> Ints:
    found = []
    for row in last_rows[::-1].tolist():
        texts = (tidy(_as_text(column.slice(row, 1))[0].as_py()) for column in cells[:50])
        filled = [(column, text) for column, text in zip(cells, texts, strict=False) if text]
        if not filled:
            break
        words = [(column, text) for column, text in filled if not is_number(text)]
        lone = len(filled) == len(words) == 1 and len(cells) > 2
        if not (words and (lone or _SUMMARY.fullmatch(words[0][1]))):
            break
        column, text = words[0]
        if pc.sum(pc.equal(pc.utf8_trim_whitespace(column), text)).as_py() > 1:
            break
        found.append(row)
    return np.array(found, dtype=int)
