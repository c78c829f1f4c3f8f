"""What goes in as a frame, and what comes back."""

from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tiebreak
from pyarrow import feather, parquet

MARKS = {"name": ["Ada", "Bo", "Cy"], "a": [0.1, 0.5, 0.3], "b": [0.2, 0.1, 0.0]}
TOTAL = {"let": {"t": "a + b"}, "by": "t"}
VALUES = {
    "int": [1, 2**62],
    "long": [2**70, 1],
    "float": [0.1, 1e300],
    "text": ["007", ""],
    "bool": [True, False],
    "decimal": [Decimal("1.50"), Decimal("-2.25")],
    "date": [date(1900, 1, 31), date(2026, 2, 1)],
    "datetime": [datetime(1969, 1, 1, 2, 3, 4, 5), datetime(2026, 1, 1)],
    "zoned": [datetime(2026, 7, 1, tzinfo=ZoneInfo("Europe/Oslo"))] * 2,
    "time": [time(8, 30, 1, 500), time()],
    "timedelta": [timedelta(days=-1, seconds=3), timedelta(microseconds=1)],
}


def every_type():
    columns = {
        name: pa.array([*values, None])
        for name, values in VALUES.items()
        if name != "long"
    }
    more = {
        "score": pa.array([1, 2, 3], pa.uint8()),
        "single": pa.array([0.5, None, 2], pa.float32()),
        "view": pa.array(["a text of over twelve bytes", "b", None], pa.string_view()),
        "category": pa.array(["x", "y", "x"]).dictionary_encode(),
        "list": pa.array([[1, None], [], None]),
        "struct": pa.array(
            [{"a": "x", "b": [date(2026, 1, 1)]}, None, {"a": None, "b": []}]
        ),
        "map": pa.array([[("k", 1)], [], None], pa.map_(pa.string(), pa.int8())),
        "bytes": pa.array([b"\0\xff", b"", None]),
        "null": pa.nulls(3),
    }
    return pa.table(columns | more)


@pytest.mark.parametrize(
    "make",
    [
        pl.DataFrame,
        pd.DataFrame,
        pa.table,
        pa.record_batch,
        dict,
        lambda it: duckdb.from_arrow(pa.table(it)),
        lambda it: pa.table(it).to_pylist(),
        lambda it: pl.DataFrame(it).write_csv().encode(),
        lambda it: pl.DataFrame(it).write_csv("marks.csv") or "marks.csv",
        lambda it: pl.DataFrame(it).write_parquet("marks") or Path("marks"),
        lambda it: [
            pl.DataFrame(it)[:1],
            pd.DataFrame(it)[1:2].reset_index(drop=True),
            pl.DataFrame(it)[2:].write_csv().encode(),
        ],
    ],
)
def test_every_kind_of_data_is_ranked_exactly(make):
    standings = tiebreak.rank(make(MARKS), **TOTAL)
    expected = {
        "rank": [1, 2, 2],
        "name": ["Bo", "Ada", "Cy"],
        "a": [0.5, 0.1, 0.3],
        "b": [0.1, 0.2, 0.0],
        "t": [0.6, 0.3, 0.3],
    }
    assert len(standings) == 3
    assert standings.to_polars().to_dict(as_series=False) == expected
    assert standings.to_pandas().to_dict("list") == expected
    assert standings.to_arrow().to_pydict() == expected
    assert standings.to_dicts() == pa.table(expected).to_pylist()


@pytest.mark.parametrize("chunks", [1, 3])
def test_columns_come_back_as_they_were(chunks, command):
    table = pa.concat_tables([every_type()] * chunks)
    standings = tiebreak.rank(table, by="score", allow="duplicate")
    expected = [row for row in every_type().to_pylist()[::-1] for _ in range(chunks)]
    standings.write("out.parquet")
    standings.write("out.arrow")
    assert (
        command(
            "rank",
            "out.parquet",
            "--by=score",
            "--allow=duplicate",
            "-o",
            "again.feather",
        ).returncode
        == 0
    )
    for found in standings.to_arrow(), feather.read_table("out.arrow"):
        assert found.drop_columns("rank").schema == table.schema
    for found in (
        standings.to_arrow(),
        parquet.read_table("out.parquet"),
        feather.read_table("again.feather"),
    ):
        assert found.drop_columns("rank").to_pylist() == expected
    assert standings.to_dicts() == standings.to_arrow().to_pylist()


