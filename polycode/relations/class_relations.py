"""ClassRelations."""

from __future__ import annotations

import math
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from polycode.arrays import Floats
from polycode.checks import listed
from polycode.names import name_of, one_spelling, quoted
from polycode.relations.sources import (
    Attributes,
    Cell,
    Description,
    Distances,
    Hierarchy,
    Likes,
    Similarities,
)
from polycode.tables import as_pandas, indexed_by_name

MOST_CLASSES, _MOST_CELLS = 2000, 5_000_000
_FLAGS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


@dataclass(frozen=True, eq=False, repr=False)
class ClassRelations:
    """What is known about the classes, apart from their rows. Everything goes by class name.

    Make one with a `from_` method or with `read_relations`, and combine several with `+`. A class
    in the data needs no description. A described class needs no rows, and can still be predicted.

    Parameters
    ----------
    descriptions : tuple
        The tables that it holds. The `from_` methods make them.

    Examples
    --------
    >>> legs = pd.DataFrame({"legs": [4, 4, 2]}, index=["horse", "zebra", "hen"])
    >>> ClassRelations.from_attributes(legs) + ClassRelations.from_likes({"duck": "hen"})
    <ClassRelations of 4 classes: attributes and likes>
    """

    descriptions: tuple[Description, ...] = ()

    @classmethod
    def from_attributes(cls, table: Any) -> Self:
        """Classes with similar attributes are alike.

        Parameters
        ----------
        table : DataFrame indexed by class name, or dict of dicts
            Its columns may hold numbers, flags or text categories, with gaps. Units do not matter.
        """
        rows, columns, cells = _parts(table)
        if cells.dtype == float:
            return cls((Attributes(rows, columns, cells),))
        by_column = [
            _attribute_cells(name, rows, column)
            for name, column in zip(columns, cells.T, strict=True)
        ]
        return cls((Attributes.of(rows, columns, [*zip(*by_column, strict=True)]),))

    @classmethod
    def from_similarity(cls, table: Any) -> Self:
        """Larger numbers mean more alike.

        Parameters
        ----------
        table : DataFrame with class names as its index and as its columns, or dict of dicts
            One triangle is enough. A gap is filled by way of the other classes.
        """
        similarities = Similarities(*_pair_parts(table))
        is_own, is_given = similarities.is_own, similarities.is_given
        if (is_own & is_given).any() and np.array_equal(
            similarities.values == 0, is_own & is_given
        ):
            message = "Only the diagonal is 0. If these numbers are distances, use from_distances."
            warnings.warn(message, stacklevel=2)
        return cls((similarities,))

    @classmethod
    def from_distances(cls, table: Any) -> Self:
        """Smaller numbers mean more alike.

        Parameters
        ----------
        table : DataFrame or dict of dicts
            As for `from_similarity`.
        """
        distances = Distances(*_pair_parts(table))
        is_odd = (distances.values < 0) | (distances.is_own & (distances.values > 1e-6))
        if is_odd.any():
            row, column = np.unravel_index(is_odd.argmax(), is_odd.shape)
            pair = " to ".join(map(quoted, [distances.rows[row], distances.columns[column]]))
            raise ValueError(
                f"The distance from {pair} is {distances.values[row, column]:g}. Are these numbers "
                "similarities?"
            )
        return cls((distances,))

    @classmethod
    def from_hierarchy(cls, table: Any) -> Self:
        """Classes in the same group are alike, and more so the smaller the group is.

        Parameters
        ----------
        table : DataFrame or Series indexed by class name, or dict
            One column names each row's group, which may have a row of its own, or gives a path
            such as "animal > bird". Several columns are levels, such as family and genus. A dict
            leads from a name to its group, or from a group to the list of its members.
        """
        if isinstance(table, Mapping):
            pairs = [
                pair
                for key, value in table.items()
                for pair in ([(one, key) for one in value] if _is_list(value) else [(key, value)])
            ]
            table = pd.Series([group for _, group in pairs], [name for name, _ in pairs], object)
        rows, columns, cells = _parts(table)
        groups = tuple(tuple(None if _is_gap(c) else name_of(c) for c in row) for row in cells)
        spelling = one_spelling((cell for row in groups for cell in row if cell), rows)
        groups = tuple(tuple(cell and spelling[cell] for cell in row) for row in groups)
        hierarchy = Hierarchy.of(rows, columns, groups)
        if all(len(path) == 1 for path in hierarchy.paths.values()):
            raise ValueError("The hierarchy puts no class in any group.")
        return cls((hierarchy,))

    @classmethod
    def from_likes(cls, likes: Mapping[Any, Any]) -> Self:
        """Say that X is like Y and Z, as {"X": ["Y", "Z"]}.

        Parameters
        ----------
        likes : dict
            From a class to another, to a list of others, or to a dict of others and their weights.
        """
        table = {}
        for name, others in likes.items():
            if not isinstance(others, Mapping):
                others = dict.fromkeys(others if _is_list(others) else [others], 1.0)
            table[name] = {name_of(other): weight for other, weight in others.items()}
            weights = [_number(weight) for weight in others.values()]
            if name_of(name) in table[name] or not weights or not all(w and w > 0 for w in weights):
                raise ValueError(
                    f"{quoted(name_of(name))} must be like at least one other class, "
                    "and not like itself. Any weights must be above 0."
                )
        return cls((Likes(*_pair_parts(table)),))

    @property
    def classes(self) -> list[str]:
        """The names of the described classes."""
        return list(dict.fromkeys(name for one in self.descriptions for name in one.classes))

    def similarity(self) -> pd.DataFrame:
        """How the relations were understood, as a table by class name.

        1 means that two classes are described just alike, and 0 that nothing relates them.

        Examples
        --------
        >>> groups = ClassRelations.from_hierarchy({"pets": ["cat", "dog"], "birds": ["hen"]})
        >>> groups.similarity().round(1).loc["cat"].to_dict()
        {'cat': 1.0, 'dog': 1.0, 'hen': 0.3}
        """
        from polycode.relations.prior import CodePrior

        liked = [name for one in self.descriptions if isinstance(one, Likes) for name in one.names]
        names = list(dict.fromkeys(self.classes + liked))
        return pd.DataFrame(CodePrior(self, names).similarity(), names, names, copy=False)

    def __add__(self, other: ClassRelations) -> ClassRelations:
        if not isinstance(other, ClassRelations):
            return NotImplemented
        tables = list(self.descriptions)
        for more in other.descriptions:
            place = next((n for n, table in enumerate(tables) if more.continues(table)), None)
            if place is None:
                tables.append(more)
            else:
                tables[place] = tables[place].extended(more)
        return ClassRelations(tuple(tables))

    def __repr__(self) -> str:
        kinds = listed(dict.fromkeys(one.kind for one in self.descriptions))
        count = "1 class" if len(self.classes) == 1 else f"{len(self.classes)} classes"
        return f"<ClassRelations of {count}: {kinds or 'none'}>"

    def __sklearn_clone__(self) -> Self:
        return self


