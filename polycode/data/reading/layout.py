"""Finds the table among a file's first rows: titles, the header, and where the data begin."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from polycode.data.errors import DataError, Note, counted
from polycode.data.reading.numbers import is_no_number, is_number
from polycode.data.reading.orange import DeclaredColumn, orange_header
from polycode.data.reading.table import Format, Record, ragged
from polycode.names import quoted, tidy

LABEL_WORDS = re.compile(r"(?i)(.*[ _.-])?(class|label|target|outcome)(es|s)?([ _.-]?(name|id))?")
_COMMENT_MARKS = ("#", "%", "//", ";;", "```")

Cells = list[str]


@dataclass(frozen=True)
class TableLayout:
    """Data begin on `first_line`. A row has `width` cells, of which the first `needed` matter."""

    names: list[str] | None
    first_line: int
    width: int
    needed: int
    notes: list[Note]
    declared: Sequence[DeclaredColumn] = ()

    def fits(self, cells: Cells) -> bool:
        return len(cells) >= self.needed and is_blank(cells[self.width :])


def is_blank(cells: Sequence[str]) -> bool:
    """Empty, or a rule such as Markdown and database shells draw under a header."""
    text = "".join(cells)
    return not text.strip() or ("--" in text and not text.strip("-=+:| \t"))


def is_comment(cells: Sequence[str]) -> bool:
    return bool(cells) and cells[0].lstrip().startswith(_COMMENT_MARKS)


def filled_length(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((place + 1 for place in reversed(range(len(cells))) if cells[place]), 0)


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
            raise ragged((line, cells), width)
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


class Body:
    """What the later rows hold. The first rows are judged by how they differ from that."""

    def __init__(self, rows: list[Cells], width: int, form: Format) -> None:
        self._known_values = form.known_values
        self.width, self._expected = width, {name.casefold() for name in form.expected}
        full = [cells for cells in rows if len(cells) == width]
        self._later = later = full[len(full) // 2 :][-30:]
        self.filled_width = max(map(filled_length, later), default=width)
        self._numeric = []
        for place in range(width):
            given = [cells[place] for cells in later if not is_no_number(cells[place])]
            if 2 * sum(map(is_number, given)) > len(given):
                self._numeric.append(place)
        texts = sorted({*range(self.filled_width)} - {*self._numeric})
        # Files that were joined repeat their header, which must not make its words familiar.
        counted = [cells for cells in full if cells != full[0]] + full[:1]
        counts = {place: Counter(filter(None, (row[place] for row in counted))) for place in texts}
        self._repeating = {
            place: seen for place, seen in counts.items() if len(seen) < seen.total()
        }

    @property
    def has_numbers(self) -> bool:
        return bool(self._numeric)

    @property
    def is_distinctive(self) -> bool:
        """Whether a header would stand out."""
        return bool(self._numeric or self._expected) or len(self._repeating) > 1

    def holds_a_row(self, cells: Cells) -> bool:
        """Whether it has a row's shape, and is more than a title."""
        fits = filled_length(cells) <= self.width and len(cells) >= self.filled_width
        return fits and sum(map(bool, cells)) >= min(2, self.filled_width)

    def could_be_names(self, cells: Cells) -> bool:
        """Whether it has a header's shape. R leaves out the name of its column of row names."""
        least = min(2, self.filled_width)
        fits = filled_length(cells) <= self.width and len(cells) >= self.filled_width - 1
        return fits and sum(map(bool, cells)) >= max(self.filled_width / 2, least)

    def is_expected(self, cells: Cells) -> bool:
        known = sum(cell.casefold() in self._expected for cell in cells)
        return known > 0 and 2 * known > min(len(cells), len(self._expected))

    def is_unlike_data(self, cells: Cells, *, below_names: bool) -> bool:
        """Below a header, only a row with nothing in common with the data counts: units, say."""
        cells = cells + [""] * (self.width - len(cells))
        if self.is_expected(cells):
            return True
        familiar = sum(seen[cells[place]] > 1 for place, seen in self._repeating.items())
        familiar += sum(cell in self._known_values for cell in cells)
        if not self._numeric:
            return not (below_names or self._expected) and 3 * familiar <= len(self._repeating)
        words, numbers = self._words_and_numbers(cells)
        if below_names:
            return words > 0 and not (numbers or familiar)
        if words:
            # One slip in a first row of data must not make it the header.
            return not (numbers >= words and (familiar or self._are_measurements(cells)))
        return not familiar and self._numbers_are_names(cells)

    def names_every_number(self, cells: Cells) -> bool:
        if len(cells) != self.width or not self._numeric or not all(cells[1 : self.filled_width]):
            return False
        return self._words_and_numbers(cells)[0] == len(self._numeric)

    def resembles_data(self, cells: Cells) -> bool:
        """For a row of the wrong length, which is either a title or a broken row."""
        if not self._numeric:
            return any(seen[cell] > 1 for cell in cells[:50] for seen in self._repeating.values())
        numbers, starts_alike = (
            sum(map(is_number, cells)),
            is_number(cells[0]) == (0 in self._numeric),
        )
        enough = 2 * numbers >= max(len(self._numeric), len(cells) / 2, 2)
        # A line such as "569,30" may give the counts of rows and columns.
        return enough and starts_alike and 2 * len(cells) >= self.filled_width

    def _words_and_numbers(self, cells: Cells) -> tuple[int, int]:
        given = [cells[place] for place in self._numeric if not is_no_number(cells[place])]
        numbers = sum(map(is_number, given))
        return len(given) - numbers, numbers

    def _plain_numbers(self, cells: Cells) -> list[float]:
        plain = (cells[place].replace(",", ".") for place in self._numeric)
        return [float(cell) for cell in plain if re.fullmatch(r"-?\d*\.?\d+", cell)]

    def _are_measurements(self, cells: Cells) -> bool:
        """Numbers that serve as names are in order, and whole unless they are many."""
        values = self._plain_numbers(cells)
        in_order = len({(a < b) - (a > b) for a, b in pairwise(values)}) <= 1
        return not in_order or (len(values) < 4 and not all(map(float.is_integer, values)))

    def _numbers_are_names(self, cells: Cells) -> bool:
        """As in pandas's 0, 1, 2, or in years beside a word that no other row has."""
        if any(LABEL_WORDS.fullmatch(cells[place]) for place in self._repeating):
            return True
        numbers = (
            [float(cell) for cell in cells]
            if all(map(str.isdecimal, cells))
            else self._plain_numbers(cells)
        )
        strides = {round(b - a, 6) for a, b in pairwise(numbers)}
        if len(numbers) < 3 or not (min(strides) > 0 or max(strides) < 0):
            return False
        if self._repeating and (len(strides) == 1 or len(numbers) >= 10):
            return True
        fractions = any(
            is_number(cell) and not cell.isdecimal() for row in self._later for cell in row
        )
        return numbers == list(range(len(numbers))) and (fractions or len(numbers) > 5)
