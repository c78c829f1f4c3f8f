//! `tiebreak fame`, `tiebreak virtue` and `tiebreak trampoline`.

use std::ffi::OsString;

use tiebreak::{fame, trampoline, virtue};
use tiebreak_console::Source;
use tiebreak_console::destination::write_to;
use tiebreak_console::{Failure, tell};

use super::input::{self, Keeps, Tuning};
use super::mapping::Solver;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Solve "hall of fame and vouchers" (PTA L2-027)
    ///
    /// Reads `N G K` and N rows `account score`. Prints the vouchers' total (50 from G up, else 20
    /// from 60 up), then `rank account score` for every rank up to K.
    #[command(
        before_help = "Example:\n  printf '3 80 2\\nann 91\\nbob 91\\ncy 70\\n' | tiebreak fame"
    )]
    Fame {
        #[command(flatten)]
        job: Job,
        /// Print the total, the ranks and the scores as English words
        #[arg(long, help_heading = None::<&str>)]
        spell: bool,
    },

    /// Solve "virtue and talent" (PAT B1015, A1062)
    ///
    /// Reads `N L H` and N rows `id virtue talent`. Prints how many have both scores at L or more,
    /// then those rows by class, total, virtue and id.
    #[command(
        before_help = "Example:\n  printf '2 60 80\\n10000001 64 90\\n10000002 90 85\\n' | tiebreak virtue"
    )]
    Virtue {
        #[command(flatten)]
        job: Job,
        /// Print the count as English words
        #[arg(long, help_heading = None::<&str>)]
        spell: bool,
    },

    /// Solve "programming-trampoline-athlon" (SWERC 2023 F)
    ///
    /// Reads `N` and N rows `code P E1 E2 E3 E4 E5 E6`. Prints `code score` for each team that at
    /// most two teams beat.
    #[command(
        before_help = "Example:\n  printf '2\\nALPHA 3 5 6 7 8 9 10\\nBRAVO 6 1 1 1 1 1 1\\n' | tiebreak trampoline"
    )]
    Trampoline {
        #[command(flatten)]
        job: Job,
    },
}

#[derive(clap::Args, Default)]
pub(super) struct Job {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    tuning: Tuning,
}

impl Job {
    /// The standings last until the process ends, which frees them faster than dropping would.
    fn solve<T>(&self, solve: Solver<T>, keeps: Keeps) -> Result<&'static T, Failure> {
        Ok(Box::leak(Box::new(input::solve(&self.source, solve, keeps, &self.tuning)?)))
    }
}

impl Command {
    /// `PROBLEM` or `PROBLEM FILE`, read as clap would. Setting clap up would add 6% to a run on
    /// the judge's largest input.
    pub(super) fn without_options(mut args: impl Iterator<Item = OsString>) -> Option<Self> {
        let (name, file) = (args.next()?, args.next());
        let is_option = |file: &OsString| matches!(file.as_encoded_bytes(), [] | [b'-', ..]);
        if args.next().is_some() || file.as_ref().is_some_and(is_option) {
            return None;
        }
        let (mut job, spell) = (Job::default(), false);
        job.source.file = file.map(Into::into);
        match name.to_str()? {
            "fame" => Some(Self::Fame { job, spell }),
            "virtue" => Some(Self::Virtue { job, spell }),
            "trampoline" => Some(Self::Trampoline { job }),
            _ => None,
        }
    }

    pub(super) fn run(self) -> Result<(), Failure> {
        match self {
            Self::Fame { job, spell } => {
                let standings = job.solve(fame::solve, Keeps::FewRows)?;
                write_to(None, |out| {
                    if spell { standings.write_spelled_to(out) } else { standings.write_to(out) }
                })
            }
            Self::Virtue { job, spell } => {
                let standings = job.solve(virtue::solve, Keeps::ManyRows)?;
                write_to(None, |out| {
                    if spell { standings.write_spelled_to(out) } else { standings.write_to(out) }
                })
            }
            Self::Trampoline { job } => {
                let standings = job.solve(trampoline::solve, Keeps::FewRows)?;
                write_to(None, |out| standings.write_to(out))?;
                let (count, medals) = (standings.count(), trampoline::MEDALS);
                if count > medals {
                    tell(format_args!(
                        "warning: {count} medallists, though the judge promises at most {medals}"
                    ));
                }
                Ok(())
            }
        }
    }
}
