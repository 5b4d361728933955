"""Every target of the joint solver and the classifiers, with the peers in the same run.

python -m benchmarks.classifier DATA_FOLDER [--only suite noisy ...] [--threads 1]
"""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.multiclass import OutputCodeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks.datasets import SUITE, TRAINING_ROWS, load
from benchmarks.report import header, peak_megabytes, row, timed
from polycode import PolycodeClassifier, PolycodeClassifierCV
from polycode.splitting.grouping import Grouping
from polycode.splitting.splitter import Splitter


def solvers(folder: Path, threads: int) -> None:
    header(
        "data", "l", "alternation J", "joint J", "lower by", "alternation s", "joint s", "sooner"
    )
    PolycodeClassifier(solver="alternating", learner="linear").fit(*load(folder, "iris"))  # imports
    for name, length in [
        ("glass", 2),
        ("glass", 5),
        ("ecoli", None),
        ("vehicle", None),
        ("wine", None),
    ]:
        X, y = load(folder, name)
        (paper, slow), (joint, fast) = (
            timed(
                PolycodeClassifier(
                    solver=solver,
                    learner="stumps",
                    code_length=length,
                    random_state=0,
                    validation_fraction=None,
                ).fit,
                X,
                y,
            )
            for solver in ("alternating", "joint")
        )
        lower = 1 - joint.objective_ / paper.objective_
        objectives = f"{paper.objective_:.2f}", f"{joint.objective_:.2f}", f"{lower:.1%}"
        row(
            name,
            joint.code_book_.shape[1],
            *objectives,
            f"{slow:.1f}",
            f"{fast:.2f}",
            f"{slow / fast:.0f}×",
        )


def contenders(n_features: int, threads: int) -> dict[str, object]:
    grid = {"svc__C": [0.1, 1, 10, 100], "svc__gamma": np.array([0.1, 0.3, 1, 3]) / n_features}
    inner = StratifiedKFold(3, shuffle=True, random_state=0)
    tree = DecisionTreeClassifier(random_state=0)
    return {
        "PolycodeClassifierCV": PolycodeClassifierCV(random_state=0, n_jobs=threads),
        "PolycodeClassifier": PolycodeClassifier(random_state=0),
        "forest": RandomForestClassifier(300, random_state=0, n_jobs=threads),
        "boosting": HistGradientBoostingClassifier(random_state=0),
        "tuned SVC": GridSearchCV(
            make_pipeline(StandardScaler(), SVC()), grid, cv=inner, n_jobs=threads
        ),
        "output codes": OutputCodeClassifier(tree, code_size=4, random_state=0),
        "Crammer-Singer": make_pipeline(
            StandardScaler(), LinearSVC(multi_class="crammer_singer", random_state=0)
        ),
        "tree": tree,
    }


def suite(folder: Path, threads: int) -> None:
    """With copies and runs of rows kept together."""
    _suite(folder, threads, lambda X, y: Splitter(5, 0).split(X, y, Grouping.of(X, y).groups))


def shuffled(folder: Path, threads: int) -> None:
    _suite(folder, threads, StratifiedKFold(5, shuffle=True, random_state=0).split)


def _suite(folder: Path, threads: int, split: Callable[..., Iterable[Any]]) -> None:
    names = list(contenders(1, threads))
    header("error, %", *names)
    # data set, contender, fold, (error, log loss, seconds)
    results = np.full((len(SUITE), len(names), 5, 3), np.nan)
    for d, data in enumerate(SUITE):
        X, y = load(folder, data)
        for f, (train, test) in enumerate(split(X, y)):
            for c, model in enumerate(contenders(X.shape[1], threads).values()):
                results[d, c, f, 2] = timed(model.fit, X[train], y[train])[1]
                results[d, c, f, 0] = 100 * (1 - model.score(X[test], y[test]))
                if isinstance(model, GridSearchCV):
                    # Platt scaling gives the SVC a log loss. It is left out of the SVC's time.
                    model = model.best_estimator_.set_params(
                        svc__probability=True, svc__random_state=0
                    )
                    model.fit(X[train], y[train])
                if hasattr(model, "predict_proba"):
                    found = model.predict_proba(X[test])
                    results[d, c, f, 1] = log_loss(y[test], found, labels=model.classes_)
        row(data, *(f"{error:.1f}" for error in results[d, :, :, 0].mean(axis=1)))
    errors, losses, _ = results.mean(axis=(0, 2)).T
    seconds = results[..., 2].sum(axis=(0, 2))
    row("**mean error**", *(f"{error:.2f}" for error in errors))
    row("mean log loss", *("–" if np.isnan(loss) else f"{loss:.3f}" for loss in losses))
    row("fit time, s", *(f"{total:.0f}" for total in seconds))
    row(
        "times the SVC's",
        *(f"{total / seconds[names.index('tuned SVC')]:.1f}" for total in seconds),
    )


