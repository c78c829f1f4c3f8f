//! Running a generator, a reference, a validator or a checker. If one fails, that is no verdict on the
//! solution.

use std::path::Path;
use std::time::Duration;

use tiebreak_console::Failure;
use tiebreak_console::interrupt::unsuspended;

use super::process::{Clock, Ending, Feed, InputFile, Job, Limits, Output, Program, Run, Task};
use super::text::last_words;
use super::verdict::Ruling;

const MOST_OUTPUT: usize = 256 << 20;

#[derive(Clone, Copy)]
pub(crate) struct TrustedRunner {
    pub(crate) limits: Limits,
    pub(crate) feed: Feed,
}

impl TrustedRunner {
    /// For where there are no limits to go by.
    pub(crate) const PATIENT: Self = Self {
        limits: Limits {
            time: Duration::from_secs(120),
            clock: Clock::Wall,
            memory: None,
            output: MOST_OUTPUT,
        },
        feed: Feed::File,
    };

    /// A reference is often brute force, so its limits are well above the solution's.
    pub(crate) fn beside(solution: Limits, feed: Feed) -> Self {
        let limits = Limits {
            time: (5 * solution.time).max(Duration::from_secs(5)),
            clock: Clock::Wall,
            memory: solution.memory.map(|bytes| bytes.max(2 << 30)),
            output: MOST_OUTPUT,
        };
        Self { limits, feed }
    }

    /// A run, however it ends. If it cannot start, the message starts with `blame`.
    pub(crate) fn run(
        self,
        program: &Program,
        (input, folder): (&InputFile, Option<&Path>),
        blame: &str,
    ) -> Result<Run, Failure> {
        let task = Task { program, limits: self.limits, folder, is_measured: false };
        let job = Job { task, input, feed: self.feed, output: Output::Kept };
        let unstarted = |error| Failure::trouble(format_args!("{blame}: cannot start it: {error}"));
        job.unless_unread(job.try_run().map_err(unstarted)?)
    }

    pub(crate) fn run_on(
        self,
        program: &Program,
        input: &[u8],
        blame: &str,
    ) -> Result<Run, Failure> {
        let input = InputFile::holding(input)?;
        unsuspended(|| self.run(program, (&input, None), blame))
    }

    pub(crate) fn failure(self, run: &Run, blame: &str) -> Failure {
        Failure::trouble(format_args!("{blame}: {}", self.account_of(run)))
    }

    /// What `program` prints. If it fails, the message starts with `blame`.
    pub(crate) fn output_of(
        self,
        program: &Program,
        input: &[u8],
        blame: &str,
    ) -> Result<Vec<u8>, Failure> {
        let run = self.run_on(program, input, blame)?;
        if run.usage.ending == Ending::Status(0) {
            Ok(run.output)
        } else {
            Err(self.failure(&run, blame))
        }
    }

    /// What a validator says against an input, unless it exits with one of the `accepting` statuses.
    pub(crate) fn objection(
        self,
        validator: &Program,
        input: (&InputFile, Option<&Path>),
        accepting: &[i32],
    ) -> Result<Option<String>, Failure> {
        let blame = format!("the validator {} failed", validator.quoted());
        let mut run = unsuspended(|| self.run(validator, input, &blame))?;
        if run.errors.is_empty() {
            run.errors = std::mem::take(&mut run.output);
        }
        Ok(match run.usage.ending {
            Ending::Status(status) if accepting.contains(&status) => None,
            _ => Some(self.account_of(&run)),
        })
    }

    /// How a run ended, and its last words.
    pub(crate) fn account_of(self, run: &Run) -> String {
        let reason = match run.usage.ending {
            Ending::Status(0) => "it exited with status 0".into(),
            Ending::Stalled => "it did not end after its input had".into(),
            _ => Ruling::on_ending(run, &self.limits).reason,
        };
        reason + &last_words(&run.errors)
    }
}
