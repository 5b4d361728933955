"""Orange's headers: a row of names, one of types and one of roles; or names with a prefix."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from polycode.data.reading.column import Purpose, TableColumn
from polycode.data.reading.table import Record
from polycode.names import tidy

_TYPES = re.compile(r"c|d|s|t|continuous|discrete|string|text|time")
_ROLES = re.compile(r"(?:(?:class|multiclass|meta|ignore|weight|[cmiw]|\S+=\S*)(?: +|$))*")
_PREFIXED = re.compile(r"([cmi]?)([CDST]?)(?<=.)#(.+)")
_PURPOSES: dict[str, Purpose] = {"m": "identifier", "i": "ignored", "w": "ignored"}


class DeclaredColumn(NamedTuple):
    """Its type and its role go by their first letters."""

    name: str
    type: str = ""
    role: str = ""

    def applied_to(self, column: TableColumn) -> TableColumn:
        role = self.role or ("m" if self.type == "s" else "")
        purpose = _PURPOSES.get(role, "time" if self.type == "t" else None)
        return replace(column, nominal={"c": False, "d": True}.get(self.type), purpose=purpose)


def orange_header(head: Sequence[Record], width: int) -> tuple[list[DeclaredColumn], int] | None:
    """The columns and the header's last line, if it is one of Orange's."""
    rows = [[*map(tidy, cells), *[""] * width][:width] for _, cells in head[:3]]
    prefixed = [_PREFIXED.fullmatch(name) for name in rows[0]]
    if 2 * sum(map(bool, prefixed)) > width:
        return [
            DeclaredColumn(match[3], match[2].lower(), match[1]) if match else DeclaredColumn(name)
            for match, name in zip(prefixed, rows[0], strict=True)
        ], head[0][0]
    if len(head) < 4 or not all(rows[0]):
        return None
    names, types, roles = rows
    # A list of values, parted by spaces, also declares a discrete column.
    typed = all(_TYPES.fullmatch(cell) or " " in cell or not cell for cell in types)
    if not (typed and any(map(_TYPES.fullmatch, types)) and all(map(_ROLES.fullmatch, roles))):
        return None
    if all(len(cell) == 1 for cell in (*types, *roles)):
        return None
    columns = []
    for name, kind, flags in zip(names, types, roles, strict=True):
        words = [word.replace("multi", "") for word in flags.split() if "=" not in word]
        letter = "d" if " " in kind else "s" if kind == "text" else kind[:1]
        columns.append(DeclaredColumn(name, letter, words[0][0] if words else ""))
    return columns, head[2][0]
