import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """The tests run in parallel processes, and their matrices are small."""
    with threadpool_limits(1):
        yield
