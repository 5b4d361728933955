"""Where the bundled vowels lie on the phoneticians' chart. These places are model-labelled."""

# For each class: a word with that vowel, how far back the tongue is, and how open the mouth is.
VOWEL_CHART = {
    "hid": ("heed", 0.0, 0.0),
    "hId": ("hid", 0.2, 0.2),
    "hEd": ("head", 0.15, 0.55),
    "hAd": ("had", 0.25, 0.9),
    "hYd": ("hard", 0.85, 1.0),
    "had": ("hud", 0.6, 0.8),
    "hOd": ("hod", 1.0, 0.85),
    "hod": ("hoard", 1.0, 0.45),
    "hUd": ("hood", 0.8, 0.2),
    "hud": ("who'd", 0.85, 0.0),
    "hed": ("heard", 0.5, 0.5),
}