@pytest.mark.filterwarnings("ignore:.*nothing matches")
def test_types_last_through_stacking_joining_sides_and_competitors():
    table = every_type()
    ids = pa.table(
        {"score": [3, 1, 9], "home": ["a", "b", "c"], "away": ["x", "y", "z"]}
    )
    joined = tiebreak.rank(
        [ids, ids], join=[(table, "score")], by="score", sides={"team": "home, away"}
    ).to_arrow()
    assert all(
        joined[name].type == table[name].type
        for name in table.column_names
        if name != "score"
    )
    assert joined["list"].to_pylist() == [None] * 8 + [[1, None]] * 4
    results = pa.table(
        {
            "id": pa.array([7, 7, 8], pa.int8()),
            "born": [None, date(2000, 1, 1), None],
            "points": [1, 2, 1],
        }
    )
    found = tiebreak.rank(
        results, each="id", by="sum(points)", select="id, born"
    ).to_arrow()
    assert found.equals(results.select(["id", "born"]).slice(1))


def test_a_list_of_dicts_keeps_its_values():
    rows = [
        {"score": at} | {name: values[at] for name, values in VALUES.items()}
        for at in (1, 0)
    ] + [{"score": -1}]
    found = tiebreak.rank(rows, by="score", select=list(rows[0])).to_dicts()
    assert found == [dict.fromkeys(rows[0]) | row for row in rows]
    mixed = [
        {"s": it}
        for it in (
            1.234,
            "absent",
            np.float32(0.1),
            Fraction(5, 4),
            float("nan"),
            pd.NA,
        )
    ]
    assert [
        row["t"] for row in tiebreak.rank(mixed, let={"t": "s + 0"}, by="t").to_dicts()
    ][:4] == [1.25, 1.234, 0.1, None]
    with pytest.raises(tiebreak.DataError, match=r"row 1.*Fraction\(1, 3\)"):
        tiebreak.rank([{"s": Fraction(1, 3)}], by="s")


def test_polars_and_pandas_keep_their_own_types():
    frame = pl.DataFrame(
        {
            "s": [1, 2],
            "e": pl.Series(["a", "z"], dtype=pl.Enum(["z", "m", "a"])),
            "c": pl.Series(["p", "q"], dtype=pl.Categorical),
            "n": [None, None],
            "l": [[], []],
        }
    )
    assert tiebreak.rank(frame, by="s asc").to_polars().drop("rank").equals(frame)
    assert (
        tiebreak.rank(frame, by="s asc").to_polars().drop("rank").schema == frame.schema
    )
    frame = pd.DataFrame(
        {
            "s": pd.array([1, 2, None], "Int16"),
            "c": pd.Categorical(["a", "z", "a"], ["z", "m", "a"], ordered=True),
            "t": pd.to_datetime(["2026-01-01"] * 3).tz_localize("Asia/Tokyo"),
            "o": pd.Series(["x", "y", "z"], dtype=object),
            "w": ["x", "y", None],
            "p": pd.PeriodIndex(["2026-01", None, "2026-03"], freq="M"),
            "bin": pd.cut([1, 5, np.nan], 2),
            "b": pd.array([True, None, False], "boolean"),
        }
    )
    found = tiebreak.rank(frame, by="s asc").to_pandas()
    pd.testing.assert_frame_equal(found.drop(columns="rank"), frame)
    assert found["rank"].tolist() == [1, 2, pd.NA]


