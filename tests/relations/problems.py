"""Classes whose centres follow their attributes."""

import numpy as np
import pandas as pd


def described_blobs(seed, n_classes=12, n_rows=30, noise=0.25):
    rng = np.random.default_rng(seed)
    names = [f"kind {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"[:n_classes]]
    turns = 2.4 * np.arange(n_classes)
    places = np.sqrt(np.arange(n_classes))[:, None] * np.c_[np.cos(turns), np.sin(turns)]
    mixing = np.linalg.qr(rng.standard_normal((4, 2)))[0].T
    labels = np.arange(n_classes * n_rows) % n_classes
    X = (places @ mixing)[labels] + noise * rng.standard_normal((len(labels), 4))
    table = pd.DataFrame(places * [1000, 0.01], names, ["mass", "length"])
    return X, np.array(names)[labels], table
