"""Reading arguments from a terminal, and writing to it."""

from __future__ import annotations

import argparse
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any, TextIO

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from polycode.estimators.runtime.warnings import collected_warnings

# Control characters but tab and newline, and those that turn the direction of the text.
_COMMANDS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(text)

    return parse


def printable(text: object) -> str:
    """A file's text must not send commands to the terminal."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in str(text))


def defused(text: str) -> str:
    """Like `printable`, but for many lines, and it leaves all that is only unusual as it is."""
    return _COMMANDS.sub(lambda sign: ascii(sign[0])[1:-1], text)


class _Guarded:
    """A stream that passes on no command, whoever writes to it."""

    def __init__(self, stream: TextIO) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        return self.unguarded.write(defused(text))

    def isatty(self) -> bool:
        """So that no library sends colours."""
        return False

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


@contextmanager
def guarded_output() -> Iterator[None]:
    with redirect_stdout(_Guarded(sys.stdout)), redirect_stderr(_Guarded(sys.stderr)):
        yield


def print_table(lines: Sequence[Sequence[object]]) -> None:
    table = Table.grid(padding=(0, 2))
    for line in lines:
        table.add_row(*(Text(printable(cell)) for cell in line))
    # No cell is wrapped or cut, whatever the terminal's width.
    with (console := Console(width=10**6)).capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        print(f"Check: {printable(warning)}", file=sys.stderr)


def print_json(content: Any) -> None:
    def strict(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: strict(item) for key, item in value.items()}
        if isinstance(value, list):
            return [strict(item) for item in value]
        return None if isinstance(value, float) and not math.isfinite(value) else value

    print(json.dumps(strict(content), indent=1, default=str))


@dataclass(frozen=True)
class Status:
    say: Callable[[str], None]
    warnings: list[str]


@contextmanager
def status(activity: str) -> Iterator[Status]:
    """On a terminal, says what is going on and for how long. Collects the warnings of fits."""
    console = Console(file=getattr(sys.stderr, "unguarded", sys.stderr))
    columns = "{task.description}", TimeElapsedColumn(), "(Ctrl-C stops)"
    progress = Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = progress.add_task(activity)
    with progress, collected_warnings() as warnings:
        yield Status(lambda text: progress.update(task, description=printable(text)), warnings)
