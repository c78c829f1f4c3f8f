"""Columns that no rule reads come back as they were."""

import pickle
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal
from tiebreak import rank, with_rank

DAYS = pd.to_datetime(["2024-03-01", None, "2024-07-02"])
PANDAS = [
    *(np.array([1, 0, 2], kind) for kind in ["i1", "u8", "f2", "f4", "c16", "?"]),
    *(
        pd.array([1, None, 0], kind)
        for kind in ["Int8", "UInt64", "Float32", "boolean"]
    ),
    *(
        pd.array(["a", None, " b "], kind)
        for kind in ["string", "string[python]", object]
    ),
    *(
        pd.Series(cells, dtype=object)
        for cells in [
            [1, "x", None],
            [1, 2.0, np.nan],
            [{"a": 1}, {"b": 2}, {}],
            [(1, "a"), [2], {3}],
            [Fraction(1, 3), Decimal("0.10"), 2**70],
            [datetime(2024, 1, 1), datetime(2025, 1, 1), None],
            [b"\0", pd.NA, pd.NaT],
            [None] * 3,
            ["\ud800", "b", "c"],
        ]
    ),
    DAYS,
    DAYS.as_unit("s").tz_localize("Asia/Tokyo"),
    DAYS - DAYS[0],
    DAYS.to_period("M"),
    pd.Categorical(DAYS.tz_localize("Asia/Tokyo")),
    pd.Categorical(["a", None, 1], ["z", 1, "a"], ordered=True),
    pd.cut([5, 25, np.nan], [0, 18, 65]),
    pd.arrays.IntervalArray.from_breaks([0, 1, 2, 3]),
    pd.arrays.SparseArray([0, 1, 0]),
    pd.array([[1], None, []], pd.ArrowDtype(pa.list_(pa.int8()))),
]
POLARS = [
    *(pl.Series([1, None, 0], dtype=kind) for kind in [pl.Int8, pl.UInt64, pl.Float32]),
    pl.Series([2**127 - 1, None, 0], dtype=pl.Int128),
    *(
        pl.Series(["a", None, "z"], dtype=kind)
        for kind in [pl.String, pl.Categorical, pl.Enum(["z", "m", "a"])]
    ),
    pl.Series([[1, 2], None, [3, 4]], dtype=pl.Array(pl.Int8, 2)),
    pl.Series(DAYS).dt.replace_time_zone("Europe/Oslo"),
    *(
        pl.Series([cell, None, cell])
        for cell in [
            None,
            True,
            float("nan"),
            b"\0",
            Decimal("1.50"),
            date(1, 1, 1),
            time(1),
            timedelta(1),
            [["a"]],
            {"a": [1]},
        ]
    ),
]
LABELS = [lambda at: f"c{at}", lambda at: at, lambda at: ("c", at), lambda at: "twin"]


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_column_type=False)
    assert list(found.columns) == list(expected.columns)
    for at in np.flatnonzero(expected.dtypes == object):
        assert all(a is b for a, b in zip(found.iloc[:, at], expected.iloc[:, at]))


def drawn(dice, columns):
    rows = dice.integers(0, 3, dice.choice([0, 1, 9, 100]))
    chosen = dice.permutation(len(columns))[: dice.integers(1, len(columns) + 1)]
    return rows, [columns[at] for at in chosen], dice.permutation(len(rows))


