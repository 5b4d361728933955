"""The end of lesson 5: how close random words come, which the paper bounds."""

from __future__ import annotations

from functools import cache
from itertools import product

import numpy as np

from polycode.codes.chance import median_of_bound, smallest_angles, union_bound
from polycode.codes.designs import design_code
from polycode.codes.measures import CodeMeasures
from polycode.data.errors import DataError
from polycode.lessons.activity import feedback_of
from polycode.lessons.exercise import Exercise, choice, slider
from polycode.stage.course_messages import ChanceCase, ChanceScene

_COUNTS, _LENGTHS = (3, 5, 8, 12, 16, 32, 64), (2, 3, 5, 8, 16, 32)
_DRAWS = 2000


class RandomWords(Exercise):
    title = "Why not draw the words at random?"
    setting = (
        "A code needs words that are far apart, and the cheapest way to get some is to draw them "
        "at random. These all have size 1, so only the **angle** between two of them counts. With "
        "16 numbers each, twelve random words keep well clear of each other."
    )
    question = (
        "With two numbers, twelve words can stand 30° apart on a circle. How close are the "
        "nearest two of twelve random ones, typically?"
    )
    choices = ("About 20°", "About 10°", "About 2°")
    right_choice = 2
    task = "Keep twelve words, and shorten their **length** to 2."
    formula = r"P(\text{some two within } a) \le \tbinom{k}{2}\, P(\text{one pair within } a)"

    def scene(self) -> ChanceScene:
        other = "The other one stays at the value of its slider."
        controls = [
            slider("Random words (k)", "Each is drawn evenly from a sphere.", _COUNTS, 12),
            slider("Their length (l)", "This is how many numbers each word has.", _LENGTHS, 16),
            choice("The second chart varies", other, {0: "the words", 1: "the length"}, 0),
        ]
        shown = [_COUNTS.index(12), _LENGTHS.index(2), 1]
        return {"kind": "chance", "controls": controls, "cases": {}, "demonstration": shown}

    def whole_scene(self) -> ChanceScene:
        """For a website, which cannot ask for a case."""
        cases = {f"{k} {length}": _case(k, length) for k, length in product(_COUNTS, _LENGTHS)}
        return self.scene() | {"cases": cases}

    def answer(self, request: list[int]) -> ChanceCase:
        k, length = request
        if k not in _COUNTS or length not in _LENGTHS:
            raise DataError("This lesson has no code of that size.")
        return _case(k, length)


@cache
def _case(k: int, length: int) -> ChanceCase:
    angles = np.sort(smallest_angles(k, length, _DRAWS, seed=0))
    typical, promised = float(np.median(angles)), median_of_bound(k, length)
    packed = CodeMeasures(design_code("packing", k, length, random_state=0)).smallest_angle
    degrees = np.linspace(0, min(1.05 * packed, 180), 160)
    finding = (
        f"In {_DRAWS:,} random codes, the nearest two words were typically {typical:.1f}° apart, "
        f"against {packed:.0f}° with care. There are {k * (k - 1) // 2} pairs, and one unlucky "
        "pair is enough. The paper's **union bound** adds up their chances, and so promises only "
        f"{promised:.1f}°. Long codes have room for such luck, so random words serve. A short "
        "code must be packed with care, or learned."
    )
    return {
        "degrees": degrees.round(2).tolist(),
        "simulated": (np.searchsorted(angles, degrees) / _DRAWS).round(3).tolist(),
        "bound": union_bound(k, length, degrees).round(3).tolist(),
        "typical": typical,
        "promised": promised,
        "packed": packed,
        "feedback": feedback_of(finding if (k, length) == (12, 2) else ""),
    }
