#!/usr/bin/env python3
"""Races the Python package on a frame against Polars, and rewrites the figures.

It needs the package itself (`pip install .`), polars, numpy, and an idle machine.
"""

import argparse

import figures
import numpy as np
import polars as pl
import tiebreak
from everyday_jobs import TOTAL, marks, weighted
from figures import PERFORMANCE
from racing import medians_ms


def race(rows: int) -> list[str]:
    frame = marks(np.random.default_rng(1), rows)

    def by_package() -> pl.DataFrame:
        return tiebreak.rank(frame, let={"total": TOTAL}, by="total").to_polars()

    def by_polars() -> pl.DataFrame:
        return weighted(frame.lazy()).collect()

    expected = by_polars().sort("id")
    if not by_package().select(expected.columns).sort("id").equals(expected):
        raise SystemExit("the standings differ")
    del expected
    rounds = 21 if rows <= 100_000 else 5
    ms = medians_ms({"ours": by_package, "theirs": by_polars}, rounds)
    return [
        figures.row_count(rows),
        *map(figures.duration, ms.values()),
        figures.lead(ms["theirs"] / ms["ours"]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 2_000_000])
    sizes: list[int] = parser.parse_args().rows
    figures.around_region(PERFORMANCE, "frames")
    header = ["rows", "tiebreak", "Polars", "tiebreak is"]
    table = figures.table(header, map(race, sizes), "rrrr")
    print(table)
    figures.rewrite_region(
        PERFORMANCE, "frames", f"{table}\n\nPolars {pl.__version__}."
    )


if __name__ == "__main__":
    main()
