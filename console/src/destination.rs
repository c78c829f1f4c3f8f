//! Where a result goes: standard output, or a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::escape::file_name;
use crate::failure::Failure;
use crate::interrupt::{self, Deferred};
use crate::memory::watch_draft;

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

/// Whether the path stands for a file that is open already. Such a file is added to, and not replaced.
pub fn is_an_open_file(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

/// Writes a temporary file beside `path`, and renames it once it is whole.
fn replace<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let earlier = fs::metadata(path).ok();
    if is_an_open_file(path) || earlier.as_ref().is_some_and(|facts| !facts.is_file()) {
        // An open file, a device or a named pipe must stay what it is. A directory fails to open.
        return write(&mut File::options().append(true).open(path)?);
    }
    if earlier.is_some() {
        // A rename would get past the file's write protection.
        File::options().write(true).open(path)?;
    }
    let mut draft = Draft { path: link_target(path)?, earlier, started: None };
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
    /// The file that it replaces.
    earlier: Option<fs::Metadata>,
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
                    .make_in(self.path.with_file_name(""), |name| {
                        watch_draft(name, || create(name, self.earlier.is_some()))
                    })?;
                if let Some(earlier) = &self.earlier {
                    give_same_access(file.as_file(), earlier)?;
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

/// A file that `is_private` is its owner's alone, until it is given other access.
#[cfg_attr(not(unix), allow(unused_variables))]
fn create(path: &Path, is_private: bool) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_private { 0o600 } else { 0o666 });
    options.write(true).create_new(true).open(path)
}

/// Gives the file the group and the mode of the `earlier` one, and its owner if that is allowed.
#[cfg(unix)]
fn give_same_access(file: &File, earlier: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let (group, mut mode) = (Some(earlier.gid()), earlier.mode());
    let kept = fchown(file, Some(earlier.uid()), group).or_else(|_| fchown(file, None, group));
    if kept.is_err() && file.metadata()?.gid() != earlier.gid() {
        // The user is not in that group. Their own must not get what was meant for it.
        mode &= !0o070 | (mode & 0o007) << 3;
    }
    file.set_permissions(fs::Permissions::from_mode(mode))
}

#[cfg(not(unix))]
fn give_same_access(file: &File, earlier: &fs::Metadata) -> io::Result<()> {
    file.set_permissions(earlier.permissions())
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
