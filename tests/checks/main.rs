//! What `tiebreak rank` does with a sheet or a rule that is not what it seems.

mod cells;
mod command;
mod formulas;
mod rows;
#[path = "../support/mod.rs"]
mod support;
mod workbooks;
