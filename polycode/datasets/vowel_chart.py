"""Where the bundled vowels lie on the phoneticians' chart. This table is model-labelled."""

VOWEL_ATTRIBUTES = ("tongue back", "mouth open", "lips rounded", "long")
# For each class: a word with that vowel in southern British English, and those attributes.
VOWEL_CHART = {
    "hid": ("heed", 0.0, 0.0, 0, 1),
    "hId": ("hid", 0.2, 0.2, 0, 0),
    "hEd": ("head", 0.15, 0.55, 0, 0),
    "hAd": ("had", 0.25, 0.9, 0, 0),
    "hYd": ("hard", 0.85, 1.0, 0, 1),
    "had": ("hud", 0.6, 0.8, 0, 0),
    "hOd": ("hod", 1.0, 0.85, 1, 0),
    "hod": ("hoard", 1.0, 0.45, 1, 1),
    "hUd": ("hood", 0.8, 0.2, 1, 0),
    "hud": ("who'd", 0.85, 0.0, 1, 1),
    "hed": ("heard", 0.5, 0.5, 0, 1),
}
# The first rows are from eight speakers, and the rest from seven others.
ROWS_OF_EIGHT_SPEAKERS = 528
