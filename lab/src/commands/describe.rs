//! `tiebreak describe`.

use std::path::{Path, PathBuf};

use tiebreak_console::escape::printable;
use tiebreak_console::{Failure, Source};

use super::inputs::{inputs_at, whole_of};
use super::stdout::{print, warn_of};
use crate::files;
use crate::inference::{Cause, Unexplained, infer};

use crate::text::{counted, shortened};

pub(super) const ABOUT: &str = "Write a description of a problem's input from sample inputs";

const EXAMPLES: &str = "\
Examples:
  tiebreak describe samples/ > input.txt
  tiebreak describe 1.in 2.in
  tiebreak stress --format input.txt --reference brute.py -- fast.cpp";

#[derive(clap::Args)]
#[command(about = ABOUT, long_about = None, before_help = EXAMPLES)]
pub(crate) struct Options {
    /// Inputs of one problem, or folders with its tests at any depth; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Options {
    pub(super) fn run(self) -> Result<(), Failure> {
        let mut paths = Vec::new();
        for path in &self.paths {
            paths.extend(inputs_at(path)?);
        }
        let whole = |path: &PathBuf| match path.to_str() {
            Some("-") => whole_of(&Source::default()),
            _ => files::read(path),
        };
        let inputs: Vec<_> = paths.iter().map(whole).collect::<Result<_, _>>()?;
        let inferred = infer(&inputs).map_err(|fault| refusal(&paths[fault.input], &fault))?;
        if let [first, others @ ..] = &inferred.untidy[..] {
            let others = match others.len() {
                0 => " has".into(),
                count => format!(" and {} have", counted(count, "other input")),
            };
            warn_of(&[format!(
                "{}{others} blanks or line ends that a judge would not write. They were left \
                 aside here, but `tiebreak check` refuses them",
                Source::at(paths[*first].clone()).name()
            )]);
        }
        if inferred.may_lack_a_count {
            warn_of(&["no count was found for the last block, so it goes on until the input ends. If the \
                 statement gives it a count, check that every input is whole".into()]);
        }
        print(|out| {
            writeln!(
                out,
                "# Bounds as seen in {}, widened where few values were seen. Copy the statement's.",
                counted(inputs.len(), "input")
            )?;
            out.write_all(inferred.text.as_bytes())
        })
    }
}

fn refusal(path: &Path, fault: &Unexplained) -> Failure {
    const ADVICE: &str = "Check that all inputs are whole and belong to one problem, or write the \
                          description by hand";
    let shown = |text: &[u8]| shortened(&printable(&text[..text.len().min(200)]), 40);
    let line = fault.line;
    let cause = match &fault.cause {
        Cause::Empty => "the input is empty, so it shows no layout".into(),
        Cause::NotAscii(text) => format!(
            "line {line}: cannot explain \"{}\": a description allows only printable ASCII characters",
            shown(text)
        ),
        Cause::NoLayout(text) => format!(
            "line {line}: cannot explain \"{}\": no layout was found that fits this line and the \
             others. {ADVICE}",
            shown(text)
        ),
        Cause::EndsEarly => format!(
            "line {line}: cannot explain why the input ends here: the layout that fits best needs \
             another line. {ADVICE}"
        ),
        Cause::Inexpressible(reason) => format!(
            "line {line}: cannot explain the input from here on: a layout fits, but its description \
             does not hold ({reason}). Write the description by hand"
        ),
    };
    Failure::refused(format_args!("{}: {cause}", Source::at(path.into()).name()))
}
