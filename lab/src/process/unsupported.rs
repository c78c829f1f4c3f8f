//! Systems without process groups and `fork`, where other programs cannot be run safely.

use std::io;
use std::path::Path;

use tiebreak_console::Failure;

use super::job::{Dialogue, DialogueRun, Job, Run};

fn unsupported() -> io::Error {
    io::Error::other("running other programs needs a Unix system; on Windows, use WSL")
}

pub(super) fn run(_: &Job<'_>) -> io::Result<Run> {
    Err(unsupported())
}

pub(super) fn converse(_: &Dialogue<'_>) -> Result<DialogueRun, Failure> {
    Err(Failure::trouble(unsupported()))
}

pub(crate) fn launch() -> io::Result<()> {
    Err(unsupported())
}

pub(crate) fn dismiss_launchers() {}

pub(crate) fn is_executable(_: &Path) -> bool {
    false
}

pub(crate) fn make_executable(_: &Path) -> io::Result<()> {
    Err(unsupported())
}
