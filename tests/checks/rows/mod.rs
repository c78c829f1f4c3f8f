//! The checks on rows, names and files.

mod planted;

use crate::support::{Ran, assert_cases_say, tiebreak};

#[test]
fn a_status_gives_no_place() {
    assert_cases_say(include_str!("statuses.toml"));
}

#[test]
fn a_summary_is_no_competitor() {
    assert_cases_say(include_str!("summaries.toml"));
}

#[test]
fn one_name_is_one_competitor() {
    assert_cases_say(include_str!("names.toml"));
}

#[test]
fn rows_and_files_count_once_and_in_their_own_columns() {
    assert_cases_say(include_str!("layout.toml"));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_given_again_by_a_link_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("a.csv"), "n,p\na,1\n").unwrap();
    std::fs::hard_link(path("a.csv"), path("hard.csv")).unwrap();
    std::os::unix::fs::symlink("a.csv", path("soft.csv")).unwrap();
    for link in ["hard.csv", "soft.csv"] {
        let mut command = tiebreak(["rank", "a.csv", link, "--each", "n", "--by", "sum(p)"]);
        let ran = Ran::from(command.current_dir(&folder).output().unwrap());
        assert!(ran.status == Some(1) && ran.stderr.contains("the same as a.csv"), "{ran:?}");
    }
}

#[test]
fn the_help_and_the_manual_list_every_check() {
    let help = Ran::from(tiebreak(["rank", "--help"]).output().unwrap()).stdout;
    for check in tiebreak::rank::checks() {
        let (name, row) =
            (check.name(), format!("| [`{0}`](#{0}) | {1} |", check.name(), check.help()));
        assert!(help.contains(&format!("\n  {name} ")), "{name}");
        assert!(include_str!("../../../docs/checks.md").contains(&row), "{row}");
    }
}
