"""A page whose buttons are reached only when a test lets its run go on."""

import os
from pathlib import Path

import streamlit as st

from polycode.app.host.component import add_messenger
from tests.app.browser.driver import eventually

state = st.session_state
state.runs = state.get("runs", 0) + 1
add_messenger()
if (gate := Path(os.environ["POLYCODE_HOME"], "gate")).exists():
    gate.write_text("reached")
    eventually(lambda: not gate.exists())
if st.button("Count"):
    state.clicks = state.get("clicks", 0) + 1
st.text(f"{state.get('clicks', 0)} clicks")
st.text(f"{state.runs} runs")
