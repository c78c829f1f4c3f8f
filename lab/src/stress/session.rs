//! The one loop of a stress test: try the inputs in order, then shrink and explain the first that
//! fails. Where the inputs come from, and what is known of the problem, are each behind a trait.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use tiebreak_console::Failure;

use super::examiner::{Examiner, Question};
use super::outcome::{Finding, Outcome};
use super::search;
use crate::attempt::{ALL_EMPTY, Attempt};
use crate::process::{InputFile, Limits};
use crate::progress;
use crate::validator::Validator;
use crate::verdict::Verdict;

/// The inputs to try, numbered from 0.
pub(crate) trait Inputs: Sync {
    fn count(&self) -> usize;

    /// There is none if it would be the same as an earlier one.
    fn input(&self, number: usize) -> Result<Option<Vec<u8>>, Failure>;

    /// The right output, unless it cannot be had for this input.
    fn answer(
        &self,
        problem: &dyn Problem,
        number: usize,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>, Failure> {
        problem.answer(input, &self.origin(number))
    }

    /// What the user should know, whether or not an input failed.
    fn warning(&self) -> Option<String> {
        None
    }

    /// What the progress bar calls an input.
    fn label(&self, number: usize) -> String;

    /// What a report calls an input: a phrase that can follow "found on".
    fn origin(&self, number: usize) -> String;

    /// Called once every input has passed. Fails if that shows nothing, and warns if it shows little.
    fn check_variety(&self) -> Result<Option<String>, Failure> {
        Ok(None)
    }
}

/// What is known of a problem. Only its answers are needed; the rest makes a better report.
pub(crate) trait Problem: Sync {
    /// An input as it is to be tried, unless it is to be dropped.
    fn screen(&self, input: Vec<u8>, _origin: &str) -> Result<Option<Vec<u8>>, Failure> {
        Ok(Some(input))
    }

    /// Called once every input has passed. Fails if all were dropped, and warns if most were.
    fn check_screening(&self) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// The right output, if it is known. `origin` names the input in a message.
    fn answer(&self, input: &[u8], origin: &str) -> Result<Option<Vec<u8>>, Failure>;

    /// The smallest input found that fails with the same verdict.
    fn shrink(&self, _session: &Session, finding: Finding) -> Result<Finding, Failure> {
        Ok(finding)
    }

    /// The known mistakes that would explain a failure which repeats.
    fn likely_mistakes(
        &self,
        _session: &Session,
        _finding: &Finding,
    ) -> Result<Vec<&'static str>, Failure> {
        Ok(Vec::new())
    }
}

/// How much to try.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The number of random inputs.
    pub(crate) cases: usize,
    pub(crate) seed: u64,
    pub(crate) jobs: usize,
    pub(crate) shrink_time: Duration,
}

/// One solution under test.
pub(crate) struct Session {
    pub(super) examiner: Examiner,
    validator: Option<Validator>,
    pub(super) effort: Effort,
    pub(super) bar: ProgressBar,
}

impl Session {
    pub(crate) fn new(examiner: Examiner, validator: Option<Validator>, effort: Effort) -> Self {
        Self { examiner, validator, effort, bar: progress::bar() }
    }

    /// That an input is not legal is the fault of whoever made it.
    fn require_legal(&self, input: &[u8], origin: &str) -> Result<(), Failure> {
        self.validator
            .as_ref()
            .map_or(Ok(()), |it| it.require_legal(&InputFile::holding(input)?, origin))
    }

    /// An input with its answer.
    pub(super) fn question(
        &self,
        problem: &dyn Problem,
        input: Vec<u8>,
        origin: &str,
    ) -> Result<Question, Failure> {
        self.require_legal(&input, origin)?;
        Ok(Question { expected: problem.answer(&input, origin)?, input, origin: origin.into() })
    }

