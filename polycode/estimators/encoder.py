"""TableEncoder: from a table with gaps and text to the numbers that the estimators take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted

from polycode.arrays import Floats, Ints, stays_sparse
from polycode.checks import listed, require_count
from polycode.estimators.inputs.rows import dense_rows, sparse_rows
from polycode.estimators.inputs.target_encoding import category_means, cross_fitted, targets_of
from polycode.estimators.runtime.memory import require_memory
from polycode.estimators.runtime.warnings import warn
from polycode.splitting.grouping import Grouping, as_codes, checked_groups
from polycode.splitting.splitter import Splitter
from polycode.tables import SparseTable, as_numbers, as_pandas

# Among numbers, up to this much text is taken for slips.
_MOST_STRAYS = 0.1
_MOST_CODES = 12
_TARGET_FOLDS = 10


@dataclass(eq=False, repr=False)
class TableEncoder(TransformerMixin, BaseEstimator):
    """Turns a table with gaps, times and text into finite numbers.

    Numbers and times are used as numbers, whatever their type, and their gaps get the training
    median. Each category gets a 0/1 column, and a missing or new one is 0 in all of them. Columns
    are matched by name, in any order. Unlike scikit-learn's encoders, `save_model` can store it.

    A large sparse matrix stays sparse, and its gaps become 0.

    Parameters
    ----------
    max_categories : int, default=100
        A column with more categories is encoded by each one's mean target, if `fit` is given y.
        Otherwise only this many of the commonest are kept, with a warning.
    source : dict, optional
        Describes the training file, so that new files can be matched to it. `Dataset.encoder`
        fills it in.

    Attributes
    ----------
    columns_ : list of str
    medians_, categories_ : dict
        For each numeric column, and for each of the others.
    ranges_ : dict
        Each numeric column's least value, quartiles and greatest value.
    target_means_ : dict
        For each column with many categories, a row for each, and a last one for any other.

    Examples
    --------
    >>> table = pd.DataFrame({"size": [1, None, 3], "colour": ["red", "blue", "red"]})
    >>> TableEncoder().fit(table).transform(pd.DataFrame({"colour": ["pink"], "size": [None]}))
    array([[2., 0., 0.]])
    """

    max_categories: int = 100
    source: dict[str, Any] | None = None

    @classmethod
    def for_numbers(cls, count: int, names: Sequence[str] | None) -> Self:
        """A fitted encoder for numeric columns, which leaves gaps as they are.

        Parameters
        ----------
        count : int
            The number of columns.
        names : list of str or None
            Their names, if they have any.
        """
        encoder = cls().fit(pd.DataFrame(np.zeros((1, count)), columns=names))
        encoder.ranges_ = {}
        encoder.medians_ = dict.fromkeys(encoder.medians_, np.nan)
        return encoder

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each numeric column's median, and each other column's categories.

        Parameters
        ----------
        X : table or array of shape (m, n_columns)
            The training rows, from pandas, polars or pyarrow. They may hold text and gaps.
        y : array of shape (m,) or (m, n_classes), optional
            Only columns with many categories need it.
        """
        require_count("max_categories", self.max_categories)
        table = pd.DataFrame() if stays_sparse(X) else _as_table(X)
        self.n_features_in_ = table.shape[1] or X.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if table.shape[1] and _has_names(table):
            self.feature_names_in_ = table.columns.to_numpy(dtype=object)
            self.columns_ = list(table.columns)
        else:
            self.columns_ = [f"column {place + 1}" for place in range(table.shape[1])]
        self.medians_: dict[str, float] = {}
        self.categories_: dict[str, list[str]] = {}
        self.ranges_: dict[str, list[float]] = {}
        self.target_means_: dict[str, Floats] = {}
        for name, (_, values) in zip(self.columns_, table.items(), strict=True):
            if (numbers := _as_measurements(name, values)) is None:
                self._fit_categories(name, _categories(values), y)
            elif len(known := np.sort(numbers[np.isfinite(numbers)])):
                half, quarter = len(known) // 2, len(known) // 4
                # Halving first keeps the mean of the middle two from overflowing.
                self.medians_[name] = float(known[half] / 2 + known[~half] / 2)
                self.ranges_[name] = known[[0, quarter, ~quarter, -1]].tolist()
            else:
                self.medians_[name] = 0.0
        return self

    def _fit_categories(self, name: str, values: pd.Categorical, y: Any) -> None:
        counts = values.value_counts()
        counts = counts[counts > 0].set_axis(counts.index[counts > 0].astype(object)).sort_index()
        if len(counts) > self.max_categories and y is not None:
            self.categories_[name], targets = list(counts.index), targets_of(y, len(values))
            codes, middle = values.set_categories([*counts.index]).codes, targets.mean(axis=0)
            self.target_means_[name] = category_means(codes, len(counts), targets, middle)
            return
        commonest = counts.sort_values(ascending=False, kind="stable")
        self.categories_[name] = sorted(commonest.index[: self.max_categories])
        if n_lost := commonest.iloc[self.max_categories :].sum():
            warn(
                f"The column {name!r} has {len(counts):,} categories, and only the "
                f"{self.max_categories:,} commonest are kept. In {n_lost:,} rows it counts as "
                "missing. Give fit the targets y to keep them all."
            )

    def fit_transform(self, X: Any, y: Any = None, groups: Any = None, **kwargs: Any) -> Floats:
        """Fit, and encode the same rows. Their mean targets come from other rows than their own.

        Parameters
        ----------
        X, y
            As in `fit`.
        groups : array of shape (m,), optional
            A row then gets no mean from rows of its own group.
        """
        if stays_sparse(X):
            return self.fit(X).transform(X)
        table = _as_table(X)
        encoded = self.fit(table, y)._encoded(table)
        if self.target_means_:
            targets = targets_of(y, len(table))
            folds = self._folds(table, targets, checked_groups(groups, len(table)))
            for name, place, values in self._columns(table):
                if name in self.target_means_:
                    codes, count = self._codes(name, values), len(self.categories_[name])
                    encoded[:, place] = cross_fitted(codes, count, targets, folds)
        return encoded

    def transform(self, X: Any) -> Floats:
        """The rows as finite numbers, (m, sum(sizes())).

        Parameters
        ----------
        X : table or array of shape (m, n_columns)
            If it has names, its columns may come in any order, and others are ignored.
        """
        check_is_fitted(self)
        if self.is_sparse:
            return self._sparse(X)
        table = self._in_order(_as_table(X))
        encoded = self._encoded(table)
        for name, place, values in self._columns(table) if len(table) > 2 else ():
            self._warn_if_unlike(name, values, encoded[:, place])
        return encoded

    @property
    def is_sparse(self) -> bool:
        """Whether it was fitted to a large sparse matrix, which it only passes on."""
        return not self.columns_

    def _sparse(self, X: Any) -> SparseTable:
        rows = sparse_rows(check_array(as_pandas(X), accept_sparse="csr", ensure_all_finite=False))
        self._require_width(rows.shape[1])
        known = np.where(np.isfinite(rows.data), rows.data, 0)
        return SparseTable((known, rows.indices, rows.indptr), rows.shape)

    def _warn_if_unlike(self, name: str, values: pd.Series, encoded: Floats) -> None:
        if name in self.ranges_:
            least, lower, upper, most = self.ranges_[name]
            is_odd = np.maximum(least - encoded, encoded - most)[:, 0] > 10 * (most - least)
            is_odd &= upper > lower
        elif name in self.categories_ and name not in self.target_means_:
            is_odd = values.notna().to_numpy() & ~encoded.any(axis=1)
        else:
            return
        if is_odd.mean() > 0.5:
            warn(
                f"Most values in the column {name!r}, such as {values.iloc[is_odd.argmax()]}, are "
                "unlike any in training. Check its type and its unit."
            )

    def sizes(self) -> list[int]:
        """How many features each column becomes."""
        if self.is_sparse:
            return [1] * self.n_features_in_
        return [len(self._features_of(name)) for name in self.columns_]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """A name for each encoded feature, such as "size" or "colour = red".

        Parameters
        ----------
        input_features : ignored
        """
        check_is_fitted(self)
        if self.is_sparse:
            first = (self.source or {}).get("first_index") or 0
            return np.array([f"feature {first + j}" for j in range(self.n_features_in_)], object)
        return np.array([one for name in self.columns_ for one in self._features_of(name)], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.input_tags.sparse = True
        return tags

    def _features_of(self, name: str) -> list[str]:
        if name in self.target_means_:
            count = self.target_means_[name].shape[1]
            return [f"{name}, mean target {n + 1}" for n in range(count)]
        if name in self.categories_:
            return [f"{name} = {one}" for one in self.categories_[name]]
        return [name]

    def _codes(self, name: str, values: pd.Series) -> Ints:
        """Places among the column's categories, with -1 for a gap or a new one."""
        return _categories(values).set_categories(self.categories_[name]).codes.astype(int)

    def _columns(self, table: pd.DataFrame) -> Iterator[tuple[str, slice, pd.Series]]:
        """Each column's name, its place among the features, and its values."""
        ends = pairwise(accumulate(self.sizes(), initial=0))
        for name, end, (_, values) in zip(self.columns_, ends, table.items(), strict=True):
            yield name, slice(*end), values

    def _encoded(self, table: pd.DataFrame) -> Floats:
        width = sum(self.sizes())
        advice = (
            f"It is for {len(table):,} rows of {width:,} encoded features. Lower max_categories, "
            "or leave out columns with many categories."
        )
        require_memory([(8.0 * len(table) * width, advice)])
        encoded = np.zeros((len(table), width))
        for name, place, values in self._columns(table):
            if name in self.medians_:
                numbers, median = _numbers(name, values), self.medians_[name]
                encoded[:, place.start] = np.where(np.isfinite(numbers), numbers, median)
            elif name in self.target_means_:
                encoded[:, place] = self.target_means_[name][self._codes(name, values)]
            else:
                known = np.flatnonzero((codes := self._codes(name, values)) >= 0)
                encoded[known, place.start + codes[known]] = 1
        return encoded

    def _folds(self, table: pd.DataFrame, targets: Floats, groups: Ints | None) -> Ints:
        strata = np.unique(targets[:, 0], return_inverse=True)[1]
        # Measured targets have no classes.
        strata *= strata.max() < len(table) / 2
        grouping = Grouping.of(as_codes(table), strata, groups)
        return Splitter(_TARGET_FOLDS, random_state=0).folds(np.zeros_like(strata), grouping.groups)

    def _in_order(self, table: pd.DataFrame) -> pd.DataFrame:
        if _has_names(table) and hasattr(self, "feature_names_in_"):
            if missing := [repr(name) for name in self.columns_ if name not in table.columns]:
                raise ValueError(f"X lacks columns that the model needs: {listed(missing, 20)}.")
            return table[self.columns_]
        self._require_width(table.shape[1])
        return table

    def _require_width(self, width: int) -> None:
        if width != self.n_features_in_:
            raise ValueError(
                f"X has {width} features, but TableEncoder is expecting {self.n_features_in_} "
                "features as input."
            )


def _as_table(X: Any) -> pd.DataFrame:
    X = as_pandas(X)
    if not isinstance(X, pd.DataFrame):
        X = dense_rows(X) if sparse.issparse(X) else X
        dtype = object if isinstance(X, list | tuple) else None
        X = pd.DataFrame(check_array(X, dtype=dtype, ensure_all_finite=False))
    if X.shape[1] == 0:
        raise ValueError("X has no columns.")
    if not X.columns.is_unique:
        raise ValueError(f"X has two columns called {X.columns[X.columns.duplicated()][0]!r}.")
    return X


def _has_names(table: pd.DataFrame) -> bool:
    return all(isinstance(name, str) for name in table.columns)


def _as_measurements(name: str, values: pd.Series) -> Floats | None:
    """None for categories. A few whole numbers that are given as text are codes, as is "007"."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return None
    numbers, strays = as_numbers(values)
    if values.dtype.kind in "biufmM":
        return numbers
    known = ~np.isnan(numbers)
    are_few = len(np.unique(numbers[known])) <= _MOST_CODES
    if len(strays) > _MOST_STRAYS * known.sum():
        if known.sum() > len(strays) and not are_few:
            warn(
                f"The column {name!r} mixes numbers with text such as {strays.iloc[0]!r}, so it is "
                "used as categories."
            )
        return None
    texts = pd.Series([one for one in values[known].unique() if isinstance(one, str)], dtype=object)
    are_codes = are_few and texts.str.fullmatch(r"\s*-?\d+\s*").all()
    if len(texts) and (are_codes or texts.str.fullmatch(r"0\d+").any()):
        return None
    return numbers


def _numbers(name: str, values: pd.Series) -> Floats:
    numbers, strays = as_numbers(values)
    if len(strays) > _MOST_STRAYS * (len(values) - len(strays)):
        raise ValueError(
            f"The column {name!r} held numbers in training, but has {strays.iloc[0]!r}."
        )
    if len(strays):
        warn(
            f"The column {name!r} holds numbers, but has text such as {strays.iloc[0]!r} in "
            f"{len(strays):,} of its rows. That counts as missing."
        )
    return numbers


def _categories(values: pd.Series) -> pd.Categorical:
    """As text, so that the code 1 is the same category whether it arrives as 1, 1.0 or "1"."""
    given = pd.Categorical(values)
    texts = [
        str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in given.categories
    ]
    codes, names = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(np.r_[codes, -1][given.codes], names)
