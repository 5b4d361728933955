"""Taking a lesson away: as its file, or as a website."""

from __future__ import annotations

import re
from functools import partial

import streamlit as st

from polycode.app.shell.visitor import visitors_work
from polycode.app.shell.widgets import follow
from polycode.lessons.course import COURSE
from polycode.lessons.export.site import recording_tasks, site_files, zipped
from polycode.lessons.lesson import Lesson
from polycode.lessons.slides.lesson_file import write_lesson
from polycode.workers.pool import State

_JOB = "website"


def publishing_panel(lesson: Lesson) -> None:
    if not lesson.slides:
        return
    title = "course" if lesson is COURSE else lesson.title
    name = re.sub(r"\W+", "-", title).strip("-") or "lesson"
    job = st.session_state.get(_JOB)
    # A website of another lesson, or from before an edit, must not be offered as this one's.
    if job and job.about is not lesson:
        job = None
    with st.container(horizontal=True):
        if lesson is not COURSE:
            content = partial(write_lesson, lesson)
            st.download_button("Download the lesson", content, f"{name}.json", on_click="ignore")
        if job and job.state is State.DONE:
            pages = job.results
            st.download_button(
                "Download the website",
                lambda: zipped(site_files(lesson, pages)),
                f"{name}.zip",
                on_click="ignore",
                type="primary",
            )
        elif not (job and job.busy):
            help = "Solve every page beforehand, and write files that need no Python."
            st.button("Export as a website", help=help, on_click=_start, args=(lesson,))
    if job and job.state is State.DONE:
        st.caption("Unpack it and open index.html, or put its files on any web host.")
    elif job:
        follow(job, _JOB, unit="pages")


def _start(lesson: Lesson) -> None:
    if earlier := st.session_state.get(_JOB):
        earlier.cancel()
    tasks = recording_tasks(lesson)
    st.session_state[_JOB] = visitors_work().start(_JOB, "The export", tasks, lesson)
