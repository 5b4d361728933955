"""The cookie by which the server knows a visitor. No script can read it."""

from __future__ import annotations

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "polycode-visitor-2"
# Saved work from release 0.1 is found by this one. A link from another site arrives without it,
# so a new secret under the same name would have replaced it.
_FIRST_COOKIE = "polycode-visitor"
# Browsers allow no more.
_SECONDS = 400 * 86400


def secret_in(cookies: Mapping[str, str]) -> str:
    """Or nothing, if they hold none that we could have made."""
    held = (cookies.get(name, "") for name in (_FIRST_COOKIE, COOKIE))
    return next((secret for secret in held if re.fullmatch("[0-9a-f]{32}", secret)), "")


def new_secret() -> str:
    return secrets.token_hex(16)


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
                if is_page or "text/html" in request.headers.get("accept", ""):
                    for cookie in _cookies_for(request):
                        headers.append("set-cookie", cookie)
            await send(message)

        await self._app(scope, receive, send_with_cookie)


def _cookies_for(request: HTTPConnection) -> list[str]:
    scheme = request.headers.get("x-forwarded-proto", request.url.scheme)
    # With Strict, a link from another site would arrive as a new visitor, and replace the secret.
    rules = "Path=/; HttpOnly; SameSite=Lax" + ("; Secure" if scheme == "https" else "")
    secret = secret_in(request.cookies) or new_secret()
    cookies = [f"{COOKIE}={secret}; Max-Age={_SECONDS}; {rules}"]
    if _FIRST_COOKIE in request.cookies:
        cookies.append(f"{_FIRST_COOKIE}=; Max-Age=0; {rules}")
    return cookies
