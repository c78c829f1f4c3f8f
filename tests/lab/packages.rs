//! `verify`, and `test` on a package. The problem is to double a number.

use std::fs::File;

use serde_json::{Value, json};

use crate::folder::{Folder, everything_under};
use crate::programs::installed;

pub(crate) const RIGHT: &str = "read -r n; echo $((2 * n))";
const SPINS: &str = "while :; do :; done";
pub(crate) const NEW: &str = "problem_format_version: 2025-09\n";

/// Right up to `most`, and then it does `otherwise`.
pub(crate) fn right_up_to(most: u32, otherwise: &str) -> String {
    format!("read -r n; if [ $n -le {most} ]; then echo $((2 * n)); else {otherwise}; fi")
}

/// Each test is named by its group and its number.
pub(crate) fn package(yaml: &str, tests: &[&str], files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("problem.yaml", yaml);
    folder.write(
        "input_validators/digits.sh",
        r#"n=$(cat); [ "$n" -le "${1:-1000}" ] && exit 42; echo "$n is too large"; exit 43"#,
    );
    folder.write("submissions/accepted/right.sh", RIGHT);
    for test in tests {
        let number: u32 = test.rsplit('/').next().unwrap().parse().unwrap();
        folder.write(&format!("data/{test}.in"), &format!("{number}\n"));
        folder.write(&format!("data/{test}.ans"), &format!("{}\n", 2 * number));
    }
    folder
}

pub(crate) fn plain(yaml: &str, files: &[(&str, &str)]) -> Folder {
    package(yaml, &["sample/1", "secret/2", "secret/3"], files)
}

/// One field of each submission, by its file's name, and the status.
pub(crate) fn field(folder: &Folder, name: &str) -> (Value, i32) {
    let (report, status) = folder.json("verify", "");
    let entry = |it: &Value| {
        (it["path"].as_str().unwrap().rsplit('/').next().unwrap().to_owned(), it[name].clone())
    };
    (Value::Object(report["submissions"].as_array().unwrap().iter().map(entry).collect()), status)
}

#[test]
fn each_submission_gets_its_folders_verdict_and_a_moved_one_fails() {
    for yaml in ["name: Double\n", &format!("{NEW}limits: {{time_resolution: 0.25}}\n")] {
        let files = [
            ("submissions/accepted/spaced.sh", "read -r n; printf '\\n %s' $((2 * n))"),
            ("submissions/wrong_answer/wrong.sh", &right_up_to(2, "echo 0")),
            ("submissions/runtime_error/crash.sh", &right_up_to(2, "exit 1")),
            ("submissions/time_limit_exceeded/slow.sh", &right_up_to(2, SPINS)),
            ("submissions/accepted/other.cobol", ""),
            ("submissions/odd/right.sh", RIGHT),
            ("input_validators/format.ctd", "INT(0, 1000) NEWLINE"),
        ];
        let folder = plain(yaml, &files);
        let before = everything_under(&folder.path(""));
        let verdicts = json!({"right.sh": "accepted", "spaced.sh": "accepted", "crash.sh": "runtime-error", "slow.sh": "time-limit", "wrong.sh": "wrong-answer"});
        assert_eq!(field(&folder, "verdict"), (verdicts, 0));
        assert_eq!(everything_under(&folder.path("")), before);

        folder.rename("submissions/wrong_answer/wrong.sh", "submissions/accepted/wrong.sh");
        folder.rename("submissions/accepted/spaced.sh", "submissions/wrong_answer/spaced.sh");
        let ran = folder.run("verify .");
        let told = [
            "accepted/wrong.sh: expected AC, but secret/3 gives wrong answer",
            "expected WA, but no test",
            "other.cobol",
            "odd/right.sh",
            "format.ctd",
            "3 of 5 submissions as expected, 3 parts skipped",
        ];
        assert!(ran.status == Some(1) && told.iter().all(|it| ran.stdout.contains(it)), "{ran:?}");
    }
}

