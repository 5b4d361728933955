"""A visitor with no browser, who speaks the stage's protocol and Streamlit's."""

import json
import time
import uuid

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect


class Cursor:
    """Moves as web/core/stage.js does, and says what that would ask of the server."""

    def __init__(self):
        self.request = {"client": uuid.uuid4().hex, "number": 0, "seen": 0, "commands": []}
        self.nodes, self.place, self.until, self.told = {}, {}, "", None

    def hear(self, reply):
        """The next request, or None once there is nothing to ask or to report."""
        if "setup" in reply:
            self.nodes, self.place = {}, self.place or dict(reply["cursor"])
        self.nodes |= {node["id"]: node for node in reply["nodes"]}
        for numbered in reply["events"]:
            event = numbered["event"]
            if event["type"] == "goto" and numbered["id"] > self.request["seen"]:
                self.place = {"branch": event["branch"], "node": event["node"]}
                self.until, self.column = event["until"], event.get("column")
            self.request["seen"] = max(self.request["seen"], numbered["id"])
        branch = next(one for one in reply["branches"] if one["id"] == self.place["branch"])
        if self.until:
            there = [key for key, node in self.nodes.items() if node["column"] == self.column]
            self.place["node"] = there[0] if there else branch["tip"]
            self.until = "" if there or branch["done"] else self.until
        state = {**self.place, "seen": self.request["seen"], "view": reply["view"]}
        if not self.until and state == self.told:
            return None
        self.told = state
        self.request |= state | {"session": reply["session"], "have": max(self.nodes)}
        self.request |= {"number": self.request["number"] + 1, "solve": bool(self.until)}
        return json.loads(json.dumps(self.request))


class Visitor:
    """Each action returns when the server has answered it in full."""

    def __init__(self, url):
        address = f"ws{url.removeprefix('http')}_stcore/stream"
        self.socket = connect(
            address, subprotocols=["streamlit"], max_size=None, proxy=None, ping_interval=None
        )
        self.page, self.query, self.elements, self.drawn, self.cursors = "", "", {}, set(), {}

    def __enter__(self):
        self.socket = self.socket.__enter__()
        return self

    def __exit__(self, *_):
        self.socket.close()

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

    def settle(self):
        """Answer as the page's component would, until it is quiet."""
        while True:
            deltas = [d for d in self.elements.values() if d.new_element.HasField("bidi_component")]
            deltas = [d for d in deltas if json.loads(d.new_element.bidi_component.bytes)["reply"]]
            if not deltas:
                return self
            component = deltas[0].new_element.bidi_component
            request = self._request(component.id, json.loads(component.bytes)["reply"])
            if request is None:
                return self
            self.rerun(
                deltas[0].fragment_id, id=component.id, json_value=json.dumps({"request": request})
            )

    def _request(self, component, reply):
        if "nodes" in reply:
            return self.cursors.setdefault(component, Cursor()).hear(reply)
        # Other charts ask nothing until they are touched.
        if "order" not in reply:
            return None
        # Lemma 1's chords are found in the browser, so this stands in for one.
        is_new, self.cursors[component] = self.cursors.get(component) != reply, reply
        return reply | {"excess": 1.0} if is_new else None
