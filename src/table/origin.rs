//! Where in its source a row came from.

use std::ops::Add;

/// A row's line, and its number among the data rows; or a distance in both.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Origin {
    pub(crate) line: u64,
    pub(crate) row: u64,
}

impl Add for Origin {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (line, row) = (self.line + other.line, self.row + other.row);
        Self { line, row }
    }
}

/// The lines of a batch's rows, counted from its first, for when the batch is gone.
pub(crate) struct RowLines(pub(super) Vec<Origin>, pub(super) bool);

impl RowLines {
    #[inline]
    pub(crate) fn of(&self, row: u32) -> u64 {
        Origin::of_row(row as usize, &self.0, self.1).line
    }
}

impl Origin {
    /// A row's distance from the start of its batch. Without `offsets`, each row has a line, or each pair.
    #[inline]
    pub(crate) fn of_row(row: usize, offsets: &[Self], is_paired: bool) -> Self {
        let plain = Self { line: row as u64 >> u8::from(is_paired), row: row as u64 };
        offsets.get(row).copied().unwrap_or(plain)
    }
}
