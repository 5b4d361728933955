"""Design, inspect and compare output codes."""

from polycode.app.code_geometry.bits import correcting_errors
from polycode.app.code_geometry.overview import code_actions, overview
from polycode.app.code_geometry.pairs import turning, two_codes
from polycode.app.code_geometry.sources import Picker
from polycode.app.code_geometry.theory import lemma, random_codes
from polycode.app.shell.page import lead, open_tab, set_up_page, show_in_url, two_columns

set_up_page("Code geometry")
show_in_url({})
lead(
    "A code book has one word for each class.",
    "How far apart the words are, and in what pattern, decides which mistakes it can survive.",
)
left, right = two_columns()
with left:
    inspected = Picker("code").pick("Code")
    if inspected:
        code_actions(inspected)

of_the_code = {
    "The code": overview,
    "Two codes": two_codes,
    "Turning": turning,
    "Correcting errors": correcting_errors,
}
of_any_code = {"Random codes": random_codes, "Lemma 1": lemma}
with right, open_tab([*of_the_code, *of_any_code], "geometry-tab") as title:
    if title in of_any_code:
        of_any_code[title]()
    elif inspected:
        of_the_code[title](inspected)
