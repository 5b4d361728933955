"""The map of a code that has come without its model."""

from __future__ import annotations

from functools import partial
from weakref import WeakKeyDictionary

import streamlit as st

from polycode.app.shell.slides import show_map
from polycode.app.shell.visitor import visitors_work
from polycode.app.shell.widgets import follow
from polycode.data.code_table import NamedCode
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.stage.map_wire import words_map_message
from polycode.stage.messages import MapMessage

# More take seconds to lay out, so a worker does it.
_MOST_AT_ONCE = 100
_MAPS: WeakKeyDictionary[NamedCode, MapMessage] = WeakKeyDictionary()


def word_map(inspected: InspectedCode) -> None:
    code, state = inspected.code, st.session_state
    if code not in _MAPS and len(code.names) <= _MOST_AT_ONCE:
        _MAPS[code] = words_map_message(code)
    if code not in _MAPS:
        name, job = f"code-map-{inspected.id}", state.get("code-map-job")
        is_stopped = job and job.about == name and not job.busy and not job.results
        if not job or job.about != name or (is_stopped and st.button("Draw the map")):
            tasks = [partial(words_map_message, code)]
            job = visitors_work().job_for(name, "The map of a code", lambda: tasks, name, job)
            state["code-map-job"] = job
        if not job.results:
            st.markdown(f"**The map of the {len(code.names):,} words**")
            follow(job, "code-map", unit="maps")
            return
        _MAPS[code] = job.results[0]
    show_map("word-map", _MAPS[code])
