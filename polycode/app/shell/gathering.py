"""Gathers what was saved under cookies into the owner's one folder. Nothing here knows Streamlit.

Release 0.1 had a folder for each cookie, and did not note whose it was. Some may be those of a
proxy's visitors, so the owner gets links to the files, and such a visitor still finds theirs.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from polycode.storage.atomic import write_atomically
from polycode.storage.work_folder import (
    IN_A_CLASSROOM,
    OF_A_GUEST,
    OF_THE_OWNER,
    UNREADABLE,
    WorkFolder,
    data_folder,
    digest,
    pack_entry,
    private_folder,
    read_entry,
)

# For each kind of progress, whether an attempt is done.
_IS_DONE = {"progress": lambda attempt: attempt["isDone"], "answers": lambda answer: answer[1]}
# A browser shows its cookie to every port of a host, also to another account's server.
_OWNERS_MARK = ".owners"


def claim_earlier_work(guest: WorkFolder) -> None:
    """From now on, the owner can neither gather nor forget it."""
    earlier = data_folder() / OF_THE_OWNER.folder / guest.path.name
    with suppress(OSError):
        if earlier.is_dir() and not (earlier / _OWNERS_MARK).exists():
            private_folder(OF_A_GUEST)
            earlier.rename(guest.path)


def gather(owner: WorkFolder, secret: str) -> None:
    """That of every earlier cookie, and what this browser saved as a guest or in a classroom.

    Each version of an entry is taken once, so what the owner has deleted since does not come back.
    """
    record = owner.path.with_name("gathered.json")
    unclaimed = sorted(owner.path.parent.glob("[0-9a-f]" * len(digest())))
    own = (WorkFolder(secret, limits).path for limits in (OF_A_GUEST, IN_A_CLASSROOM))
    owner.originals = [folder for folder in (*unclaimed, *own) if os.path.isdir(folder)]
    if not owner.originals:
        return
    with suppress(OSError):
        (owner.path.with_name(digest(secret)) / _OWNERS_MARK).touch()
    with owner.locked():
        before, taken = _read_record(record), dict[str, int]()
        for path in (path for folder in owner.originals for path in folder.glob("*/[a-z]*.*.*")):
            try:
                name, stamp = "/".join(path.parts[-3:]), path.stat().st_mtime_ns
                if stamp > before.get(name, -1):
                    _take(path, owner.path.joinpath(*path.parts[-2:]))
                    taken[name] = stamp
            except UNREADABLE:
                # Two versions cannot be compared. If ours is set aside, the next tab tries again.
                continue
            except OSError as error:
                told = f"Some of your earlier work cannot be opened at present: {error.strerror}."
                owner.messages[:] = dict.fromkeys([*owner.messages, told])
        if taken:
            with suppress(OSError):
                write_atomically(record, json.dumps(before | taken).encode())


def _read_record(path: Path) -> dict[str, int]:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        return {name: int(stamp) for name, stamp in json.loads(path.read_bytes()).items()}
    return {}


def _take(source: Path, target: Path) -> None:
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            target.hardlink_to(source)
        except OSError:
            _copy(source, target)
    elif not target.samefile(source):
        _reconcile(source, target)


def _copy(source: Path, target: Path) -> None:
    write_atomically(target, source.read_bytes())
    os.utime(target, ns=(source.stat().st_mtime_ns,) * 2)


def _reconcile(source: Path, target: Path) -> None:
    """Two cookies have saved an entry of the same name."""
    kind = source.name.partition(".")[0]
    if kind == "lesson":
        _keep_both_lessons(source, target)
    elif kind in _IS_DONE:
        ours, theirs = _content(target), _content(source)
        done = {key: one for key, one in ours.items() if _IS_DONE[kind](one)}
        write_atomically(target, pack_entry(ours | theirs | done, {}))
    elif kind == "exercise":
        if not _content(target)["explanation"]:
            _copy(source, target)
    # The ids of other kinds are random, or are digests of what they hold.
    elif kind in ("label", "chosen") and source.stat().st_mtime > target.stat().st_mtime:
        _copy(source, target)


def _keep_both_lessons(source: Path, target: Path) -> None:
    ours, theirs = _lesson(target), _lesson(source)
    if ours != theirs:
        # A gathering that was cut short makes the same copy again, and not a second one.
        id = digest(json.dumps(theirs))[:12]
        other = theirs | {"id": id, "title": f"{theirs['title'][:80]} (other version)"}
        packed = pack_entry({}, {"lesson.json": json.dumps(other).encode()})
        if not (path := target.with_name(f"lesson.{id}.work")).exists():
            write_atomically(path, packed)


def _content(path: Path) -> Any:
    return read_entry(path, lambda content, _: content)


def _lesson(path: Path) -> Any:
    return json.loads(read_entry(path, lambda _, blobs: blobs["lesson.json"]))
