"""Plotly figures of a fitted model. The other modules here draw the app's own charts."""

import lazy_loader

# `__init__.pyi` lists the public names. Each is loaded on first use, so that
# the stage can use this folder's palette without waiting for Plotly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
