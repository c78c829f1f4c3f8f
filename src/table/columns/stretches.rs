//! Parts that follow each other, and finding the one that has a row.

use std::ops::Range;

pub(super) struct Stretches<T> {
    pub(super) parts: Vec<T>,
    /// Where each part starts, and where the last ends.
    pub(super) starts: Vec<usize>,
    /// For each `2^step_bits` rows, the part that has the first. No step is longer than a mean part.
    steps: Vec<u32>,
    step_bits: u32,
}

impl<T> Stretches<T> {
    pub(super) fn new(parts: Vec<T>, length: impl Fn(&T) -> usize) -> Self {
        let mut starts = vec![0];
        parts.iter().for_each(|part| starts.push(starts[starts.len() - 1] + length(part)));
        let count = starts[parts.len()];
        let step_bits = (count / parts.len().max(1) / 8).max(1).ilog2();
        let part_of = |row| starts.partition_point(|&start| start <= row) as u32 - 1;
        let steps = (0..count).step_by(1 << step_bits).map(part_of).collect();
        Self { parts, starts, steps, step_bits }
    }

    pub(super) fn rows(&self) -> usize {
        self.starts[self.parts.len()]
    }

    /// The number of a row's part, and its place there.
    #[inline(always)]
    pub(super) fn find(&self, row: usize) -> (usize, usize) {
        let mut part = self.steps[row >> self.step_bits] as usize;
        while self.starts[part + 1] <= row {
            part += 1;
        }
        (part, row - self.starts[part])
    }

    /// The part that has all of these rows, of which there is one at least, and their places there.
    pub(super) fn having(&self, rows: Range<usize>) -> Option<(&T, Range<usize>)> {
        let (part, start) = self.find(rows.start);
        (rows.end <= self.starts[part + 1]).then(|| (&self.parts[part], start..start + rows.len()))
    }
}
