"""Computed packings against the best known smallest angles.

python -m benchmarks.packing
"""

from __future__ import annotations

from threadpoolctl import threadpool_limits

from benchmarks.report import header, row, timed
from polycode import CodeMeasures, design_code

# In degrees, by length and number of words, from the tables of N. Sloane and H. Cohn.
BEST_KNOWN = {
    3: {7: 77.8695, 8: 74.8585, 9: 70.5288, 10: 66.1468, 11: 63.4349, 12: 63.4349, 13: 57.1367,
        14: 55.6706, 16: 52.2444, 20: 47.4310, 24: 43.6908},
    4: {9: 80.6761, 10: 80.4059, 12: 75.5225, 16: 67.1930, 24: 60.0},
    5: {12: 81.1452, 16: 78.4630},
}  # fmt: skip


def packed(k: int, length: int, seed: int) -> tuple[float, float]:
    code, seconds = timed(design_code, "packing", k, length, seed)
    return CodeMeasures(code).smallest_angle, seconds


def main() -> None:
    threadpool_limits(1)
    header("l", "k", "largest shortfall over 3 seeds, degrees", "longest time, s")
    for length, angles in BEST_KNOWN.items():
        runs = [(best, *packed(k, length, seed)) for k, best in angles.items() for seed in range(3)]
        worst, longest = max(best - angle for best, angle, _ in runs), max(run[2] for run in runs)
        row(length, ", ".join(map(str, angles)), f"{worst:z.3f}", f"{longest:.2f}")
    header("l", "k", "smallest angle", "random words'", "seconds")
    for k, length in [(50, 3), (100, 10), (300, 8), (1000, 16), (2000, 3)]:
        angle, seconds = packed(k, length, 0)
        chance = CodeMeasures(design_code("random", k, length, 0)).smallest_angle
        row(length, f"{k:,}", f"{angle:.2f}", f"{chance:.2f}", f"{seconds:.2f}")


if __name__ == "__main__":
    main()
