//! Mistakes that a wrong answer can be traced to.

use super::case::Case;

/// A known way to get a problem wrong.
pub(crate) struct Misreading {
    /// What the solution does, and what the statement asks for.
    pub(crate) description: &'static str,
    /// What a solution with this mistake, and no other, prints.
    pub(crate) answer: Box<dyn Fn(&Case) -> String + Send>,
}

impl Misreading {
    /// One misreading for each mistake that `model` can be told to make.
    pub(super) fn each<Mistake: Copy + Send + 'static>(
        model: fn(&Case, Mistake) -> String,
        mistakes: &[(Mistake, &'static str)],
    ) -> Vec<Self> {
        let misreading = |&(mistake, description)| Self {
            description,
            answer: Box::new(move |case| model(case, mistake)),
        };
        mistakes.iter().map(misreading).collect()
    }
}
