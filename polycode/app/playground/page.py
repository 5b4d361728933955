"""The Playground, below the links to the other pages."""

from __future__ import annotations

import streamlit as st

from polycode.app.shell.address import addresses, arrival, follow_arrival
from polycode.app.shell.controls import UPLOAD, Controls
from polycode.app.shell.page import go_to, lead, served_lesson_path, show_in_url
from polycode.app.shell.stage import stage
from polycode.app.shell.state import kept_scenes, stage_session
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import new_upload
from polycode.app.shell.visitor import visitors_work
from polycode.data.errors import DataError
from polycode.data.reading.own_files import own_kind
from polycode.datasets.samples import SAMPLES
from polycode.datasets.toys import TOYS
from polycode.scenes.link import write_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import OPENING
from polycode.scenes.sources import OWN_DATA, SOURCES
from polycode.stage.session import FIRST_REQUEST, StageSession
from polycode.stage.setting_controls import offered_lengths


def draw_playground() -> None:
    is_new_tab = not addresses().links
    if served_lesson_path() and arrival() == {} and is_new_tab:
        go_to("Learn", {"show": "served"})
    follow_arrival(UPLOAD, lambda _: _close_upload())
    session = stage_session("playground")
    scene = session.playground.scene
    show_in_url(write_link(scene))
    lead(
        "The model learns a target for each class, its code word, and an embedding f that carries "
        "each point towards it.",
        scene.source.caption,
    )
    _settings(Controls(session), scene)
    # The wish outlasts this run, which another can cut short before the dialog is drawn.
    if st.session_state.get(UPLOAD):
        _upload_dialog(session)
    stage(session)


def solved_opening() -> StageSession:
    """While anybody holds it, a visitor who arrives with no link waits for no solver."""
    session = StageSession(Scene.preset(OPENING), until="embedding")
    session.answer(FIRST_REQUEST)
    return session


def _settings(control: Controls, scene: Scene) -> None:
    if not (columns := control.row(1.3, 1.1, 0.9, 0.6)):
        return
    data, learner, length, more = columns
    is_toy, title = scene.settings.data in TOYS, scene.source.title
    own = title if scene.settings.data == OWN_DATA else f"{title}, edited" if scene.edited else ""
    sources = {name: SOURCES[name].title for name in (*TOYS, *SAMPLES)}
    with data:
        control("data", {UPLOAD: "Upload a file…", **sources}, own)
    with learner:
        control("learner")
    with length:
        control("length", {one: str(one) for one in offered_lengths(scene)})
    with more.popover("More", width="stretch"):
        of_data, of_model = st.container(key="more").columns(2, gap="large")
    with of_data:
        if is_toy:
            control.each("rows", "classes", "noise")
        control("seed")
        if len(features := scene.rows.feature_names) > 2:
            for name in ("across", "up"):
                control(name, dict(enumerate(["Chosen automatically", *features])))
        if scene.edited and is_toy:
            st.caption("These draw new points in place of yours. Undo brings yours back.")
        control("solver")
    with of_model:
        control("code", own="" if scene.words is None else "Placed by you")
        control.each("C", "distance", "norm")
        control.of_learner()
        if scene.rows.grades is not None:
            control("rho")
        control.each("learn_code", "rescale")


def _close_upload() -> None:
    st.session_state.pop(UPLOAD, None)


@st.dialog("Upload a file", on_dismiss=_close_upload)
def _upload_dialog(session: StageSession) -> None:
    st.markdown(
        "Choose a table with one row for each point, and a column that names its class. With two "
        "other columns, you can paint on it. The file stays on the computer that serves this page."
    )
    help = "It can be CSV or other delimited text, a workbook, Parquet, ARFF, libsvm or a scene."
    if file := new_upload("Data file", "playground-file", help, takes=["scene"]):
        try:
            with st.spinner("Reading…", show_time=True):
                _open(session, *file)
            _close_upload()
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
