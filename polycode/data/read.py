"""`read_dataset`."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from polycode.data.dataset import Choices, Dataset, interpret
from polycode.data.errors import DataError
from polycode.data.reading.files import FileSource, read_table
from polycode.data.reading.table import ColumnName, Format


def read_dataset(
    path: FileSource,
    label: ColumnName | Sequence[ColumnName] | None = None,
    *,
    roles: Mapping[Any, str] | None = None,
    task: str | None = None,
    merge: Mapping[str, str] | None = None,
    no_label: Collection[str] | None = None,
    independent: bool = False,
    like: Any = None,
    match: Mapping[str, ColumnName] | None = None,
    member: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read a table, and work out its label and features. Every argument overrides one guess.

    It reads delimited text, ARFF, libsvm, Parquet and workbooks, also inside gzip, bzip2, xz or
    zip. Look at the result's `warnings`: they say where the file could be read in another way.

    Parameters
    ----------
    path : path, bytes or open file
    label : name or position, or a list of them
        Positions count from 0, or back from -1. Several columns are for a ranker. With no header,
        the names are "column 1", "column 2" and so on.
    roles : dict
        From a column to "numeric", "categorical", "identifier", "ignored" or "label". Rows are
        held out by a "group", such as a patient, by "time", or as a "split" says.
    task : {"classes", "labels", "grades", "ranks"}
        What the label columns hold.
    merge : dict
        From a class name to the name that replaces it.
    no_label : list of str
        Class names that mean a missing label. By default "?", and among numbers also NA and the
        like. Rows with no label are left out.
    independent : bool
        Take every row for a new one: look for no group, split, runs or copies.
    like : Dataset or fitted model
        Read new rows for it: the same columns with the same roles. Labels are then optional.
    match : dict
        With `like`: from a column of the first file to its name or position in this one. The
        result's own `match` shows what was taken for what.
    member, sheet : str
        The file to take from a zip archive, and the sheet of a workbook.
    encoding, separator, header, decimal
        Of delimited text: such as "cp1250", ";", True and ",". The separator " " is any run of
        spaces or tabs.

    Returns
    -------
    Dataset
        With `X`, a DataFrame of the features in use, `y` and `groups`.

    Raises
    ------
    DataError
        A ValueError that names the cause, and the line where there is one.

    Examples
    --------
    >>> data = read_dataset(b"id;width;kind\\n1;1,5;NA\\n2;2,5;EU\\n3;;EU\\n4;0,5;NA\\n")
    >>> data.X["width"].tolist(), data.y.tolist()
    ([1.5, 2.5, nan, 0.5], ['NA', 'EU', 'EU', 'NA'])
    >>> print(data.columns["id"].role)
    identifier
    """
    form = Format(member, sheet, encoding, separator, header, decimal)
    if like is not None:
        from polycode.data.matching import matched, read_second

        if roles or task or merge or no_label or label is not None:
            raise DataError("With like=, the label and the roles are those of the first file.")
        return matched(read_second(path, form, like), like, match=match)
    if match:
        raise DataError("match= pairs this file's columns with another's, so it needs like=.")
    no_label = [no_label] if isinstance(no_label, str) else no_label
    choices = Choices(label, roles or {}, task, merge or {}, no_label, independent)
    return interpret(read_table(path, form), choices)
