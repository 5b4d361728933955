"""The shape of any code: designed, learned here, or a network's last layer."""

import streamlit as st

from polycode.app.code_geometry.bits import correcting_errors
from polycode.app.code_geometry.overview import code_actions, is_small, overview
from polycode.app.code_geometry.pairs import two_codes
from polycode.app.code_geometry.rows import rows_of_code
from polycode.app.code_geometry.shape import shape_of_code
from polycode.app.code_geometry.sources import LONGEST, MOST_WORDS, Picker
from polycode.app.shell.page import lead, open_tab, show_in_url

TABS = {
    "code": "The code",
    "shape": "Its shape",
    "rows": "Its rows",
    "two": "Two codes",
    "errors": "Correcting errors",
}

lead(
    "Every classifier has a code, with one word for each class.",
    "See its shape, be it designed, learned here, or the last layer of your own network.",
)
left, right = st.container(key="two-columns").columns([1, 3.4], gap="medium")
with left:
    picker = Picker()
    inspected = picker.pick("Code")
    if inspected:
        code_actions(inspected.code)

views = {
    "shape": shape_of_code,
    "rows": rows_of_code,
    "two": two_codes,
    "errors": correcting_errors,
}
with right, open_tab(TABS, "geometry-tab") as tab:
    if inspected and tab == "code":
        overview(inspected, picker.class_map())
    elif inspected and tab in ("two", "errors") and not is_small(inspected.code):
        st.info(
            f"This tab shows every word, so it takes up to {MOST_WORDS} of length {LONGEST:,}, and "
            "this code is larger. “Its shape” measures a code of any size. To try this tab, choose "
            "a smaller one under “Code”."
        )
    elif inspected:
        views[tab](inspected)
# A link without it means a design.
show_in_url({"source": st.session_state["code-source"]})
