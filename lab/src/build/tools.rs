//! Finding a language's compiler or interpreter, trying it, and running a build.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tiebreak_console::Failure;
use tiebreak_console::escape::{file_name, message};
use tiebreak_console::interrupt::unsuspended;

use super::error::BuildError;
use crate::process::{InputFile, Program, Run};
use crate::text::last_lines;
use crate::trusted::TrustedRunner;
use crate::verdict::Ruling;

const SHOWN_LINES: usize = 40;

/// `tool` is a name on the PATH, or a path.
pub(super) fn find(tool: &str) -> Result<PathBuf, BuildError> {
    let found = which::which(tool).ok().and_then(|it| std::path::absolute(it).ok());
    found.ok_or_else(|| {
        BuildError::Unavailable(format!("{} is not installed, or not on the PATH", file_name(tool)))
    })
}

/// The tool, once it has passed a trial run. If that prints the path of a program, it is taken
/// instead, so that a wrapper such as pyenv's is not timed with each run.
pub(super) fn tried(tool: &str, trial: &[String]) -> Result<PathBuf, BuildError> {
    static TRIED: Mutex<BTreeMap<String, Result<PathBuf, String>>> = Mutex::new(BTreeMap::new());
    let (path, mut tried) = (find(tool)?, TRIED.lock().unwrap_or_else(PoisonError::into_inner));
    if !tried.contains_key(tool) {
        let (run, ruling) = run(&Program::new(tool, vec![path.clone().into()]).with(trial), None)?;
        let printed = PathBuf::from(String::from_utf8_lossy(&run.output).trim());
        let outcome = match last_lines(&run.errors, usize::MAX).first() {
            _ if ruling.accepts() => {
                Ok(if printed.is_absolute() && printed.is_file() { printed } else { path })
            }
            said => Err(format!(
                "{} fails a trial run: {}",
                file_name(tool),
                said.unwrap_or(&ruling.reason)
            )),
        };
        tried.insert(tool.into(), outcome);
    }
    tried[tool].clone().map_err(BuildError::Unavailable)
}

/// The interpreter that the file's `#!` line names, and its arguments. One that is not where the
/// line has it is looked for on the PATH.
pub(super) fn shebang(file: &Path) -> Option<Vec<String>> {
    let mut line = String::new();
    BufReader::new(std::fs::File::open(file).ok()?.take(1024)).read_line(&mut line).ok()?;
    let words = line.trim_start_matches('\u{FEFF}').strip_prefix("#!")?.split_whitespace();
    let mut words = Vec::from_iter(
        words.skip_while(|it| it.ends_with("/env") || *it == "-S").map(String::from),
    );
    let interpreter = words.first_mut()?;
    if !Path::new(interpreter).exists() {
        *interpreter = interpreter.rsplit('/').next()?.into();
    }
    Some(words)
}

/// Runs a build in `folder`, and gives what it prints. Its temporary files go to `litter`.
pub(crate) fn compile(
    name: &str,
    words: Vec<OsString>,
    folder: &Path,
    litter: &Path,
) -> Result<String, BuildError> {
    let setting = [OsString::from("TMPDIR"), litter.into()].join("=".as_ref());
    let (run, ruling) =
        run(&Program::new(name, vec!["env".into(), setting]).with(words), Some(folder))?;
    if ruling.accepts() {
        return Ok(String::from_utf8_lossy(&run.output).into());
    }
    let said = if run.first_errors.is_empty() { &run.output } else { &run.first_errors };
    let said = message(&String::from_utf8_lossy(said).replace('\t', "    "));
    let mut lines = Vec::from_iter(said.lines().take(SHOWN_LINES + 1));
    lines.get_mut(SHOWN_LINES).into_iter().for_each(|it| *it = "…");
    let cause = format!("{} failed: {}\n{}", file_name(name), ruling.reason, lines.join("\n"));
    Err(BuildError::Failed(cause.trim_end().into()))
}

fn run(program: &Program, folder: Option<&Path>) -> Result<(Run, Ruling), Failure> {
    let (runner, input) = (TrustedRunner::PATIENT, InputFile::holding(b"")?);
    let run = unsuspended(|| runner.run(program, (&input, folder), &program.quoted()))?;
    let ruling = Ruling::on_ending(&run, &runner.limits);
    Ok((run, ruling))
}
