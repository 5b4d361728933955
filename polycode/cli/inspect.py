"""`polycode inspect`: how a file is read, and why."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from polycode.cli.inputs import dataset_of
from polycode.cli.terminal import print_json, print_lines, print_table
from polycode.tables import count_gaps

_MOST_LINES = 60


def run(options: Namespace) -> None:
    data = dataset_of(options)
    gaps, classes = count_gaps(data.X), data.class_counts.to_dict()
    notes = [note.text for note in data.notes if not note.doubt]
    columns = [
        {
            "name": name,
            "role": guess.role.value,
            "missing": int(gaps.get(name, 0)),
            "reason": guess.reason,
        }
        for name, guess in data.columns.items()
    ]
    if options.json:
        content = {"rows": len(data.X), "features": data.X.shape[1], "task": data.task.value}
        content |= {"label": data.label_columns, "classes": classes, "columns": columns}
        print_json(content | {"notes": notes, "warnings": data.warnings})
        return
    print_lines(f"{data.size}.", *notes)
    numbered = [[number, *column.values()] for number, column in enumerate(columns, 1)]
    _print_ends(["", "column", "role", "missing", "because"], numbered)
    _print_ends(["class", "rows"], list(classes.items()))
    if data.warnings:
        print_lines("", *(f"Check: {warning}" for warning in data.warnings))


def _print_ends(header: list[str], lines: list[Any]) -> None:
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 10 : -10] = [["…"] * len(header)]
    print()
    print_table([header, *lines])
