import gc
import os

import pytest
from threadpoolctl import threadpool_limits

from polycode.solver import joint


def pytest_collection_finish():
    """Every full garbage collection would otherwise walk through all the imported libraries."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """The tests run in parallel processes, and their matrices are small."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True, scope="session")
def own_data_folder(tmp_path_factory):
    """No test, and no server that a test starts, touches the user's own saved work."""
    os.environ["POLYCODE_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture
def short_passes(monkeypatch):
    """Joint descent takes the same route with less work, for claims that hold for any fit."""
    gentle = [one._replace(n_trees=2) for one in joint._GENTLE_PASSES[:2]]
    monkeypatch.setattr(joint, "_GENTLE_PASSES", gentle)
    monkeypatch.setattr(joint, "_TREES_PER_PASS", 6)
    monkeypatch.setattr(joint, "_LBFGS_STEPS", 8)
