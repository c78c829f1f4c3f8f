//! What a workbook says of a sheet's rows and cells beside their values.

use std::collections::{BTreeMap, BTreeSet};

/// Rows go by their lines, in ascending order, and columns by their numbers. Any other table has none.
#[derive(Clone, Default)]
pub(crate) struct WorkbookFacts {
    pub(crate) hidden_columns: BTreeSet<usize>,
    /// The rows that are hidden or filtered out, and are not empty.
    pub(crate) hidden_lines: Vec<u64>,
    /// By column, the formulas that have no result.
    pub(crate) uncalculated: BTreeMap<usize, Vec<u64>>,
    /// By column, the formulas whose results may be out of date.
    pub(crate) out_of_date: BTreeMap<usize, Vec<u64>>,
    /// By column, the filled cells that are merged down several rows.
    pub(crate) merges: BTreeMap<usize, Vec<MergedLines>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MergedLines {
    pub(crate) first: u64,
    pub(crate) last: u64,
}

impl WorkbookFacts {
    /// Whether some fact is about certain lines.
    pub(crate) fn names_lines(&self) -> bool {
        !(self.hidden_lines.is_empty()
            && self.uncalculated.is_empty()
            && self.out_of_date.is_empty()
            && self.merges.is_empty())
    }

    /// The merged cell that covers this place.
    pub(crate) fn merge_at(&self, line: u64, column: usize) -> Option<MergedLines> {
        let merges = self.merges.get(&column)?;
        let merge = merges.get(merges.partition_point(|merge| merge.last < line))?;
        (merge.first <= line).then_some(*merge)
    }

    /// Takes in the hidden columns of another file. `columns` has ours for each of its own.
    pub(crate) fn add_hidden_columns(&mut self, other: &Self, columns: &[Option<usize>]) {
        let ours = other.hidden_columns.iter().filter_map(|&column| *columns.get(column)?);
        self.hidden_columns.extend(ours);
    }

    /// Takes in all facts of a file whose rows follow ours.
    pub(crate) fn stack(&mut self, other: &Self, columns: &[Option<usize>], lines_before: u64) {
        fn append<T>(
            ours: &mut BTreeMap<usize, Vec<T>>,
            theirs: &BTreeMap<usize, Vec<T>>,
            columns: &[Option<usize>],
            moved: impl Fn(&T) -> T,
        ) {
            for (&column, cells) in theirs {
                if let Some(&Some(column)) = columns.get(column) {
                    ours.entry(column).or_default().extend(cells.iter().map(&moved));
                }
            }
        }
        let moved = |line: &u64| line + lines_before;
        self.add_hidden_columns(other, columns);
        self.hidden_lines.extend(other.hidden_lines.iter().map(moved));
        append(&mut self.uncalculated, &other.uncalculated, columns, moved);
        append(&mut self.out_of_date, &other.out_of_date, columns, moved);
        append(&mut self.merges, &other.merges, columns, |merge| MergedLines {
            first: moved(&merge.first),
            last: moved(&merge.last),
        });
    }

    /// Forgets what is said of lines that come after the table's last.
    pub(crate) fn end_at(&mut self, last_line: u64) {
        let formulas = self.uncalculated.values_mut().chain(self.out_of_date.values_mut());
        for lines in formulas.chain([&mut self.hidden_lines]) {
            lines.retain(|&line| line <= last_line);
        }
        for merges in self.merges.values_mut() {
            merges.retain(|merge| merge.first <= last_line);
            merges.iter_mut().for_each(|merge| merge.last = merge.last.min(last_line));
        }
    }
}
