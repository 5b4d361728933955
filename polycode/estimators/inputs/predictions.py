"""Another model's predictions, checked against the true labels; and its code."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from polycode.arrays import Floats, Ints, dense, row_blocks
from polycode.checks import listed
from polycode.codes.predictions import MOST_KEPT, Predictions
from polycode.estimators.inputs.rows import numbered_labels
from polycode.names import name_of, quoted
from polycode.tables import as_pandas, indexed_by_name

MOST_CLASSES, LONGEST_WORD = 2000, 16_384


def checked_models(
    y_true: Any, predicted: list[Any], classes: Any
) -> tuple[NDArray[Any], list[Predictions]]:
    """The classes, and each model's predictions in their terms."""
    found = [checked_predictions(y_true, one, classes) for one in predicted]
    if all(np.array_equal(names, found[0][0]) for names, _ in found):
        return found[0][0], [predictions for _, predictions in found]
    # One model may predict a class that the other never does, or have its columns in another order.
    spelling = {name_of(name): name for names, _ in found for name in names.tolist()}
    joined = checked_classes(np.array([*spelling.values()], dtype=object))
    renumbered = []
    for names, one in found:
        places = _places(names, joined, "predicted")
        renumbered.append(
            replace(one, n_classes=len(joined), labels=places[one.labels], top=places[one.top])
        )
    return joined, renumbered


def checked_code(code: Any, classes: Any) -> tuple[NDArray[Any], Floats]:
    code = indexed_by_name(as_pandas(code))
    if np.ndim(code) != 2 or not 0 < np.shape(code)[1] <= LONGEST_WORD:
        raise ValueError(
            f"A code needs a word in each row, of length 1 to {LONGEST_WORD:,}; its shape is "
            f"{np.shape(code)}."
        )
    if classes is None:
        classes = code.index if isinstance(code, pd.DataFrame) else range(len(code))
    names, words = checked_classes(classes), _numbers(np.asarray(code), slice(None)).astype(float)
    if len(names) != len(words):
        turned = " Is the code on its side?" if len(names) == words.shape[1] else ""
        raise ValueError(f"There are {len(names):,} classes, but {len(words):,} words.{turned}")
    if not (is_known := np.isfinite(words).all(axis=1)).all():
        raise ValueError(f"The word of {quoted(names[is_known.argmin()])} has NaN or infinity.")
    return names, words


def checked_predictions(
    y_true: Any, predicted: Any, classes: Any
) -> tuple[NDArray[Any], Predictions]:
    """The classes, and the predictions in their terms."""
    y, predicted = _labels(y_true, "y_true"), as_pandas(predicted)
    values = predicted if scipy.sparse.issparse(predicted) else np.asarray(predicted)
    values = values[:, 0] if values.ndim == 2 and values.shape[1] == 1 else values
    if values.ndim not in (1, 2) or values.shape[0] != len(y):
        raise ValueError(
            f"predicted must have a label or a row of scores for each of the {len(y):,} labels; "
            f"its shape is {values.shape}."
        )
    if values.ndim == 1 and values.dtype.kind == "f" and np.any(values % 1 > 0):
        # The probability of the second of two classes.
        values = np.c_[1 - values, values]
    if values.ndim == 1:
        return _of_labels(y, _labels(values, "predicted"), classes)
    if isinstance(predicted, pd.DataFrame) and not isinstance(predicted.columns, pd.RangeIndex):
        if classes is not None and {*map(name_of, classes)} == {*map(name_of, predicted.columns)}:
            places = _places(np.asarray(classes), predicted.columns.to_numpy(), "classes")
            values = values[:, places]
        elif classes is None:
            classes = predicted.columns
    names = checked_classes(_usual_classes(y, values.shape[1]) if classes is None else classes)
    if len(names) != values.shape[1]:
        raise ValueError(
            f"There are {len(names):,} classes, but {values.shape[1]:,} columns of scores."
        )
    return names, top_classes(values, _places(y, names, "y_true"))


def checked_classes(classes: Any) -> NDArray[Any]:
    names = _labels(classes, "classes")
    if not 2 <= len(names) <= MOST_CLASSES:
        raise ValueError(f"A map takes from 2 to {MOST_CLASSES:,} classes; got {len(names):,}.")
    if (twice := pd.Index(map(name_of, names)).duplicated()).any():
        raise ValueError(f"More than one class is called {quoted(names[twice][0])}.")
    return names


