"""The four ways to describe classes. Each gives its classes coordinates, and so distances."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from polycode.arrays import Bools, Floats
from polycode.checks import listed
from polycode.names import folded, quoted

Cell = float | str | None

# How much of a class that is "like" others is taken from them.
_LIKE = 0.85
_MOST_AXES = 500


@dataclass(frozen=True, eq=False)
class Description(ABC):
    """A table as the user gave it, with a row of `values` for each of `rows`.

    They are floats with NaN for a gap, or else objects with None.
    """

    kind: ClassVar[str]
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    values: NDArray[Any]

    @classmethod
    def of(cls, rows: Sequence[str], columns: Sequence[str], cells: Any) -> Self:
        """From lists of `Cell`s."""
        table = np.array(cells, dtype=object).reshape(len(rows), len(columns))
        has_text = any(isinstance(cell, str) for cell in table.flat)
        return cls(tuple(rows), tuple(columns), table if has_text else table.astype(float))

    @property
    def is_given(self) -> Bools:
        return pd.notna(self.values)

    @property
    def cells(self) -> list[list[Cell]]:
        return np.where(self.is_given, self.values, np.array(None)).tolist()

    @property
    def names(self) -> tuple[str, ...]:
        """All that it has coordinates for."""
        return self.rows

    @property
    def classes(self) -> tuple[str, ...]:
        """The names that are classes, even if they have no rows of data."""
        return self.names

    @abstractmethod
    def coordinates(self, seen: Bools) -> dict[str, Floats]:
        """Blocks with a row for each of `names`. A block's columns are weighted as one.

        Any scaling is taken from the `seen` names, so that a new class moves no other.
        """

    def describes(self, name: str, seen: Collection[str]) -> bool:
        """Whether it says how this class relates to those that have rows."""
        return name in self.names and any(other in seen and other != name for other in self.names)

    def continues(self, other: Description) -> bool:
        """Whether these are further rows of the other table, and not a second opinion."""
        return self.kind == other.kind and not set(self.rows) & set(other.rows)

    def extended(self, more: Description) -> Self:
        columns = tuple(dict.fromkeys(self.columns + more.columns))
        records = [
            dict(zip(table.columns, row, strict=True))
            for table in (self, more)
            for row in table.cells
        ]
        return self.of(
            self.rows + more.rows, columns, [[*map(one.get, columns)] for one in records]
        )

    def entries(self) -> list[tuple[str, str, Cell]]:
        given = np.argwhere(self.is_given).tolist()
        return [(self.rows[row], self.columns[at], self.values[row, at]) for row, at in given]


class Attributes(Description):
    kind = "attributes"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(compress(self.rows, self.is_given.sum(axis=1)))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.rows

    def continues(self, other: Description) -> bool:
        return super().continues(other) and bool(set(self.columns) & set(other.columns))

    def coordinates(self, seen: Bools) -> dict[str, Floats]:
        told = self.values[self.is_given.any(axis=1)]
        blocks = {name: _attribute(told[:, at], seen) for at, name in enumerate(self.columns)}
        return {name: block for name, block in blocks.items() if block.any()}


def _attribute(cells: NDArray[Any], seen: Bools) -> Floats:
    """With a variance of 1 among the seen classes, and gaps at their mean."""
    known = pd.notna(cells)
    if cells.dtype == object and any(isinstance(cell, str) for cell in cells):
        text = np.array([folded(str(cell)) for cell in cells])
        # A category that only one class has relates no two classes.
        categories, counts = np.unique(text[known], return_counts=True)
        values = 1.0 * (text[:, None] == categories[counts > 1])
    else:
        values = np.where(known, cells, 0).astype(float)[:, None]
        values /= np.abs(values).max() or 1.0
    usual = values[known & seen]
    if usual.size == 0 or (spread := math.sqrt(usual.var(axis=0).sum())) < 1e-12:
        return np.zeros((len(cells), 1))
    return np.where(known[:, None], (values - usual.mean(axis=0)) / spread, 0)


class Distances(Description):
    """Rows and columns are both classes. Half of the table is enough, and it may have gaps."""

    kind = "distances"

    @cached_property
    def names(self) -> tuple[str, ...]:
        between = self.is_given & ~self.is_own
        paired = {
            *compress(self.rows, between.sum(axis=1)),
            *compress(self.columns, between.sum(axis=0)),
        }
        return tuple(name for name in self.classes if name in paired)

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.rows + self.columns))

    @property
    def is_own(self) -> Bools:
        """The cells that pair a class with itself."""
        return pd.Index(self.columns).get_indexer(self.rows)[:, None] == np.arange(
            len(self.columns)
        )

    def coordinates(self, seen: Bools) -> dict[str, Floats]:
        return {self.kind: self._points}

    @cached_property
    def _points(self) -> Floats:
        """By classical scaling. Tables of many classes are large, so it works in place."""
        frame = pd.DataFrame(self.values, self.rows, self.columns, copy=False)
        table = frame.reindex(index=self.names, columns=self.names).to_numpy()
        table = np.fmin(table, table.T) + np.fmax(table, table.T)
        table = self._distances(np.divide(table, 2, out=table))
        np.fill_diagonal(table, 0)
        if (gaps := np.isnan(table)).any():
            graph = scipy.sparse.csgraph.csgraph_from_dense(table, np.nan)
            by_way_of_others = scipy.sparse.csgraph.shortest_path(graph)
            table[gaps] = np.minimum(by_way_of_others, 1.5 * np.nanmax(table))[gaps]
        table *= -table / 2
        table -= table.mean(axis=0)
        table -= table.mean(axis=1, keepdims=True)
        largest = max(len(table) - _MOST_AXES, 0), len(table) - 1
        values, vectors = scipy.linalg.eigh(table.T, overwrite_a=True, subset_by_index=largest)
        return vectors * np.sqrt(np.maximum(values, 0))

    def _distances(self, table: Floats) -> Floats:
        return np.divide(table, np.nanmax(table) or 1.0, out=table)


class Similarities(Distances):
    kind = "similarities"

    def _distances(self, table: Floats) -> Floats:
        """Those of a kernel, if each class is the most like itself. Otherwise as if it were."""
        own = np.nan_to_num(np.diag(table), nan=np.fmax.reduce(np.diag(table)))
        np.fill_diagonal(table, np.nan)
        if not np.all(own >= np.nanmax(table, axis=1)):
            top = np.nanmax(table)
            own[:] = top + 0.2 * ((top - np.nanmin(table)) or 1.0)
        table *= -2
        table += own
        table += own[:, None]
        return np.sqrt(np.maximum(table, 0, out=table), out=table)


class Hierarchy(Description):
    """One column names each row's parent, which may have a row too. Several columns are levels."""

    kind = "hierarchy"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.paths)

    @property
    def classes(self) -> tuple[str, ...]:
        if len(self.columns) > 1:
            return self.rows
        parents = {name: row[0] for name, row in zip(self.rows, self.cells, strict=True)}
        groups = set(parents.values())
        # A class may share its group's name. With groups inside it, it is the root instead.
        roots = {parent for name, parent in parents.items() if name in groups and name != parent}
        return tuple(
            name
            for name, parent in parents.items()
            if name not in groups or (name == parent and name not in roots)
        )

    def continues(self, other: Description) -> bool:
        return super().continues(other) and (
            len(self.columns) == len(other.columns) == 1 or set(self.columns) <= set(other.columns)
        )

    def describes(self, name: str, seen: Collection[str]) -> bool:
        relatives = self._by_top.get(self.paths[name][0], []) if name in self.paths else []
        return any(other in seen and other != name for other in relatives)

    @cached_property
    def _by_top(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, path in self.paths.items():
            found[path[0]].append(name)
        return found

    def extended(self, more: Description) -> Self:
        if len(self.columns) == 1:
            more = replace(more, columns=self.columns)
        return super().extended(more)

    @cached_property
    def paths(self) -> dict[str, tuple[str, ...]]:
        """From the top down to each name, and so to each group that could be a class as well."""
        if len(self.columns) > 1:
            # The level with the fewest groups is the highest.
            levels = sorted(zip(*self.cells, strict=True), key=lambda level: len({*level} - {None}))
            return {
                name: (*(str(group) for group in groups if group is not None), name)
                for name, *groups in zip(self.rows, *levels, strict=True)
            }
        parents = {name: str(parent) for name, _, parent in self.entries() if parent != name}
        if sum(bool(re.search("[>/]", path)) for path in parents.values()) > len(self.rows) / 2:
            return {
                name: (
                    *re.split(r"\s*[>/]\s*", parents.get(name, "").removesuffix(name).strip(" >/")),
                    name,
                )
                for name in self.rows
            }
        return {name: path_to(name, parents) for name in (*self.rows, *parents.values())}

    def coordinates(self, seen: Bools) -> dict[str, Floats]:
        """A flag for each group, so that a squared distance counts the groups between two names."""
        paths = list(self.paths.values())
        groups = dict.fromkeys(path[:depth] for path in paths for depth in range(1, len(path)))
        places = {group: place for place, group in enumerate(groups)}
        flags = np.zeros((len(paths), len(groups)), dtype=np.float32)
        for row, path in enumerate(paths):
            above = (path[:depth] for depth in range(1, len(path) + 1))
            flags[row, [places[group] for group in above if group in places]] = 1
        return {self.kind: flags}


def path_to(name: str, parents: Mapping[str, str]) -> tuple[str, ...]:
    upwards = {name: None}
    while name in parents:
        name = parents[name]
        if name in upwards:
            loop = [*upwards][[*upwards].index(name) :]
            raise ValueError(
                f"The hierarchy has a cycle: {listed(map(quoted, loop), 12)} each lie inside the "
                "next, and the last inside the first."
            )
        upwards[name] = None
    return tuple(reversed(upwards))


class Likes(Description):
    """A row is like the classes in whose columns it has a weight."""

    kind = "likes"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.rows + self.columns))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.rows

    def describes(self, name: str, seen: Collection[str]) -> bool:
        return name in self.rows

    @cached_property
    def _shares(self) -> Floats:
        place = {name: number for number, name in enumerate(self.names)}
        weights = np.zeros((len(place), len(place)))
        for name, other, weight in self.entries():
            weights[place[name], place[other]] = weight
        return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)

    def coordinates(self, seen: Bools) -> dict[str, Floats]:
        points = np.linalg.inv(np.eye(len(seen)) - _LIKE * self._shares)[:, seen]
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        return {self.kind: points / np.maximum(lengths, 1e-300)}

    def mixture(self, name: str, seen: Collection[str]) -> dict[str, float]:
        """The seen classes that it is like, also by way of unseen ones. The shares add up to 1."""
        is_seen = np.array([other in seen for other in self.names])
        onwards = np.eye(len(is_seen)) - _LIKE * self._shares * ~is_seen[:, None]
        reached = np.linalg.solve(onwards.T, np.array(self.names) == name) * is_seen
        places = np.flatnonzero(reached > 1e-12)
        return {self.names[place]: float(reached[place] / reached.sum()) for place in places}


KINDS: dict[str, type[Description]] = {
    kind.kind: kind for kind in (Attributes, Similarities, Distances, Hierarchy, Likes)
}
