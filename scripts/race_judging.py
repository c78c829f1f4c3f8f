#!/usr/bin/env python3
"""Times `stress`, `verify`, and `gen` and `check` with a description, for docs/performance.md.

It needs cargo, c++, bash, problemtools' `verifyproblem` on the PATH, and some problem packages. Run
it on an idle machine.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import figures
from racing import measure_region

CASES, TURNS = 400, 9
PROGRAMS = {
    "generator": 'std::srand(std::atoi(words[1])); std::cout << std::rand() % 1000 << "\\n";',
    "solution": 'int number; std::cin >> number; std::cout << 2 * number << "\\n";',
}
LOOP = f"""for seed in $(seq {CASES}); do
    ./generator $seed > in; ./solution < in > one; ./solution < in > two; cmp -s one two || exit 1
done"""
DESCRIPTIONS = {
    "weighted edges": "n = int(2, 10^6), m = int(1, 10^6)\ngraph(n, m), int(1, 10^9)",
    "edges of a nearly complete graph": "n = int(2, 1415), m = int(1, 10^6)\ngraph(n, m)",
    "distinct numbers up to 10^18": "n = int(1, 10^6)\nints(n, 1, 10^18, distinct)",
    "distinct numbers up to a million": "n = int(1, 10^6)\nints(n, 1, n, distinct)",
    "the same, one a line": "n = int(1, 10^6)\nrepeat n:\n  int(1, n, distinct)",
    "distinct words": 'n = int(1, 10^6)\nwords(n, "[a-z]{1,8}", distinct)',
}


def wall_ms(*words: str | Path, check: bool = True) -> float:
    start = time.perf_counter()
    subprocess.run(words, check=check, capture_output=True)
    return 1000 * (time.perf_counter() - start)


def cpu_ms(*words: str | Path) -> float:
    """The median of three runs."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return 1000 * (usage.ru_utime + usage.ru_stime)

    times = []
    for _ in range(3):
        before = spent()
        wall_ms(*words)
        times.append(spent() - before)
    return statistics.median(times)


def race_stress(tiebreak: Path) -> str:
    for name, body in PROGRAMS.items():
        source = f"#include <cstdlib>\n#include <iostream>\nint main(int, char **words) {{ {body} }}"
        compiler = ["c++", "-O2", "-x", "c++", "-", "-o", name]
        subprocess.run(compiler, input=source, text=True, check=True)
    # `stress` refuses a reference that is the very same command, so it gets an argument to ignore.
    programs = ["--gen", "./generator {seed}", "--reference", "./solution again"]
    stress = ["stress", "-j1", "--cases", str(CASES), *programs, "--", "./solution"]
    turns = [
        (wall_ms("bash", "-c", LOOP), wall_ms(tiebreak, *stress)) for _ in range(TURNS)
    ]
    theirs, ours = (1000 * CASES / statistics.median(times) for times in zip(*turns))
    return (
        f"On tiny C++ programs, `stress -j1` does {ours:.0f} cases a second and a bash loop "
        f"{theirs:.0f}: {figures.lead(ours / theirs)}."
    )


def race_verify(tiebreak: Path, package: Path) -> list[str]:
    copy = shutil.copytree(package, Path("packages") / package.name)
    os.environ["TIEBREAK_CACHE"] = str(Path("caches", package.name).resolve())
    # It counts a submission that it has no compiler for as an error.
    theirs = wall_ms("verifyproblem", copy, "-p", "submissions", check=False)
    cold, warm = (wall_ms(tiebreak, "verify", copy) for _ in range(2))
    return [
        package.name,
        figures.duration(theirs),
        *(figures.lead(theirs / ours) for ours in (cold, warm)),
    ]


def time_description(tiebreak: Path, name: str) -> list[str]:
    Path("format").write_text(DESCRIPTIONS[name], encoding="utf-8")
    writing = cpu_ms(tiebreak, "gen", "--format", "format", "-o", "input")
    reading = cpu_ms(tiebreak, "check", "--format", "format", "input")
    return [name, figures.duration(writing), figures.duration(reading)]


def measure(tiebreak: Path, options: argparse.Namespace) -> str:
    header = ["package", "problemtools", "`verify`, no builds kept", "builds kept"]
    packages = [race_verify(tiebreak, package) for package in options.packages]
    described = [time_description(tiebreak, name) for name in DESCRIPTIONS]
    parts = [
        race_stress(tiebreak),
        figures.table(header, packages, "lrrr"),
        figures.table(["a million", "`gen`, CPU", "`check`, CPU"], described, "lrr"),
    ]
    return "\n\n".join(parts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=lambda path: Path(path).resolve())
    measure_region(parser, "judging", measure)
