//! The launcher: starts one program after another, holds each to its limits, ends all that it leaves
//! behind, and reports.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};
use signal_hook::consts::SIGCHLD;

use super::control::{Control, Request, Streams};
use super::deadline::Deadline;
use super::descendants::{self, EarlierProcesses, Family};
use super::raw;
use super::stream::{ready, to_read};
use crate::process::job::{Clock, Ending, Usage};

const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// Serves the requests that come on the socket that is standard input.
pub(crate) fn launch() -> io::Result<()> {
    let control = Control::accept()
        .ok_or_else(|| io::Error::other("only tiebreak itself can start this subcommand"))?;
    // The handler also undoes an inherited order to ignore the signal, which would lose each status.
    let (child_signals, handlers_end) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, handlers_end)?;
    raw::unblock_signals();
    descendants::adopt_orphans();
    let mut launcher = Launcher { control, child_signals, earlier: EarlierProcesses::present() };
    while let Some((request, streams)) = launcher.control.next_request()? {
        let report = launcher.supervise(&request, streams).map_err(|error| explain(&error));
        launcher.control.send_report(&report)?;
    }
    Ok(())
}

struct Launcher {
    control: Control,
    /// Gets a byte whenever a child ends.
    child_signals: UnixStream,
    earlier: EarlierProcesses,
}

impl Launcher {
    fn supervise(&mut self, request: &Request, streams: Streams) -> io::Result<Usage> {
        let limits = request.limits;
        self.earlier.refresh();
        let (program, start) = raw::start(&locate(&request.words[0])?, request, streams)?;
        let mut deadline = Deadline::new(limits.time, limits.clock);
        let exceeded = self.watch((program, start), &mut deadline, limits.memory);
        let wall = start.elapsed();
        let is_late = deadline.left(wall, || self.family().core_time()).is_zero();

        // Until the child is reaped, nothing else can have its number. Either call fails only if
        // there is nothing left to kill. The second is in case it has moved to another group.
        let _ = kill_process_group(program, Signal::KILL);
        let _ = kill_process(program, Signal::KILL);
        let (status, mut spent) = raw::reap(program)?;
        descendants::end_all(&mut spent);

        let ending = match (exceeded?, status.code()) {
            (Some(limit), _) => limit,
            _ if limits.memory.is_some_and(|limit| spent.peak_memory > limit) => {
                Ending::OutOfMemory
            }
            _ if is_late || limits.clock != Clock::Wall && spent.cpu > limits.time => {
                Ending::OutOfTime
            }
            (_, Some(code)) => Ending::Status(code),
            (_, None) => Ending::Signal(status.signal().unwrap_or_default()),
        };
        Ok(Usage { ending, wall, cpu: spent.cpu, peak_memory: spent.peak_memory })
    }

    fn family(&self) -> Family {
        Family::under(std::process::id(), &self.earlier)
    }

    /// Waits until the program ends, exceeds a limit, or is to be stopped.
    fn watch(
        &mut self,
        (program, start): (Pid, Instant),
        deadline: &mut Deadline,
        memory: Option<u64>,
    ) -> io::Result<Option<Ending>> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
        let mut next_memory_check = start + MEMORY_CHECK_INTERVAL;
        while waitid(WaitId::Pid(program), peek)?.is_none() {
            let mut nap = deadline.left(start.elapsed(), || self.family().core_time());
            if nap.is_zero() {
                return Ok(Some(Ending::OutOfTime));
            }
            if let Some(limit) = memory {
                if Instant::now() >= next_memory_check {
                    if self.family().holds_more_than(limit) {
                        return Ok(Some(Ending::OutOfMemory));
                    }
                    next_memory_check = Instant::now() + MEMORY_CHECK_INTERVAL;
                }
                nap = nap.min(next_memory_check.saturating_duration_since(Instant::now()));
            }
            match ready([to_read(&self.child_signals), self.control.awaited()], nap)? {
                [true, _] => _ = self.child_signals.read(&mut [0; 64])?,
                [_, true] => return Ok(Some(Ending::Stopped)),
                _ => {}
            }
        }
        Ok(None)
    }
}

/// The file that `name` runs, found as a shell would find it.
fn locate(name: &OsStr) -> io::Result<PathBuf> {
    if name.as_encoded_bytes().contains(&b'/') {
        return std::path::absolute(name);
    }
    let folders = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    let found = which::which_in(name, Some(folders), ".").map_err(|_| {
        io::Error::other(match Path::new(name).is_file() {
            true => "it is not on the PATH; for a file in this folder, put ./ before its name",
            false => "there is no such program or file",
        })
    })?;
    std::path::absolute(found)
}

fn explain(error: &io::Error) -> String {
    match Errno::from_io_error(error) {
        Some(Errno::ACCESS | Errno::NOEXEC) => format!(
            "{error}; name its interpreter, as in `lua a.lua`, or add its language to tiebreak.toml"
        ),
        _ => error.to_string(),
    }
}
