//! The rows in order, and reading them back, a page at a time.
//!
//! A page gathers some rows into a batch again, for the values that were not kept.

use std::ops::Range;
use std::sync::Arc;

use super::collector::{Collector, Findings};
use super::details::Details;
use crate::Options;
use crate::base::parallel;
use crate::engine::binding::output::Content;
use crate::engine::binding::rules::BoundRules;
use crate::engine::order::keys::KeyValue;
use crate::engine::order::sorted_rows::{RankedRow, Selection, SortedRows};
use crate::engine::order::store::Store;
use crate::formula::{Evaluator, Frame, Needs, Place, Target, Type};
use crate::table::{BatchBuffer, MOST_CELLS, Origin};
use crate::value::{Absence, Scalar, Value, Values};

/// Writing a row takes at least as long as reading this much input.
const BYTES_A_ROW: usize = 64;

/// The rows in order, and all that is needed to work out their values.
pub(crate) struct Ranking {
    pub(crate) rules: Arc<BoundRules>,
    pub(crate) store: Store,
    /// It is empty if there are `double_ranks`.
    pub(crate) sorted: SortedRows,
    /// By id: twice each row's rank, if nothing else is wanted of the order.
    pub(crate) double_ranks: Option<Vec<u32>>,
    pub(crate) findings: Findings,
    /// For each group in turn, its ranked rows that meet each condition of `count`.
    pub(crate) counts: Vec<i64>,
    pub(crate) options: Options,
    pub(crate) details: Details,
}

/// A thread's buffers for pages.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) rows: Vec<RankedRow>,
    /// Whether nothing is asked of its pages but what they print.
    is_for_printing: bool,
    origins: Vec<Origin>,
    buffer: BatchBuffer,
}

impl Scratch {
    pub(crate) fn for_printing() -> Self {
        Self { is_for_printing: true, ..Self::default() }
    }
}

pub(crate) struct RankedPage<'a> {
    pub(crate) ranking: &'a Ranking,
    pub(crate) rows: &'a [RankedRow],
    pub(crate) values: Evaluator<'a>,
}

impl<'a> RankedPage<'a> {
    pub(crate) fn is_discard(&mut self, column: usize, row: usize) -> bool {
        let discards = self.ranking.rules.discards.get(column).copied().flatten();
        discards.is_some_and(|it| matches!(self.value(Content::Column(it), row), Value::Scalar(it) if !it.amount.is_zero()))
    }

    /// What a column of the standings has in a row.
    #[inline]
    pub(crate) fn value(&mut self, content: Content, row: usize) -> Value<'a> {
        if self
            .ranking
            .details
            .unplaced
            .as_ref()
            .is_some_and(|unplaced| unplaced.is_blank(content, &self.rows[row]))
        {
            return Value::Missing(Absence::NO_VALUE);
        }
        if let Some(part) = self.ranking.respelled_part(content) {
            return Value::Text(
                self.ranking.findings.group_parts(self.rows[row].group).swap_remove(part).into(),
            );
        }
        match content {
            Content::Rank => rank(self.ranking.place(&self.rows[row])),
            Content::Column(Target::Input(at)) => self.values.frame.batch.cell(row, at),
            Content::Column(column) => {
                let (ranking, ranked) = (self.ranking, &self.rows[row]);
                let key = ranking.key_for(column).filter(|_| ranked.tie.is_some());
                match (ranking.kept(column), key.and_then(|key| ranking.key(key, ranked.id))) {
                    (Some(values), _) => values.get(ranking.store.place(ranked.id) as usize),
                    (_, Some(key)) => Value::Scalar(key),
                    _ => (self.values.value(column, row))
                        .expect("every listed value was worked out once before"),
                }
            }
        }
    }

    /// The value of a key of `--by`. That of a row without a rank has not been tried, and may fail.
    pub(crate) fn key_value(&mut self, key: usize, row: usize) -> Value<'a> {
        let (ranking, ranked) = (self.ranking, &self.rows[row]);
        let value = match ranked.tie {
            Some(_) => ranking.key(key, ranked.id),
            None if ranking.has_blanks(std::slice::from_ref(ranked)) => None,
            None => self
                .values
                .row
                .at(row)
                .scalar(&ranking.rules.by[key].formula)
                .ok()
                .and_then(Result::ok),
        };
        value.ok_or(Absence::NO_VALUE).into()
    }

    /// What a column of the standings has in all rows.
    pub(crate) fn values(&mut self, content: Content) -> Values {
        let (batch, is_own) = (
            self.values.frame.batch,
            self.ranking.respelled_part(content).is_none() && !self.ranking.has_blanks(self.rows),
        );
        let at_once = self.ranking.known(content, self.rows.iter()).or_else(|| match content {
            Content::Column(Target::Derived(at)) if is_own => {
                self.values.derived_values(at, &batch.all_rows()).ok()
            }
            _ => None,
        });
        at_once.unwrap_or_else(|| (0..batch.len()).map(|row| self.value(content, row)).collect())
    }
}

fn rank<'a>(place: Option<Place<'_>>) -> Value<'a> {
    place.map(|place| Scalar::number(place.rank())).ok_or(Absence::NO_VALUE).into()
}

/// The pages of a selection, and how many threads they are worth.
pub(crate) struct Pages {
    rows: usize,
    page_rows: usize,
    pub(crate) threads: usize,
}

impl Pages {
    pub(crate) fn len(&self) -> usize {
        self.rows.div_ceil(self.page_rows)
    }

