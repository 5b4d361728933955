"""The WebSocket of one live view. `stage/web/core/channel.js` is its other end.

The browser asks, and the server answers. After a lost connection the browser repeats its open
request, and gets the answer that it missed. So each request is carried out exactly once.
"""

from __future__ import annotations

import json
import logging
import secrets
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

import anyio
from starlette.websockets import WebSocket, WebSocketDisconnect

from polycode.app.host.cookie import secret_in
from polycode.app.host.owner import is_owner

Answer = Callable[[Any], Any]

_CHANNELS: WeakValueDictionary[str, Channel] = WeakValueDictionary()
# A whole class can be waiting for one shared run, and must not hold up anybody else.
_THREADS = anyio.CapacityLimiter(100)


class Channel:
    """It lasts as long as its tab holds it. Only the visitor with that `secret` can connect.

    `n_reruns` counts how often its page has been asked to run again.
    """

    answer: Answer

    def __init__(self, secret: str, n_reruns: Callable[[], int], *, is_owners: bool) -> None:
        self.id, self.secret, self._n_reruns = secrets.token_urlsafe(16), secret, n_reruns
        self.is_owners = is_owners
        self._lock = threading.Lock()
        self._recent_ids: deque[str] = deque(maxlen=50)
        self._last_response, self._has_failed = "", False
        _CHANNELS[self.id] = self

    def close(self) -> None:
        """Refuse further requests, even if something still holds it, such as an answer in hand."""
        _CHANNELS.pop(self.id, None)

    def respond(self, text: str) -> str:
        message = json.loads(text)
        with self._lock:
            if message["id"] not in self._recent_ids:
                self._recent_ids.append(message["id"])
                self._last_response = self._response(message)
            # An older one was held up on a connection that the browser has since given up.
            return self._last_response if message["id"] == self._recent_ids[-1] else "{}"

    def _response(self, message: dict[str, Any]) -> str:
        before = self._n_reruns()
        try:
            reply = self.answer(message["request"])
            self._has_failed = False
            return json.dumps({"reply": reply, "rerun": self._n_reruns() > before})
        except Exception:
            logging.getLogger(__name__).exception("A request failed.")
            error = "Something went wrong in polycode itself. The server's log has details."
            # It may have changed something. But each run prompts a request, which may fail again.
            is_new, self._has_failed = not self._has_failed, True
            return json.dumps({"error": error, "rerun": is_new})


async def converse(socket: WebSocket) -> None:
    """It holds the channel only while it answers, so that a forgotten tab takes no more edits."""
    name = socket.path_params["channel"]
    with suppress(WebSocketDisconnect):
        if await _may_use(name, socket):
            await socket.accept()
            while response := await _response_to(await socket.receive_text(), name):
                await socket.send_text(response)
        await socket.close()


async def _may_use(name: str, socket: WebSocket) -> bool:
    if (channel := _CHANNELS.get(name)) is None:
        return False
    if secrets.compare_digest(channel.secret, secret_in(socket.cookies)):
        return True
    # The owner may have cleared their cookies while the tab was open.
    return channel.is_owners and await is_owner(socket)


async def _response_to(text: str, name: str) -> str:
    if (channel := _CHANNELS.get(name)) is None:
        return ""
    # On the event loop, a solver would stop every other visitor's page.
    return await anyio.to_thread.run_sync(channel.respond, text, limiter=_THREADS)
