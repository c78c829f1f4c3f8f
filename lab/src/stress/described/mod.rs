//! A problem whose input has been described, so that a failure can be shrunk by its structure.

mod planned;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) use planned::Planned;
use tiebreak_data_gen::described::Answer;

use super::examiner::Question;
use super::outcome::Finding;
use super::reference::Reference;
use super::session::{Problem, Session};
use crate::attempt::Attempt;
use crate::compare::lines;
use crate::description::FormatFile;
use crate::jobs;
use crate::process::{InputFile, Limits};
use crate::text::{counted, grouped};
use crate::validator::Validator;
use crate::verdict::Verdict;
use tiebreak_console::Failure;

/// On an input this small, running out of time means a hang and not a slow algorithm.
const MOST_BYTES_OF_A_HANG: usize = 20_000;

pub(crate) struct Described<'a> {
    format: &'a FormatFile,
    reference: &'a Reference,
    /// It holds the promises that the description cannot state.
    validator: Option<Validator>,
    /// How many inputs it was shown and how many it rejected, and what it said of the first.
    screened: [AtomicUsize; 2],
    objection: OnceLock<String>,
}

impl<'a> Described<'a> {
    pub(crate) fn new(
        format: &'a FormatFile,
        reference: &'a Reference,
        validator: Option<Validator>,
    ) -> Self {
        Self {
            format,
            reference,
            validator,
            screened: Default::default(),
            objection: OnceLock::new(),
        }
    }

    fn objection_to(&self, input: &[u8]) -> Result<Option<String>, Failure> {
        self.validator.as_ref().map_or(Ok(None), |it| it.objection(&InputFile::holding(input)?))
    }

    /// The run on a candidate, if it fails with this verdict. Only a wrong answer needs the reference.
    fn failure_on(
        &self,
        session: &Session,
        input: &[u8],
        (verdict, limits): (Verdict, Limits),
    ) -> Result<Option<Attempt>, Failure> {
        if self.objection_to(input)?.is_some() {
            return Ok(None);
        }
        let (origin, mut expected) = ("a shrunk input".to_owned(), None);
        if verdict == Verdict::WrongAnswer || session.examiner.method.interactor.is_some() {
            // An input that the reference cannot answer shows nothing.
            let Ok(answer) = self.reference.answer(input, &origin) else { return Ok(None) };
            expected = answer;
        }
        let attempt = session
            .examiner
            .examine_within(limits, Question { input: input.into(), expected, origin })?;
        Ok(Some(attempt).filter(|it| it.ruling.verdict == verdict))
    }
}

impl Problem for Described<'_> {
    fn screen(&self, input: Vec<u8>, origin: &str) -> Result<Option<Vec<u8>>, Failure> {
        let misfit = |fault| {
            Failure::trouble(format_args!("{origin} does not fit {}: {fault}", self.format.name))
        };
        let input = self.format.tidied(input).map_err(misfit)?;
        let objection = self.objection_to(&input)?;
        self.screened[0].fetch_add(1, Relaxed);
        let Some(why) = objection else { return Ok(Some(input)) };
        self.screened[1].fetch_add(1, Relaxed);
        self.objection.get_or_init(|| format!("Of {origin}, it says: {why}"));
        Ok(None)
    }

    fn check_screening(&self) -> Result<Option<String>, Failure> {
        let ([all, rejected], why) =
            (self.screened.each_ref().map(|it| it.load(Relaxed)), self.objection.get());
        let told = why.map(|why| {
            format!(
                "the validator rejected {} of {}. {why}",
                grouped(rejected as u64),
                counted(all, "input")
            )
        });
        match told {
            Some(told) if rejected == all => Err(Failure::trouble(told)),
            told => Ok(told.filter(|_| 2 * rejected > all)),
        }
    }

    fn answer(&self, input: &[u8], origin: &str) -> Result<Option<Vec<u8>>, Failure> {
        self.reference.answer(input, origin)
    }

    fn shrink(&self, session: &Session, finding: Finding) -> Result<Finding, Failure> {
        let Finding { attempt, origin, .. } = finding;
        let (original, verdict) = (attempt.input.clone(), attempt.ruling.verdict);
        // Runs side by side would slow each other.
        let batch = if verdict == Verdict::TimeLimit { 1 } else { session.effort.jobs };
        let mut attempt = session.smallest(
            attempt,
            original.len() <= MOST_BYTES_OF_A_HANG,
            |limits, has_time| {
                let (mut smallest, mut trouble) = (None, Ok(()));
                let input = self.format.description.read(&original).expect("it has been screened");
                input.shrink(batch, |texts| {
                    if !has_time() {
                        return Answer::Stop;
                    }
                    match jobs::first(0..texts.len(), batch, |at| {
                        self.failure_on(session, &texts[at], (verdict, limits))
                    }) {
                        Ok(None) => Answer::Passes,
                        Ok(Some((at, attempt))) => {
                            session.bar.set_message(format!(
                                "shrinking: {}",
                                counted(attempt.input.len(), "byte")
                            ));
                            smallest = Some(attempt);
                            Answer::Fails(at)
                        }
                        Err(failure) => {
                            trouble = Err(failure);
                            Answer::Stop
                        }
                    }
                });
                trouble.map(|()| smallest)
            },
        )?;
        if attempt.input == original {
            return Ok(Finding { attempt, origin, ..finding });
        }
        if attempt.expected.is_none()
            && verdict != Verdict::TimeLimit
            && attempt.input.len() <= MOST_BYTES_OF_A_HANG
        {
            attempt.expected = self.reference.answer(&attempt.input, &origin).unwrap_or_default();
        }
        let [before, after] = [&original, &attempt.input].map(|it| {
            format!("{} of {}", counted(lines(it).count(), "line"), counted(it.len(), "byte"))
        });
        Ok(Finding {
            attempt,
            origin: format!("{origin}, shrunk from {before} to {after}"),
            ..finding
        })
    }
}
