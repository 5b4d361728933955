"""The rankers: Figure 2, label ranking, label sets, ordered classes, and a thousand classes.

python -m benchmarks.ranker DATA_FOLDER [--only figure rankings labels levels ordinal many]
"""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import kendalltau, somersd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import hamming_loss, label_ranking_average_precision_score, label_ranking_loss
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.datasets import load, load_several
from benchmarks.report import header, peak_megabytes, row, timed
from polycode import (
    PolycodeClassifier,
    PolycodeOrdinalRegressor,
    PolycodeRanker,
    PolycodeRankerCV,
    grades_from_levels,
    grades_from_ranks,
)
from polycode.datasets.missing import MissingToy
from polycode.estimators.ordinal import level_pairs, level_thresholds
from polycode.evaluation.experiments.figure_2 import FIGURE_2_RANKER, bayes_recall, toy_recall

SEEDS = range(20)


def figure(folder: Path) -> None:
    def report(name: str, runs: list) -> None:
        sides = [run.missing for run in runs], [run.seen for run in runs]
        row(name, *(f"{of(side):.3f}" for side in sides for of in (np.mean, np.min)))

    def turned(seed: int) -> MissingToy:
        rng = np.random.default_rng(seed)
        corners = (np.array(toy.centres) @ [1, 1j]) * np.exp(2j * np.pi * rng.random())
        centres = np.c_[corners.real, corners.imag] + rng.uniform(-100, 100, 2)
        return replace(toy, centres=tuple(map(tuple, centres)), missing=(seed % 4,))

    toy = MissingToy()
    header("recall", "missing, mean", "missing, worst", "seen, mean", "seen, worst")
    report("Bayes, knowing all four", [bayes_recall(toy, seed) for seed in SEEDS])
    for name, variant, settings in [
        ("**Figure 2**", toy, {}),
        ("by the alternation", toy, {"solver": "alternating"}),
        ("without grades", replace(toy, radius=0), {}),
        *((f"{'ABCD'[c]} missing", replace(toy, missing=(c,)), {}) for c in (1, 2, 3)),
        *((name, toy, {"learner": name}) for name in ("stumps", "ridges", "rbf")),
        ("trees, l = 3", toy, {"learner": "trees", "code_length": None}),
        ("`PolycodeRanker()`", toy, {"learner": "auto", "code_length": None}),
    ]:
        report(name, [toy_recall(variant, seed, FIGURE_2_RANKER | settings) for seed in SEEDS])
    report("turned and moved at random", [toy_recall(turned(s), s, FIGURE_2_RANKER) for s in SEEDS])


def rankers() -> dict[str, object]:
    return {
        "PolycodeRanker": PolycodeRanker(random_state=0),
        "PolycodeRankerCV": PolycodeRankerCV(random_state=0),
    }


def rankings(folder: Path) -> None:
    names = ["iris", "wine", "glass", "vehicle"]
    header("Kendall tau", *names, "mean", "fit, s")
    forest = RandomForestRegressor(300, random_state=0)
    for name, model in (rankers() | {"forest on the ranks": forest}).items():
        taus, seconds = [], 0.0
        for X, ranks in (load_several(folder, f"lr-{data}") for data in names):
            grades, scores = grades_from_ranks(ranks), np.zeros_like(ranks)
            for train, test in KFold(5, shuffle=True, random_state=0).split(X):
                fitted, spent = timed(clone(model).fit, X[train], grades[train])
                scores[test] = getattr(fitted, "decision_function", fitted.predict)(X[test])
                seconds += spent
            taus.append(
                np.mean([kendalltau(*pair)[0] for pair in zip(grades, scores, strict=True)])
            )
        row(name, *(f"{tau:.3f}" for tau in [*taus, np.mean(taus)]), f"{seconds:.0f}")


def labels(folder: Path) -> None:
    header("data", "model", "ranking loss", "Hamming loss", "average precision", "fit, s")
    forest = RandomForestClassifier(300, random_state=0)
    for data, training in [("emotions", slice(391)), ("yeast-ml", slice(-1500, None))]:
        X, Y = load_several(folder, data)
        new, truth = np.delete(X, training, axis=0), np.delete(Y, training, axis=0)
        for name, model in (rankers() | {"forest": forest}).items():
            fitted, seconds = timed(clone(model).fit, X[training], Y[training])
            if model is forest:
                scores = np.column_stack([chances[:, 1] for chances in fitted.predict_proba(new)])
            else:
                scores = fitted.decision_function(new)
            measures = (
                label_ranking_loss(truth, scores),
                hamming_loss(truth, fitted.predict(new)),
                label_ranking_average_precision_score(truth, scores),
            )
            row(data, name, *(f"{value:.3f}" for value in measures), f"{seconds:.1f}")


