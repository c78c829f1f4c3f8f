//! Rows held as their own text.

use std::ops::Range;

use crate::base::order::{Narrow, populate};
use crate::base::vector::prefetch;

/// A line of CSV for each of some rows.
pub(crate) struct Lines {
    pub(super) text: Vec<u8>,
    pub(super) count: usize,
    /// Whether lines may lack the empty cells at their ends.
    pub(super) are_cut: bool,
    /// The mean length of a line, times 256.
    pace: usize,
    /// How far each line starts from where that pace would have it. These are small, and so more of
    /// them stay in cache while rows are fetched from all over.
    drifts: Narrow,
}

impl Lines {
    pub(super) fn new(text: &[u8], ends: &[u32]) -> Self {
        let pace = (text.len() << 8) / ends.len().max(1);
        let mut drifts = vec![0; ends.len() + 1];
        for (row, (drift, &end)) in drifts[1..].iter_mut().zip(ends).enumerate() {
            *drift = i64::from(end) - (((row + 1) * pace) >> 8) as i64;
        }
        let mut own = Vec::with_capacity(text.len());
        populate(own.spare_capacity_mut());
        own.extend_from_slice(text);
        Self { text: own, count: ends.len(), are_cut: false, pace, drifts: Narrow::new(&drifts) }
    }

    /// Hints that [`Self::span`] will be asked for soon.
    #[inline]
    fn prefetch(&self, row: usize) {
        self.drifts.prefetch(row);
    }

    /// Where a row's line lies in `text`.
    #[inline]
    pub(super) fn span(&self, row: usize) -> Range<usize> {
        let start =
            |row: usize| ((row * self.pace) >> 8).wrapping_add(self.drifts.get(row) as usize);
        start(row)..start(row + 1)
    }
}

/// One row's line, with its line feed, as a part of a longer text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// How many lines are fetched at a time.
const FETCHED_LINES: usize = 64;

/// Hands `take` some of the rows at a time, with their lines. The lines are far apart in memory, so
/// they are looked up, and then fetched, well before they are used.
#[inline]
pub(crate) fn fetch_lines<'a, T>(
    rows: &[T],
    find: impl Fn(&T) -> (&'a Lines, usize),
    mut take: impl FnMut(&[T], &[Line<'a>]),
) {
    let mut fetched = [Line::default(); FETCHED_LINES];
    for rows in rows.chunks(FETCHED_LINES) {
        rows.iter().map(&find).for_each(|(lines, row)| lines.prefetch(row));
        for (line, (lines, row)) in fetched.iter_mut().zip(rows.iter().map(&find)) {
            let (text, Range { start, end }) = (&lines.text[..], lines.span(row));
            prefetch(&text[start]);
            prefetch(&text[end - 1]);
            *line = Line { text, start, end };
        }
        take(rows, &fetched[..rows.len()]);
    }
}
