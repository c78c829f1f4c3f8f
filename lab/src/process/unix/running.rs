//! A program while it runs, as its caller sees it, and the launchers that wait for the next one.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tiebreak_console::interrupt::{self, Deferred};

use super::control::{Control, Request};
use super::stack;
use super::stream::{Awaited, Stream};
use crate::process::job::{Ending, LAUNCHER, Limits, Run, Task, Usage};

/// Of the start of standard error, and of its end.
const ERROR_BYTES_KEPT: [usize; 2] = [8192, 4096];
/// How soon Ctrl-C is noticed.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Starting a launcher takes longer than many a run, so each serves one run after another.
static IDLE: Mutex<Vec<Launcher>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<Launcher>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the launchers now. They would end by themselves, but only after this process.
pub(crate) fn dismiss_launchers() {
    std::mem::take(&mut *idle()).into_iter().for_each(Launcher::dismiss);
}

struct Launcher {
    process: Child,
    control: Control,
}

impl Launcher {
    fn start() -> io::Result<Self> {
        let (control, launchers_end) = Control::open()?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(LAUNCHER).stdin(launchers_end).stdout(Stdio::null()).stderr(Stdio::null());
        // Every program inherits this. Languages without macros look for it here.
        command.env("ONLINE_JUDGE", "true");
        // Outside the terminal's process group, the launcher outlives Ctrl-C and can clean up.
        Ok(Self { process: command.process_group(0).spawn()?, control })
    }

    /// Waits until it has ended, and its program before it.
    fn dismiss(mut self) {
        drop(self.control);
        // Where SIGCHLD is ignored, this waits all the same, and then finds no child.
        let _ = self.process.wait();
    }
}

/// Dropping this ends the program and all that it has started.
pub(super) struct Running {
    /// `None` once it has reported.
    launcher: Option<Launcher>,
    /// The ending to report, if the program has been told to stop.
    stopped_as: Option<Ending>,
    errors: Stream,
    usage: Option<Usage>,
    /// The memory limit, which is also the stack's.
    memory: Option<u64>,
    _deferred: Deferred,
}

impl Running {
    pub(super) fn start(task: Task<'_>, input: OwnedFd, output: OwnedFd) -> io::Result<Self> {
        let _deferred = interrupt::defer();
        interrupt::require_none()?;
        let (errors, errors_end) = Stream::open(ERROR_BYTES_KEPT)?;
        let memory =
            task.limits.memory.map(|bytes| bytes.saturating_add(task.program.extra_memory));
        let request = Request {
            words: task.program.words_within(task.limits.memory),
            folder: task.folder.map(Into::into),
            limits: Limits { memory, ..task.limits },
            is_measured: task.is_measured,
        };
        let waiting = idle().pop();
        let mut launcher = waiting.map_or_else(Launcher::start, Ok)?;
        launcher.control.request(&request, &[input, output, errors_end])?;
        Ok(Self {
            launcher: Some(launcher),
            stopped_as: None,
            errors,
            usage: None,
            memory: task.limits.memory,
            _deferred,
        })
    }

    /// The process that the program descends from, while it runs.
    pub(super) fn ancestor(&self) -> Option<u32> {
        Some(self.launcher.as_ref()?.process.id())
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        Some(self.usage?.ending)
    }

    /// Its standard error, and its launcher's report.
    pub(super) fn awaited(&self) -> [Awaited<'_>; 2] {
        [self.errors.awaited(), self.launcher.as_ref().and_then(|it| it.control.awaited())]
    }

    /// Reads from those of [`Self::awaited`] that are ready.
    pub(super) fn attend(
        &mut self,
        [errors, report]: [bool; 2],
        buffer: &mut [u8],
    ) -> io::Result<()> {
        // A run that was cut short must not become a verdict.
        interrupt::require_none()?;
        if errors {
            self.errors.read(buffer)?;
        }
        let Some(launcher) = self.launcher.as_mut().filter(|_| report) else { return Ok(()) };
        let lost =
            |_| io::Error::other("the tiebreak process that was running it ended unexpectedly");
        let report = launcher.control.report().map_err(lost)?;
        idle().extend(self.launcher.take());
        let mut usage = report.map_err(io::Error::other)?;
        if usage.ending == Ending::Stopped {
            usage.ending = self.stopped_as.unwrap_or(usage.ending);
        }
        self.usage = Some(usage);
        self.errors.finish(buffer, |_| {})
    }

    pub(super) fn stop(&mut self, ending: Ending) {
        if let (Some(launcher), None) = (&mut self.launcher, self.stopped_as) {
            launcher.control.order_stop();
            self.stopped_as = Some(ending);
        }
    }

    /// For a program that has ended.
    pub(super) fn into_run(mut self, output: Vec<u8>, printed_too_much: bool) -> Run {
        let mut usage = self.usage.expect("its launcher has reported");
        if printed_too_much {
            usage.ending = Ending::TooMuchOutput;
        }
        let Stream { first, last, total, .. } = std::mem::take(&mut self.errors);
        let run = Run { usage, output, errors: last, first_errors: first, error_bytes: total };
        stack::warn_if_it_was_short(&run, self.memory);
        run
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.launcher.take().into_iter().for_each(Launcher::dismiss);
    }
}
