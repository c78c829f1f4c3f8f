//! Keeping a failure in files, without overwriting any.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tiebreak_console::interrupt;

use crate::attempt::Attempt;

/// Writes the input as `failure-N.in`, and if the right output is known, that as `.ans` and the
/// solution's as `.out`, with the first N for which all three names are free. Ctrl-C waits until they
/// are whole.
pub(crate) fn save(attempt: &Attempt, folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(folder)?;
    let named = |number: u64| {
        ["in", "ans", "out"].map(|end| folder.join(format!("failure-{number}.{end}")))
    };
    let free = |paths: &[PathBuf; 3]| paths.iter().all(|path| path.symlink_metadata().is_err());
    let paths = (1..).map(named).find(free).expect("a folder holds fewer than 2^64 files");
    let _deferred = interrupt::defer();
    // `test` would take a lone `.out` for the answer.
    let output = attempt.expected.as_ref().map(|_| &attempt.run.output);
    let files = paths.into_iter().zip([Some(&attempt.input), attempt.expected.as_ref(), output]);
    let write = |(path, contents): (PathBuf, &Vec<u8>)| {
        File::create_new(&path)?.write_all(contents).map(|()| path)
    };
    files.filter_map(|(path, contents)| Some((path, contents?))).map(write).collect()
}
