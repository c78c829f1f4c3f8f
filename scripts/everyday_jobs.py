"""Jobs that people give `rank`, each with its inputs, its rules, and the same work in Polars.

Every result has the columns `id` and `rank`. Polars rounds wherever floats would break a tie.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.random import Generator
from polars import col

TOTAL = "0.5*exam + 0.3*coursework + 0.2*interview"
WEIGHTED = f'let.total = "{TOTAL}"\nby = "total"\n'
SURNAMES = ["Novák", "Adeyemi", "Jansen", "Øberg", "Chen", "D'Souza", "Weiß", "Ward"]
CLUBS = ["Évry, RC", "Łódź", "Harbour", "São Bento", "Old Mill", "Köln, ASV"]


class Job(NamedTuple):
    about: str
    # Writes the inputs of so many rows into the current folder, and names those to stack.
    make: Callable[[Generator, int], list[str]]
    rules: str
    polars: Callable[[], pl.LazyFrame]
    to: str = "csv"
    most_rows: int = 1 << 31


def codes(start: str, numbers: np.ndarray) -> pl.Series:
    return start + pl.Series(numbers).cast(pl.String).str.zfill(7)


def names(words: Sequence[str], numbers: np.ndarray) -> pl.Series:
    """A different name for each number, some with commas or letters outside ASCII."""
    starts = pl.Series(words).gather(numbers % len(words))
    return starts + " " + pl.Series(numbers // len(words)).cast(pl.String)


def tenths(draw: Generator, rows: int, most: int = 100) -> np.ndarray:
    return draw.integers(0, 10 * most + 1, rows) / 10


def days(draw: Generator, rows: int, first: int, count: int) -> pl.Series:
    return pl.Series(first + draw.integers(0, count, rows), dtype=pl.Int32).cast(
        pl.Date
    )


def saved(name: str, table: pl.DataFrame) -> list[str]:
    writers: dict[str, Callable[[str], object]] = {
        ".csv": table.write_csv,
        ".parquet": table.write_parquet,
        ".arrow": table.write_ipc,
        ".jsonl": table.write_ndjson,
        ".xlsx": table.write_excel,
    }
    writers[Path(name).suffix](name)
    return [name]


def in_order(
    rows: pl.LazyFrame, keys: Sequence[pl.Expr], per: str | None = None
) -> pl.LazyFrame:
    """Sorts once, lowest keys first, and ranks by comparing neighbours. `rank()` is slower."""

    def first_of(parts: Sequence[pl.Expr]) -> pl.Expr:
        is_new = pl.any_horizontal(part.ne_missing(part.shift()) for part in parts)
        return pl.when(is_new).then(pl.int_range(pl.len())).forward_fill()

    group = [col(per)] if per else []
    rank = first_of([*group, *keys]) - (first_of(group) if per else 0) + 1
    return rows.sort([*group, *keys], nulls_last=True).with_columns(rank=rank)


def marks(draw: Generator, rows: int) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "id": codes("P", draw.permutation(rows)),
            "school": codes("S", draw.integers(0, 500, rows)),
            "exam": tenths(draw, rows),
            "coursework": tenths(draw, rows),
            "interview": draw.integers(0, 101, rows),
        }
    )


def weighted(rows: pl.LazyFrame, top: int = 0) -> pl.LazyFrame:
    rows, total = rows.with_columns(total=pl.sql_expr(TOTAL).round(2)), col("total")
    return in_order(
        rows.filter(total >= total.top_k(top).min()) if top else rows, [-total]
    )


def two_files(draw: Generator, rows: int) -> list[str]:
    both = marks(draw, rows)
    saved("exams.csv", both.select("id", "exam")[draw.permutation(rows)])
    return saved("work.csv", both.drop("exam"))


def matches(draw: Generator, rows: int) -> list[str]:
    clubs = max(2, rows // 40)
    home = draw.integers(0, clubs, rows)
    away = (home + draw.integers(1, clubs, rows)) % clubs
    scores = {
        f"{side}_{what}": draw.poisson(mean, rows)
        for side in ("home", "away")
        for what, mean in (("tries", 2.8), ("kicks", 3.5))
    }
    sides = {"home": names(CLUBS, home), "away": names(CLUBS, away)}
    table = pl.DataFrame({"date": days(draw, rows, 19_000, 900), **sides, **scores})
    return saved("matches.csv", table)


RUGBY = """
each = "id"
sides.id = "home, away"
sides.tries = "home_tries, away_tries"
sides.score = "5*home_tries + 3*home_kicks, 5*away_tries + 3*away_kicks"
let.margin = "score - opponent.score"
let.bonus = "count_if(tries >= 4) + count_if(margin < 0 and margin >= -7)"
let.points = "4*count_if(margin > 0) + 2*count_if(margin == 0) + bonus"
let.difference = "sum(margin)"
let.latest = "max(date)"
by = "points, difference"
"""


def rugby() -> pl.LazyFrame:
    played, margin = pl.scan_csv("matches.csv", try_parse_dates=True), col("margin")
    lead = pl.sql_expr("5*(home_tries - away_tries) + 3*(home_kicks - away_kicks)")
    played = played.with_columns(lead=lead).cache()
    sides = [
        played.select("date", id=side, tries=f"{side}_tries", margin=sign * col("lead"))
        for side, sign in (("home", 1), ("away", -1))
    ]
    bonus = (col("tries") >= 4).sum() + margin.is_between(-7, -1).sum()
    points = 4 * (margin > 0).sum() + 2 * (margin == 0).sum() + bonus
    table = (
        pl.concat(sides)
        .group_by("id")
        .agg(
            bonus=bonus,
            points=points.cast(pl.Int64),
            difference=margin.sum(),
            latest=col("date").max(),
        )
    )
    return in_order(table, [-col("points"), -col("difference")])


def rounds(draw: Generator, rows: int) -> list[str]:
    def one(number: int) -> list[str]:
        players = draw.permutation(rows // 6)[: rows // 8]
        points = draw.integers(1, 61, len(players))
        table = pl.DataFrame({"id": names(SURNAMES, players), "points": points})
        return saved(f"round{number}.csv", table)

    return [name for number in range(1, 9) for name in one(number)]


SERIES = """
each = "id"
let.rounds = "count_distinct(source())"
let.total = "sum(highest(5, points))"
let.usual = "median(points)"
let.best = "max(points)"
let.worst = "min(points)"
by = "total, usual, best"
"""


def series() -> pl.LazyFrame:
    rows, points = pl.scan_csv("round*.csv", include_file_paths="file"), col("points")
    table = rows.group_by("id").agg(
        rounds=col("file").n_unique(),
        total=points.top_k(5).sum(),
        usual=points.median(),
        best=points.max(),
        worst=points.min(),
    )
    return in_order(table, [-col("total"), -col("usual"), -col("best")])


def cards(draw: Generator, rows: int) -> list[str]:
    at = np.arange(rows // 7 * 7)
    table = {
        "id": codes("E", at // 7),
        "judge": codes("J", at % 7),
        "mark": draw.integers(8, 21, len(at)) / 2,
    }
    return saved("cards.arrow", pl.DataFrame(table))


PANEL = """
each = "id"
let.score = "trimmed_sum(1, 1, mark)"
let.average = "round(trimmed_mean(1, 1, mark), 2)"
let.spread = "round(stdev(mark), 2)"
let.award = 'if(score >= 40, "gold", score >= 35, "silver", "none")'
by = "score, sum_lowest(2, mark)"
"""


def panel() -> pl.LazyFrame:
    mark, score = col("mark"), col("score")
    table = (
        pl.scan_ipc("cards.arrow")
        .group_by("id")
        .agg(
            score=mark.sum() - mark.min() - mark.max(),
            spread=mark.std().round(2),
            low=mark.bottom_k(2).sum(),
        )
    )
    award = "case when score >= 40 then 'gold' when score >= 35 then 'silver' else 'none' end"
    table = table.with_columns(average=(score / 5).round(2), award=pl.sql_expr(award))
    return in_order(table, [-score, -col("low")]).drop("low")


def orders(draw: Generator, rows: int) -> list[str]:
    sellers = draw.integers(0, max(1, rows // 30), rows)
    table = {
        "day": days(draw, rows, 20_089, 365),
        "region": codes("R", sellers % 12),
        "id": names(SURNAMES, sellers),
        "product": codes("K", draw.integers(0, 40, rows)),
        "amount": draw.integers(100, 100_000, rows) / 100,
    }
    return saved("orders.jsonl", pl.DataFrame(table))


SALES = """
per = "region"
each = "id"
where = 'day >= "2025-04-01"'
let.sold = "sum(amount)"
let.orders = "count_present(amount)"
let.usual = "round(mean(amount), 2)"
let.products = "count_distinct(product)"
by = "sold"
"""


def sales() -> pl.LazyFrame:
    rows, amount = pl.scan_ndjson("orders.jsonl"), col("amount")
    table = (
        rows.filter(col("day") >= "2025-04-01")
        .group_by("region", "id")
        .agg(
            sold=amount.sum().round(2),
            orders=pl.len(),
            usual=amount.mean().round(2),
            products=col("product").n_unique(),
        )
    )
    return in_order(table, [-col("sold")], per="region")


def applications(draw: Generator, rows: int) -> list[str]:
    table = {
        "id": codes("A", draw.permutation(rows)),
        "name": names([f"{name}; Jr" for name in SURNAMES], np.arange(rows)),
        "born": days(draw, rows, 13_000, 1500),
        "course": codes("C", draw.integers(0, max(1, rows // 400), rows)),
        "grade": tenths(draw, rows, 6),
        "test": tenths(draw, rows),
    }
    pl.DataFrame(table).write_csv("applications.csv", separator=";", decimal_comma=True)
    return ["applications.csv"]


ADMISSIONS = """
per = "course"
let.points = "10*grade + 0.4*test"
let.offer = 'if(rank() <= 100, "place", rank() <= 150, "waiting list", "none")'
by = "points, born asc"
"""


def admissions() -> pl.LazyFrame:
    rows = pl.scan_csv(
        "applications.csv", separator=";", decimal_comma=True, try_parse_dates=True
    )
    rows = rows.with_columns(points=pl.sql_expr("10*grade + 0.4*test").round(2))
    offer = "case when rank <= 100 then 'place' when rank <= 150 then 'waiting list' else 'none' end"
    ranked = in_order(rows, [-col("points"), col("born")], per="course")
    return ranked.with_columns(offer=pl.sql_expr(offer))


def laps(draw: Generator, rows: int) -> list[str]:
    at = np.arange(rows // 10 * 10)
    table = {
        "lap": at // (rows // 10) + 1,
        "id": codes("D", at % (rows // 10)),
        "time": pl.Series(draw.integers(80_000, 110_000, len(at))).cast(
            pl.Duration("ms")
        ),
    }
    return saved("laps.parquet", pl.DataFrame(table))


LAPS = """
each = "id"
let.best_three = "sum_lowest(3, time)"
let.best = "min(time)"
let.first = "nth(1, time)"
by = "best_three asc, best asc"
"""


def fastest_laps() -> pl.LazyFrame:
    time = col("time")
    table = (
        pl.scan_parquet("laps.parquet")
        .group_by("id")
        .agg(best_three=time.bottom_k(3).sum(), best=time.min(), first=time.first())
    )
    return in_order(table, [col("best_three"), col("best")])


CURVE = """
let.curved = "round(100 * exam / max(exam per school))"
let.above = "exam - median(exam per school)"
by = "curved, above"
"""


def curve() -> pl.LazyFrame:
    exam = col("exam")
    curved = (100 * exam / exam.max().over("school")).round(9)
    rows = (
        pl.read_excel("marks.xlsx")
        .lazy()
        .with_columns(
            curved=curved.round(0, "half_away_from_zero"),
            above=(exam - exam.median().over("school")).round(2),
        )
    )
    return in_order(rows, [-col("curved"), -col("above")])


def regatta_sheet(draw: Generator, rows: int) -> list[str]:
    places = {f"R{race}": draw.integers(1, 200, rows) for race in range(1, 9)}
    table = {"id": names(SURNAMES, draw.permutation(rows)), **places}
    return saved("regatta.csv", pl.DataFrame(table))


REGATTA = """
unpivot = 'race, place = columns("R*")'
each = "id"
let.total = "sum(place)"
let.nett = "sum_lowest(6, place)"
let.podiums = "count_if(place <= 3)"
by = "nett asc, podiums"
"""


def regatta() -> pl.LazyFrame:
    place = col("value")
    table = (
        pl.scan_csv("regatta.csv")
        .unpivot(index="id")
        .group_by("id")
        .agg(
            total=place.sum(), nett=place.bottom_k(6).sum(), podiums=(place <= 3).sum()
        )
    )
    return in_order(table, [col("nett"), -col("podiums").cast(pl.Int64)])


def quiz_sheet(draw: Generator, rows: int) -> list[str]:
    def quiz() -> pl.Series:
        marks = pl.Series(tenths(draw, rows, 20))
        return marks.set(pl.Series(draw.random(rows) < 0.05), None)

    table = {
        "id": codes("P", draw.permutation(rows)),
        "class": codes("C", draw.integers(0, 500, rows)),
        **{f"Quiz {number}": quiz() for number in range(1, 13)},
    }
    return saved("quizzes.csv", pl.DataFrame(table))


QUIZZES = """
unpivot = 'quiz, mark = columns("Quiz *")'
each = "id"
let.passed = "count_if(mark >= 10)"
let.total = "sum(present(mark))"
by = "passed, total"
"""


def quizzes() -> pl.LazyFrame:
    mark = col("value")
    table = (
        pl.scan_csv("quizzes.csv")
        .unpivot(pl.selectors.starts_with("Quiz"), index="id")
        .group_by("id")
        .agg(passed=(mark >= 10).sum().cast(pl.Int64), total=mark.sum().round(1))
    )
    return in_order(table, [-col("passed"), -col("total")])


def logbook(name: str) -> Callable[[Generator, int], list[str]]:
    """An export with many columns that no rule reads, which the checks still do."""

    def make(draw: Generator, rows: int) -> list[str]:
        runners = draw.integers(0, max(1, rows // 20), rows)
        table = {
            "day": days(draw, rows, 20_089, 365),
            "id": names(SURNAMES, runners),
            "club": pl.Series(CLUBS).gather(runners % len(CLUBS)),
            "born": pl.Series(runners % 15_000, dtype=pl.Int32).cast(pl.Date),
            "route": names(
                ["Hill loop", "River", "Old Town"], draw.integers(0, 90, rows)
            ),
            "indoors": pl.Series(["yes", "no"]).gather(draw.integers(0, 2, rows)),
            "km": tenths(draw, rows, 42),
            "climb": draw.integers(0, 900, rows),
            "pulse": draw.integers(110, 190, rows),
            "degrees": tenths(draw, rows, 40) - 10,
        }
        return saved(name, pl.DataFrame(table).with_columns(col("degrees").round(1)))

    return make


DISTANCE = 'each = "id"\nlet.total = "sum(km)"\nby = "total"\n'


def distances(rows: pl.LazyFrame) -> pl.LazyFrame:
    table = rows.group_by("id").agg(total=col("km").sum().round(1))
    return in_order(table, [-col("total")])


def sheet(name: str) -> Callable[[Generator, int], list[str]]:
    return lambda draw, rows: saved(name, marks(draw, rows))


JOBS = {
    "sheet": Job(
        "three weighted marks",
        sheet("marks.csv"),
        WEIGHTED,
        lambda: weighted(pl.scan_csv("marks.csv")),
    ),
    "top": Job(
        "the best 100 of those",
        sheet("marks.csv"),
        WEIGHTED + "top = 100",
        lambda: weighted(pl.scan_csv("marks.csv"), 100),
    ),
    "join": Job(
        "the same marks in two files",
        two_files,
        WEIGHTED + 'join = [{ file = "exams.csv", on = "id" }]',
        lambda: weighted(
            pl.scan_csv("work.csv").join(pl.scan_csv("exams.csv"), on="id", how="left")
        ),
    ),
    "parquet": Job(
        "the same from Parquet to Parquet",
        sheet("marks.parquet"),
        WEIGHTED,
        lambda: weighted(pl.scan_parquet("marks.parquet")),
        to="parquet",
    ),
    "rugby": Job("a league with calculated sides and bonuses", matches, RUGBY, rugby),
    "series": Job("the best five of eight stacked rounds", rounds, SERIES, series),
    "panel": Job("seven judges' marks from Arrow, trimmed", cards, PANEL, panel),
    "sales": Job("JSON Lines, filtered by date and summed", orders, SALES, sales),
    "admissions": Job(
        "decimal commas, dates and offers by course",
        applications,
        ADMISSIONS,
        admissions,
    ),
    "laps": Job("each driver's best laps from Parquet", laps, LAPS, fastest_laps),
    "regatta": Job(
        "a column for each of 8 races, with two discards",
        regatta_sheet,
        REGATTA,
        regatta,
    ),
    "quizzes": Job(
        "a column for each of 12 quizzes, with gaps", quiz_sheet, QUIZZES, quizzes
    ),
    "logbook": Job(
        "one column of ten summed for each name",
        logbook("runs.csv"),
        DISTANCE,
        lambda: distances(pl.scan_csv("runs.csv")),
    ),
    "archive": Job(
        "the same from Parquet",
        logbook("runs.parquet"),
        DISTANCE,
        lambda: distances(pl.scan_parquet("runs.parquet")),
    ),
    "curve": Job(
        "an xlsx workbook, curved within each school",
        sheet("marks.xlsx"),
        CURVE,
        curve,
        most_rows=200_000,
    ),
}
