"""`polycode map`: the interactive map of a file's classes, as one page that needs no server."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polycode.cli import flags
from polycode.cli.terminal import print_json, print_warnings, printable, status

if TYPE_CHECKING:
    from polycode.data.dataset import Dataset
    from polycode.data.predictions_file import PredictionsFile
    from polycode.stage.messages import MapMessage

    # The map, some sentences on what it is of, and the warnings.
    Mapped = tuple[MapMessage, str, list[str]]


def add_command(commands: Any) -> None:
    help = "draw how the classes relate, as an interactive page that works offline"
    parser = flags.new_command(commands, "map", _run, help, "glass.csv -o map.html")
    parser.add_argument(
        "-o", "--output", default="map.html", metavar="PAGE", help="default: map.html"
    )
    flags.add_file(parser)
    flags.add_roles(parser)
    flags.add_recipe(parser)
    flags.add_predictions(parser)


def _run(options: argparse.Namespace) -> None:
    from polycode.data.predictions_file import PredictionsFile
    from polycode.stage.export import map_page
    from polycode.storage.atomic import require_writable, write_atomically

    output = Path(options.output).expanduser()
    require_writable(output, inputs=[*filter(None, [options.file, options.against])])
    data = flags.dataset_or_predictions(options)
    print_warnings(data.warnings)
    chart, about, warnings = (
        _of_predictions(data) if isinstance(data, PredictionsFile) else _of_fit(data, options)
    )
    title = f"How the classes of {Path(options.file).name} relate"
    write_atomically(output, map_page(chart, title, about).encode(errors="replace"))
    names = [one["name"] for one in chart["classes"]]
    if options.json:
        families = chart.get("families", [])
        print_json(
            {
                "output": str(output),
                "about": about,
                "words": {one["name"]: one["word"] for one in chart["classes"]},
                "families": {one["name"]: [names[c] for c in one["members"]] for one in families},
                "trust": chart["trust"],
                "warnings": warnings,
            }
        )
    else:
        written = f"Wrote {output}." + " It holds the rows' values." * bool(chart["rows"])
        notes = data.notes if isinstance(data, PredictionsFile) else ()
        read = [note.text for note in notes if not note.doubt]
        print(*map(printable, [about, *read, *chart["trust"], written]), sep="\n")


def _of_predictions(file: PredictionsFile) -> Mapped:
    from polycode.evaluation.reports.other_model import OtherModelReport
    from polycode.stage.map_wire import predictions_message

    with status("Mapping") as line:
        chart, headline = predictions_message(file), OtherModelReport(file).headline()
    print_warnings(line.warnings)
    return chart, headline, file.warnings + line.warnings


def _of_fit(data: Dataset, options: argparse.Namespace) -> Mapped:
    from polycode.evaluation.cross_validation import Method
    from polycode.evaluation.inspection.map_evidence import MapEvidence
    from polycode.evaluation.reports.evaluation import OURS, mapped_fold
    from polycode.evaluation.splits import Splits
    from polycode.stage.map_wire import map_message

    recipe = flags.recipe_of(options)
    splits = Splits.of_all_rows(data, seed=recipe.seed)
    method, fits = Method(OURS[0], recipe.estimator(data)), []
    with status("Fitting") as line:
        for fold in range(len(splits)):
            line.say(f"Fit {fold + 1} of {len(splits)}")
            fits.append(mapped_fold(splits, method, fold))
    print_warnings(line.warnings)
    evidence = MapEvidence.of_folds(splits, [fit.evidence for fit in fits if fit.evidence])
    about = f"The file has {data.size}. The model is {recipe.describe(data)}."
    return map_message(evidence), about, data.warnings + line.warnings