#[test]
fn the_limit_is_on_cpu_time_and_comes_from_the_accepted_submissions() {
    let folder = plain(
        "limits: {time_multiplier: 2}\n",
        &[("submissions/accepted/naps.sh", &format!("sleep 1.1; {RIGHT}"))],
    );
    assert_eq!(folder.json("verify", "").0["time_limit_s"], 1.0);
    assert_eq!(folder.verdict("data/sample -- submissions/accepted/naps.sh"), "accepted");
    let folder = plain(
        &format!("{NEW}limits: {{time_limit: 0.3}}\n"),
        &[("submissions/accepted/spins.sh", SPINS)],
    );
    assert_eq!(
        field(&folder, "verdict"),
        (json!({"right.sh": "accepted", "spins.sh": "time-limit"}), 1)
    );
}

#[test]
fn the_default_comparison_is_by_words_in_any_case_unless_flags_say_otherwise() {
    for (flags, printed, verdict) in [
        ("", "yes 0.5", "accepted"),
        ("", "Yes 0.50", "wrong-answer"),
        ("case_sensitive", "yes 0.5", "wrong-answer"),
        ("space_change_sensitive", "Yes 0.5", "wrong-answer"),
        ("float_absolute_tolerance 1e-2", "Yes 0.51", "accepted"),
        ("float_relative_tolerance 1e-2", "Yes 0.51", "wrong-answer"),
    ] {
        let folder = Folder::with(&[
            ("problem.yaml", &format!("validator_flags: '{flags}'")),
            ("data/secret/1.in", ""),
            ("data/secret/1.ans", "Yes\n0.5\n"),
        ]);
        assert_eq!(folder.verdict(&format!("-- echo {printed}")), verdict, "{flags}");
    }
}

#[test]
fn an_invalid_input_fails_by_its_groups_arguments() {
    for (yaml, file, text) in [
        ("", "testdata.yaml", "input_validator_flags: '2'"),
        (NEW, "test_group.yaml", "input_validator_args: {digits: ['2']}"),
    ] {
        let (report, status) =
            plain(yaml, &[(&format!("data/secret/{file}"), text)]).json("verify", "");
        assert!(status == 1 && report["invalid"].as_array().unwrap().len() == 1, "{report}");
        assert!(
            ["secret/3.in", "3 is too large"]
                .iter()
                .all(|it| report["invalid"][0].as_str().unwrap().contains(it))
        );
    }
}

#[test]
fn examples_for_the_validators_must_come_out_as_they_say() {
    let files = [
        ("data/invalid_input/a.in", "2000\n"),
        ("data/invalid_output/b.in", "1\n"),
        ("data/invalid_output/b.ans", "2\n"),
        ("data/invalid_output/b.out", "3\n"),
    ];
    let folder = plain(NEW, &files);
    assert_eq!(folder.json("verify", "").1, 0);
    folder.write("data/invalid_input/a.in", "20\n");
    folder.write("data/invalid_output/b.out", " 2");
    assert_eq!(folder.json("verify", "").0["invalid"].as_array().unwrap().len(), 2);
}

pub(crate) const GROUPS: [&str; 5] =
    ["sample/1", "secret/a/2", "secret/a/3", "secret/b/3", "secret/b/9"];

#[test]
fn legacy_groups_are_scored_by_their_graders() {
    let files = [
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min"),
        ("data/secret/b/testdata.yaml", "on_reject: break\naccept_score: 70\ngrader_flags: min"),
        ("submissions/partially_accepted/small.sh", &right_up_to(3, "exit 1")),
    ];
    let folder = package("type: scoring\n", &GROUPS, &files);
    assert_eq!(field(&folder, "score"), (json!({"right.sh": 100, "small.sh": 30}), 0));
    folder.write("graders/count.sh", "echo AC $(grep -c AC)$1");
    folder.write("data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: '.5'");
    assert_eq!(field(&folder, "score"), (json!({"right.sh": 32.5, "small.sh": 31.5}), 0));
    folder.rename("submissions/partially_accepted/small.sh", "submissions/accepted/small.sh");
    assert_eq!(field(&folder, "as_expected"), (json!({"right.sh": true, "small.sh": false}), 1));
}

