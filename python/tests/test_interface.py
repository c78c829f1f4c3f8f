"""Keywords, faults, showing and writing."""

import doctest
import gzip
import importlib.metadata
import io
import os
import pickle
import re
import shutil
import typing
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tiebreak
from tiebreak import _options

ROOT = Path(__file__).parents[2]
MARKS = [{"name": "Ada", "s": 7.5}, {"name": "<b>李\x1b", "s": 10.0}]


def test_the_manual_is_right():
    shutil.copytree(ROOT / "examples", "examples")
    for page in "docs/python.md", "README.md", "python/README.md":
        text = (ROOT / page).read_text(encoding="utf-8").replace("```", "")
        result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
            doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
        )
        assert result.attempted and not result.failed
    assert not doctest.testmod(tiebreak).failed


def test_the_typed_keywords_are_the_table_of_options():
    assert list(_options.Options.__annotations__) == list(_options.OPTION_OF)


@pytest.mark.parametrize(
    "path",
    [it for it in sorted(ROOT.glob("examples/*/*.toml"))],
    ids=lambda it: it.parent.name,
)
def test_a_rule_file_gives_what_the_command_gives(path, command):
    text = path.read_text(encoding="utf-8")
    sheets = [
        it for it in sorted(path.parent.glob("*.csv")) if f'"{it.name}"' not in text
    ]
    tiebreak.rank(sheets, rules=path).write("ours.html")
    assert (
        command("rank", *sheets, "--rules", path, "-o", "theirs.html").returncode == 0
    )
    assert Path("ours.html").read_bytes() == Path("theirs.html").read_bytes()


def test_labels_and_about_reach_the_page_and_not_the_names():
    standings = tiebreak.rank({"s": [1, 2]}, by="s", label={"s": "Mark"}, about="Ours")
    standings.write("page.html")
    page = Path("page.html").read_text("utf-8")
    assert ">Mark</th>" in page and "<p>Ours</p>" in page
    assert standings.to_arrow().column_names == ["rank", "s"]


def test_keywords_win_over_a_rule_file():
    Path("rules.toml").write_text(
        'by = "s"\nwhere = "s > 1"\n[set]\nk = 1\n', encoding="utf-8-sig"
    )
    rules = {
        "where": ["s > 0", "s < 9"],
        "set": {"k": Decimal("1.234")},
        "let": {"t": "k * 2"},
        "as_": "place",
        "top": None,
    }
    assert tiebreak.rank(MARKS, rules="rules.toml", **rules).to_dicts() == [
        {"place": 1, **MARKS[0], "t": 2.468}
    ]


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({}, 'as in by="score"'),
        ({"by": "t"}, "by="),
        ({"by": "s", "atcutoff": "drop"}, "the nearest is at_cutoff"),
        ({"by": "s", "at_cutoff": "up"}, "at_cutoff= cannot be"),
        ({"by": {"s": 1}}, "by= takes no names"),
        ({"by": "s", "top": [1]}, "top= takes no list"),
        ({"by": pl.col("s")}, "not this Expr"),
        ({"by": "s", "let": {"rank": "s"}}, "as_="),
        ({"by": "s", "skip": 2}, "skip= is for sheets"),
        ({"by": "s", "join": (MARKS, "name")}, "list of pairs"),
    ],
)
def test_wrong_rules_are_told_in_keywords(keywords, words):
    with pytest.raises(tiebreak.RulesError) as caught:
        tiebreak.rank(MARKS, **keywords)
    assert words in str(caught.value) and "--" not in str(caught.value)
    assert isinstance(caught.value, ValueError) and caught.value.source is None


def test_a_fault_has_its_place():
    def place(data):
        with pytest.raises(tiebreak.DataError) as caught:
            tiebreak.rank(data, by="s")
        error = pickle.loads(pickle.dumps(caught.value))
        return (
            error.source,
            error.line,
            error.column,
            error.text,
            str(error).split(": column")[0],
        )

    Path("marks.csv").write_text("n,s\na,1\nb,ill\n")
    assert place("marks.csv") == ("marks.csv", 3, "s", "ill", "marks.csv: line 3")
    assert place(pl.DataFrame({"s": ["1"] * 5000 + ["ill"]})) == (
        None,
        5001,
        "s",
        "ill",
        "row 5001",
    )
    assert place([MARKS, [{"s": "1"}, {"s": "ill"}]]) == (
        "input2",
        2,
        "s",
        "ill",
        "input2: row 2",
    )
    with pytest.raises(FileNotFoundError):
        tiebreak.rank("absent.csv", by="s")
    with pytest.raises(TypeError, match="cannot rank a int"):
        tiebreak.rank(5, by="s")
    for data in [], pl.Series([1]), {"s": [1], "t": []}:
        with pytest.raises(tiebreak.DataError):
            tiebreak.rank(data, by="s")


