"""The work of this tab's visitor, and what there is to tell them about it."""

from __future__ import annotations

import streamlit as st

from polycode.app.host.cookie import new_secret
from polycode.app.host.tabs import this_tab
from polycode.app.shell.text import plain
from polycode.app.shell.work import VisitorWork

# The key of a message for the next run that needs no dismissing.
TOLD = "told"


def visitors_work() -> VisitorWork:
    if "work" not in st.session_state:
        tab = this_tab()
        st.session_state.work = VisitorWork(tab.secret or new_secret(), is_owner=tab.is_owners)
    return st.session_state.work


def tell_messages() -> None:
    work = visitors_work()
    for told in filter(None, [st.session_state.pop(TOLD, ""), work.news_of_expiry()]):
        st.toast(plain(told), duration="long")
    while work.messages:
        st.toast(plain(work.messages.pop(0)), duration="infinite")
