"""The bundled real data sets. `sample_data/README.md` gives their sources."""

from __future__ import annotations

import csv
from pathlib import Path

import numpy as np

from polycode.datasets.bundle import BUNDLE
from polycode.datasets.labelled_rows import LabelledRows

# Those that the Playground offers.
SAMPLES = {
    "glass": "Forensic glass fragments: six types that overlap. One of the paper's two data sets.",
    "iris": "Fisher's irises: one species stands apart, two touch. The paper's other data set.",
    "wine": "Wines of three cultivars, by their chemistry. A linear embedding is enough.",
}
# Those with only numbers and no gaps, which need no encoder.
NUMERIC = SAMPLES | {
    "vehicle": "Silhouettes of four vehicles. The two cars are hard to tell apart.",
    "vowel": "Eleven English vowels, whose names differ only by case.",
    "segment": "Patches of outdoor photographs: sky, grass, path and four more.",
    "digits": "Handwritten digits, as 8 × 8 pixels.",
}
BUNDLED = NUMERIC | {
    "soybean": "Nineteen diseases of soybeans. Every feature is text, and there are gaps.",
    "zoo": "A hundred animals in seven types, some very rare. Each has a name.",
    "penguins": "Three species of penguin, with numbers, text and gaps.",
}
SAMPLE_SETTINGS: dict[str, dict[str, object]] = {
    "glass": {"C": 3.0},
    "iris": {},
    "wine": {"learner": "linear"},
}


def sample_path(name: str) -> Path:
    return BUNDLE / "sample_data" / f"{name}.csv"


def load_sample(name: str, seed: int = 0) -> LabelledRows:
    """One of the numeric sets. `seed` chooses the held-out rows."""
    with sample_path(name).open(encoding="utf-8", newline="") as file:
        header, *records = csv.reader(file)
    class_names = list(dict.fromkeys(record[-1] for record in records))
    X = np.array([record[:-1] for record in records], dtype=float)
    labels = np.array([class_names.index(record[-1]) for record in records])
    return LabelledRows.split(X, labels, header[:-1], class_names, np.random.default_rng(seed))
