"""What the server holds for one browser tab, and when it lets go of that."""

from __future__ import annotations

import asyncio
import ctypes
import gc
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import streamlit as st
from streamlit import runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx

from polycode.app.host.channel import Channel
from polycode.app.host.cookie import secret_in
from polycode.app.host.owner import is_marked_as_owners

TAB_KEY = "tab"
# No page shows more views than this. Those of earlier pages would keep their runs in memory.
_MOST_CHANNELS = 4
_TABS: dict[AppSession, Tab] = {}


class Tab:
    """`secret` is the visitor's cookie, or empty if their browser keeps none."""

    def __init__(self, secret: str, *, is_owners: bool = False) -> None:
        self.secret, self.is_owners, self.n_runs = secret, is_owners, 0
        self._channels: dict[str, Channel] = {}
        self._tasks: deque[Callable[[], object]] = deque()
        self._n_reruns = 0
        self.last_seen = time.monotonic()

    def channel(self, key: str) -> Channel:
        channel = self._channels.pop(key, None) or Channel(
            self.secret, lambda: self._n_reruns, is_owners=self.is_owners
        )
        self._channels = dict([*self._channels.items(), (key, channel)][-_MOST_CHANNELS:])
        return channel

    def close(self) -> None:
        for channel in self._channels.values():
            channel.close()

    def rerun(self, task: Callable[[], object] = lambda: None) -> None:
        """Have the page drawn again after this answer, which cannot call Streamlit itself.

        The `task` can. It comes first in the next run, even if that is of another page. It comes
        again if a click cuts it short, so it must do no harm then.
        """
        self._tasks.append(task)
        self._n_reruns += 1

    def begin_run(self) -> None:
        self.n_runs += 1
        for task in list(self._tasks):
            task()
            # A run that is being cut short can overlap the next one.
            with suppress(ValueError):
                self._tasks.remove(task)


def this_tab() -> Tab:
    if TAB_KEY not in st.session_state:
        is_owners = is_marked_as_owners(st.context.headers)
        st.session_state[TAB_KEY] = Tab(secret_in(st.context.cookies), is_owners=is_owners)
        context = get_script_run_ctx()
        if context and (session := runtime.get_instance().get_app_session(context.session_id)):
            _TABS[session] = st.session_state[TAB_KEY]
    return st.session_state[TAB_KEY]


async def forget_closed_tabs() -> None:
    """That also cancels their fits. Streamlit alone would keep each until another tab closes."""
    # Once Streamlit's own time for a session is up, it can no longer be found and closed.
    patience = st.get_option("server.disconnectedSessionTTL") / 2
    pause = min(max(patience / 8, 0.1), 2)
    while True:
        await asyncio.sleep(pause)
        if _close_sessions_unseen_for(patience):
            await asyncio.to_thread(_free_memory)


def _close_sessions_unseen_for(seconds: float) -> bool:
    """Whether there were any."""
    server, now, has_closed = runtime.get_instance(), time.monotonic(), False
    for session, tab in list(_TABS.items()):
        if server.is_active_session(session.id):
            tab.last_seen = now
        elif now - tab.last_seen > seconds:
            tab.close()
            server.close_session(session.id)
            # The server goes on holding the last session that it wrote to.
            session.session_state.clear()
            del _TABS[session]
            has_closed = True
    return has_closed


def _free_memory() -> None:
    # The first collection ends the sessions, whose own cycles go in the second.
    gc.collect()
    gc.collect()
    # glibc would keep the free pages for the process. Other systems have no such function.
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
