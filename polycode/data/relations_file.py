"""`read_relations`: a file that describes classes."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polycode.checks import listed
from polycode.data.errors import DataError
from polycode.data.hierarchy_file import hierarchy_of, paths_in
from polycode.data.name_list import read_names
from polycode.data.reading.column import TableColumn
from polycode.data.reading.files import FileSource, opened, plain_text, read_table
from polycode.data.reading.table import Format, Table
from polycode.names import name_of, one_spelling, quoted
from polycode.relations.class_relations import MOST_CLASSES, ClassRelations
from polycode.relations.sources import KINDS

_NAME_HEADINGS = ("class", "name", "label", "class name", "child")
_SENTENCE = re.compile(r"(.+?) (?:is|are) like (.+?)\.?", re.IGNORECASE)
_LARGEST_TEXT = 5_000_000


def read_relations(
    path: FileSource,
    kind: str | None = None,
    *,
    names: Any = None,
    classes: Collection[Any] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> ClassRelations:
    """Read what is known about the classes from a table, a hierarchy, or "X is like Y and Z".

    Parameters
    ----------
    path : path, bytes or open file
        In any format that `read_dataset` takes. A hierarchy may also be an outline, a list of
        paths, or pairs of a parent and a child, in either order.
    kind : {"attributes", "similarities", "distances", "hierarchy", "likes"}, optional
        By default it is worked out from the content.
    names : path, bytes, list or dict, optional
        The names of a hierarchy's numbered nodes, or of the rows of a bare matrix.
    classes : list, optional
        The data's classes. They help to find the column of names, and to tell a header from data.
    sheet, encoding
        As in `read_dataset`.

    Raises
    ------
    DataError
        A ValueError that names the cause.

    Examples
    --------
    >>> read_relations(b"class;legs;coat\\nhorse;4;plain\\nzebra;4;striped\\nhen;2;plain\\n")
    <ClassRelations of 3 classes: attributes>
    >>> read_relations(b"zebra is like horse and tiger")
    <ClassRelations of 1 class: likes>
    """
    if kind is not None and kind not in KINDS:
        raise DataError(f"The kind of relations must be one of {listed(KINDS)}; got {kind!r}.")
    known = {name_of(name) for name in classes}
    content = opened(path).content
    try:
        listed_names = {} if names is None else read_names(names, encoding)
        if text := plain_text(content, encoding, _LARGEST_TEXT):
            if kind in (None, "likes") and (likes := likes_in_sentences(text, known)):
                return ClassRelations.from_likes(likes)
            lines = text.splitlines() if kind in (None, "hierarchy") else []
            # A bare matrix has a line for each name, and a tree has one fewer.
            is_meant = bool(kind) or 0 < len(listed_names) != len(lines)
            if paths := paths_in(lines, is_meant=is_meant, known=known):
                return hierarchy_of(paths, listed_names, known)
        form = Format(sheet=sheet, encoding=encoding)
        if listed_names:
            return _of_bare_matrix(read_table(content, form), listed_names, kind, known)
        table = read_table(content, replace(form, header=True))
        if _header_is_data(table, known):
            table = read_table(content, replace(form, header=False))
        return _relations(table, kind, known)
    except ValueError as error:
        raise DataError(str(error)) from error


def likes_in_sentences(text: str, known: Collection[str]) -> dict[str, list[str]]:
    """Empty unless half of the lines are such sentences."""
    lines = dict(enumerate(map(str.strip, text.splitlines()), start=1))
    lines = {number: line for number, line in lines.items() if line and not line.startswith("#")}
    matches = [_SENTENCE.fullmatch(" ".join(line.split())) for line in lines.values()]
    if 2 * sum(map(bool, matches)) < len(lines):
        return {}
    likes: dict[str, list[str]] = {}
    for (number, line), match in zip(lines.items(), matches, strict=True):
        if not match:
            raise DataError(
                f"Line {number} should read “X is like Y and Z”, but is {quoted(line)}."
            )
        likes.setdefault(name_of(match[1]), []).extend(names_in(match[2], known))
    return likes


def names_in(text: str, known: Collection[str]) -> list[str]:
    """A list such as "a, b and c". A known name is kept whole, even with a comma or "and" in it."""
    pieces, names = re.split(r"(\s*[,;|]\s*(?:and\s+)?|\s+and\s+)", text.strip()), []
    while pieces:
        ends = range(len(pieces), 0, -2) if len(pieces) < 200 else ()
        end = next((end for end in ends if name_of("".join(pieces[:end])) in known), 1)
        names.append(name_of("".join(pieces[:end])))
        pieces = pieces[end + 1 :]
    return [name for name in names if name]


def _of_bare_matrix(
    table: Table, listed_names: dict[str, str], kind: str | None, known: set[str]
) -> ClassRelations:
    """The data may call their classes by the list's ids."""
    by_id = len(known & listed_names.keys()) > len(known & {*listed_names.values()})
    names = list(listed_names if by_id else listed_names.values())
    frame = _frame(table.columns)
    if len(names) not in frame.shape:
        raise DataError(
            f"The list has {len(names):,} names, but the matrix has {len(frame):,} rows and "
            f"{frame.shape[1]:,} columns."
        )
    frame = (frame if len(frame) == len(names) else frame.T).set_axis(names)
    is_symmetric = frame.shape[1] == len(names) and np.array_equal(frame, frame.T)
    if kind in ("similarities", "distances") or (not kind and is_symmetric):
        return _pairs(frame.set_axis(names, axis=1), kind, "")
    if kind == "hierarchy":
        return ClassRelations.from_hierarchy(frame)
    return ClassRelations.from_attributes(frame)


