"""One visitor's work on disk. `docs/formats.md` describes the folder and its files.

Work comes in groups, such as a file with its readings and fits. Nearly every entry is written once
under a new id, so two tabs have nothing to overwrite.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from polycode.storage.atomic import write_atomically

FORMAT = "polycode-work"
VERSION = 1
Blobs = Mapping[str, bytes]
Restored = TypeVar("Restored")
_NAME = re.compile(r"[A-Za-z0-9-]{1,60}")
_MOST_GROUPS = 40
# Progress is tiny, and a lecturer's slides took long to make, so neither makes way for other work.
PROGRESS, OWN_LESSONS = "lessons", "slides"
# In one group, the oldest of a kind make way.
_MOST_OF_A_KIND, _MOST_FITS = 30, 8
_DAMAGE = (
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError),
    *(EOFError, zlib.error, zipfile.BadZipFile),
)


@dataclass(frozen=True)
class WorkLimits:
    """In bytes, for one visitor and for all. Work that is not used for `days` is deleted."""

    folder: str
    own_bytes: float
    all_bytes: float
    days: float | None


AT_HOME = WorkLimits("work", 2e9, 4e9, None)
IN_A_CLASSROOM = WorkLimits("classroom", 1e8, 4e9, 7)


@dataclass(frozen=True)
class RecentWork:
    """A group, and the address of a page that opens it."""

    group: str
    title: str
    page: str
    link: dict[str, str]
    used: float


class _NewerError(Exception):
    pass


def data_folder() -> Path:
    given = os.environ.get("POLYCODE_HOME")
    return Path(given).expanduser() if given else platformdirs.user_data_path("polycode", False)


def digest(*parts: str | bytes) -> str:
    found = hashlib.blake2b(digest_size=10)
    for part in parts:
        found.update(part if isinstance(part, bytes) else ascii(part).encode())
    return found.hexdigest()


class WorkFolder:
    """Nothing here raises for a full disk or a bad file. `messages` then say what happened."""

    def __init__(self, secret: str, limits: WorkLimits = AT_HOME) -> None:
        self.limits, self.messages = limits, list[str]()
        # Whoever sees the folder's name cannot work out the secret that opens it.
        self.path = data_folder() / limits.folder / digest(secret)

    def put(self, group: str, kind: str, id: str, content: Any, blobs: Blobs | None = None) -> bool:
        """Whether it was saved."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            whole = {"format": FORMAT, "version": VERSION, "content": content}
            archive.writestr("work.json", json.dumps(whole, allow_nan=False))
            for name, blob in (blobs or {}).items():
                # Packing a large file would hold up the page.
                archive.writestr(name, blob, zipfile.ZIP_STORED if len(blob) > 1e7 else None)
        path = self.path / group / f"{kind}.{id}.work"
        if file.tell() + _size(path.parent) > self.limits.own_bytes:
            self._say(
                f"Your {kind} is too large to keep over a reload, because the limit is "
                f"{self.limits.own_bytes / 1e6:,.0f} MB. You can still use it now."
            )
            return False
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, file.getvalue())
        except OSError as error:
            self._say(f"Your work cannot be saved, so a reload will lose it: {error.strerror}.")
            return False
        most = _MOST_FITS if kind in ("fit", "result", "comparison") else _MOST_OF_A_KIND
        for old in _newest_first(path.parent, f"{kind}.*.work")[most:]:
            with suppress(OSError):
                old.unlink()
        groups = _newest_first(self.path, "*")
        _keep_within(
            [path.parent, *(one for one in groups if one != path.parent)],
            self.limits.own_bytes,
            _MOST_GROUPS,
            (PROGRESS, OWN_LESSONS),
        )
        return True

    def stamps(self, group: str, kind: str) -> dict[str, float]:
        """When each entry was last written, by its id, with the newest first."""
        paths = _newest_first(self.path / group, f"{kind}.*")
        kept = (path for path in paths if path.suffix in (".work", ".newer"))
        return {path.name.split(".")[1]: _time_of(path) for path in kept}

    def remove(self, group: str, kind: str, id: str) -> None:
        with suppress(OSError):
            (self.path / group / f"{kind}.{id}.work").unlink()

    def has(self, group: str, kind: str, id: str) -> bool:
        return (self.path / group / f"{kind}.{id}.work").is_file()

    def get(
        self, kind: str, id: str, restore: Callable[[Any, Blobs], Restored], group: str = "*"
    ) -> Restored | None:
        """`id` can come from an address. If `restore` fails, the entry is set aside as damaged."""
        if not _NAME.fullmatch(id) or not (group == "*" or _NAME.fullmatch(group)):
            return None
        # What an earlier release set aside may be for this one.
        found = [
            *self.path.glob(f"{group}/{kind}.{id}.work"),
            *self.path.glob(f"{group}/{kind}.{id}.newer"),
        ]
        if not found or _has_expired(found[0].parent, self.limits):
            return None
        try:
            return restore(*_opened(found[0]))
        except FileNotFoundError:
            pass
        except _NewerError:
            self._set_aside(found[0], ".newer", "was saved by a newer polycode")
        except (*_DAMAGE, OSError):
            self._set_aside(found[0], ".damaged", "is damaged")
        return None

    def label(self, group: str, title: str, page: str, link: Mapping[str, str]) -> None:
        """Put the group at the top of the recent work."""
        self.put(group, "label", "0", {"title": title, "page": page, "link": dict(link)})

    def recent(self) -> list[RecentWork]:
        def labelled(folder: Path) -> RecentWork | None:
            def restore(content: Any, _: Blobs) -> RecentWork:
                link = {name: str(value) for name, value in content["link"].items()}
                title, page = str(content["title"]), str(content["page"])
                return RecentWork(folder.name, title, page, link, _time_of(folder))

            return self.get("label", "0", restore, folder.name)

        return [found for found in map(labelled, _newest_first(self.path, "*")) if found]

    def forget(self, group: str = "") -> None:
        """With no group, all of it."""
        shutil.rmtree(self.path / group, ignore_errors=True)
        if (self.path / group).exists():
            self._say("Some of your work could not be deleted. Check the folder's permissions.")

    def _set_aside(self, path: Path, suffix: str, why: str) -> None:
        if path.suffix != suffix:
            with suppress(OSError):
                path.replace(path.with_suffix(suffix))
            kind = path.name.partition(".")[0]
            self._say(
                f"A saved {kind} {why}, so it was set aside as {path.with_suffix(suffix).name}."
            )

    def _say(self, message: str) -> None:
        if message not in self.messages:
            self.messages.append(message)


