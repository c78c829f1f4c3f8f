//! What a stage is, and a batch while the row stages work on it.

pub(super) mod checked_rows;
pub(super) mod classifier;
pub(super) mod cutoff;
pub(super) mod scanner;
pub(super) mod stage;
