#!/usr/bin/env python3
"""Checks that `tiebreak bench` measures truly, and records the result in docs/performance.md.

A command raced against itself must show no difference in at least 16 of 20 tries, and the ratio of
the usual C++ to the tuned C must be within 15% of hyperfine's. It needs cargo, cc, c++ and
hyperfine. Run it on an idle machine.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import figures
from racing import (
    PROBLEMS,
    bench,
    build_reference,
    build_tiebreak,
    command,
    describe,
    first_line,
)

TRIES, LEAST_ALIKE = 20, 16
TOLERANCE = 0.15
# The two tools take turns, so that a slow spell of the machine does not pass for a disagreement.
TURNS, RUNS = 15, 3


def finds_no_difference(tiebreak: Path, data: Path, entrant: str) -> bool:
    race = ["--input", str(data), "--budget", "0.5", entrant, entrant]
    twin = bench(tiebreak, race, show=False)["results"][1]
    low, high = twin["ratio_low"], twin["ratio_high"]
    return low is not None and high is not None and low <= 1 <= high


def ratio_by_hyperfine(data: Path, fast: str, slow: str) -> float:
    """Hyperfine starts a shell for the redirection, and subtracts what an empty shell takes."""
    export = data.with_suffix(".json")
    options = ["--warmup", "1", "--runs", str(RUNS), "--export-json", str(export)]
    commands = [f"{entrant} < {command(data)}" for entrant in (fast, slow)]
    subprocess.run(["hyperfine", *options, *commands], check=True, capture_output=True)
    first, second = json.loads(export.read_text(encoding="utf-8"))["results"]
    return float(second["median"] / first["median"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--binary", type=Path, help="check this tiebreak in place of a new build"
    )
    parser.add_argument(
        "--print-only", action="store_true", help="leave the documents alone"
    )
    options = parser.parse_args()
    tiebreak = options.binary.resolve() if options.binary else build_tiebreak()
    tuned, plain = build_reference("tuned.c"), build_reference("plain.cpp")

    rows, misses = [], 0
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "input"
        for problem in PROBLEMS:
            subprocess.run(
                [tiebreak, "gen", problem, "--rows", "100k", "-o", data], check=True
            )
            fast, slow = command(tuned, problem), command(plain, problem)
            ours, theirs = [], []
            for _ in range(TURNS):
                race = ["--input", str(data), "--runs", str(RUNS), fast, slow]
                report = bench(tiebreak, race, show=False)
                ours.append(report["results"][1]["ratio"])
                theirs.append(ratio_by_hyperfine(data, fast, slow))
            ratios = statistics.median(ours), statistics.median(theirs)
            gap = ratios[0] / ratios[1] - 1
            misses += abs(gap) > TOLERANCE
            rows.append([problem, *map(figures.rounded, ratios), f"{gap:+.1%}"])
        alike = sum(finds_no_difference(tiebreak, data, fast) for _ in range(TRIES))

    header = [
        "usual C++ over tuned C, 100k rows",
        "bench",
        first_line("hyperfine", "--version"),
        "gap",
    ]
    summary = (
        f"The tuned C, raced against itself, showed no measurable difference in {alike} of {TRIES} "
        f"tries.\n\n{figures.table(header, rows, 'lrrr')}\n\n"
        f"Measured on {describe(report['machine'])}."
    )
    print(summary)
    if not options.print_only:
        figures.rewrite_region(figures.PERFORMANCE, "bench-checks", summary)
    if misses or alike < LEAST_ALIKE:
        sys.exit("a check failed")


if __name__ == "__main__":
    main()
