"""`polycode predict`: a saved model's answers for new rows."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any

from polycode.cli.flags import add_file, add_match, dataset_like, new_command, predictor_of
from polycode.cli.terminal import defused, print_warnings, printable, status
from polycode.storage.atomic import require_writable, write_atomically


def add_command(commands: Any) -> None:
    help = "predict the rows of a table with a saved model, and write them as CSV"
    parser = new_command(commands, "predict", _run, help, "glass.polycode new.csv -o predicted.csv")
    parser.add_argument("model", help="a file from `polycode fit`, the app or save_model")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    parser.add_argument(
        "--adapt",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="first learn from these rows about the classes that had none (the default)",
    )
    parser.add_argument(
        "--false-alarms",
        type=float,
        default=0.05,
        metavar="SHARE",
        help="how many rows of known classes may be marked as none of these (default: 0.05)",
    )
    add_file(parser)
    add_match(parser)


def _run(options: argparse.Namespace) -> None:
    from polycode.evaluation.reports.predictions import PredictedRows
    from polycode.storage.sheets import csv_bytes

    if options.output:
        require_writable(options.output, inputs=[options.file, options.model])
    model = predictor_of(options.model)
    data = dataset_like(options, model)
    print_warnings(data.warnings)
    with status("Predicting"):
        found = PredictedRows.of(
            model, data, adapt=options.adapt, false_alarms=options.false_alarms
        )
    for note in found.notes:
        print(printable(note), file=sys.stderr)
    table = found.table
    content = f"{table.to_json(orient='records')}\n".encode() if options.json else csv_bytes(table)
    # Only a file gets every character as it is. A pipe may well end on a terminal.
    if not options.output or (options.output.exists() and not options.output.is_file()):
        content = content if options.json else defused(content.decode()).encode()
    if options.output:
        write_atomically(options.output, content)
    else:
        sys.stdout.buffer.write(content)