def test_an_index_stays_the_index_in_pandas_and_is_a_column_elsewhere():
    frame = pd.DataFrame(MARKS)
    for data, names in (
        (frame, list(MARKS)),
        (frame.set_index("name"), list(MARKS)),
        (frame.set_index("name", drop=False), list(MARKS)),
        (frame.set_index(["name", "a"]), list(MARKS)),
        (frame.iloc[[2, 0, 1]], ["index", *MARKS]),
    ):
        standings = tiebreak.rank(data, by="a")
        found = standings.to_pandas().drop(columns="rank")
        pd.testing.assert_frame_equal(found, data.sort_values("a", ascending=False))
        assert list(standings.to_dicts()[0]) == ["rank", *names]
    frame.set_axis(pd.RangeIndex(101, 107, 2, name="id")).to_parquet("marks.parquet")
    assert tiebreak.rank("marks.parquet", by="a").to_pandas()["id"].tolist() == [
        103,
        105,
        101,
    ]


def test_a_pandas_frame_may_have_words_among_marks_and_may_change_later():
    frame = pd.DataFrame({"a": [1.0, 2.0], "b": [5, "absent"]})
    standings = tiebreak.rank(frame, by="a + b", value={"absent": 0})
    frame.loc[0, "a"] = 99.0
    assert standings.to_dicts() == [
        {"rank": 1, "a": 1.0, "b": 5},
        {"rank": 2, "a": 2.0, "b": "absent"},
    ]


def test_calculated_columns_are_values_of_python():
    day, moment = date(2026, 1, 2), datetime(2026, 1, 2, 3, tzinfo=timezone.utc)
    rows = [{"n": 1, "d": day, "m": moment, "t": timedelta(seconds=3), "w": "A"}] * 2
    let = {
        "third": "n / 3",
        "whole": "2 * n",
        "half": "t / 2",
        "day": "max(d, d)",
        "later": "m + t",
        "yes": "n > 0",
        "word": "lower(w)",
    }
    standings = tiebreak.rank(
        rows,
        let=let,
        by="n",
        ties="average",
        select=["rank", *let],
        total=["whole", "half"],
    )
    expected = [
        1.5,
        1 / 3,
        2,
        timedelta(seconds=1.5),
        day,
        moment + timedelta(seconds=3),
        True,
        "a",
    ]
    assert [(it, type(it)) for it in standings.to_dicts()[0].values()] == [
        (it, type(it)) for it in expected
    ]
    assert list(standings.to_dicts(exact=True)[0].values()) == [
        Fraction(3, 2),
        Fraction(1, 3),
        Fraction(2),
        *expected[3:],
    ]
    assert standings.totals == {"whole": 4.0, "half": timedelta(seconds=3)}


@pytest.mark.filterwarnings("ignore::tiebreak.TiebreakWarning")
def test_a_calculated_number_is_the_nearest_float():
    tops = [2**60 + 129 + 997 * at for at in range(300)]
    rows = tiebreak.rank({"a": tops}, let={"t": "a / 1000003"}, by="a asc").to_dicts
    assert [row["t"] for row in rows()] == [top / 1000003 for top in tops]


def test_a_sheet_gets_numbers_only_where_nothing_is_lost():
    last = "007,1.5,absent,0.12345678901234567891,0\n"
    sheet = "id,late,word,long,s\n" + "1,2,3,4,1\n" * 40_000 + last
    table = tiebreak.rank(sheet.encode(), by="s", allow="duplicate").to_arrow()
    assert list(table.slice(40_000).to_pylist()[0].values()) == [
        40_001,
        "007",
        1.5,
        "absent",
        "0.12345678901234567891",
        0,
    ]
    assert list(table.slice(0, 1).to_pylist()[0].values()) == [1, "1", 2.0, "3", "4", 1]


def test_no_rows_still_have_types():
    table = every_type().slice(0, 0)
    found = tiebreak.rank(table, let={"t": "score / 2"}, by="t").to_arrow()
    assert found.schema.types == [pa.int64(), *table.schema.types, pa.float64()]


