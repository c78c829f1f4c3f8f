//! Reading a column of long floats as the floats that they are.
//!
//! A float orders as its shortest decimal does, so a key and most checks need no digits of it.
//! [`read_column`](super::read_column) is the plain twin.

use std::borrow::Cow;

use super::batch::{Batch, Cells};
use super::cell_reader::CellReader;
use super::format_checks::FormatExample;
use crate::value::{Forms, Number, Scalar, has_many_digits, rows_that_may_have_noise};

/// So many cells show whether a batch has short decimals, which are quicker as integers.
const CELLS_TRIED: usize = 16;

/// For a column that [has only floats](CellReader::has_only_floats): the cells without their noise,
/// of which the first is added to `examples`. NaN is an empty cell.
pub(crate) fn read_floats<'a>(
    batch: &Batch<'a>,
    column: usize,
    reader: &CellReader,
    examples: &mut Vec<FormatExample>,
) -> Option<Cow<'a, [f64]>> {
    let mut floats = batch.floats(column)?;
    let mut tried = floats.iter().filter(|float| !float.is_nan()).take(CELLS_TRIED);
    tried.any(|&float| has_many_digits(float)).then_some(())?;
    let suspects = reader.corrections.removes_noise.then(|| rows_that_may_have_noise(&floats));
    let mut first = None;
    for row in suspects.into_iter().flatten() {
        let written = Scalar::number(Number::shortest_decimal(floats[row])?);
        if let Some(short) = reader.without_noise(&written) {
            floats.to_mut()[row] = short.amount.to_f64();
            first = first.or(Some(row));
        }
    }
    examples.extend(first.map(|row| FormatExample {
        column,
        forms: Forms::NOISE,
        line: batch.offset(row).line,
        text: batch.text(row, column).into(),
    }));
    Some(floats)
}

impl<'a> Batch<'a> {
    /// The column's cells, if they are neighbours in an array of 64-bit floats. NaN is an empty cell.
    pub(super) fn floats(&self, column: usize) -> Option<Cow<'a, [f64]>> {
        match self.cells {
            Cells::Passing(_) => None,
            Cells::Kept(columns, picks) => columns.all()[column].floats(picks),
        }
    }
}