def sweep(limits: WorkLimits) -> None:
    """Delete the work that has expired, and the oldest if all visitors' is past its limit."""
    root = data_folder() / limits.folder
    for group in _newest_first(root, "*/*"):
        if _has_expired(group, limits):
            shutil.rmtree(group, ignore_errors=True)
    # A classroom has any number of visitors, whose slides must not fill the disk.
    spared = (PROGRESS, OWN_LESSONS) if limits.days is None else (PROGRESS,)
    _keep_within(groups := _newest_first(root, "*/*"), limits.all_bytes, len(groups), spared)
    for visitor in _newest_first(root, "*"):
        if time.time() - _time_of(visitor) > 60:
            # This fails unless it is empty.
            with suppress(OSError):
                visitor.rmdir()


def _opened(path: Path) -> tuple[Any, Blobs]:
    with zipfile.ZipFile(path) as archive:
        whole = json.loads(archive.read("work.json"))
        if whole["format"] != FORMAT or whole["version"] < 1:
            raise ValueError("This is not polycode's work.")
        if whole["version"] > VERSION:
            raise _NewerError
        return whole["content"], {name: archive.read(name) for name in archive.namelist()}


def _keep_within(
    groups: list[Path], most_bytes: float, most_groups: int, spared: tuple[str, ...]
) -> None:
    """The first always stays, and so do those that are `spared`."""
    total = 0
    for place, group in enumerate(groups):
        size = _size(group)
        if (
            place
            and group.name not in spared
            and (total + size > most_bytes or place >= most_groups)
        ):
            shutil.rmtree(group, ignore_errors=True)
        else:
            total += size


def _has_expired(group: Path, limits: WorkLimits) -> bool:
    return limits.days is not None and time.time() - _time_of(group) > limits.days * 86400


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    """Another tab may delete files at any time, so this and the next two cannot fail."""
    with suppress(OSError):
        return sorted(folder.glob(pattern), key=_time_of, reverse=True)
    return []


def _time_of(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0.0


def _size(group: Path) -> int:
    with suppress(OSError):
        return sum(entry.stat().st_size for entry in os.scandir(group))
    return 0