def _header_is_data(table: Table, known: set[str]) -> bool:
    first, *others = table.columns
    if first.name.casefold() in _NAME_HEADINGS or not others:
        return False
    if first.name in known:
        return not (first.is_numeric and len(known & {*table.names}) > 1 and not first.is_whole)
    headings = [re.sub(r" \(\d+\)$", "", column.name) for column in others]
    if len({*headings} & {*first.text}) > 1 or first.name == "column 1":
        return False
    return all(
        re.fullmatch(r"[-+\d.,eE]+", heading) or heading in column.text.categories
        for heading, column in zip(headings, others, strict=True)
    )


def _relations(table: Table, kind: str | None, known: set[str]) -> ClassRelations:
    if len(table.columns) < 2:
        raise DataError(
            "The relations have only one column. They need the class names, and beside them what "
            "is known about each class."
        )
    if len(table.columns) > 3 and all(one.is_numeric for one in table.columns):
        first = table.columns[0]
        if first.n_distinct < len(first) or not first.is_whole:
            raise DataError(
                "The relations are only numbers, with no names for the classes. Give their list "
                "of names too."
            )
    name_column = _name_column(table, known)
    names = list(name_column.text)
    # Spreadsheets and pandas write row numbers before the names.
    others = [
        column
        for place, column in enumerate(table.columns)
        if column is not name_column and not (place == 0 and _counts_rows(column))
    ]
    # A table of attributes may have such a column too.
    listing = [column for column in others if kind == "likes" or _lists_likes(column)]
    likes: dict[str, list[str]] = {}
    for name, *cells in zip(names, *(column.text for column in listing), strict=True):
        if liked := [one for cell in cells for one in names_in(cell, known | {*names})]:
            likes.setdefault(name, []).extend(liked)
    others = [column for column in others if column not in listing and any(column.text.categories)]
    if not likes and not others:
        raise DataError("The relations have only the classes' names, and nothing about them.")
    said = ClassRelations.from_likes(likes) if likes else ClassRelations()
    return _from_columns(name_column, others, kind, known) + said if others else said


