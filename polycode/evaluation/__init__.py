"""Judging models: measures, baselines, and the paper's experiments."""
