//! Running figures: the accumulators of functions, totals, and counts of rows.

pub(super) mod accumulator;
pub(super) mod collection;
pub(super) mod counters;
mod float_sums;
pub(super) mod sums;
