//! Making a failing input small: rows first, then values, and again until neither helps.
//!
//! Every candidate is legal for the judge, and leaves open nothing that the original did not.

mod rows;
mod shrinker;
#[cfg(test)]
mod tests;
mod values;

pub(super) use shrinker::Answer;
use tiebreak_console::Failure;

use crate::judge::{Case, Judge};
use shrinker::{Halt, Shrinker};

/// Offers `test` ever simpler candidates, each with its text, and gives the last that failed.
pub(super) fn shrink(
    judge: &dyn Judge,
    failing: Case,
    mut test: impl FnMut(&Case, Vec<u8>) -> Result<Answer, Failure>,
) -> Result<Case, Failure> {
    let mut shrinker = Shrinker::new(judge, failing, &mut test);
    match repeat_while_smaller(&mut shrinker) {
        Ok(()) | Err(Halt::Stopped) => Ok(shrinker.best),
        Err(Halt::Failed(failure)) => Err(failure),
    }
}

fn repeat_while_smaller(shrinker: &mut Shrinker<'_>) -> Result<(), Halt> {
    loop {
        let before = shrinker.best.clone();
        shrinker.drop_rows()?;
        shrinker.simplify_values()?;
        if shrinker.best == before {
            return Ok(());
        }
    }
}
