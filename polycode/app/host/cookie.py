"""The cookie by which the server tells browsers apart. No script can read it."""

from __future__ import annotations

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Each new cookie adds an ending of its own to this name, so that it never replaces another. Two
# first tabs each get one, and so does a form on another site, which arrives with none.
COOKIE = "polycode-visitor"
# Browsers allow no more.
_SECONDS = 400 * 86400


def secret_in(cookies: Mapping[str, str]) -> str:
    """That of the oldest, which browsers send first. Or nothing, if none can be ours."""
    return next(iter(_ours(cookies).values()), "")


def new_secret() -> str:
    return secrets.token_hex(16)


def lasting_cookie(request: HTTPConnection, name: str, value: str) -> str:
    """The header that sets it, or that deletes it if it has no value."""
    scheme = request.headers.get("x-forwarded-proto", request.url.scheme)
    # With Strict, a link from another site would arrive as a new visitor.
    rules = "Path=/; HttpOnly; SameSite=Lax" + ("; Secure" if scheme == "https" else "")
    return f"{name}={value}; Max-Age={_SECONDS if value else 0}; {rules}"


class VisitorCookie:
    """Sets or renews the cookie with each page, so that it is there before any socket opens."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers, request = MutableHeaders(scope=message), HTTPConnection(scope)
                is_page = headers.get("content-type", "").startswith("text/html")
                # A page that the browser has in its cache comes with no type.
                is_page |= "text/html" in request.headers.get("accept", "")
                # A tab asks this before it connects again, perhaps with its cookies cleared.
                is_back = scope["path"].endswith("/_stcore/health")
                if is_page or (is_back and not secret_in(request.cookies)):
                    for name, value in _cookies_for(request).items():
                        headers.append("set-cookie", lasting_cookie(request, name, value))
            await send(message)

        await self._app(scope, receive, send_with_cookie)


def _ours(cookies: Mapping[str, str]) -> dict[str, str]:
    # The name with no ending is release 0.1's, which is older than any other.
    return {
        name: secret
        for name, secret in sorted(cookies.items(), key=lambda cookie: cookie[0] != COOKIE)
        if re.fullmatch(f"{COOKIE}(-[0-9a-f]+)?", name) and re.fullmatch("[0-9a-f]{32}", secret)
    }


def _cookies_for(request: HTTPConnection) -> dict[str, str]:
    held = _ours(request.cookies)
    name = next(iter(held), f"{COOKIE}-{secrets.token_hex(4)}")
    return {name: held.pop(name, None) or new_secret(), **dict.fromkeys(held, "")}
