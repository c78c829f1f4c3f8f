//! Rules that cannot mean what they say, the checks on units and times, and long or irrational numbers.

mod long_fractions;
mod planted;

use crate::support::assert_cases_say;

#[test]
fn rules_that_cannot_mean_what_they_say() {
    assert_cases_say(include_str!("meaning.toml"));
}

#[test]
fn values_of_groups() {
    assert_cases_say(include_str!("repeats.toml"));
}

#[test]
fn units_and_negative_times() {
    assert_cases_say(include_str!("units.toml"));
}

#[test]
fn values() {
    assert_cases_say(include_str!("values.toml"));
}
