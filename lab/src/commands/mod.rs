//! The subcommands that make test data and try other programs on it.

mod bench;
mod check;
mod describe;
mod generate;
mod inputs;
mod judging;
mod stdout;
mod stress;
mod test;
mod values;
mod verify;

use tiebreak_console::Failure;

use crate::process;
use crate::solvers::Solvers;

// Deferred, so that a solver's start-up does not pay for building these options. Each `about` is
// therefore set twice: here for the list of subcommands, and on the options for their own page.
#[allow(missing_docs, private_interfaces)]
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    #[command(about = describe::ABOUT)]
    Describe(describe::Options),
    #[command(about = generate::ABOUT)]
    Gen(generate::Options),
    #[command(about = check::ABOUT)]
    Check(check::Options),
    #[command(about = test::ABOUT)]
    Test(Box<test::Options>),
    #[command(about = stress::ABOUT)]
    Stress(Box<stress::Options>),
    #[command(about = bench::ABOUT)]
    Bench(Box<bench::Options>),
    #[command(about = verify::ABOUT)]
    Verify(verify::Options),
    /// Runs other programs for the subcommands above; not meant to be typed
    #[command(name = process::LAUNCHER, hide = true)]
    Launch,
}

impl Command {
    /// Runs the subcommand.
    pub fn run(self, solvers: Solvers) -> Result<(), Failure> {
        solvers.install();
        let result = match self {
            Self::Describe(options) => options.run(),
            Self::Gen(options) => options.run(),
            Self::Check(options) => options.run(),
            Self::Test(options) => options.run(),
            Self::Stress(options) => options.run(),
            Self::Bench(options) => options.run(),
            Self::Verify(options) => options.run(),
            Self::Launch => process::launch().map_err(Failure::trouble),
        };
        process::dismiss_launchers();
        result
    }
}
