"""What the solver and a model file ask of a weak learner, and the constant that each one gets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar, runtime_checkable

import numpy as np

from polycode.arrays import Floats, Ints, Matrix, Standardiser

Kind = TypeVar("Kind", bound=type)

# Loading a model file builds no other classes. Their names and fields are part of its format.
STORABLE: dict[str, Any] = {"standardiser": Standardiser}


def storable(name: str) -> Callable[[Kind], Kind]:
    """For a dataclass whose fields are numbers, arrays, and other storable classes."""

    def register(kind: Kind) -> Kind:
        STORABLE[name] = kind
        return kind

    return register


class Hypotheses(Protocol):
    """An immutable batch of n scalar functions h(x), from one family."""

    def __len__(self) -> int: ...

    def values(self, X: Floats) -> Matrix:
        """Evaluate every function on raw rows: (m, d) to (m, n)."""

    def take(self, indices: Ints) -> Hypotheses:
        """Return the batch of just these functions."""

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        """Say in plain words what one function is."""


class SingleHypothesis:
    """The batch methods of a family that finds its functions one at a time."""

    def __len__(self) -> int:
        return 1

    def take(self, indices: Ints) -> Self:
        return self


@storable("constant")
@dataclass(frozen=True)
class Constant(SingleHypothesis):
    """h(x) = 1: it shifts all of f."""

    def values(self, X: Floats) -> Floats:
        return np.ones((X.shape[0], 1))

    def describe(self, index: int, feature_names: Sequence[str]) -> str:
        return "a constant, which shifts all points alike"


@dataclass(frozen=True)
class Rows:
    """The training rows that a learner searches over."""

    X: Floats
    weights: Floats
    rng: np.random.Generator


@runtime_checkable
class ExhaustiveSearch(Protocol):
    """A finite family, priced in full, so that finding nothing proves an optimum."""

    @property
    def hypotheses(self) -> Hypotheses: ...

    def correlations(self, pull: Floats) -> Floats:
        """Return sum_i h(x_i) pull_i for every h: (m, l) to (n, l)."""


class GreedySearch(Protocol):
    """A two-class learner. Finding nothing proves nothing."""

    def train(self, targets: Floats) -> Hypotheses:
        """Fit one h to labels sign(targets) with weights |targets|; both signs occur."""


@runtime_checkable
class PartitionSearch(Protocol):
    """A greedy search that can also offer joint descent many disjoint 0/1 columns at once."""

    def partition(self, pull: Floats, mass: Floats) -> tuple[Hypotheses, Matrix]:
        """Group rows of like pull / mass. Return the groups' indicators, and their values."""

    def join(self, batches: Sequence[Hypotheses]) -> Hypotheses:
        """Several of those batches as one, which is faster to evaluate."""


@runtime_checkable
class LinearSearch(Protocol):
    """A greedy search of all v . z(x) with ||v|| = 1, where joint descent moves many v at once."""

    @property
    def width(self) -> int:
        """The length d of z."""

    def along(self, vectors: Floats) -> Hypotheses:
        """The functions whose v are these columns, (d, n)."""

    def product(self, vectors: Floats) -> Floats:
        """Their values on the rows, (m, n)."""

    def correlations(self, pull: Floats) -> Floats:
        """Return sum_i z(x_i) pull_i: (m, l) to (d, l)."""

    def squares(self, mass: Floats) -> Floats:
        """Return sum_i z(x_i)^2 mass_i, or about that: (m,) to (d,)."""


Search = ExhaustiveSearch | GreedySearch


@runtime_checkable
class Learner(Protocol):
    """A family of hypotheses with its settings. The solver adds the constant 1 to each."""

    def prepare(self, rows: Rows) -> Search:
        """Do the work that depends on the rows alone, once.

        Parameters
        ----------
        rows : Rows
            The training rows, with their weights and a random generator.
        """
