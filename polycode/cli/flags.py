"""The flags that several commands share: how to read a file, and how to fit it."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polycode.cli.terminal import whole_number
from polycode.scenes.settings import DISTANCE_TITLES, LEARNER_TITLES, SETTINGS

if TYPE_CHECKING:
    from polycode.data.dataset import Choices, Dataset
    from polycode.data.predictions_file import PredictionsFile
    from polycode.data.reading.table import Format, Table
    from polycode.evaluation.recipe import Recipe
    from polycode.relations.class_relations import ClassRelations

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " "}
_ROLES = {
    "numeric": "numeric",
    "categorical": "categorical",
    "id": "identifier",
    "group": "group",
    "time": "time",
    "split": "split",
    "ignore": "ignored",
}


def new_command(
    commands: Any, name: str, run: Callable[[argparse.Namespace], None], help: str, example: str
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        name,
        help=help,
        description=f"{help[0].upper()}{help[1:]}.",
        epilog=f"Example: polycode {name} {example}",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(run=run, parser=parser)
    return parser


def add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        help="delimited text, ARFF, libsvm, Parquet or a workbook; - for standard input",
    )
    group = parser.add_argument_group("format (worked out from the file unless given)")
    group.add_argument("--member", metavar="NAME", help="the file to take from a zip archive")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--encoding", help="such as utf-8 or cp1250")
    group.add_argument("--separator", help="one character, tab or space")
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the columns have names"
    )
    group.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,"
    )


def add_match(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--match",
        nargs=2,
        action="append",
        default=[],
        metavar=("TRAINED", "COLUMN"),
        help="take this file's COLUMN, a name or a number from 1, for one of the training file",
    )


def dataset_like(
    options: argparse.Namespace, like: Any, other: tuple[str, Format] | None = None, **how: Any
) -> Dataset:
    """The command's file, or the `other` one, in the terms of a model or a data set."""
    from polycode.data.matching import matched, read_second

    name, form = other or (options.file, format_of(options))
    table = read_second(source_of(name), form, like, how.get("label", ()))
    match = {trained: _column(table, own) for trained, own in options.match}
    return matched(table, like, match=match, **how)


def add_roles(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "columns (worked out from the file unless given)",
        "A COLUMN is a name, or a number from 1. Repeat a flag for several.",
    )
    repeated: dict[str, Any] = {"action": "append", "default": []}
    group.add_argument(
        "--label", metavar="COLUMN", help="what to predict; several for a ranker", **repeated
    )
    group.add_argument(
        "--task",
        choices=["classes", "labels", "grades", "ranks"],
        help="what the label columns hold",
    )
    for flag, role in _ROLES.items():
        group.add_argument(
            f"--{flag}", metavar="COLUMN", help=f"give it the role {role}", **repeated
        )
    group.add_argument(
        "--merge", nargs=2, metavar=("CLASS", "INTO"), help="count one class as another", **repeated
    )
    group.add_argument(
        "--no-label", metavar="CLASS", help="leave out this class's rows", **repeated
    )
    group.add_argument(
        "--independent",
        action="store_true",
        help="hold out rows at random: look for no group, split, runs or copies",
    )


def add_recipe(parser: argparse.ArgumentParser) -> None:
    def within_limits(name: str) -> Callable[[str], int]:
        limits = SETTINGS[name].off_stage or SETTINGS[name].limits
        return whole_number(int(limits.low), int(limits.high))

    group = parser.add_argument_group("model")
    group.add_argument(
        "--learner",
        choices=["auto", "tuned", *LEARNER_TITLES],
        default="auto",
        help="tuned blends several families; auto (the default) takes that for small data, and "
        "otherwise trees",
    )
    group.add_argument("-C", "--C", type=float, help="the penalty for errors (default: 1)")
    group.add_argument(
        "--code-length",
        type=within_limits("length"),
        metavar="L",
        help="default: classes - 1, up to 64",
    )
    group.add_argument("--distance", choices=DISTANCE_TITLES, help="default: dot")
    group.add_argument("--balanced", action="store_true", help="give each class the same weight")
    group.add_argument("--seed", type=within_limits("seed"), default=0, help="default: 0")


