//! Workbooks in, and Markdown, pages and workbooks out, through the real binary.
//! scripts/make_workbooks.py makes the files in workbooks/.

#[path = "../support/mod.rs"]
mod support;

mod built;
mod cells;
mod discards;
mod held_back;
mod labels;
mod lookalikes;
mod merges;
mod page;
mod reading;
mod refusals;
mod tie_notes;
mod uncalculated;
mod writing;

use support::{Ran, run};

fn workbook(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/publish/workbooks");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

fn rank(name: &str, options: &str) -> Ran {
    run(&format!("rank tests/publish/workbooks/{name} {options}"), "")
}

#[track_caller]
fn assert_says(ran: &Ran, words: &[&str]) {
    assert!(words.iter().all(|words| ran.stderr.contains(words)), "{ran:?}");
}

#[track_caller]
fn assert_refused(ran: &Ran, words: &[&str]) {
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""), "{ran:?}");
    assert_says(ran, words);
}
