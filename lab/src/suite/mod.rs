//! A problem's test data, as a Kattis problem package.

mod parts;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tiebreak_console::escape::file_name;
use tiebreak_console::interrupt;

use super::judge::{Judge, Stage, plan};

/// Writes every aimed and largest trial with its answer, and gives the number of pairs.
///
/// A file that is already there with other contents stops this before anything is written, if
/// it is a test's. The package's other files are the setter's to change, and are then left alone.
pub(crate) fn write(judge: &'static dyn Judge, seed: u64, folder: &Path) -> io::Result<usize> {
    let files = files(judge, seed, &folder.join("data"));
    for (path, contents) in &files {
        if fs::read(path).is_ok_and(|earlier| earlier != *contents) {
            let cause = format!("{} holds other data; choose a new folder", file_name(path));
            return Err(io::Error::new(ErrorKind::AlreadyExists, cause));
        }
    }
    let parts = parts::parts(judge).map(|(path, text)| (folder.join(path), text.into_bytes()));
    let parts = Vec::from_iter(parts.into_iter().filter(|it| it.0.symlink_metadata().is_err()));
    for pair in files.chunks(2).chain([&parts[..]]) {
        // Ctrl-C must leave neither half a file nor an answer without its input.
        let _deferred = interrupt::defer();
        for (path, contents) in pair {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, contents).inspect_err(|_| {
                // Half an input would pass for test data. The write's own error is the one to report.
                let _ = fs::remove_file(path);
            })?;
        }
    }
    Ok(files.len() / 2)
}

fn files(judge: &'static dyn Judge, seed: u64, data: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for (trial, number) in plan(judge, seed, 0).iter().zip(1..) {
        let stem = match trial.stage {
            Stage::Sample => format!("sample/{number:02}-{}", trial.name),
            stage => format!("secret/{number:02}-{}-{}", stage.label(), trial.name),
        };
        let input = trial.text();
        files.push((data.join(format!("{stem}.ans")), judge.answer(&input)));
        files.push((data.join(format!("{stem}.in")), input));
    }
    files
}
