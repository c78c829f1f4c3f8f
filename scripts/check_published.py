#!/usr/bin/env python3
"""Reads tiebreak's results with other people's programs: browsers, GitHub's Markdown, openpyxl.

It checks that awkward names stay text in every format, and that the page works on a desktop, on a
phone and in print. It needs `chromium`, `firefox` and `pdftotext` on PATH, and playwright,
websockets, cmarkgfm and openpyxl from PyPI.
"""

import argparse
import base64
import csv
import hashlib
import io
import json
import sys
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import browsers
import cmarkgfm  # type: ignore[import-untyped]
import openpyxl
import page_checks
from playwright.sync_api import Browser, Locator, Page
from playwright.sync_api import expect as wait_until
from published import MARATHON_RULES, Ranker, expect, marathon

Setting = TypeVar("Setting")

NAMES = [
    "<script>document.title='ran'</script>",
    "<img src=x onerror=\"document.title='ran'\">",
    "</td></tr></table><h1>'\"",
    "</title></style></svg><!--",
    "&lt; &amp; &#65;",
    "=1+1",
    '=HYPERLINK("#A1","x")',
    "+A1",
    "-A1",
    "@SUM(A1)",
    "{=1+1}",
    "a|b \\| `c` \\",
    "*a* _b_ ~~c~~ $d$ first_name",
    "[a](b) ![c](d) [^1] <b>",
    "https://example.invalid www.example.invalid",
    "two\nlines, and\ta tab",
    "_x0041_",
    "Zoë 大雄",
]
HEADER = "<b>=name</b>"
CONTROLS = "\x1b[2J\x07\x9b"


@dataclass
class Bench(Ranker):
    browser: Browser
    pictures: Path | None

    def rank_names(self, form: str, *options: str) -> Path:
        """The columns are the rank, a name, its score and a derived copy of the name."""
        rows = [[name, str(99 - place)] for place, name in enumerate(NAMES)]
        copy = f'copy = if(score > 0, `{HEADER}`, "</code><script>")'
        return self.rank(
            [[HEADER, "score"], *rows], form, "--by", "score", "--let", copy, *options
        )

    def open(
        self,
        path: Path,
        width: int = 1200,
        scripts: Literal["none", "allowed", "all"] = "allowed",
    ) -> Page:
        """With `all`, the page's own policy is lifted, so that only its escaping protects it."""
        page = self.browser.new_page(
            viewport={"width": width, "height": 800},
            bypass_csp=scripts == "all",
            java_script_enabled=scripts != "none",
        )
        events: list[str] = []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(error.message))
        page.route(
            "**/*",
            lambda route: (
                route.continue_()
                if route.request.url == path.as_uri()
                else route.abort()
            ),
        )
        page.goto(path.as_uri())
        expect(events, [path.as_uri()])
        return page

    def picture(self, page: Page, name: str) -> None:
        if self.pictures:
            page.screenshot(path=self.pictures / f"{name}.png", full_page=True)


def column(page: Page, number: int) -> list[str]:
    cells = f"tbody tr:not(.note) > :nth-child({number})"
    return page.locator(cells).all_text_contents()


def visible(page: Page, number: int) -> list[str]:
    cells = f"tbody tr:not(.note):visible > :nth-child({number})"
    return page.locator(cells).all_inner_texts()


def check_table(bench: Bench) -> None:
    lines = bench.rank_names("table").read_text("utf-8").splitlines()
    for name in filter(str.isprintable, NAMES):
        expect((name, sum(line.count(name) for line in lines) >= 2), (name, True))


def check_controls(bench: Bench) -> None:
    rows = [[f"name{CONTROLS}", "score"], [CONTROLS, "1"]]
    for form in ["table", "markdown", "html"]:
        text = bench.rank(rows, form, "--by", "score").read_text("utf-8")
        expect(
            (form, [control for control in "\x1b\x07\x9b" if control in text]),
            (form, []),
        )


def check_delimited(bench: Bench) -> None:
    guarded = ["'" + name if name[0] in "=+-@" else name for name in NAMES]
    for form, separator in [("csv", ","), ("tsv", "\t")]:
        for options, names in [([], guarded), (["--verbatim"], NAMES)]:
            text = bench.rank_names(form, *options).read_text("utf-8")
            rows = list(csv.reader(io.StringIO(text), delimiter=separator))[1:]
            expect([(row[1], row[3]) for row in rows], [(name, name) for name in names])


def check_json(bench: Bench) -> None:
    array = json.loads(bench.rank_names("json").read_bytes())
    lines = [
        json.loads(line) for line in bench.rank_names("jsonl").read_bytes().splitlines()
    ]
    for rows in [array, lines]:
        expect(
            [(row[HEADER], row["copy"]) for row in rows],
            [(name, name) for name in NAMES],
        )


