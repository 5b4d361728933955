"""A user's X and y as a scene's rows, with all that is needed to answer in their own terms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polycode.arrays import Floats, Ints
from polycode.data.errors import DataError
from polycode.datasets.labelled_rows import MAX_SCENE_CLASSES, LabelledRows, every_fourth
from polycode.estimators.encoder import TableEncoder
from polycode.estimators.inputs.grades import column_names
from polycode.estimators.inputs.rows import numbered_labels
from polycode.estimators.runtime.warnings import warn
from polycode.names import in_natural_order
from polycode.plot.fitted import checked_table, class_names, grades_in
from polycode.scenes.from_table import class_names_to_show, feature_names_to_show, most_rows
from polycode.solver.graded import pair_counts
from polycode.tables import as_pandas


@dataclass(frozen=True, eq=False)
class GivenData:
    """`classes` are the user's own labels, in the order of the rows' names.

    `column_order` puts them back in the order of y's columns, if it has grades. If the table
    `is_numeric`, the `encoder` leaves it as it is.
    """

    rows: LabelledRows
    classes: NDArray[Any]
    column_order: Ints
    encoder: TableEncoder
    is_numeric: bool

    @classmethod
    def of(cls, X: Any, y: Any, seed: int) -> GivenData:
        X = checked_table(X)
        table = pd.DataFrame(X)
        classes, labels, grades = _targets(as_pandas(y), len(X))
        # The app gives out its colours in this order.
        texts = class_names(classes)
        columns = np.array([*map(texts.index, in_natural_order(texts))])
        classes, column_order = classes[columns], np.argsort(columns)
        labels = np.where(labels >= 0, column_order[labels], -1)
        grades = None if grades is None else grades[:, columns]

        order = np.random.default_rng(seed).permutation(np.flatnonzero(labels >= 0))
        held_out = np.zeros(len(X), dtype=bool)
        held_out[order] = every_fourth(labels[order])
        training = order[~held_out[order]]
        targets = labels if grades is None else grades
        encoder = TableEncoder().fit(table.iloc[training], targets[training])
        features = feature_names_to_show(encoder)

        # The first row of each class is always kept, and is a training row.
        firsts = order[np.unique(labels[order], return_index=True)[1]]
        kept = np.union1d(order[: most_rows(len(features), grades)], firsts)
        if len(kept) < len(order):
            warn(f"The stage shows and fits only {len(kept):,} of the {len(order):,} rows.")
        names = class_names_to_show(class_names(classes))
        rows = LabelledRows(
            encoder.transform(table.iloc[kept]),
            labels[kept],
            held_out[kept],
            features,
            names,
            tuple(range(len(names))),
            None if grades is None else grades[kept],
        )
        is_numeric = all(dtype.kind in "iuf" for dtype in table.dtypes) and table.notna().all(
            axis=None
        )
        return cls(rows, classes, column_order, encoder, bool(is_numeric))

    def classes_of(self, rows: LabelledRows) -> NDArray[Any]:
        """The user's labels, unless a class was renamed or added. Then they are all text."""
        own = dict(zip(self.rows.class_names, self.classes, strict=True))
        if all(name in own for name in rows.class_names):
            return self.classes[[*map(self.rows.class_names.index, rows.class_names)]]
        return np.array([str(own.get(name, name)) for name in rows.class_names])


def _targets(y: Any, n_rows: int) -> tuple[NDArray[Any], Ints, Floats | None]:
    """The classes, each row's best class or -1, and any grades."""
    if (grades := grades_in(y, n_rows)) is not None:
        names = column_names(y)
        classes = np.arange(grades.shape[1]) if names is None else names
    elif pd.isna(given := np.ravel(np.asarray(y))).any():
        raise ValueError("y has gaps. Leave out the rows that have no class.")
    else:
        classes, labels = numbered_labels(given)
    if not 2 <= len(classes) <= MAX_SCENE_CLASSES:
        raise DataError(
            f"The stage shows from 2 to {MAX_SCENE_CLASSES} classes, and y has {len(classes):,}."
        )
    if grades is None:
        return classes, labels, None
    if not (is_ordered := pair_counts(grades) > 0).any():
        raise DataError("No row has two different grades, so there is no order to learn.")
    if not is_ordered.all():
        warn(f"{np.sum(~is_ordered):,} rows have no two different grades, and were left out.")
    return classes, np.where(is_ordered, np.nan_to_num(grades).argmax(axis=1), -1), grades
