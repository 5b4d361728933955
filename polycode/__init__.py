"""Multi-class learning that learns both the code words and the embedding."""

import lazy_loader

__version__ = "0.2.0"

# `__init__.pyi` lists the public names. Each is loaded on first use, so that
# the app draws its first picture without waiting for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
