"""CodeMap against other layouts of the classes: its starting code, CLINC150, and its growth.

python -m benchmarks.code_map DATA_FOLDER [--clinc FILE] [--only maps starts clinc scale]

UMAP is left out unless umap-learn is installed.
"""

from __future__ import annotations

import argparse
import tracemalloc
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import spearmanr
from sklearn.datasets import load_digits, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.manifold import smacof
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.datasets import load
from benchmarks.report import header, row, timed
from polycode import CodeMap, PolycodeClassifier
from polycode.splitting.grouping import Grouping
from polycode.splitting.splitter import Splitter

SIX = ("glass", "vowel", "segment", "soybean", "digits", "letter")
# These had no part in the targets.
OTHERS = ("vehicle", "ecoli", "satimage", "zoo", "winequality-red")


def split(folder: Path, name: str) -> list[np.ndarray]:
    X, y = load_digits(return_X_y=True) if name == "digits" else load(folder, name)
    step = -(-len(X) // 3500)
    X, y = X[::step], y[::step]
    held = Splitter(3, 0).folds(y, Grouping.of(X, y).groups) == 0
    return [X[~held], X[held], y[~held], y[held]]


def judged_confusion(X: np.ndarray, tested: np.ndarray, y: np.ndarray, truth: np.ndarray) -> Any:
    """By another kind of model, on rows that no layout has seen."""
    judge = ExtraTreesClassifier(200, min_samples_leaf=2, random_state=0).fit(X, y)
    own = truth == np.unique(y)[:, None]
    means = own @ judge.predict_proba(tested) / np.maximum(own.sum(axis=1), 1)[:, None]
    return squareform(means + means.T, checks=False)


def peers() -> dict[str, Any]:
    found = {"LDA": LinearDiscriminantAnalysis(n_components=2)}
    if find_spec("umap"):
        from umap import UMAP

        found["supervised UMAP"] = UMAP(random_state=0)
        found["UMAP"] = UMAP(random_state=0)
    return {name: make_pipeline(StandardScaler(), peer) for name, peer in found.items()}


def drawn_by(title: str, peer: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return peer.fit_transform(X, None if title == "UMAP" else y)


def class_centres(places: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.array([places[y == c].mean(axis=0) for c in np.unique(y)])


def of_confusions(confusion: np.ndarray) -> np.ndarray:
    """What one would do by hand, with the same classifier's out-of-fold mistakes."""
    shares = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
    distances = squareform(-np.log(squareform(shares + shares.T, checks=False) + 0.01) + 1)
    return smacof(distances, n_init=8, random_state=0)[0]


def measures(folder: Path, name: str) -> list[float]:
    X, _, y, _ = parts = split(folder, name)
    one_fit = timed(PolycodeClassifier(random_state=0).fit, X, y)[1]
    chart, seconds = timed(CodeMap(random_state=0).fit, X, y)
    layouts = [chart.words_, of_confusions(chart.confusion_)]
    layouts += [class_centres(drawn_by(title, peer, X, y), y) for title, peer in peers().items()]
    confusion = judged_confusion(*parts)
    return [
        *(spearmanr(-pdist(words), confusion).statistic for words in layouts),
        procrustes(chart.words_, CodeMap(random_state=1).fit(X, y).words_)[2],
        seconds / one_fit,
    ]


def maps(folder: Path) -> None:
    header("faithfulness", "CodeMap", "MDS of mistakes", *peers(), "two seeds' disparity", "time")
    for names in (SIX, OTHERS):
        table = [measures(folder, name) for name in names]
        for name, found in zip([*names, "mean"], [*table, np.mean(table, axis=0)], strict=True):
            row(name, *(f"{value:.2f}" for value in found))


def starts(folder: Path) -> None:
    settings = [(code, learn) for code in ("data", "map") for learn in (True, False)]
    header("data", *(f"{code}, {'learned' if learn else 'fixed'}" for code, learn in settings))
    table = []
    for name in SIX:
        X, tested, y, truth = split(folder, name)
        model = PolycodeClassifier(code_length=2, distance="euclidean", random_state=0)
        fits = (model.set_params(code=c, learn_code=learn).fit(X, y) for c, learn in settings)
        table.append([100 * (1 - fit.score(tested, truth)) for fit in fits])
    for name, errors in zip([*SIX, "mean"], [*table, np.mean(table, axis=0)], strict=True):
        row(name, *(f"{error:.1f}" for error in errors))


def clinc(file: Path) -> None:
    data = np.load(file)
    X, y, domains = data["X_train"].astype(float), data["y_train"], data["domains"]
    models = {"CodeMap": CodeMap(random_state=0), **peers()}
    header("map", "nearest neighbour in its own domain", "seconds")
    for name, model in models.items():
        drawn, seconds = timed(drawn_by, name, model, X, y)
        words = model.words_ if name == "CodeMap" else class_centres(drawn, y)
        nearest = np.argsort(cdist(words, words))[:, 1]
        row(name, f"{np.mean(domains[nearest] == domains):.0%}", f"{seconds:.0f}")


def scale() -> None:
    header("rows", "seconds", "times one fit", "seconds to place all rows", "peak MB", "one fit's")
    for count in (12_500, 50_000, 200_000):
        X, y = make_classification(count, 20, n_informative=10, n_classes=10, random_state=0)
        models = CodeMap(random_state=0), PolycodeClassifier(random_state=0)
        seconds, peaks = [], []
        for model in models:
            tracemalloc.start()
            seconds.append(timed(model.fit, X, y)[1])
            peaks.append(f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}")
            tracemalloc.stop()
        placing = timed(models[0].transform, X)[1]
        row(
            f"{count:,}",
            f"{seconds[0]:.1f}",
            f"{np.divide(*seconds):.1f}",
            f"{placing:.1f}",
            *peaks,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clinc", type=Path)
    parser.add_argument("--only", nargs="+", default=["maps", "starts", "clinc", "scale"])
    options = parser.parse_args()
    parts = {"maps": lambda: maps(options.folder), "starts": lambda: starts(options.folder)}
    parts |= {"clinc": lambda: options.clinc and clinc(options.clinc), "scale": scale}
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        for name in options.only:
            parts[name]()


if __name__ == "__main__":
    main()
