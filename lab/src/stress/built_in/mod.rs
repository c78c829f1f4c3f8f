//! What a stress test knows of the three problems: their inputs, their answers, how to shrink a
//! failure, and the usual mistakes.

mod diagnose;
mod saved;
mod shrink;

use diagnose::Suspects;
pub(crate) use saved::saved_case;
use shrink::{Answer, shrink};

use super::outcome::Finding;
use super::session::{Inputs, Problem, Session};
use crate::attempt::Attempt;
use crate::judge::{Case, Judge, Stage, Trial, plan};
use tiebreak_console::Failure;

use crate::text::counted;

/// On an input this small, running out of time means a hang and not a slow algorithm.
const MOST_ROWS_OF_A_HANG: usize = 3_000;

pub(crate) struct BuiltIn {
    judge: &'static dyn Judge,
    trials: Vec<Trial>,
    suspects: Suspects,
}

impl Inputs for BuiltIn {
    fn count(&self) -> usize {
        self.trials.len()
    }

    fn input(&self, number: usize) -> Result<Option<Vec<u8>>, Failure> {
        Ok(Some(self.trials[number].text()))
    }

    fn label(&self, number: usize) -> String {
        let Trial { stage, name, .. } = &self.trials[number];
        format!("{}: {name}", stage.label())
    }

    fn origin(&self, number: usize) -> String {
        format!("input {} ({})", number + 1, self.label(number))
    }
}

impl Problem for BuiltIn {
    fn answer(&self, input: &[u8], _origin: &str) -> Result<Option<Vec<u8>>, Failure> {
        Ok(Some(self.judge.answer(input)))
    }

    fn shrink(&self, session: &Session, finding: Finding) -> Result<Finding, Failure> {
        let Finding { attempt, origin, .. } = finding;
        let original = self.judge.case_of(&attempt.input);
        self.suspects.observe(&original, &attempt);
        let attempt = self.smallest(session, &original, attempt)?;
        let case = self.judge.case_of(&attempt.input);

        let (before, after) = (original.rows.len(), case.rows.len());
        let origin = match counted(before, "row") {
            rows if after < before => {
                format!("{origin}, shrunk from {rows} to {}", counted(after, "row"))
            }
            rows if case != original => format!("{origin}, {rows}, with simpler values"),
            rows => format!("{origin}, {rows}"),
        };
        Ok(Finding { attempt, origin, open_points: self.judge.open_points(&case), ..finding })
    }

    fn likely_mistakes(
        &self,
        session: &Session,
        finding: &Finding,
    ) -> Result<Vec<&'static str>, Failure> {
        let (passed, untried) = self.trials.split_at(finding.passed);
        self.suspects.confirm((session, self), passed, untried, !finding.open_points.is_empty())
    }
}

impl BuiltIn {
    pub(crate) fn new(judge: &'static dyn Judge, session: &Session, tries_open: bool) -> Self {
        let mut trials = plan(judge, session.effort.seed, session.effort.cases);
        trials.retain(|it| tries_open || it.stage != Stage::Open);
        Self { judge, trials, suspects: Suspects::new(judge, session.examiner.method.comparison) }
    }

    fn smallest(
        &self,
        session: &Session,
        case: &Case,
        failure: Attempt,
    ) -> Result<Attempt, Failure> {
        let (Session { examiner, bar, .. }, verdict) = (session, failure.ruling.verdict);
        session.smallest(failure, case.rows.len() <= MOST_ROWS_OF_A_HANG, |limits, has_time| {
            let mut smallest = None;
            shrink(self.judge, case.clone(), |candidate, text| {
                if !has_time() {
                    return Ok(Answer::Stop);
                }

                let attempt = examiner
                    .examine_within(limits, session.question(self, text, "a shrunk input")?)?;
                self.suspects.observe(candidate, &attempt);
                if attempt.ruling.verdict != verdict {
                    return Ok(Answer::Passes);
                }
                bar.set_message(format!("shrinking: {}", counted(candidate.rows.len(), "row")));
                smallest = Some(attempt);
                Ok(Answer::Fails)
            })?;
            Ok(smallest)
        })
    }
}
