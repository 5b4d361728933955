"""The Playground. Start it with `streamlit run app.py`."""

from polycode.storage.link import write_link
from polycode.ui.page import lead, set_up_page, show_in_url
from polycode.ui.playground_controls import PlaygroundControls, caption
from polycode.ui.stage import stage
from polycode.ui.state import playground_session

set_up_page("Playground")
session = playground_session()
scene = session.playground.scene
show_in_url(write_link(scene))
lead(
    "Each class gets a code word. A map f carries each row into code space, where the best word "
    "wins. Both are learned.",
    caption(session),
)
PlaygroundControls(session).draw()
stage(session, scene)
