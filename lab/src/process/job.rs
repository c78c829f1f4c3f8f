//! What to run and within which limits, and how the run went.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::input_file::InputFile;
use super::program::Program;

/// The hidden subcommand that makes this binary a launcher.
pub(crate) const LAUNCHER: &str = "launch-measured";

/// A program with its limits.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub(crate) program: &'a Program,
    pub(crate) limits: Limits,
    /// Where it runs, if not in the current folder.
    pub(crate) folder: Option<&'a Path>,
    /// Whether its time and peak memory are shown. If not, it is started in a quicker way that blurs them.
    pub(crate) is_measured: bool,
}

/// One run to make.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) task: Task<'a>,
    pub(crate) input: &'a InputFile,
    pub(crate) feed: Feed,
    pub(crate) output: Output,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub(crate) time: Duration,
    pub(crate) clock: Clock,
    /// Resident bytes, of the program and its children together. The stack may grow as large.
    pub(crate) memory: Option<u64>,
    /// Bytes of standard output.
    pub(crate) output: usize,
}

/// What a time limit measures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Clock {
    /// The wall clock, less the time spent waiting for a free core where the system tells it.
    Wall,
    /// The CPU time of all threads and children. So that a program cannot sleep for ever, it gets
    /// twice as long on the wall clock, and this much more.
    Cpu { spare: Duration },
}

impl Clock {
    pub(crate) const CPU: Self = Self::Cpu { spare: Duration::from_secs(1) };
}

/// How a program gets its input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Feed {
    File,
    Pipe,
}

/// What becomes of a program's standard output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Output {
    Kept,
    /// Read through a pipe, and dropped.
    Drained,
    /// Sent to the null device.
    Discarded,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Status(i32),
    Signal(i32),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    /// The caller had it stopped.
    Stopped,
    /// Neither it nor its interactor had anything to do.
    Stalled,
}

/// What the launcher measured.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) ending: Ending,
    pub(crate) wall: Duration,
    pub(crate) cpu: Duration,
    pub(crate) peak_memory: u64,
}

impl Usage {
    pub(crate) fn time(&self, clock: Clock) -> Duration {
        if clock == Clock::Wall { self.wall } else { self.cpu }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) usage: Usage,
    pub(crate) output: Vec<u8>,
    /// The end of standard error.
    pub(crate) errors: Vec<u8>,
    /// Its start, where a compiler has the fault that counts.
    pub(crate) first_errors: Vec<u8>,
    /// How much it wrote to standard error in all.
    pub(crate) error_bytes: usize,
}

/// A solution and an interactor, each of which reads what the other prints.
pub(crate) struct Dialogue<'a> {
    pub(crate) solution: Task<'a>,
    /// Its time limit also bounds how long it may keep the solution waiting, or outlast it.
    pub(crate) interactor: Task<'a>,
    /// If the interactor ends in any other way, the solution is stopped.
    pub(crate) accepting_status: i32,
}

pub(crate) struct DialogueRun {
    /// Its output is the conversation: its own lines after `> `, and the interactor's after `< `.
    pub(crate) solution: Run,
    pub(crate) interactor: Run,
    /// Whether the interactor was done before it could have seen the solution end.
    pub(crate) interactor_ended_first: bool,
}
