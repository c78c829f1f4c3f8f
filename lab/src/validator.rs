//! The user's `--validator`, which says whether an input is legal.

use tiebreak_console::Failure;

use super::process::{InputFile, Program};
use super::trusted::TrustedRunner;

/// testlib's status for a legal input, and that of Kattis.
const ACCEPTING: [i32; 2] = [0, 42];

pub(crate) struct Validator {
    pub(crate) program: Program,
    pub(crate) runner: TrustedRunner,
}

impl Validator {
    /// What it says against an input that it rejects.
    pub(crate) fn objection(&self, input: &InputFile) -> Result<Option<String>, Failure> {
        self.runner.objection(&self.program, (input, None), &ACCEPTING)
    }

    /// Fails unless it accepts the input, which `origin` names.
    pub(crate) fn require_legal(&self, input: &InputFile, origin: &str) -> Result<(), Failure> {
        self.objection(input)?.map_or(Ok(()), |why| {
            let validator = self.program.quoted();
            Err(Failure::trouble(format_args!("the validator {validator} rejects {origin}: {why}")))
        })
    }
}
