//! Ranking: rules are bound to a table's columns, and run as a plan of stages.
//!
//! [`plan`] lists the stages and runs them. Each is a file in [`stages`]. Rules that need more than one
//! row at a time go through [`whole`] first.

mod accumulator;
mod applied;
mod assemble;
mod blame;
mod checked_rows;
mod checks;
mod classifier;
mod codes;
mod collector;
mod competitors;
mod counters;
mod cutoff;
mod details;
mod disclosure;
mod explanation;
mod float_codes;
mod gather;
mod key_encoding;
mod keys;
mod known_values;
mod many_rows;
mod neighbours;
mod numbering;
mod output;
mod plan;
mod ranking;
mod report;
mod row_keys;
mod rules;
mod runs;
mod scan;
mod scanner;
mod settings;
mod sort;
mod sorted_rows;
mod stage;
mod stages;
mod store;
mod sums;
mod text_codes;
mod whole;
mod word_values;

pub use checks::Check;
pub(crate) use checks::table::OVERWRITE;
pub(crate) use checks::{all as all_checks, overwrite};
pub(crate) use report::Ranked;
pub(crate) use whole::{fit, run, run_tables};

pub(crate) use settings::RankOptions;
pub use settings::{AtCutoff, TieStyle};
