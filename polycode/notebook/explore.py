"""`polycode.explore`. It can be imported without anywidget, which is an optional extra."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from polycode.notebook.given_data import GivenData
from polycode.scenes.scene import Scene
from polycode.scenes.settings import SETTINGS, SceneSettings
from polycode.scenes.sources import OWN_DATA

if TYPE_CHECKING:
    from polycode.notebook.widget import StageWidget


def explore(
    X: Any,
    y: Any,
    *,
    learner: str = "rbf",
    C: float = 1.0,
    code: str = "map",
    code_length: int = 2,
    distance: str = "euclidean",
    width: float = SETTINGS["width"].default,
    learn_code: bool = True,
    random_state: int = 0,
) -> StageWidget:
    """The Playground's live stage on your data, as a notebook widget.

    Drag code words and step through the run. The widget's `model` is the step on show, as a fitted
    estimator. A quarter of each class is held out for the test error, and large data are thinned
    to about 2,000 rows. It needs anywidget, which the extra "notebook" installs.

    Parameters
    ----------
    X : array or table of shape (m, n_features)
        The rows, which may hold text and gaps. There must be from 2 to 500 features.
    y : array of shape (m,), or table of shape (m, n_classes)
        Each row's class, or its grades as for `PolycodeRanker`. There can be up to 26 classes.
    learner : {"rbf", "linear", "ridges", "stumps", "trees"}, default="rbf"
        The kind of weak learner.
    C : float, default=1.0
        The penalty for errors.
    code : str, default="map"
        The starting code: "map", "data", "simplex", "one-vs-rest", "circle", "packing", "random",
        "ordinal" or "scrambled". Some of these set their own length.
    code_length : int, default=2
        How many numbers a word has. Up to 3, code space is drawn as it is.
    distance : {"euclidean", "dot"}, default="euclidean"
        How a class is scored.
    width : float, default=0.6
        The width of the bumps of "rbf", from 0.1 to 1.5.
    learn_code : bool, default=True
        If False, only you move the words.
    random_state : int, default=0
        It chooses the held-out rows, and seeds the solver.

    Returns
    -------
    StageWidget
        A notebook shows it when it is a cell's last value.
    """
    if find_spec("anywidget") is None:
        raise ImportError(
            "polycode.explore needs anywidget. Install it with `pip install anywidget`, and "
            "restart Jupyter."
        )
    from polycode.notebook.widget import StageWidget

    given = {
        "learner": learner,
        "C": C,
        "code": code,
        "length": code_length,
        "distance": distance,
        "width": width,
        "learn_code": learn_code,
        "seed": random_state,
    }
    # NumPy's scalars are as good as Python's.
    values = {
        name: one.item() if isinstance(one, np.generic) else one for name, one in given.items()
    }
    settings = SceneSettings(data=OWN_DATA).changed(values)
    data = GivenData.of(X, y, settings.seed)
    return StageWidget(Scene(settings, data.rows, edited=True).with_possible_length(), data)
