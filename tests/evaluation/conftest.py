import pytest


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    """A whole one would take most of these tests' time."""
    monkeypatch.setattr("polycode.evaluation.peers.forest.forest_size", lambda _: 25)
