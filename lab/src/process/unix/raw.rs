//! The few process calls that neither the standard library nor rustix makes safe, each behind a
//! function that is safe with any argument.
#![allow(unsafe_code)]

use std::ffi::{CString, OsStr};
use std::io::{self, Read, Write};
use std::mem::zeroed;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, setrlimit};

use super::control::{Request, Streams};
use super::stack;

/// Starts `path` in a process group of its own, and says when.
pub(super) fn start(
    path: &Path,
    request: &Request,
    [input, output, errors]: Streams,
) -> io::Result<(Pid, Instant)> {
    // The program inherits these. Where one is refused, it still runs.
    let _ = setrlimit(Resource::Stack, stack::limit(request.limits.memory));
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    let mut command = Command::new(path);
    command.stdin(input).stdout(output).stderr(errors).process_group(0);
    if let Some(folder) = &request.folder {
        command.current_dir(folder);
    } else if !request.is_measured {
        // This shares the launcher's memory until the program replaces it. That spares a fork, but
        // counts all of the launcher's pages towards the program's peak.
        let child = command.arg0(&request.words[0]).args(&request.words[1..]).spawn()?;
        return Ok((Pid::from_child(&child), Instant::now()));
    }
    start_forked(command, path, request)
}

/// The instant is read in the child, just before the program replaces it, so that the cost of
/// forking is not the program's.
fn start_forked(
    mut command: Command,
    path: &Path,
    request: &Request,
) -> io::Result<(Pid, Instant)> {
    let c_string = |text: &OsStr| CString::new(text.as_encoded_bytes());
    let file = c_string(path.as_os_str())?;
    let arguments =
        request.words.iter().map(|word| c_string(word)).collect::<Result<Vec<_>, _>>()?;
    let addresses = arguments.iter().map(|argument| argument.as_ptr() as usize);
    let addresses: Vec<usize> = addresses.chain([0]).collect();
    let (mut clock, mut childs_clock) = io::pipe()?;
    let origin = Instant::now();
    let exec = move || {
        // The launcher has turned huge pages off, for its children too.
        #[cfg(target_os = "linux")]
        let _ = rustix::thread::disable_transparent_huge_pages(false);
        childs_clock.write_all(&(origin.elapsed().as_nanos() as u64).to_ne_bytes())?;
        // SAFETY: the list ends in null, and `arguments` lives until `spawn` has returned. This is
        // libc's call because rustix has no public `exec`, and `Command` would call `execvp`, which
        // hands a file that is no program to a shell.
        unsafe { libc::execv(file.as_ptr(), addresses.as_ptr().cast()) };
        Err(io::Error::last_os_error())
    };
    // SAFETY: `exec` makes only system calls: it neither allocates nor takes a lock.
    let child = unsafe { command.pre_exec(exec) }.spawn()?;
    // This closes our copies of the child's files, so that the read below cannot hang.
    drop(command);
    let mut nanoseconds = [0; 8];
    clock.read_exact(&mut nanoseconds)?;
    Ok((Pid::from_child(&child), origin + Duration::from_nanos(u64::from_ne_bytes(nanoseconds))))
}

/// What some processes have used.
#[derive(Clone, Copy)]
pub(super) struct Spent {
    pub(super) cpu: Duration,
    /// The resident bytes of the largest.
    pub(super) peak_memory: u64,
}

/// Waits for a child to end. What it spent includes the children that it has waited for.
pub(super) fn reap(child: Pid) -> io::Result<(ExitStatus, Spent)> {
    wait4(child.as_raw_nonzero().get(), 0)?.ok_or_else(|| io::Error::other("it did not end"))
}

/// Reaps some child that has ended, if there is one. It fails if there is no child at all.
pub(super) fn reap_any() -> io::Result<Option<Spent>> {
    Ok(wait4(-1, libc::WNOHANG)?.map(|it| it.1))
}

fn wait4(which: libc::pid_t, options: libc::c_int) -> io::Result<Option<(ExitStatus, Spent)>> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and the pointers are to live values. This is libc's call
    // because rustix has no `wait4`.
    let (found, usage) = unsafe {
        let mut usage: libc::rusage = zeroed();
        (libc::wait4(which, &mut status, options, &mut usage), usage)
    };
    if found < 0 {
        return Err(io::Error::last_os_error());
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let spent = Spent {
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * unit,
    };
    Ok((found > 0).then(|| (ExitStatus::from_raw(status), spent)))
}

/// Lets through the signals that whoever started `tiebreak` had blocked.
pub(super) fn unblock_signals() {
    // SAFETY: the set is made empty before it is used, and the old one is not asked for.
    unsafe {
        let mut none: libc::sigset_t = zeroed();
        libc::sigemptyset(&mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}
