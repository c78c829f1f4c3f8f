"""The cases that define the command give the same standings from frames of strings."""

import csv
import io
import re
import shlex
import sys
from pathlib import Path

import pyarrow as pa
import pytest
import tiebreak

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

pytestmark = pytest.mark.filterwarnings("ignore::tiebreak.TiebreakWarning")

CASES = Path(__file__).parents[2] / "tests" / "rank"
OF_FILES = {
    "sheet",
    "encoding",
    "separator",
    "skip",
    "header_row",
    "columns",
    "from",
    "output",
    "explain",
    "rules",
    "to",
    "threads",
    "io",
}


# A frame has no separator to show its decimal mark, and no row above its header.
UNLIKE_A_FRAME = {
    "parameters-are-read-as-the-cells-prove",
    "a-calculated-side-keeps-the-decimal-comma",
    "a-copied-side-and-a-calculated-one-share-a-group",
    "a-total-above-the-header",
}


def frame(text):
    """The cells of a sheet that is just a header and rows as wide, or else None."""
    separator = max(",;\t", key=text.partition("\n")[0].count)
    rows = list(
        csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator)
    )
    is_plain = all(
        len(row) == len(rows[0]) > 1 and "".join(row).strip() and row != rows[0]
        for row in rows[1:]
    )
    if len(rows) > 1 and is_plain and all(rows[0]) and ', "' not in text:
        return pa.table([pa.array(cells) for cells in zip(*rows[1:])], names=rows[0])


def call(case):
    """The files and the keywords of a case."""
    words, files, options = iter(shlex.split(case["args"])[1:]), [], {}
    for word in words:
        if not word.startswith("-") or word == "-":
            files.append(word)
            continue
        name, is_joined, value = word.lstrip("-").partition("=")
        name = {"as": "as_", "o": "output"}.get(name, name.replace("-", "_"))
        value = (
            True
            if name in ("strict", "verbatim")
            else value
            if is_joined
            else next(words)
        )
        if name in ("let", "set", "sides", "value"):
            key, _, value = (
                value.rpartition("=") if name == "value" else value.partition("=")
            )
            if key.strip() in options.setdefault(name, {}) or key.count("`") % 2:
                return None
            is_a_number = name == "set" and re.fullmatch("[1-9][0-9]*", value)
            options[name][key.strip()] = int(value) if is_a_number else value
        elif name in ("where", "total", "join", "on", "unpivot"):
            options.setdefault(name, []).append(value)
        else:
            options[name] = value
    return files or ["-"], options


def cases():
    for path in sorted(CASES.glob("*.toml")):
        for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items():
            found = (
                not case.get("status")
                and case["args"].startswith("rank ")
                and "encoding" not in case
                and call(case)
            )
            if found and name not in UNLIKE_A_FRAME and not OF_FILES & set(found[1]):
                texts = {**case.get("files", {}), "-": case.get("input", "")}
                names = found[0] + found[1].get("join", [])
                if len(set(names)) == len(names) and all(
                    frame(texts.get(it, "")) for it in names
                ):
                    yield pytest.param(texts, *found, id=f"{path.stem}:{name}")


def test_most_cases_can_be_tried():
    assert len(list(cases())) > 150


@pytest.mark.parametrize("texts, files, options", list(cases()))
def test_a_frame_of_strings_ranks_like_its_file(texts, files, options):
    def standings(make):
        keywords = {
            key: value for key, value in options.items() if key not in ("join", "on")
        }
        named = lambda file: {"input" if file == "-" else file: make(texts[file])}
        joins = [
            (named(file), on)
            for file, on in zip(options.get("join", []), options.get("on", []) * 9)
        ]
        data = {name: it for file in files for name, it in named(file).items()}
        tiebreak.rank(data, join=joins, **keywords).write("out.tsv")
        return Path("out.tsv").read_text(encoding="utf-8")

    assert standings(frame) == standings(str.encode)
