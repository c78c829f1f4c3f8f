//! The smallest failing input so far, and trying a candidate to replace it.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use tiebreak_console::Failure;

use crate::judge::{Case, Judge, check};

/// What became of a candidate.
pub(crate) enum Answer {
    /// It fails as the original did, and so takes its place.
    Fails,
    Passes,
    /// There is no time for more.
    Stop,
}

/// Why shrinking ended early.
pub(super) enum Halt {
    Stopped,
    Failed(Failure),
}

type Test<'a> = dyn FnMut(&Case, Vec<u8>) -> Result<Answer, Failure> + 'a;

pub(super) struct Shrinker<'a> {
    pub(super) judge: &'a dyn Judge,
    pub(super) best: Case,
    open_points: Vec<&'static str>,
    test: &'a mut Test<'a>,
    hasher: RandomState,
    tried: HashSet<u64>,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(judge: &'a dyn Judge, failing: Case, test: &'a mut Test<'a>) -> Self {
        let open_points = judge.open_points(&failing);
        Self {
            judge,
            best: failing,
            open_points,
            test,
            hasher: RandomState::new(),
            tried: HashSet::new(),
        }
    }

    /// Takes `candidate` as the new best if it is legal and still fails. No candidate is tried
    /// twice, so no two moves can undo each other for ever.
    pub(super) fn offer(&mut self, candidate: Case) -> Result<bool, Halt> {
        if candidate == self.best {
            return Ok(false);
        }
        let text = candidate.text();
        let open_points = self.judge.open_points(&candidate);
        if !self.tried.insert(self.hasher.hash_one(&text))
            || !open_points.iter().all(|point| self.open_points.contains(point))
            || check(self.judge, &text).is_err()
        {
            return Ok(false);
        }
        match (self.test)(&candidate, text).map_err(Halt::Failed)? {
            Answer::Fails => (self.best, self.open_points) = (candidate, open_points),
            Answer::Passes => return Ok(false),
            Answer::Stop => return Err(Halt::Stopped),
        }
        Ok(true)
    }

    /// Offers the best case after `edit`.
    pub(super) fn offer_edited(&mut self, edit: impl FnOnce(&mut Case)) -> Result<bool, Halt> {
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        self.offer(candidate)
    }
}
