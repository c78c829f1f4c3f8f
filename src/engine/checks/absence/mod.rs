//! `absence`: a missing result that gains a place, or that costs one at the cutoff.

mod cutoff;
mod many_rows;
mod one_row;
mod sums;

use super::Look;
use super::survey::{Survey, as_stage, over_table};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::ABSENCE;
use one_row::SkippedMarks;
pub(super) use sums::sums_rows;

pub(super) const LOOKS: &[Look] = &[
    Look::Rows(|rules| as_stage(SkippedMarks::new(rules))),
    Look::Gathered(|world| over_table(SkippedMarks::new(world.rules), world)),
    Look::Gathered(many_rows::look),
    Look::Gathered(cutoff::fill_with_zeros),
    Look::Keys(cutoff::stage),
];

/// Whether the check has to go through the rows again once the competitors' values are known.
pub(super) fn needs_table(rules: &BoundRules) -> bool {
    rules.checks(&ABSENCE)
        && (sums_rows(rules) || SkippedMarks::new(rules).is_some_and(|marks| marks.waits()))
}
