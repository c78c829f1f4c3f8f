//! Control characters in commands, file names and programs' output, in every message and report.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Ran, tiebreak};

/// ESC, BEL, CR, the one-character form of ESC [, and the mark that turns text right to left.
const CONTROLS: &str = "\x1b[2J\x07\r\u{9b}\u{202e}";
const ESCAPED: &str = r"\u{1b}[2J\u{7}\r\u{9b}\u{202e}";

/// Runs `arguments` in `folder`, with `CONTROLS` for each `@`.
fn run_in(folder: &Path, arguments: &str, temporary: &str) -> Ran {
    let words = shell_words::split(arguments).unwrap();
    let mut command = tiebreak(words.iter().map(|word| word.replace('@', CONTROLS)));
    command.current_dir(folder).env("TMPDIR", temporary.replace('@', CONTROLS));
    let ran = Ran::from(command.output().unwrap());
    let is_raw =
        |character: char| character != '\n' && character.is_control() || character == '\u{202e}';
    assert!(!ran.stdout.contains(is_raw) && !ran.stderr.contains(is_raw), "{arguments}: {ran:?}");
    ran
}

#[test]
fn users_text_is_escaped_wherever_it_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("good", "1 80 1\na 90\n"), ("bad", "x\n")] {
        fs::write(folder.path().join(format!("{name}{CONTROLS}")), text).unwrap();
    }
    fs::create_dir(folder.path().join(format!("folder{CONTROLS}"))).unwrap();
    let cases = [
        ("check fame good@", 0),
        ("check fame bad@", 1),
        ("gen fame --set a@b=1", 2),
        ("gen fame --suite suite@", 0),
        ("gen fame --suite suite@ --seed 2", 2),
        ("gen fame --suite good@", 2),
        ("stress fame -- ./missing@ x", 2),
        ("stress fame --replay missing@ -- true", 2),
        ("stress fame --replay bad@ -- true", 1),
        ("stress fame --replay good@ --save saved@ -- echo @", 1),
        ("stress fame --shrink-time 0 --save good@ -- true", 2),
        (r#"stress --gen "sh -c 'echo \"@\" >&2; false'" --reference cat -- cat"#, 2),
        ("stress --gen 'echo {seed} @' --reference 'false @' -- cat", 2),
        ("bench --input missing@ cat", 2),
        ("bench --input folder@ cat", 2),
        ("bench fame --input bad@", 1),
        ("bench --input good@ --runs 1 --markdown - true 'true @'", 0),
        (r#"bench --input good@ --runs 1 "sh -c 'echo \"@\" >&2; false'""#, 1),
        ("bench fame --json a@ --markdown a@", 2),
        ("bench fame 'cat @ | cat'", 2),
    ];
    for (arguments, status) in cases {
        let ran = run_in(folder.path(), arguments, ".");
        let shown = (ran.stdout.clone() + &ran.stderr).replace(r"\\", r"\").replace(r"\[", "[");
        assert!(ran.status == Some(status) && shown.contains(ESCAPED), "{arguments}: {ran:?}");
    }
    // A small input needs no temporary folder.
    let ran = run_in(folder.path(), "stress --gen 'seq 99999' -- true", "missing@");
    assert!(ran.status == Some(2) && ran.stderr.contains(ESCAPED), "{ran:?}");
}

#[test]
fn json_escapes_them_and_keeps_the_values() {
    let folder = tempfile::tempdir().unwrap();
    let json = |arguments| {
        serde_json::from_str::<Value>(&run_in(folder.path(), arguments, ".").stdout).unwrap()
    };
    assert_eq!(json("stress fame --shrink-time 0 --json -- printf %s @")["actual"], CONTROLS);
    let bench = json("bench --input /dev/null --runs 1 --json - --label @ true");
    assert_eq!(bench["results"][0]["label"], CONTROLS);
}

#[test]
fn a_file_name_keeps_its_accents_and_wide_spaces() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "cafe\u{301}\u{3000}1");
    fs::write(folder.path().join(name), "1 80 1\na 90\n").unwrap();
    let ran = run_in(folder.path(), &format!("check fame '{name}'"), ".");
    assert_eq!(ran.stdout, format!("{name}: a valid fame input of 1 row\n"));
}
