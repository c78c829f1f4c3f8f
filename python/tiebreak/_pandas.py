"""A pandas frame, whose columns go through pyarrow one at a time."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from datetime import datetime, time
from typing import Any

from . import _lists
from ._native import Frame
from ._tables import Addition, OwnFrame, rank_array


def name_of(label: object) -> str:
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)


def copy_of(frame: Any) -> Any:
    """Before its version 3, pandas changes cells in place, also under a shallow copy."""
    import pandas

    return frame.copy(deep=int(pandas.__version__.split(".")[0]) < 3)


class PandasFrame(OwnFrame):
    """The levels of its index come first among its columns, unless that only counts the rows."""

    def __init__(self, frame: Any) -> None:
        self.frame = frame
        self.labels = frame.columns.tolist()
        own = [name_of(label) for label in self.labels]
        self.levels = levels_of(frame, own)
        self.names = [*self.levels.values(), *own]
        self.index_levels = len(self.levels)

    def __len__(self) -> int:
        return len(self.frame)

    def name_of(self, label: Hashable) -> str | None:
        is_known = label in self.labels or (
            label is not None and label in self.frame.index.names
        )
        return name_of(label) if is_known else super().name_of(label)

    def column(self, at: int) -> Any:
        import pandas

        if at < self.index_levels:
            level = level_at(self.frame.index, list(self.levels)[at])
            return pandas.Series(level, dtype=level.dtype)
        own, columns = at - self.index_levels, self.frame.columns
        if columns.is_unique and type(self.labels[own]) is str:
            return self.frame[self.labels[own]]
        return self.frame.iloc[:, own]

    def are_texts(self) -> list[bool]:
        index = self.frame.index
        levels = index.dtypes.tolist() if index.nlevels > 1 else [index.dtype]
        dtypes = [levels[level] for level in self.levels] + self.frame.dtypes.tolist()
        return [dtype.kind in "OSU" for dtype in dtypes]

    def ends(self, column: int, count: int) -> list[Any]:
        cells = self.column(column).array
        return [*cells[:count].tolist(), *cells[-count:].tolist()]

    def converted(self, columns: Sequence[int]) -> Frame:
        try:
            import pyarrow
        except ImportError as lack:
            raise ImportError(
                "a pandas frame needs pyarrow: pip install 'tiebreak[pandas]'"
            ) from lack

        arrays = [as_array(self.column(at)) for at in columns]
        table = pyarrow.Table.from_arrays(arrays, [self.names[at] for at in columns])
        return Frame.of_stream(table.__arrow_c_stream__())

    def objects(self, column: int) -> list[Any] | None:
        cells = self.column(column)
        return _lists.objects(cells) if cells.dtype == object else None

    def ranks(self, frame: Frame, has_halves: bool) -> Any:
        import numpy
        import pandas

        ranks = rank_array(frame, has_halves)
        if has_halves:
            ranks[ranks == 0] = numpy.nan
        cells = ranks if has_halves else pandas.arrays.IntegerArray(ranks, ranks == 0)
        index = self.frame.index.view()
        return pandas.Series(cells, index, name=frame.names()[0], copy=False)

    def with_columns(self, frame: Frame, additions: Sequence[Addition]) -> Any:
        import pyarrow

        new = copy_of(self.frame)
        for array, (name, at) in zip(pyarrow.table(frame).columns, additions):
            cells = from_arrow(array, is_calculated=True)
            if at is None:
                insert(new, len(new.columns), name, cells)
            else:
                new.isetitem(at - self.index_levels, cells)
        return new


def insert(frame: Any, place: int, label: Any, cells: Any) -> None:
    """Adds a column of just these cells, in their order."""
    import pandas

    if frame.columns.nlevels > 1 and not isinstance(label, tuple):
        label = (label, *[""] * (frame.columns.nlevels - 1))
    # pandas would look for strings and dates among objects.
    if cells.dtype.name == "object":
        cells = pandas.Series(cells, frame.index, dtype=object, copy=False)
    frame.insert(
        place, label, cells, allow_duplicates=frame.flags.allows_duplicate_labels
    )


def level_at(index: Any, position: int) -> Any:
    """pandas would first look for a level that has this number as its name."""
    return index.set_names([None] * index.nlevels).get_level_values(position)


def levels_of(frame: Any, column_names: Sequence[str]) -> dict[int, str]:
    """The levels of the index that rules can read, under the names that `reset_index` gives them."""
    import pandas

    index = frame.index
    if (
        isinstance(index, pandas.RangeIndex)
        and index.name is None
        and (index.start, index.step) == (0, 1)
    ):
        return {}
    is_just_index = index.nlevels == 1 and "index" not in column_names
    levels = {}
    for level, label in enumerate(index.names):
        if label is None:
            levels[level] = "index" if is_just_index else f"level_{level}"
            continue
        name = name_of(label)
        # An index that is also a column, as `drop=False` leaves it, is there already.
        if name not in column_names or not level_at(index, level).equals(
            pandas.Index(frame.iloc[:, column_names.index(name)])
        ):
            levels[level] = name
    return levels


def as_array(cells: Any) -> Any:
    """An array of pyarrow that has each cell as it is."""
    import numpy
    import pandas
    import pyarrow

    dtype = cells.dtype
    if isinstance(dtype, numpy.dtype) and dtype.kind in "iuf" and dtype.isnative:
        # Most have no NaN, and that is quicker to see than to mark those that do.
        numbers = cells.to_numpy()
        has_gaps = dtype.kind == "f" and numpy.isnan(numbers.min(initial=0))
        with suppress(pyarrow.ArrowException):
            return pyarrow.array(numbers, from_pandas=bool(has_gaps))
    if isinstance(dtype, pandas.SparseDtype):
        return as_array(cells.sparse.to_dense())
    # Periods and bins go in as they print, and rank in their own order.
    labelled = pandas.PeriodDtype | pandas.IntervalDtype
    if isinstance(dtype, labelled):
        return as_array(cells.astype(pandas.CategoricalDtype(ordered=True)))
    if isinstance(dtype, pandas.CategoricalDtype):
        categories, codes = pandas.Series(dtype.categories), cells.array.codes
        if isinstance(categories.dtype, labelled):
            values = pyarrow.array(_lists.as_text(categories), pyarrow.string())
        else:
            values = as_array(categories)
        if isinstance(values, pyarrow.ChunkedArray):
            values = values.combine_chunks()
        return pyarrow.DictionaryArray.from_arrays(
            codes, values, mask=codes < 0, ordered=bool(dtype.ordered)
        )
    if dtype != object or not would_be_bent(cells):
        with suppress(pyarrow.ArrowException, OverflowError, TypeError, ValueError):
            return pyarrow.array(cells, from_pandas=True)
    return pyarrow.table(Frame.of_lists([("", _lists.column(list(cells)))])).column(0)


def would_be_bent(cells: Any) -> bool:
    """pyarrow bends objects of several types to the first one's, and drops nanoseconds and some zones."""
    import pandas

    if pandas.api.types.infer_dtype(cells) == "string":
        return False
    present = cells.dropna().to_numpy()
    types = set(map(type, present))
    if types == {datetime}:
        return len({cell.tzinfo is None for cell in present}) > 1
    has_several = len(types) > 1 and types != {int, float}
    return has_several or not types.isdisjoint(
        {time, pandas.Timestamp, pandas.Timedelta}
    )


def nullable(dtype: Any) -> Any:
    """The dtype in which NumPy's integers or truths can have gaps."""
    import pandas

    name = "boolean" if dtype.kind == "b" else dtype.name.title().replace("Ui", "UI")
    return pandas.api.types.pandas_dtype(name)


def from_arrow(array: Any, *, is_calculated: bool) -> Any:
    """Integers and truths keep their kind where they have gaps, which any that are calculated may have."""
    import numpy
    import pandas
    import pyarrow

    is_whole = pyarrow.types.is_integer(array.type)
    if is_whole and is_calculated and not array.null_count:
        values = numpy.array(array.to_numpy())
        return pandas.arrays.IntegerArray(values, numpy.zeros(len(values), bool))
    if (is_whole or array.type == pyarrow.bool_()) and (
        is_calculated or array.null_count
    ):
        dtype = nullable(numpy.dtype(array.type.to_pandas_dtype()))
        return dtype.__from_arrow__(array).copy()
    # What pyarrow does not copy cannot be changed.
    if pyarrow.types.is_floating(array.type):
        return numpy.array(array.to_numpy())
    return array.to_pandas().array.copy()
