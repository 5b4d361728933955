"""`explore` with no browser, and the notebooks of the docs."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

from polycode import DataError, explore, load_model, save_model
from polycode.datasets import load_figure_2, load_table, load_toy

NOTEBOOKS = Path(__file__).parents[2] / "docs/notebooks"


def test_the_model_answers_in_the_users_own_labels(tmp_path):
    X, y = load_toy("blobs")
    numbers = y.map({"A": 10, "B": 9, "C": -1, "D": 200})
    model = explore(X, numbers).model
    assert model.classes_.tolist() == [-1, 9, 10, 200]
    assert model.score(X, numbers) > 0.9
    assert np.array_equal(model.classes_[model.predict_proba(X).argmax(axis=1)], model.predict(X))
    save_model(model, tmp_path / "model")
    for copy in (load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(copy.predict(X), model.predict(X))
    assert clone(model).fit(X, numbers).score(X, numbers) > 0.9


def test_a_table_with_text_and_gaps_gives_a_pipeline():
    X, y = load_table("penguins")
    assert explore(X, y, learner="linear").model.score(X[X.columns[::-1]], y) > 0.95


def test_grades_give_a_ranker_with_its_columns_in_the_users_order():
    X, grades, X_test, y_test = load_figure_2()
    model = explore(X, grades[["D", "B", "A", "C"]], learner="linear").model
    assert model.classes_.tolist() == ["D", "B", "A", "C"]
    assert np.mean((model.predict_best(X_test) == y_test)[y_test != "A"]) > 0.8


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda X, y: (X, y[:7], {}), "y has 7"),
        (lambda X, y: (X, np.arange(len(y)) % 30, {}), "2 to 26 classes"),
        (lambda X, y: (X, y.where(y != "A"), {}), "gaps"),
        (lambda X, y: (X, y, {"learner": "forest"}), "must be one of"),
        (lambda X, y: (X[["x1"]], y, {}), "features"),
    ],
)
def test_a_mistake_is_named(change, cause):
    X, y, options = change(*load_toy("blobs"))
    with pytest.raises((ValueError, DataError), match=cause):
        explore(X, y, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", sorted(path.relative_to(NOTEBOOKS).as_posix() for path in NOTEBOOKS.rglob("*.ipynb"))
)
def test_a_notebook_runs_and_draws(name, tmp_path):
    # These take seconds to load.
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(NOTEBOOKS / name, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [one for cell in notebook.cells for one in cell.get("outputs", [])]
    assert any("application/vnd.plotly.v1+json" in one.get("data", {}) for one in outputs)


def test_the_answers_are_to_the_assignment_that_is_set():
    assignment, answers = (
        ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
        for path in (NOTEBOOKS / "assignment.ipynb", NOTEBOOKS / "answers/assignment.ipynb")
    )
    set_cells = [cell for cell in assignment[2:] if "goes here" not in cell]
    assert set_cells == [cell for cell in answers if cell in set_cells]
    assert not any("assert" in cell or "Answer" in cell for cell in assignment)
