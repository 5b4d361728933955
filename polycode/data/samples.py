"""The bundled real data sets. `sample_data/README.md` gives their sources."""

from __future__ import annotations

import csv

import numpy as np

from polycode.data.bundle import BUNDLE
from polycode.data.dataset import LabelledRows

SAMPLES = {
    "glass": "Forensic glass fragments: six types that overlap. One of the paper's two data sets.",
    "iris": "Fisher's irises: one species stands apart, two touch. The paper's other data set.",
    "wine": "Wines of three cultivars, by their chemistry. A linear embedding is enough.",
}
SAMPLE_SETTINGS: dict[str, dict[str, object]] = {
    "glass": {"C": 3.0},
    "iris": {},
    "wine": {"learner": "linear"},
}


def load_sample(name: str, seed: int = 0) -> LabelledRows:
    """`seed` chooses the held-out rows."""
    with (BUNDLE / "sample_data" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *records = csv.reader(file)
    class_names = list(dict.fromkeys(record[-1] for record in records))
    X = np.array([record[:-1] for record in records], dtype=float)
    labels = np.array([class_names.index(record[-1]) for record in records])
    return LabelledRows.split(X, labels, header[:-1], class_names, np.random.default_rng(seed))
