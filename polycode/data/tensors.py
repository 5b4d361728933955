"""The arrays in a .npy, .npz or safetensors file. Only their headers are read until one is needed.

Nothing is ever unpickled.
"""

from __future__ import annotations

import io
import json
import math
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from polycode.data.errors import DataError
from polycode.data.reading.files import FileSource, opened
from polycode.data.reading.packed import DAMAGE
from polycode.names import quoted

_MOST_TENSORS, _LONGEST_HEADER = 20_000, 20_000_000
# The largest code fits, in double precision.
_MOST_BYTES = 300_000_000
_NPY = b"\x93NUMPY"
_SAFETENSORS_TYPES = {
    **{f"F{8 * size}": f"<f{size}" for size in (2, 4, 8)},
    **{f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "IU" for size in (1, 2, 4, 8)},
    "BOOL": "|b1",
    "BF16": "bfloat16",
}
_INSTEAD = "Save the layer as .npy, .npz or safetensors."
_PICKLED = f"This file is a pickle, which could run a program if it were opened. {_INSTEAD}"
_OTHER_FORMATS = {
    rb"\x80[\2-\5]": _PICKLED,
    rb"\x89HDF": f"This is an HDF5 file. {_INSTEAD}",
    rb"GGUF[\1-\4]\0": f"This is a GGUF file. {_INSTEAD}",
    rb"\x08[\3-\x0f]\x12": f"This is an ONNX file. {_INSTEAD}",
    rb"version https://git-lfs": "This is only a Git LFS pointer. Fetch the file that it names.",
}


@dataclass(frozen=True, eq=False)
class Tensor:
    """`type` is as NumPy spells it, or "bfloat16", or a name that NumPy does not know."""

    name: str
    shape: tuple[int, ...]
    type: str
    _file: Path | bytes
    _start: int
    # Its file's name in an archive.
    _member: str = ""
    _is_fortran: bool = False

    @property
    def sizes(self) -> tuple[int, ...]:
        """Its shape without the trailing or leading 1s that a 1 x 1 convolution has."""
        return tuple(size for size in self.shape if size != 1) if self.shape[2:] else self.shape

    @property
    def is_text(self) -> bool:
        return self.type[1:2] in "US"

    @property
    def is_whole(self) -> bool:
        return self.type[1:2] in "iub"

    @property
    def title(self) -> str:
        return quoted(self.name) if self.name else "The array"

    def read(self) -> NDArray[Any]:
        """In the shape `sizes`. Half precision becomes single."""
        if self.type == "|O":
            raise DataError(
                f"{self.title} holds pickled objects, which could run a program if they were "
                "opened. Save it as plain numbers, or names with dtype=str."
            )
        if not re.fullmatch(r"bfloat16|[<>|][fiubUS][1-9]\d*", self.type):
            raise DataError(
                f"{self.title} is of the type {quoted(self.type)}. Save it as float16, bfloat16, "
                "float32 or float64."
            )
        dtype = np.dtype("<u2" if self.type == "bfloat16" else self.type)
        if (n_bytes := math.prod(self.shape) * dtype.itemsize) > _MOST_BYTES:
            raise DataError(f"{self.title} is larger than the limit of {_MOST_BYTES // 10**6} MB.")
        with _reading(self._file, self._member) as stream:
            stream.seek(self._start)
            flat = np.frombuffer(stream.read(n_bytes), dtype)
            values = flat.reshape(self.sizes, order="F" if self._is_fortran else "C")
        if self.type == "bfloat16":
            # It is the upper half of a float32.
            return (values.astype("<u4") << 16).view("<f4")
        if dtype.kind == "S":
            return np.char.decode(values, errors="replace")
        return values.astype(np.float32) if self.type[1:] == "f2" else values


