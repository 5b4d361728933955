"""A request that was under way when the server changed a control must not change it back."""

import json

import pytest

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
