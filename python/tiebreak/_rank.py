"""`ranks`, `with_rank` and `rank`."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Optional

from . import _data, _options
from ._faults import fault, warn_of
from ._job import GivenRules, Job, job_of
from ._native import Ranking, RowRanks, RulesError
from ._standings import Standings
from ._tables import Addition, OwnFrame, Table

if sys.version_info >= (3, 11):
    from typing import Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack
else:
    # Python 3.10 has no such form, and the package needs no other package.
    Unpack = Optional

# These shape the standings, which `ranks` and `with_rank` do not give.
OF_STANDINGS = ("select", "total", "explain", "to", "title", "verbatim")


def ranks(
    data: Any,
    *,
    ascending: bool | Sequence[bool] | None = None,
    rules: GivenRules = None,
    join: Sequence[_data.Join] | None = None,
    **options: Unpack[_options.Options],
) -> Any:
    """One rank for each row of `data`, in its own order.

        frame["place"] = ranks(frame, by="0.3*coursework + 0.7*exam", per="class")

    pandas gets a Series with its index, Polars a Series, NumPy and PyArrow an array, and any other data
    a list. A row that has no rank, or misses `top`, gets null. With `each`, a row gets the rank of its
    competitor. A Series, an array or a list of values needs no `by`, and its highest value wins unless
    `ascending` is true.

    Raises `RulesError` or `DataError`. What a check changes is told as a `TiebreakWarning`.
    """
    job = job_by_row("ranks", data, rules, join, {**options, "ascending": ascending})
    found, _ = job.run(RowRanks)
    warn_of(found.notes(), of_checks=True)
    return job.tables[0].ranks(found.frame(False), found.has_halves())


def with_rank(
    frame: Any,
    *,
    ascending: bool | Sequence[bool] | None = None,
    rules: GivenRules = None,
    join: Sequence[_data.Join] | None = None,
    **options: Unpack[_options.Options],
) -> Any:
    """The same kind of frame, with the columns of `let` and then the rank added.

        with_rank(frame, let={"total": "0.3*coursework + 0.7*exam"}, by="total", per="class")

    The rank is as `ranks` gives it. No row is dropped or moved, and `frame` itself stays as it is.

    Raises `RulesError` or `DataError`. What a check changes is told as a `TiebreakWarning`.
    """
    keywords = {**options, "ascending": ascending}
    job = job_by_row("with_rank", frame, rules, join, keywords)
    found, _ = job.run(RowRanks)
    table, columns = job.tables[0], found.frame(True)
    is_rank_named = any(
        arguments[:1] == ("as",)
        for method, arguments in job.steps
        if method == "with_value"
    )
    additions = additions_to(table, columns.names(), is_rank_named)
    warn_of(found.notes(), of_checks=True)
    return table.with_columns(columns, additions)


def rank(
    data: _data.Data,
    *,
    ascending: bool | Sequence[bool] | None = None,
    rules: GivenRules = None,
    join: Sequence[_data.Join] | None = None,
    **options: Unpack[_options.Options],
) -> Standings:
    """The standings: the rows of `data` in the order of their ranks.

        rank(marks, let={"total": "0.3*coursework + 0.7*exam"}, by="total, exam", per="class", top=3)

    `data` is a data frame, a path, bytes, a list of dicts, or a list of those to stack.

    Raises `RulesError` or `DataError`, and warns with `TiebreakWarning`.
    """
    keywords = {**options, "ascending": ascending}
    job = job_of(_data.parts(data), rules, join, keywords, is_kept=True)
    ranking, needed = job.run(Ranking)
    warn_of(ranking.notes())
    return Standings(job, ranking, needed)


def job_by_row(
    function: str,
    data: Any,
    rules: GivenRules,
    join: Sequence[_data.Join] | None,
    options: Mapping[str, object],
) -> Job:
    for word in OF_STANDINGS:
        if options.get(word) is not None:
            words = (
                f"{function}() gives no standings, so it takes no {word}=: use rank()"
            )
            raise fault(RulesError, words, (None, None, None, word))
    column = _data.lone_column(data)
    if column is None:
        parts = _data.parts(data)
        if len(parts) != 1:
            raise TypeError(f"{function}() takes one table or one column")
        return job_of(parts, rules, join, options, is_kept=False)
    may_have_key = "by" in rules if isinstance(rules, Mapping) else rules is not None
    if options.get("by") is None and not may_have_key:
        ascending = options.get("ascending") or False
        key = _options.quoted(column.names[-1])
        options = {**options, "by": key, "ascending": ascending}
    job = job_of([(None, column)], rules, join, options, is_kept=False)
    # Equal values in a lone column are ties, and only an index of texts can call one of them a total.
    has_labels = isinstance(column, OwnFrame) and any(column.are_texts()[:-1])
    checks = ["duplicate"] if has_labels else ["duplicate", "summary-row"]
    return Job(job.stacked, job.joined, [*job.steps, ("with_list", ("allow", checks))])


def additions_to(
    table: Table, names: Sequence[str], is_rank_named: bool
) -> list[Addition]:
    """A column of `let` takes the place of one with its name. The rank does so only if it was named."""
    own = list(enumerate(table.names))[table.index_levels :]
    places = {name.strip(): at for at, name in reversed(own)}
    places |= {name: at for at, name in reversed(own)}
    *calculated, rank_name = names
    if rank_name in calculated or (rank_name in places and not is_rank_named):
        words = f'there is a column "{rank_name}" already: give the rank another name with as_='
        if rank_name not in calculated:
            words += f', or replace that column with as_="{rank_name}"'
        raise fault(RulesError, words, (None, None, rank_name, None))
    return [(name, places.get(name.strip())) for name in names]


KEYWORDS = f"""

The keywords are the options of `tiebreak rank`. `let`, `set`, `value` and `sides` are dicts, and what
may have several values is a list.

    ascending    Whether the lowest wins, for all keys of `by` or as a list with a truth for each
    rules        The path of a rule file, or a dict of these keywords, over which the others win
    join         A list of (data, on)
{_options.listed()}

`ties` may also be pandas's "min", "max" or "first".
"""

for function in ranks, with_rank, rank:
    function.__doc__ = inspect.cleandoc(function.__doc__ or "") + KEYWORDS
