//! Finding the tests under the paths that the user names.

use std::fs::File;
use std::io::Read;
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

/// Files of build tools, which end in `.in` and are no inputs.
const TEMPLATES: [&str; 6] =
    ["Makefile", "MANIFEST", "configure", "config.h", "requirements", "Doxyfile"];

/// How ELF and Mach-O programs start.
const PROGRAM_MARKS: [&[u8; 4]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

fn is_a_program(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && PROGRAM_MARKS.contains(&&start)
}

/// The tests under a path that is no package, named from there, and the compiled programs that have the
/// name of an answer.
pub(super) fn loose_tests(
    path: &Path,
    method: &Method,
    is_verbatim: bool,
) -> Result<(Vec<StoredTest>, Vec<String>), Failure> {
    let (folder, names) = match path.is_dir() {
        true => (path, files::under(path)?),
        false => (Path::new(""), vec![path.into()]),
    };
    let (mut tests, mut programs) = (Vec::new(), Vec::new());
    for name in names.iter().filter(|it| it.extension().is_some_and(|it| it == "in")) {
        let input = folder.join(name);
        let mut answer = ["ans", "out"]
            .map(|it| input.with_extension(it))
            .into_iter()
            .find(|it| it.symlink_metadata().is_ok());
        if let Some(program) = answer.take_if(|it| is_a_program(it)) {
            programs.push(file_name(program.strip_prefix(".").unwrap_or(&program)));
        }
        if answer.is_none() && TEMPLATES.iter().any(|it| name.with_extension("").ends_with(it)) {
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
    Ok((tests, programs))
}
