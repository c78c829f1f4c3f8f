//! Starting and ending the process on Linux, without what a short run has no time for.
//!
//! Rust's own start reads `/proc/self/maps` and sets up a signal stack, only to name a stack overflow.
//! mimalloc's constructor reads several files and maps its tables, which a problem of the judge's size
//! never uses. The usual end lets mimalloc give back memory that the system is about to take anyway.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::fs::File;
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::OsStrExt;
use std::panic::UnwindSafe;

use rustix::stdio;
use tiebreak_console::Failure;

use crate::{command, solve, status};

/// Constructors run in the order of their numbers, and mimalloc's has 101. If this one's job outgrows
/// the allocator's region, mimalloc starts at its first allocation, as it does for any early caller.
/// Where the order is another, the job is only a little slower.
#[used]
// SAFETY: the section holds pointers to functions, which glibc calls as it calls `main`.
#[unsafe(link_section = ".init_array.00100")]
static BEFORE_MIMALLOC: unsafe extern "C" fn(c_int, *const *const c_char) = solve_without_options;

/// Solves `PROBLEM [FILE]` and ends the process. It returns for any other command line.
///
/// # Safety
///
/// `words` must point to `count` C strings.
unsafe extern "C" fn solve_without_options(count: c_int, words: *const *const c_char) {
    // SAFETY: the caller promises so many strings.
    let word = |at: c_int| unsafe { CStr::from_ptr(*words.add(at as usize)) };
    let args = (1..count).map(|at| OsStr::from_bytes(word(at).to_bytes()).to_owned());
    if let Some(problem) = solve::Command::without_options(args) {
        run(|| problem.run())
    }
}

// SAFETY: with `no_main`, nothing else has this name. glibc hands the arguments to `std` by itself.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    run(command::run)
}

/// Does the rest of what Rust's start does, runs `job`, and ends the process with its status.
fn run(job: impl FnOnce() -> Result<(), Failure> + UnwindSafe) -> ! {
    // A closed standard stream would give its number to the next file that is opened.
    for stream in [stdio::stdin(), stdio::stdout(), stdio::stderr()] {
        if rustix::io::fcntl_getfd(stream).is_err() {
            let _ = File::options().read(true).write(true).open("/dev/null").map(File::into_raw_fd);
        }
    }
    // SAFETY: ignoring a signal installs no handler. A closed pipe is then an error of the write.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    let status = status::of(job);

    // SAFETY: every writer flushes its output, and nothing else needs to be done on the way out.
    unsafe { libc::_exit(status.into()) }
}
