"""The app as a whole: its pages, and what goes on while the server runs."""

from __future__ import annotations

import asyncio
import os
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

import streamlit as st
from threadpoolctl import threadpool_limits

from polycode.app.host.server import open_browser, print_private_link, script_address
from polycode.app.host.tabs import forget_closed_tabs
from polycode.app.shell.moved import moved
from polycode.app.shell.page import PAGES, go_to, set_up_page
from polycode.app.shell.work import cancel_all_jobs, release_ended_jobs
from polycode.storage.work_folder import serves_a_class, sweep

_EVERY_SECONDS, _TURNS_PER_SWEEP = 2, 60
# A run is shared for as long as anybody holds it.
_PREPARED: list[object] = []


def draw_page() -> None:
    pages = [st.Page(script, title=title) for title, script in PAGES.items()]
    # It only sends its visitors on.
    pages.append(st.Page(lambda: None, title="Compare", url_path="compare"))
    page = st.navigation(pages, position="hidden")
    title, link = moved(page.title, st.query_params.to_dict())
    if title != page.title:
        go_to(title, link)
    set_up_page(page.title)
    page.run()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Visitors' matrices are small, and BLAS's own threads would only compete with theirs.
    # With one thread, a link also gives the same run however many cores there are.
    # The variables reach the libraries that are loaded later.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    threadpool_limits(1, user_api="blas")
    print_private_link()
    for work in (open_browser, _prepare, _tidy_work_forever):
        threading.Thread(target=work, daemon=True).start()
    forgetting = asyncio.create_task(forget_closed_tabs())
    try:
        yield
    finally:
        forgetting.cancel()
        # At exit, Python would wait for them.
        cancel_all_jobs()


def _prepare() -> None:
    """Solve the opening scene while the first browser is loading, and then a class's course."""
    from polycode.app.playground.page import solved_opening

    script_address()
    _PREPARED.append(solved_opening())
    if serves_a_class():
        from polycode.lessons.course import solved_course

        _PREPARED.append(solved_course())


def _tidy_work_forever() -> None:
    for turn in count():
        if turn % _TURNS_PER_SWEEP == 0:
            sweep()
        release_ended_jobs()
        time.sleep(_EVERY_SECONDS)