    /// The least failure that `shrink` finds, if any. It is given the limits to run within, and a way to
    /// ask whether there is time left. If the input `is_small`, running out of time is taken for a hang.
    pub(super) fn smallest(
        &self,
        failure: Attempt,
        is_small: bool,
        shrink: impl Fn(Limits, &dyn Fn() -> bool) -> Result<Option<Attempt>, Failure>,
    ) -> Result<Attempt, Failure> {
        let (Self { examiner, effort, bar, .. }, start, verdict) =
            (self, Instant::now(), failure.ruling.verdict);
        progress::begin(bar, "shrinking", effort.shrink_time.as_secs() as usize);
        let has_time = || {
            bar.set_position(start.elapsed().as_secs());
            start.elapsed() < effort.shrink_time
        };
        // Waiting out the whole limit for every candidate would spend the budget on three of them.
        if verdict == Verdict::TimeLimit
            && is_small
            && let Some(hung) = shrink(examiner.limits_for_a_hang(), &has_time)?
        {
            let confirmed = examiner.again(&hung)?;
            if confirmed.ruling.verdict == verdict {
                return Ok(confirmed);
            }
        }
        Ok(shrink(examiner.limits_for_shrinking(verdict), &has_time)?.unwrap_or(failure))
    }

    /// There is none for an input that is left out.
    fn attempt(
        &self,
        problem: &dyn Problem,
        inputs: &dyn Inputs,
        number: usize,
    ) -> Result<Option<Attempt>, Failure> {
        let origin = inputs.origin(number);
        let Some(input) =
            inputs.input(number)?.map(|it| problem.screen(it, &origin)).transpose()?.flatten()
        else {
            return Ok(None);
        };
        self.require_legal(&input, &origin)?;
        let (expected, examiner) = (inputs.answer(problem, number, &input)?, &self.examiner);
        // The solution cannot run without the interactor, nor that without its answer.
        let can_run =
            expected.is_some() || !examiner.has_answers || examiner.method.interactor.is_none();
        can_run.then(|| examiner.examine(Question { input, expected, origin })).transpose()
    }

    /// Tries every input, up to the first failure.
    pub(crate) fn run(
        &self,
        problem: &dyn Problem,
        inputs: &dyn Inputs,
    ) -> Result<Outcome, Failure> {
        self.run_with_jobs(problem, inputs, self.effort.jobs)
    }

    /// Tries one input alone.
    pub(crate) fn replay(
        &self,
        problem: &dyn Problem,
        saved: &SavedInput,
    ) -> Result<Outcome, Failure> {
        self.run_with_jobs(problem, saved, 1)
    }

    fn run_with_jobs(
        &self,
        problem: &dyn Problem,
        inputs: &dyn Inputs,
        jobs: usize,
    ) -> Result<Outcome, Failure> {
        progress::begin(&self.bar, "", inputs.count());
        let left_out = Mutex::new(Vec::new());
        let failure = search::first_failure(&self.examiner, inputs.count(), jobs, |number| {
            self.bar.set_position(number as u64);
            self.bar.set_message(inputs.label(number));
            let attempt = self.attempt(problem, inputs, number)?;
            left_out
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(attempt.is_none().then_some(number));
            Ok(attempt)
        })?;
        let left_out = left_out.into_inner().unwrap_or_else(PoisonError::into_inner);
        let outcome = |end: usize, finding, warnings: Vec<String>| {
            let cases = end - BTreeSet::from_iter(left_out.iter().filter(|&&it| it < end)).len();
            let warnings = inputs.warning().into_iter().chain(warnings).collect();
            Outcome { cases, peak_usage: self.examiner.peak_usage(), finding, warnings }
        };
        let Some((number, attempt)) = failure else {
            let doubts = [
                problem.check_screening()?,
                inputs.check_variety()?,
                (!self.examiner.has_printed()).then(|| ALL_EMPTY.into()),
            ];
            return Ok(outcome(inputs.count(), None, doubts.into_iter().flatten().collect()));
        };
        let first = Finding::new(number, attempt, inputs.origin(number));
        let mut finding = problem.shrink(self, first)?;
        finding.unsteady = self.examiner.is_unsteady(&finding.attempt)?;
        finding.hint = finding.attempt.hint(&self.examiner.method);
        if !finding.unsteady {
            finding.likely_mistakes = problem.likely_mistakes(self, &finding)?;
        }
        Ok(outcome(number + 1, Some(finding), Vec::new()))
    }
}

/// The one input of a replay.
pub(crate) struct SavedInput {
    /// Fit for a report.
    pub(crate) name: String,
    pub(crate) text: Vec<u8>,
}

impl Inputs for SavedInput {
    fn count(&self) -> usize {
        1
    }

    fn input(&self, _number: usize) -> Result<Option<Vec<u8>>, Failure> {
        Ok(Some(self.text.clone()))
    }

    fn label(&self, number: usize) -> String {
        self.origin(number)
    }

    fn origin(&self, _number: usize) -> String {
        self.name.clone()
    }
}
