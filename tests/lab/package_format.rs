//! `verify` against single clauses of the package format. The problem is to double a number.

use serde_json::json;

use crate::folder::Folder;
use crate::packages::{GROUPS, NEW, RIGHT, field, package, plain, right_up_to};
use crate::programs::installed;

const DRAFT: &str = "problem_format_version: 2023-07-draft\ntype: scoring\n";
const SCORING: &str = "problem_format_version: 2025-09\ntype: scoring\n";
const COMPARES: &str = r#"[ "$(cat)" = "$(cat "$2")" ] && exit 42; exit 43"#;

fn assert_says(folder: &Folder, status: i32, words: &[&str]) {
    let ran = folder.run("verify -j1");
    let said = format!("{}{}", ran.stdout, ran.stderr);
    assert!(ran.status == Some(status) && words.iter().all(|it| said.contains(it)), "{ran:?}");
}

#[test]
fn without_an_accepted_run_nothing_is_verified() {
    let folder = plain(&format!("{NEW}limits: {{time_limit: 5}}"), &[]);
    folder.rename("submissions/accepted/right.sh", "submissions/accepted/right.unknown");
    assert_says(&folder, 2, &["Nothing was judged", "submissions/accepted"]);
    folder.write("submissions/wrong_answer/zero.sh", "echo 0");
    assert_says(&folder, 2, &["Not verified: 1 of 1"]);
    assert_eq!(folder.json("verify", "").0["verified"], false);
}

#[test]
fn a_rule_must_be_about_some_submission() {
    let folder = plain(NEW, &[("submissions/submissions.yaml", "rejected/*: {authors: Ann}")]);
    assert_says(&folder, 0, &["Verified"]);
    folder.write("submissions/submissions.yaml", "accepted/rihgt.*: {required: [TLE]}");
    folder.assert_trouble("verify", &["rihgt", "no submission"]);
}