def _from_columns(
    name_column: TableColumn, others: list[TableColumn], kind: str | None, known: set[str]
) -> ClassRelations:
    names = list(name_column.text)
    headings, are_numbers = [one.name for one in others], [one.is_numeric for one in others]
    is_paired = len(others) == 2 and are_numbers[1] and _are_classes(others[0].text, names, known)
    is_long = kind or len({*names}) < len(names) or not are_numbers[0]
    if is_paired and is_long and kind != "attributes":
        return _pairs(_spread(names, *others), kind, headings[1])
    if len(names) > MOST_CLASSES:
        raise DataError(
            f"Relations have a row for each class, up to {MOST_CLASSES:,}. This file has "
            f"{len(names):,} rows."
        )
    parents = [column for column in others if column.name.casefold() == "parent"]
    if kind == "hierarchy" or (not kind and (parents or (len(others) == 1 and not are_numbers[0]))):
        groups = {column.name: column.as_categories().tolist() for column in parents or others}
        hierarchy = ClassRelations.from_hierarchy(pd.DataFrame(groups, index=names))
        if kind or not (rest := [one for one in others if one.name not in groups]):
            return hierarchy
        attributes = _frame(rest, names).loc[hierarchy.classes]
        return hierarchy + ClassRelations.from_attributes(attributes)
    frame = _frame(others, names)
    spelling = one_spelling(headings, [*names, *known])
    is_square = _are_classes([spelling[heading] for heading in headings], names, known)
    if kind in ("similarities", "distances") or (not kind and is_square):
        texts = (one.name for one in others if not one.is_numeric)
        notes = [heading for heading in texts if spelling[heading] not in names]
        return _pairs(frame.drop(columns=notes).rename(columns=spelling), kind, name_column.name)
    return ClassRelations.from_attributes(frame)


def _name_column(table: Table, known: set[str]) -> TableColumn:
    def merit(column: TableColumn) -> tuple[bool, int]:
        is_named = column.name.casefold() in _NAME_HEADINGS
        return is_named, 0 if column.is_numeric else len(known & {*column.text.categories})

    first = table.columns[0]
    if first.name.casefold() in _NAME_HEADINGS or len(known & {*first.text.categories}) > 1:
        return first
    return max(table.columns, key=merit)


def _counts_rows(column: TableColumn) -> bool:
    return column.is_whole and bool(np.all(np.diff(column.as_numbers()) == 1))


def _lists_likes(column: TableColumn) -> bool:
    return bool(re.fullmatch(r"(?i)(is.)?(likes?|similar(.to)?).?\(?\d*\)?", column.name))


def _are_classes(found: Any, names: list[str], known: set[str]) -> bool:
    return len({*found} & {*names, *known}) > len({*found}) / 2


def _frame(columns: Sequence[TableColumn], names: list[str] | None = None) -> pd.DataFrame:
    return pd.DataFrame({column.name: _cells(column) for column in columns}, names)


def _cells(column: TableColumn) -> list[Any]:
    """A stray word among numbers stays, so that it is refused by name and not taken for a gap."""
    values, odd = column.parsed
    if odd.any() and not column.is_numeric:
        return column.as_categories().tolist()
    return [column.cell(row) if odd[row] else value for row, value in enumerate(values.tolist())]


def _spread(names: list[str], partners: TableColumn, values: TableColumn) -> pd.DataFrame:
    """From a line for each pair to a square table."""
    entries = pd.Series(_cells(values), pd.MultiIndex.from_arrays([names, list(partners.text)]))
    if (twice := entries.index.duplicated()).any():
        first, second = map(quoted, entries.index[twice][0])
        raise DataError(f"The pair {first} and {second} is listed more than once.")
    if len({*names, *partners.text.categories}) > MOST_CLASSES:
        raise DataError(f"Relations may describe up to {MOST_CLASSES:,} classes.")
    return entries.unstack()


def _pairs(frame: pd.DataFrame, kind: str | None, heading: str) -> ClassRelations:
    """A class is nearest to itself, so the diagonal shows which way the numbers run."""
    if kind is None and (hint := re.search("(?i)(dist|dissim)|simil|correl", heading)):
        kind = "distances" if hint[1] else "similarities"
    if kind is None:
        numbers = frame.apply(pd.to_numeric, errors="coerce")
        own = np.array([numbers.at[n, n] for n in numbers.index.unique() if n in numbers]).ravel()
        own = own[~np.isnan(own)]
        values = numbers.to_numpy()[numbers.notna().to_numpy()]
        if len(own) and np.all(own > 0):
            kind = "similarities"
        # A table of 0 and 1 with an empty diagonal may well mark the pairs that are alike.
        elif len(own) and np.all(own == 0) and np.sum(values <= 0) < len(own) + len(values) / 10:
            kind = "distances"
        else:
            raise DataError(
                "This table compares pairs of classes, but does not show whether a large number "
                "means alike or far apart. Set its kind to similarities or to distances."
            )
    if kind == "distances":
        return ClassRelations.from_distances(frame)
    return ClassRelations.from_similarity(frame)
