"""`polycode fit`: from a table to a model file."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from polycode.checks import listed
from polycode.cli.flags import (
    add_file,
    add_recipe,
    add_relations,
    add_roles,
    dataset_of,
    new_command,
    recipe_of,
    relations_of,
)
from polycode.cli.terminal import print_json, print_warnings, printable, status
from polycode.storage.atomic import require_writable


def add_command(commands: Any) -> None:
    parser = new_command(
        commands,
        "fit",
        _run,
        "fit a model to all rows of a table, and save it",
        "glass.data -o glass.polycode",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("model.polycode"),
        metavar="MODEL",
        help="default: %(default)s",
    )
    add_file(parser)
    add_roles(parser)
    add_recipe(parser)
    add_relations(parser)


def _run(options: argparse.Namespace) -> None:
    from polycode.storage.model_file import save_model

    require_writable(options.output, inputs=[options.file, *options.relations])
    data, recipe = dataset_of(options), recipe_of(options)
    recipe = replace(recipe, relations=relations_of(options, data))
    print_warnings(data.warnings)
    with status("Fitting") as line:
        model = recipe.fit(data)
    print_warnings(line.warnings)
    save_model(model, options.output)
    report = getattr(model[-1], "relations_report_", None)
    unseen = model[-1].unseen_classes_.tolist() if report else []
    if options.json:
        content = {"model": str(options.output), "estimator": recipe.describe(data)}
        sizes = {"rows": len(data.X), "features": data.X.shape[1], "label": data.label_columns}
        related = {"unseen": unseen, "relations": report.summary()} if report else {}
        print_json(
            content
            | related
            | sizes
            | {"classes": model.classes_.tolist(), "warnings": data.warnings + line.warnings}
        )
    else:
        print(f"Fitted {recipe.describe(data)} to {data.size}.")
        if unseen:
            print(f"Described, with no rows: {printable(listed(unseen, 12))}.")
        if report:
            print(report.summary())
        print(f"Wrote {printable(options.output)}. To judge such a model: polycode evaluate")
