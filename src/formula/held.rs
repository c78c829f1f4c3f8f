//! Values that come from other rows. Each is worked out for the whole table before any formula that
//! uses it, and is then held, so that the evaluators only have to look it up.

use std::borrow::Cow;
use std::sync::Arc;

use crate::table::Picks;
use crate::value::{Value, Values};

/// In place of a group's number, for a row that is in none.
pub(crate) const NO_GROUP: u32 = u32::MAX;

pub(crate) struct Held {
    pub(crate) values: Values,
    /// By row: which of the values is its. Without this, each row has its own.
    pub(crate) groups: Option<Arc<Vec<u32>>>,
}

/// All that formulas can ask of the table beyond their batch.
#[derive(Clone, Default)]
pub(crate) struct Gathered {
    /// By slot of [`Program::gatherings`](super::Program::gatherings).
    pub(crate) held: Vec<Option<Arc<Held>>>,
    /// By row: whether it is a side that nobody plays. It is empty if there is none.
    pub(crate) byes: Arc<Vec<bool>>,
    /// The rows from this one on were added by `--across`.
    pub(crate) first_added: Option<usize>,
    /// Slots whose values lack for a missing mark, each with what they would be if that counted as 0.
    pub(crate) zero_filled: Vec<(usize, Arc<Held>)>,
}

impl Held {
    #[inline]
    pub(crate) fn get(&self, id: usize) -> Value<'_> {
        self.values.get(self.groups.as_ref().map_or(id, |groups| groups[id] as usize))
    }

    /// Where the values of these rows are.
    pub(super) fn places<'p>(&'p self, ids: &'p Picks) -> Cow<'p, [u32]> {
        self.groups.as_ref().map_or_else(|| ids.listed(), |groups| ids.of(groups))
    }
}

impl Gathered {
    pub(crate) fn slot(&self, slot: usize) -> &Held {
        self.held[slot].as_ref().expect("a value is gathered before it is used")
    }

    #[inline]
    pub(crate) fn is_bye(&self, id: usize) -> bool {
        self.byes.get(id) == Some(&true)
    }
}
