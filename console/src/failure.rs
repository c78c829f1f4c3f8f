//! How a subcommand ends early, and what it says on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use crate::escape;

/// An exit status, with the reason when that has not been printed yet.
#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: Option<String>,
}

impl Failure {
    /// Status 1: the data was refused.
    pub fn refused(message: impl Display) -> Self {
        Self::status(1).saying(message)
    }

    /// Status 2: bad options, or a file that cannot be read or written.
    pub fn trouble(message: impl Display) -> Self {
        Self::status(2).saying(message)
    }

    /// Any status, in silence.
    pub fn status(status: u8) -> Self {
        let message = None;
        Self { status, message }
    }

    /// The same status, with this reason.
    pub fn saying(self, message: impl Display) -> Self {
        let message = Some(message.to_string());
        Self { message, ..self }
    }

    /// A failed read of `name`.
    pub fn unreadable(name: impl Display, cause: impl Display) -> Self {
        Self::trouble(format_args!("cannot read {name}: {cause}"))
    }

    /// A failed write to `name`. A reader that closed the pipe has all it wants: status 0.
    pub fn writing(name: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::status(0),
            _ => Self::trouble(format_args!("cannot write {name}: {error}")),
        }
    }

    /// Prints the reason, and gives the exit status.
    pub fn report(self) -> u8 {
        if let Some(message) = self.message {
            tell(message);
        }
        self.status
    }
}

/// Prints a line on standard error. If that is closed, there is nobody left to tell.
pub fn tell(message: impl Display) {
    let _ = io::stderr().write_all(escape::message(&format!("tiebreak: {message}\n")).as_bytes());
}
