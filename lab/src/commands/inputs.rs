//! Finding and reading the inputs that `check` and `describe` are given.

use std::io::Read;
use std::path::{Path, PathBuf};

use tiebreak_console::escape::file_name;
use tiebreak_console::{Failure, Source};

use crate::layouts::{self, Answers};
use crate::package::Package;
use crate::{files, solvers};

/// A file is an input whatever its name. A folder has those that `test` would run.
pub(super) fn inputs_at(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    // A package that cannot be judged still has inputs.
    let package = (Package::is_at(path) && path.join("data").is_dir())
        .then(|| Package::read(path).ok())
        .flatten();
    let mut inputs = match package {
        Some(package) => Vec::from_iter(package.data.cases.into_iter().map(|case| case.input)),
        None => {
            layouts::tests_at(path, Answers::Optional)?.into_iter().map(|test| test.input).collect()
        }
    };
    if inputs.is_empty() {
        return Err(Failure::trouble(format_args!(
            "there are no inputs in {}: name the files, or call them X.in, in1.txt, 01 or in/X",
            file_name(path)
        )));
    }
    inputs.sort_by(|a, b| alphanumeric_sort::compare_str(file_name(a), file_name(b)));
    Ok(inputs)
}

/// The start of the input. No legal one is as long as `most`, so the rest can be left.
pub(super) fn read(source: &Source, most: u64) -> Result<Vec<u8>, Failure> {
    let mut text = Vec::new();
    let read = (solvers::installed().open)(source)?.take(most).read_to_end(&mut text);
    read.map_err(|error| Failure::unreadable(source.name(), error)).map(|_| text)
}

/// All of the input, within the limit that a file has.
pub(super) fn whole_of(source: &Source) -> Result<Vec<u8>, Failure> {
    let input = (solvers::installed().open)(source)?;
    files::whole(input).map_err(|error| Failure::unreadable(source.name(), error))
}
