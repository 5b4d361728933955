"""Reads the benchmark tables: CSV with a header, the label last, and empty cells for gaps."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

SUITE = "glass iris wine ecoli vehicle vowel segment zoo soybean penguins".split()  # noqa: SIM905
TRAINING_ROWS = {"satimage": 4435, "letter": 16000}


def load(folder: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Text columns become one-hot, and gaps are filled with the median."""
    table = pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])
    features = pd.get_dummies(table.iloc[:, :-1], dtype=float)
    labels = np.unique(table.iloc[:, -1].to_numpy(), return_inverse=True)[1]
    return features.fillna(features.median()).to_numpy(dtype=float), labels


def load_several(folder: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    """For files whose targets are the columns called `label:...` or `rank:...`."""
    table = pd.read_csv(folder / f"{name}.csv")
    is_target = table.columns.str.match("label:|rank:")
    return table.loc[:, ~is_target].to_numpy(float), table.loc[:, is_target].to_numpy(float)
