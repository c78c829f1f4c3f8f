//! Ranking: rules are bound to a table's columns, and run as a plan of stages.
//!
//! [`plan`] lists the stages and runs them. Each is a file in [`stages`]. Rules that need more than one
//! row at a time go through [`whole`] first.

mod aggregate;
mod binding;
mod blame;
mod checks;
mod combine;
mod explain;
mod gather;
mod group;
mod many_rows;
mod needed_columns;
mod order;
mod pass;
mod plan;
mod scan;
mod stages;
mod standings;
mod whole;

pub use checks::Check;
pub(crate) use checks::table::OVERWRITE;
pub(crate) use checks::{all as all_checks, overwrite};
pub(crate) use needed_columns::needed_columns;
pub(crate) use standings::report::Ranked;
pub(crate) use whole::{fit, run, run_tables};

pub use binding::settings::{AtCutoff, TieStyle};
pub(crate) use binding::settings::{Label, RankOptions};
