"""The restricted master problem (6), held in HiGHS as its dual (7).

                    gamma_p >= 0                        z (free)
    maximise        margin_p - (offset_a - offset_b)    0
    group g         1 if p is in g                      0          <= cost_g     price: xi_g
    l sums          D_p                                 -I         =  0
    column j        (h_j(x_p) - c_j) u_j . D_p          c_j u_j    <= 1          price: alpha_j

D_p = slope_a - slope_b for the classes (a, b) of preference p. A column of (6) arrives here as a
row, which leaves the basis dual feasible, so the dual simplex method carries on from it. The
median c_j of h_j is taken out and restored through z: for a stump or a tree that zeroes at least
half the row, and the simplex method's time follows the number of non-zeros.

In the nu form, the 1 that bounds the edges becomes a variable beta >= 0, which is minimised, and
the gammas add up to 1.
"""

from __future__ import annotations

from dataclasses import dataclass

import highspy
import numpy as np

from polycode.arrays import Floats, Ints
from polycode.solver.preferences import Preferences
from polycode.solver.problem import SolverError

TOLERANCE = 1e-9
PROGRAM = "The embedding step's linear program"
_OPTIONS: dict[str, bool | str | float] = {
    "output_flag": False,
    "presolve": "off",
    "primal_feasibility_tolerance": TOLERANCE,
    "dual_feasibility_tolerance": TOLERANCE,
}


@dataclass(frozen=True, eq=False)
class MasterSolution:
    """`value` is sum alpha + sum cost xi; `edges` are those of the master's own columns.

    A column pays if its edge exceeds `price`. In the nu form, `value` is J and `price` is -J.
    """

    value: float
    alpha: Floats
    gamma: Floats
    edges: Floats
    price: float


class Master:
    def __init__(
        self, preferences: Preferences, slopes: Floats, offsets: Floats, free_margin: bool = False
    ) -> None:
        self._free_margin = free_margin
        self._row = preferences.row
        self._differences = slopes[preferences.better] - slopes[preferences.worse]
        n_preferences, length = self._differences.shape
        self._first_column = len(preferences.cost) + length + free_margin

        self._highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            _check(self._highs.setOptionValue(option, value), f"setting {option}")

        gain = preferences.margin - offsets[preferences.better] + offsets[preferences.worse]
        # A large C would multiply the solver's tolerance into J, so margins get a little to spare.
        self._spare = 0.0 if free_margin else 10 * TOLERANCE
        gain += self._spare
        size = n_preferences + length
        lower = np.r_[np.zeros(n_preferences), np.full(length, -np.inf)]
        _check(self._highs.addVars(size, lower, np.full(size, np.inf)), "adding the duals")
        gammas = np.arange(n_preferences, dtype=np.int32)
        if free_margin:
            _check(self._highs.addCol(1.0, 0.0, np.inf, 0, gammas[:0], gain[:0]), "adding beta")
            self._add_rows(np.ones((1, n_preferences)), 1, 1)
        else:
            _check(self._highs.changeColsCost(n_preferences, gammas, -gain), "setting the margins")
        members = np.argsort(preferences.group, kind="stable")
        sizes = np.bincount(preferences.group)
        self._add_entries(sizes, members, np.ones(n_preferences), -np.inf, preferences.cost)
        self._add_rows(np.c_[self._differences.T, -np.eye(length)], 0, 0)

    def add_columns(self, values: Floats, directions: Floats) -> None:
        """Add columns with these values on the rows, (n, m), and directions, (n, l)."""
        median = np.quantile(values, 0.5, axis=1, method="lower", keepdims=True)
        entries = (values - median)[:, self._row] * (directions @ self._differences.T)
        beta = np.full((len(values), int(self._free_margin)), -1.0)
        rows = np.c_[entries, median * directions, beta]
        self._add_rows(rows, -np.inf, 0 if self._free_margin else 1)

    def drop_columns(self, columns: Ints) -> None:
        """Remove columns whose edge is below 1. Their slacks are basic, so the basis survives."""
        rows = (columns + self._first_column).astype(np.int32)
        _check(self._highs.deleteRows(len(rows), rows), "dropping columns")

    def solve(self) -> MasterSolution:
        # A long chain of warm starts can leave a badly conditioned basis. And the simplex method
        # can stall for minutes on a degenerate program, which the interior-point method cannot.
        for method in ("simplex", "simplex", "ipm"):
            if self._run(method):
                break
            self.forget_basis()
        else:
            raise SolverError(PROGRAM, f"HiGHS reports “{self._status}”")
        solution = self._highs.getSolution()
        beta = solution.col_value[-1] if self._free_margin else 0.0
        gamma = np.maximum(solution.col_value[: len(self._row)], 0)
        return MasterSolution(
            value=-self._highs.getObjectiveValue() - self._spare * float(gamma.sum()),
            alpha=np.maximum(-np.array(solution.row_dual[self._first_column :]), 0),
            gamma=gamma,
            edges=np.array(solution.row_value[self._first_column :]) + beta,
            price=beta if self._free_margin else 1.0,
        )

    def forget_basis(self) -> None:
        _check(self._highs.clearSolver(), "clearing the basis")

    @property
    def pivots(self) -> int:
        """The simplex iterations of the last solve."""
        return int(self._highs.getInfo().simplex_iteration_count)

    def _run(self, method: str) -> bool:
        highs = self._highs
        highs.setOptionValue("solver", method)
        highs.setOptionValue(
            "simplex_iteration_limit", 5 * (highs.getNumRow() + highs.getNumCol()) + 1000
        )
        ran = highs.run() != highspy.HighsStatus.kError
        self._status = highs.modelStatusToString(highs.getModelStatus())
        return ran and highs.getModelStatus() == highspy.HighsModelStatus.kOptimal

    def _add_rows(self, rows: Floats, lower: float, upper: float) -> None:
        row, column = np.nonzero(rows)
        sizes = np.bincount(row, minlength=len(rows))
        self._add_entries(sizes, column, rows[row, column], lower, upper)

    def _add_entries(
        self, sizes: Ints, columns: Ints, values: Floats, lower: float, upper: Floats | float
    ) -> None:
        """Add constraints, each with so many of these entries in turn."""
        n, starts = len(sizes), (np.cumsum(sizes) - sizes).astype(np.int32)
        bounds = np.full(n, lower, dtype=float), np.full(n, upper, dtype=float)
        status = self._highs.addRows(
            n, *bounds, len(values), starts, columns.astype(np.int32), values.astype(np.float64)
        )
        _check(status, "adding constraints")


def _check(status: highspy.HighsStatus, action: str) -> None:
    # A warning here means only that HiGHS dropped entries too small to matter. Column generation
    # compares each solution's value with the true J, which would show if they did.
    if status == highspy.HighsStatus.kError:
        raise SolverError(PROGRAM, f"HiGHS refused {action}")
