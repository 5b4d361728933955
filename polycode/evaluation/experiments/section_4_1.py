"""The paper's first experiment: glass and iris, beside a multi-class tree and a polynomial SVM."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pandas as pd
from joblib import Parallel, delayed

from polycode.data.read import read_dataset
from polycode.datasets.samples import sample_path
from polycode.estimators.classifier import PolycodeClassifier
from polycode.evaluation.cross_validation import CrossValidation, FoldFit, Method
from polycode.evaluation.estimates import Estimate
from polycode.evaluation.measures import ERROR
from polycode.evaluation.peers.methods import POLYNOMIAL, TREE, polynomial_svm, pruned_tree
from polycode.evaluation.reports.comparison import comparison_fits, fit_table
from polycode.evaluation.splits import Splits
from polycode.learners import Trees

PAPER = "The paper's method"
DATA, N_SPLITS = ("iris", "glass"), 5
N_RUNS = 3 * len(DATA) * N_SPLITS

INTERVALS = (
    "In brackets are 95% intervals. A lead is measured row by row, and is clear if its interval "
    "misses zero."
)
METHOD = (
    "The paper's method is the alternation with two-class trees and q = ∞, with no rescaling. C is "
    "chosen from 0.03, 0.1 and 0.3 by three folds within each training set, and the error is over "
    "five folds. CART stands in for C4.5: of depth 3 as the weak learner, and pruned as the "
    "multi-class tree. The code length k − 1, these values of C, and the limits (tol 0.01, four "
    "rounds) are ours. The paper "
    "took its SVM figures from another paper; ours are tuned on the same splits."
)

# For each: its data, the method that is said to win, and the one that is said to lose.
CLAIMS = {
    "On glass, it beats a multi-class tree": ("glass", PAPER, TREE),
    "On glass, it beats a polynomial SVM": ("glass", PAPER, POLYNOMIAL),
    "On iris, it is slightly better than the tree": ("iris", PAPER, TREE),
    "On iris, the SVM beats it": ("iris", POLYNOMIAL, PAPER),
}

# The name of a data set, and one fit to it.
NamedFit = tuple[str, FoldFit]


def fits(seed: int = 0) -> list[Callable[[], NamedFit]]:
    ours = PolycodeClassifier(
        solver="alternating",
        learner=Trees(3),
        norm=math.inf,
        rescale=False,
        validation_fraction=None,
    )
    ours.set_params(tol=0.01, max_rounds=4, random_state=seed)
    grid = [{"C": C} for C in (0.03, 0.1, 0.3)]
    methods = pruned_tree(seed), polynomial_svm(), Method(PAPER, ours, grid)
    return [
        partial(_named, name, fit)
        for name in DATA
        for fit in comparison_fits(_splits(name, seed), methods)
    ]


def results(seed: int = 0, n_jobs: int = 1) -> Iterator[NamedFit]:
    return Parallel(n_jobs, return_as="generator")(delayed(fit)() for fit in fits(seed))


def _named(name: str, fit: Callable[[], FoldFit]) -> NamedFit:
    return name, fit()


def _splits(data: str, seed: int) -> Splits:
    """Shuffled, as in the paper."""
    return Splits.of_a_sample(read_dataset(sample_path(data)), N_SPLITS, seed)


def _part(found: Sequence[NamedFit], data: str, seed: int) -> tuple[Splits, list[FoldFit]]:
    return _splits(data, seed), [fit for name, fit in found if name == data]


def error_table(found: Sequence[NamedFit], seed: int = 0) -> list[list[str]]:
    """A header, then a line for each data set."""
    names = PAPER, TREE, POLYNOMIAL
    lines = [["error", *names]]
    for data in DATA:
        done = CrossValidation(*_part(found, data, seed))
        errors = {key[0]: ERROR.show_interval(done.estimate(ERROR, key)) for key in done.fits}
        lines.append([data, *(errors.get(name, "…") for name in names)])
    return lines


def claim_table(found: Sequence[NamedFit], seed: int = 0) -> list[list[str]]:
    lines = [["the paper's claim", "lead", "held here?"]]
    for claim, (data, winner, loser) in CLAIMS.items():
        done, sides = CrossValidation(*_part(found, data, seed)), [(loser, None), (winner, None)]
        if all(side in done.fits for side in sides):
            lead = done.difference(ERROR, *sides)
            lines.append([claim, ERROR.show_interval(lead), verdict(lead)])
        else:
            lines.append([claim, "…", "…"])
    return lines


def verdict(lead: Estimate) -> str:
    if abs(lead.mean) < 1e-12:
        return "no: a tie"
    sureness = "clearly" if lead.is_clear else "but within the noise"
    return f"{'yes' if lead.mean > 0 else 'no'}, {sureness}"


def all_fits(found: Sequence[NamedFit], seed: int = 0) -> pd.DataFrame:
    tables = {data: fit_table(*_part(found, data, seed)) for data in DATA}
    return pd.concat(tables, names=["data"]).reset_index("data")
