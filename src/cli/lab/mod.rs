//! The subcommands that make test data and try other programs on it.

use super::failure::Failure;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> Result<(), Failure> {
        match self {}
    }
}
