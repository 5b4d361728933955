"""`polycode fit`: from a table to a model file."""

from __future__ import annotations

from argparse import Namespace

from polycode.checks import listed
from polycode.cli.inputs import dataset_of, from_flags, relations_of
from polycode.cli.terminal import print_json, print_lines, print_warnings, status
from polycode.evaluation.recipe import Recipe
from polycode.storage.atomic import require_writable
from polycode.storage.model_file import save_model


def run(options: Namespace) -> None:
    require_writable(options.output, inputs=[options.file, *options.relations])
    data = dataset_of(options)
    recipe = from_flags(Recipe, options, relations=relations_of(options, data))
    print_warnings(data.warnings)
    with status("Fitting") as (_, warnings):
        model = recipe.fit(data)
    print_warnings(warnings)
    save_model(model, options.output)
    report = getattr(model[-1], "relations_report_", None)
    unseen = model[-1].unseen_classes_.tolist() if report else []
    if options.json:
        content = {"model": str(options.output), "estimator": recipe.describe(data)}
        related = {"unseen": unseen, "relations": report.summary()} if report else {}
        sizes = {"rows": len(data.X), "features": data.X.shape[1], "label": data.label_columns}
        found = {"classes": model.classes_.tolist(), "warnings": data.warnings + warnings}
        print_json(content | related | sizes | found)
        return
    print(f"Fitted {recipe.describe(data)} to {data.size}.")
    if unseen:
        print_lines(f"Described, with no rows: {listed(unseen, 12)}.")
    if report:
        print(report.summary())
    print_lines(f"Wrote {options.output}. To judge such a model: polycode evaluate")
