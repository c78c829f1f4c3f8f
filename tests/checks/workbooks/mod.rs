//! The checks on workbooks, and the files of other programs.

mod formats;
mod hidden;
mod merged;
mod model;
mod sheets;
mod stale;
mod writers;

#[test]
fn cases_hold() {
    crate::support::assert_cases_say(include_str!("cases.toml"));
}
