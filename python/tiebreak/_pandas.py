"""pandas frames, which go through pyarrow a column at a time."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from ._lists import as_text, plain_cells


class Typing(NamedTuple):
    """A column's dtype, and the Arrow type that it went in as."""

    dtype: Any
    arrow: Any


def to_arrow(frame: Any) -> tuple[Any, dict[str, Typing]]:
    try:
        import pyarrow
    except ImportError as lack:
        raise ImportError(
            "a pandas frame needs pyarrow: pip install 'tiebreak[pandas]'"
        ) from lack

    names, arrays, typings = [], [], {}
    # pandas can change cells in place, under standings that still read them.
    for label, cells in with_index(frame.copy()).items():
        name = (
            " ".join(map(str, label)).strip()
            if isinstance(label, tuple)
            else str(label)
        )
        array = as_array(cells)
        if array is None:
            array = pyarrow.array(
                as_text(plain_cells(name, cells)), pyarrow.large_string()
            )
        names.append(name)
        arrays.append(array)
        typings[name] = Typing(cells.dtype, array.type)
    return pyarrow.table(arrays, names=names), typings


def with_index(frame: Any) -> Any:
    import pandas

    index = frame.index
    if (
        isinstance(index, pandas.RangeIndex)
        and index.name is None
        and index.equals(pandas.RangeIndex(len(index)))
    ):
        return frame
    # An index that is also a column, as `drop=False` leaves it, is there already.
    twins = [
        name
        for name in index.names
        if name in frame.columns
        and index.get_level_values(name).equals(pandas.Index(frame[name]))
    ]
    return frame.drop(columns=twins).reset_index(allow_duplicates=True)


def has_labels(dtype: Any) -> bool:
    """Whether its values are periods, or the bins of `cut`, which go in as they print."""
    import pandas

    values = (
        dtype.categories.dtype if isinstance(dtype, pandas.CategoricalDtype) else dtype
    )
    return isinstance(values, pandas.PeriodDtype) or (
        values is not dtype and isinstance(values, pandas.IntervalDtype)
    )


def as_array(cells: Any) -> Any:
    """None if the cells are to be text. pyarrow would bend values of several types to the first one's."""
    import pyarrow

    if has_labels(cells.dtype):
        if not getattr(cells.dtype, "ordered", False):
            return None
        codes = cells.cat.codes.to_numpy()
        labels = [str(label) for label in cells.cat.categories]
        return pyarrow.DictionaryArray.from_arrays(
            codes, pyarrow.array(labels, pyarrow.string()), mask=codes < 0, ordered=True
        )
    if cells.dtype == object:
        present = cells.dropna().to_numpy()
        types = set(map(type, present))
        has_zones = (
            {cell.tzinfo is not None for cell in present}
            if all(issubclass(it, datetime) for it in types)
            else set()
        )
        if (len(types) > 1 and types != {int, float}) or len(has_zones) > 1:
            return None
    try:
        return pyarrow.array(cells, from_pandas=True)
    except (pyarrow.ArrowException, OverflowError, TypeError):
        return None


def from_arrow(table: Any, typings: Mapping[str, Typing | None]) -> Any:
    """Columns that still have their type get their dtype again, and integers with gaps stay integers."""
    import pandas
    import pyarrow

    def series(name: str, array: Any) -> Any:
        typing = typings.get(name)
        dtype = typing.dtype if typing and typing.arrow == array.type else None
        if has_labels(dtype):
            labels = {str(it): it for it in getattr(dtype, "categories", ())}
            return pandas.Series(
                [labels.get(it, it) for it in array.to_pylist()], dtype=dtype
            )
        if hasattr(dtype, "__from_arrow__"):
            return array.to_pandas(types_mapper=lambda _: dtype)
        if array.null_count and pyarrow.types.is_integer(array.type):
            nullable = pandas.api.types.pandas_dtype(
                str(array.type).title().replace("Uint", "UInt")
            )
            return array.to_pandas(types_mapper=lambda _: nullable)
        cells = array.to_pandas()
        return (
            cells.astype(object)
            if dtype is not None and dtype.name == "object"
            else cells
        )

    return pandas.DataFrame(
        {
            name: series(name, array)
            for name, array in zip(table.column_names, table.columns)
        }
    )
