"""The page “Your work”, which lists it, and is the only place where any of it is deleted."""

from __future__ import annotations

import math
import time
from collections import Counter

import streamlit as st

from polycode.app.shell.page import PAGES, lead, show_in_url
from polycode.app.shell.presenting import presentation
from polycode.app.shell.text import plain
from polycode.app.shell.visitor import TOLD, visitors_work
from polycode.app.shell.work import VisitorWork
from polycode.app.shell.work_list import WorkItem, what_goes_with
from polycode.checks import listed
from polycode.data.errors import counted
from polycode.storage.work_folder import IN_A_CLASSROOM, OF_THE_OWNER, PROGRESS

_SHOWN_AT_FIRST = 50
_ASKED_ABOUT = "forgetting"
_EVERYTHING = "everything"


def draw_your_work() -> None:
    work = visitors_work()
    lead("Your files, fits, scenes, codes and lessons are saved as you make them.")
    items = work.recent()
    with st.container(width=760, gap="small", key="work-list"):
        st.caption(_where_it_is(work))
        for name, known in work.running().items():
            line = st.container(horizontal=True, vertical_alignment="center")
            line.markdown(f"{plain(known.title)} is running.", width="stretch")
            line.button("Cancel it", f"stop-{name}", on_click=known.cancel)
        older = items[_SHOWN_AT_FIRST:]
        for item in items[:_SHOWN_AT_FIRST]:
            _card(item, items)
        if older and st.toggle(f"Show {counted(len(older), 'older item')}"):
            for item in older:
                _card(item, items)
        if not items:
            st.markdown("There is nothing here yet.")
        if work.size():
            _ask_button("Forget everything", _EVERYTHING)
            _confirm(_EVERYTHING, "This deletes all your work for good.", None)
    show_in_url({})


def _card(item: WorkItem, items: list[WorkItem]) -> None:
    with st.container(border=True, gap="xsmall"):
        _line(item, items)
        if fits := (*item.earlier_fits, *item.parts):
            kinds = Counter("other fit" if "fit" in one.kinds else one.kinds[0] for one in fits)
            label = listed(counted(count, kind) for kind, count in kinds.items())
            with st.expander(label, key=f"fits-{item.key}", on_change="rerun") as expander:
                for fit in fits if expander.open else ():
                    _line(fit, items)


def _line(item: WorkItem, items: list[WorkItem]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap=None):
            page, link = PAGES.get(item.page, PAGES["Playground"]), item.link
            label = f":primary[**{plain(item.title)}**]"
            st.page_link(page, label=label, query_params=link | presentation().link())
            st.caption(plain(f"{item.page}, {_age(time.time() - item.used)}. {item.about}"))
        _ask_button("Forget", item.key)
    others = what_goes_with(item, items)
    if item.group == PROGRESS:
        others = ["your answers in any other lesson"]
    along = f", with {listed(others)}" if others else ""
    _confirm(item.key, f"This deletes it for good{along}.", item)


def _ask_button(label: str, key: str) -> None:
    st.button(label, f"forget-{key}", on_click=_ask_about, args=(key,), type="tertiary")


def _ask_about(key: str) -> None:
    st.session_state[_ASKED_ABOUT] = key


def _confirm(key: str, warning: str, item: WorkItem | None) -> None:
    if st.session_state.get(_ASKED_ABOUT) != key:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(plain(warning), width="content")
        is_sure = st.button("Yes, forget it", f"forget-{key}-really", type="primary")
        st.button("Keep it", f"keep-{key}", on_click=_ask_about, args=("",))
    if is_sure:
        _ask_about("")
        visitors_work().forget_item(item)
        st.session_state[TOLD] = "That is forgotten." if item else "All your work is forgotten."
        st.rerun()


def _where_it_is(work: VisitorWork) -> str:
    limits, used = work.limits, f"{math.ceil(work.size() / 1e5) / 10:,g}"
    if limits is OF_THE_OWNER:
        return (
            f"Your work is kept in {plain(work.path)}, where it takes {used} MB. Each of your "
            "browsers finds it, and nothing is deleted unless you forget it."
        )
    told = (
        "Your work is kept on the computer that serves this page, for this browser only. It takes "
        f"{used} of your {limits.own_bytes / 1e6:,.0f} MB. "
    )
    if limits is IN_A_CLASSROOM:
        return f"{told}It is deleted {limits.days:g} days after your last visit."
    return (
        f"{told}**If you started polycode yourself, open the private link that it printed.** "
        "Each browser that has opened it shares one list, which includes what it saved before."
    )


def _age(seconds: float) -> str:
    for unit, length in [("day", 86400), ("hour", 3600), ("minute", 60)]:
        if count := int(max(seconds, 0) // length):
            return f"{counted(count, unit)} ago"
    return "just now"
