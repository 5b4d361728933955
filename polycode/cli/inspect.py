"""`polycode inspect`: how a file is read, and why."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any

from polycode.cli.flags import add_file, add_roles, dataset_of, new_command
from polycode.cli.terminal import print_json, print_table, printable

if TYPE_CHECKING:
    from polycode.data.dataset import Dataset

_MOST_LINES = 60


def add_command(commands: Any) -> None:
    parser = new_command(
        commands,
        "inspect",
        _run,
        "show how a table is read, with the reason for each guess",
        "glass.data",
    )
    add_file(parser)
    add_roles(parser)


def described(data: Dataset) -> dict[str, Any]:
    from polycode.tables import count_gaps

    gaps = count_gaps(data.X)
    return {
        "rows": len(data.X),
        "features": data.X.shape[1],
        "task": data.task.value,
        "label": data.label_columns,
        "classes": data.class_counts.to_dict(),
        "columns": [
            {
                "name": name,
                "role": guess.role.value,
                "missing": int(gaps.get(name, 0)),
                "reason": guess.reason,
            }
            for name, guess in data.columns.items()
        ],
        "notes": [note.text for note in data.notes if not note.doubt],
        "warnings": data.warnings,
    }


def _run(options: argparse.Namespace) -> None:
    data = dataset_of(options)
    found = described(data)
    if options.json:
        return print_json(found)
    print(f"{data.size}.")
    for note in found["notes"]:
        print(printable(note))
    numbered = [[number, *column.values()] for number, column in enumerate(found["columns"], 1)]
    for header, lines in [
        (["", "column", "role", "missing", "because"], numbered),
        (["class", "rows"], list(found["classes"].items())),
    ]:
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 10 : -10] = [["…"] * len(header)]
        print()
        print_table([header, *lines])
    if data.warnings:
        print("", *(f"Check: {printable(warning)}" for warning in data.warnings), sep="\n")
    return None
