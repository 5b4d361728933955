"""From a training set and a plan to a model. Start with `solve.py`."""
