"""The toys, the paper's Figure 2 and the bundled real data sets, ready to fit."""

import lazy_loader

# `__init__.pyi` lists the public names. Each is loaded on first use, so that
# the stage draws the toys without waiting for pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
