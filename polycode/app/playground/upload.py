"""A user's file, from the Playground's list of data to the stage."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.controls import close_upload
from polycode.app.shell.page import go_to
from polycode.app.shell.state import kept_scenes
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import new_upload
from polycode.app.shell.visitor import visitors_work
from polycode.data.errors import DataError
from polycode.data.reading.own_files import own_kind
from polycode.stage.session import StageSession


@st.dialog("Upload a file", on_dismiss=close_upload)
def upload_dialog(session: StageSession) -> None:
    st.markdown(
        "Choose a table with one row for each point, and a column that names its class. With two "
        "other columns, you can paint on it. The file stays on the computer that serves this page."
    )
    help = "It can be CSV or other delimited text, a workbook, Parquet, ARFF, libsvm or a scene."
    if file := new_upload("Data file", "playground-file", help, takes=["scene"]):
        try:
            with st.spinner("Reading…", show_time=True):
                _open(session, *file)
            close_upload()
            st.rerun()
        except DataError as error:
            st.error(plain(error))


def _open(session: StageSession, name: str, content: bytes) -> None:
    # These load pandas and scikit-learn, which the first picture should not wait for.
    from polycode.app.your_data.open_table import share_with_its_page
    from polycode.app.your_data.readings import Upload
    from polycode.app.your_data.workbench import workbench_of
    from polycode.scenes.from_table import obstacle, scene_of_data
    from polycode.scenes.scene_file import read_scene

    if own_kind(content) == "scene" or name.lower().endswith(".json"):
        scene = read_scene(content, session.complain)
        kept_scenes(session.layout).expect_other(name)
        session.open(scene, "" if scene.is_as_fitted else "embedding")
        return
    bench = workbench_of(st.session_state, visitors_work())
    bench.open(Upload(name, content))
    data = bench.attempt.data
    if data is None or data.needs_choices or obstacle(data):
        st.session_state["sent-from-playground"] = bench.attempt.file
        go_to("Your data", bench.settings_found_again() | bench.link())
    share_with_its_page(bench)
    scene = scene_of_data(data)
    kept_scenes(session.layout).expect_other(name)
    session.open(scene, "embedding")
    told = [f"{name} has {data.size}.", *data.warnings]
    if len(scene.rows.X) < len(data.X):
        told.append(f"The Playground shows {len(scene.rows.X):,} of the rows.")
    if len(told) > 1:
        session.complain(" ".join(told))
