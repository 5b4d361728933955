"""Classes with no rows, beside ESZSL and predicted centres; useless relations; and a hierarchy.

python -m benchmarks.relations DATA_FOLDER RELATIONS_FOLDER [--only clinc vowel useless ...]
"""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import ortho_group
from sklearn.metrics import recall_score
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.datasets import SUITE, load
from benchmarks.report import header, peak_megabytes, row, timed
from polycode import ClassRelations, PolycodeClassifier, PolycodeClassifierCV
from polycode.estimators.fitting.training_set import LabelledSet
from polycode.evaluation.peers.zero_shot import PEERS, peer_scores
from polycode.relations.prior import CodePrior

# Training rows and labels, test rows and labels, a description for each class, the hidden classes.
Protocol = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, pd.DataFrame, np.ndarray]


def clinc(folder: Path) -> Iterator[Protocol]:
    data = np.load(folder / "clinc150.npz")
    X, new = data["X_train"].astype(float), data["X_test"].astype(float)
    for seed in range(3):
        turned = data["descriptions"].astype(float) @ ortho_group.rvs(384, random_state=seed)
        hidden = np.random.RandomState(seed).permutation(150)[:30]
        yield X, data["y_train"], new, data["y_test"], pd.DataFrame(turned), hidden


def vowel(data_folder: Path, folder: Path) -> Iterator[Protocol]:
    table = pd.read_csv(data_folder / "vowel.csv")
    chart = pd.read_csv(folder / "vowel-attributes.csv", index_col=0)
    X, y = table.iloc[:, :-1].to_numpy(), chart.index.get_indexer(table["class"])
    for hidden in range(len(chart)):
        yield X[:528], y[:528], X[528:], y[528:], chart.reset_index(drop=True), np.array([hidden])


def unseen_classes(name: str, runs: Iterator[Protocol]) -> None:
    found: dict[str, list[list[float]]] = {}
    for X, y, new, truth, descriptions, hidden in runs:
        X, y = X[~np.isin(y, hidden)], y[~np.isin(y, hidden)]
        relations, (seen, numbers) = (
            ClassRelations.from_attributes(descriptions),
            np.unique(y, return_inverse=True),
        )
        model, seconds = timed(PolycodeClassifierCV(0, class_relations=relations).fit, X, y)
        answers = {
            "PolycodeClassifierCV": (
                model.predict(new),
                seconds,
                model.relations_report_.unseen_recall,
            )
        }
        sample = LabelledSet.of(X, numbers, len(seen))
        prior = CodePrior(relations, [*map(str, seen)], [*map(str, hidden)])
        for title, peer in PEERS.items():
            scores, seconds = timed(peer_scores, peer, sample, prior, new)
            answers[title] = np.r_[seen, hidden][scores.argmax(axis=1)], seconds, np.nan
        for title, (predicted, seconds, expected) in answers.items():
            each = recall_score(truth, predicted, average=None)
            found.setdefault(title, []).append(
                [each[seen].mean(), each[hidden].mean(), expected, seconds]
            )
    header(name, "seen", "unseen", "harmonic mean", "expected unseen", "worst unseen", "fit, s")
    for title, table in found.items():
        S, U, expected, seconds = np.mean(table, axis=0)
        numbers = S, U, 2 * S * U / (S + U), expected, np.min(table, axis=0)[1]
        row(title, *("–" if np.isnan(n) else f"{n:.3f}" for n in numbers), f"{seconds:.1f}")
    print(f"\nThe process has peaked at {peak_megabytes():.0f} MB.")


def useless(folder: Path) -> None:
    header("data", "error with random relations", "without", "folds that held them")
    table = []
    for number, name in enumerate(SUITE):
        (X, y), errors, n_held = load(folder, name), [], 0
        noise = np.random.default_rng(number).standard_normal((y.max() + 1, 5))
        relations = ClassRelations.from_attributes(pd.DataFrame(noise))
        for trains, tests in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
            models = [PolycodeClassifierCV(0, class_relations=one) for one in (relations, None)]
            errors.append(
                [1 - one.fit(X[trains], y[trains]).score(X[tests], y[tests]) for one in models]
            )
            n_held += models[0].relations_report_.verdict == "predicts"
        table.append(100 * np.mean(errors, axis=0))
        row(name, *(f"{error:.2f}" for error in table[-1]), n_held)
    row("mean", *(f"{error:.2f}" for error in np.mean(table, axis=0)), "")


def hierarchy(folder: Path) -> None:
    data = np.load(folder / "clinc150.npz")
    X, y, domains = data["X_train"].astype(float), data["y_train"], data["domains"]
    relations = ClassRelations.from_hierarchy(pd.Series(domains).astype(str).add(" domain"))
    header("rows a class", "error", "with domains", "across domains", "with domains")
    for count, n_draws in ((1, 3), (5, 3), (30, 1)):
        table = []
        for seed in range(n_draws):
            order = np.random.default_rng(seed).permutation(len(y))
            rows = np.concatenate([order[y[order] == c][:count] for c in range(150)])
            model = PolycodeClassifier(learner="linear", early_stopping=True, random_state=seed)
            fits = (
                model.set_params(class_relations=one).fit(X[rows], y[rows])
                for one in (None, relations)
            )
            predicted = np.array([fit.predict(data["X_test"].astype(float)) for fit in fits])
            wrong = predicted != data["y_test"], domains[predicted] != domains[data["y_test"]]
            table.append(np.mean(wrong, axis=2).ravel())
        row(count, *(f"{100 * share:.1f}" for share in np.mean(table, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("relations", type=Path)
    parser.add_argument("--only", nargs="+", default=["clinc", "vowel", "useless", "hierarchy"])
    options = parser.parse_args()
    parts = {
        "clinc": lambda: unseen_classes("CLINC150", clinc(options.relations)),
        "vowel": lambda: unseen_classes("vowel", vowel(options.data, options.relations)),
        "useless": lambda: useless(options.data),
        "hierarchy": lambda: hierarchy(options.relations),
    }
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        for name in options.only:
            parts[name]()


if __name__ == "__main__":
    main()
