"""What polycode adds to Streamlit's server: three routes, and checks of who is asking."""

from __future__ import annotations

import gzip
import hashlib
import sys
import webbrowser
from functools import cache

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from polycode.app.host.channel import Channel, converse
from polycode.app.host.cookie import VisitorCookie
from polycode.app.host.owner import OwnerGate, is_from_own_page, key_path, owners_key
from polycode.stage.bundle import bundle
from polycode.storage.work_folder import serves_a_class


def routes() -> list[BaseRoute]:
    return [
        Route(f"{_base_path()}_polycode/plotly.js", _send_plotly),
        Route(f"{_base_path()}_polycode/{{digest}}.js", _send_script),
        WebSocketRoute(f"{_base_path()}_polycode/{{channel}}", converse),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(_OwnPagesOnly), Middleware(OwnerGate), Middleware(VisitorCookie)]


def script_address() -> str:
    """From the page's own. Browsers keep the script for good, so its name follows its content."""
    return f"_polycode/{_script()[0]}.js"


def channel_address(channel: Channel) -> str:
    return f"_polycode/{channel.id}"


def open_browser() -> None:
    """Streamlit does this only for an app that has no routes of its own."""
    if not st.get_option("server.headless"):
        # Without the key, since other accounts can read a program's arguments.
        webbrowser.open(_own_address())


def print_private_link() -> None:
    """A log may be read by others, so only a terminal is shown the key."""
    if serves_a_class():
        return
    key = owners_key()
    way = f"{_own_address()}?key="
    way += key if sys.stdout.isatty() else f" followed by the text in {key_path()}"
    print(
        "\n  If a browser does not show your saved work, open this link in it, and share it with "
        f"nobody:\n  {way}",
        flush=True,
    )


def _own_address() -> str:
    named, bound = st.get_option("browser.serverAddress"), st.get_option("server.address")
    host = named if named != "localhost" or bound in (None, "0.0.0.0", "::") else bound
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}{_base_path()}"


def _base_path() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/" if base else "/"


@cache
def _script() -> tuple[str, bytes]:
    script = bundle("app.js").encode()
    return hashlib.sha256(script).hexdigest()[:12], script


def _send_script(request: Request) -> Response:
    digest, script = _script()
    if request.path_params["digest"] != digest:
        return Response(status_code=404)
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(script, headers=headers, media_type="text/javascript")


@cache
def _plotly() -> tuple[str, bytes]:
    from polycode.plot.script import plotly_module

    script = plotly_module().encode()
    return f'"{hashlib.sha256(script).hexdigest()[:12]}"', gzip.compress(script, 6)


def _send_plotly(request: Request) -> Response:
    """It is large, so a browser keeps it, and asks only whether it has changed."""
    tag, packed = _plotly()
    headers = {"Cache-Control": "no-cache", "ETag": tag, "Vary": "Accept-Encoding"}
    if tag in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(packed), headers=headers, media_type="text/javascript")
    headers["Content-Encoding"] = "gzip"
    return Response(packed, headers=headers, media_type="text/javascript")


class _OwnPagesOnly:
    """Refuses every socket, Streamlit's too, that a page of another origin opens.

    Streamlit would let in any other port of this computer. Before refusing a page, it would also
    ask a website for this computer's public address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = (
            scope["type"] == "websocket"
            and st.get_option("server.enableCORS")
            and not is_from_own_page(HTTPConnection(scope))
        )
        await (WebSocketClose() if is_refused else self._app)(scope, receive, send)
