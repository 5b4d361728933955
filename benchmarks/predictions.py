"""Maps of other people's models beside t-SNE and UMAP, and doubtful labels beside cleanlab.

python -m benchmarks.predictions PREDICTIONS_FOLDER [--only kept layer doubt memory]

It needs umap-learn, cleanlab, and for the last layer huggingface_hub and safetensors.
"""

from __future__ import annotations

import argparse
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from sklearn.manifold import TSNE
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

from benchmarks.report import header, row, timed
from polycode import CodeMap


def numbered(folder: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(folder / name, keep_default_na=False)
    names = (folder / "imagenet-classes.txt").read_text().splitlines()
    classes = pd.Index(names if "imagenet" in name else sorted({*table["label"]}))
    return classes.get_indexer(table["label"]), classes.get_indexer(table["predicted"])


def share_kept(words: np.ndarray, y: np.ndarray, predicted: np.ndarray) -> float:
    """Of the mistakes, those that go to one of the true class's five nearest words."""
    nearest, is_wrong = KDTree(words).query(words, 6)[1][:, 1:], y != predicted
    return float(np.mean((nearest[y[is_wrong]] == predicted[is_wrong, None]).any(axis=1)))


def compare(name: str, ours: tuple[CodeMap, float], rows: np.ndarray, *judged: np.ndarray) -> None:
    """t-SNE gets the better of two perplexities, and the time of that one."""
    from umap import UMAP

    searches = (TSNE(perplexity=p, metric="cosine", init="random", random_state=0) for p in (5, 30))
    found = [timed(search.fit_transform, rows) for search in searches]
    best, seconds = max(found, key=lambda one: share_kept(one[0], *judged))
    layouts = ours[0].words_, best, UMAP(metric="cosine", random_state=0).fit_transform(rows)
    row(name, *(f"{share_kept(one, *judged):.3f}" for one in layouts), f"{ours[1] / seconds:.2f}")


def kept(folder: Path) -> None:
    header("mistakes kept", "CodeMap", "t-SNE", "UMAP", "times t-SNE's")
    for name in ("cifar100.csv", "imagenet.csv.gz"):
        y, predicted = numbered(folder, name)
        used, classes = np.random.RandomState(0).rand(len(y)) < 0.5, range(y.max() + 1)
        chart = CodeMap.from_predictions(y[used], predicted[used], classes)
        seconds = timed(CodeMap.from_predictions, y, predicted, classes)[1]
        rows = chart.confusion_ + chart.confusion_.T
        compare(name, (chart, seconds), rows, y[~used], predicted[~used])


def layer(folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    with safe_open(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"), "np") as file:
        code = file.get_tensor("fc.weight")
    header("mistakes kept", "CodeMap", "t-SNE", "UMAP", "times t-SNE's")
    judged = numbered(folder, "imagenet.csv.gz")
    compare("ResNet-18's last layer", timed(CodeMap.from_code, code), code - code.mean(0), *judged)


def doubt(folder: Path) -> None:
    from cleanlab.rank import get_label_quality_scores

    table = pd.read_csv(folder / "20news.csv.gz")
    chances = table.filter(like="p_").to_numpy()
    chances = chances / chances.sum(axis=1, keepdims=True)
    y = table.filter(like="p_").columns.get_indexer("p_" + table["label"])
    methods, k = ("self_confidence", "normalized_margin"), chances.shape[1]
    header("average precision", "label_doubt_", *(f"cleanlab, {one}" for one in methods))
    confused = pd.DataFrame(chances).groupby(y).mean().to_numpy() * (1 - np.eye(k))
    ways = {"at random": 1 - np.eye(k), "towards confused classes": confused}
    ways["to the most confused class"] = 1.0 * (confused == confused.max(axis=1, keepdims=True))
    for name, weights in ways.items():
        found = []
        for rng in map(np.random.default_rng, range(5)):
            is_flipped, labels = rng.random(len(y)) < 0.05, y.copy()
            labels[is_flipped] = [
                rng.choice(k, p=weights[c] / weights[c].sum()) for c in y[is_flipped]
            ]
            scores = [CodeMap.from_predictions(labels, chances).label_doubt_]
            scores += [-get_label_quality_scores(labels, chances, method=one) for one in methods]
            found.append([average_precision_score(is_flipped, one) for one in scores])
        row(f"5 % flipped {name}", *(f"{value:.3f}" for value in np.mean(found, axis=0)))


def memory(folder: Path) -> None:
    y, predicted = numbered(folder, "imagenet.csv.gz")
    chances = np.random.default_rng(0).random((len(y), 1000), dtype=np.float32) ** 20
    chances[range(len(y)), predicted] += 100
    chances /= chances.sum(axis=1, keepdims=True)
    tracemalloc.start()
    seconds = timed(CodeMap.from_predictions, y, chances)[1]
    header("probabilities", "peak with the array, over the array's", "seconds")
    row(
        "50,000 × 1,000",
        f"{1 + tracemalloc.get_traced_memory()[1] / chances.nbytes:.2f}",
        f"{seconds:.1f}",
    )
    tracemalloc.stop()


def main() -> None:
    parts = {part.__name__: part for part in (kept, layer, doubt, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        for name in options.only:
            parts[name](options.folder)


if __name__ == "__main__":
    main()
