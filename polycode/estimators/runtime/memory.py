"""Says before a fit starts that it would not fit in memory, and what to change."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from polycode.arrays import Matrix, is_sparse

# A number of bytes, and the change that would save them.
MemoryNeed = tuple[float, str]
_ALWAYS_THERE = 200e6


def require_memory(needs: Iterable[MemoryNeed]) -> None:
    needs = list(needs)
    total = sum(size for size, _ in needs)
    if total > _ALWAYS_THERE and total > (free := free_bytes()):
        raise ValueError(
            f"This needs about {total / 1e9:.1f} GB of memory, and {max(free, 0) / 1e9:.1f} GB "
            f"are free. {max(needs)[1]}"
        )


def free_bytes() -> float:
    """psutil knows the whole computer's. A container or a process can have a lower limit."""
    process, free = psutil.Process(), [psutil.virtual_memory().available]
    with suppress(OSError, ValueError):
        free.append(int(Path("/sys/fs/cgroup/memory.max").read_text()) - process.memory_info().rss)
    if hasattr(psutil, "RLIMIT_AS") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free.append(limit - process.memory_info().vms)
    return min(free)


def for_features(X: Matrix) -> MemoryNeed:
    """The rows are copied to be sorted, split and scaled."""
    n_rows, n_features = X.shape
    if is_sparse(X):
        return 70.0 * X.nnz, f"Most of it is for {X.nnz:,} values that are not 0: use fewer rows."
    advice = f"Most of it is for {n_rows:,} rows of {n_features:,} features: use fewer of either."
    return 36.0 * n_rows * n_features, advice


def for_scores(n_rows: int, n_classes: int, bytes_each: float, advice: str) -> MemoryNeed:
    told = f"Most of it is for {n_rows:,} rows times {n_classes:,} classes: {advice}."
    return bytes_each * n_rows * n_classes, told


def for_columns(n_rows: int, n_columns: int) -> MemoryNeed:
    advice = (
        f"Most of it is for the values of {n_columns:,} weak learners on {n_rows:,} rows: use "
        "PolycodeClassifier or PolycodeRanker with trees, or fewer rows."
    )
    return 12.0 * n_rows * n_columns, advice