#[test]
fn a_validator_is_tried_on_the_answer_before_a_submission_is_blamed() {
    let picky = format!(r#"[ "$(cat "$1")" = 3 ] && exit 43; {COMPARES}"#);
    let folder = plain(NEW, &[("output_validator/v.sh", &picky)]);
    folder.assert_trouble("verify", &["jury's own data/secret/3.ans"]);
    folder.write("output_validator/v.sh", COMPARES);
    folder.write("submissions/accepted/right.sh", &right_up_to(2, "echo 0"));
    assert_says(&folder, 1, &["secret/3 gives wrong answer"]);

    // These answer files are notes for the validator, and so are not held against it.
    folder.write("output_validator/v.sh", r#"[ "is $(cat)" = "$(cat "$2")" ] && exit 42; exit 43"#);
    for (test, note) in [("sample/1", "is 2"), ("secret/2", "is 4"), ("secret/3", "is 6")] {
        folder.write(&format!("data/{test}.ans"), note);
    }
    assert_says(&folder, 1, &["secret/3 gives wrong answer", "1.ans is rejected", "1 fault"]);
    let lax = plain(NEW, &[("output_validator/v.sh", "exit 42")]);
    assert_says(&lax, 0, &["nonsense"]);
}

#[test]
fn each_program_finds_its_files_in_its_working_folder() {
    let files = [
        ("include/default/factor", "2"),
        ("input_validators/listed/v.sh", r#"grep -qx "$(cat)" legal && exit 42; exit 43"#),
        ("input_validators/listed/legal", "1\n2\n3\n"),
        (
            "output_validator/v.sh",
            &format!("[ -f right.sh -a -f factor -a ! -f v.sh ] && {COMPARES}"),
        ),
    ];
    let folder = plain(NEW, &files);
    folder.write("submissions/accepted/right.sh", "echo $(($(cat) * $(cat factor)))");
    assert_says(&folder, 0, &["Verified: 1 of 1"]);
    folder.write("data/secret/2.files/legal", "");
    folder.assert_trouble("verify", &["both have a file called legal"]);
}

#[test]
fn a_submission_starts_in_an_included_driver_or_else_in_its_only_file() {
    if installed("python3") {
        let files = [
            ("include/python3/factor.py", "TWO = 2"),
            ("submissions/accepted/a.py", "import factor\nprint(factor.TWO * int(input()))"),
        ];
        let folder = plain(NEW, &files);
        assert_says(&folder, 0, &["Verified: 2 of 2"]);
        folder.write("submissions/accepted/a.py", "def double(n): return 2 * n");
        folder.write("include/python3/__main__.py", "import a\nprint(a.double(int(input())))");
        assert_says(&folder, 0, &["Verified: 2 of 2"]);
    }
}

#[test]
fn no_file_is_left_from_one_pass_for_the_next() {
    let check = r#"n=$(cat "$1"); [ "$(cat)" = $((2 * n)) ] || exit 43
[ $n -ge 5000 ] || echo 5000 > "$3"nextpass.in; exit 42"#;
    let folder = plain(&format!("{NEW}type: multi-pass"), &[("output_validator/v.sh", check)]);
    folder.write(
        "submissions/accepted/right.sh",
        &format!("[ -f note ] && exit 1; : > note; {RIGHT}"),
    );
    assert_says(&folder, 0, &["Verified", "allow_file_writing"]);
    folder.write("problem.yaml", NEW);
    folder.assert_trouble("verify", &["nextpass.in", "multi-pass"]);
}

#[test]
fn constants_have_variants_and_are_filled_in_once() {
    let yaml = format!("{NEW}constants: {{k: {{value: 2, word: two}}, raw: '{{{{k}}}}'}}");
    let folder = package(&yaml, &["secret/1"], &[]);
    folder.write("data/secret/1.ans", "2 2 two {2} {{k}} {{other}}");
    folder.write(
        "submissions/accepted/right.sh",
        "echo '{{k}} {{k.value}} {{k.word}} {{{k}}} {{raw}} {{other}}'",
    );
    assert_says(&folder, 0, &["Verified"]);
}

#[test]
fn a_group_is_run_only_after_those_that_it_requires() {
    let files = [
        ("data/secret/a/test_group.yaml", "max_score: 30"),
        ("data/secret/b/test_group.yaml", "max_score: 70\nrequire_pass: secret/a"),
        ("submissions/rejected/odd.sh", "read -r n; echo $((2 * n * (n % 2)))"),
        ("submissions/submissions.yaml", "rejected/odd.sh: {secret/b: {permitted: [AC]}}"),
    ];
    let folder = package(SCORING, &GROUPS, &files);
    assert_says(&folder, 1, &["not run, because secret/a is not passed"]);
    for (text, words) in [("a", "no group"), ("secret/b", "come before"), ("secret", "come before")]
    {
        folder.write(files[1].0, &format!("max_score: 70\nrequire_pass: {text}"));
        folder.assert_trouble("verify", &["require_pass", words]);
    }
    folder.write(files[1].0, files[1].1);
    folder.write(files[0].0, "max_score: 30\nscore_aggregation: sum");
    folder.assert_trouble("verify", &["require_pass", "not pass-fail"]);
}

#[test]
fn in_the_draft_a_group_without_a_score_gets_what_is_left() {
    let files = [
        (
            "data/secret/b/testdata.yaml",
            "scoring: {score: 60, aggregation: sum, require-pass: secret/a}",
        ),
        ("submissions/rejected/small.sh", &right_up_to(3, "echo 0")),
        ("submissions/rejected/odd.sh", "read -r n; echo $((2 * n * (n % 2)))"),
    ];
    let scores = json!({"right.sh": 100, "small.sh": 70, "odd.sh": 0});
    assert_eq!(field(&package(DRAFT, &GROUPS, &files), "score"), (scores, 0));
}

#[test]
fn a_score_that_the_format_forbids_is_a_judge_error() {
    let scores = |file: &str| format!(r#"echo 1 > "$3"{file}; {COMPARES}"#);
    let (legacy, promised) =
        ("type: scoring\nvalidation: custom", "type: scoring\nvalidation: custom score");
    for (yaml, group, validator, words) in [
        (legacy, "range: 0 3", COMPARES.into(), "a score of 4 is outside its range"),
        (legacy, "", scores("score.txt"), "custom score"),
        (promised, "", COMPARES.into(), "no score.txt"),
        (NEW, "", scores("score.txt"), "type: scoring"),
        (SCORING, "", scores("score.txt"), "it rejects the output"),
        (
            SCORING,
            "score_aggregation: pass-fail",
            r#"[ "$(cat)" = 0 ] && exit 43; echo 1 > "$3"score_multiplier.txt; exit 42"#.into(),
            "score_multiplier.txt, but the group is pass-fail",
        ),
    ] {
        let files = [
            ("data/secret/testdata.yaml", group),
            ("output_validators/v.sh", &validator),
            ("submissions/wrong_answer/zero.sh", "echo 0"),
        ];
        package(yaml, &GROUPS, &files).assert_trouble("verify", &[words]);
    }
}

#[test]
fn limits_on_code_languages_and_all_output_hold() {
    let large = "head -c 2000000 /dev/zero";
    for (yaml, before, verdict) in [
        ("limits: {code: 1}", ": padding\n".repeat(110), "compile-error"),
        ("limits: {output: 1}", format!("{large} >&2\n"), "output-limit"),
        (
            "limits: {output: 1}\nallow_file_writing: true",
            format!("{large} > file\n"),
            "output-limit",
        ),
    ] {
        let folder = plain(&format!("{NEW}{yaml}"), &[]);
        folder.write("submissions/accepted/right.sh", &format!("{before}{RIGHT}"));
        assert_eq!(field(&folder, "verdict"), (json!({"right.sh": verdict}), 1), "{yaml}");
    }
    assert_says(
        &plain(&format!("{NEW}languages: [cpp, java]"), &[]),
        2,
        &["allows only cpp, java"],
    );
    let legacy = plain("limits: {output: 1}", &[]);
    legacy.write("submissions/accepted/right.sh", &format!("{large} >&2; {RIGHT}"));
    assert_says(&legacy, 0, &["Verified"]);
}

#[test]
fn a_message_counts_only_in_judgemessage_txt() {
    for (target, status) in
        [(">&2", 1), (r#"> "$3"teammessage.txt"#, 1), (r#"> "$3"judgemessage.txt"#, 0)]
    {
        let files = [
            ("output_validator/v.sh", &*format!("echo seen {target}; {COMPARES}")),
            ("submissions/submissions.yaml", "accepted: {message: seen}"),
        ];
        assert_eq!(plain(NEW, &files).json("verify", "").1, status, "{target}");
    }
}

#[test]
fn what_is_ignored_or_not_supported_is_named() {
    let files = [
        ("data/secret/2 (old).in", "2\n"),
        ("data/secret/2 (old).ans", "5\n"),
        ("submissions/accepted/-draft.sh", "echo 0"),
        ("static_validator/v.sh", "exit 43"),
        ("output_visualizer/v.sh", ""),
        ("include/c-plus/a.h", ""),
        ("data/secret/test_group.yaml", "max_score: 5"),
    ];
    let named = [
        "2 (old).in",
        "-draft.sh",
        "static_validator",
        "output_visualizer",
        "include/c-plus",
        "compilation_time",
        "are ignored",
    ];
    assert_says(&plain(&format!("{NEW}limits: {{compilation_time: 5}}"), &files), 0, &named);
}

#[test]
fn a_legacy_group_may_choose_one_output_validator() {
    let files = [
        ("output_validators/fair.sh", COMPARES),
        ("output_validators/harsh.sh", "exit 43"),
        ("data/testdata.yaml", "output_validator_flags: {name: fair}"),
    ];
    assert_says(&plain("validation: custom", &files), 0, &["Verified"]);
}
