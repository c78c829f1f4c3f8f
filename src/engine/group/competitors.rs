//! Whose each row is, and which rows count.

use std::sync::Arc;

use super::runs::Runs;
use crate::Error;
use crate::table::{Origins, Table};
use crate::value::NO_GROUP;

#[derive(Default)]
pub(crate) struct Competitors {
    /// By row: whether it is neither a bye nor left out by a filter on its own cells.
    pub(crate) counts: Vec<bool>,
    /// By row. A row that does not count has one only if the other side of its match does.
    pub(crate) of_row: Arc<Vec<u32>>,
    /// Each one's first row, which stands for it wherever its own values are worked out.
    pub(crate) first_rows: Vec<u32>,
    /// With `--across`: by row, its event's place among all events, and among those of its group.
    pub(crate) events: Vec<u32>,
    pub(crate) turns: Vec<u32>,
    /// How many events there are, unless the names of two look alike.
    pub(crate) distinct_events: Option<usize>,
    /// Whether the events' names tell their order.
    pub(crate) events_have_an_order: bool,
    /// The rows that a status gives no place.
    pub(crate) unplaced: Vec<u32>,
    /// Whether the names in any two rows differ and yet look alike.
    pub(crate) have_lookalikes: bool,
    /// Whether a side may be called BYE.
    pub(crate) may_have_byes: bool,
}

/// What the joins know of the competitors' names.
#[derive(Default)]
pub(crate) struct KnownNames {
    /// The keys that a joined file has in two spellings.
    pub(crate) listed_apart: Vec<Vec<u8>>,
    /// By row, unless it is empty: a small number that only rows with the same name have.
    pub(crate) small_keys: Vec<u32>,
}

/// What is left of rows that are read only once.
pub(crate) struct FirstRows {
    /// One for each competitor.
    pub(crate) table: Table,
    pub(crate) origins: Origins,
}

impl Competitors {
    /// For a table that has just one row of each.
    pub(crate) fn of_first_rows(count: usize) -> Self {
        let first_rows: Vec<u32> = (0..count as u32).collect();
        Self {
            counts: vec![true; count],
            of_row: first_rows.clone().into(),
            first_rows,
            ..Self::default()
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.first_rows.len()
    }

    /// By row: its competitor, if it counts.
    pub(crate) fn owners(&self) -> Vec<u32> {
        let owner = |(&owner, &counts): (&u32, &bool)| if counts { owner } else { NO_GROUP };
        self.of_row.iter().zip(&self.counts).map(owner).collect()
    }

    /// By row: the first row of its competitor, if it counts.
    pub(crate) fn first_row_by_row(&self) -> Vec<u32> {
        let first = |owner: u32| self.first_rows.get(owner as usize).copied().unwrap_or(NO_GROUP);
        self.owners().into_iter().map(first).collect()
    }

    /// Each one's rows that count.
    pub(crate) fn rows(&self) -> Runs {
        Runs::new(&self.owners(), self.len(), |row| row as u32)
    }

    /// Where a row comes among its competitor's: by its event, or else as in the input.
    pub(crate) fn turn(&self, row: u32) -> u32 {
        self.turns.get(row as usize).copied().unwrap_or(row)
    }
}

/// Rows are numbered in 31 bits.
pub(crate) fn require_few_enough(rows: usize) -> Result<(), Error> {
    let too_many = || Error::data(None, "there are over 2,147,483,647 rows to rank");
    (rows < 1 << 31).then_some(()).ok_or_else(too_many)
}
