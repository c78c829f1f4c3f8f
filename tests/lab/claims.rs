//! No pass rests on nothing, and no right solution is accused.

use crate::folder::Folder;
use crate::packages::plain;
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
    folder.rename("failure-1.in", "saved/failure-1.in");
    assert_eq!(folder.verdict("1.in saved --checker check.sh -- echo 3"), "accepted");
    assert!(folder.run("test saved/failure-1.in -- echo 3").stdout.contains("No crash and no"));
}

#[test]
fn tests_that_mostly_lack_answers_are_no_pass() {
    let folder = Folder::with(&[SUM[0], SUM[1], ("2.in", "1 1\n"), ("3.in", "2 2\n")]);
    folder.assert_trouble("test -- echo 3", &["only 1 of 3 tests", "2.in"]);
}

#[test]
fn a_generator_must_give_half_of_the_cases_or_of_the_legal_inputs() {
    let folder = Folder::with(&[
        ("gen.sh", "echo $(($1 % $2 + 1))"),
        ("20", "int(1, 20)\n"),
        ("many", "int(1, 10^9)\n"),
        ("small.sh", "read n; [ $n -le 12 ]"),
    ]);
    let options = |kinds, more| {
        format!("--cases 60 --gen 'gen.sh {{seed}} {kinds}' {more} --reference cat -- sed 1q")
    };
    for (kinds, more, words) in [
        (12, "--format many", "allows many more"),
        (9, "--format 20", "20 are legal"),
        (12, "", "--cases 24"),
    ] {
        folder.assert_trouble(&format!("stress {}", options(kinds, more)), &["gen.sh", words]);
    }
    for (kinds, more, warns) in [
        (20, "--format 20", false),
        (10, "--format 20", true),
        (6, "--format 20 --validator small.sh", true),
        (30, "--format many", false),
    ] {
        let (report, status) = folder.json("stress", &options(kinds, more));
        assert_eq!((report["compared"].as_u64(), status), (Some(kinds), 0), "{report}");
        assert_eq!(report["warnings"].is_array(), warns, "{report}");
    }
}

#[test]
fn a_generator_with_no_seed_is_asked_for_each_size_unless_more_is_described() {
    let folder = Folder::with(&[("f", "int(1, 1000)\n")]);
    let options = "--cases 60 --max-size 9 --gen 'echo {size}' --reference cat -- sed 1q";
    assert_eq!(folder.json("stress", options).0["compared"], 9);
    folder.assert_trouble(&format!("stress --format f {options}"), &["allows many more"]);
}

#[test]
fn a_generators_repeats_are_replaced_while_new_inputs_come() {
    let folder = Folder::with(&[("gen.sh", "echo $(($1 / 3))")]);
    let (report, status) =
        folder.json("stress", "--cases 30 --gen 'gen.sh {seed}' --reference cat -- sed 1q");
    assert_eq!((report["compared"].as_u64(), status), (Some(21), 0), "{report}");
}

#[test]
fn a_strict_validator_leaves_a_pass_on_all_of_a_few_inputs_but_not_on_one() {
    let folder = Folder::with(&[("f", "int(1, 1000)\n"), ("v.sh", "read n; [ $((n % $1)) = 0 ]")]);
    let options = |step| {
        format!("--cases 100 --format f --validator 'v.sh {step}' --reference cat -- sed 1q")
    };
    let (report, status) = folder.json("stress", &options(80));
    assert_eq!((report["compared"].as_u64(), status), (Some(12), 0), "{report}");
    for (description, step) in [("int(1, 9)\n", 9), ("int(1, 100)\n", 40)] {
        folder.write("f", description);
        folder.assert_trouble(&format!("stress {}", options(step)), &["Mend the validator"]);
    }
}

#[test]
fn an_interactor_is_tried_on_the_reference() {
    let folder = Folder::with(&[
        ("f", "int(1, 30)\n"),
        ("twice.sh", "read n; echo $((2 * n))"),
        ("sum.sh", "read n; echo $((n + n))"),
        ("from-9.sh", "read n; echo $((n + n + n / 9))"),
        ("notes.sh", "read n; echo twice $n"),
    ]);
    let interactor = |test: &str| {
        let script =
            format!("n=$(cat $1); echo $n; read reply; {test} && exit; echo no >&2; exit 1");
        folder.write("talk.sh", &script);
    };
    let options = |reference, solution| {
        format!("--format f --interactor talk.sh --reference {reference} -- {solution}")
    };
    let right = "[ \"$reply\" = $((2 * n)) ]";
    for (test, words) in
        [("false", "neither"), (&format!("{right} && [ $n != 30 ]"), "other inputs")]
    {
        interactor(test);
        let words = ["talk.sh", "rejects the reference too", "Conversation", words];
        folder.assert_trouble(&format!("stress {}", options("twice.sh", "sum.sh")), &words);
    }
    // Shrinking does not stray to where the interactor is at fault, and a reference need not talk.
    interactor(right);
    for reference in ["twice.sh", "notes.sh"] {
        let (report, status) = folder.json("stress", &options(reference, "from-9.sh"));
        assert_eq!((report["input"].as_str(), status), (Some("9\n"), 1), "{report}");
    }
    interactor(&format!("{right} && [ $n -ge 5 ]"));
    folder.write("big.in", "20\n");
    let (report, _) =
        folder.json("stress", &format!("--replay big.in {}", options("twice.sh", "from-9.sh")));
    assert_eq!(report["input"], "9\n", "{report}");
}

