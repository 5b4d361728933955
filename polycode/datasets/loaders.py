"""The public loaders. They give pandas tables, with the same rows as the app shows."""

from __future__ import annotations

from numbers import Real

import numpy as np
import pandas as pd

from polycode.arrays import Seed, generator
from polycode.checks import require_choice, require_count
from polycode.data.read import read_dataset
from polycode.datasets.labelled_rows import MAX_SCENE_CLASSES, MAX_SCENE_ROWS, LabelledRows
from polycode.datasets.missing import MissingToy
from polycode.datasets.samples import BUNDLED, sample_path
from polycode.datasets.toys import TOYS, make_toy
from polycode.datasets.vowel_chart import VOWEL_ATTRIBUTES, VOWEL_CHART

_USUAL_ROWS, _USUAL_CLASSES, _TEST_ROWS = 300, 4, 200


def load_toy(
    name: str,
    *,
    n_rows: int | None = None,
    n_classes: int | None = None,
    noise: float = 0.4,
    random_state: Seed = 0,
) -> tuple[pd.DataFrame, pd.Series | pd.DataFrame]:
    """One of the Playground's toys, which have two features.

    Parameters
    ----------
    name : str
        "nine", "blobs", "neighbours" (the paper's Figure 1), "rings", "spirals", "xor", "stripes",
        "rare" or "twelve". "labels" and "rankings" have grades, and are for a ranker.
    n_rows, n_classes : int, optional
        By default, as in the Playground. There can be up to 10,000 rows and 26 classes.
    noise : float, default=0.4
        How far the points scatter from their class's shape.
    random_state : int, Generator or RandomState, default=0
        The same seed gives the same points.

    Returns
    -------
    X : DataFrame of shape (n_rows, 2)
    y : Series of class names, or DataFrame of grades with a column for each class

    Examples
    --------
    >>> X, y = load_toy("spirals")
    >>> X.shape, sorted(set(y))
    ((300, 2), ['A', 'B', 'C'])
    """
    require_choice("name", name, [one for one in TOYS if one != "blank"])
    usual = TOYS[name].suggests
    m = usual.get("rows", _USUAL_ROWS) if n_rows is None else n_rows
    k = usual.get("classes", _USUAL_CLASSES) if n_classes is None else n_classes
    require_count("n_rows", m)
    require_count("n_classes", k)
    if not 2 <= k <= MAX_SCENE_CLASSES or not k <= m <= MAX_SCENE_ROWS:
        raise ValueError(
            f"A toy has from 2 to {MAX_SCENE_CLASSES} classes, at least as many rows, and at most "
            f"{MAX_SCENE_ROWS:,} rows; got {k} classes and {m:,} rows."
        )
    _require_size("noise", noise)
    rows = make_toy(name, m, k, noise, _seed(random_state))
    return _features(rows), _labels(rows) if rows.grades is None else _grades(rows)


def load_figure_2(
    *, radius: float = 1.0, noise: float = 0.25, n_rows: int = 40, random_state: Seed = 0
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, pd.Series]:
    """The paper's Figure 2: four Gaussian classes, of which A has no training rows.

    Each training row gives grade 2 to its own class, and 1 to any class whose centre is near.

    Parameters
    ----------
    radius : float, default=1.0
        A centre is near if it is closer than this.
    noise : float, default=0.25
        The standard deviation of each class.
    n_rows : int, default=40
        The training rows of each of B, C and D.
    random_state : int, Generator or RandomState, default=0
        The same seed gives the same points.

    Returns
    -------
    X, grades : DataFrame
        The training rows, and their grades for A, B, C and D.
    X_test, y_test : DataFrame and Series
        Two hundred rows of every class, with their classes.

    Examples
    --------
    >>> X, grades, X_test, y_test = load_figure_2()
    >>> grades.shape, int((grades["A"] == 2).sum()), int((y_test == "A").sum())
    ((120, 4), 0, 200)
    """
    _require_size("radius", radius)
    _require_size("noise", noise)
    require_count("n_rows", n_rows)
    rows = MissingToy(radius=radius, noise=noise, rows=n_rows).draw(_seed(random_state), _TEST_ROWS)
    training, test = rows.keeping(~rows.held_out), rows.keeping(rows.held_out)
    return _features(training), _grades(training), _features(test), _labels(test)


def load_table(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """One of the bundled real data sets.

    Parameters
    ----------
    name : str
        "digits", "glass", "iris", "letter", "segment", "vehicle", "vowel" or "wine", which hold
        only numbers; or "penguins", "soybean" or "zoo", which need a `TableEncoder`.

    Returns
    -------
    X : DataFrame
    y : Series of class names

    Examples
    --------
    >>> X, y = load_table("glass")
    >>> X.shape, y.nunique()
    ((214, 9), 6)
    """
    require_choice("name", name, sorted(BUNDLED))
    data = read_dataset(sample_path(name))
    return data.X, data.y


def load_vowel_chart() -> pd.DataFrame:
    """Where the classes of the table "vowel" lie on the phoneticians' chart. It is model-labelled.

    Returns
    -------
    DataFrame
        It is indexed by class. The column "word" has a word with that vowel, and the others are
        attributes for `ClassRelations.from_attributes`.
    """
    return pd.DataFrame.from_dict(VOWEL_CHART, "index", columns=["word", *VOWEL_ATTRIBUTES])


def _require_size(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < np.inf):
        raise ValueError(f"{name} must be a finite number, 0 or more; got {value!r}.")


def _seed(random_state: Seed) -> int:
    drawn = int(generator(random_state).integers(2**31))
    return int(random_state) if isinstance(random_state, int | np.integer) else drawn


def _features(rows: LabelledRows) -> pd.DataFrame:
    return pd.DataFrame(rows.X, columns=["x1", "x2"], copy=True)


def _labels(rows: LabelledRows) -> pd.Series:
    return pd.Series(np.array(rows.class_names)[rows.labels], name="class")


def _grades(rows: LabelledRows) -> pd.DataFrame:
    return pd.DataFrame(rows.grades, columns=list(rows.class_names), copy=True)
