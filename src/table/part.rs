//! A batch that is kept, with where its rows came from.

use std::sync::Arc;

use super::batch::{Batch, Cells};
use super::columns::Picks;
use super::decoded::Decoded;
use super::origin::Origin;
use super::records::Segment;
use super::schema::Schema;

/// All is as a [`Batch`] has it.
#[derive(Clone, Default)]
pub(crate) struct Part {
    pub(super) picks: Picks,
    pub(super) start: Origin,
    pub(super) offsets: Arc<[Origin]>,
    pub(super) more_rows: u32,
    pub(super) decoded: Option<Arc<Decoded>>,
}

impl Part {
    pub(super) fn origin(&self, row: usize) -> Origin {
        self.start + Origin::of_row(row, &self.offsets, self.more_rows)
    }

    pub(super) fn open<'a>(&'a self, schema: &'a Schema) -> Batch<'a> {
        self.placed(Batch::of_columns(schema.kept_columns(), &self.picks))
    }

    fn placed<'a>(&'a self, mut batch: Batch<'a>) -> Batch<'a> {
        (batch.start, batch.offsets, batch.more_rows) = (self.start, &self.offsets, self.more_rows);
        batch.decoded = self.decoded.as_deref();
        batch
    }
}

/// All rows of a batch that is yet to learn where it starts.
pub(crate) struct Waiting {
    /// A copy of its cells, unless a table has them.
    pub(super) segment: Option<Segment>,
    pub(super) part: Part,
}

impl Waiting {
    pub(crate) fn of(batch: &Batch<'_>) -> Self {
        let segment = if let Cells::Passing(records) = batch.cells {
            Some(Segment::of(&records))
        } else {
            None
        };
        Self { segment, ..Self::without_cells(batch) }
    }

    /// It only tells where the rows were.
    pub(crate) fn without_cells(batch: &Batch<'_>) -> Self {
        let picks = if let Cells::Kept(_, picks) = batch.cells {
            picks.clone()
        } else {
            Picks::Range(0..batch.len())
        };
        let (offsets, more_rows) = (batch.offsets.into(), batch.more_rows);
        Self { segment: None, part: Part { picks, offsets, more_rows, ..Part::default() } }
    }

    /// Some of the rows of a sheet. They keep their lines, and are numbered anew.
    pub(crate) fn only(&self, rows: &[u32]) -> Self {
        let offset = |(row, &own)| Origin { line: self.part.origin(own as usize).line, row };
        let (picks, offsets) = (Picks::Range(0..rows.len()), (0..).zip(rows).map(offset).collect());
        Self {
            segment: self.segment.as_ref().map(|segment| segment.only(rows)),
            part: Part { picks, offsets, ..Part::default() },
        }
    }

    pub(crate) fn open<'a>(&'a mut self, start: Origin, schema: &'a Schema) -> Batch<'a> {
        self.part.start = start;
        match &self.segment {
            Some(segment) => self.part.placed(Batch::of_records(segment.records(), &[])),
            None => self.part.open(schema),
        }
    }
}

/// Where the rows of a table were, for when the rows themselves are not kept.
#[derive(Default)]
pub(crate) struct Origins(Vec<Part>);

impl Origins {
    pub(crate) fn push(&mut self, batch: Waiting, start: Origin) {
        self.0.push(Part { start, ..batch.part });
    }

    /// The line of the row with this id.
    pub(crate) fn line(&self, id: usize) -> u64 {
        origin_among(&self.0, id).line
    }
}

/// That of the row with this id, among parts whose rows are numbered on.
pub(super) fn origin_among(parts: &[Part], id: usize) -> Origin {
    let part = &parts[parts.partition_point(|part| part.start.row <= id as u64 + 1) - 1];
    part.origin(id + 1 - part.start.row as usize)
}
