//! Running the solution on one input and ruling on it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tiebreak_console::Failure;

use crate::attempt::Attempt;
use crate::process::{InputFile, Limits, Program, Usage};
use crate::referee::{Method, Referee, Test};
use crate::verdict::Verdict;

/// An input, with its right output where that is known.
pub(super) struct Question {
    pub(super) input: Vec<u8>,
    pub(super) expected: Option<Vec<u8>>,
    /// What a message calls it.
    pub(super) origin: String,
}

pub(crate) struct Examiner {
    solution: Program,
    pub(super) referee: Referee,
    pub(super) method: Method,
    /// Whether inputs come with answers. The output on one that lacks it is then not judged.
    pub(super) has_answers: bool,
    accepted: Mutex<Vec<Usage>>,
    has_printed: AtomicBool,
}

impl Examiner {
    pub(crate) fn new(
        solution: Program,
        referee: Referee,
        method: Method,
        has_answers: bool,
    ) -> Self {
        Self {
            solution,
            referee,
            method,
            has_answers,
            accepted: Mutex::default(),
            has_printed: false.into(),
        }
    }

    pub(super) fn examine(&self, question: Question) -> Result<Attempt, Failure> {
        self.examine_within(self.referee.limits, question)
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
        }
        self.has_printed.fetch_or(!judged.run.output.trim_ascii().is_empty(), Relaxed);
        Ok(Attempt::new(input, expected, judged, method))
    }

    pub(super) fn has_printed(&self) -> bool {
        self.has_printed.load(Relaxed)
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
