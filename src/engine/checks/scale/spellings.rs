//! Marks of one column that are spelled on different scales.

use crate::Error;
use crate::engine::rules::BoundRules;
use crate::engine::stage::RowStage;
use crate::table::{CellReader, FormatChecks};

pub(super) fn stage(_: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    None
}

pub(super) fn look(_: &FormatChecks, _: &CellReader) -> Result<(), Error> {
    Ok(())
}
