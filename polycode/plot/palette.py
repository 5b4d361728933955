"""One colour and one marker for each class, everywhere."""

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


def class_style(number: int) -> dict[str, str]:
    """A colour, and the name of a Plotly marker."""
    return {"colour": _COLOURS[number % len(_COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


def series_style(number: int) -> dict[str, str]:
    """For things that are not classes. It starts from the end, which few classes reach."""
    colour = _COLOURS[(9, 5, 8, 7, 4, 6)[number % 6]]
    return {"colour": colour, "marker": MARKERS[number % len(MARKERS)]}


# For a chart with one series, or for ours among others.
ACCENT = series_style(0)["colour"]


def translucent(colour: str, alpha: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha})"


def tint(colour: str, share: float) -> str:
    """Mixed with near white. Dark text reads on such cells in either theme."""
    channels = (round(244 + share * (value - 244)) for value in bytes.fromhex(colour[1:]))
    return f"#{bytes(channels).hex()}"
