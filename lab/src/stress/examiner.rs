//! Running the solution on one input and ruling on it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use tiebreak_console::Failure;

use super::tally::hash_of;
use crate::attempt::{ALL_EMPTY, Attempt};
use crate::checker_audit::{self, CheckerAudit};
use crate::excerpt::first_lines;
use crate::process::{Feed, InputFile, Limits, Program, Usage};
use crate::referee::{Judged, Method, Referee, Test};
use crate::verdict::Verdict;

/// So many inputs with one output are worth a warning.
const MANY_INPUTS: usize = 5;

/// An input, with its right output where that is known.
pub(super) struct Question {
    pub(super) input: Vec<u8>,
    pub(super) expected: Option<Vec<u8>>,
    /// What a message calls it.
    pub(super) origin: String,
}

pub(crate) struct Examiner {
    pub(super) solution: Program,
    /// The user's, which an interactor is tried on.
    reference: Option<Program>,
    /// Whether the interactor accepted it on the first failing input.
    reference_converses: OnceLock<bool>,
    pub(super) referee: Referee,
    pub(super) method: Method,
    /// Whether inputs come with answers. The output on one that lacks it is then not judged.
    pub(super) has_answers: bool,
    accepted: Mutex<Vec<Usage>>,
    audit: CheckerAudit,
    /// The hash and the first line of the first output that was judged, and whether another differed.
    first_output: OnceLock<(u64, Option<String>)>,
    outputs_differ: AtomicBool,
}

impl Examiner {
    pub(crate) fn new(
        (solution, reference): (Program, Option<Program>),
        referee: Referee,
        method: Method,
        has_answers: bool,
    ) -> Self {
        Self {
            solution,
            reference,
            reference_converses: OnceLock::new(),
            referee,
            method,
            has_answers,
            accepted: Mutex::default(),
            audit: CheckerAudit::default(),
            first_output: OnceLock::new(),
            outputs_differ: false.into(),
        }
    }

    /// Fails if the checker rejects the output and the right answer alike.
    pub(super) fn examine(&self, question: Question) -> Result<Attempt, Failure> {
        let origin = question.origin.clone();
        let attempt = self.examine_within(self.referee.limits, question)?;
        self.require_fair(&attempt, &origin)?;
        Ok(attempt)
    }

    /// Whether a smaller input may take the place of one that got this verdict.
    pub(super) fn fails_with(&self, attempt: &Attempt, verdict: Verdict) -> bool {
        let passes_the_reference = || {
            self.reference_in_dialogue(&attempt.input, attempt.expected.as_deref())
                .is_some_and(|it| it.ruling.accepts())
        };
        attempt.ruling.verdict == verdict
            && self.require_fair(attempt, "a smaller input").is_ok()
            && (self.reference_converses.get() != Some(&true) || passes_the_reference())
    }

