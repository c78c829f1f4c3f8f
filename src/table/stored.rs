//! A whole table in memory, which can be gone through any number of times.

use std::borrow::Borrow;
use std::sync::Arc;
use std::sync::Mutex;

use super::batch::Batch;
use super::block::{BatchBuffer, Block};
use super::origin::Origin;
use super::part::Part;
use super::sample::{SAMPLE_BYTES, Sample};
use super::typed::TypedColumn;
use crate::base::input::Head;

use super::schema::Schema;
use super::source::Source;
use crate::value::Side;

use crate::base::note::Note;
use crate::base::parallel;
use crate::base::vector::Kernel;
use crate::{Error, Options};

pub(crate) struct Table {
    pub(crate) schema: Schema,
    pub(super) parts: Vec<Part>,
    pub(crate) notes: Vec<Note>,
}

impl Table {
    /// Keeps all rows of the source.
    pub(crate) fn collect(source: impl Source, options: &Options) -> Result<Self, Error> {
        let mut schema = source.schema().clone();
        schema.locale = schema.locale.map(|it| it.copied()).transpose()?.map(Arc::new);
        let (keep, mut parts) = (|batch: &Batch<'_>| Ok(Part::of(batch)), Vec::new());
        let add = |part: Part, start| {
            parts.extend((part.block.len() > 0).then_some(Part { start, ..part }));
            Ok(())
        };
        let notes = source.batches(&schema.with_its_blocks(*options), false, keep, add)?;
        Ok(Self { schema, parts, notes })
    }

    /// Its rows, with those questions about their cells answered anew that `chosen` answers.
    pub(crate) fn rows(&self, chosen: [Option<Side>; 2]) -> StoredRows<'_> {
        let mut schema = self.schema.clone();
        for (own, side) in schema.dialect.chosen.iter_mut().zip(chosen) {
            *own = side.or(*own);
        }
        StoredRows { table: self, schema }
    }

    pub(crate) fn empty(schema: Schema) -> Self {
        Self { schema, parts: Vec::new(), notes: Vec::new() }
    }

    /// Appends rows, which are numbered on from those before.
    pub(crate) fn push(&mut self, mut part: Part) {
        part.start.row =
            self.parts.last().map_or(1, |last| last.start.row + last.block.len() as u64);
        self.parts.extend((part.block.len() > 0).then_some(part));
    }

    /// Appends some `rows` of a part that starts at `start`. They keep their lines, and are numbered anew.
    pub(crate) fn push_rows(&mut self, part: &Part, start: Origin, rows: &[usize]) {
        if !rows.is_empty() {
            let block = Block::gathered(rows, |&row| (&part.block, row));
            let offset = |(row, &own)| Origin { line: part.origin(own).line, row };
            self.push(Part {
                block,
                start,
                offsets: (0..).zip(rows).map(offset).collect(),
                is_paired: false,
            });
        }
    }

    /// The rows with these ids, which are in ascending order, numbered anew.
    pub(crate) fn renumbered(&self, mut ids: &[u32]) -> Self {
        let mut table = Self::empty(self.schema.clone());
        for part in &self.parts {
            let first = part.start.row as usize - 1;
            let own = ids
                .split_off(..ids.partition_point(|&id| (id as usize) < first + part.block.len()));
            let rows =
                Vec::from_iter(own.unwrap_or_default().iter().map(|&id| id as usize - first));
            table.push_rows(part, Origin::default(), &rows);
        }
        table
    }

