//! Why some sources cannot be made into a program.

use tiebreak_console::Failure;

pub(crate) enum BuildError {
    /// This machine lacks what it takes: a known language, or its compiler or interpreter.
    Unavailable(String),
    /// The sources are at fault.
    Failed(String),
    Trouble(Failure),
}

impl From<Failure> for BuildError {
    fn from(failure: Failure) -> Self {
        Self::Trouble(failure)
    }
}

impl BuildError {
    /// As the end of the subcommand. `name` is the program's.
    pub(crate) fn of(self, name: &str) -> Failure {
        match self {
            Self::Unavailable(cause) => {
                Failure::trouble(format_args!("cannot run {name}: {cause}"))
            }
            Self::Failed(cause) => Failure::trouble(format_args!("cannot build {name}: {cause}")),
            Self::Trouble(failure) => failure,
        }
    }
}
