"""What every page sets up: its style, its title, and the links to the others."""

from __future__ import annotations

import html
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import streamlit as st

from polycode.app.host.component import add_script, add_styles
from polycode.app.host.tabs import TAB_KEY, this_tab
from polycode.app.shell.address import (
    Link,
    addresses,
    arrival,
    follow_arrival,
    last_link,
    linked,
    redirect,
)
from polycode.app.shell.presenting import follow_presentation, presentation, presenter_switch
from polycode.app.shell.visitor import TOLD, tell_messages, visitors_work
from polycode.app.shell.work_list import is_whole
from polycode.datasets.bundle import BUNDLE

# The first is at the server's bare address.
_TITLES = "Playground", "Learn", "Missing class", "Code geometry", "Your data", "Your work"
PAGES = {title: BUNDLE / "pages" / f"{title.lower().replace(' ', '_')}.py" for title in _TITLES}


def set_up_page(title: str) -> None:
    st.set_page_config(page_title=f"{title} · polycode", layout="wide")
    add_styles("page")
    this_tab().begin_run()
    addresses().enter(title)
    add_script("theme", [script.stem for script in PAGES.values()])
    follow_arrival("presentation", follow_presentation, presentation)
    _drop_forgotten_work(title)
    # The container keeps what follows in its place, so that the stage is not mounted anew.
    with st.container(horizontal=True, vertical_alignment="center", key="pages"):
        if not presentation().hides("pages"):
            _links(title)
    if presentation().on:
        add_styles("presenting")
    # Last, because Streamlit loads NumPy and Pillow for it.
    st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"))


def _links(title: str) -> None:
    st.html('<h1 class="pc-name">polycode</h1>', width="content")
    for name, script in PAGES.items():
        if name == title:
            st.html(f'<span class="pc-here" aria-current="page">{name}</span>', width="content")
        else:
            st.page_link(script, label=name, query_params=_way_to(name) | presentation().link())
    presenter_switch()


def _drop_forgotten_work(page: str) -> None:
    """Otherwise the tab would save it again. Its other work comes back from its links."""
    work, state = visitors_work(), st.session_state
    if not work.shows_forgotten_work():
        return
    for key in state.keys() - {TAB_KEY, TOLD, "work", "presentation", "addresses"}:
        del state[key]
    link = arrival() or last_link(page)
    addresses().links = {to: one for to, one in addresses().links.items() if is_whole(work, one)}
    if not is_whole(work, link):
        work.messages.append("The work on this page was forgotten in another tab.")
        link = {}
    go_to(page, link)


def served_lesson_path() -> str:
    """Of the lesson that this server was started with, or empty."""
    return os.environ.get("POLYCODE_LESSON", "")


def _way_to(page: str) -> Link:
    # The bare address leads to a served lesson, and so would a reload of it.
    is_taken = page == "Playground" and served_lesson_path()
    return last_link(page) or ({"show": "playground"} if is_taken else {})


def go_to(page: str, link: Link) -> NoReturn:
    # The next run then follows its address, even if it is of this same page.
    addresses().page = ""
    st.switch_page(PAGES.get(page, PAGES["Playground"]), query_params=link | presentation().link())


def lead(purpose: str, lesson: str = "") -> None:
    with st.container(key="lead"):
        if not presentation().hides("intro"):
            st.html(f'<p class="pc-lead"><b>{html.escape(purpose)}</b> {html.escape(lesson)}</p>')


def show_in_url(link: Link) -> None:
    """Call it after the widgets that are `linked`."""
    addresses().write(link, presentation().link())
    tell_messages()


def remember(group: str, title: str, page: str, about: str = "") -> None:
    """List what the page now shows under “Your work”. Call it after `show_in_url`.

    Merely going Back to an earlier state must not put that in the place of the latest.
    """
    work, is_as_arrived = visitors_work(), addresses().came_to is not None
    if not (is_as_arrived and work.touch(group)):
        work.label(group, title, page, last_link(page), about)


def resume(page: str) -> None:
    """At a bare address, a new tab goes on where the visitor last was on that page."""
    link, is_new = arrival(), page not in addresses().links
    is_bare = link is not None and not link.keys() - presentation().link().keys()
    if is_bare and is_new and (latest := visitors_work().latest_link(page)):
        redirect(latest)


@contextmanager
def open_tab(titles: Mapping[str, str], key: str, name: str = "tab") -> Iterator[str]:
    """Draw into the open tab, and leave the others empty. Yields its name in the address."""
    # Unlike other widgets, tabs cannot be told to outlast a change of page. The link does that.
    linked(name, key, titles, next(iter(titles.values())))
    tabs = st.tabs(list(titles.values()), key=key, on_change="rerun")
    place = next((place for place, tab in enumerate(tabs) if tab.open), 0)
    with tabs[place]:
        yield list(titles)[place]
