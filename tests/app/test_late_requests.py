"""A request that was under way when the server changed a control must not change it back."""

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


def arriving_page():
    import streamlit as st

    from polycode.app.shell.address import addresses, linked

    addresses().enter("Page")
    st.radio("Colour", ["red", "blue"], **linked("colour", "colour", ["red", "blue"], "red"))
    if st.session_state.get("may_finish"):
        addresses().write({}, {})


@pytest.mark.parametrize(("chosen", "address"), [("blue", ["colour"]), ("red", ["other"])])
def test_a_choice_that_cuts_the_first_run_short_reaches_the_address(chosen, address, monkeypatch):
    monkeypatch.setattr("polycode.app.shell.address.add_messenger", lambda page: None)
    page = AppTest.from_function(arriving_page, default_timeout=60)
    page.query_params["other"] = "1"
    page.run().session_state["may_finish"] = True
    page.radio[0].set_value(chosen).run()
    assert [*page.query_params] == address
