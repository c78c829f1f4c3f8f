//! `status`: DSQ, DNF and their kin give no place, and a word that may mean the same is refused.

mod columns;
mod doubts;
mod places;

use super::{Check, Look};

pub(crate) static CHECK: Check = Check {
    name: "status",
    help: "DSQ, DNF and the like in a column that goes into no key",
    looks: &[Look::Places(places::stage), Look::Rows(doubts::stage)],
};
