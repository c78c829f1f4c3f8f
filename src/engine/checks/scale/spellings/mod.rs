//! Marks of one column that are spelled on different scales.

mod guesses;
mod marks;
mod maxima;

use crate::Error;
use crate::engine::binding::rules::BoundRules;
use crate::engine::scan::stage::RowStage;
use crate::table::{CellReader, FormatChecks};

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    Some(Box::new(marks::Marks::new(rules)))
}

pub(super) fn look(formats: &FormatChecks, reader: &CellReader) -> Result<(), Error> {
    guesses::check_workbook_texts(formats, reader)?;
    formats.guesses().iter().try_for_each(|guess| guesses::check(guess, formats, reader))
}
