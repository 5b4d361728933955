"""Every page and every URL parameter."""

from urllib.parse import parse_qsl

import numpy as np
import pytest

from polycode.datasets.samples import SAMPLES
from polycode.scenes.link import read_link
from polycode.scenes.settings import FIGURE_2, PLAYGROUND, SETTINGS
from tests.app.browser.driver import serve
from tests.app.visitor import Visitor
from tests.released import recorded

LINKS = recorded("links")
HIDDEN = (
    "pages_intro_settings_playback_solver_files_editing_views_objective_margins_errors_sentence"
)


def assert_scene_is(scene, facts):
    rows, problem = scene.rows, scene.problem()
    found = {
        "shape": list(rows.X.shape),
        "sum": pytest.approx(np.abs(rows.X).sum()),
        "held out": np.flatnonzero(rows.held_out).sum(),
        "classes": list(rows.class_names),
        "words": None if scene.words is None else scene.words.tolist(),
        "pins": list(scene.pins),
        "preferences": len(problem.preferences),
        "J": pytest.approx(problem.objective(scene.start()).total),
    }
    # Real data now keep copies and runs on one side, so their test points are others.
    changed = ("held out", "preferences", "J") if scene.settings.data in SAMPLES else ()
    assert facts == found | {name: facts[name] for name in changed}


def assert_settings_are(scene, settings):
    values = {SETTINGS[name].link_name: value for name, value in scene.settings.in_use().items()}
    for name, given in settings.items():
        value = values[name]
        if isinstance(value, str | bool):
            assert str(value).lower() == str(given).lower()
        else:
            assert value == float(given)


@pytest.mark.parametrize("url", LINKS)
def test_a_link_opens_the_same_scene(url):
    page, _, query = url.partition("?")
    link = dict(parse_qsl(query))
    scene, complaints = read_link(link, FIGURE_2 if page else PLAYGROUND)
    assert complaints == []
    assert_scene_is(scene, LINKS[url])
    lists = ("words", "pins", "centres", "missing")
    assert_settings_are(scene, {name: link[name] for name in link if name not in lists})


@pytest.fixture(scope="module")
def server():
    with serve() as (_, address):
        yield address


@pytest.mark.parametrize(
    "url",
    [
        "?data=rings&seed=7&C=3.0&words=1.0_0.0_0.0_1.0_-1.0_0.0&pins=2",
        "?data=xor&present=true",
        f"?data=xor&present=true&hide={HIDDEN}",
        "missing_class?layout=grid&radius=1.2&noise=0.2&rows=10&rho=1.0&missing=1",
        "missing_class?centres=0.5_2.0_2.0_2.0_1.0_1.0_2.0_1.0&present=true&hide=none",
        *(f"learn?lesson={lesson}" for lesson in (1, 2, 3, 4, 5, 6, 7, "glossary", "paper")),
        *(f"learn?lesson={lesson}&part=2" for lesson in (1, 2, 3, 5, 7)),
        "learn?lesson=7&part=3",
        *(f"{page}?present=true" for page in ("code_geometry", "your_data")),
    ],
)
@pytest.mark.slow
def test_a_page_takes_its_link_and_keeps_it(server, url):
    page, _, query = url.partition("?")
    with Visitor(server) as visitor:
        assert visitor.open(page, query).all("toast") == []

        assert dict(parse_qsl(visitor.rerun().query)) == dict(parse_qsl(query))


@pytest.mark.parametrize(
    ("url", "now", "shown"),
    [
        (
            "compare?present=true",
            "present=true&data=glass&tab=compare&model=trees",
            "pressed “Compare”",
        ),
        (
            "compare?data=iris&tab=length&learner=linear&folds=2",
            "data=iris&tab=compare&view=length&model=linear&folds=2",
            "A short code is cheap",
        ),
        ("missing_class?part=real&class=had", "data=vowels&tab=add&class=had", "model-labelled"),
    ],
)
@pytest.mark.slow
def test_the_pages_that_have_moved_lead_to_their_tabs(server, url, now, shown):
    with Visitor(server) as visitor:
        assert visitor.open(*url.split("?")).all("toast") == []
        assert (dict(parse_qsl(visitor.query)), shown in visitor.text) == (
            dict(parse_qsl(now)),
            True,
        )