def tensors_in(source: FileSource) -> dict[str, Tensor] | None:
    """By name. None for a file of another kind, such as text or a workbook."""
    with _reading(file := rereadable(source)) as stream:
        start = stream.read(32)
        stream.seek(0)
        if start.startswith(_NPY):
            return {"": _of_npy(stream, file)}
        if start[8:9] == b"{" and start[4:8] == bytes(4):
            return _of_safetensors(stream, file)
        if start.startswith(b"PK\3\4"):
            return _of_zip(zipfile.ZipFile(stream), file)
    for pattern, message in _OTHER_FORMATS.items():
        if re.match(pattern, start):
            raise DataError(message)
    return None


def is_file(given: object) -> bool:
    return isinstance(given, str | bytes | os.PathLike) or hasattr(given, "read")


def rereadable(source: FileSource) -> Path | bytes:
    """An open file or a pipe can be read only once. A network may be too large to read whole."""
    if isinstance(source, str | os.PathLike) and (path := Path(source).expanduser()).is_file():
        return path
    return opened(source).content


@contextmanager
def _reading(file: Path | bytes, member: str = "") -> Iterator[IO[bytes]]:
    try:
        with (
            file.open("rb") if isinstance(file, Path) else io.BytesIO(file) as whole,
            zipfile.ZipFile(whole).open(member) if member else whole as stream,
        ):
            yield stream
    except DataError:
        raise
    except PermissionError as error:
        raise DataError(f"Cannot read {quoted(error.filename)}: {error.strerror}.") from error
    except (*DAMAGE, TypeError, LookupError, OverflowError, SyntaxError, TokenError) as error:
        raise DataError("This file of arrays is damaged or cut short.") from error


def _of_npy(stream: IO[bytes], file: Path | bytes, member: str = "") -> Tensor:
    formats = np.lib.format
    # The header states its own length, which NumPy would read before it checks it.
    head = io.BytesIO(stream.read(12_000))
    is_first = formats.read_magic(head) == (1, 0)
    read_header = formats.read_array_header_1_0 if is_first else formats.read_array_header_2_0
    shape, is_fortran, dtype = read_header(head)
    if min(shape, default=0) < 0:
        raise ValueError
    kind = "|O" if dtype.hasobject else dtype.str
    return Tensor(member.removesuffix(".npy"), shape, kind, file, head.tell(), member, is_fortran)


def _of_zip(archive: zipfile.ZipFile, file: Path | bytes) -> dict[str, Tensor] | None:
    members = [name for name in archive.namelist() if name.endswith(".npy")]
    if not members:
        if any(name.endswith(".pkl") for name in archive.namelist()):
            raise DataError(_PICKLED)
        if any(name.endswith(".h5") for name in archive.namelist()):
            raise DataError(f"This is a Keras archive. {_INSTEAD}")
        return None
    _require_count(len(members))
    tensors = (_of_npy(archive.open(member), file, member) for member in members)
    return {one.name: one for one in tensors}


def _of_safetensors(stream: IO[bytes], file: Path | bytes) -> dict[str, Tensor]:
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    if (length := int.from_bytes(stream.read(8), "little")) > min(_LONGEST_HEADER, size):
        raise ValueError
    header = json.loads(stream.read(length))
    header.pop("__metadata__", None)
    _require_count(len(header))
    found = {}
    for name, entry in header.items():
        shape, (first, end) = tuple(entry["shape"]), entry["data_offsets"]
        kind = _SAFETENSORS_TYPES.get(entry["dtype"], str(entry["dtype"]))
        if not all(type(number) is int and number >= 0 for number in (*shape, first, end)):
            raise ValueError
        if entry["dtype"] in _SAFETENSORS_TYPES:
            width = 2 if kind == "bfloat16" else np.dtype(kind).itemsize
            if end - first != width * math.prod(shape) or 8 + length + end > size:
                raise ValueError
        found[name] = Tensor(name, shape, kind, file, 8 + length + first)
    return found


def _require_count(count: int) -> None:
    if count > _MOST_TENSORS:
        raise DataError(f"This file has more than the limit of {_MOST_TENSORS:,} tensors.")
