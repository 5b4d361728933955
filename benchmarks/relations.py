"""Classes with no rows, beside ESZSL and predicted centres; useless relations; and a hierarchy.

python -m benchmarks.relations DATA_FOLDER RELATIONS_FOLDER [--only clinc vowel useless ...]
"""

from __future__ import annotations

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from scipy.stats import ortho_group
from sklearn.covariance import LedoitWolf
from sklearn.metrics import euclidean_distances, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.datasets import SUITE, load
from benchmarks.report import header, peak_megabytes, row, timed
from polycode import ClassRelations, PolycodeClassifier, PolycodeClassifierCV
from polycode.estimators.fitting.training_set import LabelledSet
from polycode.estimators.unseen.adaptation import adaptation
from polycode.estimators.unseen.words import merging_order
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


def figures(probabilities: np.ndarray, truth: np.ndarray, hidden: np.ndarray) -> list[float]:
    predicted = probabilities.argmax(axis=1)
    is_right, is_claimed = predicted == truth, np.isin(predicted, hidden)
    recalls = pd.Series(is_right).groupby(truth).mean()
    sides = recalls.groupby(recalls.index.isin(hidden)).mean().reindex([False, True])
    claims = is_claimed, is_claimed & is_right, is_claimed * probabilities.max(axis=1)
    return [is_right.mean(), *sides, *np.mean(claims, axis=1)]


def peer_answers(model: Any, log_odds: np.ndarray, new: np.ndarray) -> list[np.ndarray]:
    """Before and after our adaptation, over the whitened features alone."""
    space, unseen = model.class_space_, model.is_unseen_
    width = len(space.features)
    places, centres = space.features.values(new) - space.middle[:width], space.centres[:, :width]
    found = adaptation(log_odds, places, centres, space.counts, unseen, unseen.mean(), 0 * log_odds)
    return [softmax(one, axis=1) for one in (log_odds, found.log_odds(log_odds, places, unseen))]


def with_answers(model: Any, new: np.ndarray, truth: np.ndarray) -> dict[str, np.ndarray]:
    """One answered row for each unseen class: the model's choice, or one that it claims."""
    rng, predicted = np.random.default_rng(0), model.adapt(new).predict(new)
    at_random = [
        (np.argmax(rng.random(len(new)) + (predicted == label)), label)
        for label in model.unseen_classes_
    ]
    return {
        name: model.adapt(new, [(at, label, truth[at] == label) for at, label in asked])
        for name, asked in [("asked", model.questions(new)), ("a random claim", at_random)]
    }


def unseen_classes(name: str, runs: Iterator[Protocol]) -> None:
    found: dict[tuple[str, str, str], list[list[float]]] = defaultdict(list)
    times = []
    for X, y, new, truth, descriptions, hidden in runs:
        X, y, hidden = X[~np.isin(y, hidden)], y[~np.isin(y, hidden)], np.sort(hidden)
        relations = ClassRelations.from_attributes(descriptions)
        model, seconds = timed(PolycodeClassifierCV(0, class_relations=relations).fit, X, y)
        noise = np.random.default_rng(0).normal(0, 0.05 * new.std(), (10 * len(new), new.shape[1]))
        once, tenfold = (
            timed(model.adapt, rows)[1] for rows in (new, np.tile(new, (10, 1)) + noise)
        )
        times.append([seconds, once / seconds, tenfold / once])

        seen, numbers = np.unique(y, return_inverse=True)
        sample = LabelledSet.of(X, numbers, len(seen))
        prior = CodePrior(relations, [*map(str, seen)], [*map(str, hidden)])
        order = merging_order(model.is_unseen_)
        peers = {
            title: peer_scores(one, sample, prior, new)[:, order] for title, one in PEERS.items()
        }
        is_seen, is_first = ~np.isin(truth, hidden), ~pd.Series(truth).duplicated().to_numpy()
        for case, kept in [
            ("present", truth >= 0),
            ("rare", is_seen | is_first),
            ("absent", is_seen),
        ]:
            rows = new[kept]
            answers = {"polycode": [one.predict_proba(rows) for one in (model, model.adapt(rows))]}
            answers |= {title: peer_answers(model, one[kept], rows) for title, one in peers.items()}
            for title, both in answers.items():
                for how, probabilities in zip(("no", "yes"), both, strict=True):
                    found[case, how, title].append(figures(probabilities, truth[kept], hidden))
        for how, adapted in with_answers(model, new, truth).items():
            found["present", how, "polycode"].append(
                figures(adapted.predict_proba(new), truth, hidden)
            )

    measures = "accuracy", "seen", "unseen", "H", "claimed", "precision", "their probability"
    header(name, "adapted", "model", *measures)
    for key in sorted(found, key=lambda key: (["present", "rare", "absent"].index(key[0]), key[1])):
        accuracy, S, U, claimed, right, sure = np.mean(found[key], axis=0)
        numbers = accuracy, S, U, 2 * S * U / (S + U), claimed, right / claimed, sure / claimed
        row(*key, *("–" if np.isnan(number) else f"{number:.3f}" for number in numbers))
    fit, share, growth = np.mean(times, axis=0)
    print(f"\nA fit takes {fit:.1f} s, and adapting {share:.2f} of that.", end=" ")
    print(f"Ten times the rows take {growth:.1f} times as long. Peak: {peak_megabytes():.0f} MB.")


def novel_classes(name: str, runs: Iterator[Protocol]) -> None:
    """The hidden classes are neither seen nor described."""
    table = []
    for X, y, new, truth, _, hidden in runs:
        X, y, is_known = X[~np.isin(y, hidden)], y[~np.isin(y, hidden)], ~np.isin(truth, hidden)
        settings = {"learner": "linear", "early_stopping": True} if X.shape[1] > 100 else {}
        model = PolycodeClassifier(random_state=0, **settings).fit(X, y)
        means = pd.DataFrame(X).groupby(y).mean()
        within = LedoitWolf(assume_centered=True).fit(X - means.loc[y].to_numpy())
        whitening = np.linalg.cholesky(within.precision_)
        distances = euclidean_distances(new @ whitening, means.to_numpy() @ whitening)
        scores = (
            model.score_samples(new),
            model.predict_proba(new).max(axis=1),
            -distances.min(axis=1),
        )
        flags = model.none_of_these(new)
        table.append(
            [
                *(roc_auc_score(is_known, one) for one in scores),
                *(flags[side].mean() for side in (is_known, ~is_known)),
            ]
        )
    header("AUROC", "score_samples", "highest probability", "Mahalanobis", "false alarms", "found")
    row(name, *(f"{number:.3f}" for number in np.mean(table, axis=0)))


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
    parser.add_argument(
        "--only", nargs="+", default=["clinc", "vowel", "novel", "useless", "hierarchy"]
    )
    options = parser.parse_args()
    parts = {
        "clinc": lambda: unseen_classes("CLINC150", clinc(options.relations)),
        "vowel": lambda: unseen_classes("vowel", vowel(options.data, options.relations)),
        "novel": lambda: (
            novel_classes("CLINC150", clinc(options.relations)),
            novel_classes("vowel", vowel(options.data, options.relations)),
        ),
        "useless": lambda: useless(options.data),
        "hierarchy": lambda: hierarchy(options.relations),
    }
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        for name in options.only:
            parts[name]()


if __name__ == "__main__":
    main()
