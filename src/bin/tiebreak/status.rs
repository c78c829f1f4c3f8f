//! Turning the end of a job, or its panic, into a message and an exit status.

use std::panic::{self, UnwindSafe};
use std::sync::{Mutex, PoisonError};

use tiebreak_console::Failure;

/// What the latest panic said, and where. The library turns some panics of the crates that read and
/// write workbooks into errors, so one is told only if it gets as far as this module.
static LATEST_PANIC: Mutex<String> = Mutex::new(String::new());

pub(crate) fn of(job: impl FnOnce() -> Result<(), Failure> + UnwindSafe) -> u8 {
    let latest = || LATEST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |facts| {
        let place = facts.location().map(|it| format!(" ({it})")).unwrap_or_default();
        *latest() = format!("{}{place}", facts.payload_as_str().unwrap_or_default());
    }));
    let outcome = panic::catch_unwind(job).unwrap_or_else(|_| {
        let cause = latest();
        Err(Failure::trouble(format_args!(
            "stopped by a bug in tiebreak; please report it: {cause}"
        )))
    });
    outcome.map_or_else(Failure::report, |()| 0)
}
