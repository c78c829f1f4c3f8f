//! The three problems, through the binary and the public library.

mod command;
mod oracle;
#[path = "../support/mod.rs"]
mod support;

#[test]
fn every_case_holds() {
    support::assert_cases_hold(include_str!("cases.toml"));
}
