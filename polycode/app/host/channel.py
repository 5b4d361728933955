"""The WebSocket of one live view. `stage/web/core/channel.js` is its other end.

The browser asks, and the server answers. After a lost connection the browser repeats its open
request, and gets the answer that it missed. So each request is carried out exactly once.
"""

from __future__ import annotations

import json
import logging
import secrets
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import anyio
from starlette.websockets import WebSocket, WebSocketDisconnect

from polycode.app.host.cookie import secret_in

Answer = Callable[[Any], Any]

_CHANNELS: WeakValueDictionary[str, Channel] = WeakValueDictionary()
# A whole class can be waiting for one shared run, and must not hold up anybody else.
_THREADS = anyio.CapacityLimiter(100)


class Channel:
    """It lasts as long as its tab holds it. Only the visitor with that `secret` can connect.

    `n_reruns` counts how often its page has been asked to run again.
    """

    answer: Answer

    def __init__(self, secret: str, n_reruns: Callable[[], int]) -> None:
        self.id, self.secret, self._n_reruns = secrets.token_urlsafe(16), secret, n_reruns
        self._lock = threading.Lock()
        self._last_id, self._last_response = "", ""
        _CHANNELS[self.id] = self

    def respond(self, text: str) -> str:
        message = json.loads(text)
        with self._lock:
            if message["id"] != self._last_id:
                self._last_id, self._last_response = message["id"], self._response(message)
            return self._last_response

    def _response(self, message: dict[str, Any]) -> str:
        before = self._n_reruns()
        try:
            reply = self.answer(message["request"])
            return json.dumps({"reply": reply, "rerun": self._n_reruns() > before})
        except Exception:
            logging.getLogger(__name__).exception("A request failed.")
            error = "Something went wrong in polycode itself. The server's log has details."
            return json.dumps({"error": error, "rerun": True})


async def converse(socket: WebSocket) -> None:
    channel = _CHANNELS.get(socket.path_params["channel"])
    if channel is None or not secrets.compare_digest(channel.secret, secret_in(socket.cookies)):
        await socket.close()
        return
    await socket.accept()
    try:
        async for text in socket.iter_text():
            # On the event loop, a solver would stop every other visitor's page.
            response = await anyio.to_thread.run_sync(channel.respond, text, limiter=_THREADS)
            await socket.send_text(response)
    except WebSocketDisconnect:
        return