def test_a_warning_is_one_of_the_caller():
    rows, cut = [*MARKS, {"name": "Cy", "s": 10}], {"top": 1, "at_cutoff": "split"}
    with pytest.warns(tiebreak.TiebreakWarning, match="top= cuts through") as caught:
        standings = tiebreak.rank(rows, by="s", **cut)
    assert caught[0].filename == __file__
    assert standings.notes == [f"warning: {caught[0].message}"]
    with pytest.raises(tiebreak.DataError, match="strict="):
        tiebreak.rank(rows, by="s", strict=True, **cut)


def test_a_check_names_its_row_and_its_keyword():
    rows = [*MARKS, {"name": "Total", "s": 99}]
    with pytest.raises(tiebreak.DataError, match='allow="summary-row"') as caught:
        tiebreak.rank(rows, by="s")
    assert caught.value.line == 3
    assert len(tiebreak.rank(rows, by="s", allow=["summary-row"])) == 3


def test_write_spares_other_work():
    Path("other.csv").write_text("name,s\nEd,1\nFlo,2\n")
    with pytest.raises(tiebreak.RulesError, match='allow="overwrite"'):
        tiebreak.rank(MARKS, by="s").write("other.csv")
    assert Path("other.csv").read_text() == "name,s\nEd,1\nFlo,2\n"


def test_standings_show_their_first_rows_and_text_stays_text():
    standings = tiebreak.rank(MARKS, by="s")
    assert repr(standings).splitlines() == [
        "rank  name         s",
        "----  ---------  ---",
        "   1  <b>李\\x1b   10",
        "   2  Ada        7.5",
    ]
    assert (
        "&lt;b&gt;李" in standings._repr_html_()
        and "<b>" not in standings._repr_html_()
    )
    assert repr(tiebreak.rank({"s": range(2000)}, by="s")).endswith(
        "  20  1980\n… 2,000 rows in all"
    )


def test_a_file_is_explained_as_it_was_ranked():
    Path("marks.csv").write_text("name,s\nAda,1\nBo,2\n")
    standings = tiebreak.rank("marks.csv", by="s", top=1, to="json")
    Path("marks.csv").write_text("name,s\nAda,3\nBo,2\n")
    assert "2 of 2" in standings.explain('name == "Ada"')


def test_a_failed_write_leaves_all_as_it_was():
    Path("marks.csv").write_text("name,s\n" + "a" * 40_000 + ",1\n")
    Path("out.xlsx").write_text("earlier")
    standings = tiebreak.rank("marks.csv", by="s")
    for path, kind in (
        ("out.xlsx", OSError),
        ("marks.csv", tiebreak.RulesError),
        ("out.pdf", tiebreak.RulesError),
        ("no/out.csv", FileNotFoundError),
    ):
        with pytest.raises(kind):
            standings.write(path)
    assert (
        sorted(os.listdir()) == ["marks.csv", "out.xlsx"]
        and Path("out.xlsx").read_text() == "earlier"
    )
    standings.write("out.xlsx", to="jsonl")
    assert Path("out.xlsx").read_text().startswith('{"rank":1')


@pytest.mark.parametrize("problem", ["fame", "virtue", "trampoline"])
def test_the_problems_give_what_the_command_prints(problem, command):
    path, solve = ROOT / "examples" / f"{problem}.in", getattr(tiebreak, problem)
    assert (
        solve(path)
        == solve(str(path))
        == solve(path.read_bytes())
        == command(problem, path).stdout
        != b""
    )
    with pytest.raises(tiebreak.DataError) as caught:
        solve(b"x\n")
    assert caught.value.line == 1
    with pytest.raises(FileNotFoundError):
        solve("absent.in")


def test_a_joined_file_has_its_own_options_and_a_named_one_its_format():
    Path("marks.json.gz").write_bytes(gzip.compress(b'{"id": 1, "s": 2}'))
    join = [("id,name\n1,Zoë\n".encode("cp1252"), "id", {"encoding": "windows-1252"})]
    standings = tiebreak.rank(
        {"10A": Path("marks.json.gz")}, join=join, by="s", let={"class": "source()"}
    )
    assert standings.to_dicts() == [
        {"rank": 1, "id": 1, "s": 2, "name": "Zoë", "class": "10A"}
    ]


