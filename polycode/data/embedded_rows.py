"""Rows as a network's last layer gets them: each one's embedding, with its class."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polycode.arrays import Ints
from polycode.checks import listed
from polycode.data.code_table import NamedCode
from polycode.data.errors import DataError
from polycode.data.reading.encoding import as_utf8
from polycode.data.reading.files import FileSource, opened, read_table
from polycode.data.reading.table import Format
from polycode.data.tensors import Tensor, rereadable, tensors_in
from polycode.names import name_of, quoted

MAX_NUMBERS = 50_000_000
_EMBEDDINGS = re.compile(r"(?i)embed|feat|hidden|activ|^(x|h|z|f|rows)($|_)")
_LABELS = re.compile(r"(?i)label|target|^y($|_)|^class$")
_HELD_OUT = re.compile(r"(?i)test|val")


@dataclass(frozen=True, eq=False)
class EmbeddedRows:
    """`labels` are places among the code's words. The `note` says how they were read."""

    embeddings: NDArray[np.float32]
    labels: Ints
    note: str = ""


def read_embedded_rows(files: Sequence[FileSource], code: NamedCode) -> EmbeddedRows:
    """From one file that has both, or from a file of embeddings and one of labels."""
    length, tensors, columns = code.words.shape[1], list[Tensor](), list[pd.DataFrame]()
    for file in map(rereadable, files):
        if (found := tensors_in(file)) is not None:
            tensors += found.values()
        else:
            columns.append(_table(opened(file).content, code.names))
    tables = [one for one in tensors if len(one.sizes) == 2 and min(one.sizes) > 1]
    if fitting := [one for one in tables if one.sizes[1] == length]:
        chosen = max(fitting, key=lambda one: (*_merit(one, _EMBEDDINGS), one.sizes[0]))
        _require_size(*chosen.sizes)
        embeddings, told = chosen.read(), f"The embeddings are {chosen.title}. " * bool(chosen.name)
    elif wide := [table for table in columns if table.shape[1] >= length]:
        numbers = _numbers_of(widest := max(wide, key=lambda table: table.shape[1]), length)
        columns = [one.drop(columns=numbers.columns) if one is widest else one for one in columns]
        embeddings, told = numbers.to_numpy(), ""
    else:
        shapes = listed(str(one.shape) for one in [*tables, *columns])
        raise DataError(
            f"Each row's embedding must have {length:,} numbers, as the words do. "
            + (f"What was given has the shape {shapes}." if shapes else "No table was given.")
        )
    if (bad := ~(np.abs(embeddings) < 1e15).all(axis=1)).any():
        raise DataError(f"The embedding of row {bad.argmax() + 1:,} has a gap, NaN or infinity.")
    labels, how = _places(_labels(tensors, columns, len(embeddings)), code.names)
    if len(np.unique(labels)) < 2:
        raise DataError("The rows are all of one class. At least two are needed.")
    return EmbeddedRows(embeddings.astype(np.float32), labels, told + how)


def holds_rows(tensors: dict[str, Tensor], code: NamedCode) -> bool:
    """Whether a code's own file also has embeddings and labels, under names that say so."""
    counts = {
        one.shape[0] for one in tensors.values() if _is_list(one) and _LABELS.search(one.name)
    }
    return any(
        _EMBEDDINGS.search(one.name) and one.sizes == (count, code.words.shape[1])
        for one in tensors.values()
        for count in counts
    )


def _merit(tensor: Tensor, names: re.Pattern[str]) -> tuple[bool, bool]:
    return bool(names.search(tensor.name)), bool(_HELD_OUT.search(tensor.name))


def _is_list(tensor: Tensor) -> bool:
    return bool(tensor.shape) and tensor.shape[1:] in ((), (1,))


def _require_size(n_rows: int, length: int) -> None:
    if n_rows * length > MAX_NUMBERS:
        raise DataError(
            f"There are {n_rows:,} embeddings, and the limit at this length is "
            f"{MAX_NUMBERS // length:,}. Give a sample of the rows."
        )


def _table(content: bytes, names: Sequence[str]) -> pd.DataFrame:
    """A plain list of labels is not left to the reader of tables, which would look for columns."""
    last = content[-500:].strip().rpartition(b"\n")[2].decode(errors="replace")
    if b"\0" not in content and (last in names or re.fullmatch(r'[\w"-]+', last)):
        lines = as_utf8(content)[0].decode().strip().splitlines()
        return pd.DataFrame({"label": [line.strip('" ') for line in lines]})
    columns = read_table(content, Format()).columns
    _require_size(n_rows := len(columns[0].parsed[0]), len(columns))
    return pd.DataFrame(
        {c.name: c.parsed[0] if c.is_numeric else [*map(c.cell, range(n_rows))] for c in columns}
    )


def _numbers_of(table: pd.DataFrame, length: int) -> pd.DataFrame:
    numbers = table.select_dtypes("number")
    if numbers.shape[1] > length:
        numbers = numbers.drop(columns=[name for name in numbers if _LABELS.search(name)])
    if numbers.shape[1] != length:
        raise DataError(
            f"The table has {numbers.shape[1]:,} columns of numbers, and the words have length "
            f"{length:,}. If one column is the label, head it “label”."
        )
    return numbers


def _labels(tensors: list[Tensor], tables: list[pd.DataFrame], n_rows: int) -> NDArray[Any]:
    lists = [one for one in tensors if _is_list(one)]
    if fitting := [one for one in lists if one.shape[0] == n_rows]:
        chosen = max(fitting, key=lambda one: (*_merit(one, _LABELS), one.is_whole or one.is_text))
        return chosen.read().ravel()
    for table in tables:
        names = [name for name in table if _LABELS.search(name)] or [*table][-1:]
        # A plain list may begin with a heading.
        has_heading = bool(names) and _LABELS.search(str(table[names[0]].iloc[0])) is not None
        if names and len(table) in (n_rows, n_rows + has_heading):
            return table[names[0]].to_numpy()[-n_rows:]
    counts = [one.shape[0] for one in lists] + [len(table) for table in tables if table.shape[1]]
    found = f"a list of {max(counts):,}" if counts else "none. Add them, or a file of them"
    raise DataError(f"The {n_rows:,} embeddings need as many labels, but there is {found}.")


def _places(labels: NDArray[Any], names: Sequence[str]) -> tuple[Ints, str]:
    """Networks number their classes from 0, so numbers are places unless they are all names."""
    numbers, distinct = pd.factorize(labels, use_na_sentinel=False)
    texts = [*map(name_of, distinct)]
    by_name = pd.Index(names).get_indexer(texts)
    by_place = pd.Index([*map(str, range(len(names)))]).get_indexer(texts)
    if (by_name >= 0).all():
        return by_name[numbers], "The labels are the classes' names."
    if (by_place >= 0).all():
        return by_place[numbers], "The labels number the words from 0."
    closer = by_name if (by_name >= 0).sum() >= (by_place >= 0).sum() else by_place
    unknown = listed(quoted(texts[at]) for at in np.flatnonzero(closer < 0))
    raise DataError(
        f"A label must be a class's name, or a number from 0 to {len(names) - 1:,}. These rows "
        f"also have {unknown}."
    )
