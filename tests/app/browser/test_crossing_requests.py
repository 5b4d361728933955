"""A click on the page counts even if the stage sends a request in the same instant."""

import pytest
from playwright.sync_api import expect

from tests.app.browser.test_own_lessons import card

ASK = "dispatchEvent(new Event('polycode-rerun'))"
CLICK = "document.querySelector('.st-key-previous button').click()"
CLICKER = (
    "document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'PageUp', bubbles: true }))"
)


@pytest.mark.parametrize(
    "actions",
    [(CLICK, ASK), (ASK, CLICK), (CLICKER, ASK), (ASK, CLICKER)],
    ids=["click", "click after", "key", "key after"],
)
def test_the_slide_turns(app, actions):
    app.page.goto(f"{app.url}learn?show=demonstration&slide=2&present=true")
    expect(card(app)).to_contain_text("Slide 2 of")
    app.settle().until("!stage.isAsking")
    app.read(f"[{', '.join(actions)}]")
    expect(card(app)).to_contain_text("Slide 1 of")


@pytest.mark.parametrize("order", [1, -1], ids=["choice", "choice after"])
def test_a_choice_changes_the_page(app, order):
    app.page.goto(f"{app.url}missing_class")
    expect(app.part("reveal")).to_be_visible()
    app.settle().until("!stage.isAsking")
    choose = "document.querySelector('.st-key-missing-part [aria-checked=false]').click()"
    app.read(f"[{', '.join([choose, ASK][::order])}]")
    expect(app.part("reveal")).to_have_count(0)
