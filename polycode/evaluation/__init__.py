"""Measuring models. The files here are the harness, which starts at `cross_validation.py`."""
