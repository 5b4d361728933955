"""The Playground. Start it with `streamlit run app.py`."""

from polycode.app.shell.page import set_up_page

set_up_page("Playground")

# While the solver is imported, the browser can already fetch the stage's scripts.
from polycode.app.playground.page import draw_playground  # noqa: E402

draw_playground()
