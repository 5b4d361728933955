"""Every command's flags. Nothing here loads a large library, so that `--help` is quick."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path
from typing import Any

from polycode import __version__
from polycode.scenes.settings import DISTANCE_TITLES, LEARNER_TITLES, SETTINGS

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " "}
ROLES = {
    "numeric": "numeric",
    "categorical": "categorical",
    "id": "identifier",
    "group": "group",
    "time": "time",
    "split": "split",
    "ignore": "ignored",
}


def command_line() -> ArgumentParser:
    parser = ArgumentParser(
        prog="polycode",
        description="Learn code words and an embedding together.",
        epilog="Exit codes: 0 done, 1 bad file or failed fit, 2 wrong usage, 130 interrupted.",
    )
    parser.add_argument("--version", action="version", version=f"polycode {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for add in (_app, _inspect, _fit, _evaluate, _predict, _map, _reproduce, _export):
        add(commands)
    return parser


def fitting_defaults() -> dict[str, Any]:
    """By name, the flags that say what to fit and how."""
    parser = ArgumentParser()
    for add in (_add_roles, _add_recipe, _add_relations, _add_predictions):
        add(parser)
    return vars(parser.parse_args([]))


def _app(commands: Any) -> None:
    app = commands.add_parser(
        "app",
        help="open the app in a browser",
        description="Serve the app on this computer only. Other flags are passed on to "
        "`streamlit run`, for example --server.port=8600 or --server.headless=true.",
    )
    app.add_argument(
        "--classroom",
        nargs="?",
        const=True,
        metavar="LESSON",
        help="serve everyone on this computer's network, with no login, and take smaller uploads. "
        "With a lesson file, visitors arrive at that lesson",
    )
    app.add_argument(
        "--lesson", metavar="LESSON", help="open at this lesson file, with or without --classroom"
    )


def _inspect(commands: Any) -> None:
    help = "show how a table is read, with the reason for each guess"
    parser = _table_command(commands, "inspect", help, "glass.data")
    _add_file(parser)
    _add_roles(parser)


def _fit(commands: Any) -> None:
    help = "fit a model to all rows of a table, and save it"
    parser = _table_command(commands, "fit", help, "glass.data -o glass.polycode")
    _add_output(parser, "default: %(default)s", default="model.polycode", metavar="MODEL")
    for add in (_add_file, _add_roles, _add_recipe, _add_relations):
        add(parser)


def _evaluate(commands: Any) -> None:
    help = "measure a fit on rows that it has not seen, beside a random forest"
    parser = _table_command(commands, "evaluate", help, "sat.trn --test sat.tst")
    way = parser.add_mutually_exclusive_group()
    way.add_argument(
        "--folds",
        type=_whole_number(1, 100),
        metavar="N",
        help="cross-validate; 1 holds out a fifth (default: the file's own split, or "
        "else 5, or 1 above 5,000 rows)",
    )
    way.add_argument("--test", metavar="FILE", help="fit to all rows, and measure on this file")
    way.add_argument(
        "--model", metavar="MODEL", help="fit nothing: measure this saved model on the file"
    )
    parser.add_argument("--test-member", metavar="NAME", help="the test file within a zip")
    parser.add_argument("--test-sheet", metavar="NAME", help="the test sheet of a workbook")
    for add in (_add_file, _add_match, _add_roles, _add_recipe, _add_relations, _add_predictions):
        add(parser)


def _predict(commands: Any) -> None:
    help = "predict the rows of a table with a saved model, and write them as CSV"
    parser = _table_command(commands, "predict", help, "glass.polycode new.csv -o predicted.csv")
    parser.add_argument("model", help="a file from `polycode fit`, the app or save_model")
    _add_output(parser, "default: standard output", metavar="FILE")
    parser.add_argument(
        "--adapt",
        action=BooleanOptionalAction,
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
    _add_file(parser)
    _add_match(parser)


def _map(commands: Any) -> None:
    help = "draw how the classes relate, as an interactive page that works offline"
    parser = _table_command(commands, "map", help, "glass.csv -o map.html")
    _add_output(parser, "default: %(default)s", default="map.html", metavar="PAGE")
    for add in (_add_file, _add_roles, _add_recipe, _add_predictions):
        add(parser)
    group = parser.add_argument_group(
        "a code, such as a network's last layer",
        "A .npy, .npz or safetensors file is one. The rest is worked out unless given.",
    )
    group.add_argument("--code", action="store_true", help="take a table as a word in each row")
    group.add_argument("--tensor", metavar="NAME", help="which of the file's tensors it is")
    group.add_argument("--names", metavar="FILE", help="the classes' names, in the words' order")
    group.add_argument("--bias", metavar="FILE", help="a file of its bias, or a tensor's name")
    group.add_argument(
        "--on-side", action=BooleanOptionalAction, help="whether its columns are the words"
    )


def _reproduce(commands: Any) -> None:
    parser = commands.add_parser("reproduce", help="repeat an experiment of the paper")
    experiments = parser.add_subparsers(dest="experiment", required=True)
    figure = experiments.add_parser(
        "figure2",
        help="the toy with a missing class",
        description="Solve the paper's Figure 2, print its recall over seeds, and write both as "
        "one HTML file that works offline.",
    )
    _add_output(figure, "default: %(default)s", default="figure2.html")
    help = "how many draws of the data the table covers (default: %(default)s)"
    figure.add_argument("--seeds", type=_whole_number(1, 1000), default=20, help=help)
    uci = experiments.add_parser(
        "uci",
        help="section 4.1: glass and iris",
        description="Run the paper's solver on glass and iris beside a tree and a polynomial SVM, "
        "and say which of the paper's claims hold. It takes some minutes.",
    )
    _add_output(uci, "also write every fit to this CSV file")
    uci.add_argument("--seed", type=_whole_number(0, 2**31), default=0, help="default: 0")
    help = "fits at once (default: one for each core)"
    uci.add_argument("--jobs", type=_whole_number(1, 256), default=-1, help=help)


def _export(commands: Any) -> None:
    parser = commands.add_parser(
        "export",
        help="write the course, or your own lesson, as a website",
        description="Solve every exercise beforehand, and write static files that need no Python. "
        "They work from a folder, and from any web host.",
    )
    parser.add_argument(
        "lesson", nargs="?", type=Path, help="a lesson file (default: polycode's own course)"
    )
    help = "a folder, or a file that ends in .zip (default: %(default)s)"
    _add_output(parser, help, default="course")


def _table_command(commands: Any, name: str, help: str, example: str) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(
        name,
        help=help,
        description=f"{help[0].upper()}{help[1:]}.",
        epilog=f"Example: polycode {name} {example}",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(parser=parser)
    return parser


def _add_output(parser: ArgumentParser, help: str, **more: Any) -> None:
    parser.add_argument("-o", "--output", type=Path, help=help, **more)


def _add_file(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        help="delimited text, ARFF, libsvm, Parquet or a workbook; - for standard input",
    )
    group = parser.add_argument_group("format (worked out from the file unless given)")
    group.add_argument("--member", metavar="NAME", help="the file to take from a zip archive")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--encoding", help="such as utf-8 or cp1250")
    group.add_argument(
        "--separator",
        type=lambda sign: _SEPARATORS.get(sign, sign),
        help="one character, tab or space",
    )
    group.add_argument(
        "--header", action=BooleanOptionalAction, help="whether the columns have names"
    )
    group.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,"
    )


def _add_match(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--match",
        nargs=2,
        action="append",
        default=[],
        metavar=("TRAINED", "COLUMN"),
        help="take this file's COLUMN, a name or a number from 1, for one of the training file",
    )


def _add_roles(parser: ArgumentParser) -> None:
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
    for flag, role in ROLES.items():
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


def _add_recipe(parser: ArgumentParser) -> None:
    def within_limits(name: str) -> Callable[[str], int]:
        limits = SETTINGS[name].off_stage or SETTINGS[name].limits
        return _whole_number(int(limits.low), int(limits.high))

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


def _add_relations(parser: ArgumentParser) -> None:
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


def _add_predictions(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("a file of another model's predictions")
    group.add_argument(
        "--predictions",
        action=BooleanOptionalAction,
        help="whether the file holds predictions, and not features (worked out unless given)",
    )
    group.add_argument("--against", metavar="FILE", help="a second model's, for the same rows")


def _whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(text)

    return parse
