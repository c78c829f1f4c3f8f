//! One typed column: its chunks, and which of their cells each row has.

use std::ops::Range;
use std::sync::Arc;

use super::chunk::Chunk;
use crate::value::{RationalVector, Value};

/// The position of a cell that is empty since there is none, as in a row without a partner.
pub(crate) const NO_ROW: usize = usize::MAX;

#[derive(Clone)]
pub(crate) struct TypedColumn {
    chunks: Vec<Arc<Chunk>>,
    /// Where each chunk starts, and where the last ends.
    starts: Vec<usize>,
    /// For each `2^step_bits` cells, the chunk that has the first. No step is longer than a mean chunk.
    steps: Vec<usize>,
    step_bits: u32,
    /// Each row's cell, unless that is its own number.
    cells: Option<Arc<[usize]>>,
}

impl TypedColumn {
    pub(crate) fn new(chunks: impl IntoIterator<Item = impl Into<Arc<Chunk>>>) -> Self {
        let chunks: Vec<Arc<Chunk>> = chunks.into_iter().map(Into::into).collect();
        let mut starts = vec![0];
        chunks.iter().for_each(|chunk| starts.push(starts[starts.len() - 1] + chunk.len()));
        let count = starts[chunks.len()];
        let step_bits = (count / chunks.len().max(1) / 8).max(1).ilog2();
        let chunk_of = |cell| starts.partition_point(|&start| start <= cell) - 1;
        let steps = (0..count).step_by(1 << step_bits).map(chunk_of).collect();
        Self { chunks, starts, steps, step_bits, cells: None }
    }

    pub(crate) fn empty(rows: usize) -> Self {
        Self::new([Chunk::Empty(rows)])
    }

    /// The rows of each, one after another.
    pub(crate) fn stacked(columns: [&Self; 2]) -> Self {
        let ([first, second], chunks) = (columns, columns.iter().flat_map(|it| &it.chunks));
        let later = |row| second.cell_of(row).saturating_add(first.cell_count());
        let cells = (first.cells.is_some() || second.cells.is_some()).then(|| {
            (0..first.len()).map(|row| first.cell_of(row)).chain((0..second.len()).map(later))
        });
        Self { cells: cells.map(Iterator::collect), ..Self::new(chunks.cloned()) }
    }

    /// The column of these rows, among which [`NO_ROW`] may be.
    pub(crate) fn picked(&self, rows: &Arc<[usize]>) -> Self {
        let through = |_| rows.iter().map(|&row| self.cell_of(row)).collect();
        let cells = self.cells.as_ref().map_or_else(|| rows.clone(), through);
        Self { cells: Some(cells), ..self.clone() }
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.as_ref().map_or(self.cell_count(), |cells| cells.len())
    }

    fn cell_count(&self) -> usize {
        self.starts[self.chunks.len()]
    }

    /// The place of a row's cell among those of all chunks, or [`NO_ROW`].
    #[inline]
    pub(crate) fn cell_of(&self, row: usize) -> usize {
        self.cells.as_ref().map_or(row, |cells| cells.get(row).copied().unwrap_or(NO_ROW))
    }

    /// The number of a row's chunk, and its place there.
    #[inline]
    pub(crate) fn find(&self, row: usize) -> Option<(usize, usize)> {
        let cell = Some(self.cell_of(row)).filter(|&cell| cell != NO_ROW)?;
        let mut chunk = self.steps[cell >> self.step_bits];
        while self.starts[chunk + 1] <= cell {
            chunk += 1;
        }
        Some((chunk, cell - self.starts[chunk]))
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.chunks.iter().map(|chunk| &**chunk)
    }

    /// `column` is the number that the value is to carry.
    #[inline]
    pub(crate) fn cell(&self, row: usize, column: usize) -> Value<'_> {
        let cell = |(chunk, row): (usize, usize)| self.chunks[chunk].cell(row, column);
        self.find(row).map_or(Value::Typed(column, None), cell)
    }

    /// The text of a cell that is held as text, and else nothing.
    #[inline]
    pub(crate) fn text(&self, row: usize) -> &str {
        self.find(row).map_or("", |(chunk, row)| self.chunks[chunk].text(row))
    }

    /// Whether any cell is held as text.
    pub(crate) fn holds_text(&self) -> bool {
        self.chunks().any(Chunk::holds_text)
    }

    /// Whether some of its text is known to be meant as text, whatever it looks like.
    pub(crate) fn has_strings(&self) -> bool {
        let is_of_a_sheet = |chunk: &Chunk| matches!(chunk, Chunk::Texts(it) if it.is_of_a_sheet);
        self.chunks().any(|chunk| chunk.holds_text() && !is_of_a_sheet(chunk))
    }

    pub(crate) fn has_dates(&self) -> bool {
        self.chunks().any(Chunk::has_dates)
    }

    pub(crate) fn has_infinity(&self) -> bool {
        self.chunks().any(Chunk::has_infinity)
    }

    /// The time zone of its type, unless stacked inputs have different ones.
    pub(super) fn zone(&self) -> Option<&str> {
        let mut zones = self.chunks().filter_map(Chunk::zone);
        let first = zones.next()?;
        zones.all(|zone| zone == first).then_some(first)
    }

    /// As [`Chunk::vector`], for rows that lie side by side in one chunk.
    pub(crate) fn vector(&self, rows: Range<usize>) -> Option<RationalVector> {
        let (chunk, start) =
            (self.cells.is_none() && !rows.is_empty()).then(|| self.find(rows.start))??;
        (rows.end <= self.starts[chunk + 1])
            .then(|| self.chunks[chunk].vector(start..start + rows.len()))?
    }
}
