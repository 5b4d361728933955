"""Knows a visitor by a cookie, and lists their work. An address never holds that secret."""

from __future__ import annotations

import time
from collections.abc import Callable

import streamlit as st

from polycode.app.host.cookie import new_secret
from polycode.app.host.tabs import TAB_KEY, this_tab
from polycode.app.shell.address import Link, set_link
from polycode.app.shell.text import plain
from polycode.app.shell.work import VisitorWork
from polycode.storage.work_folder import RecentWork, data_folder

_MOST_UNSCROLLED = 8
# The key of a message for the next run that needs no dismissing.
TOLD = "told"


def visitors_work() -> VisitorWork:
    if "work" not in st.session_state:
        st.session_state.work = VisitorWork(this_tab().secret or new_secret())
    return st.session_state.work


def tell_messages() -> None:
    if told := st.session_state.pop(TOLD, ""):
        st.toast(plain(told), duration="long")
    messages = visitors_work().messages
    while messages:
        st.toast(plain(messages.pop(0)), duration="infinite")


def work_menu(go_to: Callable[[str, Link], None]) -> None:
    menu = st.popover("Your work", type="tertiary", key="work-menu", on_change="rerun")
    if not menu.open:
        return
    work = visitors_work()
    with menu, st.container(width=430, gap="xsmall", key="work-list"):
        for name, known in work.running().items():
            line = st.container(horizontal=True, vertical_alignment="center")
            line.markdown(f"{plain(known.title)} is running.", width="stretch")
            line.button("Cancel it", f"stop-{name}", on_click=work.cancel, args=(name,))
        recent = work.recent()
        with st.container(
            height=380 if len(recent) > _MOST_UNSCROLLED else "content", border=False, gap=None
        ):
            for one in recent:
                _line(one, go_to)
        if not recent:
            st.markdown("Your files, fits, scenes and lessons will be listed here.")
        st.caption(_where_it_is(work))
        if recent and st.checkbox("I want to forget all of it") and st.button("Forget everything"):
            _forget("")


def _line(one: RecentWork, go_to: Callable[[str, Link], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(plain(one.title), f"open-{one.group}", type="tertiary"):
            del st.session_state["work-menu"]
            go_to(one.page, one.link)
        st.space("stretch")
        st.caption(_age(time.time() - one.used), width="content")
        key = f"forget-{one.group}"
        if st.session_state.get("forgetting") != key:
            st.button(
                "Forget",
                key,
                on_click=st.session_state.update,
                args=({"forgetting": key},),
                type="tertiary",
            )
        elif st.button("Yes, forget it", f"{key}-really", type="primary"):
            _forget(one.group)


def _forget(group: str) -> None:
    work = visitors_work()
    work.forget(group)
    work.messages.append("That is forgotten." if group else "All your work is forgotten.")
    st.rerun()


def drop_forgotten_work(go_to: Callable[[str, Link], None], page: str) -> None:
    """Otherwise the tab would save it again. Its other work comes back from the disk."""
    work, state = visitors_work(), st.session_state
    if work.shows_forgotten_work():
        for key in state.keys() - {TAB_KEY, "work", "presentation"}:
            del state[key]
        if not work.messages:
            work.messages.append("The work on this page was forgotten in another tab.")
        set_link(page, {})
        go_to(page, {})


def _where_it_is(work: VisitorWork) -> str:
    most = f"Beyond {work.limits.own_bytes / 1e6:,.0f} MB or 40 items, the oldest is deleted."
    if work.limits.days is None:
        return f"Your work is kept in {plain(data_folder())}, for this browser only. {most}"
    return (
        "Your work is kept on the computer that serves this page, for this browser only. It is "
        f"deleted {work.limits.days:g} days after you last used it. {most}"
    )


def _age(seconds: float) -> str:
    for unit, length in [("day", 86400), ("hour", 3600), ("minute", 60)]:
        if count := int(seconds // length):
            return f"{count} {unit}{'s' if count > 1 else ''} ago"
    return "just now"
