//! The command's own words for the library's options, remedies and errors.

use tiebreak::{Error, ErrorKind, Remedy, Wording};
use tiebreak_console::Failure;

pub(crate) struct CommandLine;

impl Wording for CommandLine {
    fn option(&self, name: &str, value: Option<&str>) -> String {
        match value {
            // Only zsh makes anything of `=`, and only at the start of a word.
            Some(value)
                if is_bare(&value.replacen('=', "", usize::from(!value.starts_with('=')))) =>
            {
                format!("--{name} {value}")
            }
            Some(value) => format!("--{name} {}", shell_words::quote(value)),
            None => format!("--{name}"),
        }
    }

    fn remedy(&self, remedy: &Remedy) -> String {
        match remedy {
            Remedy::WriteToFile => "name a file with -o".into(),
            other => other.advice(self),
        }
    }
}

/// The failure for the library's verdict on the input called `name`.
pub(crate) fn blame(name: &str, error: impl Into<Error>) -> Failure {
    let error = error.into();
    let (name, words) = (error.location().source().unwrap_or(name), error.worded(&CommandLine));
    match error.kind() {
        ErrorKind::Data => Failure::refused(format_args!("{name}: {words}")),
        ErrorKind::Rules => Failure::trouble(words),
        _ => Failure::unreadable(name, words),
    }
}

fn is_bare(word: &str) -> bool {
    shell_words::quote(word) == word
}
