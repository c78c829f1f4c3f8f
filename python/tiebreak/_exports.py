"""Standings as a frame of pandas or Polars, or as dicts. What came from such is taken from there."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Number
from typing import Any, NamedTuple

from . import _pandas
from ._job import Job
from ._native import DataError, Ranking
from ._origins import Column
from ._pandas import PandasFrame
from ._polars import PolarsFrame, frame_of
from ._tables import OwnFrame
from ._values import from_count

# pandas inserts columns one at a time, and warns of a frame that has got a hundred in that way.
MOST_INSERTED = 64


class Parts(NamedTuple):
    """What the library is asked for, by number in the ranking."""

    values: list[int]
    cells: list[int]
    """Those that are taken from the caller's tables by positions of their own."""
    has_rows: bool

    def place(self, column: Column) -> int:
        """Where the library's frame has the column, or its positions."""
        asked = self.values + self.cells
        return asked.index(column.at) if column.at in asked else len(asked)


def parts_of(
    columns: Sequence[Column], are_taken: Sequence[bool], has_rows: bool
) -> Parts:
    values: list[int] = []
    cells: list[int] = []
    for column, is_taken in zip(columns, are_taken):
        if is_taken and column.is_in_own_rows:
            has_rows = True
        elif column.at is not None:
            (cells if is_taken else values).append(column.at)
    return Parts(values, cells, has_rows)


def series_of(column: Column) -> list[Any]:
    return [
        table.column(at) for table, at in column.cells if isinstance(table, OwnFrame)
    ]


def is_taken(column: Column, kind: type[OwnFrame]) -> bool:
    """Series of different types could not be stacked without a change."""
    if not column.is_all_in(lambda table: isinstance(table, kind)):
        return False
    dtypes = [cells.dtype for cells in series_of(column)] if column.cells[1:] else []
    return all(dtype == dtypes[0] for dtype in dtypes[1:])


def to_polars(job: Job, ranking: Ranking, columns: Sequence[Column]) -> Any:
    import polars

    names = [column.name for column in columns]
    # The library tells twins apart.
    have_twins = len(set(names)) < len(names)
    are_taken = [
        is_taken(column, PolarsFrame)
        and not (have_twins and names.index(column.name) < at)
        for at, column in enumerate(columns)
    ]
    parts = parts_of(columns, are_taken, False)
    built = polars.DataFrame(ranking.frame(*parts)).get_columns()
    if parts.has_rows and job.rules.has_sides():
        built[-1] //= 2

    def whole(column: Column) -> Any:
        first, *others = series_of(column)
        cells = polars.concat([first, *others]) if others else first
        return cells.alias(column.name) if column.is_renamed() else cells

    own = [
        whole(column)
        for column, is_own in zip(columns, are_taken)
        if is_own and column.is_in_own_rows
    ]
    in_own_rows = iter(frame_of(own)[built[-1]].get_columns() if own else ())

    def series(column: Column, is_own: bool) -> Any:
        if is_own and column.is_in_own_rows:
            return next(in_own_rows)
        part = built[parts.place(column)]
        return (cells := whole(column)).gather(part % len(cells)) if is_own else part

    return frame_of(list(map(series, columns, are_taken)))


