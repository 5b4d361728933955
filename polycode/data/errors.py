"""What is said about data: errors, which stop the work, and notes, which do not."""

from __future__ import annotations

from dataclasses import dataclass


class DataError(ValueError):
    """Data, or an edit to them, cannot be used. The message names the cause."""


@dataclass(frozen=True)
class Note:
    """A guess with its reason. A `doubt` is one that the user should check.

    A `caution` is a doubt about the data themselves, however they are read.
    """

    text: str
    doubt: bool = False
    caution: bool = False


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
