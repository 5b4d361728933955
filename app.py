"""The Playground. Start it with `streamlit run app.py`."""

from polycode.app.playground.controls import PlaygroundControls
from polycode.app.shell.page import lead, set_up_page, show_in_url
from polycode.app.shell.stage import stage
from polycode.app.shell.state import playground_session
from polycode.scenes.link import write_link

set_up_page("Playground")
session = playground_session()
scene = session.playground.scene
show_in_url(write_link(scene))
lead(
    "Each class gets a code word. A map f carries each row into code space, where the best word "
    "wins. Both are learned.",
    scene.source.caption,
)
PlaygroundControls(session).draw()
stage(session, scene)
