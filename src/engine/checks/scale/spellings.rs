//! Marks of one column that are spelled on different scales.

use crate::Error;
use crate::table::{CellReader, FormatChecks};

pub(super) fn look(_: &FormatChecks, _: &CellReader) -> Result<(), Error> {
    Ok(())
}
