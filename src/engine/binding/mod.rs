//! Rules as they are given, and bound to a table's columns.

mod applied;
pub(super) mod disclosure;
mod key_facts;
mod labels;
pub(super) mod output;
pub(super) mod rules;
pub(super) mod settings;
pub(super) mod word_values;
