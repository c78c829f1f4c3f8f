//! The command line, and the subcommand that it chooses.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};
use tiebreak_console::Failure;
use tiebreak_console::escape;

use crate::{example, lab, manual, rank, solve, stack};

const EXAMPLES: &str = "\
Examples:
  tiebreak rank marks.csv --let 'total = 0.3*coursework + 0.7*exam' --by total
  tiebreak example league
  tiebreak fame input.txt
  tiebreak test samples -- solution.cpp
  tiebreak stress fame -- ./my-solution";

const AFTERWORD: &str = "\
Exit status: 0 done; 1 the data was refused, or the solution under test failed; 2 anything else.
TIEBREAK_KERNEL=avx2|neon|portable|careful forces a parser; results never depend on it.";

/// Turns scores into standings, exactly and fast
#[derive(Parser)]
#[command(version, before_help = EXAMPLES, after_help = AFTERWORD, max_term_width = 100)]
enum Command {
    #[command(flatten)]
    Solve(solve::Command),
    #[command(flatten)]
    Rank(rank::Command),
    #[command(flatten)]
    Example(example::Command),
    #[command(flatten)]
    Lab(tiebreak_lab::Command),
    #[command(flatten)]
    Manual(manual::Command),
}

pub(crate) fn run() -> Result<(), Failure> {
    stack::with_enough(parse_and_run)
}

fn parse_and_run() -> Result<(), Failure> {
    match Command::try_parse().unwrap_or_else(|error| exit_with(&error)) {
        Command::Solve(command) => command.run(),
        Command::Rank(command) => command.run(),
        Command::Example(command) => command.run(),
        Command::Lab(command) => lab::run(command),
        Command::Manual(command) => command.run(Command::command()),
    }
}

/// clap quotes a wrong argument as it stands, so one with control characters is told in plain text.
fn exit_with(error: &clap::Error) -> ! {
    let is_plain = |word: OsString| escape::file_name(&word) == word.to_string_lossy();
    if !error.use_stderr() || std::env::args_os().all(is_plain) {
        error.exit();
    }
    let _ = io::stderr().write_all(escape::message(&error.render().to_string()).as_bytes());
    std::process::exit(error.exit_code());
}
