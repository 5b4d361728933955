"""Finds the table among a file's first rows: titles, the header, and where the data begin."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from polycode.data.errors import DataError, Note, counted, quoted
from polycode.data.reading.body import Body, filled_length
from polycode.data.reading.column import tidy
from polycode.data.reading.orange import DeclaredColumn, orange_header
from polycode.data.reading.table import Format, Record

_COMMENT_MARKS = ("#", "%", "//", ";;", "```")


@dataclass(frozen=True)
class TableLayout:
    """Data begin on `first_line`. A row has `width` cells, of which the first `needed` matter."""

    names: list[str] | None
    first_line: int
    width: int
    needed: int
    notes: list[Note]
    declared: Sequence[DeclaredColumn] = ()


def is_blank(cells: Sequence[str]) -> bool:
    """Empty, or a rule such as Markdown and database shells draw under a header."""
    text = "".join(cells)
    return not text.strip() or ("--" in text and not text.strip("-=+:| \t"))


def is_comment(cells: Sequence[str]) -> bool:
    return bool(cells) and cells[0].lstrip().startswith(_COMMENT_MARKS)


def usual_width(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """The commonest number of cells above 1, and how many rows have it. Later rows break ties."""
    counts = Counter(len(cells) for cells in reversed(rows) if len(cells) > 1)
    return counts.most_common(1)[0] if counts else (1, 0)


def ragged(line: int, count: int, width: int) -> DataError:
    return DataError(
        f"The table is ragged: line {line} has {counted(count, 'field')} where the others have "
        f"{width}. Look there for a stray or missing separator or quote."
    )


def find_layout(
    head: Sequence[Record], width: int, form: Format, *, has_comments: bool = True
) -> TableLayout:
    records = [(line, list(map(tidy, cells))) for line, cells in head if not is_blank(cells)]
    if not records:
        raise DataError("The file is empty.")
    if form.header is not False and (orange := orange_header(head, width)):
        declared, last_line = orange
        note = Note("The header is in Orange's form, which declares each column's type and role.")
        given = [column.name for column in declared]
        return TableLayout(given, last_line + 1, width, 1, [note], declared)
    body = Body([cells for _, cells in records], width, form)
    start = _start_of_data(records, body)
    header = _header_among(records, start, body)
    if form.header is False and header:
        start = records.index(header) if len(header[1]) == width else start
        header = None
    if form.header and not header and start < len(records):
        start, header = start + 1, records[start]

    skipped = [record for record in records[:start] if record is not header]
    for line, cells in skipped:
        broken = not body.holds_a_row(cells) and len(cells) != width and not is_comment(cells)
        if broken and body.resembles_data(cells):
            raise ragged(line, len(cells), width)
    if start == len(records):
        raise DataError("The file has no rows of data" + (", only a header." if header else "."))

    first_line, names = records[start][0], _names(header[1], body) if header else None
    notes = _notes_on_skipped(skipped, header)
    if names and has_comments and (mark := _comment_mark(names, skipped, form)):
        notes.append(
            Note(f"The {quoted(mark.strip())} before the header was taken for a comment sign.")
        )
        place = int(not names[0])
        names[place] = names[place].removeprefix(mark)
    if form.header is None:
        notes.append(_note_on_header(header, first_line, body))
    return TableLayout(
        names, first_line, width, max(body.filled_width, filled_length(names or [])), notes
    )


def _start_of_data(records: list[Record], body: Body) -> int:
    below_names = False
    for index, (line, cells) in enumerate(records):
        following = records[index + 1 : index + 9]
        is_row = body.holds_a_row(cells) and not cells[0].startswith("# ")
        if is_row and not body.is_unlike_data(cells, below_names=below_names):
            # "Rows,150,," looks like data with gaps, until a proper header follows it.
            has_gaps = not all(cells[: body.filled_width])
            header_follows = any(body.names_every_number(row) for _, row in following)
            if below_names or not (has_gaps and header_follows):
                return index
        elif body.could_be_names(cells) and all(cells[1 : body.filled_width]):
            touches = bool(following) and following[0][0] == line + 1
            below_names |= is_row or (touches and not body.has_numbers)
    return len(records)


def _header_among(records: list[Record], start: int, body: Body) -> Record | None:
    """The row with the most names. Of equals, the first that no blank line parts from the data."""
    above, lines = records[:start], {line for line, _ in records}

    def merit(record: Record) -> tuple[bool, int, bool, bool]:
        line, cells = record
        attached = all(later in lines for later in range(line, above[-1][0]))
        return body.is_expected(cells), len({*cells} - {""}), not is_comment(cells), attached

    def qualifies(record: Record) -> bool:
        line, cells = record
        if len(cells) >= body.filled_width:
            return body.could_be_names(cells)
        # A title can have one field too few by chance, so more is asked of such a header.
        likely = len(cells) > 3 or line + 1 in lines
        return (
            body.could_be_names(cells)
            and likely
            and not (is_comment(cells) or body.resembles_data(cells))
        )

    return max(filter(qualifies, above), key=merit, default=None)


def _names(cells: list[str], body: Body) -> list[str]:
    names = cells[: body.width]
    if len(names) == body.filled_width - 1:
        names.insert(0, "")
    return names + [""] * (body.width - len(names))


def _comment_mark(names: list[str], skipped: list[Record], form: Format) -> str:
    """NumPy writes "# " before a header. But "# of stems" and "% protein" are names."""
    first, *others = names if names[0] else [*names[1:], ""]
    match = re.match(r"(#|%|//) +(?=\S)", first)
    if not match or first in form.expected:
        return ""
    if first[match.end() :] in form.expected:
        return match[0]
    is_sign = re.match(r"(?i)(of|in|per|with)\b.", first[match.end() :])
    if is_sign or any(name.startswith(match[1]) for name in others):
        return ""
    has_comments = any(cells[0].startswith(match[1]) for _, cells in skipped)
    return match[0] if match[1] != "%" or has_comments else ""


def _notes_on_skipped(skipped: list[Record], header: Record | None) -> list[Note]:
    above = [record for record in skipped if not header or record[0] < header[0]]
    below = [record for record in skipped[len(above) :] if not is_comment(record[1])]
    notes = []
    for rows, why in [(above, "above the table"), (below, "under the header, as not being data")]:
        if rows:
            line, text = rows[0][0], quoted(next(filter(None, rows[0][1])))
            told = f"Skipped {counted(len(rows), 'line')} {why}. Line {line} begins {text}."
            notes.append(Note(told, doubt=rows is below))
    return notes


def _note_on_header(header: Record | None, first_line: int, body: Body) -> Note:
    if header is None:
        text = f"There is no header: line {first_line} is like the rows below it."
    else:
        text = f"Line {header[0]} is the header: it is unlike the rows below it."
        if len(header[1]) == body.filled_width - 1:
            text += " It is one name short, so the first column has none."
    return Note(text, doubt=not body.is_distinctive)
