//! Running out of memory.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::Ran;

fn with_limit(folder: &Path, mebibytes: u32, args: &str) -> Ran {
    let script = format!("ulimit -v {} && exec \"$0\" {args}", mebibytes << 10);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_tiebreak")]).current_dir(folder);
    Ran::from(shell.output().unwrap())
}

/// Limits are raised until one is enough, so that memory runs out at many points of the run.
#[test]
fn it_is_a_message_and_status_2_and_leaves_the_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let note = "x".repeat(1000);
    let rows = (0..30_000).map(|at| format!("n{at},{},{note}\n", at % 977));
    let sheet = format!("name,mark,text\n{}", String::from_iter(rows));
    fs::write(folder.path().join("in.csv"), sheet).unwrap();
    fs::write(folder.path().join("out.json"), "earlier").unwrap();
    let with_limit = |limit: u32, args: &str| with_limit(folder.path(), limit, args);
    // Below some limit the system cannot even load the program.
    let limits = (16..2048).step_by(12);
    let limits = limits.skip_while(|&limit| with_limit(limit, "--version").status != Some(0));
    for (failures, limit) in limits.enumerate() {
        let ran = with_limit(limit, "rank in.csv --by mark --threads 4 -o out.json");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "{limit} MiB: {ran:?}");
        if ran.status == Some(0) {
            assert!(failures > 0, "{limit} MiB were enough at once");
            return;
        }
        assert!(ran.status == Some(2) && ran.stderr.contains("out of memory"), "{limit}: {ran:?}");
        assert_eq!(fs::read_to_string(folder.path().join("out.json")).unwrap(), "earlier");
    }
    panic!("no limit was enough");
}

/// A problem starts mimalloc only when it outgrows the static region, with its file and stacks mapped.
#[cfg(target_os = "linux")]
#[test]
fn a_problem_ends_in_the_same_way_at_any_limit() {
    let folder = tempfile::tempdir().unwrap();
    let rows = (0..400_000).map(|at| format!("{} {} {}\n", 10_000_000 + at, at % 101, at % 97));
    fs::write(folder.path().join("in.txt"), format!("400000 0 50\n{}", String::from_iter(rows)))
        .unwrap();
    let run = |limit: u32, args: &str| with_limit(folder.path(), limit, args);
    let limits = (16..2048).skip_while(|&limit| run(limit, "--version").status != Some(0));
    for limit in limits.take(60) {
        let ran = run(limit, "virtue in.txt >/dev/null");
        assert!(
            ran.status == Some(0) || ran.status == Some(2) && ran.stderr.contains("memory"),
            "{limit}: {ran:?}"
        );
    }
}
