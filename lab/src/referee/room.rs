//! A working folder for one run, with copies of the files that the program may read.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tiebreak_console::Failure;
use walkdir::WalkDir;

use crate::files;
use crate::process::{Scratch, is_executable, make_executable};

/// A file's size, and when it was last changed.
type Stamp = (u64, Option<SystemTime>);

fn stamp(file: &fs::Metadata) -> Stamp {
    (file.len(), file.modified().ok())
}

pub(crate) struct Room {
    scratch: Scratch,
    given: HashMap<PathBuf, Stamp>,
}

impl Room {
    /// The files of a later folder replace those of an earlier one.
    pub(crate) fn with<'a>(
        folders: impl IntoIterator<Item = Option<&'a Path>>,
    ) -> Result<Self, Failure> {
        let (scratch, mut given) = (Scratch::new()?, HashMap::new());
        for folder in folders.into_iter().flatten() {
            for name in files::under(folder)? {
                let path = folder.join(&name);
                let unreadable = |error| files::unreadable(&path, error);
                let copy = scratch.file(name, File::open(&path).map_err(unreadable)?)?;
                if is_executable(&path) {
                    make_executable(&copy).map_err(Failure::trouble)?;
                }
                let made = stamp(&copy.metadata().map_err(unreadable)?);
                given.insert(copy, made);
            }
        }
        Ok(Self { scratch, given })
    }

    pub(crate) fn path(&self) -> &Path {
        self.scratch.path()
    }

    /// The size of the files that have been made or changed, if there are any.
    pub(super) fn bytes_written(&self) -> Option<u64> {
        let entries = WalkDir::new(self.path()).into_iter().flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .filter_map(|entry| {
                let now = stamp(&entry.metadata().ok()?);
                (self.given.get(entry.path()) != Some(&now)).then_some(now.0)
            })
            .reduce(u64::saturating_add)
    }
}
