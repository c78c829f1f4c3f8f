//! Finding the tests under the paths that the user names.

use std::path::{Component, Path, PathBuf};

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

use crate::files;
use crate::package::Package;
use crate::referee::Method;
use crate::stored_test::StoredTest;

/// The package that a path is, or whose `data/` it is in, and the path under that folder.
pub(super) fn package_of(path: &Path) -> Option<(PathBuf, PathBuf)> {
    if Package::is_at(path) && path.join("data").is_dir() {
        return Some((path.into(), PathBuf::new()));
    }
    let within_data = |path: PathBuf| {
        let data = path
            .ancestors()
            .find(|it| it.ends_with("data") && it.parent().is_some_and(Package::is_at))?;
        Some((data.parent()?.into(), path.strip_prefix(data).ok()?.into()))
    };
    // A package may link its own tests, so links are followed only if the path leads to none without.
    let typed = std::path::absolute(path)
        .ok()
        .filter(|it| !it.components().any(|it| it == Component::ParentDir));
    typed.and_then(within_data).or_else(|| within_data(path.canonicalize().ok()?))
}

/// The tests under a path that is no package, named from there, and the inputs that lack an answer.
pub(super) fn loose_tests(
    path: &Path,
    method: &Method,
    is_verbatim: bool,
) -> Result<(Vec<StoredTest>, Vec<String>), Failure> {
    let (folder, names) = match path.is_dir() {
        true => (path, files::under(path)?),
        false => (Path::new(""), vec![path.into()]),
    };
    let (mut tests, mut unanswered) = (Vec::new(), Vec::new());
    for name in names.iter().filter(|it| it.extension().is_some_and(|it| it == "in")) {
        let input = folder.join(name);
        let answer = ["ans", "out"]
            .map(|it| input.with_extension(it))
            .into_iter()
            .find(|it| it.symlink_metadata().is_ok());
        if answer.is_none() && !method.has_a_program() {
            unanswered.push(file_name(input.strip_prefix(".").unwrap_or(&input)));
            continue;
        }
        let (name, method) = (file_name(name.with_extension("")), method.clone());
        tests.push(StoredTest {
            name,
            input,
            answer,
            files: None,
            arguments: Vec::new(),
            method,
            is_verbatim,
        });
    }
    Ok((tests, unanswered))
}
