//! The checks on how cells are spelled, and typed values.

mod planted;
mod typed;

use crate::support::assert_cases_say;

#[test]
fn noise_is_removed() {
    assert_cases_say(include_str!("noise.toml"));
}

#[test]
fn time_zones_are_worked_out_or_refused() {
    assert_cases_say(include_str!("time_zone.toml"));
}

#[test]
fn marks_on_different_scales_are_refused() {
    assert_cases_say(include_str!("scale.toml"));
}

#[test]
fn cells_are_read_and_written_as_they_are_meant() {
    assert_cases_say(include_str!("corrections.toml"));
}
