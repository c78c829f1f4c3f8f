//! `tiebreak check`.

use std::fmt::Display;

use std::path::PathBuf;

use tiebreak_console::escape::file_name;
use tiebreak_console::{Failure, Source, tell};

use super::inputs::{inputs_at, read};
use super::stdout::print;
use crate::compare::lines;
use crate::description::FormatFile;
use crate::files::LARGEST_FILE;
use crate::judge::{self, BYTES_TO_READ, Judge, check};

use crate::text::{counted, grouped};

pub(super) const ABOUT: &str = "Check that inputs follow the judge's format and limits";

const EXAMPLES: &str = "\
Examples:
  tiebreak check fame input.txt
  tiebreak check trampoline --kattis < data/secret/01.in
  tiebreak check --format input.txt 01.in samples";

const USAGE: &str = "\
tiebreak check PROBLEM [OPTIONS] [PATH]...
       tiebreak check --format FILE [OPTIONS] [PATH]...";

#[derive(clap::Args)]
#[command(about = ABOUT, long_about = None, before_help = EXAMPLES, override_usage = USAGE)]
pub(crate) struct Options {
    /// The problem whose limits apply (fame, virtue, trampoline); leave it out with --format
    #[arg(required_unless_present = "format")]
    problem: Option<PathBuf>,

    /// Inputs, and folders of tests; standard input when left out or `-`
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// A file that describes the input of any other problem
    #[arg(long, value_name = "FILE")]
    format: Option<PathBuf>,

    /// Decode the inputs from this encoding (utf-16, gbk, windows-1252, ...)
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,

    /// Exit with 42 if every input is valid and 43 if one is not, as a Kattis input validator does
    #[arg(long)]
    kattis: bool,
}

/// What an input is held to.
enum Rules {
    Described(Box<FormatFile>),
    BuiltIn(&'static dyn Judge),
}

impl Options {
    pub(super) fn run(mut self) -> Result<(), Failure> {
        let rules = match &self.format {
            Some(path) => {
                // With no problem to name, the first word is a path too.
                self.paths.splice(..0, self.problem.take());
                Rules::Described(Box::new(FormatFile::read(path)?))
            }
            None => Rules::named(&self.problem.as_deref().map(file_name).unwrap_or_default())?,
        };
        if self.paths.is_empty() {
            self.paths.push("-".into());
        }
        let mut statuses = Vec::new();
        for path in &self.paths {
            match inputs_at(path) {
                Ok(inputs) => {
                    for input in inputs {
                        let source = Source { file: Some(input), encoding: self.encoding.clone() };
                        statuses.push(rules.check(&source).map_or_else(Failure::report, |()| 0));
                    }
                }
                Err(failure) => statuses.push(failure.report()),
            }
        }
        let invalid = statuses.iter().filter(|&&status| status == 1).count();
        if invalid > 0 && statuses.len() > 1 {
            let verb = if invalid == 1 { "is" } else { "are" };
            let all = counted(statuses.len(), "input");
            tell(format_args!("{} of {all} {verb} not valid", grouped(invalid as u64)));
        }
        match (statuses.into_iter().max().unwrap_or(0), self.kattis) {
            (0, false) => Ok(()),
            (0, true) => Err(Failure::status(42)),
            (1, true) => Err(Failure::status(43)),
            (status, _) => Err(Failure::status(status)),
        }
    }
}

impl Rules {
    fn named(problem: &str) -> Result<Self, Failure> {
        judge::named(problem).map(Self::BuiltIn).ok_or_else(|| {
            Failure::trouble(format_args!(
                "no problem is called {problem}: name one of {}, or give --format FILE",
                judge::names()
            ))
        })
    }

    /// Says that the input is valid, or fails with its first fault.
    fn check(&self, source: &Source) -> Result<(), Failure> {
        let name = file_name(source.name());
        let refused = |fault: &dyn Display| Failure::refused(format_args!("{name}: {fault}"));
        let summary = match self {
            Self::Described(format) => {
                let text = read(source, LARGEST_FILE)?;
                format.description.read(&text).map_err(|fault| refused(&fault))?;
                format!("a valid input of {}", counted(lines(&text).count(), "line"))
            }
            Self::BuiltIn(judge) => {
                let text = read(source, BYTES_TO_READ)?;
                let case = check(*judge, &text).map_err(|fault| refused(&fault))?;
                format!("a valid {} input of {}", judge.name(), counted(case.rows.len(), "row"))
            }
        };
        print(|out| writeln!(out, "{name}: {summary}"))
    }
}
