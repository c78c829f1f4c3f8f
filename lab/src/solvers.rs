//! What the lab needs of the tiebreak library.
//!
//! The library's package holds the command, which depends on this crate. Cargo allows no dependency
//! back, so the command hands these functions in.

use std::io::Read;
use std::sync::OnceLock;

use tiebreak_console::{Failure, Source};

type Solve = fn(&str, &mut (dyn Read + Send), &str) -> Result<Vec<u8>, Failure>;

/// The solvers of the built-in problems, and their way of reading a file.
#[derive(Clone, Copy)]
pub struct Solvers {
    /// Takes a problem's name, an input, and the input's name for messages. Gives the right output.
    pub solve: Solve,
    /// Opens an input, decoded if it names an encoding.
    pub open: fn(&Source) -> Result<Box<dyn Read>, Failure>,
}

static INSTALLED: OnceLock<Solvers> = OnceLock::new();

impl Solvers {
    pub(crate) fn install(self) {
        INSTALLED.get_or_init(|| self);
    }
}

pub(crate) fn installed() -> Solvers {
    #[cfg(test)]
    tests::LIBRARY.install();
    *INSTALLED.get().expect("every subcommand starts by installing the solvers")
}

#[cfg(test)]
mod tests {
    use tiebreak::{Input, Options, Problem};

    pub(super) const LIBRARY: super::Solvers = super::Solvers {
        solve: |problem, input, _| {
            let (problem, mut output) = (problem.parse::<Problem>().unwrap(), Vec::new());
            let answer = problem.solve(Input::reader(input), &Options::default()).unwrap();
            answer.write_to(&mut output).unwrap();
            Ok(output)
        },
        open: |source| Ok(Box::new(source.open_file().unwrap())),
    };
}
