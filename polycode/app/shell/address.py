"""Keeps each page and its address in step, so that a link, a reload, Back and Forward restore it.

A page reads `arrival()` as it starts, and calls `show_in_url` once it knows what it shows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from polycode.app.host.component import add_messenger
from polycode.names import slug

Link = dict[str, str]


@dataclass
class _Addresses:
    """`links` has each page's last link, and `bound` what this run's widgets add to it.

    A click can cut a run short. The widgets that have `followed` an arrival are then the visitor's.
    `came_to` is what the page showed at its last arrival, for as long as that has not changed.
    """

    page: str = ""
    visit: float | None = None
    arrival: Link | None = None
    followed: set[str] = field(default_factory=set)
    shown: Link = field(default_factory=dict)
    came_to: Link | None = None
    is_redirected: bool = False
    bound: Link = field(default_factory=dict)
    links: dict[str, Link] = field(default_factory=dict)


def _addresses() -> _Addresses:
    return st.session_state.setdefault("addresses", _Addresses())


def enter(page: str) -> None:
    addresses, visit = _addresses(), add_messenger(page)
    if page != addresses.page:
        addresses.arrival, addresses.followed = st.query_params.to_dict(), set()
    elif visit and visit["id"] != addresses.visit:
        addresses.arrival = dict(parse_qsl(visit["query"].removeprefix("?")))
        addresses.followed = set()
    addresses.page, addresses.visit, addresses.bound = page, visit["id"] if visit else None, {}


def expect_arrival() -> None:
    """The next run follows its address, even if it is of this same page."""
    _addresses().page = ""


def arrival() -> Link | None:
    """The parameters of the address, if the visitor has just come to it."""
    return _addresses().arrival


def last_link(page: str) -> Link:
    return _addresses().links.get(page, {})


def is_first_visit() -> bool:
    """Whether this tab has yet to show the present page."""
    return _addresses().page not in _addresses().links


def is_as_arrived() -> bool:
    """Whether the visitor has changed nothing since they came to an address. Ask it late."""
    return _addresses().came_to is not None


def is_new_tab() -> bool:
    """Whether it has yet to show any page."""
    return not _addresses().links


def redirect(link: Link) -> None:
    """Treat the visitor as having arrived at this address. Call it before any linked widget."""
    addresses = _addresses()
    addresses.arrival, addresses.followed, addresses.is_redirected = link, set(), True


def set_link(page: str, link: Link) -> None:
    """For a change to another page's state, which the way back to that page must not undo."""
    _addresses().links[page] = link


def drop_links(is_gone: Callable[[Link], bool]) -> None:
    addresses = _addresses()
    addresses.links = {page: link for page, link in addresses.links.items() if not is_gone(link)}


def linked(
    name: str, key: str, choices: Iterable[Any] | Mapping[str, Any], usual: Any, unknown: str = ""
) -> dict[str, Any]:
    """Tie a widget to a parameter, and return the arguments that the widget needs for that.

    A mapping gives each choice its spelling. `unknown` is said of a value that is not among them.
    """
    addresses = _addresses()
    spelled = choices if isinstance(choices, Mapping) else {str(one): one for one in choices}
    if (link := addresses.arrival) is not None and key not in addresses.followed:
        if name in link and link[name] not in spelled:
            st.toast(unknown or f"Part of this link was ignored: “{name}” cannot have that value.")
        st.session_state[key] = spelled.get(link.get(name, ""), usual)
        addresses.followed.add(key)
    if (value := st.session_state.get(key, usual)) != usual and value in spelled.values():
        addresses.bound[name] = next(text for text, one in spelled.items() if one == value)
    return kept(key)


def linked_number(
    name: str, key: str, low: float, high: float, usual: float | None
) -> dict[str, Any]:
    """Like `linked`, for any number in a range, of the type of `low`."""
    texts = [(arrival() or {}).get(name, ""), st.session_state.get(key, "")]
    numbers = {}
    for text in texts:
        with suppress(TypeError, ValueError):
            if low <= (number := type(low)(text)) <= high:
                numbers[str(text)] = number
    return linked(name, key, numbers, usual)


def linked_set(name: str, key: str, choices: Sequence[str], usual: list[str]) -> dict[str, Any]:
    """Like `linked`, for a widget that takes any number of the choices."""
    slugs = {slug(choice): choice for choice in choices}
    held = st.session_state.get(key, usual)
    texts = [(arrival() or {}).get(name, "?"), "_".join(s for s in slugs if slugs[s] in held)]
    sets = {
        text: [slugs[one] for one in text.split("_") if one]
        for text in texts
        if {*text.split("_")} <= {"", *slugs}
    }
    if key in st.session_state:
        st.session_state[key] = sets[texts[1]]
    return linked(name, key, sets, [choice for choice in choices if choice in usual])


def kept(key: str) -> dict[str, Any]:
    """The arguments with which a widget outlasts a change of page."""
    return {"key": key, "persist_state": "session"}


def write_address(link: Link, everywhere: Link) -> None:
    """An address that was arrived at is left alone: a rewrite would cut off the way forward."""
    addresses = _addresses()
    addresses.links[addresses.page] = link | addresses.bound
    whole = link | addresses.bound | everywhere
    if addresses.arrival is not None:
        addresses.came_to = whole if link.items() <= addresses.arrival.items() else None
    elif whole != addresses.came_to:
        addresses.came_to = None
    if addresses.is_redirected or (addresses.arrival is None and whole != addresses.shown):
        st.query_params.from_dict(whole)
    addresses.shown, addresses.arrival, addresses.is_redirected = whole, None, False
