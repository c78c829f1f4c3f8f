//! `status`: DSQ, DNF and their kin give no place, and a word that may mean the same is refused.

mod columns;
mod doubts;
mod places;
mod scores;

pub(in crate::engine) use columns::{is_fine, is_known_by_name};

use super::Look;

pub(super) const LOOKS: &[Look] = &[Look::Places(places::stage), Look::Rows(doubts::stage)];
