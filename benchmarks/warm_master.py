"""One embedding step on glass: the warm master beside one solved afresh for each column.

python -m benchmarks.warm_master
"""

from __future__ import annotations

import resource
import sys
import time
from unittest.mock import patch

from polycode import PolycodeClassifier
from polycode.data.samples import load_sample
from polycode.solver.master import Master, MasterSolution


class ColdMaster(Master):
    """The same program with the same columns, but no basis to start from."""

    def solve(self) -> MasterSolution:
        self.forget_basis()
        return super().solve()


def main() -> None:
    glass = load_sample("glass")
    print("| code length | master | columns | J | seconds | times the warm |\n" + "|---" * 6 + "|")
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
                began = time.perf_counter()
                model.fit(glass.X, glass.labels)
                seconds.append(time.perf_counter() - began)
            columns = sum(step.kind == "column" for step in model.trace_)
            print(
                f"| {length} | {name} | {columns} | {model.objective_:.2f} | {seconds[-1]:.1f} "
                f"| {seconds[-1] / seconds[0]:.1f} |"
            )
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"\nPeak memory of the whole process: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
