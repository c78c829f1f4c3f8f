//! What `--explain` tells beyond a row's own values: a competitor's rows, and how its lists and its
//! head-to-heads came out. It is kept only for that.

use foldhash::HashMap;

use super::competitors::Competitors;
use super::runs::Runs;
use crate::table::Table;
use crate::value::Scalar;

#[derive(Default)]
pub(super) struct Details {
    /// By slot of a gathered value.
    pub(super) workings: HashMap<usize, Working>,
    pub(super) rows: Option<Rows>,
}

pub(super) struct Rows {
    pub(super) table: Table,
    pub(super) competitors: Competitors,
    pub(super) by_competitor: Runs,
}

/// All are by competitor, or without `--each` by row.
pub(super) enum Working {
    /// The values that a function left out.
    Dropped(Vec<Vec<Scalar>>),
    /// In the order in which their values are compared.
    Lists(Vec<Box<[Option<Scalar>]>>),
    Rounds(Vec<Round>),
}

/// One working-out of a head-to-head.
pub(super) struct Round {
    pub(super) ties: Vec<u32>,
    /// For each of its keys.
    pub(super) values: Vec<Vec<Option<Scalar>>>,
}

impl Details {
    pub(super) fn keep_rows(&mut self, table: Table, competitors: Competitors) {
        self.rows = Some(Rows { table, by_competitor: competitors.rows(), competitors });
    }

    /// The place in a [`Working`] of what is ranked as this row.
    pub(super) fn member(&self, id: usize) -> usize {
        self.rows.as_ref().map_or(id, |it| it.competitors.of_row[id] as usize)
    }
}
