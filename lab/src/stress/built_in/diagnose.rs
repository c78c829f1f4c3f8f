//! Naming the mistake behind a wrong answer. A misreading is named only if it prints what the
//! solution printed on every input tried.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tiebreak_console::Failure;

use crate::attempt::Attempt;
use crate::compare::Comparison;
use crate::jobs;
use crate::judge::{Case, Judge, Misreading, Stage, Trial};
use crate::progress;
use crate::stress::session::{Problem, Session};
use crate::verdict::Verdict;

/// After this long, a slow solution is spared the rest of the random inputs.
const PROBING_TIME: Duration = Duration::from_secs(5);
const RANDOM_PROBES: usize = 100;

/// The misreadings that no output has ruled out yet.
pub(super) struct Suspects {
    judge: &'static dyn Judge,
    left: Mutex<Vec<Misreading>>,
    comparison: Comparison,
}

impl Suspects {
    pub(super) fn new(judge: &'static dyn Judge, comparison: Comparison) -> Self {
        Self { judge, left: Mutex::new(judge.misreadings()), comparison }
    }

    pub(super) fn observe(&self, case: &Case, attempt: &Attempt) {
        match attempt.ruling.verdict {
            Verdict::Accepted | Verdict::WrongAnswer => {
                self.keep_those_printing(case, &attempt.run.output)
            }
            _ => self.left().clear(),
        }
    }

    /// Holds the suspects against the `passed` trials, then tries the solution on more, since one
    /// small input fits many misreadings by chance. Gives those that are left.
    ///
    /// Open inputs are used only if the failure was on one: a solution that is right for the judge
    /// apart from one mistake may well fail them too.
    pub(super) fn confirm(
        &self,
        (session, problem): (&Session, &dyn Problem),
        passed: &[Trial],
        untried: &[Trial],
        open: bool,
    ) -> Result<Vec<&'static str>, Failure> {
        for trial in passed.iter().take_while(|_| !self.left().is_empty()) {
            let text = trial.text();
            self.keep_those_printing(&self.judge.case_of(&text), &self.judge.answer(&text));
        }
        let in_stage = |stage| untried.iter().filter(move |trial| trial.stage == stage);
        let probes: Vec<_> = (in_stage(Stage::Sample).chain(in_stage(Stage::Edge)))
            .chain(in_stage(Stage::Open).filter(|_| open))
            .chain(in_stage(Stage::Random).step_by(1 + session.effort.cases / RANDOM_PROBES))
            .collect();

        progress::begin(&session.bar, "looking for the mistake", probes.len());
        let start = Instant::now();
        jobs::first(0..probes.len(), session.effort.jobs, |number| {
            let out_of_time =
                probes[number].stage == Stage::Random && start.elapsed() > PROBING_TIME;
            if out_of_time || self.left().is_empty() {
                return Ok(Some(()));
            }
            session.bar.inc(1);
            let probe = &probes[number];
            let attempt = session.examiner.examine(session.question(
                problem,
                probe.text(),
                &probe.name,
            )?)?;
            self.observe(&self.judge.case_of(&attempt.input), &attempt);
            Ok(None)
        })?;
        // Variants of one misreading share its description.
        let named: BTreeSet<_> = self.left().iter().map(|suspect| suspect.description).collect();
        Ok(named.into_iter().collect())
    }

    fn keep_those_printing(&self, case: &Case, output: &[u8]) {
        self.left().retain(|suspect| {
            self.comparison.first_difference((suspect.answer)(case).as_bytes(), output).is_none()
        });
    }

    fn left(&self) -> MutexGuard<'_, Vec<Misreading>> {
        self.left.lock().expect("no model panics on a legal input")
    }
}
