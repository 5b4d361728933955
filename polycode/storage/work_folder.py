"""One visitor's work on disk. `docs/formats.md` describes the folder and its files.

Work comes in groups, such as a file with its readings and fits. Nearly every entry is written once
under a new id, so two tabs have nothing to overwrite. Where there is no room, the new entry is
refused, and no old one makes way.
"""

from __future__ import annotations

import errno
import hashlib
import io
import json
import math
import os
import re
import shutil
import sqlite3
import threading
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import platformdirs

from polycode.storage.atomic import remove_abandoned_drafts, write_atomically

FORMAT = "polycode-work"
VERSION = 1
Blobs = Mapping[str, bytes]
Restored = TypeVar("Restored")
# The groups that hold many things, each of which is listed by itself.
PROGRESS, OWN_LESSONS, MATRICES = "lessons", "slides", "matrices"
_NAME = re.compile(r"[A-Za-z0-9-]{1,60}")
# These are tiny, and may go a twentieth beyond a limit, so that a full folder can still be used.
_BOOKKEEPING = ("label", "progress", "chosen")
UNREADABLE = (
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError),
    *(EOFError, zlib.error, zipfile.BadZipFile),
)
# By the folder of all visitors: its size when it was last measured, and what was written since.
_TOTALS: dict[Path, int] = {}
_LOCKS: WeakValueDictionary[Path, threading.Lock] = WeakValueDictionary()
_finding_a_lock = threading.Lock()


@dataclass(frozen=True)
class WorkLimits:
    """In bytes, for one visitor and for all. A visitor's work expires `days` after their visit."""

    folder: str
    own_bytes: float
    all_bytes: float
    days: float | None


OF_THE_OWNER = WorkLimits("work", math.inf, math.inf, None)
OF_A_GUEST = WorkLimits("guests", 2e9, 4e9, None)
IN_A_CLASSROOM = WorkLimits("classroom", 1e8, 4e9, 7)


class _NewerError(ValueError):
    pass


def data_folder() -> Path:
    given = os.environ.get("POLYCODE_HOME")
    return Path(given).expanduser() if given else platformdirs.user_data_path("polycode", False)


def private_folder(limits: WorkLimits) -> Path:
    """Make the folder of all such visitors, which no other account can enter."""
    folder = data_folder() / limits.folder
    folder.mkdir(0o700, parents=True, exist_ok=True)
    # It may have been restored from a backup, or lie on a drive that has no permissions.
    with suppress(OSError):
        folder.chmod(0o700)
    return folder


def serves_a_class() -> bool:
    return bool(os.environ.get("POLYCODE_CLASSROOM"))


def digest(*parts: str | bytes) -> str:
    found = hashlib.blake2b(digest_size=10)
    for part in parts:
        found.update(part if isinstance(part, bytes) else ascii(part).encode())
    return found.hexdigest()


