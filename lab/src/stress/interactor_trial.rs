//! Trying the interactor on the reference before it accuses the solution.
//!
//! A reference need not be able to talk with it: it may only print the answer file. So its rejection
//! counts against the interactor only if other inputs show that it can, or that nothing is ever accepted.

use tiebreak_console::Failure;

use super::examiner::{Examiner, Question};
use super::outcome::Finding;
use crate::checker_audit::{name_of, shown, why};
use crate::verdict::Verdict;

/// How many other inputs are tried, and among how many they are looked for.
const OTHER_INPUTS: usize = 12;
const MOST_LOOKED_AT: usize = 200;

/// Fails if the first failure says as much against the interactor as against the solution.
pub(super) fn require_fair(
    examiner: &Examiner,
    Finding { attempt, origin, .. }: &Finding,
    others: impl Iterator<Item = Option<Question>>,
) -> Result<(), Failure> {
    if attempt.ruling.verdict != Verdict::WrongAnswer {
        return Ok(());
    }
    let own = examiner.reference_in_dialogue(&attempt.input, attempt.expected.as_deref());
    let Some(own) = own.filter(|it| it.ruling.verdict == Verdict::WrongAnswer) else {
        return Ok(());
    };
    let (mut tried, mut passes_of_reference, mut passes_of_solution) = (0, 0, 0);
    for question in others.take(MOST_LOOKED_AT).flatten().take(OTHER_INPUTS) {
        let other = examiner.reference_in_dialogue(&question.input, question.expected.as_deref());
        let solution = examiner.examine_within(examiner.referee.limits, question);
        tried += 1;
        passes_of_reference += usize::from(other.is_some_and(|it| it.ruling.accepts()));
        passes_of_solution += usize::from(solution.is_ok_and(|it| it.ruling.accepts()));
    }
    let advice = if 2 * passes_of_reference > tried {
        "It accepts the reference on other inputs, so mend one of the two for this one."
    } else if passes_of_reference + passes_of_solution == 0 {
        "It has accepted neither on any input. Mend it, or give a reference that can talk with it."
    } else {
        return Ok(());
    };
    Err(Failure::trouble(format_args!(
        "{} rejects the reference too on {origin}, so there is no verdict on the solution. {advice}{}",
        name_of(&examiner.method),
        shown(&[
            ("Input", &attempt.input),
            ("Conversation with the reference (> is its side)", &own.run.output),
            ("Why that was rejected", why(&own.ruling).as_bytes()),
            ("Conversation with the solution", &attempt.run.output),
            ("Why that was rejected", why(&attempt.ruling).as_bytes()),
        ])
    )))
}
