//! `tiebreak rank`, through the binary and through the library.

#[path = "../support/mod.rs"]
mod support;

#[test]
fn the_defining_cases_hold() {
    support::assert_cases_hold(include_str!("contract.toml"));
}
