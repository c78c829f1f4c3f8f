//! No pass rests on nothing, and no right solution is accused.

use crate::folder::Folder;
use crate::programs::installed;
use crate::support::assert_cases_say;

const SUM: [(&str, &str); 2] = [("1.in", "1 2\n"), ("1.ans", "3\n")];

#[test]
fn the_defining_cases_hold() {
    if installed("python3") {
        assert_cases_say(include_str!("claims.toml"));
    }
}

#[test]
fn every_legal_input_is_compared_once_with_any_number_of_jobs() {
    let folder = Folder::with(&[("f", "int(1, 90)\n"), ("third.sh", "read n; [ $((n % 3)) = 0 ]")]);
    for jobs in [1, 4] {
        let options = format!("-j{jobs} --format f --validator third.sh --reference cat -- sed 1q");
        let (report, status) = folder.json("stress", &options);
        assert_eq!((report["compared"].as_u64(), status), (Some(30), 0), "{report}");
    }
}

#[test]
fn a_validator_that_keeps_almost_nothing_is_no_pass() {
    let folder = Folder::with(&[("f", "int(1, 10^9)\n"), ("one.sh", "read n; [ $n = 1 ]")]);
    for inputs in ["", "--gen 'echo {seed}'"] {
        folder.assert_trouble(
            &format!("stress --cases 20 --format f {inputs} --validator one.sh -- cat"),
            &["no verdict", "the validator rejected"],
        );
    }
}

#[test]
fn a_validator_may_reject_by_assertion_but_not_by_crashing() {
    let folder = Folder::with(&[
        ("f", "int(1, 6)\n"),
        ("asserts.py", "assert int(input()) < 5\n"),
        ("raises.py", "if int(input()) > 4:\n    raise ValueError('too large')\n"),
        ("index.py", "[0, 0, 0, 0, 0][int(input())]\n"),
        ("signal.sh", "read n; [ $n -lt 5 ] || kill -SEGV $$"),
        ("typo.sh", "read n; [ $n -lt 5 ] || exti 1"),
    ]);
    let options =
        |validator| format!("--format f --validator {validator} --reference cat -- sed 1q");
    folder.assert_trouble(&format!("stress {}", options("signal.sh")), &["validator", "SIGSEGV"]);
    folder.assert_trouble(&format!("stress {}", options("typo.sh")), &["validator", "exti"]);
    if installed("python3") {
        folder.assert_trouble(&format!("stress {}", options("index.py")), &["IndexError"]);
        for validator in ["asserts.py", "raises.py"] {
            assert_eq!(folder.json("stress", &options(validator)).0["compared"], 4);
        }
    }
}

#[test]
fn a_reference_that_shows_nothing_gives_no_verdict() {
    let folder = Folder::with(&[("f", "int(1, 9)\n"), ("a.sh", "cat"), ("copy.sh", "cat")]);
    folder.write("same.sh", "cmp -s $2 $3");
    for (programs, words) in [
        ("./a.sh -- a.sh", "itself"),
        ("'sh a.sh' -- a.sh", "itself"),
        ("a.sh --checker same.sh -- a.sh", "itself"),
        ("copy.sh -- a.sh", "a copy"),
        ("true -- sed d", "every output was empty"),
        ("\"sh -c 'echo $$'\" -- cat", "two different answers"),
    ] {
        folder.assert_trouble(&format!("stress --format f --reference {programs}"), &[words]);
    }
}

#[test]
fn a_generator_that_follows_the_clock_is_no_pass() {
    let folder = Folder::with(&[("clock.sh", "echo >> ticks; echo $(($(wc -l < ticks) / 10))")]);
    folder.assert_trouble("stress -j1 --cases 30 --gen clock.sh -- cat", &["clock"]);
}

#[test]
fn only_an_input_from_a_description_may_be_forbidden() {
    let folder = Folder::with(&[("f", "int(1, 9)\n")]);
    for (inputs, expected) in [("--format f", true), ("--gen 'echo {seed}'", false)] {
        let options = format!("{inputs} --shrink-time 0 --reference cat -- echo 1");
        assert_eq!(folder.json("stress", &options).0["may_be_forbidden"], expected);
        assert_eq!(folder.run(&format!("stress {options}")).stdout.contains("forbids"), expected);
    }
}

#[test]
fn a_printed_verdict_is_no_pass() {
    let folder = Folder::with(&SUM);
    for checker in [
        "cmp -s $2 $3 && echo good || echo bad",
        "[ -s $2 ] || exit 1; cmp -s $2 $3 && echo OK || echo WA",
        "[ -s $2 ] || exit 1; cmp -s $2 $3 && echo 1 || echo 0",
        "[ -s $2 ] || exit 1; echo 'points 0.5' >&2",
    ] {
        folder.write("check.sh", checker);
        folder.assert_trouble("test --checker check.sh -- echo 4", &["checker", "status 1"]);
    }
    folder
        .assert_trouble("stress --gen 'echo {seed}' --cases 3 --checker true -- cat", &["spoilt"]);
}

#[test]
fn an_interactor_that_accepts_anything_is_no_pass() {
    let folder = Folder::with(&SUM);
    folder.write("lax.sh", "read reply; [ \"$reply\" = 3 ] || echo bad >&2");
    folder.write("strict.sh", "read reply; [ \"$reply\" = 3 ]");
    folder.assert_trouble("test --interactor lax.sh -- echo 4", &["interactor", "spoilt"]);
    assert_eq!(folder.verdict("--interactor strict.sh -- echo 3"), "accepted");
}

#[test]
fn sizes_that_stop_short_of_the_bound_are_told() {
    let folder = Folder::with(&[(
        "f",
        "n = int(1, 200)\nrepeat n:\n    x = int(1, 9)\n    require x > index\n",
    )]);
    let ran = folder.run("stress --cases 0 --format f -- true");
    assert!(ran.stderr.contains("stopped short of 200"), "{ran:?}");
}

#[test]
fn a_saved_crash_is_kept_from_a_checker_that_needs_an_answer() {
    let folder = Folder::with(&SUM);
    folder.write("check.sh", "cmp -s $2 $3");
    folder.write("failure-1.in", "2 1\n");
    let (report, status) = folder.json("test", "--checker check.sh -- echo 3");
    assert_eq!((report["tests"][1]["compared"].as_bool(), status), (Some(false), 0), "{report}");
    assert!(folder.run("test failure-1.in -- echo 3").stdout.contains("No crash and no"));
}

#[test]
fn tests_that_mostly_lack_answers_are_no_pass() {
    let folder = Folder::with(&[SUM[0], SUM[1], ("2.in", "1 1\n"), ("3.in", "2 2\n")]);
    folder.assert_trouble("test -- echo 3", &["only 1 of 3 tests", "2.in"]);
}