    /// The table of what `rewrite` makes of each batch.
    pub(crate) fn rewritten(
        &self,
        schema: Schema,
        options: &Options,
        rewrite: impl Fn(&Batch<'_>) -> Result<Part, Error> + Sync,
    ) -> Result<Self, Error> {
        let mut table = Self::empty(schema);
        self.each_batch(options, rewrite, |part| {
            table.push(part);
            Ok(())
        })?;
        Ok(table)
    }

    /// The rows of `other` come `more_lines` later than they did there.
    pub(crate) fn append(&mut self, other: Self, more_lines: u64) {
        let rows = self.schema.columns.as_ref().map_or(0, |own| own.rows());
        if let (Some(own), Some(theirs)) = (&self.schema.columns, &other.schema.columns) {
            let pairs = own.all().iter().zip(theirs.all());
            self.schema.columns =
                Some(Arc::new(pairs.map(|(a, b)| TypedColumn::stacked([a, b])).collect()));
        }
        for mut part in other.parts {
            if let Block::Picks(picks) = &mut part.block {
                picks.shift(rows);
            }
            part.start.line += more_lines;
            self.push(part);
        }
    }

    /// The rows with these ids, which are in ascending order. Each keeps its origin, and the two sides
    /// of a match stay in one batch.
    pub(crate) fn only(&self, ids: &[u32]) -> Self {
        let mut table = Self::empty(self.schema.clone());
        let mut rest = ids;
        while !rest.is_empty() {
            let (mut rows, mut bytes) = (Vec::new(), 0);
            while rows.len() < rest.len().min(2048) && (bytes < 1 << 18 || rows.len() % 2 == 1) {
                let (part, row) = self.find(rest[rows.len()] as usize);
                bytes += part.block.row_bytes(row).max(self.schema.names.len());
                rows.push((part, row));
            }
            rest = &rest[rows.len()..];
            let block = Block::gathered(&rows, |&(part, row)| (&part.block, row));
            let offsets = rows.iter().map(|&(part, row)| part.origin(row)).collect();
            table.parts.push(Part { block, start: Origin::default(), offsets, is_paired: false });
        }
        table
    }

    fn find(&self, id: usize) -> (&Part, usize) {
        let part = &self.parts[self.parts.partition_point(|it| it.start.row <= id as u64 + 1) - 1];
        (part, id + 1 - part.start.row as usize)
    }

    /// The line of the row with this id, in a table that is not made of [some rows](Self::only).
    pub(crate) fn line(&self, id: usize) -> u64 {
        let (part, row) = self.find(id);
        part.origin(row).line
    }

    pub(crate) fn last_line(&self) -> u64 {
        self.parts.last().map_or(0, |last| last.origin(last.block.len() - 1).line)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.parts.iter().map(|part| part.block.bytes()).sum()
    }

    /// How many rows the first blocks have that take `bytes` together.
    pub(crate) fn rows_to_reach(&self, mut bytes: usize) -> usize {
        let is_needed = |part: &&Part| {
            let left = bytes;
            bytes = bytes.saturating_sub(part.block.bytes());
            left > 0
        };
        self.parts.iter().take_while(is_needed).map(|part| part.block.len()).sum()
    }

    pub(crate) fn sample(&self) -> Sample {
        if let Some(columns) = &self.schema.columns {
            return Sample::Typed(columns.clone(), Default::default());
        }
        let mut sample = Vec::new();
        for part in &self.parts {
            if let (Block::Lines(lines), true) = (&part.block, sample.len() < SAMPLE_BYTES) {
                sample.extend_from_slice(&lines.text);
            }
        }
        Sample::Text(Head::Copied(sample))
    }

    /// Gives each batch to `work`, on any thread, and the results to `take` in order.
    pub(crate) fn each_batch<R: Send>(
        &self,
        options: &Options,
        work: impl Fn(&Batch<'_>) -> Result<R, Error> + Sync,
        mut take: impl FnMut(R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.rows([None; 2]).batches(options, false, work, |result, _| take(result)).map(drop)
    }

    /// As [`Self::each_batch`], and frees each batch once it is done with.
    pub(crate) fn into_batches<R: Send>(
        self,
        options: &Options,
        work: impl Fn(&Batch<'_>) -> Result<R, Error> + Sync,
        mut take: impl FnMut(R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.batches(options, false, work, |result, _| take(result)).map(drop)
    }

    pub(crate) fn len(&self) -> usize {
        self.parts.iter().map(|part| part.block.len()).sum()
    }
}

pub(crate) struct StoredRows<'a> {
    table: &'a Table,
    schema: Schema,
}

impl Source for StoredRows<'_> {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn batches<R: Send>(
        self,
        options: &Options,
        _: bool,
        work: impl Fn(&Batch<'_>) -> Result<R, Error> + Sync,
        commit: impl FnMut(R, Origin) -> Result<(), Error>,
    ) -> Result<Vec<Note>, Error> {
        let Table { parts, notes, .. } = self.table;
        let threads = options.threads_for(self.table.bytes() as u64);
        go_through(
            (parts.len(), |at| &parts[at]),
            &self.schema,
            (options.kernel, threads),
            work,
            commit,
        )?;
        Ok(notes.clone())
    }
}

/// Each batch is freed once it is done with, so what is made of the table takes its room.
impl Source for Table {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn batches<R: Send>(
        self,
        options: &Options,
        _: bool,
        work: impl Fn(&Batch<'_>) -> Result<R, Error> + Sync,
        commit: impl FnMut(R, Origin) -> Result<(), Error>,
    ) -> Result<Vec<Note>, Error> {
        let threads = options.threads_for(self.bytes() as u64);
        let parts: Vec<_> = self.parts.into_iter().map(|part| Mutex::new(Some(part))).collect();
        let take = |at: usize| {
            parts[at].lock().ok().and_then(|mut it| it.take()).expect("a part is taken once")
        };
        go_through((parts.len(), take), &self.schema, (options.kernel, threads), work, commit)?;
        Ok(self.notes)
    }
}

/// [`Source::batches`] for `count` parts.
fn go_through<P: Borrow<Part>, R: Send>(
    (count, part): (usize, impl Fn(usize) -> P + Sync),
    schema: &Schema,
    (kernel, threads): (Kernel, usize),
    work: impl Fn(&Batch<'_>) -> Result<R, Error> + Sync,
    mut commit: impl FnMut(R, Origin) -> Result<(), Error>,
) -> Result<(), Error> {
    let work_on = |buffer: &mut BatchBuffer, number: usize| {
        let part = part(number);
        let Part { block, start, offsets, is_paired } = part.borrow();
        let mut batch = buffer.open(block, schema, kernel);
        (batch.start, batch.offsets, batch.is_paired) = (*start, offsets, *is_paired);
        (batch.until_fault(&work), *start)
    };
    parallel::map_in_order(threads, count, work_on, |(outcome, start)| {
        let (result, fault) = outcome?;
        commit(result, start)?;
        fault.map_or(Ok(()), Err)
    })
}
