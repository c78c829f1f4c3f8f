//! The file of `--format`, which describes a problem's input.

use std::path::Path;

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;
use tiebreak_data_gen::described::{Coverage, Description, Fault, Input, Plan};

use super::files;

/// A description is given up once so many inputs could not be made, and more than could.
pub(crate) const MOST_FAULTS: usize = 12;

/// The ending that makes a description one of a package's input validators.
pub(crate) const EXTENSION: &str = "tiebreak";

pub(crate) struct FormatFile {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) description: Description,
}

impl FormatFile {
    /// The input of a plan, with the sizes that it reaches if it `is_large`.
    pub(crate) fn make(
        &self,
        plan: &Plan,
        is_large: bool,
    ) -> Result<(Vec<u8>, Option<Coverage>), String> {
        let input =
            self.description.generate(plan).map_err(|fault| format!("{}: {fault}", self.name))?;
        Ok((input.to_vec(), is_large.then(|| Coverage::of(input, plan))))
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        Self::parse(file_name(path), files::read(path)?)
    }

    /// Messages call the file `name`.
    pub(crate) fn parse(name: String, contents: Vec<u8>) -> Result<Self, Failure> {
        let text = String::from_utf8_lossy(&files::as_a_judge_has_it(contents)).into_owned();
        match Description::parse(&text) {
            Ok(description) => Ok(Self { name, text, description }),
            Err(fault) => Err(Failure::trouble(format_args!("{name}: {fault}"))),
        }
    }

    pub(crate) fn generate(&self, plan: &Plan) -> Result<Input<'_>, Failure> {
        self.description
            .generate(plan)
            .map_err(|fault| Failure::trouble(format_args!("{}: {fault}", self.name)))
    }

    /// An input as the judge would write it. An editor or a generator may have other blanks and line
    /// ends, and the solution must not be blamed for those.
    pub(crate) fn tidied(&self, text: Vec<u8>) -> Result<Vec<u8>, Fault> {
        if self.description.read(&text).is_ok() {
            return Ok(text);
        }
        let text = files::as_a_judge_has_it(text);
        let words = |line: &[u8]| {
            Vec::from_iter(line.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()))
                .join(&b' ')
        };
        let lines = text
            .split_inclusive(|&it| it == b'\n')
            .flat_map(|line| words(line).into_iter().chain([b'\n']));
        let all = Vec::from_iter(lines);
        // Empty lines at the end may be the description's own.
        let short = [all.trim_ascii_end(), b"\n"].concat();
        let fault = self.description.read(&short).err();
        match fault {
            None => Ok(short),
            Some(_) if self.description.read(&all).is_ok() => Ok(all),
            Some(fault) => Err(fault),
        }
    }
}
