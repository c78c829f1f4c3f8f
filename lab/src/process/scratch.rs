//! A temporary folder that Ctrl-C does not leave behind.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tiebreak_console::Failure;
use tiebreak_console::interrupt::{self, Deferred};

use super::input_file::no_room;

pub(crate) struct Scratch {
    /// These are dropped in this order: the folder is gone before a signal ends the process.
    folder: TempDir,
    _deferred: Deferred,
}

impl Scratch {
    pub(crate) fn new() -> Result<Self, Failure> {
        Self::within(&std::env::temp_dir()).map_err(no_room)
    }

    pub(crate) fn within(parent: &Path) -> io::Result<Self> {
        let _deferred = interrupt::defer();
        Ok(Self { folder: TempDir::with_prefix_in("tiebreak-", parent)?, _deferred })
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A new file with what `contents` reads as.
    pub(crate) fn file(
        &self,
        name: impl AsRef<Path>,
        mut contents: impl io::Read,
    ) -> Result<PathBuf, Failure> {
        let path = self.path().join(name);
        let mut write = || {
            fs::create_dir_all(path.parent().unwrap_or(self.path()))?;
            io::copy(&mut contents, &mut fs::File::create(&path)?)
        };
        write().map_err(no_room).map(|_| path.clone())
    }

    pub(crate) fn folder(&self, name: &str) -> Result<PathBuf, Failure> {
        let path = self.path().join(name);
        fs::create_dir_all(&path).map_err(no_room).map(|()| path)
    }
}
