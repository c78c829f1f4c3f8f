//! Working out a value that comes from other rows, in a pass or two over the table. It is then
//! [held](crate::formula::Held) for the formulas that use it.

mod doubts;
mod lists;
mod order;
mod passes;
mod reduce;
pub(super) mod requirements;
mod slots;
pub(super) mod spread;
mod steady;

pub(super) use passes::{Member, PassChecks, Rows, Tables, Through, World, readings, truths};
