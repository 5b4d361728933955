"""Joins two tabs' edits of one text or list, so that neither is lost."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

# The letters of a text, or the items of a list.
Parts = Sequence[str]


class Draft:
    """What a field of the editor held before its next change. `parts_of` gets its value.

    A browser ignores a new value for a field that is being typed in, and does not say so. Its next
    change may thus start from either, and the one that it is closer to is taken.
    """

    def __init__(self, value: Any, parts_of: Callable[[Any], Parts]) -> None:
        self._parts_of, self._bases = parts_of, [parts_of(value)]
        # Whether the lesson has changes from another tab that the field does not show.
        self.is_behind = False
        self._was_ignored = False

    def merged(self, given: Any, latest: Parts) -> list[str]:
        """The `latest` version, with the change that has led to the `given` value."""
        parts, base = self._parts_of(given), self._bases[0]
        if len(self._bases) > 1:
            base = min(self._bases, key=lambda one: _distance(one, parts))
            self._was_ignored = base is not self._bases[0]
        both = merged(base, latest, parts)
        self.is_behind = both != list(parts)
        return both

    def note_saved(self, given: Any) -> None:
        self._bases = [self._parts_of(given)]

    def note_shown(self, value: Any) -> None:
        # Deleting the other tab's words looks just like ignoring them, and must work at last.
        self._bases = [self._parts_of(value), *([] if self._was_ignored else self._bases)]
        self.is_behind = self._was_ignored = False


def merged(base: Parts, first: Parts, second: Parts) -> list[str]:
    """What either has removed from the `base` is gone, and what either has added is there.

    >>> "".join(merged("a b c", "a new b c", "a b"))
    'a new b'
    """
    if list(first) in (list(base), list(second)):
        return list(second)
    (gone, added), (also_gone, also_added) = _changes(base, first), _changes(base, second)
    parts: list[str] = []
    for place in range(len(base) + 1):
        one, other = added.get(place, []), also_added.get(place, [])
        other = [] if other == one else other
        if isinstance(base, str) and one and other and not re.search(r"\s", one[-1] + other[0]):
            other = [" ", *other]
        parts += one + other
        if place not in gone and place not in also_gone:
            parts += base[place : place + 1]
    return parts


def _distance(base: Parts, edited: Parts) -> int:
    gone, added = _changes(base, edited)
    return len(gone) + sum(map(len, added.values()))


def _changes(base: Parts, edited: Parts) -> tuple[set[int], dict[int, list[str]]]:
    """The places of the base that are gone, and what is added before each place."""
    gone, added = set[int](), dict[int, list[str]]()
    for start, old, new in _replacements(base, edited):
        if new[: len(old)] == old:
            # The typing has only gone on from there.
            start, old, new = start + len(old), [], new[len(old) :]
        gone.update(range(start, start + len(old)))
        added.setdefault(start, []).extend(new)
    return gone, added


def _replacements(base: Parts, edited: Parts) -> Iterator[tuple[int, list[str], list[str]]]:
    """Texts are compared word by word, since two rewordings would mix their letters."""
    old, new = (
        [tuple(word) for word in re.findall(r"\S+\s*|\s+", one)]
        if isinstance(one, str)
        else [(item,) for item in one]
        for one in (base, edited)
    )
    place = 0
    for kind, *ends in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        before = [part for word in old[ends[0] : ends[1]] for part in word]
        if kind != "equal":
            yield place, before, [part for word in new[ends[2] : ends[3]] for part in word]
        place += len(before)