    /// How the reference fares in the solution's place, if there is an interactor and it gives a ruling.
    pub(super) fn reference_in_dialogue(
        &self,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Option<Judged> {
        let reference = self.reference.as_ref().filter(|_| self.method.interactor.is_some())?;
        let input = &InputFile::holding(input).ok()?;
        let test = Test { name: "an input", input, answer, method: &self.method, files: None };
        let judged = self.referee.judge(self.referee.trusted.limits, reference, test).ok();
        self.reference_converses
            .get_or_init(|| judged.as_ref().is_some_and(|it| it.ruling.accepts()));
        judged
    }

    fn require_fair(&self, attempt: &Attempt, origin: &str) -> Result<(), Failure> {
        if attempt.ruling.accepts() {
            return Ok(());
        }
        let test = Test {
            name: origin,
            input: &InputFile::holding(&attempt.input)?,
            answer: attempt.expected.as_deref(),
            method: &self.method,
            files: None,
        };
        if test.answer.is_none() {
            return checker_audit::require_no_need_of_an_answer(
                &self.referee,
                test,
                &attempt.ruling,
                &attempt.run.output,
            );
        }
        let accused = (&attempt.ruling, &attempt.run.output[..]);
        checker_audit::require_fair(&self.referee, test, accused, "the reference's answer")
    }

    /// Runs the solution under other limits than the user's, as [`Referee::judge`] does.
    pub(super) fn examine_within(
        &self,
        limits: Limits,
        question: Question,
    ) -> Result<Attempt, Failure> {
        let (Question { input, expected, origin }, unjudged) = (question, Method::default());
        let method = if self.has_answers && expected.is_none() { &unjudged } else { &self.method };
        let test = Test {
            name: &origin,
            input: &InputFile::holding(&input)?,
            answer: expected.as_deref(),
            method,
            files: None,
        };
        let limits = Limits { output: self.referee.limits_for(test.answer).output, ..limits };
        let judged = self.referee.judge(limits, &self.solution, test)?;
        if judged.ruling.accepts() {
            self.accepted().push(judged.run.usage);
            self.audit.review_pass(&self.referee, test, &judged.run.output, &judged.ruling)?;
            if expected.is_some() || !self.has_answers {
                self.note_output(judged.run.output.trim_ascii());
            }
        }
        Ok(Attempt::new(input, expected, judged, method))
    }

    fn note_output(&self, output: &[u8]) {
        if !self.outputs_differ.load(Relaxed) {
            let (hash, line) = (hash_of(output), || first_lines(output, 1).swap_remove(0));
            let first = self.first_output.get_or_init(|| (hash, (!output.is_empty()).then(line)));
            self.outputs_differ.fetch_or(first.0 != hash, Relaxed);
        }
    }

    /// Called once `inputs` different inputs have passed. Fails if the outputs or the checker show that
    /// this means nothing, and warns if it means little.
    pub(super) fn review(&self, inputs: usize) -> Result<Option<String>, Failure> {
        self.audit.require_a_rejection(&self.method)?;
        let only_output = self.first_output.get().filter(|_| !self.outputs_differ.load(Relaxed));
        let is_compared = self.has_answers && !self.method.has_a_program();
        // Through a pipe, it cannot be seen whether the input was read.
        let may_be_unread = only_output.is_some() && self.referee.feed == Feed::Pipe;
        if let Some(advice) =
            self.solution.advice_on_files().filter(|_| may_be_unread && inputs >= MANY_INPUTS)
        {
            return Err(Failure::trouble(format_args!(
                "there is no verdict: every input gave the same output, and {advice}"
            )));
        }
        match only_output.map(|it| &it.1) {
            Some(None) if is_compared && inputs >= MANY_INPUTS => Err(Failure::trouble(
                "there is no verdict: every output was empty, the reference's too, so nothing was \
                 compared. Both must print to standard output, and not to a file.",
            )),
            Some(None) => Ok(Some(ALL_EMPTY.into())),
            Some(Some(line)) if inputs >= MANY_INPUTS => Ok(Some(format!(
                "every input gave the same output, `{line}`, so passing shows little; check that the \
                 programs read standard input, and that the inputs can have other answers"
            ))),
            _ => Ok(None),
        }
    }

    pub(super) fn again(&self, attempt: &Attempt) -> Result<Attempt, Failure> {
        self.examine(Question {
            input: attempt.input.clone(),
            expected: attempt.expected.clone(),
            origin: "the failing input".into(),
        })
    }

    /// Whether a second run ends otherwise. A time limit has been confirmed before it gets here.
    pub(super) fn is_unsteady(&self, attempt: &Attempt) -> Result<bool, Failure> {
        let verdict = attempt.ruling.verdict;
        Ok(verdict != Verdict::TimeLimit && self.again(attempt)?.ruling.verdict != verdict)
    }

    /// Limits with room to spare on the one that was exceeded. Shrinking right up to a limit would
    /// leave an input that fails only every other time.
    pub(super) fn limits_for_shrinking(&self, verdict: Verdict) -> Limits {
        let limits = self.referee.limits;
        match verdict {
            Verdict::TimeLimit => Limits { time: limits.time * 3 / 2, ..limits },
            Verdict::MemoryLimit => Limits {
                memory: limits.memory.map(|bytes| bytes.saturating_add(bytes / 8)),
                ..limits
            },
            _ => limits,
        }
    }

    /// A short time limit that a small input exceeds only if the solution hangs on it.
    pub(super) fn limits_for_a_hang(&self) -> Limits {
        let start_up = self.accepted().iter().map(|usage| usage.wall).min().unwrap_or_default();
        let limits = self.referee.limits;
        Limits { time: (4 * start_up).clamp(limits.time / 10, limits.time), ..limits }
    }

    pub(super) fn peak_usage(&self) -> (Duration, u64) {
        self.accepted().iter().fold((Duration::ZERO, 0), |(time, memory), usage| {
            (time.max(usage.wall), memory.max(usage.peak_memory))
        })
    }

    fn accepted(&self) -> std::sync::MutexGuard<'_, Vec<Usage>> {
        self.accepted.lock().expect("nothing panics while it holds the lock")
    }
}
