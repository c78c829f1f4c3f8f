//! `tiebreak rank`.

use super::failure::Failure;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> Result<(), Failure> {
        match self {}
    }
}
