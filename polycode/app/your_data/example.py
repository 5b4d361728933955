"""The worked example's fit, which is stored so that the page opens on its map at once.

`python -m polycode.app.your_data.example` fits it again. A test compares it with a fresh fit.
"""

from __future__ import annotations

from functools import cache, partial

from polycode.app.your_data.fit_order import FitOrder
from polycode.app.your_data.outcome import Outcome
from polycode.app.your_data.readings import Reading
from polycode.datasets.bundle import BUNDLE
from polycode.datasets.samples import EXAMPLE
from polycode.evaluation.recipe import Recipe
from polycode.storage.work_folder import pack_entry, read_entry

_PATH = BUNDLE / "sample_data" / f"{EXAMPLE}-fit.work"


@cache
def example_order() -> FitOrder:
    return FitOrder(Reading.bundled(EXAMPLE), None, Recipe(), None, EXAMPLE)


@cache
def example_outcome() -> Outcome:
    return read_entry(_PATH, partial(Outcome.restored, example_order()))


def fresh_example() -> Outcome:
    return Outcome.of(example_order(), [task() for task in example_order().tasks()])


if __name__ == "__main__":
    _PATH.write_bytes(pack_entry(*fresh_example().packed()))
