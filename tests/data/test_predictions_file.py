"""Files of another model's predictions, as people save them."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import balanced_accuracy_score, log_loss

from polycode import DataError
from polycode.cli.main import main
from polycode.data.dataset import Choices
from polycode.data.predictions_file import predictions_in
from polycode.data.reading.files import read_table
from polycode.data.reading.table import Format
from polycode.datasets.samples import BUNDLED, sample_path
from polycode.evaluation.reports.other_model import OtherModelReport

RNG = np.random.default_rng(0)
NAMES = np.array(["cat", "big cat", "sea-lion", "yak"])
Y = RNG.choice(4, 300, p=[0.4, 0.3, 0.2, 0.1])
LOGITS = 2 * np.eye(4)[Y] + RNG.normal(size=(300, 4))
CHANCES, BEST = softmax(LOGITS, axis=1), LOGITS.argmax(axis=1)
TEXT = [f"a sentence, number {row}" for row in range(300)]


def scores(pattern, values=CHANCES, names=NAMES):
    return {pattern.format(name): values[:, place].round(4) for place, name in enumerate(names)}


def read(columns, header=True, **choices):
    content = pd.DataFrame(columns).to_csv(index=False, header=header).encode()
    return predictions_in(read_table(content, Format()), Choices(**choices))


SURE = {
    "two columns": {"label": NAMES[Y], "predicted": NAMES[BEST]},
    "turned": {"id": range(300), "y_pred": BEST * 1.0, "y_true": Y},
    "with text": {
        "text": TEXT,
        "gold": NAMES[Y],
        "model_prediction": NAMES[BEST],
        "x": LOGITS[:, 0],
    },
    "prefix": {"id": range(300), "label": NAMES[Y], **dict(reversed(scores("p_{}").items()))},
    "suffix": {**scores("{}_prob"), "species": NAMES[Y]},
    "bare": {"actual": NAMES[Y], **scores("{}")},
    "brackets": {"class": NAMES[Y], **scores("P({})", 100 * CHANCES)},
    "logits": {"target": Y, **scores("logit{}", LOGITS, range(4))},
    "numbers": {**scores("{}", CHANCES, range(4)), "label": Y},
    "from R": {
        "truth": NAMES[Y],
        ".pred_class": NAMES[BEST],
        **scores(".pred_{}", names=["cat", "big.cat", "sea.lion", "yak"]),
    },
    "ours": {
        "line": range(300),
        "true": NAMES[Y],
        "predicted": NAMES[BEST],
        **scores("probability {}"),
    },
}
DOUBTFUL = {
    "scores or features": {"label": Y, **scores("x{}", LOGITS, range(4))},
    "shares beside features": {
        "kind": NAMES[Y],
        **scores("{}"),
        "depth": LOGITS[:, 0],
        "pH": LOGITS[:, 1],
    },
    "before and after": {"id": range(300), "before": NAMES[BEST], "label": NAMES[Y]},
}


@pytest.mark.parametrize("form", [*SURE, *DOUBTFUL])
def test_every_form_gives_the_models_own_error(form):
    file = read((SURE | DOUBTFUL)[form])
    assert (len(file.models), bool(file.question)) == (1, form in DOUBTFUL)
    error, balanced, *rest = (one["model"].mean for one in OtherModelReport(file).figures.values())
    assert error == pytest.approx(np.mean(BEST != Y))
    assert balanced == pytest.approx(1 - balanced_accuracy_score(Y, BEST))
    assert rest in ([], [pytest.approx(log_loss(Y, CHANCES), abs=1e-3)])


@pytest.mark.parametrize("name", [name for name in BUNDLED if name != "letter"])
def test_a_table_of_features_is_none(name):
    assert predictions_in(read_table(sample_path(name), Format()), Choices()) is None


def test_features_that_only_sound_like_scores_are_none():
    assert read({"label": Y, **scores("score_{}", LOGITS[:, ::-1], range(4))}) is None
    assert (
        read({"label": 1 * (Y == 0), "score": CHANCES[:, 0], **scores("x{}", LOGITS, "abc")})
        is None
    )
    assert read({"label": Y, **scores("x{}", LOGITS[:, ::-1], range(4))}) is None


def test_one_probability_is_that_of_the_second_class():
    file = read({"label": 1 * (Y == 0), "probability": CHANCES[:, 0]})
    assert np.trace(file.chart.confusion_) == np.sum((CHANCES[:, 0] > 0.5) == (Y == 0))


@pytest.mark.parametrize("answers", [{"predicted": BEST}, scores("x{}", CHANCES, "abcd")])
def test_among_numbered_classes_na_is_no_label_as_in_any_table(answers):
    file = read({"label": ["NA"] * 20 + [*Y[20:]], **answers})
    assert "Left out 20 rows with no label" in file.warnings[0]
    assert np.trace(file.chart.confusion_) == np.sum((BEST == Y)[20:])


def test_other_columns_come_along_and_a_split_and_a_group_count():
    part, patient = np.where(np.arange(300) < 100, "train", "test"), np.arange(300) // 10
    file = read(SURE["with text"] | {"part": part, "patient": patient})
    assert (file.others["text"].tolist(), file.others["line"][0]) == (TEXT[100:], 102)
    assert len({*file.groups}) == 20


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"p_yak": np.where(np.arange(300) == 7, np.nan, CHANCES[:, 3])}, "no number on line 9"),
        ({"label": np.array(["cat", "emu", "gnu", "yak"])[Y]}, "“label” has “(emu|gnu)”"),
        ({"p_yak": CHANCES[:, 3] / 2}, "add up to"),
        ({"label": np.where(np.arange(300) < 3, "emu", NAMES[Y])}, "“label” has “emu”"),
    ],
)
def test_a_faulty_file_names_its_cause(change, cause):
    with pytest.raises(DataError, match=cause):
        OtherModelReport(read(SURE["prefix"] | change)).headline()


def test_the_command_reports_that_model_compares_a_second_and_asks_in_doubt(tmp_path, capsys):
    def run(name, *flags):
        main(["evaluate", str(tmp_path / name), *map(str, flags)])
        return capsys.readouterr().out

    second = pd.DataFrame(
        {"id": range(300), "label": NAMES[Y], "pred": NAMES[np.where(Y == 2, 3, Y)]}
    )
    for name, table in [
        ("a", SURE["prefix"]),
        ("b", second[::-1]),
        ("c", DOUBTFUL["scores or features"]),
    ]:
        pd.DataFrame(table).to_csv(tmp_path / name, index=False)
    assert "polycode has fitted nothing" in run("a")
    assert "each class are those of" in run("a", "--against", tmp_path / "b")
    found = json.loads(run("a", "--against", tmp_path / "b", "--json"))
    assert found["measures"]["error"]["model"]["mean"] == pytest.approx(np.mean(BEST != Y))
    assert found["measures"]["error"]["other"]["mean"] == pytest.approx(np.mean(Y == 2))
    assert {*found["changes"][0][:2]} == {"sea-lion", "yak"}
    with pytest.raises(SystemExit, match="--predictions or --no-predictions"):
        run("c")
    assert "fitted nothing" in run("c", "--predictions")
    assert "random forest" in run("c", "--learner", "linear", "--folds", 2)
    with pytest.raises(SystemExit, match="labels differ"):
        run("a", "--against", tmp_path / "c")


def test_the_floor_of_the_log_loss_is_told_where_it_counts(tmp_path, capsys):
    lines = ["label,p_a,p_b", *["a,0.9,0.1", "b,0.2,0.8"] * 10, "a,0,1"]
    (path := tmp_path / "sure.csv").write_text("\n".join(lines))
    main(["evaluate", str(path)])
    assert "at least 0.0001. That raised 1 of them." in capsys.readouterr().out
