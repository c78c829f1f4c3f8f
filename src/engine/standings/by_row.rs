//! The standings as they bear on each row of a kept table, in the table's own order.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::ranking::{RankedPage, Ranking};
use crate::Error;
use crate::base::parallel;
use crate::engine::binding::output::Content;
use crate::engine::order::sorted_rows::{RankedRow, Selection};
use crate::formula::{Evaluator, Target};
use crate::table::{Batch, Block, NO_ROW, Table};
use crate::value::Values;

/// So many rows of the order are gone through as one task.
const ROWS_A_TASK: usize = 8192;

#[cfg_attr(not(feature = "arrow"), allow(dead_code))]
impl Ranking {
    /// Twice the rank of each row of the input, or 0 if it has none or is not listed.
    pub(crate) fn double_ranks_by_row(&self) -> Vec<u32> {
        self.by_row(Selection::Listed, 0, |row| {
            self.sorted.place(row, self.rules.ties, &[]).map_or(0, |place| place.double_rank as u32)
        })
    }

    /// The position in the order of each of them or of its competitor, or [`NO_ROW`] if it was left out.
    pub(crate) fn positions_by_row(&self) -> Vec<u32> {
        self.by_row(Selection::All, NO_ROW, |row| row.position)
    }

    /// What `figure` gives for each row or for its competitor, and `none` for one that is not selected.
    fn by_row(
        &self,
        selection: Selection,
        none: u32,
        figure: impl Fn(&RankedRow) -> u32 + Sync,
    ) -> Vec<u32> {
        let all = self.rules.reader.schema.columns.as_ref().map_or(0, |columns| columns.rows());
        let (figures, count) =
            (Vec::from_iter((0..all).map(|_| AtomicU32::new(none))), self.sorted.len(selection));
        let threads = self.options.threads_for(8 * count as u64);
        parallel::map(threads, (0..count).step_by(ROWS_A_TASK), |start| {
            let mut some = Vec::with_capacity(ROWS_A_TASK);
            self.sorted.select(selection, start..count.min(start + ROWS_A_TASK), &mut some);
            for ranked in &some {
                let (Block::Picks(picks), row) = self.store.cells(ranked.id) else {
                    unreachable!("the table is kept")
                };
                figures[picks.get(row)].store(figure(ranked), Relaxed);
            }
        });
        let mut figures = Vec::from_iter(figures.into_iter().map(AtomicU32::into_inner));
        if let Some(first_rows) = &self.details.first_row_by_row {
            let of_first = |&first: &u32| figures.get(first as usize).copied().unwrap_or(none);
            figures = first_rows.iter().map(of_first).collect();
        }
        figures.truncate(self.rules.gathered.first_added.unwrap_or(all));
        figures
    }

    /// A derived column's value in each row, given their [positions](Self::positions_by_row).
    pub(crate) fn values_by_row(&self, at: usize, positions: &[u32]) -> Result<Values, Error> {
        let (rules, mut all) = (&*self.rules, Values::default());
        let append = |some| {
            all.append(some);
            Ok::<_, Error>(())
        };
        if rules.program.is_of_the_ranked(&rules.program.derived[at]) {
            let content = Content::Column(Target::Derived(at));
            let of_page = |page: &mut RankedPage<'_>| Ok(page.values(content));
            self.each_page(Selection::All, of_page, append)?;
            return Ok(all.picked(positions));
        }
        // With `--each`, it is a value of the rows themselves.
        let counts = |id: usize| positions.get(id).is_some_and(|&position| position != NO_ROW);
        let of_batch = |batch: &Batch<'_>| {
            let mut rows = batch.all_rows();
            rows.retain(|&row| counts(batch.id(row as usize)));
            let found = Evaluator::new(rules.frame(batch), self.options.kernel)
                .derived_values(at, &rows)?;
            let mut places = vec![NO_ROW; batch.len()];
            (0..).zip(rows).for_each(|(place, row)| places[row as usize] = place);
            Ok(found.picked(&places))
        };
        let table = Table::of_schema(rules.reader.schema.clone(), None);
        table.each_batch(&self.options, of_batch, append)?;
        Ok(all.picked(&Vec::from_iter(0..positions.len() as u32)))
    }
}
