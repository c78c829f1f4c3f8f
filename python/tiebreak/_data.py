"""Whatever is given as data, as tables."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

from . import _pandas
from ._faults import fault
from ._native import DataError
from ._polars import PolarsFrame
from ._tables import (
    ArrowTable,
    Columns,
    File,
    NumpyArray,
    Records,
    Stream,
    Table,
    is_instance,
)


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class LazyFrame(Protocol):
    def collect(self) -> ArrowStream: ...


One: TypeAlias = (
    str
    | os.PathLike[str]
    | bytes
    | ArrowStream
    | LazyFrame
    | Sequence[Mapping[str, Any]]
    | Mapping[str, Any]
)
Data: TypeAlias = One | Sequence[One]
Join: TypeAlias = (
    tuple[One, str | Sequence[str]]
    | tuple[One, str | Sequence[str], Mapping[str, object]]
)


class Input(NamedTuple):
    table: Table
    name: str | None
    path: Path | None = None


def is_records(data: object) -> bool:
    return isinstance(data, list | tuple) and all(
        isinstance(row, Mapping) for row in data
    )


def is_frame(data: object) -> bool:
    """A pandas or Polars series has a stream too, but no columns."""
    return (
        is_instance(data, "pandas", "DataFrame")
        or is_instance(data, "polars", "LazyFrame")
        or (hasattr(data, "__arrow_c_stream__") and hasattr(type(data), "columns"))
    )


def is_table(data: object) -> bool:
    return (
        is_frame(data)
        or isinstance(data, os.PathLike | bytes)
        or bool(is_records(data) and data)
    )


def parts(data: Data) -> list[tuple[str | None, object]]:
    """What is to be stacked, each with its name if it is given one."""
    if isinstance(data, Mapping) and data and all(map(is_table, data.values())):
        return [(str(name), part) for name, part in data.items()]
    if isinstance(data, list | tuple) and not is_records(data):
        return [(None, part) for part in data]
    return [(None, data)]


def read(
    data: Any, name: str | None, usual_name: str | None, *, is_kept: bool
) -> Input:
    """If it `is_kept`, what later becomes of the caller's frame must not change it."""
    if isinstance(data, str | os.PathLike):
        path = Path(data)
        # Its extension may say that it is JSON.
        endings = path.suffixes[-2 if path.suffix == ".gz" else -1 :]
        named = name + "".join(endings) if name else os.fspath(data)
        return Input(File(path.read_bytes()), named, path.absolute())
    return Input(table_of(data, is_kept), name or usual_name)


def table_of(data: Any, is_kept: bool) -> Table:
    if is_instance(data, "polars", "DataFrame"):
        return PolarsFrame(data.clone() if is_kept else data)
    if is_instance(data, "pandas", "DataFrame"):
        return _pandas.PandasFrame(_pandas.copy_of(data) if is_kept else data)
    if is_instance(data, "polars", "LazyFrame"):
        return PolarsFrame(data.collect())
    if is_instance(data, "pyarrow", "Table", "RecordBatch"):
        return ArrowTable(data)
    if isinstance(data, bytes | bytearray | memoryview):
        return File(bytes(data))
    if hasattr(data, "__arrow_c_stream__"):
        return Stream(data)
    if is_records(data):
        return Records(data)
    if isinstance(data, Mapping) and all(
        isinstance(cells, Iterable) and not isinstance(cells, str | Mapping)
        for cells in data.values()
    ):
        require_one_index(data)
        return Columns(data)
    advice = "; call its collect() first" if hasattr(data, "collect") else ""
    raise TypeError(
        f"cannot rank a {type(data).__name__}: give a data frame, a path, bytes, a list of dicts, or a list of those{advice}"
    )


def require_one_index(columns: Mapping[Any, Any]) -> None:
    """pandas would pair the cells of series by their labels, and not by their positions."""
    indexes = [
        (label, cells.index)
        for label, cells in columns.items()
        if is_instance(cells, "pandas", "Series")
    ]
    for label, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise fault(
                DataError,
                f"the series {indexes[0][0]!r} and {label!r} have different indexes: to align them, give pandas.DataFrame(data)",
                (None, None, str(label), None),
            )


def lone_column(data: Any) -> Table | None:
    """A series, an array or a list of values as a table, in which it is the last column."""
    name = "value"
    if is_instance(data, "polars", "Series"):
        return PolarsFrame(data.to_frame(data.name.strip() or name))
    if is_instance(data, "pandas", "Series"):
        own = "" if data.name is None else _pandas.name_of(data.name).strip()
        taken = ["index", *map(_pandas.name_of, data.index.names)]
        name = own if own and own not in taken else name
        while name in taken:
            name += "_"
        return _pandas.PandasFrame(data.to_frame(name))
    if is_instance(data, "pandas", "Index") or is_instance(
        data, "pandas.api.extensions", "ExtensionArray"
    ):
        import pandas

        return lone_column(pandas.Series(data))
    if is_instance(data, "pyarrow", "Array", "ChunkedArray"):
        import pyarrow

        is_chunked = isinstance(data, pyarrow.ChunkedArray)
        make = pyarrow.table if is_chunked else pyarrow.record_batch
        return ArrowTable(make([data], [name]))
    if is_instance(data, "numpy", "ndarray") and data.ndim == 1:
        return NumpyArray({name: data})
    if isinstance(data, list | tuple | range) and not any(
        isinstance(cell, Mapping | list | tuple) or is_frame(cell) for cell in data[:1]
    ):
        return Columns({name: data})
    return None
