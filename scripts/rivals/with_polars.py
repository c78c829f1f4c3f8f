"""Each problem in Polars, filtering by the cutoff before it ranks.

Usage: python3 with_polars.py fame|virtue|trampoline < file
"""

import os
import sys

import polars as pl


def header() -> list[int]:
    return [int(field) for field in os.pread(0, 100, 0).splitlines()[0].split()]


def rows(name: str, *numbers: str) -> pl.LazyFrame:
    schema = pl.Schema({name: pl.String(), **dict.fromkeys(numbers, pl.UInt8())})
    return pl.scan_csv(
        sys.stdin.buffer,
        separator=" ",
        quote_char=None,
        has_header=False,
        skip_lines=1,
        schema=schema,
    )


def print_rows(frame: pl.DataFrame) -> None:
    frame.write_csv(
        sys.stdout.buffer, separator=" ", include_header=False, quote_style="never"
    )


def fame() -> None:
    _, good, places = header()
    students, score = rows("account", "score").collect(), pl.col("score")
    voucher = pl.when(score >= good).then(50).when(score >= 60).then(20).otherwise(0)
    print(students.select(voucher.cast(pl.Int64).sum()).item(), flush=True)
    hall = students.filter(score >= score.top_k(places).min())
    hall = hall.sort("score", "account", descending=[True, False])
    print_rows(
        hall.select(
            score.rank("min", descending=True).alias("rank"), "account", "score"
        )
    )


def virtue() -> None:
    _, low, high = header()
    moral, talent = pl.col("virtue"), pl.col("talent")
    tier = pl.when(moral >= high, talent >= high).then(1).when(moral >= high).then(2)
    admitted = rows("id", "virtue", "talent").filter(moral >= low, talent >= low)
    keys = tier.when(moral >= talent).then(3).otherwise(4), moral + talent, moral, "id"
    standings = admitted.sort(keys, descending=[False, True, True, False]).collect()
    print(standings.height, flush=True)
    print_rows(standings)


def trampoline() -> None:
    marks, score = list("abcdef"), pl.col("score")
    execution = (
        pl.sum_horizontal(marks) - pl.min_horizontal(marks) - pl.max_horizontal(marks)
    )
    teams = rows("code", "solved", *marks).select(
        "code", score=10 * pl.col("solved") + execution
    )
    medallists = teams.filter(score >= score.top_k(3).min())
    print_rows(medallists.sort("score", descending=True, maintain_order=True).collect())


if __name__ == "__main__":
    {"fame": fame, "virtue": virtue, "trampoline": trampoline}[sys.argv[1]]()