#[test]
fn a_packages_validator_that_accepts_anything_is_no_pass() {
    let validator = "output_validators/check.sh";
    let folder = plain("validation: custom\n", &[(validator, "exit 42")]);
    folder.assert_trouble("test . -- echo 5", &["spoilt", "status 43"]);
    folder.write(validator, "cmp -s $2 - && exit 42; exit 43");
    assert_eq!(folder.verdict(". -- submissions/accepted/right.sh"), "accepted");
    folder.write("problem.yaml", "type: scoring\nvalidation: custom score\n");
    folder.write(validator, "cmp -s $2 -; echo $((1 - $?)) > $3/score.txt; exit 42");
    let ran = folder.run("test . -- submissions/accepted/right.sh");
    assert!(ran.status == Some(0) && ran.stderr.contains("only their scores"), "{ran:?}");
}

#[test]
fn a_checker_that_rejects_the_answer_shows_what_it_was_given() {
    let folder = Folder::with(&[("check.sh", "[ $(wc -l < $2) = 2 ] || echo no path; exit 1")]);
    let programs = "--gen 'echo input-{seed}' --checker check.sh --reference 'echo best'";
    let words = ["Input\n  input-1", "answer\n  best", "no path", "Your output\n  mine"];
    folder.assert_trouble(&format!("stress {programs} -- echo mine"), &words);
    folder.write("check.sh", "cmp -s $2 $3 || echo wrong answer");
    let ran = folder.run(&format!("stress {programs} -- echo mine"));
    assert!(ran.stderr.contains("the solution were right on the output of `echo"), "{ran:?}");
}

#[test]
fn with_one_job_nothing_runs_beside_the_solution_or_beside_itself() {
    let alone = |name: &str, work: &str, check: &str| {
        format!("mkdir {name} || exit 9; [ -d solving ] && exit 9; {work}; rmdir {name}; {check}")
    };
    let folder = Folder::with(&[
        ("gen.sh", &alone("making", "echo $1", "[ $1 -lt 70 ]")),
        ("ref.sh", &alone("answering", "read n; echo $n", "[ $n -lt $1 ]")),
        (
            "sol.sh",
            "mkdir solving; read n; [ -d making -o -d answering ] || echo $((n + n / $1)); rmdir solving",
        ),
    ]);
    let options = |reference, solution| {
        format!(
            "-j1 --shrink-time 0 --gen 'gen.sh {{seed}}' --reference 'ref.sh {reference}' -- sol.sh {solution}"
        )
    };
    // What goes wrong on a later input, which is made early, does not hide an earlier failure.
    let (report, _) = folder.json("stress", &options(99, 69));
    assert_eq!((&report["input"], &report["cases"]), (&"69\n".into(), &69.into()), "{report}");
    folder.assert_trouble(&format!("stress {}", options(50, 69)), &["reference", "gen.sh 50"]);
    folder.assert_trouble(&format!("stress {}", options(99, 99)), &["generator `gen.sh 70`"]);
}

#[test]
fn a_template_that_opens_files_neither_accuses_nor_passes() {
    if !installed("cc") {
        return;
    }
    let folder = Folder::with(&[SUM[0], SUM[1], ("f", "int(1, 9), int(1, 9)\n"), ("in", "7 7\n")]);
    for (name, call) in [
        ("plain.c", ""),
        ("writes.c", r#"freopen("out", "w", stdout);"#),
        ("reads.c", r#"freopen("in", "r", stdin);"#),
        ("binary.c", r#"freopen(NULL, "rb", stdin);"#),
    ] {
        let sum = r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;
        folder.write(name, &format!("#include <stdio.h>\nint main() {{ {call} {sum} }}"));
    }
    folder.assert_trouble("stress --format f --reference writes.c -- plain.c", &["freopen"]);
    folder
        .assert_trouble("stress --format f --pipe --reference 'echo 14' -- reads.c", &["freopen"]);
    assert_eq!(folder.verdict("-- binary.c"), "accepted");
    for command in ["test", "stress --format f --reference plain.c"] {
        let ran = folder.run(&format!("{command} -- writes.c"));
        assert!(ran.status == Some(1) && ran.stdout.contains("`freopen`"), "{ran:?}");
    }
}

#[test]
fn a_reference_that_opens_standard_input_may_have_an_empty_answer() {
    let folder = Folder::with(&[
        ("f", "int(1, 6)\n"),
        ("ref.py", "for n in range(1, int(open(0).read())): print(n)\n"),
        ("sol.sh", "read n; for ((i = 1; i < n; i++)); do echo $i; done"),
    ]);
    if installed("python3") {
        let (report, status) = folder.json("stress", "-j1 --format f --reference ref.py -- sol.sh");
        assert_eq!((report["compared"].as_u64(), status), (Some(6), 0), "{report}");
    }
}

#[test]
fn test_says_that_it_adds_no_included_files() {
    let ran = plain("", &[("include/default/data.txt", "2")]).run("test . -- cat data.txt");
    assert!(ran.status == Some(1) && ran.stderr.contains("include/ are not added"), "{ran:?}");
}