def to_pandas(job: Job, ranking: Ranking, columns: Sequence[Column]) -> Any:
    import numpy
    import pandas
    import pyarrow

    stacked = [given.table for given in job.stacked]
    frames = [table.frame for table in stacked if isinstance(table, PandasFrame)]
    keeps_index = len(frames) == len(stacked) and not job.rules.has_competitors()
    if keeps_index and job.rules.prints_all_columns():
        columns = [column for column in columns if not column.is_of_the_index]
    are_taken = [is_taken(column, PandasFrame) for column in columns]
    parts = parts_of(columns, are_taken, keeps_index)
    built = pyarrow.RecordBatchReader.from_stream(ranking.frame(*parts)).read_all()
    rows = None
    if parts.has_rows:
        rows = built.column(built.num_columns - 1).to_numpy().astype(numpy.intp)
        rows >>= job.rules.has_sides()

    def labelled(column: Column, is_own: bool) -> tuple[Any, Any]:
        if not is_own:
            at = parts.place(column)
            cells = _pandas.from_arrow(
                built.column(at), is_calculated=column.is_calculated
            )
            return built.field(at).name, cells
        table, at = column.cells[0]
        assert isinstance(table, PandasFrame)
        is_labelled = at >= table.index_levels and not column.is_renamed()
        label = table.labels[at - table.index_levels] if is_labelled else column.name
        places = rows if column.is_in_own_rows else built.column(parts.place(column))
        return label, taken(series_of(column), places)

    # One frame's own columns are taken together, which keeps all else that pandas knows of them.
    own, others = [], {}
    for place, (column, is_own) in enumerate(zip(columns, are_taken)):
        at = own_number(column) if is_own and keeps_index and len(frames) == 1 else None
        if at is None:
            others[place] = labelled(column, is_own)
        else:
            own.append(at)
    if not keeps_index:
        frame = pandas.DataFrame(index=pandas.RangeIndex(len(ranking)))
    elif len(frames) > 1:
        index = frames[0].index.append([frame.index for frame in frames[1:]])
        frame = pandas.DataFrame(index=index.take(rows))
    else:
        is_whole = own == list(range(len(frames[0].columns)))
        frame = (frames[0] if is_whole else frames[0].iloc[:, own]).take(rows)
    return with_inserted(frame, others)


def own_number(column: Column) -> int | None:
    """Its number among the columns of its frame, if it is there as it stands."""
    table, at = column.cells[0]
    first = table.index_levels
    is_there = column.is_in_own_rows and at >= first and not column.is_renamed()
    return at - first if is_there else None


def taken(series: Sequence[Any], places: Any) -> Any:
    """The cells at some places in the stacked series. Those that pyarrow holds may have gaps."""
    import numpy
    import pandas

    cells = series[0] if len(series) == 1 else pandas.concat(series)
    if isinstance(places, numpy.ndarray):
        return cells.array.take(places)
    if not places.null_count:
        return cells.array.take(places.to_numpy() % max(len(cells), 1))
    if isinstance(cells.dtype, numpy.dtype) and cells.dtype.kind in "biu":
        cells = cells.astype(_pandas.nullable(cells.dtype))
    known = places.fill_null(0).to_numpy().astype(numpy.intp) % max(len(cells), 1)
    gaps = places.is_null().to_numpy()
    return cells.array.take(numpy.where(gaps, -1, known), allow_fill=True)


def with_inserted(frame: Any, others: dict[int, tuple[Any, Any]]) -> Any:
    """`others` has a label and the cells for each place that is not for a column of the frame."""
    for count, (place, (label, cells)) in enumerate(others.items(), 1):
        _pandas.insert(frame, place, label, cells)
        if count % MOST_INSERTED == 0:
            frame = frame.copy()
    return frame


def to_dicts(
    ranking: Ranking, columns: Sequence[Column], exact: bool
) -> list[dict[str, Any]]:
    names = ranking.names()
    lists = [objects_of(ranking, column, exact) for column in columns]
    return [dict(zip(names, row)) for row in zip(*lists)]


def objects_of(ranking: Ranking, column: Column, exact: bool) -> list[Any]:
    assert column.at is not None
    originals = [table.objects(at) for table, at in column.cells]
    if originals and None not in originals:
        cells = [cell for some in originals for cell in some or ()]
        places = ranking.frame([], [column.at]).objects(0, from_count)
        return [None if at is None else cells[at % len(cells)] for at in places]

    def fractions(at: int) -> list[Fraction | None]:
        return [None if it is None else Fraction(it) for it in ranking.fractions(at)]

    try:
        cells = ranking.frame([column.at]).objects(0, from_count)
    except DataError:
        # Arrow's integers and decimals have a limit, and Python's numbers have none.
        numbers = fractions(column.at)
        if not any(numbers):
            raise
        return [
            int(it) if it and it.denominator == 1 and not exact else it
            for it in numbers
        ]
    first = next((cell for cell in cells if cell is not None), None)
    is_number = isinstance(first, Number) and not isinstance(first, bool)
    return (
        fractions(column.at) if exact and column.is_calculated and is_number else cells
    )
