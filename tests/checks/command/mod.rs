//! The checks on times and missing results, and on where the output goes.

#[cfg(target_os = "linux")]
mod memory;
mod output;
mod planted;

use crate::support::assert_cases_say;

#[test]
fn a_time_or_a_place_of_zero_does_not_win() {
    assert_cases_say(include_str!("no_result.toml"));
}

#[test]
fn times_on_two_scales_are_refused() {
    assert_cases_say(include_str!("scale.toml"));
}

#[test]
fn a_missing_result_neither_gains_a_place_nor_costs_one_unseen() {
    assert_cases_say(include_str!("absence.toml"));
}

#[test]
fn other_work_is_not_replaced() {
    assert_cases_say(include_str!("overwrite.toml"));
}

#[test]
fn the_page_holds_back_what_the_standings_do() {
    assert_cases_say(include_str!("page.toml"));
}