def add_relations(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what is known about the classes")
    group.add_argument(
        "--relations",
        action="append",
        default=[],
        metavar="FILE",
        help="describes classes, which then need no rows; repeat it to combine files",
    )
    group.add_argument(
        "--relations-kind",
        choices=["attributes", "similarities", "distances", "hierarchy", "likes"],
        help="what those files hold (worked out from each unless given)",
    )
    group.add_argument(
        "--relations-names",
        metavar="FILE",
        help="the names of the first file's numbered nodes, or of its rows if it is a bare matrix",
    )


def relations_of(options: argparse.Namespace, data: Dataset) -> ClassRelations | None:
    from polycode.data.errors import DataError
    from polycode.data.relations_file import read_relations
    from polycode.names import quoted

    combined = None
    for place, path in enumerate(options.relations):
        names = None if place else options.relations_names
        try:
            found = read_relations(
                path, options.relations_kind, names=names, classes=data.class_counts.index
            )
        except DataError as error:
            raise DataError(f"In the relations {quoted(path)}: {error}") from error
        combined = combined + found if combined else found
    return combined


def recipe_of(options: argparse.Namespace) -> Recipe:
    from polycode.evaluation.recipe import Recipe

    return Recipe(
        options.learner,
        options.C,
        options.code_length,
        options.distance,
        options.balanced,
        options.seed,
    )


def format_of(options: argparse.Namespace) -> Format:
    from polycode.data.reading.table import Format

    separator = _SEPARATORS.get(options.separator, options.separator)
    return Format(
        options.member, options.sheet, options.encoding, separator, options.header, options.decimal
    )


def source_of(name: str) -> Any:
    return sys.stdin.buffer if name == "-" else name


def add_predictions(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a file of another model's predictions")
    group.add_argument(
        "--predictions",
        action=argparse.BooleanOptionalAction,
        help="whether the file holds predictions, and not features (worked out unless given)",
    )
    group.add_argument("--against", metavar="FILE", help="a second model's, for the same rows")


def dataset_of(options: argparse.Namespace) -> Dataset:
    from polycode.data.dataset import interpret

    return interpret(*_table_and_choices(options, options.file))


def dataset_or_predictions(options: argparse.Namespace) -> Dataset | PredictionsFile:
    from polycode.data.dataset import interpret
    from polycode.data.errors import DataError
    from polycode.data.predictions_file import predictions_in
    from polycode.names import quoted

    def required(found: PredictionsFile | None, name: str) -> PredictionsFile:
        if found is None:
            raise DataError(
                f"No predictions were found in {quoted(name)}. Beside the labels it needs a column "
                "such as “predicted”, or a column of scores that is named after each class."
            )
        return found

    read = _table_and_choices(options, options.file)
    is_meant = True if options.against else options.predictions
    # These flags ask for a fit.
    has_recipe = options.learner != "auto" or getattr(options, "test", None)
    found = None if is_meant is False else predictions_in(*read)
    if not is_meant and (found is None or (found.question and has_recipe)):
        return interpret(*read)
    found = required(found, options.file)
    if has_recipe:
        raise DataError(
            "This file holds a model's predictions, so there is nothing to fit. To learn from its "
            "columns all the same, add --no-predictions."
        )
    if found.question and not is_meant:
        raise DataError(f"{found.question} Say which, with --predictions or --no-predictions.")
    if not options.against:
        return found
    other = required(predictions_in(*_table_and_choices(options, options.against)), options.against)
    return found.against(other, (Path(options.file).name, Path(options.against).name))


def _table_and_choices(options: argparse.Namespace, name: str) -> tuple[Table, Choices]:
    from polycode.data.dataset import Choices
    from polycode.data.reading.files import read_table

    table = read_table(source_of(name), format_of(options))
    roles = {
        _column(table, name): role
        for flag, role in _ROLES.items()
        for name in getattr(options, flag)
    }
    label = [_column(table, name) for name in options.label]
    merge, no_label = dict(options.merge), options.no_label or None
    return table, Choices(label, roles, options.task, merge, no_label, options.independent)


def predictor_of(path: str) -> Any:
    from polycode.storage.model_file import load_model, predictor_in

    return predictor_in(load_model(path))


def _column(table: Table, given: str) -> str | int:
    is_number = given.isdecimal() and given not in table.names and 0 < len(given.lstrip("0")) < 9
    return int(given) - 1 if is_number else given
