"""Each page under axe-core, and from the keyboard alone."""

import os

import pytest
from playwright.sync_api import expect

from tests.app.browser.driver import ROOT

AXE = ROOT / ".ci/node_modules/axe-core/axe.min.js"
IS_DARK = """[...document.querySelectorAll(".stApp, .pc-stage")].every(
    (part) => parseInt(getComputedStyle(part).color.slice(4)) > 200) && document.getAnimations().every(
    (one) => !(one instanceof CSSTransition && /color/.test(one.transitionProperty)))"""
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html.slice(0, 200)} ${any[0]?.message}`))"""


def tab_to(page, name):
    named = page.get_by_text(name, exact=True).or_(page.get_by_label(name, exact=True))
    expect(named.first).to_be_visible()
    for _ in range(120):
        page.keyboard.press("Tab")
        label = page.evaluate(
            "document.activeElement.ariaLabel ?? document.activeElement.innerText"
        )
        if label.strip() == name:
            return
    pytest.fail(f"Tab never reaches {name}.")


@pytest.mark.parametrize(
    ("address", "ready", "keys", "result"),
    [
        ("?data=blobs", "Step 0", ("Next", "Enter"), "Step 1"),
        ("?data=blobs", "Step 0", ("Figure", "Enter"), "figure.show()"),
        ("learn?lesson=5&part=3", "Among 12", ("Show me", "Enter"), "one unlucky pair"),
        ("learn?lesson=3", "Step 0", ("Show me", "Enter"), "had any weight"),
        (
            "missing_class",
            "has no training points. But",
            ("Reveal the hidden points", " "),
            "hidden points are hollow",
        ),
        (
            "code_geometry",
            "Least angle",
            ("The code", "End", "Enter"),
            "decoding is sure to survive",
        ),
        ("your_data", "A random forest has", ("The map", "End", "Enter"), "The first rows"),
        ("your_data?tab=add", "would help most", ("No", "Enter"), "and 1 answer"),
        ("your_work", "nothing here yet", ("Your data", "Enter"), "A random forest has"),
        (
            "your_data?tab=compare",
            "Calibration",
            ("Other measures", "End", "Enter"),
            "On glass, it beats",
        ),
    ],
)
def test_a_page_works_by_keyboard_and_has_no_serious_fault(app, address, ready, keys, result):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make lint` installs axe-core.")
    page = app.page
    page.goto(app.url + address)
    expect(page.get_by_text(ready).first).to_be_visible()
    # Streamlit draws st.html after plain text, and with it both this heading and our styles.
    expect(page.get_by_role("heading", name="polycode", exact=True)).to_be_visible()
    page.evaluate(AXE.read_text(encoding="utf-8"))
    assert page.evaluate(SERIOUS) == []
    tab_to(page, keys[0])
    for key in keys[1:]:
        page.keyboard.press(key)
    expect(page.get_by_text(result).first).to_be_visible()
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(IS_DARK)
    assert page.evaluate(SERIOUS) == []
