//! Ctrl-C, SIGTERM and SIGHUP. They end this process as usual, but wait while it has something that
//! must not be left behind: a running program, a temporary file with a name, or half a file.

#[cfg(unix)]
#[path = "unix.rs"]
mod platform;
#[cfg(not(unix))]
#[path = "unsupported.rs"]
mod platform;

use std::io;

pub use platform::{Deferred, defer};

/// A program that keeps sending SIGCONT itself must not be run for ever.
const MOST_REPEATS: usize = 10;

/// Fails if a signal is waiting. Long work under a guard calls this, and so comes to drop the guard.
pub fn require_none() -> io::Result<()> {
    if platform::is_pending() { Err(io::Error::other("interrupted")) } else { Ok(()) }
}

/// Does timed `work`, and again if this process was suspended meanwhile, as by Ctrl-Z.
pub fn unsuspended<T>(mut work: impl FnMut() -> T) -> T {
    for _ in 0..MOST_REPEATS {
        let before = platform::resumptions();
        let result = work();
        if platform::resumptions() == before {
            return result;
        }
    }
    work()
}