def top_classes(values: Any, labels: Ints) -> Predictions:
    """A block at a time, so that a large table is never copied."""
    (n_rows, k), count = values.shape, min(values.shape[1], MOST_KEPT)
    blocks = row_blocks(n_rows, 2**20 // k + 1)
    total = _usual_total(values, blocks)
    top, chances, own = np.zeros((n_rows, count), int), np.zeros((n_rows, count)), np.zeros(n_rows)
    for block in blocks:
        table = _numbers(values, block)
        table = (
            table / table.sum(axis=1, keepdims=True) if total else scipy.special.softmax(table, 1)
        )
        best = np.sort(np.argpartition(table, k - count, axis=1)[:, k - count :], axis=1)
        # A tie goes to the first class, as with argmax.
        best[:, 0] = np.where(
            (best == (first := table.argmax(axis=1))[:, None]).any(axis=1), best[:, 0], first
        )
        found = np.take_along_axis(table, best, axis=1)
        order = np.argsort(-found, axis=1, kind="stable")
        top[block], chances[block] = (np.take_along_axis(one, order, 1) for one in (best, found))
        own[block] = table[np.arange(len(table)), labels[block]]
    return Predictions(k, labels, top, chances, own)


def _usual_total(values: Any, blocks: list[slice]) -> float:
    """1 for probabilities, 100 for percentages, and 0 for logits."""
    least, most, totals = np.inf, -np.inf, []
    for block in blocks:
        table = _numbers(values, block)
        if not (is_known := np.isfinite(table.max(axis=1))).all():
            row = block.start + int(is_known.argmin())
            raise ValueError(f"The scores of row {row + 1:,} have a gap, NaN or infinity.")
        least, most = min(least, table.min()), max(most, table.max())
        totals.append(table.sum(axis=1))
    sums = np.concatenate(totals)
    total = 100.0 if abs(np.median(sums) - 100) < 1 else 1.0
    if least < 0 or (most > 1.001 * total and abs(np.median(sums) - total) > 0.01 * total):
        return 0.0
    # Rounding loses more, the more classes there are.
    if (is_off := np.abs(sums / total - 1) > min(0.011 * values.shape[1] ** 0.5, 0.2)).any():
        raise ValueError(
            f"The probabilities of row {is_off.argmax() + 1:,} add up to {sums[is_off][0]:.3g}, "
            f"and {is_off.sum():,} of the {len(sums):,} rows miss {total:g}. Is the column of a "
            "class lacking?"
        )
    return total


def _numbers(values: Any, block: slice) -> Floats:
    try:
        table = dense(values[block])
        return table if table.dtype in (np.float32, np.float64) else table.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The scores must be numbers: {error}.") from error


def _labels(given: Any, name: str) -> NDArray[Any]:
    labels = np.asarray(as_pandas(given))
    labels = labels[:, 0] if labels.ndim == 2 and labels.shape[1] == 1 else labels
    if labels.ndim != 1 or not len(labels):
        raise ValueError(f"{name} must be a list of labels; its shape is {labels.shape}.")
    if (gaps := pd.isna(labels)).any():
        raise ValueError(f"{name} has a gap or NaN, first in row {gaps.argmax() + 1:,}.")
    return labels


def _usual_classes(y: NDArray[Any], k: int) -> NDArray[Any]:
    """As scikit-learn sorts them, or else as a network numbers them."""
    if len(found := numbered_labels(y)[0]) == k:
        return found
    if found.dtype.kind in "iu" and found.min() >= 0 and found.max() < k:
        return np.arange(k)
    raise ValueError(
        f"y_true has {len(found):,} classes, and the scores have {k:,} columns. Name the columns "
        "with classes=."
    )


def _of_labels(
    y: NDArray[Any], best: NDArray[Any], classes: Any
) -> tuple[NDArray[Any], Predictions]:
    if classes is None:
        spelling = {name_of(one): one for side in (best, y) for one in pd.unique(side)}
        if len(spelling) == len(pd.unique(y)) + len(pd.unique(best)):
            raise ValueError(
                f"No predicted class is among the labels. Those are {_some(y)}, and the "
                f"predictions are {_some(best)}."
            )
        is_alike = y.dtype.kind == best.dtype.kind
        classes = numbered_labels(np.array([*spelling.values()], None if is_alike else object))[0]
    names = checked_classes(classes)
    labels, winners = _places(y, names, "y_true"), _places(best, names, "predicted")
    ones = np.ones((len(y), 1))
    return names, Predictions(len(names), labels, winners[:, None], ones, 1.0 * (labels == winners))


def _places(labels: NDArray[Any], classes: NDArray[Any], name: str) -> Ints:
    """By name. Whole numbers that name no class are places in the list of classes."""
    numbers, distinct = pd.factorize(labels)
    places = pd.Index(map(name_of, classes)).get_indexer([*map(name_of, distinct)])
    if (places < 0).all() and distinct.dtype.kind in "iu":
        places = np.where((distinct >= 0) & (distinct < len(classes)), distinct, -1)
    if (places < 0).any():
        raise ValueError(
            f"{name} has {_some(distinct[places < 0])}, but the classes are {_some(classes)}."
        )
    return places[numbers]


def _some(labels: NDArray[Any]) -> str:
    return listed(map(quoted, pd.unique(labels)), 4)
