"""`read_dataset` against `pandas.read_csv`, and how soon it refuses what is past its limits.

python -m benchmarks.reading
"""

from __future__ import annotations

import gzip
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.report import header, peak_megabytes, row, timed
from polycode import DataError, read_dataset


def block(n_rows: int, n_numbers: int) -> str:
    """Numbers with a few gaps, a column of text, and a label."""
    rng = np.random.default_rng(0)
    numbers = rng.standard_normal((n_rows, n_numbers)).round(5)
    numbers[rng.random(numbers.shape) < 0.001] = np.nan
    table = pd.DataFrame(numbers).add_prefix("x")
    table["colour"], table["class"] = (rng.choice([*"abcdefg"], n_rows) for _ in range(2))
    return table.to_csv(index=False)


def sized(text: str, megabytes: float) -> bytes:
    names, _, body = text.partition("\n")
    return f"{names}\n{body * round(megabytes * 1e6 / len(body))}".encode()


def measured(path: Path, settings: dict[str, str] | None, threads: int) -> tuple[float, float]:
    """Seconds, and megabytes beyond those of the imports. With `settings`, pandas reads it."""
    pa.set_cpu_count(threads)
    before = peak_megabytes()

    def read() -> object:
        try:
            return read_dataset(path) if settings is None else pd.read_csv(path, **settings)
        except DataError as error:
            return error

    outcome, seconds = timed(read)
    assert isinstance(outcome, DataError) == path.name.startswith("past"), outcome
    return seconds, peak_megabytes() - before


def in_a_new_process(
    path: Path, settings: dict[str, str] | None = None, threads: int = 2
) -> tuple[float, float]:
    """The quickest of three runs."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        return min(fresh.submit(measured, path, settings, threads).result() for _ in range(3))


def main() -> None:
    plain = block(20_000, 20)
    european = plain.replace(",", ";").replace(".", ",")
    spaced = (
        plain.replace(",,", ",?,").replace(",,", ",?,").replace("\n,", "\n?,").replace(",", " ")
    )
    files = {
        **{f"CSV, {size} MB": (plain, size, {}) for size in (25, 50, 100, 200)},
        "decimal commas, 100 MB": (european, 100, {"sep": ";", "decimal": ","}),
        "spaces, 100 MB": (spaced, 100, {"sep": r"\s+", "na_values": "?"}),
        "10,000 columns, 100 MB": (block(300, 10_000), 100, {}),
    }
    past = {
        "1 GB of zeros, gzipped": lambda: gzip.compress(bytes(10**8), 1) * 10,
        "10 million rows": lambda: b"x,class\n" + b"1,a\n2,b\n" * 5_000_000,
        "one line of 200 MB": lambda: b"1," * 10**8,
        "libsvm with index 900,000,000": lambda: b"1 1:1 900000000:1\n2 1:1\n",
    }
    with tempfile.TemporaryDirectory() as folder:
        header("file", "seconds", "pandas's", "ratio", "on one thread", "peak MB", "pandas's")
        for name, (text, size, settings) in files.items():
            (path := Path(folder) / "table").write_bytes(sized(text, size))
            (ours, memory), (theirs, peer) = (in_a_new_process(path, s) for s in (None, settings))
            times = f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.1f}"
            alone = in_a_new_process(path, threads=1)[0] / theirs
            row(name, *times, f"{alone:.1f}", f"{memory:,.0f}", f"{peer:,.0f}")
        header("refused", "seconds", "peak MB")
        for name, content in past.items():
            (path := Path(folder) / "past").write_bytes(content())
            seconds, memory = in_a_new_process(path)
            row(name, f"{seconds:.2f}", f"{memory:,.0f}")


if __name__ == "__main__":
    main()