def _parts(table: Any) -> tuple[tuple[str, ...], tuple[str, ...], Any]:
    """The names of its rows and of its columns, and its cells."""
    if (converted := as_pandas(table)) is not table:
        table = indexed_by_name(converted)
    if isinstance(table, Mapping):
        table = pd.DataFrame(list(table.values()), index=list(table))
    if isinstance(table, pd.Series):
        table = table.to_frame()
    if not isinstance(table, pd.DataFrame):
        raise ValueError(
            "Relations go by class name, so give a DataFrame with the names as its index; got a "
            f"{type(table).__name__}."
        )
    if table.empty:
        raise ValueError("The table of relations has no rows, or no column beside the names.")
    if len(table) > MOST_CLASSES or table.size > _MOST_CELLS:
        raise ValueError(
            f"Relations may describe up to {MOST_CLASSES:,} classes, in up to {_MOST_CELLS:,} "
            f"cells. This table has {len(table):,} rows and {table.shape[1]:,} columns."
        )
    if any(map(_is_gap, table.index)):
        raise ValueError("A row of the relations has no class name.")
    rows, columns = (tuple(map(name_of, names)) for names in (table.index, table.columns))
    for names, place in ((rows, "row"), (columns, "column")):
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(
                f"The relations have more than one {place} for {listed(map(quoted, repeated))}."
            )
    if not all(dtype.kind in "biuf" for dtype in table.dtypes):
        return rows, columns, table.to_numpy(dtype=object)
    numbers = table.to_numpy(dtype=float, na_value=np.nan, copy=True)
    return rows, columns, table.to_numpy(dtype=object) if np.isinf(numbers).any() else numbers


def _pair_parts(table: Any) -> tuple[tuple[str, ...], tuple[str, ...], Floats]:
    rows, columns, cells = _parts(table)
    if len({*rows, *columns}) > MOST_CLASSES:
        raise ValueError(f"Relations may describe up to {MOST_CLASSES:,} classes.")
    if cells.dtype == float:
        return rows, columns, cells
    numbers = np.full(cells.shape, np.nan)
    for (row, column), cell in np.ndenumerate(cells):
        if (number := _number(cell)) is not None:
            numbers[row, column] = number
        elif not _is_gap(cell):
            first, second, text = map(quoted, [rows[row], columns[column], str(cell)])
            raise ValueError(f"The entry for {first} and {second} is {text}, not a number.")
    return rows, columns, numbers


def _attribute_cells(name: str, rows: tuple[str, ...], column: Iterable[Any]) -> list[Cell]:
    """Numbers if all are, and otherwise categories. A stray word among numbers is a slip."""
    cells = [None if _is_gap(cell) else cell for cell in column]
    flags = [
        _FLAGS.get(cell.strip().lower(), cell) if isinstance(cell, str) else cell for cell in cells
    ]
    numbers = [_number(cell) for cell in flags]
    odd = [cell for cell, n in zip(cells, numbers, strict=True) if n is None and cell is not None]
    if not odd:
        return list(numbers)
    if len({*numbers} - {None}) > 2 * len(odd) or not all(isinstance(cell, str) for cell in odd):
        place = next(place for place, cell in enumerate(cells) if cell is odd[0])
        heading, text, owner = map(quoted, [name, str(odd[0]), rows[place]])
        raise ValueError(
            f"The attribute {heading} has {text} for {owner}, where the other classes have numbers "
            "such as 2.5."
        )
    return [None if cell is None else name_of(cell) for cell in cells]


def _number(cell: Any) -> float | None:
    if not isinstance(cell, str | Real | Decimal | np.bool_):
        return None
    try:
        return value if math.isfinite(value := float(cell)) else None
    except ValueError:
        return None


def _is_gap(cell: Any) -> bool:
    return cell.strip() in ("", "?") if isinstance(cell, str) else pd.isna(cell) is True


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
