"""Writing a file whole or not at all."""

from __future__ import annotations

import errno
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_DRAFTS = f".polycode-{'[0-9a-f]' * 32}.tmp"


def require_writable(path: Path, inputs: Iterable[str] = ()) -> None:
    """Raise OSError now, before long work, if the result could not be written."""
    if path.is_file() and any(Path(name).exists() and path.samefile(name) for name in inputs):
        raise FileExistsError(errno.EEXIST, "This is an input, and would be lost", str(path))
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "This is a folder; name a file", str(path))
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "There is no such folder", str(path.parent))
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def write_atomically(path: Path, content: bytes) -> None:
    require_writable(path)
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/stdout, must not be replaced.
        path.write_bytes(content)
        return
    target = path.resolve()
    remove_abandoned_drafts(target.parent)
    draft = target.with_name(f".polycode-{uuid.uuid4().hex}.tmp")
    try:
        with _written(draft, content):
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of writers that were killed. One that is still at work holds a lock on its draft."""
    for draft in folder.glob(_DRAFTS):
        with suppress(OSError):
            status = draft.stat()
            # An empty one may be about to be locked, and on Windows a whole one to be renamed.
            is_doubtful = status.st_size == 0 or sys.platform == "win32"
            if is_doubtful and time.time() - status.st_mtime < 60:
                continue
            with draft.open("rb+") as file:
                _lock(file)
            draft.unlink()


@contextmanager
def _written(draft: Path, content: bytes) -> Iterator[None]:
    with _written_unnamed(draft, content) or _fill(draft.open("xb"), content) as file:
        if sys.platform == "win32":
            # It cannot rename a file that is open.
            file.close()
        yield


def _written_unnamed(draft: Path, content: bytes) -> BinaryIO | None:
    """On most of Linux's file systems, a draft needs no name until it is whole."""
    if sys.platform != "linux":
        return None
    try:
        file = os.fdopen(os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    except OSError:
        return None
    _fill(file, content)
    try:
        # Python follows the link only if it is given a descriptor, which this path leaves unused.
        os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
    except OSError:
        file.close()
        return None
    return file


def _fill(file: BinaryIO, content: bytes) -> BinaryIO:
    # Some network drives have no locks.
    with suppress(OSError):
        _lock(file)
    try:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    except BaseException:
        file.close()
        raise
    return file


def _lock(file: BinaryIO) -> None:
    """Raises OSError if another has it. Windows needs none, since it deletes no open file."""
    if sys.platform != "win32":
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
