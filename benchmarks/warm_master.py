"""One embedding step on glass: the warm master beside one solved afresh for each column.

python -m benchmarks.warm_master
"""

from __future__ import annotations

from unittest.mock import patch

from benchmarks.report import header, peak_megabytes, row, timed
from polycode import PolycodeClassifier
from polycode.datasets.samples import load_sample
from polycode.solver.master import Master, MasterSolution


class ColdMaster(Master):
    """The same program with the same columns, but no basis to start from."""

    def solve(self) -> MasterSolution:
        self.forget_basis()
        return super().solve()


def main() -> None:
    glass = load_sample("glass")
    header("l", "master", "columns", "J", "seconds", "times the warm")
    for length in (2, 5):
        seconds = []
        for name, master in (("warm", Master), ("afresh", ColdMaster)):
            model = PolycodeClassifier(
                code_length=length,
                learn_code=False,
                learner="stumps",
                solver="alternating",
                random_state=0,
            )
            with patch("polycode.solver.embedding_step.Master", master):
                seconds.append(timed(model.fit, glass.X, glass.labels)[1])
            columns = sum(step.kind == "column" for step in model.trace_)
            times = f"{seconds[-1]:.1f}", f"{seconds[-1] / seconds[0]:.1f}"
            row(length, name, columns, f"{model.objective_:.2f}", *times)
    print(f"\nPeak memory of the whole process: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
