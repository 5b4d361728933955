"""Writing to a terminal."""

from __future__ import annotations

import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, TypeVar

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from polycode.estimators.runtime.warnings import collected_warnings

Result = TypeVar("Result")
# Control characters but tab and newline, and those that turn the direction of the text.
_COMMANDS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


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


def print_lines(*lines: object) -> None:
    print(*map(printable, lines), sep="\n")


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


@contextmanager
def status(activity: str) -> Iterator[tuple[Callable[[str], None], list[str]]]:
    """On a terminal, says what is going on and for how long.

    Yields a way to say more, and the list that gets the warnings of fits.
    """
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
        yield lambda text: progress.update(task, description=printable(text)), warnings


def run_all(tasks: Sequence[Callable[[], Result]], step: str) -> tuple[list[Result], list[str]]:
    """One after another, counted on the terminal. Returns their results and their warnings."""
    results = []
    with status(step) as (say, warnings):
        for number, task in enumerate(tasks, start=1):
            say(f"{step} {number} of {len(tasks)}")
            results.append(task())
    return results, warnings
