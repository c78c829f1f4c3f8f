//! Reports on standard output, and their warnings on standard error.

use std::io::{self, Write};

use tiebreak_console::{Failure, tell};

/// Prints a report, in colour on a terminal. A reader that leaves early does not change the verdict,
/// so a closed pipe is no failure here.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::writing("the report", &error))
        }
        _ => Ok(()),
    }
}

pub(super) fn warn_of(warnings: &[String]) {
    warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
}
