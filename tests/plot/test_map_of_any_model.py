"""`plot_code_map` for predictions, codes, many classes, and pipelines that start from text."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from polycode import CodeMap, PolycodeClassifier
from polycode.plot import plot_code_map
from tests.stage.test_map_of_any_model import kindred, two_models


def lines_of(figure):
    return [trace for trace in figure.data if getattr(trace, "mode", "") == "lines"]


def n_rows(figure):
    return sum(len(one.text) for one in figure.data if getattr(one, "mode", "") == "markers")


def texts(seed):
    """Cats and lions share most of their words, and so do cars and vans."""
    rng, labels = np.random.default_rng(seed), np.arange(160) % 4
    words = [[f"kind{c // 2}word{n}" for n in range(9)] + [f"own{c}"] for c in range(4)]
    said = [" ".join(rng.choice(words[c], 6)) for c in labels]
    return said, np.take(["cat", "lion", "car", "van"], labels)


def reading(last):
    return make_pipeline(TfidfVectorizer(), last)


@pytest.mark.parametrize(
    ("model", "form", "seed"),
    [
        (reading(LogisticRegression()), list, 1),
        (reading(LogisticRegression()), lambda said: pd.Series(said, np.arange(160)[::-1]), 1),
        (CalibratedClassifierCV(reading(LogisticRegression()), cv=2), np.array, 1),
        (reading(PolycodeClassifier(learner="linear", tol=0.3, random_state=0)), list, 0),
    ],
    ids=["list", "series", "wrapped", "ours on its training rows"],
)
def test_a_pipeline_may_start_from_text(model, form, seed):
    said, labels = texts(seed)
    figure = plot_code_map(model.fit(*texts(0)), form(said), labels)
    assert n_rows(figure) == 160
    pairs = {
        line.text.split(":")[0].removeprefix("Rows confused between ") for line in lines_of(figure)
    }
    assert pairs == {"cat and lion", "car and van"}


def test_predictions_are_drawn_with_their_own_rows():
    labels, first, second = two_models()
    figure = plot_code_map(mapped := CodeMap.from_predictions(labels, first))
    assert n_rows(figure) == 400
    assert [line.text for line in lines_of(figure)] == ["Rows confused between a and b: 80"]
    both = plot_code_map(CodeMap.from_predictions(labels, first, other=second))
    told = [(line.text, line.line.dash) for line in lines_of(both)]
    assert told == [("a and b: 80 mended, 0 made", "solid"), ("c and d: 0 mended, 20 made", "dot")]
    with pytest.raises(ValueError, match="Leave out X and y"):
        plot_code_map(mapped, np.eye(2), ["a", "b"])
    with pytest.raises(ValueError, match="X and y are needed"):
        plot_code_map(LogisticRegression().fit(np.eye(2), ["a", "b"]))


def test_a_code_is_drawn_with_no_rows():
    code = np.random.default_rng(0).normal(size=(8, 200))
    code[1] = code[0] + 0.3 * code[1]
    figure = plot_code_map(CodeMap.from_code(code, [*"abcdefgh"]))
    assert n_rows(figure) == 0
    assert lines_of(figure)[0].text.startswith("The angle between a and b")


def test_many_classes_are_drawn_by_families():
    names, labels, logits = kindred()
    mapped = CodeMap.from_predictions(labels, logits, names)
    figure = plot_code_map(mapped)
    drawn = {one.name: list(one.hovertext) for one in figure.data if one.hovertext}
    assert list(drawn.values()) == list(mapped.families_.values())
    assert all(title.startswith(members[0].split()[0]) for title, members in drawn.items())
