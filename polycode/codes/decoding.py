"""From the answers of one two-class learner for each column, to a class."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from polycode.arrays import Floats, Ints

# Each takes a word's entry times its learner's margin.
LOSSES: dict[str, Callable[[Floats], Floats]] = {
    "hamming": lambda agreement: (1 - np.sign(agreement)) / 2,
    "hinge": lambda agreement: np.maximum(1 - agreement, 0),
    "exponential": lambda agreement: np.exp(np.minimum(-agreement, 500)),
    "logistic": lambda agreement: np.logaddexp(0, -2 * agreement),
}


def word_losses(code: Floats, margins: Floats, decoding: str) -> Floats:
    """The loss of each row's margins, (m, l), against each word: (m, k).

    A 0 in a word costs the loss at 0, which is a half for Hamming (Allwein et al., 2000).
    """
    loss = LOSSES[decoding]
    return sum(loss(sign * margins) @ (code == sign).T for sign in (-1, 0, 1))  # type: ignore[return-value]


def decoded(code: Floats, margins: Floats, losses: Floats, priors: Floats) -> Ints:
    """The least loss wins. A tie goes to the learners' confidence, and then to the prior."""
    tied = np.ones(losses.shape, dtype=bool)
    for merit in (-losses, margins @ code.T, np.broadcast_to(priors, losses.shape)):
        best = np.max(merit, axis=1, keepdims=True, where=tied, initial=-np.inf)
        # Equal sums differ in their last digits when their terms come in another order.
        tied &= np.isclose(merit, best, rtol=1e-12, atol=1e-12)
    return tied.argmax(axis=1)


def survival(code: Floats, most_wrong: int, n_draws: int, seed: int) -> Floats:
    """For 0 to `most_wrong` random bits of a binary code flipped: the share decoded rightly.

    A tie counts as wrong.
    """
    rng = np.random.default_rng(seed)
    sent = np.arange(n_draws) % len(code)
    turns = rng.random((n_draws, code.shape[1])).argsort(axis=1)
    agreement, shares = code[sent] @ code.T, []
    for count in range(most_wrong + 1):
        shares.append(
            np.mean((agreement >= agreement[range(n_draws), sent, None]).sum(axis=1) == 1)
        )
        if count < most_wrong:
            agreement -= 2 * code[sent, turns[:, count], None] * code.T[turns[:, count]]
    return np.array(shares)
