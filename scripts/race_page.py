#!/usr/bin/env python3
"""Races a long results page against a bare table of the same rows, and rewrites the figures.

It needs `chromium` and `firefox` on PATH, playwright and websockets from PyPI, and an idle machine.
"""

import argparse
import csv
import html
import statistics
import time
from pathlib import Path

import browsers
import figures
from page_checks import NEXT_FRAME
from published import MARATHON_RULES, Ranker, marathon
from racing import measure_region

# Each key is typed as soon as the one before it is on the screen. The last ones clear the box.
SLOWEST_KEY = f"""(async () => {{
    const [box, word, times] = [document.querySelector('input'), 'ada mar', []];
    const texts = [...word].map((_, at) => word.slice(0, at + 1));
    for (const text of [...texts, ...texts.toReversed().slice(1), '']) {{
        const start = performance.now();
        box.value = text;
        box.dispatchEvent(new Event('input'));
        while (box.nextSibling.textContent === 'Searching…') await {NEXT_FRAME};
        await {NEXT_FRAME};
        times.push(performance.now() - start);
    }}
    return Math.max(...times);
}})()"""
# In seconds: how long a reader takes to reach the search box.
PAUSE = 1


def bare_table(standings: Path) -> Path:
    with standings.open(encoding="utf-8", newline="") as file:
        rows = (
            "<tr>" + "".join(f"<td>{html.escape(cell)}</td>" for cell in row) + "</tr>"
            for row in csv.reader(file)
        )
        text = f'<!doctype html><meta charset="utf-8"><table>{"".join(rows)}</table>'
    path = standings.with_name("bare.html")
    path.write_text(text, "utf-8")
    return path


def opening_ms(tab: browsers.Tab, path: Path) -> float:
    """Until the whole file is read and its first screen is drawn."""
    blank = path.with_name("blank.html")
    blank.write_text("")
    tab.open(blank)
    start = time.perf_counter()
    tab.open(path)
    tab.evaluate(NEXT_FRAME)
    return 1000 * (time.perf_counter() - start)


def race(tab: browsers.Tab, page: Path, bare: Path, rounds: int) -> list[str]:
    runs = []
    for _ in range(rounds):
        own = opening_ms(tab, page)
        time.sleep(PAUSE)
        runs.append((own, tab.evaluate(SLOWEST_KEY), opening_ms(tab, bare)))
    own, key, theirs = map(statistics.median, zip(*runs, strict=True))
    return [
        f"{own:,.0f} ms",
        f"{theirs:,.0f} ms",
        f"{own / theirs:.2f}",
        f"{key:,.0f} ms",
    ]


def measure(tiebreak: Path, options: argparse.Namespace) -> str:
    ranker, lines = Ranker(tiebreak, Path.cwd()), []
    for runners in options.rows:
        rows = marathon(runners)
        page = ranker.rank(rows, "html", *MARATHON_RULES)
        bare = bare_table(ranker.rank(rows, "csv", *MARATHON_RULES))
        if "chromium" in options.browsers:
            with browsers.chromium() as browser:
                tab = browsers.ChromiumTab(browser.new_page())
                times = race(tab, page, bare, options.rounds)
                lines.append(["Chromium", f"{runners:,}", *times])
        if "firefox" in options.browsers:
            with browsers.firefox() as firefox:
                times = race(firefox, page, bare, options.rounds)
                lines.append(["Firefox", f"{runners:,}", *times])
    header = ["browser", "rows", "the page opens", "a bare table", "ratio"]
    return figures.table([*header, "the slowest key"], lines, "lrrrrr")


if __name__ == "__main__":
    both = ["chromium", "firefox"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[20_000, 100_000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--browsers", nargs="+", choices=both, default=both)
    measure_region(parser, "page", measure)
