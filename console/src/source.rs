//! The options that name an input, and opening the file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::escape::file_name;

// What to read. A doc comment here would replace the help of each subcommand that has these.
#[allow(missing_docs)]
#[derive(clap::Args, Default)]
pub struct Source {
    /// The input; standard input when left out or `-`
    pub file: Option<PathBuf>,

    /// Decode the input from this encoding (utf-16, gbk, windows-1252, ...)
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<String>,
}

impl Source {
    /// The file at this path, or standard input for `-`.
    pub fn at(file: PathBuf) -> Self {
        Self { file: Some(file), encoding: None }
    }

    /// The file's path, unless the input is standard input.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// What messages call the input.
    pub fn name(&self) -> String {
        (self.path()).map_or("standard input".into(), file_name)
    }

    /// The file, or standard input as a file, so that a redirected one is as fast as a named one.
    pub fn open_file(&self) -> io::Result<File> {
        if let Some(path) = self.path() {
            return File::open(path);
        }
        #[cfg(unix)]
        let handle = rustix::stdio::stdin().try_clone_to_owned();
        #[cfg(windows)]
        let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
        handle.map(File::from)
    }
}