def levels(folder: Path) -> None:
    X, y = load(folder, "winequality-red")
    grades = grades_from_levels(y).to_numpy()

    def error(model: object) -> str:
        predicted = np.zeros_like(y)
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
            if hasattr(model, "predict_best"):
                predicted[test] = clone(model).fit(X[train], grades[train]).predict_best(X[test])
            else:
                predicted[test] = clone(model).fit(X[train], y[train]).predict(X[test])
        return f"{np.abs(predicted - y).mean():.3f}"

    header("mean absolute error", "ranker on levels", "classifier")
    for name, settings in {
        "trees (the default)": {},
        "ridges": {"learner": "ridges"},
        "linear": {"learner": "linear"},
        "linear, stopped early": {"learner": "linear", "early_stopping": True},
    }.items():
        kinds = PolycodeRanker, PolycodeClassifier
        row(name, *(error(kind(random_state=0, **settings)) for kind in kinds))
    row("tuned", error(PolycodeRankerCV(0)), "")
    row("forest", "", error(RandomForestClassifier(300, random_state=0)))


def ranking_svm(X: np.ndarray, y: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Herbrich, Graepel and Obermayer's method, with as many pairs as ours and the same cost."""
    scaler, pairs = StandardScaler().fit(X), level_pairs(y, 20_000, np.random.default_rng(0))
    differences = np.subtract(*scaler.transform(X)[pairs.T])
    signs = np.resize([1, -1], len(pairs))
    machine = LinearSVC(C=len(X) / len(pairs), loss="hinge", fit_intercept=False, max_iter=10**5)
    machine.fit(differences * signs[:, None], signs)
    return lambda rows: machine.decision_function(scaler.transform(rows))


def ordinal(folder: Path) -> None:
    def ours(learner: str) -> Callable:
        model = PolycodeOrdinalRegressor(learner=learner, random_state=0)
        return lambda X, y: clone(model).fit(X, y).decision_function

    X, y = load(folder, "winequality-red")
    header("model", "pairs in order", "mean absolute error", "fit, s")
    methods = {"trees (the default)": ours("trees"), "linear": ours("linear")}
    for name, fit in (methods | {"linear ranking SVM": ranking_svm}).items():
        table = []
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
            f, seconds = timed(fit, X[train], y[train])
            predicted = np.searchsorted(level_thresholds(f(X[train]), y[train]), f(X[test]))
            in_order = (1 + somersd(y[test], f(X[test])).statistic) / 2
            table.append([in_order, np.abs(predicted - y[test]).mean(), seconds])
        in_order, error, seconds = np.mean(table, axis=0)
        row(name, f"{in_order:.3f}", f"{error:.3f}", f"{seconds:.2f}")


def thousand_classes(model: object) -> tuple[float, float, float]:
    """Each row lies by one of 1,000 centres in ten dimensions, and grades its five nearest."""
    threadpool_limits(1)
    warnings.filterwarnings("ignore", "No row in use")
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((1000, 10))
    X = centres[rng.integers(1000, size=4000)] + 0.3 * rng.standard_normal((4000, 10))
    grades = np.maximum(5 - cdist(X, centres).argsort(axis=1).argsort(axis=1), 0)
    fitted, seconds = timed(model.fit, X[:1000], grades[:1000])
    best = grades.argmax(axis=1)
    asked = np.flatnonzero(~np.isin(best, best[:1000]))
    scores = getattr(fitted, "decision_function", fitted.predict)(X[asked])
    top_ten = np.argsort(-scores, axis=1)[:, :10]
    return (top_ten == best[asked, None]).any(axis=1).mean(), seconds, peak_megabytes()


def many(folder: Path) -> None:
    header("model", "top-10 hit rate", "fit, s", "peak MB")
    linear = PolycodeRanker(learner="linear", early_stopping=True, random_state=0)
    models = rankers() | {"linear, stopped early": linear}
    for count in (1, 3, 5, 10):
        models[f"{count} nearest rows"] = KNeighborsRegressor(count, weights="distance")
    for name, model in models.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            hits, seconds, megabytes = fresh.submit(thousand_classes, model).result()
        row(name, f"{hits:.3f}", f"{seconds:.1f}", f"{megabytes:,.0f}")


def main() -> None:
    parts = {part.__name__: part for part in (figure, rankings, labels, levels, ordinal, many)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    with threadpool_limits(1):
        for name in options.only:
            parts[name](options.folder)


if __name__ == "__main__":
    main()
