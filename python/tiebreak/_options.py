"""Keywords as the library's options."""

import difflib
import keyword
import os
from collections.abc import Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Literal, TypeAlias, TypedDict

from ._faults import fault
from ._native import Rules, RulesError, option_names
from ._values import plain, spelled

Value: TypeAlias = str | float | Decimal | Fraction | date | time | timedelta | None
Texts: TypeAlias = str | Sequence[str] | None


class Options(TypedDict, total=False):
    """For type checkers and editors. The library's table of options decides, and a test compares the two."""

    by: Texts
    then: Texts
    let: Mapping[str, Value] | None
    set: Mapping[str, Value] | None
    where: Texts
    unranked: str | None
    per: Texts
    each: Texts
    sides: Mapping[str, Texts] | None
    across: str | None
    ties: Literal["competition", "dense", "ordinal", "modified", "average"] | None
    top: int | str | None
    at_cutoff: Literal["keep", "drop", "split"] | None
    value: Mapping[str, Value] | None
    require: Texts | Mapping[str, str]
    allow: Texts
    strict: bool | None
    from_: str | None
    sheet: str | None
    skip_hidden: bool | None
    encoding: str | None
    separator: str | None
    decimal: Literal["point", "comma"] | None
    dates: Literal["dmy", "mdy"] | None
    skip: int | None
    header_row: int | None
    columns: Texts
    select: Texts
    as_: str | None
    total: Texts
    explain: str | None
    to: str | None
    title: str | None
    verbatim: bool | None


OPTION_OF = {
    name.replace("-", "_") + "_" * keyword.iskeyword(name): name
    for name in option_names()
}


def from_file(path: str | os.PathLike[str]) -> Rules:
    name, raw = os.fspath(path), Path(path).read_bytes()
    try:
        text = raw.decode(
            "utf-16" if raw.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
        )
    except UnicodeDecodeError:
        raise fault(
            RulesError,
            f"{name} is not UTF-8 text: save it as UTF-8",
            (name, None, None, None),
        ) from None
    return Rules(text, name)


def text_of(word: str, value: object) -> str:
    """A list within a dict, as of `sides`, has commas between its items."""
    if word == "sides" and isinstance(value, list | tuple):
        return ", ".join(text_of(word, item) for item in value)
    try:
        value = plain(value)
    except ValueError as cause:
        raise fault(
            RulesError, f"{word}=: {cause}", (None, None, None, str(value))
        ) from None
    if not isinstance(
        value, str | int | float | Decimal | date | time | timedelta | None
    ):
        raise fault(
            RulesError,
            f"{word}= takes text or numbers, and not this {type(value).__name__}",
        )
    return spelled(value, among_commas=True)


def option_of(word: str) -> str:
    if word in OPTION_OF:
        return OPTION_OF[word]
    known = [*OPTION_OF, "join", "rules"]
    near = difflib.get_close_matches(word, known, 1)
    advice = (
        f"the nearest is {near[0]}" if near else f"the keywords are {', '.join(known)}"
    )
    raise fault(
        RulesError, f"unknown keyword {word!r}: {advice}", (None, None, None, word)
    )


def over(rules: Rules, options: Mapping[str, object]) -> Rules:
    """A keyword that is None is as one that is left out."""
    for word, value in options.items():
        name = option_of(word)
        if isinstance(value, Mapping):
            for key, item in value.items():
                rules = rules.with_entry(
                    name, "" if key is None else str(key), text_of(word, item)
                )
        elif isinstance(value, list | tuple):
            rules = rules.with_list(name, [text_of(word, item) for item in value])
        elif value is not None:
            rules = rules.with_value(name, text_of(word, value))
    return rules
