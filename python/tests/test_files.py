"""Parquet and Arrow files as other programs write them, through the command."""

import gzip
import random
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import feather, parquet

TABLE = pa.table(
    {
        "name": [f"P{at}" for at in range(300)],
        "s": [at % 7 / 10 if at % 9 else None for at in range(300)],
    }
)


def field(head, number):
    """The next field of a Thrift struct: 0x15 heads an integer of 32 bits, and 0x16 one of 64."""
    steps = range(0, (2 * number).bit_length(), 7)
    return bytes(
        [head, *(2 * number >> at & 0x7F | 0x80 * (at != steps[-1]) for at in steps)]
    )


def stream(path):
    with pa.ipc.new_stream(path, TABLE.schema) as writer:
        writer.write_table(TABLE, max_chunksize=100)


WRITERS = {
    **{
        codec: lambda path, codec=codec: parquet.write_table(
            TABLE, path, compression=codec, row_group_size=120
        )
        for codec in ("none", "snappy", "gzip", "brotli", "lz4", "zstd")
    },
    **{
        f"feather-{codec}": lambda path, codec=codec: feather.write_feather(
            TABLE, path, compression=codec
        )
        for codec in ("uncompressed", "lz4", "zstd")
    },
    "second-pages": lambda path: parquet.write_table(
        TABLE,
        path,
        data_page_version="2.0",
        use_dictionary=False,
        write_page_checksum=True,
    ),
    "polars": lambda path: pl.DataFrame(TABLE).write_parquet(path),
    "polars-ipc": lambda path: pl.DataFrame(TABLE).write_ipc(path),
    "polars-stream": lambda path: pl.DataFrame(TABLE).write_ipc_stream(path),
    "pandas": lambda path: pd.DataFrame(TABLE.to_pydict()).to_parquet(path),
    "duckdb": lambda path: duckdb.from_arrow(TABLE).write_parquet(path),
    "stream": stream,
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_is_told_by_its_content_and_ranks_like_csv(writer, command):
    WRITERS[writer]("marks.csv")
    expected = command(
        "rank", "--by", "s", input=pl.DataFrame(TABLE).write_csv().encode()
    ).stdout.replace(b",0.0\n", b",0\n")
    assert command("rank", "marks.csv", "--by", "s").stdout == expected != b""
    assert (
        command(
            "rank", "--by", "s", input=gzip.compress(Path("marks.csv").read_bytes())
        ).stdout
        == expected
    )


@pytest.mark.parametrize(
    "writer", ["none", "snappy", "polars", "feather-zstd", "feather-lz4", "stream"]
)
def test_damage_gets_an_error_and_no_panic(writer, command):
    WRITERS[writer]("whole")
    whole, dice = Path("whole").read_bytes(), random.Random(writer)
    for _ in range(10):
        ran = command("rank", "--by", "s", input=whole[: dice.randrange(8, len(whole))])
        assert (ran.returncode, ran.stdout) == (
            1,
            b"",
        ) and b"damaged or cut short" in ran.stderr
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[dice.randrange(8, len(whole))] = dice.choice([0, 0x7F, 0xFF])
        ran = command("rank", "--by", "s", input=damaged)
        assert (
            ran.returncode in (0, 1, 2)
            and b"bug" not in ran.stderr
            and b"panic" not in ran.stderr
        )
        assert not (ran.returncode and ran.stdout)


@pytest.mark.parametrize(
    "rows, words",
    [
        (2**40, "over 2,147,483,647 rows"),
        (2**31 - 1, "over 64 GiB"),
        (301, "claims 301 rows"),
        (299, "claims 299 rows"),
    ],
)
def test_a_footer_is_not_believed(rows, words, command):
    parquet.write_table(pa.table({name: TABLE["s"] for name in "stuvw"}), "whole")
    whole = Path("whole").read_bytes()
    start = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")

    footer = whole[start:-8].replace(field(0x16, 300), field(0x16, rows))
    ran = command(
        "rank",
        "--by",
        "s",
        input=whole[:start] + footer + len(footer).to_bytes(4, "little") + b"PAR1",
    )
    assert ran.returncode == 1 and words in ran.stderr.decode()


@pytest.mark.parametrize(
    "claim", [field(0x15, 56), b"\x4c" + field(0x15, 7)], ids=["bytes", "values"]
)
def test_a_page_is_not_believed(claim, command):
    parquet.write_table(TABLE.select(["s"]), "whole", compression="snappy")
    whole = Path("whole").read_bytes()
    assert claim in whole[:20]
    ran = command(
        "rank",
        "--by",
        "s",
        input=whole.replace(claim, claim[:-2] + field(0x15, 2**31 - 1), 1),
    )
    assert ran.returncode == 1 and b"claims more than the file holds" in ran.stderr


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
def test_a_column_of_a_few_texts_comes_back_as_it_was(kind, command):
    houses = [["North", None, "Süd", ""][at * at % 7 % 4] for at in range(3000)]
    marks = [str(at % 11) for at in range(3000)]
    table = pa.table(
        {
            "at": range(3000),
            "house": pa.array(houses, kind),
            "mark": pa.array(marks, kind),
        }
    )
    parquet.write_table(table, "marks", row_group_size=700)
    ran = command("rank", "marks", "--by", "mark, at asc", "--to", "parquet")
    order = sorted(range(3000), key=lambda at: (-(at % 11), at))
    written = parquet.read_table(pa.BufferReader(ran.stdout))
    assert written.drop_columns("rank").equals(table.take(order))


def test_a_dictionary_with_no_values_is_refused(command):
    table = pa.table({"house": ["North", "South", "East"] * 100, "s": TABLE["s"]})
    parquet.write_table(table, "whole", compression="none")
    whole = Path("whole").read_bytes()
    # 0x4C heads the dictionary's own header, which starts with its count.
    emptied = whole.replace(b"\x4c" + field(0x15, 3), b"\x4c\x15\x00", 1)
    ran = command("rank", "--by", "s", input=emptied)
    assert (ran.returncode, ran.stdout) == (1, b"") and b"damaged" in ran.stderr
