"""The inputs and the rules of a call, and running the library on no more columns than it needs."""

import os
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from . import _data, _lists, _options
from ._data import Input
from ._faults import fault
from ._native import DataError, Frame, Ranking, RowRanks, Rules, RulesError
from ._options import Step
from ._tables import OwnFrame, Table

GivenRules: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None
Source: TypeAlias = tuple[Frame | bytes, str | None]
Result = TypeVar("Result", Ranking, RowRanks)


@dataclass
class Job:
    stacked: list[Input]
    joined: list[Input]
    steps: list[Step]
    """Unlike the library's rules, the steps that make them can be pickled."""

    def __post_init__(self) -> None:
        self.rules = _options.rules_of(self.steps)

    def __reduce__(self) -> tuple[object, ...]:
        return Job, (self.stacked, self.joined, self.steps)

    @property
    def tables(self) -> list[Table]:
        return [given.table for given in self.stacked + self.joined]

    def run_whole(
        self, run: Callable[[list[Source], list[Source], Rules], Result]
    ) -> Result:
        stacked, joined = (
            [(given.table.contents(), given.name) for given in inputs]
            for inputs in (self.stacked, self.joined)
        )
        return run(stacked, joined, self.rules)

    def run(
        self, run: Callable[[list[Source], list[Source], Rules], Result]
    ) -> tuple[Result, list[int] | None]:
        """The result, and the columns that it was given unless that was all of them."""
        (table, name, _), *others = self.stacked + self.joined
        if isinstance(table, OwnFrame) and not others:
            needed = self.needed_columns(table)
            if len(needed) < len(table.names):
                try:
                    result = run([(table.converted(needed), name)], [], self.rules)
                    if all(check != "summary-row" for _, check, *_ in result.notes()):
                        return result, needed
                except (DataError, RulesError):
                    # The other columns may clear up the doubt, or else they make a better message.
                    pass
        return self.run_whole(run), None

    def needed_columns(self, table: OwnFrame) -> list[int]:
        def texts(columns: list[int], count: int) -> list[list[str]]:
            return [_lists.texts(table.ends(column, count)) for column in columns]

        return self.rules.needed_columns(
            table.names, table.are_texts(), len(table), texts
        )


def job_of(
    parts: Sequence[tuple[str | None, object]],
    rules: GivenRules,
    join: Sequence[_data.Join] | None,
    options: Mapping[str, object],
    *,
    is_kept: bool,
) -> Job:
    """`parts` are to be stacked, and may be tables already."""
    filed, file_steps, folder = {}, [], Path()
    if isinstance(rules, Mapping):
        filed = _options.keywords_of(rules)
        own_join = filed.pop("join", None)
        join = as_pairs(own_join) if join is None else join
    elif rules is not None:
        file_steps, folder = [_options.from_file(rules)], Path(rules).parent
    if join is None:
        files = _options.rules_of(file_steps).joined_files() if file_steps else []
        join_steps: list[Step] = []
        joined = [_data.read(folder / it, None, None, is_kept=is_kept) for it in files]
    else:
        join_steps, joined = read_joins(join, is_kept)
    usual_names = (
        [f"input{number + 1}" for number in range(len(parts))]
        if len(parts) > 1
        else ["input" if joined else None]
    )
    stacked = [
        Input(part, usual)
        if isinstance(part, Table)
        else _data.read(part, name, usual, is_kept=is_kept)
        for (name, part), usual in zip(parts, usual_names)
    ]

    def name_of(label: Hashable) -> str | None:
        names = (given.table.name_of(label) for given in stacked + joined)
        return next((name for name in names if name is not None), None)

    if filed:
        file_steps = [*_options.steps_of(filed, name_of), ("filed", ())]
    steps = file_steps + _options.steps_of(options, name_of) + join_steps
    return Job(stacked, joined, steps)


def as_pairs(joins: Any) -> Any:
    """A dict of rules may have its joins as a rule file does: each a dict with a `file` and `on`."""

    def pair(join: Any) -> Any:
        if not (isinstance(join, Mapping) and {"file", "on"} <= join.keys()):
            return join
        reading = {key: join[key] for key in join if key not in ("file", "on")}
        return join["file"], join["on"], _options.keywords_of(reading)

    if joins is None:
        return None
    return [pair(join) for join in (joins if isinstance(joins, list) else [joins])]


def read_joins(
    joins: Sequence[_data.Join], is_kept: bool
) -> tuple[list[Step], list[Input]]:
    """They take the place of a rule file's."""
    if not all(
        isinstance(pair, list | tuple)
        and len(pair) in (2, 3)
        and len(_data.parts(pair[0])) == 1
        for pair in joins
    ):
        raise fault(
            RulesError,
            'join= takes a list of pairs, each of one table and its keys: join=[(exam, "id")]',
        )
    parts = [_data.parts(data)[0] for data, *_ in joins]
    # A path may name a sheet, as in book.xlsx#Sheet, which the library takes off.
    paths = [
        os.fspath(part) if isinstance(part, str | os.PathLike) else ""
        for _, part in parts
    ]
    keys = [on if isinstance(on, str) else ", ".join(on) for _, on, *_ in joins]
    readings = [
        [
            (_options.option_of(word), _options.text_of(word, value))
            for more in rest
            for word, value in more.items()
        ]
        for _, _, *rest in joins
    ]
    steps: list[Step] = [("with_joins", (list(zip(paths, keys, readings)),))]
    given = zip(parts, paths, _options.rules_of(steps).joined_files())
    return steps, [
        _data.read(file if path else part, name, f"join{number}", is_kept=is_kept)
        for number, ((name, part), path, file) in enumerate(given, 1)
    ]
