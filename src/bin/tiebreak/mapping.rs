//! Asking the system for faster input. Only the binary maps a file, since a mapped file that shrinks
//! raises a signal, and a library must not own signal handlers.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read, Seek};

use tiebreak::{Error, Input, Options};

/// Bytes that another process can change at any time. A `str` of them could stop being UTF-8 after
/// it was checked, so they leave this module only as copies, or for a problem's solver.
pub(super) struct Mapped {
    bytes: &'static [u8],
    file: File,
    size: u64,
}

const SHRANK: &str = "the file shrank while it was read";

/// The solver of a judge problem. These parse bytes, check every access, and make no `str`.
pub(super) type Solver<T> = fn(Input<'static>, &Options) -> Result<T, Error>;

impl Mapped {
    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Each block is copied before it is looked at.
    pub(super) fn copied(self) -> Input<'static> {
        Input::reader(self)
    }

    pub(super) fn solved_in_place<T>(
        self,
        solve: Solver<T>,
        options: &Options,
    ) -> Result<T, Error> {
        let solved = solve(Input::bytes(self.bytes), options);
        self.check_size()?;
        solved
    }

    /// What a file loses of its last page reads as zeros, and raises no signal.
    fn check_size(&self) -> io::Result<()> {
        if self.file.metadata()?.len() < self.size { Err(io::Error::other(SHRANK)) } else { Ok(()) }
    }
}

impl Read for Mapped {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.check_size().map(|()| count)
    }
}

/// The rest of a regular file, mapped until the process ends. Nothing else can be mapped.
pub(super) fn map(mut file: &File, name: &str) -> io::Result<Option<Mapped>> {
    let facts = file.metadata()?;
    if !facts.is_file() {
        return Ok(None);
    }
    let start = file.stream_position()?;
    if start >= facts.len() {
        return Ok(None);
    }
    #[cfg(unix)]
    shrinking::end_with(format!("tiebreak: cannot read {name}: {SHRANK}\n"));
    #[cfg(not(unix))]
    let _ = name;
    // SAFETY: another process may change the file, which no reader can prevent. `Mapped` lets nothing
    // rely on what the bytes hold, and a page that is gone ends the process through the handler above.
    let map = unsafe { memmap2::MmapOptions::new().offset(start).map(file)? };
    Ok(Some(Mapped { bytes: Box::leak(Box::new(map)), file: file.try_clone()?, size: facts.len() }))
}

/// Lets whoever writes to a pipe run 1 MiB ahead, so that the two ends seldom wait for each other.
#[cfg(target_os = "linux")]
pub(super) fn widen_pipe(file: &File) {
    // For anything but a pipe this fails and changes nothing.
    let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
}

#[cfg(unix)]
mod shrinking {
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicBool, Ordering};

    static MESSAGE: OnceLock<String> = OnceLock::new();
    static ENDING: AtomicBool = AtomicBool::new(false);

    /// From now on, touching a page that the file has lost prints `message` and exits with 2.
    pub(super) fn end_with(message: String) {
        MESSAGE.get_or_init(|| message);
        // SAFETY: the handler uses only atomics and calls that are safe in a signal handler.
        unsafe { libc::signal(libc::SIGBUS, on_bus_error as *const () as libc::sighandler_t) };
    }

    extern "C" fn on_bus_error(_: libc::c_int) {
        let message = MESSAGE.get().map_or("", String::as_str);
        // Several threads may fault at once. The first one speaks, and the others wait for the end.
        while ENDING.swap(true, Ordering::Relaxed) {
            // SAFETY: `pause` is safe in a signal handler.
            unsafe { libc::pause() };
        }
        // SAFETY: both calls are safe in a signal handler, and the message is never freed.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(2);
        }
    }
}
