"""Reading arguments from a terminal, and writing to it."""

from __future__ import annotations

import argparse
import json
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(text)

    return parse


def printable(text: object) -> str:
    """A file's text must not send commands to the terminal."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in str(text))


def print_table(lines: Sequence[Sequence[object]]) -> None:
    cells = [[printable(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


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


class Status:
    """One line on a terminal, which says what is going on and for how long. Silent elsewhere."""

    def __init__(self) -> None:
        self.activity = ""
        self.warnings: list[str] = []
        self._began = self._shown = time.monotonic()

    def say(self, activity: str) -> None:
        self.activity, self._shown = activity, -math.inf
        self.tick()

    def tick(self) -> None:
        if time.monotonic() - self._shown > 0.2:
            self._shown = time.monotonic()
            self.write(f"{self.activity}: {self._shown - self._began:.0f} s (Ctrl-C stops)")

    def write(self, text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{text:<60}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def status(activity: str) -> Iterator[Status]:
    """Follows the fits made inside it, and collects their warnings."""
    from polycode.estimators.watching import Watcher, watching

    line = Status()
    line.say(activity)
    try:
        with watching(Watcher(line.tick, line.warnings.append)):
            yield line
    finally:
        line.write("")
