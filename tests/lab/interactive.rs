//! Interactors, and those and checkers that misbehave.

use std::process::{Command, Stdio};

use crate::folder::Folder;
use crate::programs::{TIEBREAK, signal};

/// Says the input's number, and wants it back doubled.
const KATTIS: &str = r#"n=$(cat "$1"); echo "$n"; read -r reply
[ "$reply" = $((2 * n)) ] || { echo "got '$reply'" > "$3"judgemessage.txt; exit 43; }
read -r more && exit 43; exit 42"#;
const DOUBLES: &str = "read -r n; echo $((2 * n))";

fn folder(interactor: &str, solution: &str) -> Folder {
    let noting = |text: &str| format!("echo $$ >> ids\n{text}\n");
    Folder::with(&[
        ("1.in", "21\n"),
        ("talk.sh", &noting(interactor)),
        ("solve.sh", &noting(solution)),
    ])
}

fn assert_none_is_left(folder: &Folder) {
    let ids = folder.read("ids");
    assert!(!ids.is_empty() && !ids.lines().any(|id| signal("0", id)), "{ids}");
}

const TALK: &str = "--kattis --interactor talk.sh --time-limit 0.5 -- solve.sh";

#[test]
fn the_side_that_fails_first_decides() {
    let verdicts = [
        (DOUBLES, "accepted"),
        ("read -r n; echo 1", "wrong-answer"),
        ("true", "wrong-answer"),
        ("read -r n; echo 42; echo 42", "wrong-answer"),
        ("echo 1; while :; do :; done", "wrong-answer"),
        ("echo 1; cat > /dev/null; exit 3", "wrong-answer"),
        ("exit 3", "runtime-error"),
        ("exec >&-; sleep 0.1; exit 3", "runtime-error"),
        ("read -r n; echo 42; exit 3", "runtime-error"),
        ("read -r n; echo 42; while :; do :; done", "time-limit"),
        ("read -r n; read -r more", "time-limit"),
        ("exec sleep 600", "time-limit"),
    ];
    for (solution, verdict) in verdicts {
        let folder = folder(KATTIS, solution);
        assert_eq!(folder.verdict(TALK), verdict, "{solution}");
        assert_none_is_left(&folder);
    }
}

#[test]
fn the_report_shows_the_conversation() {
    let ran = folder(KATTIS, "read -r n; echo 41").run(&format!("test {TALK}"));
    assert!(
        ran.stdout.contains("the interactor says: got '41'")
            && ran.stdout.contains("  < 21\n  > 41\n"),
        "{ran:?}"
    );
    let ran = folder(KATTIS, "read -r n; read -r more").run(&format!("test {TALK}"));
    assert!(
        !cfg!(target_os = "linux")
            || ran.stdout.contains("both waiting") && ran.stdout.contains("Flush"),
        "{ran:?}"
    );
}

#[test]
fn a_testlib_interactor_leaves_an_output_for_the_checker() {
    let folder = folder(r#"cat "$1"; read -r reply; echo "$reply" > "$2""#, DOUBLES);
    for (answer, verdict) in [("42\n", "accepted"), ("43\n", "wrong-answer")] {
        folder.write("1.ans", answer);
        assert_eq!(
            folder.verdict(r#"--interactor talk.sh --checker "sh -c 'cmp $1 $2'" -- solve.sh"#),
            verdict
        );
    }
    let stress = "stress --gen 'echo {seed}' --cases 4 --interactor talk.sh";
    folder.assert_trouble(&format!("{stress} -- solve.sh"), &["add --checker"]);
    let ran = folder.run(&format!("{stress} --checker \"sh -c 'grep -q . $1'\" -- solve.sh"));
    assert!(ran.stdout.starts_with("Accepted on 4 inputs"), "{ran:?}");
    assert_eq!(
        folder.run("bench --input 1.in --runs 2 --interactor talk.sh solve.sh").status,
        Some(0)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_interactor_takes_none_of_the_solutions_time() {
    for wait in ["sleep 1.5", "timeout 1.5 sh -c 'while :; do :; done'"] {
        assert_eq!(
            folder(&format!("{wait}\n{KATTIS}"), DOUBLES).verdict(TALK),
            "accepted",
            "{wait}"
        );
    }
}

#[test]
fn much_may_be_said_before_anything_is_read() {
    let folder = folder("seq 200000; exec >&-; [ $(wc -l) = 200000 ] && exit 42; exit 43", "cat");
    assert_eq!(folder.verdict(TALK), "accepted");
}

#[test]
fn a_broken_interactor_or_checker_gives_no_verdict_and_no_hang() {
    let broken = [
        (TALK, "kill -SEGV $$", "read -r n || exit 1", "SIGSEGV"),
        (TALK, "echo 21; read -r reply; exit 0", DOUBLES, "status 0"),
        (TALK, "exec sleep 600", DOUBLES, "did not end"),
        (TALK, "exec sleep 600", "seq 100000", "did not end"),
        (TALK, "echo 21; while :; do :; done", DOUBLES, "the interactor"),
        (TALK, "exec yes 21", DOUBLES, "the interactor"),
        (
            "--kattis --checker talk.sh --time-limit 0.5 -- solve.sh",
            "exec sleep 600",
            "seq 100000",
            "more than 5 s",
        ),
    ];
    std::thread::scope(|scope| {
        for (options, judge, solution, words) in broken {
            scope.spawn(move || {
                let folder = folder(judge, solution);
                folder.assert_trouble(
                    &format!("test {options}"),
                    &["`talk.sh` failed on test 1", words],
                );
                assert_none_is_left(&folder);
            });
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn an_ignored_or_blocked_sigchld_loses_no_status() {
    for setting in ["--ignore-signal=CHLD", "--block-signal=CHLD"] {
        for (solution, status) in [(DOUBLES, 0), ("exit 3", 1)] {
            let (folder, mut env) = (folder(KATTIS, solution), Command::new("env"));
            folder.settle(env.args([setting, TIEBREAK, "test"]).args(TALK.split(' ')));
            assert_eq!(env.output().unwrap().status.code(), Some(status), "{setting}");
        }
    }
}

#[test]
fn time_spent_suspended_does_not_count() {
    // It suspends `tiebreak` on its first run, and fills the pipe meanwhile.
    let solution = "[ -e once ] || { touch once; kill -STOP $1; }; seq 100000";
    let folder = folder("", solution);
    folder.write("1.ans", &(1..=100_000).map(|it| format!("{it}\n")).collect::<String>());
    let mut shell = Command::new("sh");
    folder.settle(shell.args(["-c", r#"exec "$0" test --time-limit 1 -- solve.sh $$"#, TIEBREAK]));
    let mut child = shell.stdout(Stdio::null()).spawn().unwrap();

    while !folder.path("once").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert!(signal("CONT", &child.id().to_string()));
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn an_interrupt_leaves_no_process_and_no_file() {
    let folder = folder("exec sleep 600", "exec sleep 600");
    let mut child =
        folder.command("test --interactor talk.sh --time-limit 600 -- solve.sh").spawn().unwrap();
    while folder.read("ids").lines().count() < 2 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(signal("TERM", &child.id().to_string()));
    assert_eq!((child.wait().unwrap().code(), folder.litter()), (None, Vec::new()));
    assert_none_is_left(&folder);
}
