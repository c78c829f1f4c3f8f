//! What the engine ranks: a sheet as it is read, or a table in memory.

use super::batch::Batch;
use super::origin::Origin;
use super::part::Waiting;
use super::schema::Schema;
use super::stored::Table;
use crate::base::note::Note;
use crate::{Error, Options};

pub(crate) trait Source: Sized {
    fn schema(&self) -> &Schema;

    /// Gives each batch to `work`, on any thread, and the results to `commit` in order, with where
    /// the batch starts. Returns the notes on what was read.
    ///
    /// `work` may be given a batch twice. It can rely on [`Batch::start`] only for its errors, unless
    /// `in_turn` is set.
    fn batches<R: Send>(
        self,
        options: &Options,
        in_turn: bool,
        work: impl Fn(&Batch<'_>) -> Result<R, Error> + Sync,
        commit: impl FnMut(R, Origin) -> Result<(), Error>,
    ) -> Result<Vec<Note>, Error>;

    /// The table, if all rows are in one already.
    fn table(&self) -> Option<&Table>;

    /// Keeps all rows.
    fn into_table(self, options: &Options) -> Result<Table, Error> {
        if let Some(table) = self.table() {
            return Ok(table.clone());
        }
        let (schema, mut batches) = (self.schema().clone(), Vec::new());
        let keep = |batch, start| {
            batches.push((batch, start));
            Ok(())
        };
        let options = schema.with_its_blocks(*options).for_keeping();
        let notes = self.batches(&options, false, |batch| Ok(Waiting::of(batch)), keep)?;
        let mut table = Table::of_sheet(schema, batches);
        table.notes = notes;
        Ok(table)
    }
}

impl Source for &Table {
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
        self.each_batch_from(options, work, commit).map(|()| self.notes.clone())
    }

    fn table(&self) -> Option<&Table> {
        Some(self)
    }
}
