//! Reading finished standings a page at a time, so that only a page's values are ever in memory.

use std::panic::{RefUnwindSafe, UnwindSafe};

use super::keys::TieBreak;
use crate::table::batch::Batch;
use crate::table::columns::Picks;
use crate::table::lines::Line;
use crate::value::{Number, Value, Values};

/// One thread's way through the pages.
pub(crate) trait Cursor: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn turn_to(&mut self, page: usize);

    /// Works out the page's values, for `work` to look at.
    fn read(&mut self, work: &mut dyn FnMut(&mut dyn Page<'_>));

    /// Hands `take` the page's rows as lines of the input, some at a time, with no look at their
    /// cells. Does nothing, and says so, unless they are kept as lines.
    fn lines(&self, take: &mut dyn FnMut(&[Line<'_>])) -> bool;

    /// Where the page's rows are in their table, if that is kept.
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    fn picks(&self) -> Option<Picks>;

    /// The rows at which the values of some of these columns may change, and then the page's length.
    fn changes(&self, columns: &mut dyn Iterator<Item = usize>) -> Vec<u32>;

    /// The column's values in some rows, if they are known without reading the page.
    fn known(&self, column: usize, rows: &[u32]) -> Option<Values>;
}

pub(crate) trait Page<'a> {
    fn len(&self) -> usize;

    /// The keys of `--by` count as further columns, after those of the standings.
    fn value(&mut self, column: usize, row: usize) -> Value<'a>;

    /// What a column of the standings has in all rows.
    fn values(&mut self, column: usize) -> Values;

    /// Whether the condition of its `across(NAME, CONDITION)` is true.
    fn is_discarded(&mut self, column: usize, row: usize) -> bool;

    fn rank(&self, row: usize) -> Option<Number>;

    fn is_tied(&self, row: usize) -> bool;

    fn group(&self, row: usize) -> usize;

    /// How many rows of its group are above it.
    fn place_in_group(&self, row: usize) -> usize;

    /// With `--each`: a number that tells it from the others.
    fn competitor(&self, row: usize) -> usize;

    /// The nearest ranked rows above and below that are level with it in the first key, and yet do not
    /// share its place. They are numbered through all groups, and the second may not be listed.
    fn rivals(&self, row: usize) -> [Option<u32>; 2];

    fn tie_break(&self, row: usize, rival: u32) -> TieBreak;

    /// What one of the row's rivals has in a column, if that rival is listed.
    fn rivals_text(&mut self, column: usize, row: usize, rival: u32) -> Option<String>;

    /// The input's cells, unless each is to be asked for by itself.
    fn cells(&self) -> Option<&'a Batch<'a>>;
}
