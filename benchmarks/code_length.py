"""The paper's own question: does learning the code help, and at which lengths?

python -m benchmarks.code_length DATA_FOLDER
"""

from __future__ import annotations

import argparse
import warnings
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from sklearn.model_selection import StratifiedShuffleSplit

from benchmarks.datasets import load
from benchmarks.report import header, row
from polycode import PolycodeClassifier

DATA = ("glass", "ecoli", "vehicle", "vowel", "segment", "soybean")
N_SPLITS = 10


def errors(
    X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray, **settings: object
) -> list[float]:
    """Test error in % with the code fixed and learned, from the same start."""
    warnings.simplefilter("ignore")
    models = (PolycodeClassifier(learn_code=learn, **settings) for learn in (False, True))
    return [100 * (1 - model.fit(X[train], y[train]).score(X[test], y[test])) for model in models]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for learner in ("ridges", "trees"):
        header(f"{learner}: fixed → learned (gain ± its sd)", "l = 2", "l = 3", "l = k − 1")
        for name in DATA:
            X, y = load(folder, name)
            splits = list(
                StratifiedShuffleSplit(N_SPLITS, test_size=0.25, random_state=0).split(X, y)
            )
            cells = []
            for length in (2, 3, y.max()):
                settings = {"learner": learner, "code_length": length, "early_stopping": True}
                jobs = (
                    delayed(errors)(X, y, *split, random_state=seed, **settings)
                    for seed, split in enumerate(splits)
                )
                fixed, learned = np.transpose(Parallel(n_jobs=-1)(jobs))
                gain = fixed - learned
                means = f"{fixed.mean():.1f} → {learned.mean():.1f}"
                cells.append(f"{means} ({gain.mean():+.1f} ± {gain.std(ddof=1):.1f})")
            row(f"{name}, k = {y.max() + 1}", *cells)


if __name__ == "__main__":
    main()
