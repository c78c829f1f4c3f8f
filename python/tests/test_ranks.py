"""`ranks` and `with_rank`: a rank for each row of one's own frame."""

import warnings
from datetime import date
from decimal import Decimal
from fractions import Fraction

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tiebreak
from tiebreak import rank, ranks, with_rank

POLARS_TIES = {"first": "ordinal"}


def drawn_values(dice, rows):
    kinds = [
        lambda: dice.integers(-5, 5, rows),
        lambda: dice.integers(-(2**62), 2**62, rows),
        lambda: dice.integers(0, 1001, rows) / 10,
        lambda: dice.normal(size=rows),
        lambda: dice.normal(size=rows).astype("f4"),
        lambda: dice.integers(1, 9, rows) / 7,
        lambda: dice.lognormal(0, 60, rows) * dice.choice([-1, 0, 1], rows),
        # Neighbouring floats, which share all but their last bits.
        lambda: np.pi + np.spacing(np.pi) * dice.integers(0, 50, rows),
        # Short decimals first, and then long ones that lie among them.
        lambda: np.where(
            np.arange(rows) < rows // 2,
            dice.integers(0, 9, rows) / 4,
            dice.choice(
                [0.25, 1 / 3, 1.75, 2 / 7, np.inf, -0.0][: dice.integers(4, 7)], rows
            ),
        ),
    ]
    return kinds[dice.integers(len(kinds))]()


def drawn_index(dice, rows):
    kinds = [
        lambda: pd.RangeIndex(rows),
        lambda: pd.Index(dice.permutation(rows)),
        lambda: pd.Index(dice.integers(0, 3, rows)),
        lambda: pd.Index(dice.choice(["p", "q"], rows), name="label"),
        lambda: pd.MultiIndex.from_arrays(dice.integers(0, 4, (2, rows))),
    ]
    return kinds[dice.integers(len(kinds))]()


@pytest.mark.parametrize("seed", range(200))
def test_ranks_are_those_of_pandas_and_of_polars(seed):
    dice = np.random.default_rng(seed)
    rows = dice.choice(
        [0, 1, 7, 300, 5000, 40_000], p=[0.02, 0.03, 0.2, 0.4, 0.25, 0.1]
    )
    groups = dice.integers(0, dice.choice([2, 50]), rows)
    frame = pd.DataFrame(
        {"x": drawn_values(dice, rows), "n": groups, "g": [f"g{it}" for it in groups]}
    )
    if dice.random() < 0.5:
        cells = frame["x"].astype("Int64") if frame["x"].dtype == "i8" else frame["x"]
        frame["x"] = cells.mask(dice.random(rows) < 0.2)
    frame.index = drawn_index(dice, rows)
    ties = str(dice.choice(["min", "max", "first", "dense", "average"]))
    per, ascending = dice.choice([None, "n", "g"]), bool(dice.integers(2))
    # Drawn at random, a last row may be the sum of the others, and a number may look like noise.
    options = {"by": "x", "ties": ties, "per": per, "ascending": ascending}
    options["allow"] = ["summary-row", "noise"]

    same = pl.DataFrame(pa.Table.from_pandas(frame, preserve_index=False))
    place = pl.col("x").rank(POLARS_TIES.get(ties, ties), descending=not ascending)
    expected = same.select(place.over(per) if per else place).to_series().to_list()
    assert ranks(same, **options).to_list() == expected

    found = ranks(frame, **options)
    assert found.index.equals(frame.index)
    assert [None if pd.isna(it) else it for it in found] == expected
    if frame["x"].dtype.kind == "f":
        column = frame.groupby(per)["x"] if per else frame["x"]
        theirs = column.rank(method=ties, ascending=ascending)
        assert np.array_equal(found.astype(float), theirs, equal_nan=True)

    if ties in ("min", "dense"):
        top = int(dice.integers(1, 9))
        within = [it if it and it <= top else None for it in expected]
        assert ranks(same, top=top, **options).to_list() == within
        listed = rank(same, top=top, **options).to_polars()["rank"]
        assert sorted(listed) == sorted(filter(None, within))
    if frame.index.is_unique:
        frame["r"] = rank(frame, **options).to_pandas()["rank"]
        assert [None if pd.isna(it) else it for it in frame["r"]] == expected


