//! What the three formats of workbooks have in common.

use calamine::Sheet;

use super::choice::Choice;
use super::records::Records;
use super::state::SheetState;
use crate::Error;
use crate::value::Side;

/// A workbook of one format, which has been opened and checked.
pub(super) trait Book {
    fn sheets(&self) -> &[Sheet];

    /// Each sheet is asked for at most once. `decimal` is the mark that the options give its text cells.
    fn read(
        &mut self,
        choice: &Choice,
        decimal: Option<Side>,
    ) -> Result<(Records, SheetState), Error>;
}
