"""Choosing the type of a column that comes as a list of Python's values."""

import sys
from collections.abc import Callable, Iterable, Sequence, Sized
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._faults import fault
from ._native import DataError
from ._values import EPOCH, MICROSECOND, plain, spelled

# The type's name, a decimal's places or a time zone, and the values.
Column = tuple[str, object, Sequence[Any]]

MOST_DIGITS = 38


def own_copy(cells: Iterable[object]) -> Any:
    """A list, unless it is one of NumPy's arrays of numbers that `column` takes whole."""
    numpy: Any = sys.modules.get("numpy")
    if numpy is None or not isinstance(cells, numpy.ndarray):
        return list(cells)
    array: Any = cells
    if type(array) is not numpy.ndarray:
        return array.tolist()
    is_whole = array.dtype.kind in "iu" and numpy.can_cast(array.dtype, "i8")
    if array.ndim == 1 and (is_whole or array.dtype == "f8"):
        return array.astype("i8" if is_whole else "f8")
    return list(array)


def require_one_length(names: Sequence[str], columns: Sequence[Sized]) -> None:
    if len({len(cells) for cells in columns}) > 1:
        lengths = (f"{name} has {len(cells)}" for name, cells in zip(names, columns))
        raise fault(DataError, f"the columns differ in length: {', '.join(lengths)}")


def plain_cell(cell: object) -> Any:
    """A fraction whose decimals never end becomes text that no rule takes for a number."""
    try:
        return plain(cell)
    except ValueError:
        return repr(cell)


def objects(cells: Iterable[object]) -> list[Any]:
    """The cells as they are, with None for any that is missing."""
    return [None if plain_cell(cell) is None else cell for cell in cells]


def texts(cells: list[Any]) -> list[str]:
    if set(map(type, cells)) <= {str} and "".join(cells).isascii():
        return cells
    return [text or "" for text in as_text(cells)]


def as_text(values: Iterable[object]) -> list[str | None]:
    cells = [plain_cell(cell) for cell in values]
    has_commas = any(isinstance(cell, str) and "," in cell for cell in cells)
    return [
        None if cell is None else encodable(spelled(cell, has_commas)) for cell in cells
    ]


def encodable(text: str) -> str:
    """UTF-8 has no lone surrogates, so they are escaped."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def column(values: Any) -> Column:
    """Values of several types, such as marks and the word "absent", become cells of text."""
    if not isinstance(values, list):
        return values.dtype.name, None, values.tobytes()
    cells = [plain_cell(cell) for cell in values]
    present = [cell for cell in cells if cell is not None]
    types = {
        datetime
        if isinstance(cell, datetime)
        else timedelta
        if isinstance(cell, timedelta)
        else type(cell)
        for cell in present
    }

    def each(convert: Callable[[Any], object]) -> list[object]:
        return [None if cell is None else convert(cell) for cell in cells]

    if types == {bool}:
        return "bool", None, cells
    if types == {int} and all(abs(cell) < 2**63 for cell in present):
        return "int", None, cells
    if types <= {int, float} and all(
        type(cell) is float or abs(cell) <= 2**53 for cell in present
    ):
        return "float", None, cells
    if types <= {int, float, Decimal}:
        decimals = [Decimal(str(cell)) for cell in present]
        if all(cell.is_finite() for cell in decimals):
            places = max(0, *(-int(cell.as_tuple().exponent) for cell in decimals))
            if (
                places + max(0, *(cell.adjusted() + 1 for cell in decimals))
                <= MOST_DIGITS
            ):
                return (
                    "decimal",
                    places,
                    each(lambda cell: int(Fraction(str(cell)) * 10**places)),
                )
    if any(
        getattr(cell, "nanosecond", 0) or getattr(cell, "nanoseconds", 0)
        for cell in present
    ):
        return "text", None, as_text(cells)
    if types == {date}:
        return "date", None, each(lambda cell: (cell - EPOCH.date()).days)
    if types == {timedelta} and all(
        abs(cell // MICROSECOND) < 2**63 for cell in present
    ):
        return "timedelta", None, each(lambda cell: cell // MICROSECOND)
    if types in ({datetime}, {time}):
        zones = {cell.tzinfo and getattr(cell.tzinfo, "key", "UTC") for cell in present}
        if types == {time} and zones == {None}:
            return (
                "time",
                None,
                each(lambda cell: microseconds(datetime.combine(EPOCH, cell))),
            )
        if types == {datetime} and (zones == {None} or None not in zones):
            return (
                "datetime",
                zones.pop() if len(zones) == 1 else "UTC",
                each(microseconds),
            )
    return "text", None, as_text(cells)


def microseconds(moment: datetime) -> int:
    return (moment.replace(tzinfo=moment.tzinfo or timezone.utc) - EPOCH) // MICROSECOND