@pytest.mark.parametrize("seed", range(12))
def test_sums_and_means_of_floats_are_exact(seed):
    dice = np.random.default_rng(seed)
    floats = dice.normal(size=5000) * 10.0 ** dice.integers(
        -seed * 2, seed * 2 + 1, 5000
    )
    floats[dice.integers(0, 5000, 50)] = dice.choice([0, 0.5, np.nan, 3], 50)
    frame = pl.DataFrame({"g": dice.choice(["a", "A", "b", "c"], 5000), "x": floats})
    let = {"s": "sum(present(x))", "m": "mean(present(x))"}
    standings = rank(frame, each="g", let=let, by="m", allow="noise")
    for row in standings.to_dicts(exact=True):
        own = frame.filter(pl.col("g").str.to_lowercase() == row["g"].lower())
        exact = [Fraction(repr(it)) for it in own["x"].drop_nans()]
        assert (row["s"], row["m"]) == (sum(exact), sum(exact) / len(exact))
    assert len(standings) == 3


def test_noise_is_removed_among_long_floats_too():
    with pytest.warns(tiebreak.TiebreakWarning, match="row 2.*read as 0.3,"):
        assert ranks([1 / 3, 0.1 + 0.2, 0.3, 1 / 7]) == [1, 2, 2, 4]
    with pytest.raises(tiebreak.DataError, match="rounding error for 0"):
        ranks([1 / 3, 2.0**-46, 0.0])


@pytest.mark.parametrize(
    "make, kind, to_list",
    [
        (list, list, list),
        (tuple, list, list),
        (pl.Series, pl.Series, pl.Series.to_list),
        (pa.array, pa.Array, lambda it: it.to_pylist()),
        (
            lambda it: pa.chunked_array([it[:1], it[1:]]),
            pa.ChunkedArray,
            lambda it: it.to_pylist(),
        ),
        (pd.Series, pd.Series, lambda it: [None if pd.isna(x) else x for x in it]),
        (pd.array, pd.Series, lambda it: [None if pd.isna(x) else x for x in it]),
        (
            lambda it: np.array(it, float),
            np.ndarray,
            lambda it: [None if np.isnan(x) else x for x in it],
        ),
        (
            lambda it: np.ma.masked_invalid(np.array(it, float)),
            np.ndarray,
            lambda it: [None if np.isnan(x) else x for x in it],
        ),
    ],
)
def test_a_lone_column_gets_its_own_kind(make, kind, to_list):
    data = make([5, 9, None, 5])
    assert isinstance(ranks(data), kind)
    assert to_list(ranks(data)) == [2, 1, None, 2]
    assert to_list(ranks(data, ascending=True, ties="average")) == [1.5, 3, None, 1.5]
    assert to_list(ranks(data, top=1)) == [None, 1, None, None]


def test_a_lone_column_may_have_any_name_and_any_type():
    days = pd.Series(
        [date(2026, 1, 2), date(2026, 1, 1), date(2026, 1, 2)], name="date"
    )
    assert ranks(days).tolist() == [1, 3, 1]
    for name in "a, b", "`", 7, ("a", 1), "rank", "time", "x desc":
        assert ranks(pd.Series([1, 2], name=name)).tolist() == [2, 1]
    scores = pd.Series([1, 2, 3], pd.Index(["a", "b", "a"], name="class"))
    assert ranks(scores, per="class").tolist() == [2, 1, 1]
    assert ranks([]) == [] and ranks(np.array([3, 4])).dtype == "i8"


def test_ranks_can_be_changed():
    frame = pd.DataFrame({"x": [1, 2]})
    let = {"a": "x / 2", "b": "x > 1", "c": "x * 2", "d": 'x * "1:00"'}
    for found in (
        with_rank(frame, by="x", let=let),
        rank(frame, by="x", let=let).to_pandas(),
    ):
        for at in range(found.shape[1]):
            found.iloc[0, at] = found.iloc[1, at]
    for found in ranks(frame, by="x"), ranks(frame["x"].to_numpy()):
        found[0] = 7
    assert frame["x"].tolist() == [1, 2]


