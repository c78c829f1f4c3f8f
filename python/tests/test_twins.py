"""A typed frame ranks like the CSV file of its values, however its arrays are laid out."""

import csv
import io
import random
import warnings
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
import tiebreak

NUMBERS = [
    (pa.int8(), lambda dice: dice.randint(-9, 9)),
    (pa.uint16(), lambda dice: dice.randint(0, 20)),
    (pa.int64(), lambda dice: dice.choice([-(2**63), 2**63 - 1, 2**53 + 1, 2**53, 3])),
    (pa.uint64(), lambda dice: dice.choice([2**64 - 1, 2**64 - 2, 1])),
    (pa.float64(), lambda dice: dice.randint(-30, 30) / 10),
    (
        pa.float64(),
        lambda dice: dice.choice(
            [
                0.1,
                0.2,
                0.1 + 0.2,
                0.3,
                1e-300,
                1e22,
                123456.789,
                -0.0,
                1 / 3,
                float("nan"),
            ]
        ),
    ),
    (pa.float32(), lambda dice: dice.randint(0, 999) / 100),
    (pa.float16(), lambda dice: np.float16(dice.randint(0, 99) / 10)),
    (pa.decimal128(9, 2), lambda dice: Decimal(dice.randint(-300, 300)) / 100),
    (pa.decimal128(38, 30), lambda dice: Decimal(f"0.3{'0' * 27}{dice.randint(0, 2)}")),
    (pa.decimal256(60, 1), lambda dice: Decimal(f"1{'0' * 50}.{dice.randint(0, 3)}")),
    (
        pa.string_view(),
        lambda dice: dice.choice(["1.5", "2", "absent", " 3 ", "0.125"]),
    ),
]
OTHERS = [
    (pa.date32(), lambda dice: date(2026, 1, dice.randint(1, 9))),
    (pa.date64(), lambda dice: date(1960, 1, dice.randint(1, 9))),
    (
        pa.timestamp("ns"),
        lambda dice: datetime(
            2026, 1, 1, dice.randint(0, 3), 0, 0, dice.choice([0, 5])
        ),
    ),
    (
        pa.timestamp("s", "Asia/Tokyo"),
        lambda dice: datetime(2026, 1, 1, dice.randint(0, 9), tzinfo=timezone.utc),
    ),
    (
        pa.duration("ms"),
        lambda dice: timedelta(
            seconds=dice.randint(50, 70), milliseconds=dice.choice([0, 250])
        ),
    ),
    (pa.time64("us"), lambda dice: time(dice.randint(1, 9), 30)),
    (pa.bool_(), lambda dice: dice.random() < 0.5),
]
TOTAL = {"let": {"t": "0.3*a + 0.7*b"}, "by": "t"}
SIDES = {"p": "name, rival", "s": "a, b"}
RULES = [
    TOTAL,
    {**TOTAL, "per": "name", "top": 2, "ties": "dense"},
    {**TOTAL, "then": "name desc, id", "ties": "average", "total": "t"},
    {"by": "a asc, when desc", "then": "b", "where": 'name != "Bo"'},
    {
        "by": "when asc",
        "per": "rival",
        "unranked": "a == b",
        "let": {"r": "percent_rank()"},
    },
    {"by": "a + b", "value": {"": 0, "absent": 1}, "top": "10%"},
    {"by": "t", "let": {"t": "coalesce(a, 0) - mean(present(b) per name)"}},
    {
        "by": "t, max(present(when)) asc",
        "each": "name",
        "let": {"t": "sum(present(a))"},
    },
    {"by": "t", "each": "p", "sides": SIDES, "let": {"t": "count_if(s > opponent.s)"}},
    {"by": "sum(present(s))", "each": "p", "sides": {**SIDES, "s": "a + 1, b"}},
    {
        "by": "t",
        "each": "name",
        "across": "id",
        "where": "id < 9",
        "let": {"t": "sum(coalesce(a, 0))"},
        "select": "rank, name, t, across(a)",
    },
]


def cell(value, kind):
    if value is None or str(value) == "nan":
        return ""
    if isinstance(value, timedelta):
        return f"{value.seconds // 60}:{value.total_seconds() % 60:06.3f}"
    return value.isoformat() if isinstance(value, date | time) else str(value)


def laid_out(dice, values, kind):
    """In chunks, each a slice of a longer array, and maybe with a dictionary."""
    is_dictionary = dice.random() < 0.3 and kind not in (pa.float16(), pa.string_view())
    cuts = sorted(
        dice.randint(0, len(values)) for _ in range(dice.choice([0, 0, 1, 5]))
    )

    def chunk(start, end):
        before = dice.randint(0, 9)
        array = pa.array([values[0]] * before + values[start:end] + values[:1], kind)
        return (array.dictionary_encode() if is_dictionary else array).slice(
            before, end - start
        )

    return pa.chunked_array(
        [chunk(*it) for it in zip([0, *cuts], [*cuts, len(values)])]
    )


def twins(dice, kinds, rows, first_id=0):
    gaps = dice.choice([0, 0.1, 0.9])
    columns = {"id": (pa.int32(), list(range(first_id, first_id + rows)))}
    for name, (kind, draw) in kinds.items():
        columns[name] = (
            kind,
            [
                None if name != "name" and dice.random() < gaps else draw(dice)
                for _ in range(rows)
            ],
        )
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            columns,
            *zip(
                *(
                    [cell(it, kind) for it in values]
                    for kind, values in columns.values()
                )
            ),
        ]
    )
    return pa.table(
        {name: laid_out(dice, values, kind) for name, (kind, values) in columns.items()}
    ), text.getvalue().encode()


def outcome(data, join, rules):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Cells and gaps are drawn at random, and these would refuse some sheets.
            allow = ["absence", "placeholder", "summary-row"]
            standings = tiebreak.rank(data, join=join, allow=allow, **rules)
    except tiebreak.DataError as error:
        return error.column, error.text
    kept = ("rank", "id", "name", "p", "t", "r")
    return standings.totals, [
        {key: row[key] for key in kept if key in row}
        for row in standings.to_dicts(exact=True)
    ]


@pytest.mark.parametrize("seed", range(330))
def test_a_typed_frame_ranks_like_its_csv_twin(seed):
    dice, rules = random.Random(seed), RULES[seed % len(RULES)]
    strings = dice.choice([pa.string(), pa.large_string(), pa.string_view()])
    names = (
        strings,
        lambda dice: dice.choice(["Ada", "Bo", "Cy, junior", "李明 of a long name"]),
    )
    rivals = (strings, lambda dice: dice.choice(["X", "Y"]))
    kinds = {
        "name": names,
        "rival": rivals,
        "a": dice.choice(NUMBERS),
        "when": dice.choice(OTHERS[:-1] if "each" in rules else OTHERS),
    }
    rows, is_joined = (
        dice.choice([1, 30, 30, 200, 5000]),
        dice.random() < 0.3 and "sides" not in rules,
    )
    later = {"b": dice.choice(NUMBERS)}
    parts = [
        twins(dice, kinds if is_joined else kinds | later, rows, at * rows)
        for at in range(dice.choice([1, 1, 2]))
    ]
    joined = [twins(dice, later, rows)] if is_joined else []

    def ranked(choose):
        return outcome(
            [choose(it) for it in parts], [(choose(it), "id") for it in joined], rules
        )

    expected = ranked(lambda twin: twin[1])
    assert isinstance(expected[1], list)
    assert ranked(lambda twin: twin[0]) == expected
    assert ranked(dice.choice) == expected
