"""A code of the user's own: opening its file, correcting how it was read, and keeping it.

Each change makes a new saved code, so that Back undoes it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any

import streamlit as st

from polycode.app.host.held_values import showing
from polycode.app.shell.address import arrival, follow_arrival, kept, linked
from polycode.app.shell.text import plain
from polycode.app.shell.uploads import empty_upload, new_upload
from polycode.app.shell.visitor import visitors_work
from polycode.data.code_file import CodeFile, read_code
from polycode.data.code_table import MAX_LENGTH, MAX_WORDS, NamedCode
from polycode.data.embedded_rows import EmbeddedRows, holds_rows, read_embedded_rows
from polycode.data.errors import DataError
from polycode.datasets.network import LETTER_NETWORK
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.names import quoted
from polycode.scenes.settings import SETTINGS
from polycode.storage.saved_code import SavedCode
from polycode.storage.work_folder import MATRICES, digest

GONE = "The code that this address names is not here. A link never carries your own code or fit."
_MOST_REMEMBERED, _MOST_BYTES, _MOST_OFFERED = 20, 300e6, 200
_EXAMPLE = "+ + + + +\n+ - - - +\n- + - - -\n- - + + -"


@dataclass(frozen=True, eq=False)
class CodeSource:
    """A file, and what the user has said about it. Only the tab has this, not the saved work."""

    title: str
    source: bytes | NamedCode
    choices: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class HeldCode:
    """A saved code, with its file and how that was read. It is measured just once."""

    saved: SavedCode
    origin: CodeSource
    tensors: dict[str, str] = field(default_factory=dict)
    tensor: str = ""
    is_on_side: bool = False

    @classmethod
    def of(cls, saved: SavedCode) -> HeldCode:
        return cls(saved, CodeSource(saved.title, saved.code))

    @classmethod
    def opened(cls, origin: CodeSource) -> HeldCode:
        found = (file := CodeFile(origin.source)).open(**origin.choices)
        notes, rows = found.notes, None
        if isinstance(origin.source, bytes) and holds_rows(file.tensors, found.code):
            try:
                rows = read_embedded_rows([origin.source], found.code)
            except DataError as error:
                notes += (f"Its rows were left out. {error}",)
        saved = SavedCode(found.code, origin.title, notes, rows)
        return cls(saved, origin, _offered(file), found.tensor, found.is_on_side)

    @cached_property
    def inspected(self) -> InspectedCode:
        return replace(InspectedCode.bare(self.saved.code), rows=self.saved.rows)


def _offered(file: CodeFile) -> dict[str, str]:
    layers = file.layers()[:_MOST_OFFERED]
    return {one.name: f"{one.name} ({one.sizes[0]:,} × {one.sizes[1]:,})" for one in layers}


@cache
def letter_network() -> InspectedCode:
    return HeldCode.opened(CodeSource("", LETTER_NETWORK.read_bytes())).inspected


def _held_codes() -> dict[str, HeldCode]:
    """By the names that the address has for them."""
    if not (codes := st.session_state.setdefault("matrices", {})):
        codes["example"] = HeldCode.of(SavedCode(read_code(_EXAMPLE.encode())))
    for parameter, name in (arrival() or {}).items():
        is_wanted = parameter.endswith("matrix") and name not in codes
        if is_wanted and (saved := visitors_work().get("matrix", name, SavedCode.unpacked)):
            codes[name] = HeldCode.of(saved)
    return codes


class OwnCode:
    """The page's first code, or with the `prefix` "other", the one that it is set against.

    `on_open` is called once a file or a typed matrix has been accepted.
    """

    def __init__(self, prefix: str = "code", on_open: Callable[[], None] = lambda: None) -> None:
        self._on_open = on_open
        self._key, self._refused = f"{prefix}-matrix", f"{prefix}-matrix-refused"
        self._parameter = "matrix" if prefix == "code" else f"{prefix}_matrix"

    @property
    def held(self) -> HeldCode:
        codes = _held_codes()
        return codes.get(st.session_state.get(self._key, ""), codes["example"])

    def keep(self, held: HeldCode) -> None:
        codes, state = _held_codes(), st.session_state
        content, blobs = held.saved.packed()
        name = state[self._key] = digest(str(content), *blobs.values())[:10]
        codes.pop(name, None)
        codes[name] = held
        visitors_work().put(MATRICES, "matrix", name, content, blobs)
        visitors_work().groups_in_use.add(MATRICES)
        on_show = {"example", state.get("code-matrix"), state.get("other-matrix")}
        for old in [one for one in codes if one not in on_show]:
            sources = {id(one.origin.source): one.origin.source for one in codes.values()}.values()
            size = sum(one.saved.n_bytes for one in codes.values())
            size += sum(len(one) for one in sources if isinstance(one, bytes))
            if len(codes) > _MOST_REMEMBERED or size > _MOST_BYTES:
                del codes[old]

    def add_rows(self, rows: EmbeddedRows) -> None:
        self.keep(replace(self.held, saved=replace(self.held.saved, rows=rows)))

    def edit(self, code: NamedCode) -> None:
        """It keeps its title and its rows, but no longer goes back to its file."""
        self.keep(HeldCode.of(replace(self.held.saved, code=code)))

    def upload(self) -> None:
        help = (
            "Give a network's weights as safetensors or .npz, or one table as .npy, CSV or xlsx. "
            f"A code can have {MAX_WORDS:,} words of length {MAX_LENGTH:,}."
        )
        file = new_upload("Open your own layer or matrix", f"{self._key}-file", help)
        if file:
            for part in ("names", "bias"):
                empty_upload(f"{self._key}-{part}")
            for part in ("embeddings", "labels"):
                empty_upload(f"code-{part}")
                st.session_state.pop(f"code-{part}-given", None)
            self._open(CodeSource(*file))

    def show_any_refusal(self) -> None:
        if self._refused in st.session_state:
            self._reading()

    def follow(self) -> None:
        """Keep the code on show in step with the address."""
        linked(self._parameter, self._key, list(_held_codes()), "example", GONE)
        follow_arrival(self._refused, lambda _: self._forget_upload())

    def controls(self) -> InspectedCode:
        self.follow()
        about = st.container()
        self._typing()
        self._additions()
        with about:
            self._reading()
        self._score()
        # The controls above may have changed the code, and the address must follow.
        self.follow()
        return self.held.inspected

    def _forget_upload(self) -> None:
        st.session_state.pop(self._refused, None)
        empty_upload(f"{self._key}-file")

    def _open(self, origin: CodeSource) -> None:
        """A file that is refused stays at hand, since another choice may open it."""
        try:
            held, old = HeldCode.opened(origin), self.held
        except DataError as error:
            st.session_state[self._refused] = origin, str(error)
            return
        st.session_state.pop(self._refused, None)
        is_same = origin.source is old.origin.source and held.tensor == old.tensor
        self.keep(held)
        self._on_open()
        if is_same and old.saved.rows and held.is_on_side == old.is_on_side and not held.saved.rows:
            self.add_rows(old.saved.rows)

    def _origin(self) -> tuple[CodeSource, str]:
        """The file that the controls are about, and why it was refused if it was."""
        return st.session_state.get(self._refused) or (self.held.origin, "")

    def _choose(self, **choices: Any) -> None:
        origin = self._origin()[0]
        self._open(replace(origin, choices=origin.choices | choices))

    def _typing(self) -> None:
        with st.expander("Or type a matrix", expanded=not self.held.saved.title):
            text = st.text_area(
                "Type a matrix",
                _EXAMPLE,
                height=120,
                help="Write each word on a line, perhaps after its name. Use numbers, or the signs "
                "+ and − and 0.",
                **kept(f"{self._key}-text"),
            )
            if st.button("Use this matrix", key=f"{self._key}-use", width="stretch"):
                empty_upload(f"{self._key}-file")
                self._open(CodeSource("", text.replace("−", "-").encode(errors="replace")))

    def _additions(self) -> None:
        helps = {
            "names": "Give a name on each line, in the order of the words, or a model's "
            "config.json.",
            "bias": "Give one number for each class, as text or .npy. A layer's own bias is found "
            "without this.",
        }
        with st.expander("Add names or a bias"):
            for part, help in helps.items():
                label, forget = f"The classes' {part}", partial(self._choose, **{part: None})
                if file := new_upload(label, f"{self._key}-{part}", help, on_remove=forget):
                    self._choose(**{part: file[1]})

    def _reading(self) -> None:
        held, (origin, refusal) = self.held, self._origin()
        tensors, tensor, is_on_side = held.tensors, held.tensor, held.is_on_side
        if refusal:
            st.error(f"{plain(refusal)} The code on show has not changed.")
            try:
                tensors = _offered(CodeFile(origin.source))
            except DataError:
                return
            tensor = origin.choices.get("tensor") or next(iter(tensors), "")
            is_on_side = bool(origin.choices.get("on_side"))
        elif held.saved.title:
            told = [f"This is from {quoted(origin.title)}.", *held.saved.notes]
            st.caption(plain(" ".join(told)))
        if len(tensors) > 1:
            tensors = {tensor: tensor} | tensors if tensor not in tensors else tensors
            key = f"{self._key}-tensor"
            st.selectbox(
                "Tensor",
                [*tensors],
                format_func=tensors.__getitem__,
                help="These are the file's tables. The likeliest to be a last layer come first.",
                **showing(key, tensor, lambda one: self._choose(tensor=one, on_side=None)),
            )
        st.toggle(
            "The words are its columns",
            help="PyTorch keeps a word in each row of a layer, and Keras one in each column.",
            **showing(f"{self._key}-side", is_on_side, lambda is_on: self._choose(on_side=is_on)),
        )

    def _score(self) -> None:
        code, setting, key = self.held.saved.code, SETTINGS["distance"], f"{self._key}-score"
        assert isinstance(setting.allowed, dict)
        st.selectbox(
            setting.label,
            list(setting.allowed),
            format_func=setting.allowed.__getitem__,
            help=setting.help,
            # A bias goes with dot scores.
            disabled=code.bias is not None,
            **showing(key, code.distance, lambda one: self.edit(replace(code, distance=one))),
        )