MARKS = {"g": ["a", "b", "a", "b"], "x": [1, 2, 3, 0]}


@pytest.mark.parametrize(
    "make, to_dict",
    [
        (pl.DataFrame, lambda it: it.to_dict(as_series=False)),
        (pd.DataFrame, lambda it: pa.Table.from_pandas(it).to_pydict()),
        (pa.table, pa.Table.to_pydict),
        (pa.record_batch, pa.RecordBatch.to_pydict),
        (dict, dict),
        (
            lambda it: pa.table(it).to_pylist(),
            lambda it: pa.Table.from_pylist(it).to_pydict(),
        ),
    ],
)
def test_with_rank_drops_no_row(make, to_dict):
    data = make(MARKS)
    found = with_rank(data, let={"t": "6 / x"}, where="x > 0", by="t", top=2)
    added = {"t": [6, 3, 2, None], "rank": [1, 2, None, None]}
    assert type(found) is type(data) and to_dict(data) == MARKS
    assert list(to_dict(found).items()) == list((MARKS | added).items())


def test_with_each_a_row_has_its_own_values_and_its_competitors():
    let = {"points": "2 * x", "t": "sum(points)", "r": "rank()"}
    frame = pl.DataFrame(MARKS | {"e": [1, 1, 2, 3]})
    for more in {}, {"across": "e", "value": {"": 0}}:
        found = with_rank(frame, each="g", let=let, by="t", **more)
        assert found.drop(frame.columns).rows() == [
            (2, 8, 1, 1),
            (4, 4, 2, 2),
            (6, 8, 1, 1),
            (0, 4, 2, 2),
        ]
    assert ranks(frame, each="g", by="sum(x)", where="x != 3").to_list() == [
        2,
        1,
        None,
        1,
    ]
    assert ranks(frame, each="g", by="sum(x)", top=1).to_list() == [1, None, 1, None]
    assert ranks(frame, each="g", by="sum(x)", where="sum(x) < 3").to_list() == [
        None,
        1,
        None,
        1,
    ]


def test_with_rank_replaces_only_what_it_is_told_to():
    frame = pd.DataFrame({"x": [1, 2], "rank": ["Sgt", "Cpl"]})
    with pytest.raises(tiebreak.RulesError, match="as_="):
        with_rank(frame, by="x")
    found = with_rank(frame, by="x", let={"x": "0 - x"}, as_="place")
    assert found.to_dict("list") == {
        "x": [-1, -2],
        "rank": ["Sgt", "Cpl"],
        "place": [1, 2],
    }
    assert with_rank(frame, by="x", as_="rank")["rank"].tolist() == [2, 1]


def test_other_tables_get_a_list():
    sheet = b"g,x\na,1\nb,2\n"
    relation = duckdb.from_arrow(pa.table(MARKS))
    assert ranks(sheet, by="x") == [2, 1] and ranks(relation, by="x") == [3, 2, 1, 4]
    bonus = [({"g": ["a"], "more": [Decimal("1.5")]}, "g")]
    found = with_rank(pl.LazyFrame(MARKS), join=bonus, let={"t": "x + more"}, by="t")
    assert found["rank"].to_list() == [2, None, 1, None]


@pytest.mark.parametrize(
    "options, words",
    [
        ({"by": "s", "sides": {"s": "x, x"}}, "sides= makes two competitors"),
        ({"by": "x", "select": "x"}, "takes no select="),
        ({"by": "x asc", "ascending": False}, "its own direction"),
        ({"by": "x, g", "ascending": [True]}, "for each key"),
        ({"by": "x", "per": pd.Series(["a"] * 4)}, "not a Series"),
    ],
)
def test_what_has_no_meaning_for_a_row_is_refused(options, words):
    with pytest.raises(tiebreak.RulesError, match=words):
        ranks(pd.DataFrame(MARKS), **options)


def test_ascending_is_for_each_key():
    frame = pl.DataFrame({"a": [1, 1, 2], "b": [1, 2, 3]})
    assert ranks(frame, by="max(a, 0), b", ascending=True).to_list() == [1, 2, 3]
    assert ranks(frame, by=["a", "b"], ascending=[True, False]).to_list() == [2, 1, 3]


