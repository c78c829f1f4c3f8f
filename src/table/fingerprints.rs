//! A number for each row, which rows with the same cells share.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::batch::Batch;
use super::cell_reader::CellReader;
use crate::value::{TextVector, Value, hash_of_part};

impl Batch<'_> {
    /// The fingerprints of each row's first `width` cells, without the `skipped` ones of a typed table.
    /// They are comparable within one table. Only the first of each `step` rows has one.
    pub(crate) fn fingerprints(
        &self,
        (width, step): (usize, usize),
        skipped: &[usize],
        reader: &CellReader,
    ) -> Vec<u64> {
        let hasher = FixedState::default();
        if !reader.schema.dialect.is_typed {
            let separator = reader.schema.dialect.separator.tidied().0;
            let lines = TextVector::joined(self.lines(0..width, separator), separator);
            return lines
                .spans
                .chunks(step)
                .map(|some| hasher.hash_one(&lines.bytes[some[0][0]..some[0][1]]))
                .collect();
        }
        let mut prints = vec![0u64; self.len()];
        for column in (0..width).filter(|column| !skipped.contains(column)) {
            if self.holding(column).has_text {
                let hash = |bytes: &[u8], start, end| hash_of_part(&hasher, bytes, start, end);
                // In a sheet's own text, a quote within a cell is doubled.
                let hashes = match self.records_of(column) {
                    Some(_) => self.texts(column).by_span(hash),
                    None => self.by_span(column, hash),
                };
                for (print, hash) in prints.iter_mut().zip(hashes) {
                    *print = print.rotate_left(23).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ hash;
                }
                continue;
            }
            // Such a column has floats in every batch, and they need no digits.
            if reader.has_only_floats(column) {
                let float = |row| match self.cell(row, column) {
                    Value::Typed(_, Some(value)) => value.amount.to_f64(),
                    _ => f64::NAN,
                };
                let floats =
                    self.floats(column).unwrap_or_else(|| (0..self.len()).map(float).collect());
                for (print, &float) in prints.iter_mut().zip(floats.iter()) {
                    let bits = if float.is_nan() { u64::MAX } else { (float + 0.0).to_bits() };
                    *print = hasher.hash_one((*print, bits));
                }
                continue;
            }
            let vector = self.values(column);
            // A batch's denominator is its own, but a quotient of exact floats is always the same.
            let exact =
                |&(top, bottom): &(i64, i64)| top.unsigned_abs().max(bottom as u64) < 1 << 53;
            if let Some(vector) = vector.as_ref().filter(|it| it.states.is_empty())
                && let Some(bottom) =
                    vector.common_denominator().filter(|&it| exact(&(vector.bound, it)))
            {
                for (print, &top) in prints.iter_mut().zip(&vector.numerators) {
                    *print = hasher.hash_one((*print, (top as f64 / bottom as f64).to_bits()));
                }
                continue;
            }
            for (row, print) in prints.iter_mut().enumerate() {
                let held = || match self.cell(row, column) {
                    Value::Typed(_, Some(value)) => value.amount.terms().filter(exact),
                    _ => None,
                };
                let lane = vector.as_ref().and_then(|vector| vector.lane(row).ok()).filter(exact);
                *print = match lane.or_else(held) {
                    Some((top, bottom)) => {
                        hasher.hash_one((*print, (top as f64 / bottom as f64).to_bits()))
                    }
                    None => hasher.hash_one((*print, self.text(row, column))),
                };
            }
        }
        if step == 1 { prints } else { prints.into_iter().step_by(step).collect() }
    }
}
