"""Design, inspect and compare output codes."""

from polycode.app.code_geometry.bits import correcting_errors
from polycode.app.code_geometry.overview import code_actions, overview
from polycode.app.code_geometry.pairs import two_codes
from polycode.app.code_geometry.sources import Picker
from polycode.app.shell.page import lead, open_tab, show_in_url, two_columns

TABS = {"code": "The code", "two": "Two codes", "errors": "Correcting errors"}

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

of_the_code = {"two": two_codes, "errors": correcting_errors}
with right, open_tab(TABS, "geometry-tab") as tab:
    if inspected and tab == "code":
        overview(inspected, picker.class_map())
    elif inspected:
        of_the_code[tab](inspected)
show_in_url({})
