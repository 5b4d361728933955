"""polycode's app. Start it with `streamlit run app.py`."""

import streamlit as st

from polycode.app.host.server import middleware, routes
from polycode.app.server import draw_page, lifespan

app = st.App(draw_page, lifespan=lifespan, routes=routes(), middleware=middleware())