def large(folder: Path, threads: int) -> None:
    header(
        "data",
        "model",
        "error, %",
        "fit, s",
        "times boosting's",
        "predict, s",
        "times the forest's",
    )
    for data, n_rows in TRAINING_ROWS.items():
        X, y = load(folder, data)
        models, measured = contenders(X.shape[1], threads), {}
        for name in ("PolycodeClassifier", "boosting", "forest"):
            model, fit = timed(models[name].fit, X[:n_rows], y[:n_rows])
            predict = np.median([timed(model.predict, X[n_rows:])[1] for _ in range(5)])
            measured[name] = (100 * (1 - model.score(X[n_rows:], y[n_rows:])), fit, predict)
        for name, (error, fit, predict) in measured.items():
            fits = f"{fit:.1f}", f"{fit / measured['boosting'][1]:.2f}"
            row(
                data,
                name,
                f"{error:.2f}",
                *fits,
                f"{predict:.3f}",
                f"{predict / measured['forest'][2]:.2f}",
            )


def fit_synthetic(name: str, n_rows: int, threads: int) -> tuple[float, float, float]:
    X, y = make_classification(210_000, 20, n_informative=12, n_classes=10, random_state=0)
    with threadpool_limits(threads):
        model, seconds = timed(contenders(20, threads)[name].fit, X[:n_rows], y[:n_rows])
    return 100 * (1 - model.score(X[200_000:], y[200_000:])), seconds, peak_megabytes()


def scale(folder: Path, threads: int) -> None:
    header("model", "rows", "error, %", "fit, s", "growth", "peak MB")
    for name in ("PolycodeClassifier", "boosting"):
        times = []
        for n_rows in (20_000, 200_000):
            # A process of its own, so that the peak memory is this fit's.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                error, seconds, memory = pool.submit(fit_synthetic, name, n_rows, threads).result()
            times.append(seconds)
            row(
                name,
                f"{n_rows:,}",
                f"{error:.1f}",
                f"{seconds:.1f}",
                f"{seconds / times[0]:.1f}×",
                f"{memory:.0f}",
            )


def noisy(folder: Path, threads: int) -> None:
    header("data", "model", "error, %", "log loss", "confidence, %", "fit, s")
    blurred = {"n_informative": 5, "n_redundant": 0, "n_classes": 5, "flip_y": 0.3}
    tables = {
        "2,500 noisy rows": (make_classification(12_500, 5, random_state=0, **blurred), 2500),
        "25,000 noisy rows": (make_classification(35_000, 5, random_state=0, **blurred), 25_000),
        "5,000 features": (
            make_classification(
                3000, 5000, n_informative=20, n_classes=5, class_sep=2, random_state=0
            ),
            2000,
        ),
    }
    for data, ((X, y), n_rows) in tables.items():
        models = contenders(X.shape[1], threads)
        models["boosting"].set_params(early_stopping=True)
        models["forest"].set_params(n_estimators=100)
        for name in ("PolycodeClassifier", "forest", "boosting")[: 2 if X.shape[1] > 100 else 3]:
            model, seconds = timed(models[name].fit, X[:n_rows], y[:n_rows])
            found, truth = model.predict_proba(X[n_rows:]), y[n_rows:]
            error, sure = np.mean(found.argmax(axis=1) != truth), found.max(axis=1).mean()
            row(
                data,
                name,
                f"{100 * error:.1f}",
                f"{log_loss(truth, found):.3f}",
                f"{100 * sure:.1f}",
                f"{seconds:.1f}",
            )


def fit_many_classes(n_rows: int, max_time: float | None) -> tuple[float, float]:
    rng = np.random.default_rng(0)
    y = rng.integers(1000, size=n_rows)
    X = 3 * rng.normal(size=(1000, 4))[y] + 0.3 * rng.normal(size=(n_rows, 4))
    with warnings.catch_warnings(action="ignore"):
        seconds = timed(PolycodeClassifier(max_time=max_time, random_state=0).fit, X, y)[1]
    return seconds, peak_megabytes()


def classes(folder: Path, threads: int) -> None:
    header("rows", "max_time", "fit, s", "peak MB")
    for n_rows, max_time in [(60_000, 1), (150_000, None)]:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, memory = pool.submit(fit_many_classes, n_rows, max_time).result()
        row(f"{n_rows:,}", max_time or "–", f"{seconds:.1f}", f"{memory:.0f}")


def main() -> None:
    parts = {
        part.__name__: part for part in (solvers, suite, shuffled, large, scale, noisy, classes)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds glass.csv and the other tables")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--threads", type=int, default=1, help="for every contender alike")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(arguments.threads):
        for name in arguments.only:
            parts[name](arguments.folder, arguments.threads)


if __name__ == "__main__":
    main()
