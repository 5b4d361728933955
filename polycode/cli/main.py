"""The `polycode` command. Each subcommand but `app` is the `run` of the module of its name."""

from __future__ import annotations

import io
import os
import runpy
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from polycode.cli.classroom import classroom_flags, serve_lesson
from polycode.cli.flags import command_line
from polycode.cli.terminal import guarded_output, printable
from polycode.datasets.bundle import BUNDLE
from polycode.solver.problem import SolverError


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = command_line()
    with guarded_output():
        options, others = parser.parse_known_args(arguments)
        if options.command == "app":
            _app(options.classroom, options.lesson, others)
            return
        # Only the app takes flags that we do not know.
        options = parser.parse_args(arguments)
        with _exit_codes():
            import_module(f"polycode.cli.{options.command}").run(options)


@contextmanager
def _exit_codes() -> Iterator[None]:
    try:
        yield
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


def _app(classroom: str | bool | None, lesson: str | None, flags: list[str]) -> None:
    if lesson := classroom if isinstance(classroom, str) else lesson:
        with _exit_codes():
            serve_lesson(Path(lesson))
    if classroom is not None:
        os.environ["POLYCODE_CLASSROOM"] = "true"
        flags = [*classroom_flags(flags), *flags]
    _serve(flags)


def _serve(flags: list[str]) -> None:
    # Streamlit reads the .streamlit folder beside the script, which keeps it on loopback.
    sys.argv = ["streamlit", "run", str(BUNDLE / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
