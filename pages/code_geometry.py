"""Design, inspect and compare output codes."""

from polycode.ui.geometry_bits import correcting_errors
from polycode.ui.geometry_overview import code_actions, overview
from polycode.ui.geometry_pairs import turning, two_codes
from polycode.ui.geometry_sources import Picker
from polycode.ui.geometry_theory import lemma, random_codes
from polycode.ui.page import lead, open_tab, set_up_page, show_in_url, two_columns

set_up_page("Code geometry")
show_in_url({})
lead(
    "A code book has one word for each class.",
    "How far apart the words are, and in what pattern, decides which mistakes it can survive.",
)
left, right = two_columns()
with left:
    specimen = Picker("code").pick("Code")
    if specimen:
        code_actions(specimen)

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
    elif specimen:
        of_the_code[title](specimen)
