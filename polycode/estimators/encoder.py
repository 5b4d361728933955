"""TableEncoder: from a table with gaps and text to the numbers that the estimators take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from polycode.arrays import Floats
from polycode.checks import listed, require_count

# 4 GB of floats.
_MAX_ENTRIES = 500_000_000


class TableEncoder(TransformerMixin, BaseEstimator):
    """Fills gaps in numbers with the training median, and gives each category a 0/1 column.

    A missing, rare or unseen category is 0 in all of them. Columns are matched by name, in any
    order. Unlike scikit-learn's imputers and encoders, it can be stored by `save_model`.

    Parameters
    ----------
    max_categories : int, default=100
        Only this many of a column's commonest categories get a column.
    source : dict, optional
        Describes the training file, so that new files can be matched to it. `Dataset.encoder`
        fills it in.

    Attributes
    ----------
    columns_ : list of str
    medians_, categories_ : dict
        For each numeric column, and for each of the others.

    Examples
    --------
    >>> table = pd.DataFrame({"size": [1, None, 3], "colour": ["red", "blue", "red"]})
    >>> TableEncoder().fit(table).transform(pd.DataFrame({"colour": ["pink"], "size": [None]}))
    array([[2., 0., 0.]])
    """

    def __init__(self, max_categories: int = 100, source: dict[str, Any] | None = None) -> None:
        self.max_categories = max_categories
        self.source = source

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
        encoder.medians_ = dict.fromkeys(encoder.medians_, np.nan)
        return encoder

    def fit(self, X: Any, y: object = None) -> Self:
        """Learn each numeric column's median, and each other column's categories.

        Parameters
        ----------
        X : DataFrame or array of shape (m, n_columns)
            The training rows, which may hold text and gaps.
        y : ignored
        """
        require_count("max_categories", self.max_categories)
        table = _as_table(X)
        self.n_features_in_ = table.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if _has_names(table):
            self.feature_names_in_ = table.columns.to_numpy(dtype=object)
            self.columns_ = list(table.columns)
        else:
            self.columns_ = [f"column {place + 1}" for place in range(table.shape[1])]
        self.medians_: dict[str, float] = {}
        self.categories_: dict[str, list[str]] = {}
        for name, (_, values) in zip(self.columns_, table.items(), strict=True):
            if pd.api.types.is_numeric_dtype(
                values.infer_objects() if values.dtype == object else values
            ):
                numbers = _numbers(name, values)
                known = numbers[~np.isnan(numbers)]
                # Halving first keeps the mean of the middle two from overflowing.
                self.medians_[name] = 2 * float(np.median(known / 2)) if len(known) else 0.0
            else:
                counts = _categories(values).value_counts().sort_index()
                commonest = counts[counts > 0].sort_values(ascending=False, kind="stable")
                self.categories_[name] = sorted(commonest.index[: self.max_categories])
        return self

    def transform(self, X: Any) -> Floats:
        """The rows as finite numbers, (m, sum(sizes())).

        Parameters
        ----------
        X : DataFrame or array of shape (m, n_columns)
            If it has names, its columns may come in any order, and others are ignored.
        """
        check_is_fitted(self)
        table, sizes = self._in_order(_as_table(X)), self.sizes()
        if len(table) * sum(sizes) > _MAX_ENTRIES:
            raise ValueError(
                f"{len(table):,} rows of {sum(sizes):,} encoded features are past the limit of "
                f"{_MAX_ENTRIES:,} entries. Leave out columns with many categories."
            )
        encoded = np.zeros((len(table), sum(sizes)))
        starts = np.cumsum([0, *sizes])
        for name, start, (_, values) in zip(self.columns_, starts, table.items(), strict=False):
            if name in self.medians_:
                numbers = _numbers(name, values)
                encoded[:, start] = np.where(np.isnan(numbers), self.medians_[name], numbers)
            else:
                codes = _categories(values).set_categories(self.categories_[name]).codes
                known = np.flatnonzero(codes >= 0)
                encoded[known, start + codes[known].astype(int)] = 1
        return encoded

    def sizes(self) -> list[int]:
        """How many features each column becomes."""
        return [len(self.categories_.get(name, [name])) for name in self.columns_]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """A name for each encoded feature, such as "size" or "colour = red".

        Parameters
        ----------
        input_features : ignored
        """
        check_is_fitted(self)
        names = []
        for name in self.columns_:
            categories = self.categories_.get(name)
            names += [name] if categories is None else [f"{name} = {one}" for one in categories]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _in_order(self, table: pd.DataFrame) -> pd.DataFrame:
        if _has_names(table) and hasattr(self, "feature_names_in_"):
            if missing := [repr(name) for name in self.columns_ if name not in table.columns]:
                raise ValueError(f"X lacks columns that the model needs: {listed(missing, 20)}.")
            return table[self.columns_]
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} columns, but the model needs {self.n_features_in_}."
            )
        return table


def _as_table(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        if np.ndim(X) != 2:
            raise ValueError(f"X must be a table of rows and columns; got shape {np.shape(X)}.")
        X = pd.DataFrame(X)
    if not X.columns.is_unique:
        raise ValueError(f"X has two columns called {X.columns[X.columns.duplicated()][0]!r}.")
    return X


def _has_names(table: pd.DataFrame) -> bool:
    return all(isinstance(name, str) for name in table.columns)


def _numbers(name: str, values: pd.Series) -> Floats:
    try:
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The column {name!r} held numbers in training, but {error}.") from error
    return np.where(np.isinf(numbers), np.nan, numbers)


def _categories(values: pd.Series) -> pd.Categorical:
    """As text, so that the code 1 is the same category whether it arrives as 1, 1.0 or "1"."""
    given = pd.Categorical(values)
    texts = [
        str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in given.categories
    ]
    codes, names = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(np.r_[codes, -1][given.codes], names)
