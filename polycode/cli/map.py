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
    group = parser.add_argument_group(
        "a code, such as a network's last layer",
        "A .npy, .npz or safetensors file is one. The rest is worked out unless given.",
    )
    group.add_argument("--code", action="store_true", help="take a table as a word in each row")
    group.add_argument("--tensor", metavar="NAME", help="which of the file's tensors it is")
    group.add_argument("--names", metavar="FILE", help="the classes' names, in the words' order")
    group.add_argument("--bias", metavar="FILE", help="a file of its bias, or a tensor's name")
    group.add_argument(
        "--on-side", action=argparse.BooleanOptionalAction, help="whether its columns are the words"
    )


def _run(options: argparse.Namespace) -> None:
    from polycode.data.predictions_file import PredictionsFile
    from polycode.stage.export import map_page
    from polycode.storage.atomic import require_writable, write_atomically

    output = Path(options.output).expanduser()
    require_writable(
        output, inputs=[*filter(None, [options.file, options.against, options.names, options.bias])]
    )
    read: list[str] = []
    more: dict[str, Any] = {}
    if _is_a_code(options):
        (chart, about, warnings), more = _of_code(options)
    else:
        data = flags.dataset_or_predictions(options)
        print_warnings(data.warnings)
        if isinstance(data, PredictionsFile):
            chart, about, warnings = _of_predictions(data)
            read = [note.text for note in data.notes if not note.doubt]
        else:
            chart, about, warnings = _of_fit(data, options)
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
                **more,
            }
        )
    else:
        written = f"Wrote {output}." + " It holds the rows' values." * bool(chart["rows"])
        print(*map(printable, [about, *read, *chart["trust"], written]), sep="\n")


def _is_a_code(options: argparse.Namespace) -> bool:
    from polycode.data.tensors import tensors_in

    if (
        options.code
        or options.tensor
        or options.names
        or options.bias
        or options.on_side is not None
    ):
        return True
    # Standard input and pipes can be read only once.
    path = Path(options.file).expanduser()
    return path.is_file() and tensors_in(path) is not None


def _of_code(options: argparse.Namespace) -> tuple[Mapped, dict[str, Any]]:
    """With its measures, for JSON."""
    from polycode.codes.shape import CodeShape
    from polycode.data.code_file import CodeFile
    from polycode.evaluation.reports.code_shape import on_dimensions, on_neighbours, on_simplex
    from polycode.stage.map_wire import words_map_message

    if options.against or options.predictions or options.label or options.learner != "auto":
        options.parser.error("a code has no rows, so it takes no flags for labels, fits or models")
    choices = {name: getattr(options, name) for name in ("tensor", "names", "bias", "on_side")}
    found = CodeFile(flags.source_of(options.file)).open(**choices)
    with status("Mapping") as line:
        code, shape = found.code, CodeShape(found.code.words)
        chart, size = words_map_message(code), f"{shape.k:,} words of length {shape.length:,}"
        told = [tell(shape) for tell in (on_neighbours, on_dimensions, on_simplex)]
    print_warnings(line.warnings)
    nearest = zip(code.names, shape.nearest(5), strict=True)
    measures = {
        "tensor": found.tensor,
        "length": shape.length,
        "bias": None if code.bias is None else code.bias.tolist(),
        "dimensions": shape.spread.dimensions,
        "from_simplex": shape.spread.from_simplex,
        "nearest": {name: [code.names[c] for c in others] for name, others in nearest},
    }
    about = " ".join([f"The code has {size}.", *found.notes, *told])
    return (chart, about, line.warnings), {"code": measures}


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
