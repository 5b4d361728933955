"""A slide's picture that is a map: of a table's classes, or with a class that has no rows.

A file's map goes to the browser as it is, so everything that could mislead it is checked here.
"""

from __future__ import annotations

import base64
import binascii
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from polycode.data.errors import DataError
from polycode.plot.palette import MARKERS
from polycode.stage.course_messages import MapScene, SolvedPlace, UnseenScene
from polycode.stage.map_messages import MapClass, MapFamily, UnseenClass
from polycode.stage.wire import pack

if TYPE_CHECKING:
    from polycode.stage.unseen_session import UnseenSession

Place = tuple[float, float]

_GRID_SIDE, _MOST_ROWS = 15, 600
# Among more classes than this, the places stay near the word.
_NEAREST_WORDS = 30


def unseen_scene(session: UnseenSession, others: Sequence[Place] = ()) -> UnseenScene:
    """The map as it is, then with the word at the `others`, and then on a grid."""
    result, chart = session.result, session.message(_MOST_ROWS)
    chart["answers"] = ""
    words = result.chart.words
    near = words[np.argsort(np.linalg.norm(words - words[result.target], axis=1))[:_NEAREST_WORDS]]
    margin = 0.1 * np.ptp(near, axis=0).max()
    across, up = np.linspace(near.min(axis=0) - margin, near.max(axis=0) + margin, _GRID_SIDE).T
    grid = [(x, y) for x in across.round(3).tolist() for y in up.round(3).tolist()]
    places = [_solved(session), *(_solved(session.at(place)) for place in [*others, *grid])]
    return {"kind": "unseen", "chart": chart, "places": places, "verdicts": []}


def _solved(session: UnseenSession) -> SolvedPlace:
    chart = session.message(_MOST_ROWS)
    rows = [[*np.multiply(row["at"], 1000), row["predicted"]] for row in chart["rows"]]
    return {
        "at": chart["classes"][chart["target"]]["word"],
        "rows": pack(np.clip(np.rint(rows), -32767, 32767), "<i2"),
        "headline": session.headline("Placed here"),
    }


def check_map(scene: MapScene) -> None:
    chart = scene["chart"]
    classes, rows, links = chart["classes"], chart["rows"], chart["links"]
    _check_classes(classes)
    families = chart.get("families", [])
    _check_colours(families)
    neighbours = [one for row in rows for one in row["nearest"]]
    _require_below(
        len(classes),
        scene["chosen"],
        [one["nearest"] for one in classes],
        *(link["classes"] for link in links),
        *([*row["own"], row["predicted"], row["rival"]] for row in rows),
        *(one["own"] for one in neighbours),
        [row.get("second", 0) for row in rows],
    )
    pairs: list[Sequence[float]] = [*(row["at"] for row in rows)]
    pairs += [*(link["counts"] for link in links), *(link["classes"] for link in links)]
    pairs += [row["secondAt"] for row in rows if "secondAt" in row]
    pairs += [link["change"]["counts"] for link in links if "change" in link]
    chances = [pair for row in rows for pair in row.get("chances", [])]
    members = sorted(c for family in families for c in family["members"])
    _require(
        all(len(pair) == 2 for pair in [*pairs, *chances, chart.get("models", "ab")])
        and all(pair[0] in range(len(classes)) for pair in chances)
        and all(family["members"] for family in families)
        and members in ([], [*range(len(classes))])
        and "rest" not in chart
        and all(row["own"] for row in rows)
        and sorted(chart["order"]) == [*range(len(classes))]
        and len(scene["chosen"]) <= 2
        and 0 <= chart["side"] <= 1000
    )


def check_unseen(scene: UnseenScene) -> None:
    chart, places = scene["chart"], scene["places"]
    _check_classes(chart["classes"])
    _require(bool(places) and not scene["verdicts"] and all(len(one["at"]) == 2 for one in places))
    try:
        solved = np.array([np.frombuffer(base64.b64decode(one["rows"]), "<i2") for one in places])
        winners = solved.reshape(len(places), len(chart["rows"]), 3)[..., 2]
    except (ValueError, binascii.Error) as error:
        raise DataError("Its map has lost some of its rows.") from error
    own = (row["own"] for row in chart["rows"])
    _require_below(len(chart["classes"]), [chart["target"]], np.unique(winners).tolist(), *own)


def _check_classes(classes: Sequence[MapClass] | Sequence[UnseenClass]) -> None:
    _require(len(classes) >= 2 and all(len(one["word"]) == 2 for one in classes))
    _check_colours(classes)


def _check_colours(styles: Sequence[MapClass | UnseenClass | MapFamily]) -> None:
    # A colour goes into a style, where it could name an address.
    if not all(
        re.fullmatch("#[0-9a-fA-F]{6}", one["colour"]) and one.get("marker", "circle") in MARKERS
        for one in styles
    ):
        raise DataError("Its map has a colour or a marker that polycode does not know.")


def _require_below(n_classes: int, *lists: Iterable[int]) -> None:
    if not all(0 <= label < n_classes for labels in lists for label in labels):
        raise DataError("Its map refers to a class that it does not have.")


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise DataError("The parts of its map do not fit together.")
