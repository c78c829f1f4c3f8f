//! What a judge knows about each problem: the legal inputs, the inputs worth trying, and the ways
//! in which people misread the statement.

mod case;
mod check;
mod fame;
mod format;
mod interface;
mod misreading;
mod plan;
#[cfg(test)]
mod tests;
mod trampoline;
mod trial;
mod virtue;

pub(crate) use case::Case;
pub(crate) use check::{BYTES_TO_READ, check};
pub(crate) use format::{Fault, Format, Number};
pub(crate) use interface::Judge;
pub(crate) use misreading::Misreading;
pub(crate) use plan::plan;
pub(crate) use trial::{Stage, Trial};

pub(crate) fn all() -> [&'static dyn Judge; 3] {
    [&fame::Fame, &virtue::Virtue, &trampoline::Trampoline]
}

pub(crate) fn named(name: &str) -> Option<&'static dyn Judge> {
    all().into_iter().find(|judge| judge.name() == name)
}

/// For a message.
pub(crate) fn names() -> String {
    all().map(|judge| judge.name()).join(", ")
}
