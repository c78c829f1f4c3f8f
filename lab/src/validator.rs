//! The user's `--validator`, which says whether an input is legal.

use tiebreak_console::Failure;
use tiebreak_console::interrupt::unsuspended;

use super::crash::has_crashed;
use super::process::{Ending, InputFile, Program};
use super::trusted::TrustedRunner;

/// testlib's status for a legal input, and that of Kattis.
const ACCEPTING: [i32; 2] = [0, 42];

pub(crate) struct Validator {
    pub(crate) program: Program,
    pub(crate) runner: TrustedRunner,
}

impl Validator {
    /// What it says against an input that it rejects. Fails if it crashes on the input, which `origin` names.
    pub(crate) fn objection(
        &self,
        input: &InputFile,
        origin: &str,
    ) -> Result<Option<String>, Failure> {
        let blame = format!("the validator {} failed on {origin}", self.program.quoted());
        let mut run = unsuspended(|| self.runner.run(&self.program, (input, None), &blame))?;
        if matches!(run.usage.ending, Ending::Status(status) if ACCEPTING.contains(&status)) {
            return Ok(None);
        }
        if has_crashed(&run) {
            return Err(self.runner.failure(&run, &blame));
        }
        if run.errors.is_empty() {
            run.errors = std::mem::take(&mut run.output);
        }
        Ok(Some(self.runner.account_of(&run)))
    }

    /// Fails unless it accepts the input, which `origin` names.
    pub(crate) fn require_legal(&self, input: &InputFile, origin: &str) -> Result<(), Failure> {
        self.objection(input, origin)?.map_or(Ok(()), |why| {
            let validator = self.program.quoted();
            Err(Failure::trouble(format_args!("the validator {validator} rejects {origin}: {why}")))
        })
    }
}