def check_xlsx(bench: Bench) -> None:
    sheet = openpyxl.load_workbook(bench.rank_names("xlsx")).worksheets[0]
    expect(sheet.freeze_panes, "A2")
    two_lines = next(cell.row for cell in sheet["B"] if "\n" in str(cell.value))
    expect(sheet.row_dimensions[two_lines].height, 30)
    for letter, header in [("B", HEADER), ("D", "copy")]:
        cells = [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet[letter]]
        expect(cells, [(name, "s", None) for name in [header, *NAMES]])
    expect([cell.value for cell in sheet["C"][1:3]], [99, 98])


def check_markdown(bench: Bench) -> None:
    text = bench.rank_names("markdown").read_text("utf-8")
    html = cmarkgfm.github_flavored_markdown_to_html(
        text, options=cmarkgfm.Options.CMARK_OPT_UNSAFE
    )
    path = bench.folder / "markdown.html"
    path.write_text('<meta charset="utf-8">' + html.replace("<br>", "\n"), "utf-8")
    page = bench.open(path, scripts="all")
    expect(page.locator("td *, th *").count(), 0)
    expect(page.locator("th").all_text_contents(), ["rank", HEADER, "score", "copy"])
    expect((column(page, 2), column(page, 4)), (NAMES, NAMES))


def check_html(bench: Bench) -> None:
    """Names stand in cells, headings and notes, and a label in the style sheet too."""
    words = '</style><b>" } \\ <i>'
    options = ["--title", "<i>&marks", "--about", words, "--label", f"copy = {words}"]
    markup = "main script, img, b, i, [onerror], h1:not(:first-child)"
    page = bench.open(bench.rank_names("html", *options), width=360, scripts="all")
    expect((page.locator(markup).count(), page.locator("script").count()), (0, 1))
    expect((page.title(), page.locator("header p").inner_text()), ("<i>&marks", words))
    expect((column(page, 2), column(page, 4)), (NAMES, NAMES))
    label = "it => getComputedStyle(it, '::before').content"
    expect(
        json.loads(page.locator("td:nth-child(4)").first.evaluate(label)), f"{words}: "
    )
    expect("</code><script>" in str(page.locator("dl").text_content()), True)
    page.get_by_role("searchbox").fill(NAMES[1])
    expect((visible(page, 2), page.locator(markup).count()), ([NAMES[1]], 0))

    page = bench.open(bench.rank_names("html", "--per", HEADER), scripts="all")
    expect((page.locator(markup).count(), column(page, 3)), (0, NAMES))
    rows = [["name", "a", HEADER], [NAMES[0], "1", "2"], [NAMES[1], "1", "1"]]
    page = bench.open(bench.rank(rows, "html", "--by", f"a, `{HEADER}`"), scripts="all")
    note = f"Level with {NAMES[1]} on a (1). Ahead on {HEADER}, 2 to 1."
    expect(page.locator(".note").first.text_content(), note)


def check_policy(bench: Bench) -> None:
    """The policy names the hash of the page's script, and allows nothing else to run."""
    path = bench.rank_names("html")
    text = path.read_text("utf-8")
    script = text.partition("<script>")[2].partition("</script>")[0]
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = text.partition('Policy" content="')[2].partition('"')[0]
    expect(
        policy,
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
    )


