//! A problem that is known only through the user's reference solution, if there is one.

use tiebreak_console::Failure;

use super::session::Problem;
use crate::process::{Program, Run};
use crate::trusted::TrustedRunner;

pub(crate) struct Reference {
    pub(crate) command: Option<Program>,
    pub(crate) runner: TrustedRunner,
}

impl Reference {
    fn blame(&self, origin: &str) -> String {
        format!(
            "the reference {} failed on {origin}",
            self.command.as_ref().map(Program::quoted).unwrap_or_default()
        )
    }

    /// Its run, however that ends.
    pub(super) fn run(&self, input: &[u8], origin: &str) -> Result<Option<Run>, Failure> {
        self.command
            .as_ref()
            .map(|it| self.runner.run_on(it, input, &self.blame(origin)))
            .transpose()
    }

    /// Fails if the answer is empty because it seems to have gone to a file.
    pub(super) fn require_printed(&self, answer: &[u8], origin: &str) -> Result<(), Failure> {
        match self.command.as_ref().filter(|_| answer.is_empty()).and_then(Program::advice_on_files)
        {
            Some(advice) => Err(Failure::trouble(format_args!(
                "the reference printed nothing on {origin}, and {advice}"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn failure(&self, run: &Run, origin: &str) -> Failure {
        self.runner.failure(run, &self.blame(origin))
    }
}

impl Problem for Reference {
    fn answer(&self, input: &[u8], origin: &str) -> Result<Option<Vec<u8>>, Failure> {
        let Some(command) = &self.command else { return Ok(None) };
        let answer = self.runner.output_of(command, input, &self.blame(origin))?;
        self.require_printed(&answer, origin).map(|()| Some(answer))
    }
}
