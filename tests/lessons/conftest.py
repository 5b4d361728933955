import pytest

from polycode.storage.work_folder import WorkFolder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("POLYCODE_HOME", str(tmp_path))
    return WorkFolder("secret")