#[test]
fn new_groups_are_scored_and_held_to_submissions_yaml() {
    let expected = "partial/*.{sh,py}:\n  secret/a: {permitted: [AC], score: 30}\n  secret/b/9: {required: [WA]}\npartial/small.sh:\n  score: [60, 70]\nrejected:\n  score: 0\n";
    let files = [
        ("data/secret/a/test_group.yaml", "max_score: 30"),
        (
            "data/secret/b/test_group.yaml",
            "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/a",
        ),
        ("submissions/partial/small.sh", &right_up_to(3, "echo 0")),
        ("submissions/rejected/odd.sh", "read -r n; echo $((2 * n * (n % 2)))"),
        ("submissions/submissions.yaml", expected),
    ];
    let folder = package(&format!("{NEW}type: scoring\n"), &GROUPS, &files);
    assert_eq!(field(&folder, "score"), (json!({"right.sh": 100, "small.sh": 65, "odd.sh": 0}), 0));
    for (from, to, words) in [
        ("[60, 70]", "64", "a score of 64, but it gets 65"),
        ("[WA]", "[RTE]", "expected RTE on secret/b/9"),
    ] {
        folder.write("submissions/submissions.yaml", &expected.replace(from, to));
        let ran = folder.run("verify");
        assert!(ran.status == Some(1) && ran.stdout.contains(words), "{ran:?}");
    }
}

#[test]
fn an_output_validator_is_found_when_nested_and_may_score() {
    let check = r#"[ "$(cat)" = "$(cat "$2")" ] || exit 43; echo {{share}} > "$3"score_multiplier.txt; exit 42"#;
    let yaml = format!("{NEW}type: scoring\nconstants: {{share: 0.25}}\n");
    let folder = plain(
        &yaml,
        &[
            ("output_validator/inner/build", "cp check run"),
            ("output_validator/inner/check", check),
        ],
    );
    assert_eq!(field(&folder, "score"), (json!({"right.sh": 25}), 0));
    folder.write("output_validator/inner/check", "exit 0");
    folder.assert_trouble("verify", &["status 0", "42 means right"]);
}

#[test]
fn a_solution_may_be_run_again_on_what_the_validator_writes() {
    let check = r#"n=$(cat "$1"); echo "pass on $n" >> "$3"judgemessage.txt
[ "$(cat)" = $((2 * n)) ] || exit 43
[ $n -ge 100 ] || echo $((100 * n)) > "$3"nextpass.in; exit 42"#;
    let files = [
        ("output_validator/check.sh", check),
        ("submissions/wrong_answer/second.sh", &right_up_to(99, "echo 0")),
        (
            "submissions/submissions.yaml",
            "wrong_answer/second.sh:\n  message: \"pass on 3\\npass on 300\"",
        ),
    ];
    let folder = plain(&format!("{NEW}type: multi-pass\n"), &files);
    assert_eq!(
        field(&folder, "verdict"),
        (json!({"right.sh": "accepted", "second.sh": "wrong-answer"}), 0)
    );
    folder.write("output_validator/check.sh", &check.replace("100 * n", "2 * n"));
    folder.assert_trouble("verify", &["more passes"]);
    folder.write("output_validator/check.sh", &check.replace("100 * n", "2000"));
    folder.write("submissions/submissions.yaml", "");
    assert_eq!(folder.json("verify", "").1, 0, "input validators do not see the next pass");
}

#[test]
fn an_interactive_package_is_judged_by_its_validator() {
    let talk = r#"cat "$1"; read -r reply; [ "$reply" = "$(cat "$2")" ] && exit 42; exit 43"#;
    let files = [
        ("output_validators/talk/talk.sh", talk),
        ("submissions/wrong_answer/then_spins.sh", &format!("echo 0; {SPINS}")),
        ("submissions/time_limit_exceeded/waits.sh", "read -r n; read -r more"),
    ];
    let folder = plain("validation: custom interactive\n", &files);
    assert_eq!(
        field(&folder, "as_expected"),
        (json!({"right.sh": true, "then_spins.sh": true, "waits.sh": true}), 0)
    );
    assert_eq!(folder.verdict("-- submissions/time_limit_exceeded/waits.sh"), "time-limit");
}

