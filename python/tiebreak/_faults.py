"""Warnings, and the faults that are found before the library is called."""

import warnings
from typing import TypeVar

from ._native import DataError, RulesError

Place = tuple[str | None, int | None, str | None, str | None]
# Whether it is a warning, the name of its check, its words, and its place.
Told = tuple[bool, str | None, str, Place]


class TiebreakWarning(UserWarning):
    """The standings may not be what was meant."""

    source: str | None
    line: int | None
    column: str | None
    text: str | None


Fault = TypeVar("Fault", DataError, RulesError, TiebreakWarning)


def fault(
    kind: type[Fault], words: str, place: Place = (None, None, None, None)
) -> Fault:
    made = kind(words)
    made.source, made.line, made.column, made.text = place
    return made


def warn_of(notes: list[Told], *, of_checks: bool = False) -> None:
    """The warnings, and maybe the notes of checks, are told as those of whoever called the caller."""
    for is_warning, check, words, place in notes:
        if is_warning or (of_checks and check):
            warning = fault(TiebreakWarning, words.partition(": ")[2], place)
            warnings.warn(warning, stacklevel=3)
