"""What the later rows of a file hold. Its first rows are judged by how they differ from that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from polycode.data.reading.numbers import is_no_number, is_number
from polycode.data.reading.table import Format

LABEL_WORDS = re.compile(r"(?i)(.*[ _.-])?(class|label|target|outcome)(es|s)?([ _.-]?(name|id))?")

Cells = list[str]


def filled_length(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((place + 1 for place in reversed(range(len(cells))) if cells[place]), 0)


class Body:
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
