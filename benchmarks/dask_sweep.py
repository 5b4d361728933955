"""Shows that sweeps spread over a Dask cluster and give the same results. Needs dask[distributed].

python -m benchmarks.dask_sweep
"""

from __future__ import annotations

from collections import Counter

import numpy as np
from distributed import Client, LocalCluster, get_task_stream
from joblib import parallel_config
from sklearn.model_selection import GridSearchCV

from polycode import PolycodeClassifier, PolycodeClassifierCV
from polycode.datasets.samples import load_sample


def main() -> None:
    glass = load_sample("glass")

    def tuned(n_jobs: int) -> np.ndarray:
        return PolycodeClassifierCV(0, n_jobs).fit(glass.X, glass.labels).predict_proba(glass.X)

    def searched(n_jobs: int) -> np.ndarray:
        grid = {"C": [0.3, 3], "learner": ["trees", "stumps", "ridges"]}
        search = GridSearchCV(PolycodeClassifier(random_state=0), grid, cv=3, n_jobs=n_jobs)
        return search.fit(glass.X, glass.labels).cv_results_["mean_test_score"]

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster):
        for name, sweep in (("PolycodeClassifierCV", tuned), ("GridSearchCV", searched)):
            alone = sweep(1)
            with parallel_config(backend="dask"), get_task_stream() as stream:
                spread = sweep(-1)
            tasks = sorted(Counter(task["worker"] for task in stream.data).values())
            print(
                f"{name}: tasks for each worker {tasks}; identical: {np.array_equal(alone, spread)}"
            )


if __name__ == "__main__":
    main()