def long_frame(rows=40_000):
    """So long that a column of text is read only if a check has a reason to."""
    numbers = np.arange(rows)
    columns = {
        "who": [f"p{it}" for it in numbers],
        "town": "Bath",
        "x": numbers % 1000 + 0.5,
    }
    return pd.DataFrame(columns | {"y": numbers})


@pytest.mark.parametrize("make", [pd.DataFrame, pl.from_pandas])
def test_the_checks_see_what_no_rule_reads(make):
    frame = long_frame()
    for name, usual, odd in ("Notes", "windy", "DSQ"), ("disqualified", False, True):
        changed = frame.assign(**{name: [usual] * 20_000 + [odd] + [usual] * 19_999})
        with pytest.warns(tiebreak.TiebreakWarning, match="row 20001 .* no place"):
            assert pd.isna(ranks(make(changed), by="x")[20_000])
    with pytest.raises(tiebreak.DataError, match="DNF"):
        ranks(
            make(frame.assign(misc=[None] * 20_000 + ["DNF"] + [None] * 19_999)), by="x"
        )
    total = pd.DataFrame(
        {"who": [None], "town": "Grand total", "x": frame["x"].sum(), "y": 0}
    )
    with pytest.warns(tiebreak.TiebreakWarning, match="left out"):
        found = ranks(make(pd.concat([frame, total], ignore_index=True)), by="x")
    assert pd.isna(found[40_000]) and found[999] == 1


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_rows_that_differ_in_an_unread_column_are_no_duplicates(make):
    columns = {"id": [1, 2, 3, 4, 4], "x": [1, 2, 3, 5, 5]}
    assert list(ranks(make(columns | {"y": range(5)}), by="x")) == [5, 4, 3, 1, 1]
    with pytest.raises(tiebreak.DataError, match="repeats"):
        ranks(make(columns | {"y": [0] * 5}), by="x")


class Unprintable:
    def __str__(self):
        raise AssertionError("it was converted")


def test_an_unread_column_is_not_converted():
    frame = long_frame().assign(thing=["a"] * 100 + [Unprintable()] + ["a"] * 39_899)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert with_rank(frame, by="y")["rank"].iloc[0] == 40_000
        assert rank(frame, by="y asc").to_pandas()["thing"][100] is frame["thing"][100]


def test_levels_of_an_index_may_have_numbers_as_names():
    rows = [[10, "a", "x"], [20, "a", "y"], [30, "b", "x"], [40, "b", "y"]]
    frame = pd.DataFrame(rows).set_index([1, 2])
    assert ranks(frame, by=0, per=2).tolist() == [2, 2, 1, 1]
    assert rank(frame, by=0).to_dicts()[0] == {"rank": 1, "1": "b", "2": "y", "0": 40}


def test_any_label_stands_for_its_column():
    for label in [pd.Timestamp("2024-05-05"), pd.Period("2024-05"), 1.5]:
        assert ranks(pd.DataFrame({label: [1, 2]}), by=label).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("columns", "options", "check"),
    [
        (
            {
                "name": ["Ann", "Bo", "Cy"],
                "swim": [20.5, 21.5, 23.5],
                "run": ["10.5", "11.5", "DNF"],
                "total": [31, 33, 23.5],
            },
            {"by": "total asc"},
            "status",
        ),
        (
            {"seat": [None, 1, 2, 3], "quiz": [100, 71, 85, 64]},
            {"by": "quiz"},
            "summary-row",
        ),
    ],
)
def test_a_check_gets_the_columns_of_numbers_that_it_reads(columns, options, check):
    for make in [pa.table, pd.DataFrame, lambda it: pl.DataFrame(it, strict=False)]:
        with pytest.raises(tiebreak.DataError, match=check):
            ranks(make(columns), **options)


def test_an_index_that_a_filter_left_hides_no_repeated_row():
    columns = {"team": list("zaabb"), "round": [1, 1, 1, 1, 2], "s": [0, 5, 5, 6, 1]}
    frame = pd.DataFrame(columns).query("s > 0")
    with pytest.raises(tiebreak.DataError, match="duplicate"):
        rank(frame, each="team", by="sum(s)")
    named = frame.set_axis(list("wxyz"))
    assert ranks(named, each="team", by="sum(s)").tolist() == [1, 1, 2, 2]


