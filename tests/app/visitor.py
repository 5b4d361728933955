"""A visitor with no browser, who speaks the stage's protocol and Streamlit's."""

import json
import time
from functools import partial
from urllib.request import ProxyHandler, Request, build_opener

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from polycode.stage.session import FIRST_REQUEST


class Cursor:
    """Moves as web/core/stage.js does, and says what that would ask of the server."""

    def __init__(self):
        self.request, self.nodes, self.place, self.until = FIRST_REQUEST, {}, {}, ""

    def follow(self, ask):
        """Ask for news, and go on until there is nothing more to ask or to report."""
        while self._hear(ask(self.request)):
            pass

    def _hear(self, reply):
        if "setup" in reply:
            self.nodes, self.place = {}, self.place or dict(reply["cursor"])
        self.nodes |= {node["id"]: node for node in reply["nodes"]}
        for event in reply["events"]:
            if event["type"] == "goto":
                self.place = {"branch": event["branch"], "node": event["node"]}
                self.until, self.column = event["until"], event.get("column")
        branch = next(one for one in reply["branches"] if one["id"] == self.place["branch"])
        if self.until:
            there = [key for key, node in self.nodes.items() if node["column"] == self.column]
            self.place["node"] = there[0] if there else branch["tip"]
            self.until = "" if there or branch["done"] else self.until
        told, holdings = self.request, {"view": reply["view"], "have": max(self.nodes)}
        self.request = told | self.place | holdings | {"solve": bool(self.until)}
        return bool(self.until) or self.request != told


def new_cookie(url):
    """As a browser gets it, with its first page."""
    with build_opener(ProxyHandler({})).open(Request(url, headers={"Accept": "text/html"})) as page:
        return page.headers["set-cookie"].split(";")[0]


def open_socket(url, path, cookie, **options):
    return connect(
        f"ws{url.removeprefix('http')}{path}",
        additional_headers={"Cookie": cookie},
        max_size=None,
        proxy=None,
        ping_interval=None,
        **options,
    )


class Visitor:
    """Each action returns when the server has answered it in full."""

    def __init__(self, url):
        self.url, self.cookie = url, new_cookie(url)
        self.socket = open_socket(url, "_stcore/stream", self.cookie, subprotocols=["streamlit"])
        self.page, self.query, self.elements, self.drawn = "", "", {}, set()
        self.channels, self.cursors, self.is_stale, self.n_requests = {}, {}, False, 0

    def __enter__(self):
        self.socket = self.socket.__enter__()
        return self

    def __exit__(self, *_):
        for socket in (self.socket, *self.channels.values()):
            socket.close()

    def open(self, page, query=""):
        self.page, self.query, self.script = page, query, ""
        return self.rerun()

    def rerun(self, fragment="", **state):
        message = BackMsg()
        client = message.rerun_script
        client.page_name, client.query_string, client.fragment_id = self.page, self.query, fragment
        client.page_script_hash = self.script
        if state:
            client.widget_states.widgets.append(WidgetState(**state))
        self.socket.send(message.SerializeToString())
        while not self._take(ForwardMsg.FromString(self.socket.recv(timeout=120))):
            pass
        assert not self.all("exception"), self.all("exception")
        return self

    def _take(self, message):
        kind = message.WhichOneof("type")
        if (
            kind == "script_finished"
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        ):
            # What a whole run did not draw again is gone.
            self.elements = {path: self.elements[path] for path in sorted(self.drawn)}
        elif kind == "new_session":
            self.drawn = set()
        elif kind == "auto_rerun":
            self.timed = message.auto_rerun.fragment_id
        elif kind == "navigation":
            self.script = message.navigation.page_script_hash
        elif kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        elif kind == "delta" and message.delta.HasField("new_element"):
            self.elements[tuple(message.metadata.delta_path)] = message.delta
            self.drawn.add(tuple(message.metadata.delta_path))
        early = ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return kind == "script_finished" and message.script_finished != early

    def all(self, kind):
        elements = (delta.new_element for delta in self.elements.values())
        return [getattr(element, kind) for element in elements if element.HasField(kind)]

    @property
    def text(self):
        bodies = [
            one.body for kind in ("markdown", "alert", "html", "heading") for one in self.all(kind)
        ]
        return "\n".join([*bodies, *(bar.text for bar in self.all("progress"))])

    def offers(self, label):
        return any(button.label == label for button in self.all("button"))

    def press(self, label):
        button = next(button for button in self.all("button") if button.label == label)
        return self.rerun(id=button.id, trigger_value=True).settle()

    def predict(self, choice):
        (radio,) = self.all("radio")
        return self.rerun(id=radio.id, string_value=radio.options[choice]).settle()

    def poll(self):
        """Rerun the fragment that asked to be rerun by the clock."""
        time.sleep(0.8)
        return self.rerun(self.timed)

    @property
    def views(self):
        """What each of the page's live views was given."""
        given = (json.loads(one.bytes) or {} for one in self.all("bidi_component"))
        return [one for one in given if "channel" in one]

    def ask(self, view, request):
        if (path := view["channel"]) not in self.channels:
            self.channels[path] = open_socket(self.url, path, self.cookie).__enter__()
        self.n_requests += 1
        self.channels[path].send(json.dumps({"id": str(self.n_requests), "request": request}))
        response = json.loads(self.channels[path].recv(timeout=120))
        self.is_stale |= response["rerun"]
        return response["reply"]

    def settle(self):
        """Answer as the page's views would, until they are quiet."""
        for path in self.channels.keys() - {view["channel"] for view in self.views}:
            self.channels.pop(path).close()
        for view in self.views:
            if view["view"] == "stage":
                self.cursors.setdefault(view["channel"], Cursor()).follow(partial(self.ask, view))
            elif view["view"] == "unseen":
                self.ask(view, None)
            elif view["view"] == "lemma":
                # Lemma 1's chords are found in the browser, so this stands in for one.
                self.ask(view, view["data"] | {"excess": 1.0})
        was_stale, self.is_stale = self.is_stale, False
        return self.rerun().settle() if was_stale else self
