//! `*` and `?` in the names of files, which the shells of Windows leave to the program.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, glob_with};

/// The files that a name stands for, in order, or else just that name.
pub(super) fn expanded(name: &Path) -> Vec<PathBuf> {
    let pattern = name.to_str().filter(|it| it.contains(['*', '?']) && !name.exists());
    let options = MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let matches = pattern.and_then(|it| glob_with(&it.replace('[', "[[]"), options).ok());
    // Excel keeps a hidden file of this name beside an open workbook.
    let is_lock = |path: &PathBuf| {
        path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"~$"))
    };
    // A folder that cannot be listed is kept, to fail where it is opened.
    let found =
        matches.into_iter().flatten().map(|it| it.unwrap_or_else(|failure| failure.path().into()));
    let found = Vec::from_iter(found.filter(|it| !is_lock(it)));
    if found.is_empty() { vec![name.into()] } else { found }
}
