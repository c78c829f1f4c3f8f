//! What the row stages gather, batch by batch in input order.

use super::accumulator::Accumulator;
use super::competitors::{Competitors, FirstRows};
use super::counters::Counters;
use super::rules::BoundRules;
use super::sorted_rows::SortedRows;
use super::store::Store;
use super::sums::Sums;
use crate::Options;
use crate::base::note::Note;
use crate::base::text::excerpt;
use crate::table::Total;
use crate::value::{KeyTable, Kind, key_parts, shown_key};

#[derive(Default)]
pub(super) struct Collector {
    pub(super) store: Store,
    pub(super) group_count: usize,
    /// By row of the batch at hand; empty without `--per`.
    pub(super) groups: Vec<u32>,
    pub(super) findings: Findings,
    pub(super) competitors: Competitors,
    pub(super) first_rows: Option<FirstRows>,
}

/// All that is known of the rows besides themselves.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) group_names: KeyTable,
    /// By group: the places that a `--top` formula gives it.
    pub(super) top_places: Vec<Option<usize>>,
    /// By key of `--by`: the kind that covers its values, and whether all have just that kind.
    pub(super) key_kinds: Vec<(Kind, bool)>,
    pub(super) has_decimal_comma: bool,
    /// How the cells of each column were spelled.
    pub(super) formats: crate::table::FormatChecks,
    /// Whether rows behind the cutoff may have been dropped.
    pub(super) is_pruned: bool,
    pub(super) counters: Counters,
    pub(super) sums: Sums,
    /// By slot: the values that functions take from each competitor's rows.
    pub(super) accumulators: Vec<(usize, Accumulator)>,
    pub(super) totals: Vec<Total>,
    /// The explanations of rows that `--where` left out.
    pub(super) left_out: Vec<String>,
    /// A bit for each line whose row the rules leave out, or list without a rank.
    pub(super) set_aside_lines: Vec<u64>,
    /// Whether some rows of a group spell its name otherwise than its first.
    pub(super) has_respelled_groups: bool,
    pub(super) notes: Vec<Note>,
}

impl Findings {
    /// The group's value in each column of `--per`.
    pub(super) fn group_parts(&self, group: u32) -> Vec<String> {
        key_parts(self.group_names.name(group))
    }

    pub(super) fn group_shown(&self, group: u32) -> String {
        excerpt(shown_key(self.group_names.name(group)))
    }
}

impl Collector {
    /// The group of a row of the batch at hand.
    #[inline]
    pub(super) fn group(&self, row: usize) -> u32 {
        self.groups.get(row).copied().unwrap_or(0)
    }

    pub(super) fn sorted(&self, rules: &BoundRules, options: &Options) -> SortedRows {
        SortedRows::new(&self.store, self.group_count, &self.findings.top_places, rules, options)
    }
}
