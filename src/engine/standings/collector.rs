//! What the row stages gather, batch by batch in input order.

use std::sync::Arc;

use super::seats::Applications;
use crate::Options;
use crate::base::note::Note;
use crate::base::text::excerpt;
use crate::engine::aggregate::accumulator::Accumulator;
use crate::engine::aggregate::counters::Counters;
use crate::engine::aggregate::sums::Sums;
use crate::engine::binding::rules::BoundRules;
use crate::engine::binding::settings::TieStyle;
use crate::engine::group::competitors::{Competitors, FirstRows};
use crate::engine::order::sorted_rows::{BYTES_A_ROW, SortedRows};
use crate::engine::order::store::Store;
use crate::engine::order::unlisted::double_ranks_by_id;
use crate::table::Total;
use crate::value::{KeyTable, Kind, key_parts, shown_key};

#[derive(Default)]
pub(crate) struct Collector {
    pub(crate) store: Store,
    pub(crate) group_count: usize,
    /// By row of the batch at hand; empty without `--per`.
    pub(crate) groups: Vec<u32>,
    pub(crate) findings: Findings,
    pub(crate) competitors: Competitors,
    pub(crate) first_rows: Option<FirstRows>,
}

/// All that is known of the rows besides themselves.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) group_names: KeyTable,
    /// By group: the places that a `--top` formula gives it.
    pub(crate) top_places: Vec<Option<usize>>,
    /// By group: its seats.
    pub(crate) seats: Vec<Option<usize>>,
    pub(crate) applications: Applications,
    /// The sheet's rows that are left out before `--unpivot`.
    pub(crate) summary_rows: Vec<usize>,
    /// By key of `--by`: the kind that covers its values, and whether all have just that kind.
    pub(crate) key_kinds: Vec<(Kind, bool)>,
    pub(crate) has_decimal_comma: bool,
    /// How the cells of each column were spelled.
    pub(crate) formats: crate::table::FormatChecks,
    /// Whether rows behind the cutoff may have been dropped.
    pub(crate) is_pruned: bool,
    pub(crate) counters: Counters,
    pub(crate) sums: Sums,
    /// By slot: the values that functions take from each competitor's rows.
    pub(crate) accumulators: Vec<(usize, Arc<Accumulator>)>,
    pub(crate) totals: Vec<Total>,
    /// The explanations of rows that `--where` left out.
    pub(crate) left_out: Vec<String>,
    /// A bit for each line whose row the rules leave out, or list without a rank.
    pub(crate) set_aside_lines: Vec<u64>,
    /// Whether some rows of a group spell its name otherwise than its first.
    pub(crate) has_respelled_groups: bool,
    pub(crate) notes: Vec<Note>,
}

impl Findings {
    /// The group's value in each column of `--per`.
    pub(crate) fn group_parts(&self, group: u32) -> Vec<String> {
        key_parts(self.group_names.name(group))
    }

    pub(crate) fn group_shown(&self, group: u32) -> String {
        excerpt(shown_key(self.group_names.name(group)))
    }
}

impl Collector {
    /// The group of a row of the batch at hand.
    #[inline]
    pub(crate) fn group(&self, row: usize) -> u32 {
        self.groups.get(row).copied().unwrap_or(0)
    }

    /// By id: twice each row's rank, if that is all that the caller wants, and no later stage needs the order.
    /// The review does to see what a missing key decided, or a number that may be a rounding error for 0.
    pub(crate) fn double_ranks(&self, rules: &BoundRules, options: &Options) -> Option<Vec<u32>> {
        let keys =
            |from: usize| self.store.chunks.iter().flat_map(move |chunk| &chunk.keys[from..]);
        let are_enough = rules.is_by_row
            && rules.seats.is_none()
            && !options.kernel.is_careful()
            && rules.ties != TieStyle::Dense
            && rules.top.is_none()
            && rules.then.is_empty()
            && rules.totals.is_empty()
            && rules.program.derived.is_empty()
            && !keys(2).any(|key| key.extent.has_missing)
            && !keys(1).any(|key| key.extent.may_have_remainders());
        let threads = options.threads_for((self.store.rows * BYTES_A_ROW) as u64);
        are_enough.then(|| double_ranks_by_id(&self.store, self.group_count, rules, threads))
    }

    pub(crate) fn sorted(&self, rules: &BoundRules, options: &Options) -> SortedRows {
        SortedRows::new(&self.store, self.group_count, &self.findings.top_places, rules, options)
    }
}
