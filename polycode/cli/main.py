"""The `polycode` command."""

from __future__ import annotations

import argparse
import io
import os
import runpy
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from polycode import __version__
from polycode.cli import evaluate, export, fit, inspect, predict, reproduce
from polycode.cli import map as map_command
from polycode.cli.classroom import classroom_flags, serve_lesson
from polycode.cli.terminal import guarded_output, printable
from polycode.datasets.bundle import BUNDLE
from polycode.solver.problem import SolverError


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with guarded_output():
        _obey(arguments)


def _obey(arguments: Sequence[str] | None) -> None:
    parser = argparse.ArgumentParser(
        prog="polycode",
        description="Learn code words and an embedding together.",
        epilog="Exit codes: 0 done, 1 bad file or failed fit, 2 wrong usage, 130 interrupted.",
    )
    parser.add_argument("--version", action="version", version=f"polycode {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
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
    for command in (inspect, fit, evaluate, predict, map_command, reproduce, export):
        command.add_command(commands)
    known, flags = parser.parse_known_args(arguments)
    if known.command == "app":
        if lesson := known.classroom if isinstance(known.classroom, str) else known.lesson:
            _run(partial(serve_lesson, Path(lesson)))
        if known.classroom is not None:
            os.environ["POLYCODE_CLASSROOM"] = "true"
            flags = [*classroom_flags(flags), *flags]
        _serve(flags)
        return
    options = parser.parse_args(arguments)
    _run(partial(options.run, options))


def _run(command: Callable[[], None]) -> None:
    try:
        command()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        sys.exit(printable(f"polycode: {error.filename or 'output'}: {error.strerror}."))
    except (ValueError, SolverError) as error:
        sys.exit(printable(f"polycode: {str(error).splitlines()[0]}"))
    except MemoryError:
        sys.exit("polycode: There is not enough memory for this.")
    except KeyboardInterrupt:
        sys.exit(130)


def _serve(flags: list[str]) -> None:
    # Streamlit reads the .streamlit folder beside the script, which keeps it on loopback.
    sys.argv = ["streamlit", "run", str(BUNDLE / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
