"""`polycode predict`: a saved model's answers for new rows."""

from __future__ import annotations

import sys
from argparse import Namespace

from polycode.cli.inputs import dataset_like
from polycode.cli.terminal import defused, print_warnings, printable, status
from polycode.evaluation.reports.predictions import PredictedRows
from polycode.storage.atomic import require_writable, write_atomically
from polycode.storage.model_file import load_model, predictor_in
from polycode.storage.sheets import csv_bytes


def run(options: Namespace) -> None:
    if options.output:
        require_writable(options.output, inputs=[options.file, options.model])
    model = predictor_in(load_model(options.model))
    data = dataset_like(options, model)
    print_warnings(data.warnings)
    with status("Predicting"):
        found = PredictedRows(model, data, adapt=options.adapt, false_alarms=options.false_alarms)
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
