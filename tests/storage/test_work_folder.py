"""Limits refuse new work and delete none, and a killed save leaves nothing behind."""

import errno
import os
import signal
import subprocess
import sys
import time
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from polycode.storage.atomic import write_atomically
from polycode.storage.work_folder import IN_A_CLASSROOM, OF_THE_OWNER, WorkFolder, sweep

SMALL = replace(IN_A_CLASSROOM, own_bytes=35_000, all_bytes=55_000)
# It stops for good in the middle of a save. Some systems have no files without a name.
STOPPING = """
import os, pathlib, sys
from polycode.storage import atomic
if sys.argv[3] == "named":
    atomic._written_unnamed = lambda *_: None
stop = lambda *_: input("Stopped\\n")
setattr(*{"writing": (os, "fsync"), "renaming": (pathlib.Path, "replace")}[sys.argv[2]], stop)
atomic.write_atomically(pathlib.Path(sys.argv[1]), b"new")"""


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("POLYCODE_HOME", str(tmp_path))


def put(folder, name, size=10_000):
    return folder.put(name, "file", name, {}, {"content": np.random.default_rng(0).bytes(size)})


def test_a_full_folder_refuses_new_work_and_saves_it_once_there_is_room():
    folder = WorkFolder("a", SMALL)
    assert [put(folder, name) for name in "abcd"] == [True, True, True, False]
    assert sorted(folder.groups()) == [*"abc"]
    assert "make room by forgetting" in folder.messages.pop()
    assert not put(folder, "e", 40_000)
    assert "too large to keep" in folder.messages.pop()
    assert put(folder, "a", 14_000)
    assert folder.put("lessons", "progress", "course", {"key": np.arange(100).tolist()})
    folder.forget("a")
    folder.save_what_was_refused()
    assert sorted(folder.groups()) == [*"bcd", "lessons"]


def test_a_full_server_takes_nothing_from_one_visitor_for_another():
    first, second = WorkFolder("a", SMALL), WorkFolder("b", SMALL)
    assert [put(one, name) for one in (first, second) for name in "abc"] == [True] * 5 + [False]
    assert "this server has no room left" in second.messages[0]
    sweep()
    assert (len(first.groups()), len(second.groups())) == (3, 2)
    first.forget("a")
    assert put(second, "c")


def test_only_a_classrooms_work_expires_and_a_visit_renews_all_of_it():
    folders = [WorkFolder(name, IN_A_CLASSROOM) for name in ("gone", "back")]
    folders += [WorkFolder("guest"), WorkFolder("", OF_THE_OWNER)]

    def let_pass(days):
        for path in (path for one in folders for path in (one.path, *one.path.rglob("*"))):
            os.utime(path, (path.stat().st_mtime - days * 86400,) * 2)

    for folder in folders:
        put(folder, "a")
    let_pass(6)
    folders[1].note_visit()
    let_pass(6)
    sweep()
    assert [folder.has("a", "file", "a") for folder in folders] == [False, True, True, True]


def test_an_entry_is_not_called_damaged_when_the_system_is_at_fault(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EMFILE, "Too many open files")

    put(folder := WorkFolder("a"), "a")
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZipFile", refuse)
        assert folder.get("file", "a", lambda *_: "read") is None
    assert folder.messages == ["A saved file cannot be read at present: Too many open files."]
    assert folder.get("file", "a", lambda *_: "read") == "read"


@pytest.mark.parametrize("draft", ["named", "unnamed"])
@pytest.mark.parametrize("moment", ["writing", "renaming"])
@pytest.mark.parametrize("tidy", ["the server", "the next save"])
def test_a_killed_save_leaves_nothing_and_a_slow_one_is_left_alone(draft, moment, tidy):
    put(folder := WorkFolder("", OF_THE_OWNER), "a")
    (path,) = (folder.path / "a").iterdir()
    before = path.read_bytes()

    def names_after_tidying():
        sweep() if tidy == "the server" else write_atomically(path, path.read_bytes())
        return os.listdir(path.parent)

    command = [sys.executable, "-c", STOPPING, str(path), moment, draft]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == b"Stopped\n"
        is_nameless = (draft, moment, sys.platform) == ("unnamed", "writing", "linux")
        assert len(names_after_tidying()) == (1 if is_nameless else 2)
        writer.send_signal(signal.SIGKILL)
    assert (names_after_tidying(), path.read_bytes()) == ([path.name], before)


def test_a_save_that_was_killed_before_its_first_byte_leaves_no_folder():
    (group := WorkFolder("a").path / "a").mkdir(parents=True)
    (draft := group / f".polycode-{'0' * 32}.tmp").touch()
    for path in (draft, group, group.parent):
        os.utime(path, (time.time() - 100,) * 2)
        sweep()
        assert not path.exists()
