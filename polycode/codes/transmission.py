"""One class's binary word, received with some bits wrong."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from polycode.arrays import Floats, Ints
from polycode.codes.decoding import word_losses


@dataclass(eq=False)
class Transmission:
    code: Floats
    sent: int = 0
    flipped: set[int] = field(default_factory=set)

    @property
    def intact(self) -> list[int]:
        return [bit for bit in range(self.code.shape[1]) if bit not in self.flipped]

    @property
    def received(self) -> Floats:
        is_flipped = np.isin(range(self.code.shape[1]), [*self.flipped])
        return self.code[self.sent] * np.where(is_flipped, -1, 1)

    @property
    def distances(self) -> Floats:
        return word_losses(self.code, self.received[None], "hamming")[0]

    @property
    def nearest(self) -> Ints:
        return np.flatnonzero(self.distances == self.distances.min())

    @property
    def is_decoded(self) -> bool:
        return self.nearest.tolist() == [self.sent]

    def toggle(self, bit: int) -> None:
        self.flipped ^= {bit}

    def flip_any(self) -> None:
        if self.intact:
            self.toggle(int(np.random.default_rng().choice(self.intact)))

    def flip_the_worst(self) -> None:
        """One that moves towards the nearest other word."""
        rival = np.where(np.arange(len(self.code)) == self.sent, np.inf, self.distances).argmin()
        if self.intact:
            differs = self.code[rival] != self.code[self.sent]
            self.toggle(max(self.intact, key=lambda bit: differs[bit]))

    def restore(self) -> None:
        self.flipped = set()
