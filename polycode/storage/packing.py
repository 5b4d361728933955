"""Arrays and plain values as JSON with one block of bytes beside it, and back."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_DTYPES = ("<f8", "<f4", "<i8", "<i4")


class Packer:
    """Each array is stored once, however many parts of a model share it."""

    def __init__(self) -> None:
        self.block = bytearray()
        # The arrays are held too, so that no other can take over an id.
        self._packed: dict[int, tuple[NDArray[Any], dict[str, Any]]] = {}

    def array(self, array: NDArray[Any]) -> dict[str, Any]:
        if id(array) not in self._packed:
            dtype = array.dtype.newbyteorder("<").str
            dtype = dtype if dtype in _DTYPES else "<f8" if array.dtype.kind == "f" else "<i8"
            # BLAS rounds differently for the two orders, and predictions must be identical.
            order: Any = "F" if np.isfortran(array) else "C"
            entry = {"at": len(self.block), "dtype": dtype, "shape": array.shape, "order": order}
            self.block += array.astype(dtype).tobytes(order)
            self._packed[id(array)] = array, entry
        return self._packed[id(array)][1]


class Unpacker:
    def __init__(self, block: bytes) -> None:
        self._block = block
        self._unpacked: dict[str, NDArray[Any]] = {}
        self._room = len(block)

    def array(self, entry: dict[str, Any]) -> NDArray[Any]:
        if (key := repr(entry)) not in self._unpacked:
            shape = entry["shape"]
            if entry["dtype"] not in _DTYPES or not all(0 <= size <= 2**31 for size in shape):
                raise ValueError("An array has an unknown type or an impossible shape.")
            flat = np.frombuffer(self._block, entry["dtype"], math.prod(shape), entry["at"])
            self._room -= flat.nbytes
            if self._room < 0:
                raise ValueError("Its arrays overlap.")
            self._unpacked[key] = flat.reshape(shape, order=entry["order"]).copy("K")
        return self._unpacked[key]


def plain(value: Any) -> Any:
    """A setting or a name as strict JSON. Whatever JSON lacks becomes {"kind": content}."""
    if isinstance(value, np.ndarray):
        items = (value.astype(np.int64) if value.dtype.kind in "mM" else value).ravel().tolist()
        return {"array": [value.dtype.str, value.shape, plain(items)]}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": repr(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [plain(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[plain(key), plain(item)] for key, item in value.items()]}
    raise TypeError(f"a value of type {type(value).__name__}")


def from_plain(value: Any) -> Any:
    if isinstance(value, list):
        return [from_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "float":
        return float(content)
    if kind == "tuple":
        return tuple(from_plain(content))
    if kind == "dict":
        return dict(from_plain(content))
    name, shape, items = content
    dtype = np.dtype(name)
    if kind != "array" or dtype.kind not in "biufUSOmM" or dtype.itemsize * len(items) > 1 << 28:
        raise ValueError("A value is of an unknown kind.")
    return np.fromiter(map(from_plain, items), dtype, len(items)).reshape(shape)
