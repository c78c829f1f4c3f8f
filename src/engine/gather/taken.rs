//! What a pass has taken from the members for one gathered value.

use std::sync::Arc;

use crate::engine::aggregate::accumulator::Accumulator;
use crate::engine::group::numbering::by_row;
use crate::value::Values;

pub(in crate::engine) enum Taken {
    Accumulated(Arc<Accumulator>),
    Listed(Listing),
    /// One value for each group.
    Reduced(Values),
}

/// Some members in ascending order, and their values.
#[derive(Default)]
pub(in crate::engine) struct Listing {
    pub(in crate::engine) members: Vec<u32>,
    /// By formula.
    pub(in crate::engine) values: Vec<Values>,
}

impl Taken {
    pub(super) fn listing(self) -> Listing {
        let Self::Listed(listing) = self else { unreachable!("a list was asked for") };
        listing
    }
}

impl Listing {
    /// The values of the formula of this number for all of `count` members.
    pub(in crate::engine) fn by_member(&self, formula: usize, count: usize) -> Values {
        let places = Vec::from_iter(0..self.members.len() as u32);
        self.values[formula].picked(&by_row(places, &self.members, count))
    }

    /// Each member's group.
    pub(in crate::engine) fn groups(&self, groups: &[u32]) -> Vec<u32> {
        self.members.iter().map(|&member| groups[member as usize]).collect()
    }
}
