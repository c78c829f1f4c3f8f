//! Times of one column that are on different scales.

pub(super) mod clusters;
mod columns;
pub(super) mod gaps;
