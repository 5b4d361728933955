"""Names of classes, categories and columns: how they are compared, ordered and shown.

Two names are the same if `name_of` gives the same text, and are spelled alike if `folded` does.
"""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable
from numbers import Real

_NUMBER = re.compile(r"[-+]?[0-9]{1,15}(\.[0-9]*)?([eE][-+][0-9]{2})?")
_LETTER = r"[^\W\d_]"
# A hyphen that joins words is punctuation. The signs in A-, -1, 1-2 and 1e-3 are not, nor is the
# point in 1.5.
_PUNCTUATION = re.compile(
    rf"(?<=\w)-(?={_LETTER})|\s-\s+(?={_LETTER})|(?<={_LETTER})(?<!\de)[-.](?=\d)|\.(?!\d)"
    r"|[\s_'’\"\u200b\ufeff]"
)


def tidy(text: str) -> str:
    """Without padding, and with one spelling of each accent. Nothing visible changes."""
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text.strip())


def name_of(label: object) -> str:
    """The label 3, the number 3.0 and the text "3" are one name."""
    if isinstance(label, Real) and not isinstance(label, bool) and float(label).is_integer():
        return str(int(label))  # type: ignore[call-overload]
    return tidy(str(label))


def folded(name: str) -> str:
    """Without case, accents, spaces and punctuation. A number is folded to its value."""
    if _NUMBER.fullmatch(name):
        return repr(float(name) + 0.0)
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return _PUNCTUATION.sub("", letters) or name


def _by_spelling(names: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(folded(name), []).append(name)
    return groups


def lookalikes(names: Iterable[str]) -> list[tuple[str, ...]]:
    """Groups of names that are spelled alike, in the order given."""
    return [tuple(group) for group in _by_spelling(names).values() if len(group) > 1]


def respelled(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """From each new name to the known one that is spelled alike, if there is just one."""
    groups, exact = _by_spelling(known), set(known)
    alike = {name: groups.get(folded(name), []) for name in names if name not in exact}
    return {name: group[0] for name, group in alike.items() if len(group) == 1}


def one_spelling(words: Iterable[str], names: Iterable[str] = ()) -> dict[str, str]:
    """From each word to the first name or word that is spelled alike. A name stays as it is."""
    names = list(names)
    groups = _by_spelling([*names, *words]).values()
    return {word: group[0] for group in groups for word in group} | {name: name for name in names}


def same_but_for_case(name: str, classes: Collection[str]) -> str | None:
    """Or for spaces and punctuation. Where the classes themselves differ only so, a new one may."""
    return None if lookalikes(classes) else _by_spelling(classes).get(folded(name), [None])[0]


def nearly(name: str, others: Collection[str]) -> str | None:
    """Another name that this could be a slip for. "Type 1" is none for "type 2", nor A for B."""
    if same := _by_spelling(others).get(folded(name)):
        return same[0]
    candidates = {folded(other): other for other in others if _labels(other) == _labels(name)}
    found = difflib.get_close_matches(folded(name), candidates, 1, 0.8)
    return candidates[found[0]] if found else None


def _labels(name: str) -> list[str]:
    return re.findall(r"\d+|(?<![^\W_])[^\W_](?![^\W_])", name.casefold())


def in_natural_order(names: Collection[str]) -> list[str]:
    """So that "2" comes before "10"."""

    def key(name: str) -> list[tuple[int, str]]:
        parts = re.split(r"([0-9]+)", name)
        return [
            (len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part)
            for i, part in enumerate(parts)
        ]

    return sorted(names, key=lambda name: (key(name), name))


def letter_name(number: int) -> str:
    """For classes that come with no name."""
    return chr(ord("A") + number)


def quoted(text: object) -> str:
    """A user's text for a message: short, and on one line."""
    shown = "".join(sign if sign.isprintable() else " " for sign in str(text)[:61])
    return f"“{shown if len(shown) <= 60 else shown[:57] + '…'}”"


def slug(title: str) -> str:
    """One of our own titles, as an address spells it."""
    return re.sub("[^a-z]+", "-", title.lower())
