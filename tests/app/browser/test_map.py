"""The interactive map, offline and in the app."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from polycode.cli.main import main
from polycode.datasets.samples import sample_path
from tests.app.browser.test_geometry_and_compare import end_second_word_with
from tests.app.browser.test_your_data import download, press, upload

VIEW = "document.querySelector('.pc-map')?.classMap"


def read(page, expression):
    page.wait_for_function(f"{VIEW}?.pictures.map && !{VIEW}.pending")
    return page.evaluate(f"((view) => {expression})({VIEW})")


def pixel(app, point):
    app.part("map").scroll_into_view_if_needed()
    low, high = np.array(read(app.page, "[view.plots.map.axes.low, view.plots.map.axes.high]"))
    box, (across, up) = (
        app.part("map").locator("canvas").bounding_box(),
        (point - low) / (high - low),
    )
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def offline(new_tab, tmp_path, table, *flags):
    table.to_csv(file := tmp_path / "table.csv", index=False)
    main(["map", str(file), "--learner", "linear", *flags, "-o", str(tmp_path / "map.html")])
    app = new_tab((tmp_path / "map.html").as_uri())
    app.page.goto(app.url)
    return app


def test_classes_lines_rows_and_the_lasso_work_offline(new_tab, tmp_path):
    table = pd.read_csv(sample_path("iris")).replace({"setosa": "=1+1</script><b>"})
    app = offline(new_tab, tmp_path, table)
    page, about = app.page, app.part("about")
    words = np.array(read(page, "view.chart.classes.map(({ word }) => word)"))
    page.mouse.click(*pixel(app, words[0]))
    expect(about.get_by_role("heading").first).to_have_text("=1+1</script><b>")
    expect(about).to_contain_text("50 of its 50 held-out rows right")
    expect(about).to_contain_text("“petal length (cm)” is lower")

    way = [words[1] + share * (words[2] - words[1]) for share in np.linspace(0.2, 0.8, 25)]
    rows = np.array(read(page, "view.chart.rows.map(({ at }) => at)"))
    page.mouse.click(*pixel(app, max(way, key=lambda at: np.hypot(*(rows - at).T).min())))
    expect(about).to_contain_text("of “versicolor” for “virginica”")
    wrong = pd.read_csv(download(page, "Download these rows", tmp_path))
    assert len(wrong) == read(page, "view.chart.links[0].counts.reduce((a, b) => a + b)")
    assert (wrong["true"] != wrong["predicted"]).all()
    about.locator(".pc-line").first.click()
    expect(about).to_contain_text(f"Line {wrong['line'][0]}")
    expect(about).to_contain_text("Its nearest training rows")

    press(page, "Lasso")
    reach = np.hypot(*(rows[:50] - words[0]).T).max() * 1.05
    loop = [
        pixel(app, words[0] + reach * np.array([np.cos(a), np.sin(a)]))
        for a in np.linspace(0, 6.28, 30)
    ]
    page.mouse.move(*pixel(app, words[0] + [reach / 2, 0]))
    page.mouse.down()
    for spot in loop:
        page.mouse.move(*spot)
    page.mouse.up()
    chosen = pd.read_csv(download(page, "Download these rows", tmp_path))
    assert set(chosen["true"]) == {"'=1+1</script><b>"}
    np.testing.assert_array_equal(chosen.iloc[:, 3:-1], table.iloc[chosen["line"] - 2, :4])
    assert len(chosen) >= 48


def test_many_classes_are_named_on_zooming_and_can_be_searched(new_tab, tmp_path):
    labels, rng = np.arange(900) % 150, np.random.default_rng(0)
    places = np.c_[labels % 15, labels // 15] + rng.normal(0, 0.2, (900, 2))
    table = pd.DataFrame(places.round(3), columns=["x", "y"])
    table["kind"] = [f"the class called {n:03}" for n in labels]
    app = offline(new_tab, tmp_path, table, "--code-length", "2", "--distance", "euclidean")
    named = "view.pictures.map.overlay.filter(({ box }) => box).length"
    in_view = "view.pictures.map.spots.filter(([x, y]) => x > 0 && y > 0 && x < view.plots.map.width && y < view.plots.map.height).length"
    assert 5 < read(app.page, named) < 150
    app.page.get_by_label("Find a class").fill("077")
    expect(app.part("about").get_by_role("heading").first).to_have_text("the class called 077")
    press(app.page, "Zoom in")
    press(app.page, "Zoom in")
    assert read(app.page, named) == read(app.page, in_view) > 0


def test_a_first_look_sharpens_and_digits_are_shown_as_images(app):
    page = app.page
    page.goto(f"{app.url}your_data")
    upload(page, pd.read_csv(sample_path("digits"))[:400].to_csv(index=False).encode())
    expect(page.get_by_text("This is a provisional look")).to_be_visible()
    page.get_by_label("Find a class").fill("8")
    expect(page.get_by_text("A random forest has")).to_be_visible()
    expect(page.get_by_text("provisional")).to_be_hidden()
    expect(app.part("about").get_by_role("heading").first).to_have_text("8")
    app.part("hardest").get_by_role("button").first.click()
    expect(app.part("about").locator("canvas")).to_have_count(4)

    frame, first = read(page, "[view.pictures.confusion.frame, view.chart.order[0]]")
    app.part("confusion").click(position={"x": 8, "y": frame["top"] + frame["down"] / 2})
    assert read(page, "view.choice.classes") == [first]


def test_code_geometry_leads_with_the_map_and_an_edit_keeps_the_score(app):
    page = app.page
    page.goto(f"{app.url}your_data?data=soybean&folds=1&model=trees")
    expect(page.get_by_text("A random forest has")).to_be_visible()
    app.go_to("Code geometry").select("Code", "The fit on Your data")
    expect(page.get_by_text("still close to its start")).to_be_visible()
    assert read(page, "view.chart.classes.length") == 19
    expect(page.get_by_text("Which words lie together")).to_be_hidden()

    app.open("data=stripes").click("Run to end").go_to("Code geometry")
    app.select("Code", "The Playground's run")
    page.wait_for_url("**source=playground*")
    page.get_by_text("Edit the numbers").click()
    end_second_word_with(page, "-0.9")
    expect(page.get_by_role("combobox", name="Score of a class")).to_have_value(
        "Euclidean distance"
    )
    press(page, "Send to the Playground")
    app.until("stage.frame.code[1][0] === -0.9")
    assert app.read("stage.run.setup.distance") == "euclidean"
