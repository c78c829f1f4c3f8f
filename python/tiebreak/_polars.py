"""A Polars frame."""

from collections.abc import Sequence
from typing import Any

from . import _lists
from ._native import Frame
from ._tables import Addition, OwnFrame


class PolarsFrame(OwnFrame):
    def __init__(self, frame: Any) -> None:
        self.frame = frame
        self.names = frame.columns

    def __len__(self) -> int:
        return len(self.frame)

    def column(self, at: int) -> Any:
        return self.frame.to_series(at)

    def are_texts(self) -> list[bool]:
        import polars

        kinds = (polars.String, polars.Categorical, polars.Enum, polars.Object)
        return [isinstance(dtype, kinds) for dtype in self.frame.dtypes]

    def ends(self, column: int, count: int) -> list[Any]:
        cells = self.column(column)
        return [*cells.slice(0, count).to_list(), *cells.slice(-count).to_list()]

    def converted(self, columns: Sequence[int]) -> Frame:
        frame = frame_of([exportable(self.column(at)) for at in columns])
        return Frame.of_stream(frame.__arrow_c_stream__())

    def objects(self, column: int) -> list[Any] | None:
        import polars

        cells = self.column(column)
        return cells.to_list() if isinstance(cells.dtype, polars.Object) else None

    def ranks(self, frame: Frame, has_halves: bool) -> Any:
        import polars

        return polars.DataFrame(frame).to_series()

    def with_columns(self, frame: Frame, additions: Sequence[Addition]) -> Any:
        import polars

        return self.frame.with_columns(
            cells.alias(name if at is None else self.names[at])
            for cells, (name, at) in zip(polars.DataFrame(frame), additions)
        )


def frame_of(columns: Sequence[Any]) -> Any:
    """A list is quicker, but Polars would rename a column in it whose name is empty."""
    import polars

    named = {cells.name: cells for cells in columns}
    return polars.DataFrame(named if "" in named else columns)


def exportable(cells: Any) -> Any:
    """Arrow has no objects, and no integers of 128 bits, but decimals that are nearly as long."""
    import polars

    dtype = cells.dtype
    if isinstance(dtype, polars.Object):
        typed = [(cells.name, _lists.column(cells.to_list()))]
        return polars.DataFrame(Frame.of_lists(typed)).to_series()
    if type(dtype).__name__.endswith("Int128"):
        try:
            return cells.cast(polars.Decimal(38, 0))
        except polars.exceptions.PolarsError:
            return cells.cast(polars.String)
    return cells
