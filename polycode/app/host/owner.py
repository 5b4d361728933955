"""Tells the owner, who started the server, from everybody else who can reach it.

Coming from this computer proves nothing: so do other accounts, the visitors of a proxy or a tunnel,
and pages of other sites. The owner is a browser that their own account runs, or one with their key.
"""

from __future__ import annotations

import ipaddress
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import psutil
import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from polycode.app.host.cookie import lasting_cookie, new_secret, secret_in
from polycode.storage.atomic import write_atomically
from polycode.storage.work_folder import (
    OF_THE_OWNER,
    WorkFolder,
    data_folder,
    private_folder,
    serves_a_class,
)

_KEY_COOKIE = "polycode-owner"
# Streamlit shows a page only the headers of its socket. This value never leaves the process.
_MARK, _MARK_VALUE = "x-polycode-owner", new_secret()
# A program that is not listed might be passing on a stranger's connection, and so needs the key.
_BROWSERS = re.compile(
    r"chrom(e|ium)\b|headless_shell|msedge|microsoft edge|brave|\bopera\b|vivaldi|browser helper"
    r"|firefox|librewolf|waterfox|floorp|^zen(-bin|\.exe)?$|safari|webkit",
    re.IGNORECASE,
)


def key_path() -> Path:
    return data_folder() / OF_THE_OWNER.folder / "owner.key"


@cache
def owners_key() -> str:
    """It outlasts the server if it can be saved, so that a browser needs it only once."""
    with WorkFolder("", OF_THE_OWNER).locked():
        with suppress(OSError, ValueError):
            if re.fullmatch("[0-9a-f]{32}", key := key_path().read_text().strip()):
                return key
        key = new_secret()
        with suppress(OSError):
            private_folder(OF_THE_OWNER)
            write_atomically(key_path(), f"{key}\n".encode())
            key_path().chmod(0o600)
        return key


def is_marked_as_owners(headers: Mapping[str, str]) -> bool:
    return _is_same(headers.get(_MARK, ""), _MARK_VALUE)


async def is_owner(request: HTTPConnection) -> bool:
    if serves_a_class():
        return False
    if is_from_own_page(request) and _is_same(request.cookies.get(_KEY_COOKIE, ""), owners_key()):
        return True
    return _is_direct(request) and await anyio.to_thread.run_sync(_is_from_own_browser, request)


def is_from_own_page(request: HTTPConnection) -> bool:
    """A program that is no browser names no origin, and nor does the request for a page."""
    origin = request.headers.get("origin")
    return (
        origin is None
        or urlsplit(origin).netloc == request.headers.get("host")
        or origin in (one.rstrip("/") for one in st.get_option("server.corsAllowedOrigins"))
    )


class OwnerGate:
    """Marks the owner's sessions, and takes the key out of an address and into a cookie."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "websocket" and scope["path"].endswith("/_stcore/stream"):
            request = HTTPConnection(scope)
            # In a frame on another site, our page gets no cookie.
            if secret_in(request.cookies) and await is_owner(request):
                MutableHeaders(scope=scope)[_MARK] = _MARK_VALUE
        elif scope["type"] == "http" and not serves_a_class():
            request = HTTPConnection(scope)
            if _is_same(request.query_params.get("key", ""), owners_key()):
                app = await _welcome(request)
        await app(scope, receive, send)


async def _welcome(request: HTTPConnection) -> RedirectResponse:
    # A proxy may have removed the start of the path.
    response = RedirectResponse(f"./{request.url.path.rpartition('/')[2]}", 303)
    # A browser shows its cookies to every port of a host, so it gets this one only if it needs it.
    if not await is_owner(request):
        response.headers.append("set-cookie", lasting_cookie(request, _KEY_COOKIE, owners_key()))
    return response


def _is_direct(request: HTTPConnection) -> bool:
    """Whether a page of this computer's own name asks a server that only this computer reaches."""
    headers = request.headers
    host, origin = headers.get("host", ""), headers.get("origin")
    return (
        _is_loopback(st.get_option("server.address"))
        # Another site can have its own name lead to this computer.
        and _is_loopback(re.sub(r":\d+$", "", host).strip("[]"))
        and (origin is None or urlsplit(origin).netloc == host)
        # With this header, Uvicorn would report whichever address and port it names.
        and "x-forwarded-for" not in headers
    )


def _is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    return False


def _is_from_own_browser(request: HTTPConnection) -> bool:
    """Linux, macOS and Windows all tell an account which connections its own programs hold."""
    ends = tuple(request.client or ()), tuple(request.scope.get("server") or ())
    # Linux's list of connections can skip one while others open and close.
    for process in _own_browsers() * 2:
        with suppress(psutil.Error, OSError):
            if any((one.laddr, one.raddr) == ends for one in process.net_connections("tcp")):
                # Its number may have gone to another program since its name was read.
                return process.is_running()
    return False


def _own_browsers() -> list[psutil.Process]:
    """Asking one for its connections is slow, so those that do the networking come first."""
    is_networking = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            names = process.name(), Path(process.exe()).name
            is_browser = any(map(_BROWSERS.search, names))
            if is_browser and process.username() == psutil.Process().username():
                is_networking[process] = "network" in " ".join(process.cmdline()).lower()
    return sorted(is_networking, key=is_networking.__getitem__, reverse=True)


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
