"""A visitor with no browser, who speaks Streamlit's protocol and those of the live views."""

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

    def open(self, page, query="", until=lambda: False):
        self.page, self.query, self.script = page, query, ""
        return self.rerun(until=until)

    def rerun(self, fragment="", until=lambda: False, **state):
        """With `until`, it may return while the run goes on."""
        message = BackMsg()
        client = message.rerun_script
        client.page_name, client.query_string, client.fragment_id = self.page, self.query, fragment
        client.page_script_hash = self.script
        if state:
            client.widget_states.widgets.append(WidgetState(**state))
        self.socket.send(message.SerializeToString())
        while not (self._take(ForwardMsg.FromString(self.socket.recv(timeout=120))) or until()):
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
        was_stale, self.is_stale = self.is_stale, False
        return self.rerun().settle() if was_stale else self


class Student(Visitor):
    """On the Learn page, with the requests of web/course/live.js."""

    def learn(self, query=""):
        self.version = ""
        self.open("learn", query)._hear_news()
        return self._open_slide()

    @property
    def slide(self):
        return self.lesson["slides"][self.place]

    @property
    def n_done(self):
        """As the server last told it."""
        return sum(attempt["isDone"] for attempt in self.attempts.values())

    def predict(self, choice):
        self._keep(prediction=choice)
        return self

    def show_me(self):
        scene = self.scene
        if scene["kind"] == "bits":
            self.finding = scene["states"][scene["demonstration"]]["feedback"]["finding"]
        elif scene["kind"] == "lemma":
            self.finding = scene["findings"][scene["demonstration"]]
        elif scene["kind"] == "turning":
            self.finding = scene["feedback"]["finding"]
        elif scene["kind"] == "network":
            self.finding = max(frame["feedback"]["finding"] for frame in scene["frames"])
        elif scene["kind"] == "chance":
            chosen = zip(scene["controls"][:2], scene["demonstration"], strict=False)
            size = [control["choices"][place]["value"] for control, place in chosen]
            self.finding = self._ask_scene("ask", size)["feedback"]["finding"]
        else:
            self._ask_scene("demonstrate")
            self._follow_scene()
        if self.finding:
            self._keep(isDone=True, explanation=self.finding)
        return self

    def go_on(self):
        """Until the next picture is whole, and the address has followed."""
        self.place += 1
        link = [*self.lesson["slides"], *self.lesson["references"]][self.place]["link"]
        self._ask(type="turn", link=link, move=self.move)
        if self.place < len(self.lesson["slides"]):
            self._open_slide()
        return self.rerun()._hear_news()

    def _ask(self, **request):
        (view,) = self.views
        return self.ask(view, request)

    def _hear_news(self):
        news = self._ask(type="news", version=self.version)
        self.lesson, self.version = news["lesson"] or self.lesson, news["version"]
        self.place, self.move, self.attempts = news["place"], news["move"], news["attempts"]
        return self

    def _keep(self, **changes):
        self._ask(type="keep", key=self.slide["key"], changes=changes)

    def _ask_scene(self, kind, content=None):
        return self._ask(type=kind, slide=self.slide["id"], attempt="first", content=content)

    def _open_slide(self):
        self.scene, self.cursor, self.finding = self._ask_scene("open")["scene"], Cursor(), ""
        self._follow_scene()
        return self

    def _follow_scene(self):
        def ask(request):
            answer = self._ask_scene("ask", request)
            self.finding = answer["feedback"]["finding"]
            return answer.get("reply")

        if self.scene["kind"] == "liveStage":
            self.cursor.follow(ask)
        elif self.scene["kind"] == "liveMap":
            ask(None)
