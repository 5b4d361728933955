"""The classifier against `LinearSVC` on 20,000 sparse rows of 50,000 features.

python -m benchmarks.sparse
"""

from __future__ import annotations

import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.report import header, peak_megabytes, row

N_TRAINING, N_TESTED, N_FEATURES, WORDS_A_ROW = 20_000, 4_000, 50_000, 60
MOST_TIME, MOST_MEMORY = 5, 3
# The classes, the share of a row's words that are its class's own, and the share of wrong labels.
TASKS = {
    "2 easy classes": (2, 0.3, 0.0),
    "3 noisy classes": (3, 0.05, 0.15),
    "5 easy classes": (5, 0.3, 0.0),
    "20 hard classes": (20, 0.08, 0.0),
}


def documents(n_classes: int, share: float, noise: float) -> tuple[sparse.csr_array, np.ndarray]:
    """Words by Zipf's law and from 500 of the class's own, weighted by tf-idf."""
    from sklearn.feature_extraction.text import TfidfTransformer

    rng, shape = np.random.default_rng(0), (N_TRAINING + N_TESTED, WORDS_A_ROW)
    y, chances = rng.integers(n_classes, size=shape[0]), 1 / np.arange(10, N_FEATURES + 10)
    own = rng.integers(N_FEATURES, size=(n_classes, 500))[y[:, None], rng.integers(500, size=shape)]
    common = rng.choice(N_FEATURES, shape, p=chances / chances.sum())
    words = np.where(rng.random(shape) < share, own, common).astype(np.int32)
    places = np.repeat(np.arange(shape[0], dtype=np.int32), WORDS_A_ROW), words.ravel()
    counts = sparse.csr_array((np.ones(words.size), places), (shape[0], N_FEATURES))
    labels = np.where(rng.random(len(y)) < noise, rng.integers(n_classes, size=len(y)), y)
    return sparse.csr_array(TfidfTransformer().fit_transform(counts)), labels


def measured(folder: Path, y: np.ndarray, is_ours: bool) -> tuple[float, float, float]:
    """Seconds of processor time, the process's peak in megabytes, and the error."""
    if is_ours:
        from polycode import PolycodeClassifier as Estimator
    else:
        from sklearn.svm import LinearSVC as Estimator
    X, began = sparse.load_npz(folder / "training.npz"), time.process_time()
    model = Estimator(random_state=0).fit(X, y[:N_TRAINING])
    seconds, peak = time.process_time() - began, peak_megabytes()
    return seconds, peak, 1 - model.score(sparse.load_npz(folder / "test.npz"), y[N_TRAINING:])


def main() -> None:
    header("task", "seconds", "times the SVM's", "peak MB", "times the SVM's", "error %", "SVM's")
    is_within = True
    with (
        tempfile.TemporaryDirectory() as name,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        for task, settings in TASKS.items():
            X, y = documents(*settings)
            sparse.save_npz(Path(name) / "training.npz", X[:N_TRAINING], compressed=False)
            sparse.save_npz(Path(name) / "test.npz", X[N_TRAINING:], compressed=False)
            (seconds, peak, error), peer = (
                min(fresh.submit(measured, Path(name), y, is_ours).result() for _ in range(3))
                for is_ours in (True, False)
            )
            slower, larger = seconds / peer[0], peak / peer[1]
            costs = f"{seconds:.1f}", f"{slower:.1f}", f"{peak:.0f}", f"{larger:.1f}"
            row(task, *costs, f"{100 * error:.1f}", f"{100 * peer[2]:.1f}")
            is_within &= slower <= MOST_TIME and larger <= MOST_MEMORY
    if not is_within:
        sys.exit(f"That is past {MOST_TIME} times the time, or {MOST_MEMORY} times the memory.")


if __name__ == "__main__":
    main()
