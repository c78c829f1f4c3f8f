//! Keeping the output away from the inputs, and from other work.

use std::fs::{self, File};
use std::path::Path;

use tiebreak::rank::{Rules, Standings};
use tiebreak_console::escape::file_name;
use tiebreak_console::{Failure, Source};

use crate::wording::blame;

/// Fails if the output, which is standard output unless it has a path, is one of the `inputs`.
pub(super) fn spare_inputs<'a>(
    output: Option<&Path>,
    mut inputs: impl Iterator<Item = &'a Source>,
    rules: &Rules,
) -> Result<(), Failure> {
    let Some(target) = identity::of_output(output) else { return Ok(()) };
    let is_the_output =
        |input: &&Source| identity::of_input(input).is_some_and(|own| own == target);
    match (inputs.find(is_the_output), output) {
        (None, _) => Ok(()),
        (Some(_), Some(path)) => Err(Failure::trouble(format_args!(
            "-o would overwrite the input {}: name another file",
            file_name(path)
        ))),
        (Some(input), None) => {
            let name = input.name();
            rules.check_writing_into(&name).map_err(|error| blame(&name, error))
        }
    }
}

/// Fails if the file at `path` is other work than earlier standings.
pub(super) fn spare_other_work(
    path: &Path,
    standings: &Standings,
    rules: &Rules,
) -> Result<(), Failure> {
    // To open a named pipe would take what is in it, and what cannot be read cannot be judged.
    let is_replaced = path.is_file() && !tiebreak_console::destination::is_an_open_file(path);
    let Some(file) = is_replaced.then(|| File::open(path).ok()).flatten() else { return Ok(()) };
    let name = file_name(path);
    standings.check_replacing(&name, file, rules).map_err(|error| blame(&name, error))
}

/// What tells one regular file from another, by whatever path or link it is reached.
#[cfg(unix)]
mod identity {
    use std::os::unix::fs::MetadataExt;

    use super::{File, Path, Source, fs};

    #[derive(PartialEq)]
    pub(super) struct Identity {
        device: u64,
        inode: u64,
    }

    fn of(facts: std::io::Result<fs::Metadata>) -> Option<Identity> {
        let facts = facts.ok().filter(fs::Metadata::is_file)?;
        Some(Identity { device: facts.dev(), inode: facts.ino() })
    }

    pub(super) fn of_input(input: &Source) -> Option<Identity> {
        of(input.path().map_or_else(|| input.open_file()?.metadata(), fs::metadata))
    }

    pub(super) fn of_output(path: Option<&Path>) -> Option<Identity> {
        let stdout = || File::from(rustix::stdio::stdout().try_clone_to_owned()?).metadata();
        of(path.map_or_else(stdout, fs::metadata))
    }
}

#[cfg(windows)]
mod identity {
    use same_file::Handle;

    use super::{Path, Source, fs};

    fn of(handle: std::io::Result<Handle>) -> Option<Handle> {
        handle
            .ok()
            .filter(|handle| handle.as_file().metadata().as_ref().is_ok_and(fs::Metadata::is_file))
    }

    pub(super) fn of_input(input: &Source) -> Option<Handle> {
        of(input.path().map_or_else(Handle::stdin, Handle::from_path))
    }

    pub(super) fn of_output(path: Option<&Path>) -> Option<Handle> {
        of(path.map_or_else(Handle::stdout, Handle::from_path))
    }
}
