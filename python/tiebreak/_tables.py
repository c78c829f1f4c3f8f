"""The tables that are given to be ranked: what they have in common, and the plainer kinds."""

import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _lists
from ._native import Frame
from ._values import from_count

# A new column: its name, and the place of the one that it replaces.
Addition = tuple[str, int | None]


def is_instance(data: object, package: str, *classes: str) -> bool:
    """It imports nothing, as whoever has such data has imported its package."""
    module = sys.modules.get(package)
    return module is not None and any(
        isinstance(data, getattr(module, name)) for name in classes
    )


def rank_array(frame: Frame, has_halves: bool) -> Any:
    """The frame's one column for NumPy, with 0 for no rank."""
    import numpy

    return numpy.frombuffer(frame.number_bytes(0), "f8" if has_halves else "i8")


class Table:
    """A table in the caller's own form."""

    names: Sequence[str] = ()
    """Those of its columns, as the rules know them. A file's are not known."""
    index_levels = 0
    """How many of the first of those are no columns of the frame, but levels of its index."""

    def contents(self) -> Frame | bytes:
        """All of it, as the library takes it."""
        raise NotImplementedError

    def name_of(self, label: Hashable) -> str | None:
        """The name of the column that has just this label."""
        return label if isinstance(label, str) and label in self.names else None

    def objects(self, column: int) -> list[Any] | None:
        """The cells of a column that the library has only as text."""
        return None

    def ranks(self, frame: Frame, has_halves: bool) -> Any:
        """The frame's one column, in the form that belongs with this table."""
        return frame.objects(0, from_count)

    def with_columns(self, frame: Frame, additions: Sequence[Addition]) -> Any:
        """The same kind of table, with the frame's columns too."""
        raise TypeError(
            "with_rank() takes a frame of pandas, Polars or PyArrow, a list of dicts or a dict of lists"
        )


@dataclass
class File(Table):
    """It is read once, so `explain` is about the same rows as the standings."""

    content: bytes

    def contents(self) -> bytes:
        return self.content


class Stream(Table):
    """Anything with `__arrow_c_stream__`. A stream may be good for one reading only."""

    def __init__(self, data: Any) -> None:
        self.frame = Frame.of_stream(data.__arrow_c_stream__())
        self.names = self.frame.names()

    def contents(self) -> Frame:
        return self.frame


class ArrowTable(Stream):
    """A table or a record batch of PyArrow, or one of its arrays as such."""

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.is_batch = is_instance(data, "pyarrow", "RecordBatch")

    def converted(self, frame: Frame) -> Any:
        import pyarrow

        reader = pyarrow.RecordBatchReader.from_stream(frame)
        if not self.is_batch:
            return reader.read_all()
        return next(iter(reader), pyarrow.RecordBatch.from_pylist([], reader.schema))

    def ranks(self, frame: Frame, has_halves: bool) -> Any:
        return self.converted(frame).column(0)

    def with_columns(self, frame: Frame, additions: Sequence[Addition]) -> Any:
        table, new = self.converted(self.frame), self.converted(frame)
        for field, column, (_, at) in zip(new.schema, new.columns, additions):
            table = (
                table.append_column(field, column)
                if at is None
                else table.set_column(at, field, column)
            )
        return table


class Columns(Table):
    """A dict of lists or of arrays."""

    def __init__(self, columns: Mapping[Any, Any]) -> None:
        self.given = dict(columns)
        self.names = [str(label) for label in columns]
        self.cells = [_lists.own_copy(cells) for cells in columns.values()]
        _lists.require_one_length(self.names, self.cells)
        typed = [_lists.column(cells) for cells in self.cells]
        self.are_texts = [kind == "text" for kind, _, _ in typed]
        self.frame = Frame.of_lists(list(zip(self.names, typed)))

    def __getstate__(self) -> dict[str, Any]:
        # What was given may be a generator.
        return vars(self) | {"given": dict(zip(self.given, self.cells))}

    def contents(self) -> Frame:
        return self.frame

    def objects(self, column: int) -> list[Any] | None:
        return _lists.objects(self.cells[column]) if self.are_texts[column] else None

    def added(self, frame: Frame, additions: Sequence[Addition]) -> dict[Any, Any]:
        labels = list(self.given)
        return {
            name if at is None else labels[at]: frame.objects(column, from_count)
            for column, (name, at) in enumerate(additions)
        }

    def with_columns(self, frame: Frame, additions: Sequence[Addition]) -> Any:
        own = {
            label: given if hasattr(given, "__len__") else cells
            for (label, given), cells in zip(self.given.items(), self.cells)
        }
        return own | self.added(frame, additions)


class Records(Columns):
    """A list of dicts."""

    def __init__(self, rows: Sequence[Mapping[Any, Any]]) -> None:
        self.rows = rows
        labels = dict.fromkeys(label for row in rows for label in row)
        super().__init__({label: [row.get(label) for row in rows] for label in labels})

    def with_columns(self, frame: Frame, additions: Sequence[Addition]) -> Any:
        added = self.added(frame, additions)
        return [
            {**row, **dict(zip(added, cells))}
            for row, cells in zip(self.rows, zip(*added.values()))
        ]


class NumpyArray(Columns):
    """One column."""

    def ranks(self, frame: Frame, has_halves: bool) -> Any:
        """As is usual in NumPy, integers with gaps are floats, and a gap is NaN."""
        import numpy

        ranks = rank_array(frame, has_halves)
        return ranks if ranks.all() else numpy.where(ranks == 0, numpy.nan, ranks)


class OwnFrame(Table):
    """A frame of which only the needed columns are converted. The others are taken by position."""

    def __len__(self) -> int:
        raise NotImplementedError

    def contents(self) -> Frame:
        return self.converted(range(len(self.names)))

    def converted(self, columns: Sequence[int]) -> Frame:
        raise NotImplementedError

    def are_texts(self) -> list[bool]:
        """By column: whether it may hold text."""
        raise NotImplementedError

    def ends(self, column: int, count: int) -> list[Any]:
        """The cells in so many rows at its start, and then at its end."""
        raise NotImplementedError

    def column(self, at: int) -> Any:
        """It is a series."""
        raise NotImplementedError
