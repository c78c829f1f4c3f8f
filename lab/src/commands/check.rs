//! `tiebreak check`.

use std::io::Read;
use std::path::PathBuf;

use tiebreak_console::Failure;
use tiebreak_console::Source;
use tiebreak_console::escape::file_name;

use super::stdout::print;
use crate::compare::lines;
use crate::description::FormatFile;
use crate::files::LARGEST_FILE;
use crate::judge::{self, BYTES_TO_READ, check};
use crate::solvers;
use crate::text::counted;

pub(super) const ABOUT: &str = "Check that an input follows the judge's format and limits";

const EXAMPLES: &str = "\
Examples:
  tiebreak check fame input.txt
  tiebreak check trampoline --kattis < data/secret/01.in
  tiebreak check --format input.txt 01.in";

const USAGE: &str = "\
tiebreak check PROBLEM [OPTIONS] [FILE]
       tiebreak check --format FILE [OPTIONS] [FILE]";

#[derive(clap::Args)]
#[command(about = ABOUT, long_about = None, before_help = EXAMPLES, override_usage = USAGE)]
pub(crate) struct Options {
    /// The problem whose limits apply (fame, virtue, trampoline); leave it out with --format
    #[arg(required_unless_present = "format")]
    problem: Option<PathBuf>,

    /// A file that describes the input of any other problem
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    format: Option<PathBuf>,

    #[command(flatten)]
    source: Source,

    /// Exit with 42 for a valid input and 43 for an invalid one, as a Kattis input validator does
    #[arg(long)]
    kattis: bool,
}

impl Options {
    pub(super) fn run(mut self) -> Result<(), Failure> {
        if self.format.is_some() {
            self.source.file = self.problem.take();
        }
        match self.check() {
            Ok(()) if self.kattis => Err(Failure::status(42)),
            Err(failure) if self.kattis => Err(Failure::status(match failure.report() {
                1 => 43,
                other => other,
            })),
            result => result,
        }
    }

    fn check(&self) -> Result<(), Failure> {
        let name = file_name(self.source.name());
        let refused =
            |fault: &dyn std::fmt::Display| Failure::refused(format_args!("{name}: {fault}"));
        let summary = if let Some(path) = &self.format {
            let (format, text) = (FormatFile::read(path)?, self.read(LARGEST_FILE)?);
            format.description.read(&text).map_err(|fault| refused(&fault))?;
            format!("a valid input of {}", counted(lines(&text).count(), "line"))
        } else {
            let problem = self.problem.as_deref().map(file_name).unwrap_or_default();
            let unknown = || {
                Failure::trouble(format_args!(
                    "no problem is called {problem}: name one of {}, or give --format FILE",
                    judge::names()
                ))
            };
            let case =
                check(judge::named(&problem).ok_or_else(unknown)?, &self.read(BYTES_TO_READ)?)
                    .map_err(|fault| refused(&fault))?;
            format!("a valid {problem} input of {}", counted(case.rows.len(), "row"))
        };
        print(|out| writeln!(out, "{name}: {summary}"))
    }

    /// The start of the input. No legal one is as long as `most`, so the rest can be left.
    fn read(&self, most: u64) -> Result<Vec<u8>, Failure> {
        let mut text = Vec::new();
        let read = (solvers::installed().open)(&self.source)?.take(most).read_to_end(&mut text);
        read.map_err(|error| Failure::unreadable(self.source.name(), error)).map(|_| text)
    }
}