    pub(crate) fn range(&self, page: usize) -> Range<usize> {
        (page * self.page_rows).min(self.rows)..((page + 1) * self.page_rows).min(self.rows)
    }
}

impl Ranking {
    pub(crate) fn new(rules: Arc<BoundRules>, collector: Collector, options: Options) -> Self {
        let double_ranks = collector.double_ranks(&rules, &options);
        let sorted = match double_ranks {
            Some(_) => SortedRows::default(),
            None => collector.sorted(&rules, &options),
        };
        let counts = vec![0; sorted.groups.len() * rules.program.conditions.len()];
        Self {
            rules,
            store: collector.store,
            sorted,
            double_ranks,
            findings: collector.findings,
            counts,
            options,
            details: Details::default(),
        }
    }

    pub(crate) fn pages(&self, selection: Selection) -> Pages {
        let sizes =
            self.store.chunks.iter().map(|chunk| chunk.block.bytes(&self.rules.reader.schema));
        let row_bytes = sizes.clone().sum::<usize>() / self.store.rows.max(1);
        let wanted = 2 * self.options.block_bytes / (row_bytes + 16);
        // Even a page of the longest rows has to stay within 32-bit offsets.
        let most = (1 << 30) / sizes.max().unwrap_or(1);
        let most = most.min(MOST_CELLS / self.rules.reader.schema.names.len());
        let rows = self.sorted.len(selection);
        Pages {
            rows,
            page_rows: wanted.min(most).max(1),
            threads: self.options.threads_for((rows * BYTES_A_ROW.max(row_bytes)) as u64),
        }
    }

    pub(crate) fn select(&self, selection: Selection, range: Range<usize>, scratch: &mut Scratch) {
        self.sorted.select(selection, range, &mut scratch.rows);
    }

    #[inline]
    pub(crate) fn place(&self, ranked: &RankedRow) -> Option<Place<'_>> {
        let conditions = self.rules.program.conditions.len();
        let counts = &self.counts[ranked.group as usize * conditions..][..conditions];
        self.sorted.place(ranked, self.rules.ties, counts)
    }

    /// Which part of its group's name a column prints, if the rows' own cells spell that in several ways.
    #[inline]
    pub(crate) fn respelled_part(&self, content: Content) -> Option<usize> {
        self.findings.has_respelled_groups.then_some(())?;
        self.rules
            .per
            .iter()
            .position(|&(_, column)| Content::Column(column) == content)
            .filter(|&part| matches!(self.rules.per_formulas[part].gives, Type::Cell | Type::Text))
    }

    /// Whether some of these rows, which are in order, stand for an applicant with no seat. Their cells must
    /// then be asked for one by one.
    pub(crate) fn has_blanks(&self, rows: &[RankedRow]) -> bool {
        self.details
            .unplaced
            .as_ref()
            .zip(rows.last())
            .is_some_and(|(unplaced, last)| last.group == unplaced.group)
    }

    /// With `--seats`: whose choice a row of the store is.
    pub(crate) fn applicant_of(&self, id: u64) -> usize {
        self.findings.applications.applicants[self.store.place(id) as usize] as usize
    }

    pub(crate) fn is_tied(&self, ranked: &RankedRow) -> bool {
        ranked.tie.is_some_and(|tie| self.sorted.tie_range(tie).len() > 1)
    }

    /// Makes a page of the rows that are selected in `scratch`.
    pub(crate) fn page<T>(
        &self,
        scratch: &mut Scratch,
        work: impl FnOnce(&mut RankedPage<'_>) -> T,
    ) -> T {
        let Scratch { rows, is_for_printing, origins, buffer } = scratch;
        let mut batch = buffer.gather(
            rows,
            |it| self.store.cells(it.id),
            &self.rules.reader.schema,
            self.options.kernel,
        );
        let tells_lines =
            !*is_for_printing && (self.rules.needs_origins() || self.rules.top.is_some());
        if tells_lines || self.rules.program.numbers_rows {
            let rows = rows.iter().map(|ranked| self.store.find(ranked.id));
            origins.clear();
            origins.extend(rows.map(|(chunk, row)| chunk.origin(row)));
            batch.offsets = origins;
        }
        let needs_places = !*is_for_printing
            || self.rules.program.derived.iter().any(|it| it.needs == Needs::Order);
        let placed = if needs_places { &rows[..] } else { &[] };
        let places: Vec<_> = placed.iter().map(|ranked| self.place(ranked)).collect();
        let frame = Frame { places: &places, ..self.rules.frame(&batch) };
        work(&mut RankedPage {
            ranking: self,
            rows,
            values: Evaluator::new(frame, self.options.kernel),
        })
    }

    /// Works on each page on any thread, and hands the results to `take` in order.
    pub(crate) fn each_page<R: Send, E: Send>(
        &self,
        selection: Selection,
        work: impl Fn(&mut RankedPage<'_>) -> Result<R, E> + Sync,
        mut take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let pages = self.pages(selection);
        let work_on = |scratch: &mut Scratch, number| {
            self.select(selection, pages.range(number), scratch);
            self.page(scratch, &work)
        };
        parallel::map_in_order(pages.threads, pages.len(), work_on, |result| take(result?))
    }

    /// A key of `--by`, unless it is missing.
    #[inline]
    pub(crate) fn key(&self, key: usize, id: u64) -> Option<Scalar> {
        match self.store.key(key + 1, id) {
            KeyValue::Number(amount) => Some(Scalar::new(self.findings.key_kinds[key].0, amount)),
            _ => None,
        }
    }
}
