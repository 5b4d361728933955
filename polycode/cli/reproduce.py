"""`polycode reproduce`: the paper's experiments."""

from __future__ import annotations

import textwrap
from argparse import Namespace

from polycode.cli.terminal import print_table, print_warnings, status
from polycode.evaluation.experiments import section_4_1 as paper
from polycode.stage.figure_2 import figure_2_page, figure_2_recalls, recall_table
from polycode.storage.atomic import require_writable, write_atomically
from polycode.storage.sheets import csv_bytes


def run(options: Namespace) -> None:
    if options.output:
        require_writable(options.output)
    (_uci if options.experiment == "uci" else _figure_2)(options)


def _uci(options: Namespace) -> None:
    found = []
    with status(f"0 of {paper.N_RUNS} runs done") as (say, _):
        for result in paper.results(options.seed, options.jobs):
            found.append(result)
            say(f"{len(found)} of {paper.N_RUNS} runs done")
    print_warnings(f"A run on {name} failed: {fit.failure}" for name, fit in found if fit.failure)
    for table in (paper.error_table(found, options.seed), paper.claim_table(found, options.seed)):
        print_table(table)
        print()
    print(textwrap.fill(f"{paper.INTERVALS} {paper.METHOD}", 90))
    if options.output:
        write_atomically(options.output, csv_bytes(paper.all_fits(found, options.seed)))


def _figure_2(options: Namespace) -> None:
    table = recall_table(figure_2_recalls(options.seeds))
    write_atomically(options.output, figure_2_page(table, options.seeds).encode())
    print_table(table)
    print(f"\nOver {options.seeds} seeds. Wrote {options.output}")
