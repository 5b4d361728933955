"""What polycode adds to Streamlit's server: two routes, a cookie, and a check of the origin."""

from __future__ import annotations

import hashlib
import webbrowser
from functools import cache
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from polycode.app.host.channel import Channel, converse
from polycode.app.host.cookie import VisitorCookie
from polycode.stage.bundle import bundle


def routes() -> list[BaseRoute]:
    return [
        Route(f"{_base_path()}_polycode/{{digest}}.js", _send_script),
        WebSocketRoute(f"{_base_path()}_polycode/{{channel}}", converse),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(_OwnPagesOnly), Middleware(VisitorCookie)]


def script_address() -> str:
    """From the page's own. Browsers keep the script for good, so its name follows its content."""
    return f"_polycode/{_script()[0]}.js"


def channel_address(channel: Channel) -> str:
    return f"_polycode/{channel.id}"


def open_browser() -> None:
    """Streamlit does this only for an app that has no routes of its own."""
    if st.get_option("server.headless"):
        return
    named, bound = st.get_option("browser.serverAddress"), st.get_option("server.address")
    host = named if named != "localhost" or bound in (None, "0.0.0.0", "::") else bound
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    webbrowser.open(f"{scheme}://{host}:{st.get_option('server.port')}{_base_path()}")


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


class _OwnPagesOnly:
    """Refuses every socket, Streamlit's too, that a page of another origin opens.

    Streamlit would let in any other port of this computer. Before refusing a page, it would also
    ask a website for this computer's public address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = scope["type"] == "websocket" and not _is_allowed(Headers(scope=scope))
        await (WebSocketClose() if is_refused else self._app)(scope, receive, send)


def _is_allowed(headers: Headers) -> bool:
    """A program that is no browser names no origin. It has no visitor's cookie either."""
    origin = headers.get("origin")
    return (
        origin is None
        or urlsplit(origin).netloc == headers.get("host")
        or origin in (one.rstrip("/") for one in st.get_option("server.corsAllowedOrigins"))
        or not st.get_option("server.enableCORS")
    )
