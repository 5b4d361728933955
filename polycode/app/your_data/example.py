"""The worked example's fit, which is stored so that the page opens on its map at once.

`python -m polycode.app.your_data.example` fits it again. A test compares it with a fresh fit.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from polycode.app.your_data.fit_order import FitOrder, FitResult
from polycode.app.your_data.outcome import Outcome
from polycode.app.your_data.readings import Reading, Upload
from polycode.data.reading.table import Format
from polycode.datasets.bundle import BUNDLE
from polycode.datasets.samples import EXAMPLE
from polycode.evaluation.recipe import Recipe
from polycode.storage.work_folder import pack_entry, read_entry

_PATH = BUNDLE / "sample_data" / f"{EXAMPLE}-fit.work"


@cache
def example_order() -> FitOrder:
    reading = replace(Reading.of(Upload.bundled(EXAMPLE), Format()), id=EXAMPLE)
    return FitOrder(reading, None, Recipe(), None, EXAMPLE)


@cache
def example_outcome() -> Outcome:
    return Outcome.of(read_entry(_PATH, example_order().restored))


def fresh_example() -> FitResult:
    order = example_order()
    return order.result_of([task() for task in order.tasks()], [])


if __name__ == "__main__":
    _PATH.write_bytes(pack_entry(*fresh_example().packed()))