@pytest.mark.parametrize("seed", range(60))
def test_every_dtype_of_pandas_comes_back_equal(seed):
    dice = np.random.default_rng(seed)
    rows, columns, scores = drawn(dice, PANDAS)
    series = [
        it if isinstance(it, pd.Series) else pd.Series(it, dtype=it.dtype)
        for it in columns
    ]
    frame = pd.concat(series, axis=1).take(rows)
    frame.columns = pd.Index(
        map(LABELS[seed % 4], range(len(columns))), tupleize_cols=False
    )
    frame.insert(int(dice.integers(len(columns))), "s", scores)
    options, best_first = {"by": "s", "allow": "summary-row"}, np.argsort(-scores)

    standings = rank(frame, **options)
    for again in standings, pickle.loads(pickle.dumps(standings)):
        found = again.to_pandas()
        assert found.pop("rank").tolist() == list(range(1, len(rows) + 1))
        pd.testing.assert_frame_equal(
            found, frame.take(best_first), check_column_type=False
        )
    # To be shown, all columns are converted.
    assert repr(standings)
    assert_same(standings.to_pandas().iloc[:, 1:], frame.take(best_first))
    assert_same(with_rank(frame, **options).iloc[:, :-1], frame)

    halves = [frame.iloc[: len(rows) // 2], frame.iloc[len(rows) // 2 :]]
    assert_same(rank(halves, **options).to_pandas().iloc[:, 1:], frame.take(best_first))
    if seed % 4 < 3:
        joins = [(frame.reset_index(drop=True), "s")]
        joined = rank(pd.DataFrame({"s": scores}), join=joins, **options).to_pandas()
        expected = frame.drop(columns="s").take(best_first).set_axis(joined.index)
        assert_same(joined.iloc[:, 2:], expected)


@pytest.mark.parametrize("seed", range(30))
def test_every_dtype_of_polars_comes_back_equal(seed):
    dice = np.random.default_rng(seed)
    rows, columns, scores = drawn(dice, POLARS)
    frame = pl.DataFrame({f"c{at}": it for at, it in enumerate(columns)})[rows]
    frame, options = frame.with_columns(s=scores), {"by": "s", "allow": "summary-row"}
    expected, standings = frame.sort("s", descending=True), rank(frame, **options)
    halves = [frame[: len(rows) // 2], frame[len(rows) // 2 :]]
    for found in (
        standings,
        pickle.loads(pickle.dumps(standings)),
        rank(halves, **options),
    ):
        assert_frame_equal(found.to_polars().drop("rank"), expected)
        assert repr(found)
    assert_frame_equal(with_rank(frame, **options).drop("rank"), frame)


def test_objects_of_polars_stay_objects_and_can_be_read():
    things = [{"a"}, {"b"}]
    frame = pl.DataFrame(
        {
            "s": pl.Series([1, 2.5], dtype=pl.Object),
            "o": pl.Series(things, dtype=pl.Object),
        }
    )
    assert rank(frame, by="s").to_polars()["o"].to_list() == things[::-1]
    assert rank(frame, by="s").to_dicts()[0] == {"rank": 1, "s": 2.5, "o": {"b"}}


def test_competitors_sides_and_rows_without_a_partner_keep_their_types():
    bands = pd.cut([5, 25], [0, 18, 65])
    teams = pd.DataFrame({"team": ["a", "b"], "band": bands, "id": [2**60 + 1, 1]})
    matches = pd.DataFrame(
        {"home": ["a", "b"], "away": ["c", "a"], "x": [1, (2,)]}, [7, 5]
    )
    options = {"sides": {"team": "home, away"}, "join": [(teams, "team")]}
    found = rank(matches, by="row()", **options).to_pandas()
    assert found.index.tolist() == [5, 5, 7, 7] and found["x"].tolist() == [
        (2,),
        (2,),
        1,
        1,
    ]
    found = rank(
        matches, each="team", by="sum(1)", select="team, band, id", **options
    ).to_pandas()
    assert found["band"].dtype == bands.dtype
    assert found["band"].cat.codes.tolist() == [0, -1, 1]
    assert found["id"].tolist() == [2**60 + 1, pd.NA, 1]


def test_columns_keep_their_places_around_those_that_rules_change():
    frame = pd.DataFrame({"a": 0, "x": [1, 2], "b": 0, "rank": [2, 1], "y": 0, "c": 0})
    standings = rank(frame, by="t", let={"t": "x", "y": "x + 1"})
    expected = ["rank", "a", "x", "b", "y", "c", "t"]
    assert list(standings.to_pandas()) == expected == list(standings.to_dicts()[0])
    found = rank(frame.assign(rank=["Sgt", "Cpl"]), by="x").to_pandas()
    assert list(found) == ["rank", "a", "x", "b", "rank_2", "y", "c"]
    found = rank(frame.rename_axis("n"), by="n", select="c, n, x").to_pandas()
    assert list(found) == ["c", "n", "x"] and found.index.tolist() == [1, 0]


def test_a_label_of_any_type_names_its_column():
    frame = pd.DataFrame({("a", "x"): [1, 2], ("a", "y"): [2, 1]})
    assert with_rank(frame, by=("a", "y")).columns.tolist()[1:] == [
        ("a", "y"),
        ("rank", ""),
    ]
    assert rank(frame, by=[("a", "y")]).to_pandas().index.tolist() == [0, 1]
    frame = pd.DataFrame({2023: [1, 2], 2024: [2, 1], "x ": [1, 2], "x": [2, 1]})
    assert [rank(frame, by=key).to_pandas().index[0] for key in frame] == [1, 0, 1, 0]
