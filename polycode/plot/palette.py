"""One colour and one marker for each class, everywhere."""

from collections.abc import Sequence
from typing import Any

from polycode.names import in_natural_order

# Adapted from the colour-blind safe sets of Okabe and Ito and of Paul Tol, to show on white and on
# near black. Ten colours and seven markers share no factor, so no pair repeats within 70 classes.
_COLOURS = (
    "#1f7fc0", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
    "#d55e00", "#8c8c8c", "#aa4499", "#999933", "#7766dd",
)  # fmt: skip
N_COLOURS = len(_COLOURS)
MARKERS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "pentagon")
NEUTRAL = "#9aa0a8"
# For below and above zero. stage/web/drawing/palette.js has the same two.
SIGNS = ("#8c6d31", "#7b4fd6")
# For mistakes that a second model mends, and that it makes. It has these too.
CHANGES = ("#0b6fd0", _COLOURS[5])
# For learning the embedding, moving the words, and doing both at once. It has these too.
STEP_COLOURS = {"embedding": "#5b6ee1", "code": "#d1568f", "joint": "#9662b8"}


def styles_of(names: Sequence[str]) -> list[int]:
    """Each class's place in the palette, as the app gives it to a table's classes."""
    places = {name: place for place, name in enumerate(in_natural_order(names))}
    return [places[name] for name in names]


def colour_of(style: int) -> str:
    return _COLOURS[style % N_COLOURS]


def class_style(style: int) -> dict[str, str]:
    """A colour, and the name of a Plotly marker."""
    return {"colour": colour_of(style), "marker": MARKERS[style % len(MARKERS)]}


def class_marker(style: int, **look: Any) -> dict[str, Any]:
    """The same, as Plotly takes them."""
    return {"color": colour_of(style), "symbol": class_style(style)["marker"], **look}


def series_colour(number: int) -> str:
    """For things that are not classes. It starts from the end, which few classes reach."""
    return _COLOURS[(9, 5, 8, 7, 4, 6)[number % 6]]


# For a chart with one series, or for ours among others.
ACCENT = series_colour(0)


def translucent(colour: str, alpha: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha})"


def tint(colour: str, share: float, paper: str = "#f4f4f4") -> str:
    """Mixed with the `paper`. On near white, dark text reads in either theme."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(paper[1:]), strict=True)
    return "#" + bytes(round(base + share * (ink - base)) for ink, base in channels).hex()
