//! A block of a table that is kept, with where its rows came from.

use super::batch::Batch;
use super::block::{BatchBuffer, Block};
use super::origin::Origin;
use super::schema::Schema;
use crate::Kernel;

/// All but the block is as a [`Batch`] has it.
pub(crate) struct Part {
    pub(super) block: Block,
    pub(super) start: Origin,
    pub(super) offsets: Vec<Origin>,
    pub(super) is_paired: bool,
}

impl Part {
    /// All rows of a batch, which is yet to learn where it starts.
    pub(crate) fn of(batch: &Batch<'_>) -> Self {
        let block = Block::of(batch, &Vec::from_iter(0..batch.len() as u32));
        Self {
            block,
            start: Origin::default(),
            offsets: batch.offsets.to_vec(),
            is_paired: batch.is_paired,
        }
    }

    /// Gives `work` the rows as a batch that starts at `start`.
    pub(crate) fn open<R>(
        &self,
        start: Origin,
        schema: &Schema,
        kernel: Kernel,
        work: impl FnOnce(Batch<'_>) -> R,
    ) -> R {
        let mut buffer = BatchBuffer::default();
        let mut batch = buffer.open(&self.block, schema, kernel);
        (batch.start, batch.offsets, batch.is_paired) = (start, &self.offsets, self.is_paired);
        work(batch)
    }

    /// The block's rows have the lines of the batch's. If they are twice as many,
    /// each two are the sides of one of its rows.
    pub(crate) fn like(block: Block, batch: &Batch<'_>) -> Self {
        let is_doubled = block.len() > batch.len();
        let line = |row: usize| batch.offset(row >> u8::from(is_doubled)).line;
        let count = if batch.offsets.is_empty() { 0 } else { block.len() };
        let start = Origin { line: batch.start.line, row: 0 };
        let is_paired = is_doubled || batch.is_paired;
        Self { start, is_paired, ..Self::on_lines(block, (0..count).map(line)) }
    }

    pub(crate) fn on_lines(block: Block, lines: impl Iterator<Item = u64>) -> Self {
        let offsets = (0..).zip(lines).map(|(row, line)| Origin { line, row }).collect();
        Self { block, start: Origin::default(), offsets, is_paired: false }
    }

    pub(super) fn origin(&self, row: usize) -> Origin {
        self.start + Origin::of_row(row, &self.offsets, self.is_paired)
    }
}

/// Where the rows of a table were, for when the rows themselves are not kept.
#[derive(Default)]
pub(crate) struct Origins(Vec<(Origin, Vec<Origin>)>);

impl Origins {
    pub(crate) fn push(&mut self, part: Part, start: Origin) {
        self.0.push((start, part.offsets));
    }

    /// The line of the row with this id.
    pub(crate) fn line(&self, id: usize) -> u64 {
        let (start, offsets) = &self.0[self.0.partition_point(|it| it.0.row <= id as u64 + 1) - 1];
        start.line + Origin::of_row(id + 1 - start.row as usize, offsets, false).line
    }
}
