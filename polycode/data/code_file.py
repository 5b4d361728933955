"""A code from any file: text, or the last layer among a network's tensors."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polycode.arrays import Floats
from polycode.checks import listed
from polycode.data.code_table import MAX_LENGTH, MAX_WORDS, NamedCode, read_text_code, require_size
from polycode.data.errors import DataError
from polycode.data.name_list import names_in_order
from polycode.data.reading.encoding import as_utf8
from polycode.data.reading.files import FileSource, opened
from polycode.data.tensors import Tensor, is_file, rereadable, tensors_in
from polycode.names import in_natural_order, quoted

_LAST_LAYER = re.compile(
    r"(?i)(^|[\W_])(fc|heads?|classifier|classification|logits?|predictions?|scores?|output|out|"
    r"final|last|code|codebook|words|prototypes|coef)([\W_]|$)"
)
_INNER_LAYER = re.compile(
    r"(?i)embed|att(n|ention)|query|qkv|mlp|ffn|intermediate|pooler|pre_|downsample|norm|aux|token|"
    r"(^|[\W_])(blocks?|stages?|encoder|features|se|x|rows)([\W_\d]|$)"
)
_WEIGHTS = re.compile(r"(?i)(weights?|kernel|coefs?|(?<![a-z])w)(?=[\d_:]*$)")
_NAMES = re.compile(r"(?i)(class(es)?|names|(class|label|target)_?names|categories)_?")


@dataclass(frozen=True, eq=False)
class OpenedCode:
    """The `notes` say what was chosen. `tensor` is empty if the file has just the one table."""

    code: NamedCode
    tensor: str = ""
    is_on_side: bool = False
    notes: tuple[str, ...] = ()


def read_code(source: FileSource, **choices: Any) -> NamedCode:
    """The choices are those of `CodeFile.open`."""
    return CodeFile(source).open(**choices).code


class CodeFile:
    """Only the headers of its tensors are read at first."""

    def __init__(self, source: FileSource | NamedCode) -> None:
        self._source = source if isinstance(source, NamedCode) else rereadable(source)
        tensors = None if isinstance(self._source, NamedCode) else tensors_in(self._source)
        self.tensors, self._is_table = tensors or {}, tensors is None

    def layers(self, n_classes: int | None = None) -> list[Tensor]:
        """The tensors that could be a code, the likeliest first. Of equals, that is the last."""
        names = [*self.tensors]
        # An archive keeps the order of the layers. Safetensors sorts them by name, as text.
        names = in_natural_order(names) if names == sorted(names) else names
        in_order = (self.tensors[name] for name in names)
        tables = [one for one in in_order if len(one.sizes) == 2 and not one.is_text]
        n_classes = n_classes or len(self._own_names() or ()) or None

        def merit(one: Tensor) -> tuple[float, ...]:
            fits = min(one.sizes) in range(2, MAX_WORDS + 1) and max(one.sizes) <= MAX_LENGTH
            named = bool(_LAST_LAYER.search(one.name)) - 2 * bool(_INNER_LAYER.search(one.name))
            is_layer = bool(_WEIGHTS.search(one.name)) or self._bias_of(one) is not None
            return n_classes in one.sizes, named, is_layer, fits

        return sorted(tables, key=merit)[::-1]

    def open(
        self,
        *,
        tensor: str | None = None,
        names: Any = None,
        bias: Any = None,
        on_side: bool | None = None,
    ) -> OpenedCode:
        """Whatever is not given is worked out.

        `names` is a list or its file. `bias` is numbers, their file, a tensor's name, or False for
        none. A code that is `on_side` has a word in each column.
        """
        names = self._own_names() if names is None else names_in_order(names)
        given = None if bias is None or bias is False else self._given_bias(bias)
        lists = {"names": names, "numbers in the bias": given}
        counts = {what: len(values) for what, values in lists.items() if values is not None}
        if not self._is_table:
            found = self._of_tensor(tensor, [*counts.values()], on_side, with_bias=bias is None)
        elif tensor is None:
            found = self._of_table({*counts.values()}, on_side)
        else:
            raise DataError("A tensor was named, but this file is text or a workbook.")
        code = found.code
        for what, count in counts.items():
            if count != len(code.words):
                raise DataError(
                    f"There are {count:,} {what}, but the code has {len(code.words):,} words "
                    f"of length {code.words.shape[1]:,}."
                )
        offsets = code.bias if bias is None else given
        return replace(found, code=replace(code, names=tuple(names or code.names), bias=offsets))

    def _of_table(self, counts: set[int], on_side: bool | None) -> OpenedCode:
        source = self._source
        code = source if isinstance(source, NamedCode) else read_text_code(opened(source).content)
        if on_side is None:
            on_side = counts == {code.words.shape[1]} != {len(code.words)}
        if not on_side:
            return OpenedCode(code)
        turned = replace(NamedCode.lettered(code.words.T), distance=code.distance)
        return OpenedCode(turned, "", True, ("Each column was taken as a word.",))

    def _of_tensor(
        self, name: str | None, counts: list[int], on_side: bool | None, *, with_bias: bool
    ) -> OpenedCode:
        """`counts` are the lengths of the names and the bias that are known."""
        layers = self.layers(*counts[:1])
        layer, notes = self._chosen(name, layers), []
        if name is None and len(layers) > 1:
            notes.append(f"{layer.title} is the likeliest of its {len(layers):,} tables.")
        own_bias = self._bias_of(layer)
        if on_side is None:
            on_side, reason = _orientation(layer, [*counts, *(own_bias.sizes if own_bias else ())])
            notes += [reason] if reason else []
        k, length = layer.sizes[:: -1 if on_side else 1]
        require_size(k, length, layer.title)
        words = layer.read().astype(float)
        words = np.ascontiguousarray(words.T if on_side else words)
        code = NamedCode(tuple(map(str, range(k))), words)
        if with_bias and own_bias and own_bias.sizes == (k,):
            code = replace(code, bias=own_bias.read().astype(float))
            notes.append(f"Its bias is {own_bias.title}.")
        return OpenedCode(code, layer.name, on_side, tuple(notes))

    def _chosen(self, name: str | None, layers: list[Tensor]) -> Tensor:
        if name is None and layers:
            return layers[0]
        if name is None:
            for one in self.tensors.values():
                if one.type == "|O":
                    one.read()
            shapes = listed(f"{one.name} {one.shape}".strip() for one in self.tensors.values())
            raise DataError(
                f"A code is a table with a word in each row, but this file has {shapes or 'none'}."
            )
        found = self.tensors.get(name) or self.tensors.get(f"{name}.weight")
        if found is None or found not in layers:
            problem = f"has the shape {found.shape}" if found else "is not in this file"
            offered = listed(one.title for one in layers)
            raise DataError(
                f"The tensor {quoted(name)} {problem}. The tables in it are {offered or 'none'}."
            )
        return found

    def _bias_of(self, layer: Tensor) -> Tensor | None:
        twins = [
            _WEIGHTS.sub(word, layer.name)
            for word in ("bias", "biases", "b", "intercept", "intercepts")
        ]
        if not re.search(r"[./\d]", layer.name):
            twins += ["bias", "b", "intercept"]
        # np.savez(file, W, b) numbers its arrays.
        if number := re.fullmatch(r"arr_(\d+)", layer.name):
            twins.append(f"arr_{int(number[1]) + 1}")
        for twin in filter(None, map(self.tensors.get, twins)):
            is_numbers = not (twin.is_text or twin.is_whole or twin.type == "|O")
            if is_numbers and len(twin.sizes) == 1 and twin.sizes[0] in layer.sizes:
                return twin
        return None

    def _own_names(self) -> list[str] | None:
        for one in self.tensors.values():
            is_list = one.is_text and len(one.sizes) == 1 and 2 <= one.sizes[0] <= MAX_WORDS
            if is_list and _NAMES.fullmatch(one.name):
                return names_in_order(one.read().tolist())
        return None

    def _given_bias(self, bias: Any) -> Floats:
        if isinstance(bias, str) and bias in self.tensors:
            bias = _vector(self.tensors[bias])
        elif is_file(bias):
            bias = _bias_in(rereadable(bias))
        try:
            return np.array(bias, dtype=float).reshape(max(np.shape(bias), default=1))
        except (TypeError, ValueError) as error:
            raise DataError("A bias must be a list of numbers, one for each class.") from error


def _orientation(layer: Tensor, counts: list[int]) -> tuple[bool, str]:
    """Whether the words are its columns, and why, if that needs saying."""
    (rows, columns), on_side = layer.sizes, "It is stored on its side, so each column is a word."
    for count in counts:
        if rows != columns and count in layer.sizes:
            return count == columns, on_side if count == columns else ""
    # Keras and Flax keep a layer so, and PyTorch the other way.
    if re.search(r"(?i)kernel[\d_:]*$", layer.name):
        return True, on_side
    if layer.name.endswith("weight") or rows < columns:
        return False, ""
    return False, "Each row was taken as a word, though it could be each column."


def _vector(tensor: Tensor) -> Any:
    if max(tensor.sizes, default=0) > MAX_WORDS or sum(size > 1 for size in tensor.sizes) != 1:
        raise DataError(f"A bias has one number for each class. This has the shape {tensor.shape}.")
    return tensor.read()


def _bias_in(source: FileSource) -> Any:
    if (tensors := tensors_in(source)) is None:
        text = as_utf8(opened(source).content)[0].decode().replace("−", "-")
        cells = re.findall(r"[^\s,;\[\]]+", text[:1_000_000])
        return cells[1:] if cells and cells[0].strip('"').lower() == "bias" else cells
    named = [one for one in tensors.values() if "bias" in one.name] or [*tensors.values()]
    if len(named) != 1:
        raise DataError(f"A bias's own file must hold one array, and this holds {len(tensors):,}.")
    return _vector(named[0])
