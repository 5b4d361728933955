"""The paper's first experiment: glass and iris, beside a multi-class tree and a polynomial SVM."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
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
from polycode.evaluation.reports.comparison import comparison_fits, fit_table, method_table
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


@dataclass(frozen=True)
class Claim:
    """That the paper's method beats the rival, or with `wins` false, loses to it."""

    data: str
    rival: str
    wins: bool
    text: str


CLAIMS = (
    Claim("glass", TREE, True, "On glass, it beats a multi-class tree"),
    Claim("glass", POLYNOMIAL, True, "On glass, it beats a polynomial SVM"),
    Claim("iris", TREE, True, "On iris, it is slightly better than the tree"),
    Claim("iris", POLYNOMIAL, False, "On iris, the SVM beats it"),
)

# The name of a data set, and one fit to it.
NamedFit = tuple[str, FoldFit]


def fits(seed: int = 0, data: Sequence[str] = DATA) -> list[Callable[[], NamedFit]]:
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
        for name in data
        for fit in comparison_fits(_splits(name, seed), methods)
    ]


def results(seed: int = 0, n_jobs: int = 1) -> Iterator[NamedFit]:
    return Parallel(n_jobs, return_as="generator")(delayed(fit)() for fit in fits(seed))


def _named(name: str, fit: Callable[[], FoldFit]) -> NamedFit:
    return name, fit()


def _splits(data: str, seed: int) -> Splits:
    """Shuffled, as in the paper."""
    return Splits.of_a_sample(read_dataset(sample_path(data)), N_SPLITS, seed, shuffled=True)


def _errors(found: Sequence[NamedFit], data: str, seed: int) -> dict[str, dict[str, Estimate]]:
    own = [fit for name, fit in found if name == data]
    table = method_table(CrossValidation(_splits(data, seed), own), against=PAPER)
    return table.set_index("method").to_dict("index") if len(table) else {}


def error_table(found: Sequence[NamedFit], seed: int = 0) -> list[list[str]]:
    """A header, then a line for each data set."""
    lines = [["error", PAPER, TREE, POLYNOMIAL]]
    for data in DATA:
        done = _errors(found, data, seed)
        cells = (
            ERROR.show_interval(done[name]["error"]) if name in done else "…"
            for name in lines[0][1:]
        )
        lines.append([data, *cells])
    return lines


def claim_table(found: Sequence[NamedFit], seed: int = 0) -> list[list[str]]:
    lines = [["the paper's claim", "lead", "held here?"]]
    for claim in CLAIMS:
        done = _errors(found, claim.data, seed)
        if claim.rival not in done or PAPER not in done:
            lines.append([claim.text, "…", "…"])
            continue
        lead = done[claim.rival]["difference"]
        if not claim.wins:
            lead = Estimate(-lead.mean, lead.standard_error, -lead.high, -lead.low)
        lines.append([claim.text, ERROR.show_interval(lead), verdict(lead)])
    return lines


def verdict(lead: Estimate) -> str:
    if abs(lead.mean) < 1e-12:
        return "no: a tie"
    sureness = "clearly" if lead.is_clear else "but within the noise"
    return f"{'yes' if lead.mean > 0 else 'no'}, {sureness}"


def all_fits(found: Sequence[NamedFit], seed: int = 0) -> pd.DataFrame:
    tables = {
        data: fit_table(_splits(data, seed), [fit for name, fit in found if name == data])
        for data in DATA
    }
    return pd.concat(tables, names=["data"]).reset_index("data")