#[test]
fn a_test_may_bring_arguments_and_files_and_a_package_code() {
    let files = [
        ("data/secret/2.yaml", "args: ['2']"),
        ("data/secret/2.files/factor", "2"),
        ("include/bash/main.sh", r#". "${0%/*}"/right.sh"#),
    ];
    let folder = package(NEW, &["secret/2"], &files);
    folder.write("submissions/accepted/right.sh", "echo $(($1 * $(cat factor))); touch litter");
    let before = everything_under(&folder.path(""));
    assert_eq!(field(&folder, "verdict"), (json!({"right.sh": "accepted"}), 0));
    assert_eq!(everything_under(&folder.path("")), before);
}

#[test]
fn a_fault_in_a_package_names_its_file_and_key() {
    for (yaml, words) in [
        ("limits: [", "problem.yaml"),
        ("limits: {memory: lots}", "problem.yaml: limits.memory: expected a number"),
        ("type: guessing", "problem.yaml: type"),
        ("problem_format_version: 2099-01", "2025-09"),
        ("validation: custom", "has none"),
        ("validator_flags: float_tolerance", "needs a number"),
    ] {
        plain(yaml, &[]).assert_trouble("verify", &[words]);
    }
    Folder::with(&[]).assert_trouble("verify", &["not a problem package"]);
    let ran = package("colour: red", &["sample/1"], &[]).run("verify");
    assert!(
        ran.status == Some(0)
            && ran.stderr.contains("colour")
            && ran.stderr.contains("data/secret"),
        "{ran:?}"
    );
}

#[test]
fn a_submission_that_does_not_build_is_not_as_expected() {
    if installed("cc") {
        let folder = plain(
            "",
            &[("submissions/wrong_answer/bad.c", "int main(void) { return nothing_here; }")],
        );
        assert_eq!(
            field(&folder, "verdict"),
            (json!({"right.sh": "accepted", "bad.c": "compile-error"}), 1)
        );
    }
}

#[test]
fn a_suite_verifies_and_its_validator_agrees_with_check() {
    if !installed("c++") {
        return;
    }
    let spoilt = [
        "3 80 1\na 1\na 2\nb 3\n",
        "1 80 2\na 1\n",
        "1 80 1\na 01\n",
        "1 80 1\na 1 \n",
        "1 60 80\n1234567 1 1\n",
        "1 60 80\n12345678 1 1",
        "",
    ];
    let medals: String = (0..1001)
        .map(|at| {
            format!(
                "AA{} 1 1 1 1 1 1 1\n",
                String::from_iter([676, 26, 1].map(|it| char::from(b'A' + (at / it % 26) as u8)))
            )
        })
        .collect();
    for problem in ["fame", "virtue", "trampoline"] {
        let folder = Folder::with(&[("problem.yaml", "name: Mine\n")]);
        assert_eq!(folder.run(&format!("gen {problem} --suite .")).status, Some(0));
        assert_eq!(folder.read("problem.yaml"), "name: Mine\n");
        folder.write("problem.yaml", &format!("{NEW}validator_flags: case_sensitive"));
        for (at, text) in spoilt.into_iter().chain([&*format!("1001\n{medals}")]).enumerate() {
            let name = format!("data/invalid_input/{at}.in");
            folder.write(&name, text);
            let mut check = folder.command(&format!("check {problem}"));
            assert_eq!(
                check
                    .stdin(File::open(folder.path(&name)).unwrap())
                    .output()
                    .unwrap()
                    .status
                    .code(),
                Some(1)
            );
        }
        assert_eq!(field(&folder, "verdict"), (json!({"solution.cpp": "accepted"}), 0));
    }
}

#[test]
fn a_grader_that_ignores_the_samples_accepts_a_submission_that_fails_only_those() {
    let files = [
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\n"),
        ("submissions/accepted/most.sh", "read -r n; [ $n -gt 1 ] && echo $((2 * n)) || echo 0"),
    ];
    let verdicts = json!({"right.sh": "accepted", "most.sh": "accepted"});
    assert_eq!(field(&plain("type: scoring\n", &files), "verdict"), (verdicts, 0));
}

#[test]
fn a_validator_may_run_a_script_beside_it_and_tests_may_be_reached_by_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let files = [
        ("input_validators/own/run", "exec \"${0%/*}/helper\""),
        ("input_validators/own/helper", "#!/bin/sh\nexit 42\n"),
    ];
    let folder = plain("validator_flags: float_absolute_tolerance 1\n", &files);
    std::fs::set_permissions(folder.path(files[1].0), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(folder.json("verify", "").1, 0);
    symlink(folder.path("data/sample"), folder.path("linked")).unwrap();
    for path in ["linked", "data/secret/../sample"] {
        assert_eq!(folder.verdict(&format!("{path} -- echo 2.5")), "accepted");
    }
}
