//! Finding the first input that fails.

use std::ops::Range;

use tiebreak_console::Failure;

use super::examiner::Examiner;
use crate::attempt::Attempt;
use crate::jobs::first;
use crate::verdict::Verdict;

/// The first of the numbered attempts that fails. Some numbers may have none.
pub(super) fn first_failure(
    examiner: &Examiner,
    numbers: Range<usize>,
    mut jobs: usize,
    attempt: impl Fn(usize) -> Result<Option<Attempt>, Failure> + Sync,
) -> Result<Option<(usize, Attempt)>, Failure> {
    let Range { mut start, end } = numbers;
    loop {
        match first(start..end, jobs, |number| Ok(attempt(number)?.and_then(Attempt::if_failed)))? {
            // The other jobs may have slowed it down, so it gets the machine to itself.
            Some((number, slow)) if slow.ruling.verdict == Verdict::TimeLimit && jobs > 1 => {
                if let Some(confirmed) = examiner.again(&slow)?.if_failed() {
                    return Ok(Some((number, confirmed)));
                }
                (start, jobs) = (number + 1, jobs / 2);
            }
            found => return Ok(found),
        }
    }
}
