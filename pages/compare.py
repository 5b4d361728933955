"""Learned codes against classic ones and the usual peers, on the same splits."""

import streamlit as st

from polycode.app.compare.panels import length_panel, methods_panel, paper_panel, path_panel
from polycode.app.compare.settings import chosen_setup
from polycode.app.shell.page import lead, open_tab, set_up_page, show_in_url, two_columns

set_up_page("Compare")
show_in_url({})
lead(
    "Learned codes against fixed and classic ones, and against the usual peers.",
    "Every method gets the same splits, and is measured on rows that it has not seen.",
)
left, right = two_columns()
with left:
    setup = chosen_setup()

panels = {"Methods": methods_panel, "Code length": length_panel, "Path over C or ν": path_panel}
with right, open_tab([*panels, "The paper's section 4.1"], "compare-tab") as title:
    if title not in panels:
        paper_panel()
    elif setup is None:
        st.info("Choose data on the left.")
    else:
        panels[title](setup)
