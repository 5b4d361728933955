"""Names that are the same but for how they were typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable

import pandas as pd


def lookalikes(counts: pd.Series) -> list[tuple[str, ...]]:
    """Names that differ only in case, accents, spacing or punctuation, commonest first."""
    ordered = counts.sort_values(ascending=False, kind="stable").index
    return [tuple(group) for group in _groups(ordered).values() if len(group) > 1]


def respelled(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """From each new name to the known one that it looks like, if there is just one."""
    groups, exact = _groups(known), set(known)
    alike = {name: groups.get(_bare(name), []) for name in names if name not in exact}
    return {name: group[0] for name, group in alike.items() if len(group) == 1}


def _groups(names: Iterable[str]) -> dict[object, list[str]]:
    groups: dict[object, list[str]] = {}
    for name in names:
        groups.setdefault(_bare(name), []).append(name)
    return groups


def _bare(name: str) -> object:
    if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]*)?([eE][-+][0-9]{2})?", name):
        return float(name)
    letters = unicodedata.normalize("NFKD", name.casefold())
    # Signs at the end are kept, since A+ and A- are different grades. So is the point in 1.5.
    marks = r"[\s_'\"\u0300-\u036f\u200b\ufeff]|\.(?!\d)|(?<=\w)-(?=[^\W\d])"
    return re.sub(marks, "", letters) or name
