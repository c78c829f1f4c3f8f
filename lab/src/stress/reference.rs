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

    pub(super) fn failure(&self, run: &Run, origin: &str) -> Failure {
        self.runner.failure(run, &self.blame(origin))
    }
}

impl Problem for Reference {
    fn answer(&self, input: &[u8], origin: &str) -> Result<Option<Vec<u8>>, Failure> {
        let Some(command) = &self.command else { return Ok(None) };
        let answer = self.runner.output_of(command, input, &self.blame(origin))?;
        match command.advice_on_files().filter(|_| answer.is_empty()) {
            Some(advice) => Err(Failure::trouble(format_args!(
                "the reference printed nothing on {origin}, and {advice}"
            ))),
            None => Ok(Some(answer)),
        }
    }
}
