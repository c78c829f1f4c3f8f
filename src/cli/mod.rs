//! The command line: options in, one library call, result out.

pub(crate) mod destination;
pub(crate) mod failure;
mod lab;
mod mapping;
mod rank;
pub(crate) mod source;

use clap::Parser;
use failure::Failure;

#[derive(Parser)]
#[command(version)]
enum Command {
    #[command(flatten)]
    Rank(rank::Command),
    #[command(flatten)]
    Lab(lab::Command),
}

pub(crate) fn run() -> Result<(), Failure> {
    match Command::parse() {
        Command::Rank(command) => command.run(),
        Command::Lab(command) => command.run(),
    }
}
