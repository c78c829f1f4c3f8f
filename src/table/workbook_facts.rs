//! What a workbook says of a sheet's rows and cells beside their values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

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
    /// By column, the text cells such as 1.234, unless the options name a decimal mark. A stack has
    /// only those of its first file.
    pub(crate) maybe_thousands: BTreeMap<usize, Vec<TextCell>>,
    /// The columns on which another file is joined. No formula need name them.
    pub(crate) join_keys: Vec<usize>,
    /// Whether a stored number such as 1.234 was spelled so that a decimal comma would misread it.
    pub(crate) needs_decimal_point: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MergedLines {
    pub(crate) first: u64,
    pub(crate) last: u64,
}

#[derive(Clone)]
pub(crate) struct TextCell {
    pub(crate) line: u64,
    pub(crate) text: String,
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

    /// Gives `column` the merges that all of `sources` have.
    pub(crate) fn share_merges(&mut self, sources: &[usize], column: usize) {
        let first = sources.first().and_then(|first| self.merges.get(first));
        let mut shared = first.cloned().unwrap_or_default();
        shared.retain(|&merge| {
            sources.iter().all(|&source| self.merge_at(merge.first, source) == Some(merge))
        });
        self.merges.extend((!shared.is_empty()).then_some((column, shared)));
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

    /// Forgets all but the merges of the other lines.
    pub(crate) fn keep_lines(&mut self, is_kept: impl Fn(u64) -> bool) {
        self.hidden_lines.retain(|&line| is_kept(line));
        self.maybe_thousands.retain(|_, cells| {
            cells.retain(|cell| is_kept(cell.line));
            !cells.is_empty()
        });
        for formulas in [&mut self.uncalculated, &mut self.out_of_date] {
            formulas.retain(|_, lines| {
                lines.retain(|&line| is_kept(line));
                !lines.is_empty()
            });
        }
    }

    /// The facts of a table that has these lines, and this many columns.
    pub(crate) fn within(mut self, lines: RangeInclusive<u64>, width: usize) -> Self {
        self.hidden_columns.split_off(&width);
        self.maybe_thousands.split_off(&width);
        self.uncalculated.split_off(&width);
        self.out_of_date.split_off(&width);
        self.keep_lines(|line| lines.contains(&line));
        self.merges.retain(|&column, merges| {
            merges.retain(|merge| merge.first <= *lines.end() && merge.last > *lines.start());
            merges.iter_mut().for_each(|merge| merge.last = merge.last.min(*lines.end()));
            column < width && !merges.is_empty()
        });
        self
    }
}
