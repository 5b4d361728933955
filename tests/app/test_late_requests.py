"""Neither a request that was under way nor an address that is still arriving undoes a change."""

import json

import pytest
from streamlit.testing.v1 import AppTest

from tests.app.browser.driver import serve
from tests.app.visitor import Visitor


@pytest.fixture(scope="module")
def url():
    with serve() as (_, address):
        yield address


def box(visitor, label):
    return next(one for one in visitor.all("selectbox") if one.label == label)


def send_as_it_was(visitor, old_box):
    visitor.rerun(id=old_box.id, string_value=old_box.raw_value)


def test_forward_is_not_undone(url):
    with Visitor(url) as visitor:
        layout = box(visitor.open("missing_class"), "Layout")
        history = next(one for one in visitor.all("bidi_component") if one.id.endswith("messenger"))
        visit = {"visit": {"id": 1, "query": "?layout=grid"}}
        visitor.query = "layout=grid"
        visitor.rerun(id=history.id, json_value=json.dumps(visit))
        send_as_it_was(visitor, layout)
        assert (visitor.query, box(visitor, "Layout").raw_value) == ("layout=grid", "3 × 3 grid")


def test_data_that_are_chosen_while_the_page_is_arriving_stay(url):
    with Visitor(url) as visitor:
        visitor.open("your_data", "data=iris&tab=data", until=lambda: visitor.all("selectbox"))
        visitor.rerun(id=box(visitor, "Data").id, string_value="Wine").rerun()
        assert (visitor.query, box(visitor, "Data").raw_value) == ("data=wine&tab=data", "Wine")


def arriving_page():
    import streamlit as st

    from polycode.app.shell.address import addresses, follow_arrival, linked

    def follow(link):
        state["count"] = int(link.get("count", 0))

    state = st.session_state
    addresses().enter("Page")
    follow_arrival("counter", follow, lambda: state["count"])
    state["count"] += st.button("Count")
    st.radio("Colour", ["red", "blue"], **linked("colour", "colour", ["red", "blue"], "red"))
    if state.get("may_finish"):
        addresses().write({"count": str(state["count"])}, {})


@pytest.mark.parametrize(
    ("act", "address"),
    [
        (lambda page: page.radio[0].set_value("blue"), {"count": "5", "colour": "blue"}),
        (lambda page: page.button[0].click(), {"count": "6"}),
        (lambda page: page, {"count": "5", "other": "1"}),
    ],
    ids=["a choice", "a button", "nothing"],
)
def test_only_an_act_that_cuts_the_first_run_short_changes_the_address(act, address, monkeypatch):
    monkeypatch.setattr("polycode.app.shell.address.add_messenger", lambda page: None)
    page = AppTest.from_function(arriving_page, default_timeout=60)
    page.query_params.update(count="5", other="1")
    page.run().session_state["may_finish"] = True
    act(page).run()
    assert {name: "".join(value) for name, value in page.query_params.items()} == address
