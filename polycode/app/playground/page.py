"""The Playground, below the links to the other pages."""

from __future__ import annotations

from polycode.app.playground.controls import PlaygroundControls
from polycode.app.shell.address import arrival, is_new_tab
from polycode.app.shell.controls import close_upload
from polycode.app.shell.page import go_to, lead, served_lesson_path, show_in_url
from polycode.app.shell.stage import stage
from polycode.app.shell.state import follow_edit, keep_scene, playground_session
from polycode.scenes.link import write_link
from polycode.scenes.scene import Scene
from polycode.scenes.settings import OPENING
from polycode.stage.session import FIRST_REQUEST, StageSession


def draw_playground() -> None:
    if served_lesson_path() and arrival() == {} and is_new_tab():
        go_to("Learn", {"show": "served"})
    if arrival() is not None:
        close_upload()
    session = playground_session()
    scene = session.playground.scene
    keep_scene(scene, "Playground")
    show_in_url(write_link(scene))
    lead(
        "The model learns a target for each class, its code word, and an embedding f that carries "
        "each point towards it.",
        scene.source.caption,
    )
    PlaygroundControls(session).draw()
    stage(session, on_edit=lambda: follow_edit(session, "Playground"))


def solved_opening() -> StageSession:
    """While anybody holds it, a visitor who arrives with no link waits for no solver."""
    session = StageSession(Scene.preset(OPENING), until="embedding")
    session.answer(FIRST_REQUEST)
    return session
