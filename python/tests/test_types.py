"""A calculated column's type follows from its formula and the input's types."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

import pyarrow as pa
import pytest
import tiebreak
from pyarrow import parquet

LONG = 1234567890123456789
DAY, SECOND = datetime(2026, 1, 2), timedelta(seconds=1)
TOKYO = pa.timestamp("us", "Asia/Tokyo")
TABLE = pa.table(
    {
        "g": ["a", "a"],
        "i": pa.array([4, 2], pa.int8()),
        "long": [LONG, None],
        "u": pa.array([2**64 - 1, None], pa.uint64()),
        "f": [4.0, 2.0],
        "inf": [float("inf"), None],
        "d": pa.array([Decimal("0.10"), Decimal("-0.25")], pa.decimal128(9, 2)),
        "w": ["10", None],
        "b": [True, None],
        "day": [DAY.date()] * 2,
        "at": pa.array([DAY] * 2, pa.timestamp("ms")),
        "zoned": pa.array([DAY] * 2, TOKYO),
        "t": [3 * SECOND, SECOND],
    }
)
OF_A_ROW = [
    ("i", pa.int8(), 4),
    ("w", pa.string(), "10"),
    ("at", pa.timestamp("ms"), DAY),
    ("-i * i + 1", pa.int64(), -15),
    ("abs(round(i, -1)) + max(i, 3)", pa.int64(), 4),
    ("i / 2", pa.float64(), 2),
    ("i * 2.0", pa.float64(), 8),
    ("0.5 * i", pa.float64(), 2),
    ("mean(i, i)", pa.float64(), 4),
    ("round(f)", pa.float64(), 4),
    ("sqrt(i)", pa.float64(), 2),
    ("power(i, 0.5)", pa.float64(), 2),
    ("ln(i / 4)", pa.float64(), 0),
    ("if(i > 0, 1, 0.5)", pa.float64(), 1),
    ("coalesce(long, 0)", pa.int64(), LONG),
    ("if(b, long, i)", pa.int64(), LONG),
    ("coalesce(u, 0)", pa.uint64(), 2**64 - 1),
    ("coalesce(u, i)", pa.decimal128(38, 0), 2**64 - 1),
    ("coalesce(inf, 0)", pa.float64(), float("inf")),
    ("d + i", pa.decimal128(38, 2), Decimal("4.1")),
    ("-d * 1.5", pa.decimal128(38, 3), Decimal("-0.15")),
    ("d * long * 100", pa.decimal128(38, 2), 10 * LONG),
    ("round(d, 1)", pa.decimal128(38, 1), Decimal("0.1")),
    ("d + f", pa.float64(), 4.1),
    ("coalesce(w, w)", pa.large_string(), "10"),
    ('if(i > 0, i, "none")', pa.large_string(), "4"),
    ("text(i)", pa.large_string(), "4"),
    ("coalesce(b, false)", pa.bool_(), True),
    ("i > 9", pa.bool_(), False),
    ("count_present(i, long) + row() + count() + rank()", pa.int64(), 6),
    ("percent_rank()", pa.float64(), 0),
    ("sum(i per g)", pa.int64(), 6),
    ("max(day, day)", pa.date32(), DAY.date()),
    ("day + t", pa.timestamp("us"), DAY + 3 * SECOND),
    ("zoned + t", TOKYO, (DAY + 3 * SECOND).replace(tzinfo=timezone.utc)),
    ("at - day", pa.duration("us"), 0 * SECOND),
    ("coalesce(t, 0) * i", pa.duration("us"), 12 * SECOND),
    ("t / 2", pa.duration("ns"), 1.5 * SECOND),
    ("t / t", pa.float64(), 1),
]
OF_A_COMPETITOR = [
    ("sum(i)", pa.int64(), 6),
    ("max(present(long))", pa.int64(), LONG),
    ("3 * count_if(f > 2) + count_distinct(w)", pa.int64(), 4),
    ("sum(f)", pa.float64(), 6),
    ("median(i)", pa.float64(), 3),
    ("sum(d)", pa.decimal128(38, 2), Decimal("-0.15")),
    ("min(d)", pa.decimal128(38, 2), Decimal("-0.25")),
    ("sum(t)", pa.duration("us"), 4 * SECOND),
    ("max(day)", pa.date32(), date(2026, 1, 2)),
]


@pytest.mark.parametrize(
    "formula, kind, value, options",
    [(*case, {"by": "i"}) for case in OF_A_ROW]
    + [(*case, {"each": "g", "by": "sum(i)"}) for case in OF_A_COMPETITOR],
)
def test_the_type_is_the_same_with_any_rows(formula, kind, value, options):
    options = {"let": {"new": formula}, **options}
    standings = tiebreak.rank(TABLE, **options)
    standings.write("out.parquet")
    for table in (
        standings.to_arrow(),
        parquet.read_table("out.parquet"),
        tiebreak.with_rank(TABLE, **options),
    ):
        assert (table["new"].type, table["new"][0].as_py()) == (kind, value)
    for rows in TABLE.slice(0, 0), TABLE.slice(1):
        assert tiebreak.rank(rows, **options).to_arrow()["new"].type == kind


def test_a_word_that_counts_as_a_fraction_makes_floats():
    for number, kind in (0, pa.int64()), (0.5, pa.float64()):
        found = tiebreak.with_rank(
            TABLE, let={"n": "long * 1"}, by="i", value={"": number}
        )
        assert found["n"].type == kind


def test_a_sheet_has_no_types_but_its_counts_are_integers():
    let = {"n": "count_if(x > 0)", "s": "sum(x)"}
    found = tiebreak.rank(b"g,x\na,1\n", each="g", let=let, by="s").to_arrow()
    assert (found["n"].type, found["s"].type) == (pa.int64(), pa.float64())


def test_a_value_that_its_type_cannot_hold_is_refused():
    options = {"let": {"n": "long * 10"}, "by": "i"}
    standings = tiebreak.rank(TABLE, **options)
    for export in standings.to_arrow, lambda: tiebreak.with_rank(TABLE, **options):
        with pytest.raises(
            tiebreak.DataError, match='"n".*12345678901234567890.*divide it by 1'
        ):
            export()
    assert standings.to_dicts()[0]["n"] == 10 * LONG
    assert type(standings.to_dicts(exact=True)[0]["n"]) is Fraction
