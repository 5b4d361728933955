"""Widgets that several pages use: charts, and a job's progress."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from polycode.app.shell.presenting import presentation
from polycode.app.shell.text import plain
from polycode.workers.jobs import Job
from polycode.workers.pool import State

# Charts cost far more than a progress bar, so new results are drawn at most this often.
_REDRAW_SECONDS = 2.5


def chart(figure: Any, key: str) -> None:
    config = {
        "showSendToCloud": False,
        "displaylogo": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"],
        "toImageButtonOptions": {"filename": f"polycode-{key}", "scale": 2},
    }
    if presentation().on:
        figure.update_layout(font_size=17, legend_font_size=17)
        for update in (figure.update_xaxes, figure.update_yaxes):
            update(tickfont_size=15, title_font_size=18)
    st.plotly_chart(figure, key=key, config=config)


def csv_button(
    label: str, table: Callable[[], Any], stem: str, help: str | None = None, **look: Any
) -> None:
    """The table is made only when it is asked for."""
    # It loads pandas, for which the first picture should not wait.
    from polycode.storage.sheets import csv_bytes

    st.download_button(
        label,
        lambda: csv_bytes(table(), for_excel=True),
        f"{stem}.csv",
        "text/csv",
        key=f"download-{stem}",
        help=help,
        on_click="ignore",
        **look,
    )


def follow(
    job: Job[Any],
    key: str,
    draw: Callable[[list[Any]], None] | None = None,
    unit: str = "fits",
    has_news: Callable[[], bool] = lambda: False,
) -> None:
    """Show a job's progress, with a way to cancel it, and draw its results as they arrive.

    The whole page is run again whenever the job `has_news` for it.
    """
    busy, results, drawn_at = job.busy, job.results, job.seconds
    if not busy and has_news():
        # It has ended since the page last looked, and no clock would look again.
        st.rerun()
    # Inside the fragment, a click on this could wait behind the fragment's own reruns.
    with st.container():
        if busy:
            st.button("Cancel", key=f"{key}-cancel", on_click=job.cancel)

    @st.fragment(run_every=(0.3 if job.seconds < 1 else 0.8) if busy else None)
    def progress() -> None:
        n_done = len(job.results)
        is_due = draw and n_done > len(results) and job.seconds > drawn_at + _REDRAW_SECONDS
        if busy and (is_due or has_news() or not job.busy):
            st.rerun()
        count = f"{n_done} of {job.total} {unit}"
        with st.container():
            if job.state is State.WAITING:
                st.progress(0, f"Other fits are running. Yours is number {job.place} in the queue.")
            elif job.state is State.RUNNING:
                st.progress(n_done / job.total, f"Finished {count} in {job.seconds:.0f} s.")
            elif job.state is State.CANCELLED:
                st.info(f"You cancelled this after {count}.")
            elif job.state is State.FAILED:
                st.error(plain(job.error))

    progress()
    if draw:
        draw(results)
