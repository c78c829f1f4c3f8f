//! Running a program that may misbehave, within limits, and measuring it.
//!
//! Each run goes through a launcher: a second, small `tiebreak` process that starts the program,
//! times it, and ends whatever it leaves behind. The system charges a new process with the memory of
//! the one that forked it, so only a small parent can report the program's own peak.

mod input_file;
#[cfg_attr(not(unix), allow(dead_code))]
mod job;
#[cfg(unix)]
#[path = "unix/mod.rs"]
mod platform;
#[cfg(not(unix))]
#[path = "unsupported.rs"]
mod platform;
#[cfg_attr(not(unix), allow(dead_code))]
mod program;
mod scratch;

use std::io;

pub(crate) use input_file::InputFile;
pub(crate) use job::{
    Clock, Dialogue, DialogueRun, Ending, Feed, Job, LAUNCHER, Limits, Output, Run, Task, Usage,
};
pub(crate) use platform::{dismiss_launchers, is_executable, launch, make_executable};
pub(crate) use program::Program;
pub(crate) use scratch::Scratch;

use tiebreak_console::Failure;

impl Job<'_> {
    /// Runs the program to its end. When this returns, none of its processes is left.
    pub(crate) fn try_run(&self) -> io::Result<Run> {
        platform::run(self)
    }

    /// The same, where a program that cannot start ends the subcommand.
    pub(crate) fn run(&self) -> Result<Run, Failure> {
        self.try_run()
            .map_err(|error| self.task.program.cannot_start(&error))
            .and_then(|run| self.unless_unread(run))
    }

    /// Refuses the run of a solution or a reference that has taken its input from some file instead.
    /// Its output has nothing to do with the input, so neither a pass nor a failure would be true.
    pub(crate) fn unless_unread(&self, run: Run) -> Result<Run, Failure> {
        let program = self.task.program;
        let is_suspect =
            program.is_solver && self.feed == Feed::File && run.usage.ending == Ending::Status(0);
        match program.advice_on_files() {
            Some(advice) if is_suspect && self.input.is_unread() => {
                Err(Failure::trouble(format_args!("standard input was never read, and {advice}")))
            }
            _ => Ok(run),
        }
    }
}

impl Dialogue<'_> {
    /// Runs both programs to their ends.
    pub(crate) fn run(&self) -> Result<DialogueRun, Failure> {
        platform::converse(self)
    }
}
