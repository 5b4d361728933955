"""The `polycode` command."""

from __future__ import annotations

import argparse
import runpy
import sys
from collections.abc import Sequence

from polycode import __version__
from polycode.cli import reproduce
from polycode.data.bundle import BUNDLE


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="polycode", description="Learn code words and an embedding together."
    )
    parser.add_argument("--version", action="version", version=f"polycode {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "app",
        help="open the app in a browser",
        description="Serve the app on this computer only. Other flags are passed on to "
        "`streamlit run`, for example --server.port=8600 or --server.headless=true.",
    )
    reproduce.add_command(commands)
    known, flags = parser.parse_known_args(arguments)
    if known.command == "app":
        _serve(flags)
        return
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except OSError as error:
        sys.exit(f"polycode: {error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(130)


def _serve(flags: list[str]) -> None:
    # Streamlit reads the .streamlit folder beside the script, which keeps it on loopback.
    sys.argv = ["streamlit", "run", str(BUNDLE / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
