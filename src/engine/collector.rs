//! What the row stages gather, batch by batch in input order.

use super::competitors::{Competitors, FirstRows};
use super::counters::Counters;
use super::groups::GroupNames;
use super::rules::BoundRules;
use super::running;
use super::sorted_rows::SortedRows;
use super::store::Store;
use super::sums::Sums;
use crate::Options;
use crate::base::note::Note;
use crate::table::Total;
use crate::value::Kind;

/// Marks the number of a group that was not yet known. The rest is its number in the batch.
pub(super) const NEW_GROUP: u32 = 1 << 31;

#[derive(Default)]
pub(super) struct Collector {
    pub(super) store: Store,
    pub(super) group_count: usize,
    /// The numbers of the groups that are new in the batch at hand.
    pub(super) new_groups: Vec<u32>,
    pub(super) findings: Findings,
    pub(super) competitors: Competitors,
    pub(super) first_rows: Option<FirstRows>,
}

/// All that is known of the rows besides themselves.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) group_names: GroupNames,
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
    pub(super) found: Vec<(usize, running::Found)>,
    pub(super) totals: Vec<Total>,
    /// The explanations of rows that `--where` left out.
    pub(super) left_out: Vec<String>,
    /// A bit for each line whose row the rules leave out, or list without a rank.
    pub(super) set_aside_lines: Vec<u64>,
    /// Whether some rows of a group spell its name otherwise than its first.
    pub(super) has_respelled_groups: bool,
    pub(super) notes: Vec<Note>,
}

impl Collector {
    /// The number of a group, from what it was called in the batch at hand.
    pub(super) fn group(&self, local: u32) -> u32 {
        if local & NEW_GROUP == 0 { local } else { self.new_groups[(local & !NEW_GROUP) as usize] }
    }

    pub(super) fn sorted(&self, rules: &BoundRules, options: &Options) -> SortedRows {
        SortedRows::new(&self.store, self.group_count, &self.findings.top_places, rules, options)
    }
}
