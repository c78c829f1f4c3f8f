//! A program's input, kept in a file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;
use tiebreak_console::interrupt;

use crate::files;

/// A regular file, open for reading only, that one program after another gets as its input.
pub(crate) struct InputFile(pub(super) Arc<File>);

impl InputFile {
    pub(crate) fn existing(file: File) -> Self {
        Self(Arc::new(file))
    }

    pub(crate) fn at(path: &Path) -> Result<Self, Failure> {
        File::open(path).map(Self::existing).map_err(|error| files::unreadable(path, error))
    }

    /// A temporary file. It loses its name before it is filled, so no later exit leaves it behind.
    pub(crate) fn filled_by(
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<Self, Failure> {
        let create = || {
            let (reader, mut writer) = unnamed_file()?;
            fill(&mut writer).map(|()| Self::existing(reader))
        };
        create().map_err(no_room)
    }

    pub(crate) fn holding(bytes: &[u8]) -> Result<Self, Failure> {
        // Programs may share a file in which there is no position to move.
        static EMPTY: OnceLock<Arc<File>> = OnceLock::new();
        if let Some(empty) = EMPTY.get().filter(|_| bytes.is_empty()) {
            return Ok(Self(Arc::clone(empty)));
        }
        let file = match in_memory(bytes) {
            Some(file) => Self::existing(file),
            None => Self::filled_by(|file| file.write_all(bytes))?,
        };
        if bytes.is_empty() {
            EMPTY.get_or_init(|| Arc::clone(&file.0));
        }
        Ok(file)
    }

    /// Whether the last program left all of it unread, though it is not blank.
    pub(super) fn is_unread(&self) -> bool {
        let (mut file, mut start) = (&*self.0, Vec::new());
        io::Seek::stream_position(&mut file).is_ok_and(|at| at == 0)
            && file.take(64).read_to_end(&mut start).is_ok()
            && !start.trim_ascii().is_empty()
    }

    /// The file, from its start. All the handles that this gives share one position.
    pub(crate) fn rewound(&self) -> io::Result<File> {
        let mut file = self.0.try_clone()?;
        io::Seek::rewind(&mut file)?;
        Ok(file)
    }
}

/// A small file that is on no disk, where making and removing one costs as much as a tenth of a run.
#[cfg(target_os = "linux")]
fn in_memory(bytes: &[u8]) -> Option<File> {
    use rustix::fs::{MemfdFlags, memfd_create};
    use std::os::fd::AsRawFd;

    const MOST_BYTES: usize = 64 << 10;
    (bytes.len() <= MOST_BYTES).then_some(())?;
    let mut writer = File::from(memfd_create("input", MemfdFlags::CLOEXEC).ok()?);
    writer.write_all(bytes).ok()?;
    File::open(format!("/proc/self/fd/{}", writer.as_raw_fd())).ok()
}

#[cfg(not(target_os = "linux"))]
fn in_memory(_: &[u8]) -> Option<File> {
    None
}

/// A new file, open once for reading and once for writing. Opening it twice takes a name, so Ctrl-C
/// waits until that is gone.
fn unnamed_file() -> io::Result<(File, File)> {
    let _deferred = interrupt::defer();
    let named = tempfile::NamedTempFile::new()?;
    let reader = File::open(named.path())?;
    Ok((reader, named.into_file()))
}

pub(super) fn no_room(error: io::Error) -> Failure {
    let folder = file_name(std::env::temp_dir());
    Failure::trouble(format_args!(
        "cannot write a temporary file in {folder}: {error}; set TMPDIR to use another folder"
    ))
}