class WorkFolder:
    """Nothing here raises for a full disk or a bad file. `messages` then say what happened.

    The owner has one folder, whatever their `secret`. What is deleted from it is also deleted from
    its `originals`, the folders that it was gathered from.
    """

    def __init__(self, secret: str, limits: WorkLimits = OF_A_GUEST) -> None:
        self.limits, self.messages = limits, list[str]()
        # Whoever sees the folder's name cannot work out the secret that opens it.
        name = "owner" if limits is OF_THE_OWNER else digest(secret)
        self.path = data_folder() / limits.folder / name
        self.originals: list[Path] = []
        # Each entry that had no room, with the time of the version that it was to replace.
        self._refused: dict[Path, tuple[bytes, float]] = {}

    def note_visit(self) -> None:
        """Work that expires then has its full time again."""
        if self.limits.days is not None:
            _delete_if_expired(self.path, self.limits)
            with suppress(OSError):
                os.utime(self.path)

    def put(self, group: str, kind: str, id: str, content: Any, blobs: Blobs | None = None) -> bool:
        """Whether it was saved."""
        path, packed = self.path / group / f"{kind}.{id}.work", pack_entry(content, blobs or {})
        self._refused.pop(path, None)
        if obstacle := self._lack_of_room(path, len(packed)):
            waiting = sum(len(one) for one, _ in list(self._refused.values()))
            if waiting + len(packed) <= self.limits.own_bytes:
                self._refused[path] = packed, _time_of(path)
            self._say(obstacle)
            return False
        return self._write(path, packed)

    def save_what_was_refused(self) -> None:
        """As far as there is room now. What another tab has saved in the meantime stays."""
        for path, (packed, replaced) in list(self._refused.items()):
            if _time_of(path) != replaced or (
                not self._lack_of_room(path, len(packed)) and self._write(path, packed)
            ):
                self._refused.pop(path, None)

    def drop_refused(self, group: str) -> None:
        for path in list(self._refused):
            if group in ("", path.parent.name):
                self._refused.pop(path, None)

    def label(
        self, group: str, title: str, page: str, link: Mapping[str, str], about: str = ""
    ) -> None:
        """Put the group at the top of the recent work."""
        content = {"title": title, "page": page, "link": dict(link), "about": about}
        self.put(group, "label", "0", content)

    def groups(self) -> list[str]:
        return [path.name for path in _newest_first(self.path, "*")]

    def stamps(self, group: str, kind: str) -> dict[str, float]:
        """When each entry was last written, by its id, with the newest first."""
        paths = _newest_first(self.path / group, f"{kind}.*")
        kept = (path for path in paths if path.suffix in (".work", ".newer"))
        return {path.name.split(".")[1]: _time_of(path) for path in kept}

    def size(self, group: str = "*", kind: str = "*", id: str = "*") -> int:
        return _size(self.path, f"{group}/{kind}.{id}.*")

    def has(self, group: str, kind: str, id: str) -> bool:
        return self.group_of(kind, id, group) is not None

    def group_of(self, kind: str, id: str, group: str = "*") -> str | None:
        path = self._find(kind, id, group)
        return path.parent.name if path else None

    def get(
        self, kind: str, id: str, restore: Callable[[Any, Blobs], Restored], group: str = "*"
    ) -> Restored | None:
        """`id` can come from an address. If `restore` fails, the entry is set aside as damaged."""
        if (path := self._find(kind, id, group)) is None:
            return None
        try:
            return read_entry(path, restore)
        except FileNotFoundError:
            pass
        except _NewerError:
            self._set_aside(path, ".newer", "was saved by a newer polycode")
        except UNREADABLE:
            self._set_aside(path, ".damaged", "is damaged")
        except OSError as error:
            # The fault is not the file's, and may pass.
            self._say(f"A saved {kind} cannot be read at present: {error.strerror}.")
        return None

    def remove(self, group: str, kind: str, id: str) -> None:
        self._refused.pop(self.path / group / f"{kind}.{id}.work", None)
        for folder in (self.path, *self.originals):
            for path in _newest_first(folder / group, f"{kind}.{id}.*"):
                with suppress(OSError):
                    path.unlink()

    def forget(self, group: str = "") -> None:
        """With no group, all of it."""
        self.drop_refused(group)
        for folder in (self.path, *self.originals):
            shutil.rmtree(folder / group, ignore_errors=True)
        if (self.path / group).exists():
            self._say("Some of your work could not be deleted. Check the folder's permissions.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """For reading an entry and writing it back, with no other tab or server in between."""
        with _finding_a_lock:
            lock = _LOCKS.setdefault(self.path, threading.Lock())
        with lock, ExitStack() as held:
            # SQLite has a lock for every system, which ends with its process. It writes nothing.
            with suppress(OSError, sqlite3.Error):
                path = private_folder(self.limits) / f"{self.path.name}.lock"
                database = held.enter_context(closing(sqlite3.connect(path, timeout=30)))
                database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            yield

    def _find(self, kind: str, id: str, group: str) -> Path | None:
        if not _NAME.fullmatch(id) or not (group == "*" or _NAME.fullmatch(group)):
            return None
        # What an earlier release set aside may be for this one.
        for suffix in ("work", "newer"):
            if found := _newest_first(self.path, f"{group}/{kind}.{id}.{suffix}"):
                return found[0]
        return None

    def _lack_of_room(self, path: Path, size: int) -> str:
        """Why an entry of that size cannot be saved, or nothing."""
        limits, root, kind = self.limits, self.path.parent, path.name.partition(".")[0]
        growth = size - _size(path.parent, path.name)
        if limits is OF_THE_OWNER or growth <= 0:
            return ""
        allowance, most = 1.05 if kind in _BOOKKEEPING else 1, f"{limits.own_bytes / 1e6:,.0f} MB"
        if size > limits.own_bytes:
            return (
                f"Your {kind} is too large to keep over a reload, because the limit is {most}. "
                "You can still use it now."
            )
        if self.size() + growth > allowance * limits.own_bytes:
            return (
                f"Your latest work is not saved, because your {most} are full. Before you reload "
                "or close this tab, make room by forgetting something under “Your work”."
            )
        if _TOTALS.get(root, math.inf) + growth > limits.all_bytes:
            _TOTALS[root] = _size(root, "*/*/*")
        if _TOTALS[root] + growth > allowance * limits.all_bytes:
            return (
                "Your latest work is not saved, because this server has no room left. Download it "
                "before you reload or close this tab, or forget something under “Your work”."
            )
        _TOTALS[root] += growth
        return ""

    def _write(self, path: Path, packed: bytes) -> bool:
        try:
            private_folder(self.limits)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, packed)
        except OSError as error:
            self._say(f"Your work cannot be saved, so a reload will lose it: {error.strerror}.")
            return False
        return True

    def _set_aside(self, path: Path, suffix: str, why: str) -> None:
        if path != (aside := path.with_suffix(suffix)):
            with suppress(OSError):
                path.replace(aside)
            kind = path.name.partition(".")[0]
            self._say(f"A saved {kind} {why}, so it was set aside as {aside.name}.")

    def _say(self, message: str) -> None:
        if message not in self.messages:
            self.messages.append(message)


def sweep() -> None:
    """Delete the work that has expired, and whatever a killed save has left behind."""
    for limits in (OF_THE_OWNER, OF_A_GUEST, IN_A_CLASSROOM):
        root = data_folder() / limits.folder
        remove_abandoned_drafts(root)
        for visitor in _newest_first(root, "*"):
            _delete_if_expired(visitor, limits)
        for group in _newest_first(root, "*/*"):
            remove_abandoned_drafts(group)
        for path in (*_newest_first(root, "*/*"), *_newest_first(root, "*")):
            if time.time() - _time_of(path) > 60:
                with suppress(OSError):
                    if path.suffix == ".lock" and not path.with_suffix("").exists():
                        path.unlink()
                    # This fails unless it is an empty folder.
                    path.rmdir()


def pack_entry(content: Any, blobs: Blobs) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        whole = {"format": FORMAT, "version": VERSION, "content": content}
        archive.writestr("work.json", json.dumps(whole, allow_nan=False))
        for name, blob in blobs.items():
            # Packing a large file would hold up the page.
            archive.writestr(name, blob, zipfile.ZIP_STORED if len(blob) > 1e7 else None)
    return file.getvalue()


def read_entry(path: Path, restore: Callable[[Any, Blobs], Restored]) -> Restored:
    try:
        with zipfile.ZipFile(path) as archive:
            whole = json.loads(archive.read("work.json"))
            if whole["format"] != FORMAT or whole["version"] < 1:
                raise ValueError("This is not polycode's work.")
            if whole["version"] > VERSION:
                raise _NewerError
            return restore(whole["content"], _Members(archive))
    except OSError as error:
        # A damaged archive can point before its own start, or name the wrong decompressor.
        if error.errno in (None, errno.EINVAL):
            raise zipfile.BadZipFile from error
        raise


@dataclass(frozen=True)
class _Members(Mapping[str, bytes]):
    """Each is read only if it is asked for, so that listing large files is quick."""

    archive: zipfile.ZipFile

    def __getitem__(self, name: str) -> bytes:
        return self.archive.read(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.archive.namelist())

    def __len__(self) -> int:
        return len(self.archive.namelist())


def _delete_if_expired(visitor: Path, limits: WorkLimits) -> None:
    if limits.days is not None:
        last_used = max(map(_time_of, [visitor, *_newest_first(visitor, "*")]))
        if time.time() - last_used > limits.days * 86400:
            shutil.rmtree(visitor, ignore_errors=True)


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    """Another tab may delete files at any time, so this and the next two cannot fail."""
    with suppress(OSError):
        return sorted(folder.glob(pattern), key=_time_of, reverse=True)
    return []


def _time_of(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0.0


def _size(folder: Path, pattern: str) -> int:
    total = 0
    with suppress(OSError):
        for path in folder.glob(pattern):
            with suppress(OSError):
                total += path.stat().st_size
    return total
