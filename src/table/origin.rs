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

impl Origin {
    /// A row's distance from the start of its batch. Without `offsets`, each row has a line, or each pair.
    #[inline]
    pub(crate) fn of_row(row: usize, offsets: &[Self], is_paired: bool) -> Self {
        let plain = Self { line: row as u64 >> u8::from(is_paired), row: row as u64 };
        offsets.get(row).copied().unwrap_or(plain)
    }
}