def finals(bench: Bench, judges: int) -> Path:
    """Two classes of 30. Each has a tie for second place, which `--top 2` keeps."""
    rows = [
        ["class", "name", "score", *(f"judge {judge + 1}" for judge in range(judges))]
    ]
    for entrant in range(60):
        score = (
            [97, 91, 91][entrant // 2] if entrant < 6 else 40 + entrant * entrant % 47
        )
        rows.append(
            [
                f"7{'AB'[entrant % 2]}",
                f"Entrant {entrant}",
                str(score),
                *["8.25"] * judges,
            ]
        )
    return bench.rank(rows, "html", "--by", "score", "--per", "class", "--top", "2")


def check_page(bench: Bench) -> None:
    page = bench.open(finals(bench, judges=3))
    bench.picture(page, "desktop")
    expect(page.get_by_role("table").count(), 2)
    expect(column(page, 1), ["1", "2=", "2="] * 2)
    expect(page.locator("svg text.cutoff").all_text_contents(), ["cutoff 91"] * 2)
    expect(sum(map(int, page.locator("svg .bar-count").all_text_contents())), 60)
    for chart in page.get_by_role("img", name="score").all():
        cutoff = chart.locator("line.cutoff").bounding_box()
        bar = chart.locator("rect.kept").first.bounding_box()
        expect(
            cutoff and bar and bar["x"] - 5 <= cutoff["x"] <= bar["x"] + bar["width"],
            True,
        )
    expect(page.get_by_role("img", name="score").count(), 2)
    page.get_by_role("link", name="7B").click()
    expect("7B" in page.locator(":target").inner_text(), True)


def last_digits(cells: Locator) -> list[float]:
    """Where each cell's last digit ends."""
    edges: list[float] = cells.evaluate_all(
        r"""cells => cells.map(cell => {
            const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
            while (!/\d$/.test(texts.nextNode().data));
            const range = new Range();
            range.selectNode(texts.currentNode);
            return range.getBoundingClientRect().right;
        })"""
    )
    return edges


def check_without_scripts(bench: Bench) -> None:
    """Every row of a long page can be read and printed, and no box is there that does nothing."""
    path = bench.rank(marathon(500), "html", *MARATHON_RULES)
    page = bench.open(path, width=390, scripts="none")
    expect(page.get_by_role("searchbox").count(), 0)
    last = page.locator("td.rank").last
    last.scroll_into_view_if_needed()
    wait_until(last).to_have_text("500", use_inner_text=True)
    last.scroll_into_view_if_needed()
    wait_until(last).to_be_in_viewport()
    visit = page_checks.Visit(bench, browsers.ChromiumTab(page), bench.pictures)
    expect(visit.printed_words("no-scripts").count("AC"), 500)


def check_tab_stops(bench: Bench) -> None:
    rows = [["name", "a", "b"], *([f"N{at}", "1", str(at // 2)] for at in range(30))]
    page, stops = bench.open(bench.rank(rows, "html", "--by", "a, b")), []
    for _ in range(3):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.localName"))
    expect((page.locator(".note").count(), stops), (30, ["input", "a", "summary"]))


def check_discards(bench: Bench) -> None:
    """The digits of a discard line up with those above and below it."""
    folder = Path(__file__).resolve().parent.parent / "tests" / "publish"
    rows = list(csv.reader((folder / "series.csv").read_text("utf-8").splitlines()))
    path = bench.rank(rows, "html", "--rules", str(folder / "series.toml"))
    page = bench.open(path)
    bench.picture(page, "discards")
    for number in [3, 4, 5]:
        edges = last_digits(page.locator(f"tr:not(.note) > td:nth-child({number})"))
        expect((number, len(edges), max(edges) - min(edges) < 0.5), (number, 3, True))


def is_in_view(element: Locator) -> bool:
    return bool(element.evaluate(page_checks.IS_IN_VIEW))


def check_many_groups(bench: Bench) -> None:
    rows = [["school", "score"], *([f"School {at}", "1"] for at in range(150))]
    path = bench.rank(rows, "html", "--by", "score", "--per", "school")
    page = bench.open(path, width=360, scripts="none")
    expect(is_in_view(page.locator("h2").first), True)
    page.get_by_text("Jump to a group").click()
    page.get_by_role("link", name="School 140").click()
    expect(is_in_view(page.get_by_role("heading", name="School 140")), True)
    page.locator(":target").get_by_role("link", name="Top").click()
    expect(is_in_view(page.locator("h1")), True)


CHECKS: list[Callable[[Bench], None]] = [
    check_table,
    check_controls,
    check_delimited,
    check_json,
    check_xlsx,
    check_markdown,
    check_html,
    check_policy,
    check_page,
    check_without_scripts,
    check_tab_stops,
    check_discards,
    check_many_groups,
]


def passes(check: Callable[[Setting], None], setting: Setting) -> bool:
    try:
        check(setting)
    except AssertionError:
        traceback.print_exc()
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the tiebreak to check")
    parser.add_argument(
        "--pictures", type=Path, metavar="DIR", help="keep screenshots and PDFs here"
    )
    arguments = parser.parse_args()
    binary, pictures = arguments.binary.resolve(), arguments.pictures
    with tempfile.TemporaryDirectory() as folder:
        ranker = Ranker(binary, Path(folder))

        def visit_with(tab: browsers.Tab) -> list[bool]:
            visit = page_checks.Visit(ranker, tab, pictures)
            print(f"in {tab.name}", file=sys.stderr)
            return [passes(check, visit) for check in page_checks.CHECKS]

        with browsers.chromium() as browser:
            bench = Bench(binary, Path(folder), browser, pictures)
            outcomes = [passes(check, bench) for check in CHECKS]
            outcomes += visit_with(browsers.ChromiumTab(browser.new_page()))
        with browsers.firefox() as firefox:
            outcomes += visit_with(firefox)
    print(f"{sum(outcomes)} passed, {outcomes.count(False)} failed")
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
