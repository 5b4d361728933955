"""Back and Forward, on every page."""

from playwright.sync_api import expect

from tests.app.browser.test_geometry_and_compare import metric
from tests.app.browser.test_learn import card, open_tab
from tests.app.browser.test_your_data import press


def retrace(page, checks):
    """The page stands at the last of these. Each must hold on the way back, and forward again."""
    for check in checks[-2::-1]:
        page.go_back()
        check()
    for check in checks[1:]:
        page.go_forward()
        check()


def shows(locator, text):
    return lambda: expect(locator).to_contain_text(text)


def test_the_playground(app):
    def has_code(shape):
        def check():
            app.until(f"String([stage.frame.code.length, stage.run.setup.length]) === '{shape}'")
            # Any rewrite of the address, which would cut off the way forward, has come by then.
            app.settle()

        return check

    app.open("").choose("Data", "Glass (real)").choose("Code length", "3")
    app.page.wait_for_url("**length=3*")
    retrace(app.page, [has_code("9,2"), has_code("6,2"), has_code("6,3")])


def test_back_holds_while_the_address_has_yet_to_follow_an_edit(app):
    page = app.open().settle().page
    start = app.node["code"]
    x, y = app.centre("A")
    app.drag((x, y), (x + 40, y - 30))
    page.wait_for_url("**words=*")
    x, y = app.centre("B")
    app.drag((x, y), (x - 40, y + 30), release=False)
    page.evaluate("""new MutationObserver((_, watcher) => (watcher.disconnect(), history.back()))
        .observe(document.body, { subtree: true, attributeFilter: ["data-pc-stale"] })""")
    page.mouse.up()
    app.until(f"String(stage.frame.code) === String({start})")
    app.settle()
    assert "words=" not in page.evaluate("location.search")


def test_edits_and_a_visit_to_another_page(app):
    app.open().click("Edit the data").click("Add a class")
    app.page.wait_for_url("**edited=*")
    app.go_to("Missing class").until("stage.run.setup.toy")
    app.choose("Layout", "3 × 3 grid").page.wait_for_url("**layout=grid*")
    states = ["4 false", "5 false", "4 true", "9 true"]
    state = "`${stage.frame.code.length} ${Boolean(stage.run.setup.toy)}`"
    retrace(app.page, [lambda one=one: app.until(f"{state} === '{one}'") for one in states])


def test_the_lessons(app):
    page = app.page
    page.goto(f"{app.url}learn")
    press(page, "Skip")
    page.wait_for_url("**part=2")
    open_tab(app, "Short codes")
    page.wait_for_url("**lesson=5")
    titles = ["One against the rest", "A code that corrects", "Twelve classes, two"]
    retrace(page, [shows(card(app), title) for title in titles])


def test_code_geometry(app):
    page = app.page
    page.goto(f"{app.url}code_geometry?source=design")
    app.select("Design", "Hadamard")
    page.wait_for_url("**design=hadamard")
    app.select("Code", "A matrix of your own")
    page.wait_for_url("**source=matrix")
    page.get_by_role("textbox", name="Type a matrix").fill("1\n-1")
    press(page, "Use this matrix")
    page.wait_for_url("**matrix=*")
    size = metric(page, "Words × length")
    retrace(page, [shows(size, text) for text in ("8 × 3", "8 × 7", "4 × 5", "2 × 1")])
    page.reload()
    expect(size).to_contain_text("2 × 1")


def test_your_data(app):
    page = app.page
    page.goto(f"{app.url}your_data?data=iris&tab=data")
    expect(page.get_by_text("iris.csv has 150 rows")).to_be_visible()
    app.select("Data", "Wine")
    page.wait_for_url("**data=wine*")
    app.select("Data", "Vowels (example)")
    page.wait_for_url("**data=vowels*")
    page.get_by_role("tab", name="Compare methods").click()
    page.wait_for_url("**tab=compare*")
    page.get_by_role("button", name="Forest").click()
    page.wait_for_url("**methods=*")
    main, forest = page.get_by_test_id("stMain"), page.get_by_role("button", name="Forest")

    def has_forest(state):
        return lambda: expect(forest).to_have_attribute("aria-pressed", state)

    sizes = [shows(main, f": {count} rows") for count in (150, 178, 990)]
    retrace(page, [*sizes, has_forest("true"), has_forest("false")])
