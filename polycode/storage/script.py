"""A short Python script that repeats a fit. Users' text appears in it only as string literals."""

from __future__ import annotations

from typing import Any

from polycode.data.dataset import Dataset
from polycode.data.reading.table import Format
from polycode.evaluation.recipe import Recipe

_SCRIPT = '''"""Repeats a fit from polycode's app. Run it in the folder that holds the data."""

from sklearn.pipeline import make_pipeline

from polycode import {estimator}, read_dataset, save_model

data = read_dataset({reading})
for warning in data.warnings:
    print("Check:", warning)

model = make_pipeline(data.encoder(), {call})
# Each step holds rows out for itself, and must keep each group together.
model.fit(data.X, data.y, **{{f"{{name}}__groups": data.groups for name, _ in model.steps}})
save_model(model, "model.polycode")
print("Wrote model.polycode")

# To predict other rows:
# new = read_dataset("new.csv", like=model)
# print(model.predict(new.X))
'''


def fit_script(data: Dataset, recipe: Recipe, file_name: str, form: Format) -> str:
    choices, labels = data.choices, data.label_columns
    arguments: dict[str, Any] = (
        {"label": labels[0]} if len(labels) == 1 else {"label": labels, "task": data.task.value}
    )
    arguments["roles"] = {
        name: str(role) for name, role in choices.roles.items() if name not in labels
    }
    arguments["merge"] = dict(choices.merge)
    arguments["no_label"] = None if choices.no_label is None else list(choices.no_label)
    arguments["independent"] = choices.independent or None
    settings = ("member", "sheet", "encoding", "separator", "header", "decimal")
    arguments |= {name: getattr(form, name) for name in settings}
    given = {name: value for name, value in arguments.items() if value not in (None, {})}
    reading = ", ".join([repr(file_name), *(f"{name}={value!r}" for name, value in given.items())])
    estimator = recipe.estimator_call(data)[0]
    return _SCRIPT.format(estimator=estimator, reading=reading, call=recipe.describe(data))
