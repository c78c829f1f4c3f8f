//! A number for each row, which rows with the same cells share.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::batch::Batch;
use super::cell_reader::CellReader;
use super::column_reader::read_column;
use crate::Kernel;
use crate::value::Value;

impl Batch<'_> {
    /// The fingerprints of each row's first `width` cells. They are comparable within one table.
    pub(crate) fn fingerprints(&self, width: usize, reader: &CellReader) -> Vec<u64> {
        let (hasher, mut cells) = (FixedState::default(), Vec::new());
        if let Some(records) = self.records() {
            let of_row = |row| {
                cells.clear();
                records.push_cells(&mut cells, row, 0..width);
                hasher.hash_one(&cells[..])
            };
            return (0..self.len()).map(of_row).collect();
        }
        let mut prints = vec![0; self.len()];
        for column in 0..width {
            let holds_values =
                reader.schema.columns.as_ref().is_some_and(|all| !all.holds_text(column));
            let vector = holds_values
                .then(|| read_column(self, column, reader, Kernel::best(), &mut Vec::new()))
                .flatten();
            for (row, print) in prints.iter_mut().enumerate() {
                // A batch's denominator is its own, but a quotient of exact floats is always the same.
                let exact =
                    |&(top, bottom): &(i64, i64)| top.unsigned_abs().max(bottom as u64) < 1 << 53;
                let terms =
                    match vector.as_ref().and_then(|vector| vector.lane(row).ok()).filter(exact) {
                        None if holds_values => match self.cell(row, column) {
                            Value::Typed(_, Some(value)) => value.amount.terms().filter(exact),
                            _ => None,
                        },
                        terms => terms,
                    };
                *print = match terms {
                    Some((top, bottom)) => {
                        hasher.hash_one((*print, (top as f64 / bottom as f64).to_bits()))
                    }
                    None => hasher.hash_one((*print, self.text(row, column))),
                };
            }
        }
        prints
    }
}
