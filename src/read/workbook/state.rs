//! What a workbook says of a sheet beside its cells.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::place::Block;

#[derive(Default)]
pub(super) struct SheetState {
    pub(super) hidden_rows: Runs,
    pub(super) hidden_columns: Runs,
    /// The formulas, if their results may be out of date.
    pub(super) out_of_date: Vec<Block>,
}

/// A formula, and whether its stored result is 0.
pub(super) struct StoredFormula {
    pub(super) block: Block,
    pub(super) is_zero: bool,
}

impl SheetState {
    /// Unless `doubts_all`, the workbook only asks to be calculated. A library then stores 0 for the
    /// results that it was not given, so a column whose formulas are all 0 is in doubt.
    pub(super) fn doubt(&mut self, formulas: &[StoredFormula], doubts_all: bool) {
        let with_results = formulas.iter().filter(|formula| !formula.is_zero && !doubts_all);
        let trusted: HashSet<u64> =
            with_results.map(|formula| formula.block.first.column).collect();
        let blocks = formulas.iter().map(|formula| formula.block);
        self.out_of_date = blocks.filter(|block| !trusted.contains(&block.first.column)).collect();
    }
}

/// Some rows or columns, counted from 0.
#[derive(Default)]
pub(super) struct Runs(Vec<RangeInclusive<u64>>);

impl Runs {
    pub(super) fn add(&mut self, run: RangeInclusive<u64>) {
        self.0.push(run);
    }

    /// Tells whether a number is among them, and must be asked in ascending order.
    pub(super) fn into_test(mut self) -> impl FnMut(u64) -> bool {
        self.0.sort_unstable_by_key(|run| *run.start());
        let mut runs = self.0.into_iter().peekable();
        move |number| {
            while runs.next_if(|run| *run.end() < number).is_some() {}
            runs.peek().is_some_and(|run| run.contains(&number))
        }
    }
}
