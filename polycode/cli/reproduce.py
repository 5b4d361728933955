"""`polycode reproduce`: the paper's experiments."""

from __future__ import annotations

import argparse
import textwrap
from pathlib import Path
from typing import Any

from polycode.cli.terminal import print_table, print_warnings, status, whole_number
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
    uci = experiments.add_parser(
        "uci",
        help="section 4.1: glass and iris",
        description="Run the paper's solver on glass and iris beside a tree and a polynomial SVM, "
        "and say which of the paper's claims hold. It takes some minutes.",
    )
    uci.add_argument("-o", "--output", type=Path, help="also write every fit to this CSV file")
    uci.add_argument("--seed", type=whole_number(0, 2**31), default=0, help="default: 0")
    uci.add_argument(
        "--jobs",
        type=whole_number(1, 256),
        default=-1,
        help="fits at once (default: one for each core)",
    )
    uci.set_defaults(run=_uci)


def _uci(options: argparse.Namespace) -> None:
    from polycode.evaluation.experiments import section_4_1 as paper
    from polycode.storage.sheets import csv_bytes

    if options.output:
        require_writable(options.output)
    found = []
    with status(f"0 of {paper.N_RUNS} runs done") as line:
        for result in paper.results(options.seed, options.jobs):
            found.append(result)
            line.say(f"{len(found)} of {paper.N_RUNS} runs done")
    print_warnings(f"A run on {name} failed: {run.failure}" for name, run in found if run.failure)
    for table in (paper.error_table(found, options.seed), paper.claim_table(found, options.seed)):
        print_table(table)
        print()
    print(textwrap.fill(f"{paper.INTERVALS} {paper.METHOD}", 90))
    if options.output:
        write_atomically(options.output, csv_bytes(paper.all_fits(found, options.seed)))


def _figure_2(options: argparse.Namespace) -> None:
    from polycode.stage.figure_2 import figure_2_page, figure_2_recalls, recall_table

    require_writable(options.output)
    table = recall_table(figure_2_recalls(options.seeds))
    write_atomically(options.output, figure_2_page(table, options.seeds).encode())
    print_table(table)
    print(f"\nOver {options.seeds} seeds. Wrote {options.output}")