def test_a_formula_does_not_order_categories_by_their_numbers():
    versions = pd.Categorical(["3.10", "3.9"], ["3.9", "3.10"], ordered=True)
    frame = pd.DataFrame({"t": ["a", "b"], "v": versions})
    assert ranks(frame, by="v").tolist() == [1, 2]
    assert ranks(frame, by="max(v + 0, 0)").tolist() == [2, 1]
    for options in [
        {"each": "t", "by": "max(v)"},
        {"by": "min(v, 5)"},
        {"by": "v", "where": 'v >= "3.10"'},
    ]:
        with pytest.raises(tiebreak.RulesError, match="order of their own"):
            ranks(frame, **options)
    rising = frame.assign(v=pd.Categorical([2, 1], [1, 2], ordered=True))
    assert ranks(rising, each="t", by="max(v)").tolist() == [1, 2]


def test_objects_keep_their_nanoseconds():
    for kind in [pd.Timedelta, pd.Timestamp]:
        cells = pd.Series([kind(2), kind(1)], dtype=object)
        assert ranks(cells, ascending=True).tolist() == [2, 1]


def test_a_long_id_keeps_its_digits_whatever_holds_it():
    options = {"by": "s", "let": {"own": "coalesce(id, 0)"}}
    for long, ids in [
        (2**63 + 1, pd.Series([2**63 + 1, None], dtype=object)),
        (1234567890123456789, pd.Series(["1234567890123456789", None])),
    ]:
        found = with_rank(pd.DataFrame({"id": ids, "s": [1, 2]}), **options)["own"]
        assert [int(cell) for cell in found] == [long, 0]


def test_a_float_does_not_overflow_in_silence():
    with pytest.raises(tiebreak.DataError, match="cannot hold"):
        with_rank(pl.DataFrame({"a": [1e308]}), by="a", let={"b": "a * 10"})


def test_a_calculated_column_replaces_the_one_with_just_its_name():
    frame = pd.DataFrame({"t ": [7, 8], "t": [5, 6], "s": [1, 2]})
    found = with_rank(frame, by="s", let={"t": "s * 10"})
    assert (found["t "].tolist(), found["t"].tolist()) == ([7, 8], [10, 20])


def test_a_column_of_polars_may_have_no_name():
    frame = pl.DataFrame({"u": [0, 0], "": ["a", "b"], "s": [4, 3], "column_0": [5, 6]})
    assert rank(frame, by="s").to_polars().drop("rank").equals(frame)


def test_the_ranks_have_an_index_of_their_own():
    frame = pd.DataFrame({"s": [1, 2]}, [5, 6])
    ranks(frame, by="s").index.name = "other"
    assert frame.index.name is None


def test_unusual_frames_get_their_column():
    strict = pd.DataFrame({"s": [1, 2]}).set_flags(allows_duplicate_labels=False)
    assert with_rank(strict, by="s")["rank"].tolist() == [2, 1]
    empty = pa.record_batch([pa.array([], pa.int64())], ["s"])
    assert with_rank(empty, by="s").schema.names == ["s", "rank"]
    ranked = pd.DataFrame({"rank": [1, 2], "s": [1, 2]})
    assert with_rank(ranked, rules={"by": "s", "as": "rank"})["rank"].tolist() == [2, 1]


def test_a_lone_column_needs_no_key_and_has_no_total():
    assert ranks([5, 5, 1], rules={"ties": "dense"}) == [1, 1, 2]
    assert ranks([1, 1, 2, 4, 8, 16, 32, 64, 128, 256])[-1] == 1
    series = pd.Series([1, 2], pd.Index(["a", "b"], name="value"), name="value")
    assert ranks(series).tolist() == [2, 1]


def test_a_missing_long_float_that_breaks_a_tie_is_told():
    frame = pl.DataFrame({"name": ["Ada", "Bo"], "x": [5, 5], "y": [1 / 3, None]})
    assert "decided a tie" in rank(frame, by="x, y").notes[0]
