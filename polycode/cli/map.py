"""`polycode map`: the interactive map of a file's classes, as one page that needs no server."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polycode.cli.inputs import dataset_or_predictions, from_flags, source_of
from polycode.cli.terminal import print_json, print_lines, print_warnings, run_all, status
from polycode.codes.shape import CodeShape
from polycode.data.code_file import CodeFile
from polycode.data.predictions_file import PredictionsFile
from polycode.data.tensors import tensors_in
from polycode.evaluation.inspection.map_evidence import MapEvidence
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports.code_shape import on_dimensions, on_neighbours, on_simplex
from polycode.evaluation.reports.evaluation import mapping_fits
from polycode.evaluation.reports.other_model import OtherModelReport
from polycode.evaluation.splits import Splits
from polycode.stage.export import map_page
from polycode.stage.map_messages import MapMessage
from polycode.stage.map_wire import map_message, predictions_message, words_map_message
from polycode.storage.atomic import require_writable, write_atomically

_OF_A_CODE = ("tensor", "names", "bias", "on_side")


@dataclass(frozen=True)
class _Mapped:
    """`about` says what the map is of. The `notes` are only printed, and `more` is for JSON."""

    chart: MapMessage
    about: str
    warnings: list[str]
    notes: list[str] = field(default_factory=list)
    more: dict[str, Any] = field(default_factory=dict)


def run(options: Namespace) -> None:
    output, inputs = options.output.expanduser(), [options.against, options.names, options.bias]
    require_writable(output, [options.file, *filter(None, inputs)])
    mapped = _of_code(options) if _is_a_code(options) else _of_table(options)
    chart, title = mapped.chart, f"How the classes of {Path(options.file).name} relate"
    write_atomically(output, map_page(chart, title, mapped.about).encode(errors="replace"))
    if not options.json:
        written = f"Wrote {output}." + " It holds the rows' values." * bool(chart["rows"])
        print_lines(mapped.about, *mapped.notes, *chart["trust"], written)
        return
    names, families = [one["name"] for one in chart["classes"]], chart.get("families", [])
    content = {
        "output": str(output),
        "about": mapped.about,
        "words": {one["name"]: one["word"] for one in chart["classes"]},
        "families": {one["name"]: [names[c] for c in one["members"]] for one in families},
        "trust": chart["trust"],
        "warnings": mapped.warnings,
    }
    print_json(content | mapped.more)


def _is_a_code(options: Namespace) -> bool:
    if options.code or any(getattr(options, name) not in (None, "") for name in _OF_A_CODE):
        return True
    # Standard input and pipes can be read only once.
    path = Path(options.file).expanduser()
    return path.is_file() and tensors_in(path) is not None


def _of_code(options: Namespace) -> _Mapped:
    if options.against or options.predictions or options.label or options.learner != "auto":
        options.parser.error("a code has no rows, so it takes no flags for labels, fits or models")
    choices = {name: getattr(options, name) for name in _OF_A_CODE}
    found = CodeFile(source_of(options.file)).open(**choices)
    with status("Mapping") as (_, warnings):
        code, shape = found.code, CodeShape(found.code.words)
        chart, size = words_map_message(code), f"{shape.k:,} words of length {shape.length:,}"
        told = [tell(shape) for tell in (on_neighbours, on_dimensions, on_simplex)]
    print_warnings(warnings)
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
    return _Mapped(chart, about, warnings, more={"code": measures})


def _of_table(options: Namespace) -> _Mapped:
    data = dataset_or_predictions(options)
    print_warnings(data.warnings)
    if isinstance(data, PredictionsFile):
        with status("Mapping") as (_, warnings):
            chart, about = predictions_message(data), OtherModelReport(data).headline()
        notes = [note.text for note in data.notes if not note.doubt]
    else:
        recipe, splits = from_flags(Recipe, options), Splits.of_all_rows(data, seed=options.seed)
        fits, warnings = run_all(mapping_fits(splits, recipe), "Fit")
        evidence = MapEvidence.of_folds(splits, [fit.evidence for fit in fits if fit.evidence])
        chart, notes = map_message(evidence), []
        about = f"The file has {data.size}. The model is {recipe.describe(data)}."
    print_warnings(warnings)
    return _Mapped(chart, about, data.warnings + warnings, notes)
