//! Where a result goes: standard output, or a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::escape::file_name;
use crate::failure::Failure;
use crate::interrupt::{self, Deferred};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Runs `write` on the file at `path`, or on standard output when there is none or it is `-`.
///
/// Nothing is buffered here, as every writer sends large pieces.
pub fn write_to<T>(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<T, Failure> {
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => {
            replace(path, write).map_err(|error| Failure::writing(file_name(path), &error))
        }
        None => to_stdout(write).map_err(|error| Failure::writing("the output", &error)),
    }
}

fn to_stdout<T>(write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    // `Stdout` would look for line ends in every piece, and write what follows the last apart.
    #[cfg(unix)]
    let mut out = File::from(rustix::stdio::stdout().try_clone_to_owned()?);
    #[cfg(not(unix))]
    let mut out = io::stdout().lock();
    let value = write(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// Writes a temporary file beside `path`, and renames it once it is whole.
fn replace<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let earlier = fs::metadata(path).ok();
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    let is_descriptor = descriptors.iter().any(|start| path.starts_with(start));
    if is_descriptor || earlier.as_ref().is_some_and(|facts| !facts.is_file()) {
        // An open file, a device or a named pipe must stay what it is. A directory fails to open.
        return write(&mut File::options().append(true).open(path)?);
    }
    if earlier.is_some() {
        // A rename would get past the file's write protection.
        File::options().write(true).open(path)?;
    }
    let permissions = earlier.map(|facts| facts.permissions());
    let mut draft = Draft { path: link_target(path)?, permissions, started: None };
    let value = write(&mut draft)?;
    draft.finish()?;
    Ok(value)
}

/// Where the symbolic links lead, whether or not a file is there yet. They stay as they are.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.with_file_name("").join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links lead in a circle"))
}

/// The temporary file. Ctrl-C waits while it exists, and is looked for at each write. So it is made
/// only at the first write, when a writer's long preparations are over.
struct Draft {
    path: PathBuf,
    permissions: Option<fs::Permissions>,
    /// These are dropped in this order: the file is gone before a signal ends the process.
    started: Option<(NamedTempFile, Deferred)>,
}

impl Draft {
    fn file(&mut self) -> io::Result<&File> {
        interrupt::require_none()?;
        let started = match self.started.take() {
            Some(started) => started,
            None => {
                let deferred = interrupt::defer();
                let file = tempfile::Builder::new()
                    .prefix(".tiebreak-")
                    .make_in(self.path.with_file_name(""), |name| File::create_new(name))?;
                if let Some(permissions) = self.permissions.take() {
                    file.as_file().set_permissions(permissions)?;
                }
                (file, deferred)
            }
        };
        Ok(self.started.insert(started).0.as_file())
    }

    fn finish(mut self) -> io::Result<()> {
        self.file()?.sync_data()?;
        self.file()?;
        let (file, _deferred) = self.started.take().expect("it has just been started");
        // The error holds the file, which must not outlive the guard.
        file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
