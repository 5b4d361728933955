"""A small neural network of our own, whose last layer is a code.

`python -m polycode.datasets.network` trains the one in `sample_data/` again.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from polycode.arrays import Floats, Ints
from polycode.datasets.bundle import BUNDLE
from polycode.datasets.samples import sample_path

LETTER_NETWORK = BUNDLE / "sample_data" / "letter-network.npz"


@dataclass(frozen=True, eq=False)
class Network:
    """f is a layer of rectified units and then a linear one. Softmax follows, with the `words`."""

    hidden: Floats
    hidden_bias: Floats
    mixing: Floats
    words: Floats
    bias: Floats

    def units(self, X: Floats) -> Floats:
        return np.maximum(X @ self.hidden + self.hidden_bias, 0)

    def embed(self, X: Floats) -> Floats:
        return self.units(X) @ self.mixing

    def scores(self, X: Floats) -> Floats:
        return self.embed(X) @ self.words.T + self.bias

    def gradient(self, X: Floats, y: Ints, decay: float) -> list[Floats]:
        """Of the mean log loss, plus `decay` / 2 times the squares of all but the biases."""
        units = self.units(X)
        embedded = units @ self.mixing
        at_scores = scipy.special.softmax(embedded @ self.words.T + self.bias, axis=1)
        at_scores[np.arange(len(y)), y] -= 1
        at_scores /= len(y)
        at_embedding = at_scores @ self.words
        at_units = at_embedding @ self.mixing.T * (units > 0)
        return [
            X.T @ at_units + decay * self.hidden,
            at_units.sum(axis=0),
            units.T @ at_embedding + decay * self.mixing,
            at_scores.T @ embedded + decay * self.words,
            at_scores.sum(axis=0),
        ]


def training(
    X: Floats,
    y: Ints,
    *,
    width: int,
    length: int,
    n_steps: int,
    decay: float,
    seed: int = 0,
    batch: int = 256,
) -> Iterator[Network]:
    """The network at its random start, and after each of Adam's steps, which shrink to nothing."""
    rng, k = np.random.default_rng(seed), y.max() + 1

    def drawn(n_in: int, n_out: int) -> Floats:
        return rng.standard_normal((n_in, n_out)) / n_in**0.5

    parts = [drawn(X.shape[1], width), np.zeros(width), drawn(width, length)]
    parts += [drawn(length, k).T, np.zeros(k)]
    means, squares = [0 * part for part in parts], [0 * part for part in parts]
    yield (network := Network(*parts))
    for step in range(1, n_steps + 1):
        rows = rng.permutation(len(y))[:batch]
        rate = 0.005 * (1 + np.cos(np.pi * step / n_steps))
        for at, slope in enumerate(network.gradient(X[rows], y[rows], decay)):
            means[at] = 0.9 * means[at] + 0.1 * slope
            squares[at] = 0.99 * squares[at] + 0.01 * slope**2
            usual = np.sqrt(squares[at] / (1 - 0.99**step)) + 1e-8
            parts[at] = parts[at] - rate * means[at] / (1 - 0.9**step) / usual
        yield (network := Network(*parts))


def _write_letter_network() -> None:
    """Trained on the first 16,000 letters, with the embeddings of 2,000 later ones."""
    cells = np.loadtxt(sample_path("letter"), str, delimiter=",", skiprows=1)
    classes, y = np.unique(cells[:, -1], return_inverse=True)
    X, first = cells[:, :-1].astype(float), slice(16_000)
    seen = {*map(bytes, X[first])}
    later = [row for row in range(16_000, len(X)) if bytes(X[row]) not in seen][:2000]
    X = (X - X[first].mean(axis=0)) / X[first].std(axis=0)
    for network in training(X[first], y[first], width=128, length=64, n_steps=4000, decay=3e-3):  # noqa: B007
        pass
    arrays = {
        "hidden.weight": network.hidden.T,
        "hidden.bias": network.hidden_bias,
        "mixing.weight": network.mixing.T,
        "output.weight": network.words,
        "output.bias": network.bias,
        "embeddings": network.embed(X[later]),
    }
    halves = {name: values.astype(np.float16) for name, values in arrays.items()}
    np.savez_compressed(
        LETTER_NETWORK, allow_pickle=False, labels=y[later], classes=classes.astype("U1"), **halves
    )


if __name__ == "__main__":
    _write_letter_network()
