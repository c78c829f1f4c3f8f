//! What `--explain` tells beyond a row's own values: a competitor's rows, and how its lists and its
//! head-to-heads came out. It is kept only for that.

use foldhash::HashMap;

use crate::engine::group::competitors::Competitors;
use crate::engine::group::runs::Runs;
use crate::table::Table;
use crate::value::Scalar;

#[derive(Default)]
pub(crate) struct Details {
    /// By slot of a gathered value.
    pub(crate) workings: HashMap<usize, Working>,
    pub(crate) rows: Option<Rows>,
    /// Where each row wants its competitor's rank: the first row of that, if the row counts.
    pub(crate) first_row_by_row: Option<Vec<u32>>,
}

pub(crate) struct Rows {
    pub(crate) table: Table,
    pub(crate) competitors: Competitors,
    pub(crate) by_competitor: Runs,
}

/// All are by competitor, or without `--each` by row.
pub(crate) enum Working {
    /// The values that a function left out.
    Dropped(Vec<Vec<Scalar>>),
    /// In the order in which their values are compared.
    Lists(Vec<Box<[Option<Scalar>]>>),
    Rounds(Vec<Round>),
}

/// One working-out of a head-to-head.
pub(crate) struct Round {
    pub(crate) ties: Vec<u32>,
    /// For each of its keys.
    pub(crate) values: Vec<Vec<Option<Scalar>>>,
}

impl Details {
    pub(crate) fn keep_rows(&mut self, table: Table, competitors: Competitors) {
        self.rows = Some(Rows { table, by_competitor: competitors.rows(), competitors });
    }

    /// The place in a [`Working`] of what is ranked as this row.
    pub(crate) fn member(&self, id: usize) -> usize {
        self.rows.as_ref().map_or(id, |it| it.competitors.of_row[id] as usize)
    }
}
