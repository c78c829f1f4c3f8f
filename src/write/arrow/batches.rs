//! Standings as Arrow record batches.
//!
//! A typed input's columns are picked from where they lie. Any other column gets the narrowest type that
//! holds all its values: the first page gives a guess, and if a later one needs more, all is done again.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{ArrowError, Field, Schema, SchemaRef};

use super::column_type::ColumnType;
use super::draft::Draft;
use super::picked::Picked;
use crate::base::parallel;
use crate::table::{Cursor, Report};
use crate::write::writer::unique_names;

/// The rows of a batch, which are a row group of Parquet.
const BATCH_ROWS: usize = 1 << 18;

/// From this many rows, there are two batches at least, so that two threads have work.
const SHARED_FROM_ROWS: usize = 1 << 15;

struct Builder<'r> {
    report: &'r dyn Report,
    /// By column, if it can be picked.
    picked: Vec<Option<Picked<'r>>>,
    /// By column, if it cannot.
    types: Vec<ColumnType>,
}

/// The columns of some pages that are not picked, and for the others the rows to pick.
struct Stretch<'r> {
    drafts: Vec<Draft<'r>>,
    rows: Vec<usize>,
    /// By column: the rows, if they are not the standings' own.
    other_rows: Vec<Vec<usize>>,
}

pub(crate) fn record_batches(
    report: &dyn Report,
) -> Result<(SchemaRef, Vec<RecordBatch>), ArrowError> {
    let (pages, threads) = report.pages();
    let picked =
        parallel::map(threads, report.columns(), |column| Picked::of(column, report.reader()));
    let types = vec![ColumnType::Nothing; picked.len()];
    let mut builder =
        Builder { report, picked: picked.into_iter().collect::<Result<_, _>>()?, types };
    builder.widen([builder.stretch(0..pages.min(1)).needs()]);
    let count =
        report.len().div_ceil(BATCH_ROWS).max(1 + usize::from(report.len() >= SHARED_FROM_ROWS));
    let step = pages.div_ceil(count).max(1);
    loop {
        let schema = builder.schema();
        let build = |start: usize| {
            let stretch = builder.stretch(start..pages.min(start + step));
            let needs = stretch.needs();
            ((needs == builder.types).then(|| builder.batch(stretch, &schema)), needs)
        };
        let (batches, needs): (Vec<_>, Vec<_>) =
            parallel::map(threads, (0..pages).step_by(step), build).into_iter().unzip();
        match batches.into_iter().collect::<Option<Result<_, _>>>() {
            Some(batches) => return Ok((schema, batches?)),
            None => builder.widen(needs),
        }
    }
}

impl Stretch<'_> {
    fn needs(&self) -> Vec<ColumnType> {
        self.drafts.iter().map(|draft| draft.needed).collect()
    }
}

impl<'r> Builder<'r> {
    fn widen(&mut self, needs: impl IntoIterator<Item = Vec<ColumnType>>) {
        for needs in needs {
            self.types
                .iter_mut()
                .zip(needs)
                .for_each(|(column_type, needed)| *column_type = column_type.with(needed));
        }
    }

    fn schema(&self) -> SchemaRef {
        let field = |(at, name): (usize, String)| match &self.picked[at] {
            Some(picked) => picked.field().clone().with_name(name).with_nullable(true),
            None => Field::new(
                name,
                self.types[at].or_usual(&self.report.columns()[at]).data_type(),
                true,
            ),
        };
        Arc::new(Schema::new(Vec::from_iter(
            unique_names(self.report).into_iter().enumerate().map(field),
        )))
    }

    fn stretch(&self, pages: Range<usize>) -> Stretch<'r> {
        let (columns, mut cursor) = (self.report.columns(), self.report.cursor());
        let room = (self.report.len() * pages.len()).div_ceil(self.report.pages().0.max(1)) * 9 / 8;
        let draft = |at: usize| {
            Draft::new(
                &columns[at],
                self.report.reader(),
                self.types[at],
                if self.picked[at].is_some() { 0 } else { room },
            )
        };
        let mut stretch = Stretch {
            drafts: (0..columns.len()).map(draft).collect(),
            rows: Vec::new(),
            other_rows: vec![Vec::new(); columns.len()],
        };
        for page in pages {
            cursor.turn_to(page);
            self.add_page(&mut *cursor, &mut stretch);
        }
        stretch
    }

    fn add_page(&self, cursor: &mut dyn Cursor, stretch: &mut Stretch<'r>) {
        let (Stretch { drafts, rows, other_rows }, mut unknown) = (stretch, Vec::new());
        let first = rows.len();
        if let Some(picks) = cursor.picks() {
            rows.extend((0..picks.len()).map(|row| picks.get(row)));
        }
        for (at, (column, draft)) in self.report.columns().iter().zip(drafts.iter_mut()).enumerate()
        {
            let mut add_known = || {
                let changes = cursor.changes(&mut [at].into_iter());
                let values = cursor.known(at, &changes[..changes.len() - 1]);
                values.map(|values| {
                    draft.extend(&values, |at| (changes[at + 1] - changes[at]) as usize)
                })
            };
            let is_done = match self.picked[at] {
                Some(_) => column.input.is_some(),
                None => column.is_known && add_known().is_some(),
            };
            unknown.extend((!is_done).then_some(at));
        }
        if unknown.is_empty() {
            return;
        }
        cursor.read(&mut |page| {
            for &at in &unknown {
                match (&self.picked[at], self.report.columns()[at].input) {
                    (Some(picked), _) => other_rows[at].extend(
                        (0..page.len())
                            .map(|row| picked.row_with(&page.value(at, row), rows[first + row])),
                    ),
                    (None, None) => drafts[at].extend(&page.values(at), |_| 1),
                    (None, _) => {
                        (0..page.len()).for_each(|row| drafts[at].push(&page.value(at, row), 1))
                    }
                }
            }
        });
    }

    fn batch(&self, stretch: Stretch<'_>, schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
        let array = |(at, draft): (usize, Draft<'_>)| -> Result<ArrayRef, ArrowError> {
            match (&self.picked[at], self.report.columns()[at].input) {
                (Some(picked), Some(_)) => picked.pick(&stretch.rows),
                (Some(picked), None) => picked.pick(&stretch.other_rows[at]),
                (None, _) => draft.finish(),
            }
        };
        let arrays = stretch.drafts.into_iter().enumerate().map(array).collect::<Result<_, _>>()?;
        RecordBatch::try_new(schema.clone(), arrays)
    }
}
