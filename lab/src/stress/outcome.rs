//! What a stress test found.

use std::time::Duration;

use crate::attempt::Attempt;

pub(crate) struct Outcome {
    /// The inputs tried, up to and including the first that failed.
    pub(crate) cases: usize,
    /// The different inputs among them on which the solution was judged as fully as the options ask.
    pub(crate) judged: usize,
    /// Those on which the solution ran, but the reference gave no answer.
    pub(crate) uncompared: usize,
    /// The longest time and the most memory of any accepted run.
    pub(crate) peak_usage: (Duration, u64),
    pub(crate) finding: Option<Finding>,
    pub(crate) warnings: Vec<String>,
}

/// The smallest failure found.
pub(crate) struct Finding {
    /// How many inputs were accepted before the first failure.
    pub(super) passed: usize,
    pub(crate) attempt: Attempt,
    /// Where its input came from, as a phrase.
    pub(crate) origin: String,
    pub(crate) likely_mistakes: Vec<&'static str>,
    /// What its input has that the statement leaves open.
    pub(crate) open_points: Vec<&'static str>,
    /// Whether a second run on the same input ended otherwise.
    pub(crate) unsteady: bool,
    pub(super) hint: Option<String>,
    /// Whether a description made or changed its input, which the statement may then forbid.
    pub(super) is_described: bool,
}

impl Finding {
    pub(super) fn new(passed: usize, attempt: Attempt, origin: String) -> Self {
        let (likely_mistakes, open_points) = (Vec::new(), Vec::new());
        Self {
            passed,
            attempt,
            origin,
            likely_mistakes,
            open_points,
            unsteady: false,
            hint: None,
            is_described: false,
        }
    }
}
