//! Making a typed table. Its rows are at first those of its columns, in their order.

use std::sync::Arc;

use super::batch::Batch;
use super::block::Block;
use super::locale::LocaleSample;
use super::origin::Origin;
use super::part::Part;
use super::schema::{Dialect, Schema};
use super::stored::Table;
use super::typed::{Chunk, Picks, Texts, TypedColumn};
use crate::value::Value;
use crate::{Error, Options};

/// How many rows of typed columns are worked on at a time, unless they are very wide.
pub(crate) const BLOCK_ROWS: usize = 2048;
const BLOCK_CELLS: usize = 1 << 20;

impl Table {
    /// Without `lines`, a row's line is its number, from 1.
    pub(crate) fn of_columns(
        names: Vec<String>,
        columns: Vec<TypedColumn>,
        lines: Option<&[u64]>,
    ) -> Self {
        let schema = Schema {
            names,
            header_line: None,
            dialect: Dialect { counts_rows: lines.is_none(), ..Dialect::PLAIN },
            locale: None,
            columns: None,
            workbook: Default::default(),
        };
        let mut table = Self::of_schema(schema.with_columns(columns), lines);
        table.schema.locale =
            Some(Arc::new(LocaleSample::of(table.sample(), Dialect::PLAIN.separator)));
        table
    }

    /// The same, for a schema that has its columns.
    pub(crate) fn of_schema(schema: Schema, lines: Option<&[u64]>) -> Self {
        let (rows, width) = (schema.columns.as_ref().map_or(0, |it| it.rows()), schema.names.len());
        // An even number keeps the sides of a match together.
        let (step, mut table) =
            (BLOCK_ROWS.min(BLOCK_CELLS / width).max(2) & !1, Self::empty(schema));
        for start in (0..rows).step_by(step) {
            let range = start..rows.min(start + step);
            let own = lines.map_or(&[][..], |lines| &lines[range.clone()]);
            let part =
                Part::on_lines(Block::Picks(Picks::range(range, width)), own.iter().copied());
            let line = if lines.is_some() { 0 } else { start as u64 + 1 };
            table.push(Part { start: Origin { line, row: 0 }, ..part });
        }
        table
    }

    /// Gives a sheet columns of text, so that it can be put together with typed tables.
    pub(crate) fn make_typed(&mut self, options: &Options) -> Result<(), Error> {
        if self.schema.columns.is_some() {
            return Ok(());
        }
        let all = Vec::from_iter(0..self.schema.names.len());
        let columns = self.copied_as_text(&all, options, |_, _, _| None)?;
        self.schema = self.schema.clone().with_columns(columns);
        let mut end = 0;
        for part in &mut self.parts {
            let start = end;
            end += part.block.len();
            part.block = Block::Picks(Picks::range(start..end, all.len()));
        }
        Ok(())
    }

    /// Copies of some columns of text, with what `replace` gives for a row and a column in place of a cell.
    pub(crate) fn copied_as_text(
        &self,
        columns: &[usize],
        options: &Options,
        replace: impl Fn(&Batch<'_>, usize, usize) -> Option<String> + Sync,
    ) -> Result<Vec<TypedColumn>, Error> {
        let copy = |batch: &Batch<'_>, column: usize| {
            let mut texts =
                if batch.records().is_some() { Texts::of_a_sheet() } else { Texts::default() };
            for row in 0..batch.len() {
                match batch.cell(row, column) {
                    Value::Cell(_, text) => {
                        texts.push(replace(batch, row, column).as_deref().unwrap_or(&text))
                    }
                    _ => texts.push_literal(&batch.text(row, column)),
                }
            }
            Chunk::Texts(texts)
        };
        let mut chunks = Vec::from_iter(columns.iter().map(|_| Vec::new()));
        let work =
            |batch: &Batch<'_>| Ok(Vec::from_iter(columns.iter().map(|&at| copy(batch, at))));
        self.each_batch(options, work, |some| {
            chunks.iter_mut().zip(some).for_each(|(all, chunk)| all.push(chunk));
            Ok(())
        })?;
        Ok(chunks.into_iter().map(TypedColumn::new).collect())
    }
}
