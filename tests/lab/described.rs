//! `--format`, for `gen`, `check`, `stress` and `bench`.

use serde_json::Value;

use crate::folder::Folder;
use crate::programs::{installed, source};
use crate::support::{assert_cases_say, run};

/// For each description: mistakes, each with its smallest failing input unless it needs size.
const MISTAKES: [(&str, &[(&str, &str)]); 7] = [
    (
        "array",
        &[
            ("starts-at-zero", "1\n-1\n"),
            ("one-element", "1\n0\n"),
            ("skips-the-last", "2\n0 1\n"),
            ("keeps-equals", "3\n0 1 1\n"),
            ("overflow", "3\n800000000 800000000 800000000\n"),
            ("first-pivot", ""),
        ],
    ),
    (
        "test-cases",
        &[
            ("keeps-counts", "2\n1\n1\n1\n1\n"),
            ("clears-too-few", "2\n1\n1\n1\n1\n"),
            ("keeps-best", "2\n2\n1 1\n1\n1\n"),
            ("clears-all", ""),
        ],
    ),
    (
        "tree",
        &[
            ("one-vertex", "1\n"),
            ("parent-first", "2\n2 1\n"),
            ("one-search", "3\n1 2\n1 3\n"),
            ("climbs", ""),
            ("looks-for-repeats", ""),
        ],
    ),
    (
        "weighted-graph",
        &[
            ("both-ways", "2 1\n2 1 1\n"),
            ("small-infinity", "2 1\n1 2 1000000000\n"),
            ("settles-early", "3 3\n1 3 3\n1 2 1\n2 3 1\n"),
            ("overflow", "4 3\n1 2 800000000\n2 3 800000000\n3 4 800000000\n"),
        ],
    ),
    (
        "grid",
        &[
            ("first-cell", "1 2\nTS\n"),
            ("through-walls", "1 3\nS#T\n"),
            ("wraps-round", "2 2\n.S\nT.\n"),
        ],
    ),
    (
        "strings",
        &[("no-overlap", "aaa\naa\n"), ("starts-again", "aaab\naab\n"), ("compares-each", "")],
    ),
    (
        "queries",
        &[
            ("short-tree", "1 1\n1\nsum 1 1\n"),
            ("forgets-the-value", "1 3\n1\nset 1 2\nset 1 1\nsum 1 1\n"),
            ("overflow", "3 1\n800000000 800000000 800000000\nsum 1 3\n"),
        ],
    ),
];

#[test]
fn the_defining_cases_hold() {
    if installed("python3") {
        assert_cases_say(include_str!("described.toml"));
    }
}

fn with_solutions() -> Option<Folder> {
    let folder = installed("c++")
        .then(|| Folder::with(&[("solve.cpp", &source("tests/lab/solutions/mistakes.cpp"))]))?;
    for (format, _) in MISTAKES {
        folder.write(format, &source(&format!("examples/formats/{format}.txt")));
    }
    Some(folder)
}

fn stress(folder: &Folder, options: &str, format: &str, mistake: &str) -> Value {
    folder.json("stress", &format!("--format {format} --reference 'solve.cpp {format} none' {options} -- solve.cpp {format} {mistake}")).0
}

/// Checks that the failure is legal, and at most twice as long as the smallest.
fn assert_small(folder: &Folder, report: &Value, format: &str, smallest: &str) {
    let found = report["input"].as_str().unwrap_or_else(|| panic!("{format}: {report}"));
    let words = |text: &str| text.split_whitespace().count();
    assert!(
        found.len() <= 2 * smallest.len() && words(found) <= 2 * words(smallest),
        "{format}: {found:?} for {smallest:?}"
    );
    folder.write("found", found);
    assert_eq!(folder.run(&format!("check --format {format} found")).status, Some(0));
}

#[test]
fn each_mistake_that_needs_no_size_is_caught_and_shrunk() {
    let Some(folder) = with_solutions() else { return };
    for (format, mistakes) in MISTAKES {
        for (mistake, smallest) in mistakes.iter().filter(|it| !it.1.is_empty()) {
            folder.write("smallest", smallest);
            assert_ne!(
                stress(&folder, "--replay smallest --shrink-time 0", format, mistake)["verdict"],
                "accepted",
                "{mistake}"
            );
            assert_small(&folder, &stress(&folder, "", format, mistake), format, smallest);
        }
    }
}

#[test]
fn a_large_failure_from_elsewhere_is_shrunk_as_far() {
    let Some(folder) = with_solutions() else { return };
    let mut shrunk = 0;
    for (format, mistakes) in MISTAKES {
        folder.run(&format!("gen --format {format} --rows 60 --shape highest -o highest"));
        folder.run(&format!("gen --format {format} --rows 60 -o uniform"));
        for (mistake, smallest) in mistakes.iter().filter(|it| !it.1.is_empty()) {
            let reports = ["uniform", "highest"].into_iter().map(|it| {
                stress(&folder, &format!("--replay {it} --shrink-time 60"), format, mistake)
            });
            for report in reports.filter(|it| it["verdict"] != "accepted") {
                assert_small(&folder, &report, format, smallest);
                shrunk += 1;
            }
        }
    }
    assert!(shrunk >= 15, "{shrunk}");
}

#[test]
fn a_right_solution_is_not_accused() {
    let Some(folder) = with_solutions() else { return };
    for (format, _) in MISTAKES {
        let description = source(&format!("examples/formats/{format}.txt"));
        folder.write(
            format,
            &description
                .replace("10^5", "10^3")
                .replace("10^4", "100")
                .replace("1000000", "2000")
                .replace("1000", "50"),
        );
        assert_eq!(
            stress(&folder, "--cases 40", format, "no-mistake")["verdict"],
            "accepted",
            "{format}"
        );
    }
}

#[test]
fn a_solution_that_is_slow_on_one_shape_is_caught() {
    let Some(folder) = with_solutions() else { return };
    for (format, mistakes) in MISTAKES {
        for (mistake, _) in mistakes.iter().filter(|it| it.1.is_empty()) {
            let verdict =
                &stress(&folder, "--cases 0 --shrink-time 0 --time-limit 0.5 -j1", format, mistake)
                    ["verdict"];
            assert!(verdict == "time-limit" || verdict == "memory-limit", "{mistake}: {verdict}");
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_bytes() {
    let mut checksum = flate2::Crc::new();
    let shapes = run("gen --format examples/formats/array.txt --list-shapes", "").stdout;
    for (format, _) in MISTAKES {
        for shape in shapes.lines().map(|line| line.split(' ').next().unwrap()) {
            let ran = run(
                &format!(
                    "gen --format examples/formats/{format}.txt --rows 30 --seed 5 --shape {shape}"
                ),
                "",
            );
            assert_eq!(ran.status, Some(0), "{ran:?}");
            checksum.update(ran.stdout.as_bytes());
        }
    }
    assert_eq!(checksum.sum(), 298_332_141);
}

#[test]
fn bench_sweeps_over_a_description_or_a_generator() {
    let folder = Folder::with(&[("lines", "n = int(1, 500)\nrepeat n:\n    int(1, 9)\n")]);
    for (input, sizes) in
        [("--format lines", &[10, 100, 500][..]), ("--gen 'seq {size}'", &[10, 100, 1000, 2000])]
    {
        let ran = folder.run(&format!("bench {input} --rows 10,100,1k,2k --runs 1 --json - cat"));
        let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
        assert_eq!(
            Vec::from_iter(
                report["results"].as_array().unwrap().iter().map(|it| it["rows"].as_i64().unwrap())
            ),
            sizes
        );
    }
}
