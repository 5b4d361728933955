"""`polycode reproduce`: the paper's experiments."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from polycode.cli.terminal import print_table, whole_number
from polycode.storage.atomic import require_writable, write_atomically


def add_command(commands: Any) -> None:
    parser = commands.add_parser("reproduce", help="repeat an experiment of the paper")
    experiments = parser.add_subparsers(dest="experiment", required=True)
    figure = experiments.add_parser(
        "figure2",
        help="the toy with a missing class",
        description="Solve the paper's Figure 2, print its recall over seeds, and write both as "
        "one HTML file that works offline.",
    )
    figure.add_argument(
        "-o", "--output", type=Path, default=Path("figure2.html"), help="default: %(default)s"
    )
    figure.add_argument(
        "--seeds",
        type=whole_number(1, 1000),
        default=20,
        help="how many draws of the data the table covers (default: %(default)s)",
    )
    figure.set_defaults(run=_figure_2)


def _figure_2(options: argparse.Namespace) -> None:
    from polycode.ui.missing_story import figure_2_page, figure_2_recalls, recall_table

    require_writable(options.output)
    table = recall_table(figure_2_recalls(options.seeds))
    write_atomically(options.output, figure_2_page(table, options.seeds).encode())
    print_table(table)
    print(f"\nOver {options.seeds} seeds. Wrote {options.output}")
