//! A selection of a table's rows, by their positions.

use std::borrow::Cow;
use std::ops::Range;

/// The position of a cell that is empty since there is none, as in a row without a partner.
pub(crate) const NO_ROW: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) enum Picks {
    Range(Range<usize>),
    Listed(Vec<u32>),
}

impl Default for Picks {
    fn default() -> Self {
        Self::Range(0..0)
    }
}

impl Picks {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::Listed(listed) => listed.len(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> usize {
        match self {
            Self::Range(range) => range.start + row,
            Self::Listed(listed) => listed[row] as usize,
        }
    }

    pub(crate) fn listed(&self) -> Cow<'_, [u32]> {
        match self {
            Self::Range(range) => (range.start as u32..range.end as u32).collect(),
            Self::Listed(listed) => listed.into(),
        }
    }

    /// The rows' items in a list that has one for each row of the table.
    pub(crate) fn of<'l, T: Copy>(&self, by_row: &'l [T]) -> Cow<'l, [T]> {
        match self {
            Self::Range(range) => by_row[range.clone()].into(),
            Self::Listed(listed) => listed.iter().map(|&row| by_row[row as usize]).collect(),
        }
    }

    /// Some of the rows, in ascending order.
    pub(crate) fn only(&self, rows: &[u32]) -> Self {
        if rows.len() == self.len() {
            return self.clone();
        }
        Self::Listed(rows.iter().map(|&row| self.get(row as usize) as u32).collect())
    }
}
