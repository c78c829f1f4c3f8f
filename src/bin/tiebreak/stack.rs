//! Enough stack for the deepest formula or description, whatever the system gives the main thread.

use std::{panic, thread};

use tiebreak_console::Failure;

/// What Linux usually gives. Windows gives 1 MiB, which a formula at the nesting limit overflows.
const NEEDED: usize = 8_000_000;

/// Runs `job` on this thread if its stack is known to be large enough, and else on a new one.
pub(crate) fn with_enough(job: fn() -> Result<(), Failure>) -> Result<(), Failure> {
    #[cfg(unix)]
    {
        let limit = rustix::process::getrlimit(rustix::process::Resource::Stack);
        if limit.current.is_none_or(|bytes| bytes >= NEEDED as u64) {
            return job();
        }
    }
    let thread = thread::Builder::new().stack_size(NEEDED).spawn(job);
    let thread =
        thread.map_err(|error| Failure::trouble(format!("cannot start a thread: {error}")))?;
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}
