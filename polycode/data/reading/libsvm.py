"""The libsvm format: a label, then index:value for each feature that is not zero."""

from __future__ import annotations

import io
import re

import numpy as np
import pyarrow as pa

from polycode.arrays import stays_sparse
from polycode.data.errors import DataError, Note
from polycode.data.reading.column import TableColumn
from polycode.data.reading.limits import MAX_SPARSE_COLUMNS, require_shape
from polycode.data.reading.table import Format, Table
from polycode.names import quoted

_NUMBER = rb"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
_LINE = re.compile(
    rb"\s*+([^\s:]++(?=\s|$))?+(?:\s*+qid:\d++)?+((?:\s*+\d{1,9}+:(?:%s|nan))*+)\s*+" % _NUMBER
)


def is_libsvm(text: bytes) -> bool:
    lines = [line.partition(b"#")[0].split() for line in text[:200_000].splitlines()[:50]]
    pairs = [
        re.fullmatch(rb"(\d+|qid):%s" % _NUMBER, field) for line in lines for field in line[1:20]
    ]
    # A column of clock times, such as 10:30, has the same shape.
    times = all(pair and re.fullmatch(rb"\d\d?:[0-5]\d", pair[0]) for pair in pairs)
    one_each = all(len(line) <= 2 for line in lines)
    return sum(map(bool, pairs)) > 0.8 * len(pairs) and not (times and one_each)


def read_libsvm(text: bytes, form: Format) -> Table:
    """scikit-learn parses the features. It would turn labels into floats, and names no line."""
    from sklearn.datasets import load_svmlight_file

    labels, lines, features = [], [], io.BytesIO()
    for number, raw in enumerate(io.BytesIO(text), start=1):
        if not (line := raw.partition(b"#")[0].strip()):
            continue
        if not (match := _LINE.fullmatch(line)):
            shown = quoted(line.decode(errors="replace"))
            raise DataError(f"Line {number} is not a label followed by index:value pairs: {shown}.")
        labels.append((match[1] or b"").decode(errors="replace"))
        lines.append(number)
        features.write(b"0 %s\n" % match[2].strip())
        if number % 100_000 == 0:
            require_shape(len(lines), 1)
    features.seek(0)
    try:
        X = load_svmlight_file(features, zero_based=True)[0]
    except ValueError as error:
        raise _out_of_order(features, lines) from error
    require_shape(len(lines), 1)
    if X.shape[1] > MAX_SPARSE_COLUMNS:
        raise DataError(f"This file has an index past the limit of {MAX_SPARSE_COLUMNS:,}.")
    targets = _label_columns(labels, any(name.startswith("label ") for name in form.expected))
    note = Note("This is the libsvm format, in which a feature that is left out is 0.")
    places, why = tuple(range(len(targets))), "the libsvm format puts labels first"
    table = Table((*targets,), np.array(lines), True, (note,), places, why, True, sparse=X)
    # For a second file, the first one decides.
    return table if form.is_second or stays_sparse(X) else table.spelled_out()


def _label_columns(labels: list[str], as_sets: bool) -> list[TableColumn]:
    if not (as_sets or any("," in label for label in labels)):
        return [TableColumn("label", pa.chunked_array([labels], pa.string()))]
    sets = [set(filter(None, label.split(","))) for label in labels]
    names = sorted(set().union(*sets), key=lambda name: (len(name), name))
    require_shape(len(labels), len(names))
    marks = np.zeros((len(labels), len(names)), order="F")
    place = {name: column for column, name in enumerate(names)}
    for row, own in enumerate(sets):
        marks[row, [place[name] for name in own]] = 1
    return [TableColumn(f"label {name}", marks[:, column]) for name, column in place.items()]


def _out_of_order(features: io.BytesIO, lines: list[int]) -> DataError:
    features.seek(0)
    for number, line in zip(lines, features, strict=True):
        if (np.diff([int(index) for index in re.findall(rb"(\d+):", line)]) <= 0).any():
            return DataError(f"The indices on line {number} must rise from left to right.")
    return DataError("This libsvm file has a value that is not a number.")
