"""`polycode map`: the interactive map of a file's classes, as one page that needs no server."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from polycode.cli import flags
from polycode.cli.terminal import print_json, print_warnings, printable, status


def add_command(commands: Any) -> None:
    help = "draw how the classes relate, as an interactive page that works offline"
    parser = flags.new_command(commands, "map", _run, help, "glass.csv -o map.html")
    parser.add_argument(
        "-o", "--output", default="map.html", metavar="PAGE", help="default: map.html"
    )
    flags.add_file(parser)
    flags.add_roles(parser)
    flags.add_recipe(parser)


def _run(options: argparse.Namespace) -> None:
    from polycode.evaluation.cross_validation import Method
    from polycode.evaluation.inspection.map_evidence import MapEvidence
    from polycode.evaluation.reports.evaluation import OURS, mapped_fold
    from polycode.evaluation.splits import Splits
    from polycode.stage.export import map_page
    from polycode.stage.map_wire import map_message
    from polycode.storage.atomic import require_writable, write_atomically

    output = Path(options.output).expanduser()
    require_writable(output, inputs=[options.file])
    data, recipe = flags.dataset_of(options), flags.recipe_of(options)
    print_warnings(data.warnings)
    splits = Splits.of_all_rows(data, seed=recipe.seed)
    method, fits = Method(OURS[0], recipe.estimator(data)), []
    with status("Fitting") as line:
        for fold in range(len(splits)):
            line.say(f"Fit {fold + 1} of {len(splits)}")
            fits.append(mapped_fold(splits, method, fold))
    print_warnings(line.warnings)
    chart = map_message(
        MapEvidence.of_folds(splits, [fit.evidence for fit in fits if fit.evidence])
    )
    about = f"It has {data.size}. The model is {recipe.describe(data)}."
    title = f"How the classes of {Path(options.file).name} relate"
    write_atomically(output, map_page(chart, title, about).encode(errors="replace"))
    if options.json:
        words = {one["name"]: one["word"] for one in chart["classes"]}
        warnings = data.warnings + line.warnings
        print_json(
            {"output": str(output), "words": words, "trust": chart["trust"], "warnings": warnings}
        )
    else:
        written = f"Wrote {output}. It holds the values of the rows that it shows."
        print(*map(printable, [*chart["trust"], written]), sep="\n")
