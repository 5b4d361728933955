"""Keeps each page and its address in step, so that a link, a reload, Back and Forward restore it.

A page follows its `arrival()` as it starts, and calls `show_in_url` once it knows what it shows.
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
class Addresses:
    """`links` has the last link of each page that this tab has shown. Widgets add to it in `bound`.

    A click can cut a run short. What has `followed` an arrival is then the visitor's, so it is kept
    with the state that it got, and `watched` for a change that the address must show.
    `came_to` is what the page showed at its last arrival, for as long as that has not changed.
    """

    page: str = ""
    visit: float | None = None
    arrival: Link | None = None
    followed: dict[str, object] = field(default_factory=dict)
    watched: dict[str, Callable[[], object]] = field(default_factory=dict)
    shown: Link = field(default_factory=dict)
    came_to: Link | None = None
    must_write: bool = False
    bound: Link = field(default_factory=dict)
    links: dict[str, Link] = field(default_factory=dict)

    def enter(self, page: str) -> None:
        visit = add_messenger(page)
        if page != self.page:
            self.arrival, self.followed = st.query_params.to_dict(), {}
        elif visit and visit["id"] != self.visit:
            self.arrival, self.followed = dict(parse_qsl(visit["query"].removeprefix("?"))), {}
            self.must_write = visit.get("isOverwritten", False)
        self.page, self.visit = page, visit["id"] if visit else None
        self.bound, self.watched = {}, {}

    def write(self, link: Link, everywhere: Link) -> None:
        """An address that was arrived at is left alone: a rewrite would cut off the way forward."""
        self.links[self.page] = link | self.bound
        whole = link | self.bound | everywhere
        if self.arrival is not None:
            self.came_to = whole if link.items() <= self.arrival.items() else None
        elif whole != self.came_to:
            self.came_to = None
        has_acted = any(state() != self.followed.get(key) for key, state in self.watched.items())
        if self.must_write or has_acted or (self.arrival is None and whole != self.shown):
            st.query_params.from_dict(whole)
        self.shown, self.arrival, self.must_write = whole, None, False


def addresses() -> Addresses:
    return st.session_state.setdefault("addresses", Addresses())


def arrival() -> Link | None:
    """The parameters of the address, if the visitor has just come to it."""
    return addresses().arrival


def follow_arrival(
    key: str, follow: Callable[[Link], object], state: Callable[[], object] = lambda: None
) -> None:
    """Follow an address just once. A second time would undo what the visitor did meanwhile.

    `state` gives the part of the result that the address shows.
    """
    own = addresses()
    if own.arrival is None:
        return
    if key in own.followed:
        own.watched[key] = state
    else:
        follow(own.arrival)
        own.followed[key] = state()


def redirect(link: Link) -> None:
    """Treat the visitor as having arrived at this address. Call it before any linked widget."""
    own = addresses()
    own.arrival, own.followed, own.must_write = link, {}, True


def last_link(page: str) -> Link:
    return addresses().links.get(page, {})


def set_link(page: str, link: Link) -> None:
    """For a change to another page's state, which the way back to that page must not undo."""
    addresses().links[page] = link


def linked(
    name: str, key: str, choices: Iterable[Any] | Mapping[str, Any], usual: Any, unknown: str = ""
) -> dict[str, Any]:
    """Tie a widget to a parameter, and return the arguments that the widget needs for that.

    A mapping gives each choice its spelling. `unknown` is said of a value that is not among them.
    """
    own = addresses()
    spelled = choices if isinstance(choices, Mapping) else {str(one): one for one in choices}

    def follow(link: Link) -> None:
        if name in link and link[name] not in spelled:
            st.toast(unknown or f"Part of this link was ignored: “{name}” cannot have that value.")
        st.session_state[key] = spelled.get(link.get(name, ""), usual)

    follow_arrival(key, follow, lambda: st.session_state.get(key, usual))
    if (value := st.session_state.get(key, usual)) != usual and value in spelled.values():
        own.bound[name] = next(text for text, one in spelled.items() if one == value)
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
