//! Reading a batch's cells as values, whatever way it is stored.

use crate::engine::scanner::BatchScanner;
use crate::value::{Scalar, Value};

/// The number, duration or date that a formula would read in a cell, if there is one.
pub(super) fn value_at(
    scanner: &mut BatchScanner<'_>,
    row: usize,
    column: usize,
) -> Option<Scalar> {
    let vector = scanner.values.columns.column(column);
    if let Some(reading) = vector.and_then(|vector| vector.reading(row)) {
        return reading.ok();
    }
    let reader = &scanner.rules.reader;
    match scanner.batch.cell(row, column) {
        Value::Typed(_, cell) => reader.read_typed(column, cell).ok(),
        Value::Cell(_, text) => match reader.read(Some(column), &text) {
            Ok(reading) => reading.ok(),
            Err(_) => reader.read_loosely(Some(column), &text, &[])?.ok(),
        },
        _ => None,
    }
}