def test_the_package_has_the_version_of_its_command(command):
    assert command("--version").stdout.decode().split() == [
        "tiebreak",
        importlib.metadata.version("tiebreak"),
    ]
    assert tiebreak.__version__ == importlib.metadata.version("tiebreak")


def test_the_help_lists_the_keywords():
    for function in tiebreak.rank, tiebreak.ranks, tiebreak.with_rank:
        assert all(f"\n    {word} " in function.__doc__ for word in _options.OPTION_OF)
        assert "--" not in function.__doc__ and typing.get_type_hints(function)


def test_the_readme_of_the_package_has_no_relative_links():
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    readme = ROOT / re.search(r'^readme = "(.*)"', project, re.MULTILINE)[1]
    assert not re.search(r"\]\((?!https://)", readme.read_text(encoding="utf-8"))


def test_a_dict_of_rules_is_like_a_rule_file():
    rules = {
        "by": "t",
        "at-cutoff": "drop",
        "as": "place",
        "set": {"unread": 1},
        "let": {"t": "s", "u": "t + more"},
        "join": [{"file": [{"name": "Ada", "more": 1}], "on": "name"}],
    }
    standings = tiebreak.rank(pl.LazyFrame(MARKS), rules=rules, let={"t": "-s"})
    assert standings.to_dicts()[0] == {
        "place": 1,
        **MARKS[0],
        "more": 1,
        "t": -7.5,
        "u": -6.5,
    }


def test_a_string_parameter_is_a_string_beside_strings():
    rows = {"zip": ["01234", "1234"], "s": [2, 1]}
    found = lambda wanted: tiebreak.ranks(
        rows, by="s", where="zip == z", set={"z": wanted}
    )
    assert [found("01234"), found("1234"), found(1234)] == [
        [1, None],
        [None, 1],
        [1, 2],
    ]


def test_series_with_different_indexes_are_refused():
    first, second = pd.Series({"x": 1, "y": 9}), pd.Series({"y": 1, "x": 9})
    assert len(tiebreak.rank({"a": first, "b": first}, by="a + b")) == 2
    with pytest.raises(tiebreak.DataError, match="different indexes"):
        tiebreak.rank({"a": first, "b": second}, by="a + b")


def test_an_open_file_can_be_written():
    standings, text, raw = tiebreak.rank(MARKS[:1], by="s"), io.StringIO(), io.BytesIO()
    standings.write(text)
    standings.write(raw, to="parquet")
    assert text.getvalue() == "rank,name,s\n1,Ada,7.5\n"
    assert pl.read_parquet(raw.getvalue()).equals(standings.to_polars())
    for mode, buffering in ("w", -1), ("wb", -1), ("wb", 0):
        with open("out.jsonl", mode, buffering) as file:
            standings.write(file)
        assert Path("out.jsonl").read_text() == '{"rank":1,"name":"Ada","s":7.5}\n'
    with pytest.raises(tiebreak.RulesError, match='"wb"'):
        standings.write(text, to="xlsx")


@pytest.mark.parametrize(
    "make", [list, pd.DataFrame, pl.DataFrame, pa.Table.from_pylist]
)
def test_standings_can_be_pickled(make):
    Path("more.csv").write_text("name,more\nAda,1\n")
    Path("rules.toml").write_text(
        'by = "s"\n[[join]]\nfile = "more.csv"\non = "name"\n'
    )
    standings = tiebreak.rank(make(MARKS), rules="rules.toml", total="s")
    pickled = pickle.dumps(standings)
    for name in os.listdir():
        os.remove(name)
    again = pickle.loads(pickled)
    assert again.to_dicts() == standings.to_dicts() and again.totals == {"s": 17.5}
    assert again.notes == standings.notes and "rank 2 of 2" in again.explain("s < 9")


def test_a_notebook_shows_the_notes_as_text():
    rows = [*MARKS, {"name": "Cy", "s": 1, "status": "DSQ (<i>$1$)"}]
    below = tiebreak.rank(rows, by="s")._repr_html_().partition("</table>")[2]
    assert "DSQ (&lt;i&gt;$1$)" in below and "mathjax_ignore" in below
