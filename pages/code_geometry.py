"""Design, inspect and compare output codes."""

from polycode.app.code_geometry.bits import correcting_errors
from polycode.app.code_geometry.overview import code_actions, overview
from polycode.app.code_geometry.pairs import turning, two_codes
from polycode.app.code_geometry.sources import Picker
from polycode.app.code_geometry.theory import lemma, random_codes
from polycode.app.shell.page import lead, open_tab, show_in_url, two_columns

TABS = {
    "code": "The code",
    "two": "Two codes",
    "turning": "Turning",
    "errors": "Correcting errors",
    "random": "Random codes",
    "lemma": "Lemma 1",
}

lead(
    "A code book has one word for each class.",
    "The further apart its words are, the more mistakes it can survive.",
)
left, right = two_columns()
with left:
    picker = Picker("code")
    inspected = picker.pick("Code")
    if inspected:
        code_actions(inspected)

of_the_code = {"two": two_codes, "turning": turning, "errors": correcting_errors}
of_any_code = {"random": random_codes, "lemma": lemma}
with right, open_tab(TABS, "geometry-tab") as tab:
    if tab in of_any_code:
        of_any_code[tab]()
    elif inspected and tab == "code":
        overview(inspected, picker.class_map())
    elif inspected:
        of_the_code[tab](inspected)
show_in_url({})
