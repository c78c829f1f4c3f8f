//! What a judge would say of one run.

use super::compare::{Comparison, Difference};
use super::process::{Clock, Ending, Limits, Run};
use super::text::{mebibytes, seconds};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// Only of a package's submission. Elsewhere a failed build is no verdict.
    CompileError,
}

impl Verdict {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::WrongAnswer => "Wrong answer",
            Self::RuntimeError => "Runtime error",
            Self::TimeLimit => "Time limit exceeded",
            Self::MemoryLimit => "Memory limit exceeded",
            Self::OutputLimit => "Output limit exceeded",
            Self::CompileError => "Compile error",
        }
    }
}

/// A verdict with its grounds.
#[derive(Clone, Debug)]
pub(crate) struct Ruling {
    pub(crate) verdict: Verdict,
    /// A clause such as `it exited with status 3`.
    pub(crate) reason: String,
    pub(crate) difference: Option<Difference>,
    /// All that a checker or an interactor said.
    pub(crate) message: String,
}

impl Ruling {
    pub(crate) fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { verdict, reason: reason.into(), difference: None, message: String::new() }
    }

    pub(crate) fn accepting() -> Self {
        Self::new(Verdict::Accepted, "")
    }

    pub(crate) fn out_of_time(limits: &Limits) -> Self {
        let clock = if limits.clock == Clock::Wall { "" } else { " of CPU time" };
        Self::new(
            Verdict::TimeLimit,
            format!("it ran for more than {}{clock}", seconds(limits.time)),
        )
    }

    /// The ruling on how `run` ended, whatever it printed.
    pub(crate) fn on_ending(run: &Run, limits: &Limits) -> Self {
        let (verdict, reason) = match run.usage.ending {
            Ending::Status(0) => (Verdict::Accepted, String::new()),
            Ending::Status(status) => {
                (Verdict::RuntimeError, format!("it exited with status {status}"))
            }
            Ending::Signal(signal) => {
                let name = signal_name(signal).map_or(String::new(), |name| format!(" ({name})"));
                (Verdict::RuntimeError, format!("it was ended by signal {signal}{name}"))
            }
            Ending::OutOfTime if limits.clock != Clock::Wall && run.usage.cpu < limits.time => (
                Verdict::TimeLimit,
                format!("it slept or waited for more than {}", seconds(limits.time)),
            ),
            Ending::OutOfTime => return Self::out_of_time(limits),
            Ending::Stalled => {
                (Verdict::TimeLimit, "it and the interactor were both waiting for input".into())
            }
            Ending::Stopped => (Verdict::RuntimeError, "it was stopped".into()),
            Ending::OutOfMemory => {
                let limit = mebibytes(limits.memory.unwrap_or_default());
                (Verdict::MemoryLimit, format!("it used more than {limit} of memory"))
            }
            Ending::TooMuchOutput => {
                let limit = mebibytes(limits.output as u64);
                (Verdict::OutputLimit, format!("it printed more than {limit}"))
            }
        };
        Self::new(verdict, reason)
    }

    /// The ruling on what a run printed.
    pub(crate) fn on_output(output: &[u8], expected: &[u8], comparison: Comparison) -> Self {
        let Some(difference) = comparison.first_difference(expected, output) else {
            return Self::accepting();
        };
        let line = difference.actual.line + 1;
        let reason = if output.is_empty() {
            "it printed nothing".to_owned()
        } else if difference.white_space_alone {
            format!("the outputs differ in white space alone, first on line {line}")
        } else {
            format!("the outputs first differ on line {line}")
        };
        Self { difference: Some(difference), ..Self::new(Verdict::WrongAnswer, reason) }
    }

    pub(crate) fn accepts(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

#[cfg(unix)]
fn signal_name(signal: i32) -> Option<&'static str> {
    use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGTERM};
    Some(match signal {
        SIGSEGV => "SIGSEGV: a bad memory access or a stack overflow",
        SIGABRT => "SIGABRT: a failed assertion or an uncaught exception",
        SIGFPE => "SIGFPE: division by zero",
        SIGILL => "SIGILL: an illegal instruction",
        SIGTERM => "SIGTERM",
        SIGBUS => "SIGBUS: a bad memory access",
        SIGKILL => "SIGKILL",
        _ => return None,
    })
}

/// Only on Unix does a signal end a program.
#[cfg(not(unix))]
fn signal_name(_signal: i32) -> Option<&'static str> {
    None
}
