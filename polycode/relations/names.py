"""Classes are matched by name, so a name that is nearly another one must not pass in silence."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable
from numbers import Real


def name_of(label: object) -> str:
    """The label 3, the number 3.0 and the text "3" are one name."""
    if isinstance(label, Real) and not isinstance(label, bool) and float(label).is_integer():
        return str(int(label))  # type: ignore[call-overload]
    return unicodedata.normalize("NFC", str(label).strip())


def quoted_names(names: Iterable[str]) -> list[str]:
    return [f"“{name if len(name) <= 60 else name[:57] + '…'}”" for name in names]


def folded(name: str) -> str:
    """Without case, accents, spaces and punctuation. A number is folded to its value."""
    if re.fullmatch(r"[-+]?\d+(\.\d*)?", name):
        return repr(float(name))
    return re.sub(r"[\s_.\-'’\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())


def nearly(name: str, others: Collection[str]) -> str | None:
    """Another name that this could be a slip for. "Type 1" is none for "type 2", nor A for B."""
    candidates = {folded(other): other for other in others if _labels(other) == _labels(name)}
    same = [other for other in others if folded(other) == folded(name)]
    found = difflib.get_close_matches(folded(name), candidates, 1, 0.8)
    return same[0] if same else candidates[found[0]] if found else None


def _labels(name: str) -> list[str]:
    return re.findall(r"\d+|(?<![^\W_])[^\W_](?![^\W_])", name.casefold())


def one_spelling(words: Iterable[str], names: Iterable[str] = ()) -> dict[str, str]:
    """From each word to the first that differs only in case or the like. A name stays as it is."""
    names, words = list(names), list(words)
    first = {folded(word): word for word in reversed([*names, *words])}
    return {word: first[folded(word)] for word in words} | {name: name for name in names}


def same_but_for_case(name: str, classes: Collection[str]) -> str | None:
    """Or for spaces and punctuation. Where the classes themselves differ only so, a new one may."""
    by_folding = {folded(other): other for other in classes}
    return by_folding.get(folded(name)) if len(by_folding) == len(classes) else None
