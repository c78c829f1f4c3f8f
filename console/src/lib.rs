//! What the subcommands of `tiebreak` share: exit statuses, text that is safe on a terminal, input
//! and output files, Ctrl-C, and running out of memory.
//!
//! This crate is a part of the `tiebreak` command, and its interface may change in any release.

pub mod destination;
pub mod escape;
mod failure;
pub mod interrupt;
pub mod memory;
mod source;

pub use failure::{Failure, tell};
pub use source::Source;
