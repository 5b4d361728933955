"""One file, with all that is done with it: its map, comparisons, a new class, and predictions."""

import streamlit as st

from polycode.app.shell.address import Link, follow_arrival, redirect
from polycode.app.shell.page import lead, open_tab, remember, resume, show_in_url
from polycode.app.shell.text import plain
from polycode.app.shell.visitor import visitors_work
from polycode.app.your_data.add_class import add_class_panel
from polycode.app.your_data.compare import compare_panel
from polycode.app.your_data.controls import controls, notices, tabs_key
from polycode.app.your_data.other_model import other_model_panel
from polycode.app.your_data.preview import preview, question
from polycode.app.your_data.readings import Upload
from polycode.app.your_data.results import results
from polycode.app.your_data.use import model_panel, use_panel
from polycode.app.your_data.workbench import workbench_of
from polycode.data.errors import DataError
from polycode.datasets.samples import EXAMPLE
from polycode.workers.warming import warm_up

# By its name in the address: each tab's title and panel, and whether it shows the table's fit.
TABS = {
    "results": ("The map", results, True),
    "compare": ("Compare methods", compare_panel, True),
    "add": ("Add a class", add_class_panel, False),
    "use": ("Use the model", use_panel, True),
    "data": ("The table", preview, False),
}


def follow(link: Link) -> None:
    if not bench.follow(link):
        st.toast(
            "This address names work that is not here. It was forgotten, or it is someone else's: "
            "a link never carries a file.",
            duration="infinite",
        )


bench = workbench_of(st.session_state, visitors_work())
if file := st.session_state.pop("model-to-open", None):
    bench.open(Upload(*file))
    redirect(bench.link())
resume("Your data")
if bench.found_again:
    st.toast("You have used this file before, so its roles and its fit are back.")
    redirect(bench.settings_found_again() | bench.link())
follow_arrival("workbench", follow, bench.link)
bench.fits.collect()
data = None if bench.opened else bench.attempt.data
about = f"{bench.file.name} has {data.size}." if data else ""
lead(
    "See how your classes relate, how good the model is, and whether it can learn a new class.",
    "In this example, fifteen speakers say eleven vowels." if bench.file.id == EXAMPLE else about,
)
draw_fit = controls(bench)
told, body = st.container(), st.container(key="workbench")
with body:
    if bench.opened:
        model_panel(bench)
    elif bench.attempt.predictions:
        other_model_panel(bench)
    elif bench.attempt.data is None:
        draw_fit()
        preview(bench)
    else:
        with open_tab({name: tab[0] for name, tab in TABS.items()}, tabs_key()) as name:
            _, panel, shows_fit = TABS[name]
            if shows_fit:
                bench.fit_if_new()
            draw_fit()
            with told:
                notices(bench)
            try:
                if name != "data" and bench.has_question:
                    question(bench)
                elif name in ("results", "data") or not bench.is_blocked:
                    panel(bench)
            except DataError as error:
                st.error(plain(error))
show_in_url(bench.link())
if bench.holds_work:
    remember(bench.file.id, bench.file.name, "Your data", bench.about)
warm_up()