def test_lists_are_passed_on_but_not_read():
    table = every_type()
    tiebreak.rank(table, by="score asc", select="list, struct, map, bytes").write(
        "out.tsv"
    )
    assert (
        Path("out.tsv").read_text().splitlines()[1]
        == '[1, null]\t"{""a"": ""x"", ""b"": [""2026-01-01""]}"\t"{""k"": 1}"\t00ff'
    )
    for rules in (
        {"by": "list"},
        {"by": "score", "per": "list"},
        {"by": "score", "then": "list"},
        {"by": "x", "join": [({"list": [1], "x": [1]}, "list")]},
    ):
        with pytest.raises(tiebreak.RulesError, match="cannot read") as caught:
            tiebreak.rank(table, **rules)
        assert caught.value.column == "list"


@pytest.mark.parametrize(
    "cells, ranks",
    [
        (
            [date(2020, 1, 1), datetime(2020, 1, 1, 12), datetime(2020, 1, 1, 6)],
            [1, 3, 2],
        ),
        ([timedelta(minutes=3), 150, timedelta(minutes=2)], [3, 2, 1]),
        ([pd.Timestamp(2), pd.Timestamp(1), date(1970, 1, 1)], [3, 2, 1]),
        ([pd.Timedelta(2), pd.Timedelta(1), 0], [3, 2, 1]),
        ([datetime(2020, 1, 1), 5], None),
        ([1.5, False], None),
    ],
)
@pytest.mark.filterwarnings("ignore::tiebreak.TiebreakWarning")
def test_no_value_is_bent_to_the_type_of_another(cells, ranks):
    for data in {"t": cells}, pd.DataFrame({"t": pd.Series(cells, dtype=object)}):
        if ranks is None:
            with pytest.raises(tiebreak.DataError):
                tiebreak.rank(data, by="t asc")
        else:
            rows = tiebreak.rank(
                data, by="t asc", let={"at": "row()"}, allow="no-result"
            ).to_dicts()
            assert [
                row["rank"] for row in sorted(rows, key=lambda row: row["at"])
            ] == ranks


def test_a_typed_cell_equals_its_text_in_the_csv_that_pandas_writes():
    frame = pd.DataFrame(
        {
            "s": [1.0],
            "dq": [True],
            "at": [datetime(2020, 1, 1, 10)],
            "start": [time(9, 30)],
            "p": [pd.Period("2020-01")],
            "id": [1.125],
        }
    )
    where = [
        f'{name} == "{text}"'
        for name, text in zip(
            *(line.split(",") for line in frame.to_csv(index=False).splitlines())
        )
    ]
    assert len(tiebreak.rank(frame, by="s", where=where)) == 1
    assert (
        tiebreak.rank([{"id": 1.125, "s": 2}, {"id": "x", "s": 1}], by="s")
        .to_arrow()["id"][0]
        .as_py()
        == "1.125"
    )


def test_a_dtype_is_not_forced_on_what_is_stacked_below_it():
    frames = [pd.DataFrame({"s": pd.array([1], "Float32")}), b"s\n16777217.25\n"]
    assert tiebreak.rank(frames, by="s").to_pandas()["s"].tolist() == [16777217.25, 1]


def test_long_integers_and_intervals_are_ranked():
    frame = pl.DataFrame({"s": pl.Series([2**100, 2**100 + 1], dtype=pl.Int128)})
    assert tiebreak.rank(frame, by=f"s - {2**100}").to_dicts()[0]["s"] == 2**100 + 1
    spans = duckdb.sql("select unnest([interval 25 hour, interval 1 day]) t")
    assert tiebreak.rank(spans, by="t asc", let={"u": "t * 1"}).to_dicts()[0][
        "u"
    ] == timedelta(days=1)


def test_times_in_seconds_are_times_in_parquet():
    moment = datetime(2020, 1, 2, 9, 30)
    arrays = [
        pa.array([moment], pa.timestamp("s")),
        pa.array([moment.time()], pa.time32("s")),
        pa.array([moment.date()], pa.date64()),
    ]
    tiebreak.rank(pa.table(arrays, names=["a", "b", "c"]), by="a asc").write(
        "out.parquet"
    )
    assert duckdb.read_parquet("out.parquet").fetchall() == [
        (1, moment, moment.time(), moment.date())
    ]
