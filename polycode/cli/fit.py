"""`polycode fit`: from a table to a model file."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from polycode.cli.flags import add_file, add_recipe, add_roles, dataset_of, new_command, recipe_of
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


def _run(options: argparse.Namespace) -> None:
    from polycode.storage.model_file import save_model

    require_writable(options.output, inputs=[options.file])
    data, recipe = dataset_of(options), recipe_of(options)
    print_warnings(data.warnings)
    with status("Fitting") as line:
        model = recipe.fit(data)
    print_warnings(line.warnings)
    save_model(model, options.output)
    if options.json:
        content = {"model": str(options.output), "estimator": recipe.describe(data)}
        sizes = {"rows": len(data.X), "features": data.X.shape[1], "label": data.label_columns}
        print_json(
            content
            | sizes
            | {"classes": model.classes_.tolist(), "warnings": data.warnings + line.warnings}
        )
    else:
        print(f"Fitted {recipe.describe(data)} to {data.size}.")
        print(f"Wrote {printable(options.output)}. To judge such a model: polycode evaluate")
