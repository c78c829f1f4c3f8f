//! `tiebreak verify`.

use std::path::PathBuf;
use std::time::Duration;

use tiebreak_console::Failure;

use super::judging::Jobs;
use super::stdout::{print, warn_of};
use super::values;
use crate::build::Builder;
use crate::package::Package;
use crate::verify::{Choices, verify};

pub(super) const ABOUT: &str =
    "Check a Kattis problem package: its inputs, and each submission's verdict";

const EXAMPLES: &str = "\
Examples:
  tiebreak verify my-problem
  tiebreak verify my-problem --time-limit 3 --json";

#[derive(clap::Args)]
#[command(about = ABOUT, before_help = EXAMPLES)]
pub(crate) struct Options {
    /// The folder with problem.yaml
    #[arg(default_value = ".")]
    package: PathBuf,

    /// The limit on CPU time for one run [default: the package's, or one derived from its accepted submissions]
    #[arg(long, value_name = "SECONDS", value_parser = values::time_limit)]
    time_limit: Option<Duration>,

    /// Let a run that is too slow go on for the package's whole safety margin
    #[arg(long)]
    whole_margin: bool,

    #[command(flatten)]
    jobs: Jobs,

    /// Build C and C++ sources with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Options {
    pub(super) fn run(self) -> Result<(), Failure> {
        let Self { time_limit, whole_margin, sanitize, .. } = self;
        let choices = Choices {
            builder: Builder { sanitize },
            jobs: self.jobs.count(),
            time_limit,
            whole_margin,
        };
        let found = verify(&Package::read(&self.package)?, choices)?;
        warn_of(&found.remarks.warnings);
        print(|out| if self.json { found.write_json(out) } else { found.write_text(out) })?;
        match (found.holds(), found.has_model) {
            (false, _) => Err(Failure::status(1)),
            (true, true) => Ok(()),
            (true, false) => Err(Failure::trouble(
                "the package is not verified: put a solution that can be run here in submissions/accepted",
            )),
        }
    }
}
