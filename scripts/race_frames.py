#!/usr/bin/env python3
"""Races the Python package against Polars and pandas, each on its own frames, and rewrites the figures.

It needs the package itself (`pip install .`), polars, pandas, pyarrow, numpy, and an idle machine.
"""

import argparse
from collections.abc import Callable
from typing import Any, NamedTuple

import figures
import numpy as np
import pandas as pd
import polars as pl
import tiebreak
from figures import PERFORMANCE, duration, lead, row_count
from polars import col
from racing import medians_ms

BEST: dict[str, Any] = {"method": "min", "ascending": False}
UNREAD_COLUMNS = 300


class Job(NamedTuple):
    about: str
    options: dict[str, Any]
    polars: Callable[[pl.DataFrame], Any]
    pandas: Callable[[pd.DataFrame], Any]
    gives_a_column: bool = False


def place(key: str) -> pl.Expr:
    return col(key).rank("min", descending=True)


def polars_standings(frame: pl.DataFrame, key: str) -> pl.DataFrame:
    """Sorts only once, which is quicker than `rank` and then `sort`."""
    starts = pl.int_range(pl.len()) * col(key).ne_missing(col(key).shift())
    return frame.sort(key, descending=True).with_columns(rank=1 + starts.cum_max())


def pandas_standings(frame: pd.DataFrame, key: str) -> pd.DataFrame:
    return frame.assign(rank=frame[key].rank(**BEST)).sort_values("rank")


JOBS = [
    Job(
        "`ranks` of a float",
        {"by": "x"},
        lambda f: f.select(place("x")).to_series(),
        lambda f: f["x"].rank(**BEST),
        gives_a_column=True,
    ),
    Job(
        "`ranks` of an integer in each group",
        {"by": "k", "per": "number"},
        lambda f: f.select(place("k").over("number")).to_series(),
        lambda f: f.groupby("number")["k"].rank(**BEST),
        gives_a_column=True,
    ),
    Job(
        "standings by two weighted marks",
        {"let": {"t": "0.3*a + 0.7*b"}, "by": "t"},
        lambda f: polars_standings(
            f.with_columns(t=(0.3 * col("a") + 0.7 * col("b")).round(2)), "t"
        ),
        lambda f: pandas_standings(
            f.assign(t=(0.3 * f["a"] + 0.7 * f["b"]).round(2)), "t"
        ),
    ),
    Job(
        "the best 3 of each group",
        {"by": "x", "per": "g", "top": 3},
        lambda f: (
            f.with_columns(rank=place("x").over("g"))
            .filter(col("rank") <= 3)
            .sort("g", "rank")
        ),
        lambda f: (
            f.assign(rank=f.groupby("g")["x"].rank(**BEST))
            .query("rank <= 3")
            .sort_values(["g", "rank"])
        ),
    ),
    Job(
        "the best 10",
        {"by": "x", "top": 10},
        lambda f: polars_standings(f.filter(col("x") >= col("x").top_k(10).min()), "x"),
        lambda f: pandas_standings(f.nlargest(10, "x", keep="all"), "x"),
    ),
    Job(
        "groups by their sums of marks",
        {"each": "g", "let": {"t": "sum(a)"}, "by": "t"},
        lambda f: polars_standings(f.group_by("g").agg(t=col("a").sum().round(1)), "t"),
        lambda f: pandas_standings(
            f.groupby("g")["a"].sum().round(1).to_frame("t"), "t"
        ),
    ),
    Job(
        "groups by their means of floats",
        {"each": "g", "let": {"t": "mean(x)"}, "by": "t"},
        lambda f: polars_standings(f.group_by("g").agg(t=col("x").mean()), "t"),
        lambda f: pandas_standings(f.groupby("g")["x"].mean().to_frame("t"), "t"),
    ),
]


def make_frame(rows: int) -> pl.DataFrame:
    draw, groups = np.random.default_rng(1), max(2, rows // 200)
    columns = {
        "name": "u" + pl.Series(draw.permutation(rows)).cast(pl.String),
        "g": "g" + pl.Series(draw.integers(0, groups, rows)).cast(pl.String),
        "number": draw.integers(0, groups, rows),
        "a": draw.integers(0, 1001, rows) / 10,
        "b": draw.integers(0, 1001, rows) / 10,
        "x": draw.normal(size=rows),
        "k": draw.integers(0, 1000, rows),
    }
    return pl.DataFrame(columns)


def race(job: Job, frame: pl.DataFrame | pd.DataFrame) -> list[str]:
    is_polars = isinstance(frame, pl.DataFrame)

    def ours() -> Any:
        if job.gives_a_column:
            return tiebreak.ranks(frame, **job.options)
        standings = tiebreak.rank(frame, **job.options)
        return standings.to_polars() if is_polars else standings.to_pandas()

    def theirs() -> Any:
        return (job.polars if is_polars else job.pandas)(frame)

    def ranks_of(result: Any) -> list[int]:
        return list(result) if job.gives_a_column else sorted(result["rank"])

    if ranks_of(ours()) != ranks_of(theirs()):
        raise SystemExit(f"{job.about}: the ranks differ")
    ms = medians_ms({"ours": ours, "theirs": theirs}, 21 if len(frame) < 1e6 else 5)
    return [duration(ms["ours"]), lead(ms["theirs"] / ms["ours"])]


def cost_of_unread_columns(rows: int) -> str:
    narrow = make_frame(rows).select("x").to_pandas()
    unread = np.random.default_rng(2).normal(size=(rows, UNREAD_COLUMNS))
    wide = narrow.join(pd.DataFrame(unread).add_prefix("c"))
    entrants = {
        "narrow": lambda: tiebreak.ranks(narrow, by="x"),
        "wide": lambda: tiebreak.ranks(wide, by="x"),
    }
    ms = medians_ms(entrants, 21)
    return (
        f"With {UNREAD_COLUMNS} unread columns beside it, `ranks` of one column of "
        f"{row_count(rows)} rows of pandas takes {ms['wide'] / ms['narrow']:.2f} times as long."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 2_000_000])
    sizes: list[int] = parser.parse_args().rows
    figures.around_region(PERFORMANCE, "frames")
    lines = []
    for rows in sizes:
        frame = make_frame(rows)
        converted = frame.to_pandas()
        for job in JOBS:
            times = [*race(job, frame), *race(job, converted)]
            lines.append([row_count(rows), job.about, *times])
    header = ["rows", "job", "on Polars's", "against Polars"]
    header += ["on pandas's", "against pandas"]
    text = "\n\n".join(
        [
            figures.table(header, lines, "rlrrrr"),
            cost_of_unread_columns(sizes[0]),
            f"Polars {pl.__version__}, pandas {pd.__version__}.",
        ]
    )
    print(text)
    figures.rewrite_region(PERFORMANCE, "frames", text)


if __name__ == "__main__":
    main()
