//! Getting inputs and their answers ready some at a time, when one job leaves a core free.
//!
//! The generator makes the next batch while the reference answers this one, so neither ever runs beside
//! itself. Both are done before the solution starts, so nothing slows it. Doing that for each input
//! would spend much of the gain on waking the other core.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use tiebreak_console::Failure;

use super::examiner::Question;
use crate::jobs;

const MOST_INPUTS: usize = 16;
/// No run starts later than this in a batch, so a failure is found hardly later for it.
const MOST_TIME: Duration = Duration::from_millis(100);
/// No input is made early while so much waits for the reference.
const MOST_WAITING_BYTES: usize = 16 << 20;

/// There is none for an input that is left out. A failure waits for its turn, like an input.
type Early<T> = Result<Option<T>, Failure>;

pub(super) struct Batches {
    /// The inputs that are still to be made.
    unmade: Range<usize>,
    inputs: VecDeque<Early<Vec<u8>>>,
    questions: VecDeque<Early<Question>>,
}

impl Batches {
    pub(super) fn new(numbers: Range<usize>) -> Self {
        Self { unmade: numbers, inputs: VecDeque::new(), questions: VecDeque::new() }
    }

    /// The next question. `make` gives an input, and `pose` answers it.
    pub(super) fn next(
        &mut self,
        make: impl Fn(usize) -> Early<Vec<u8>> + Sync,
        pose: impl Fn(usize, Vec<u8>) -> Early<Question>,
    ) -> Early<Question> {
        if self.questions.is_empty() {
            if self.inputs.is_empty() {
                self.inputs.extend(self.unmade.next().map(&make));
            }
            let (start, room) = (Instant::now(), self.room());
            let Self { unmade, inputs, questions } = self;
            let waiting = unmade.start - inputs.len()..unmade.start;
            let answer = || {
                *questions = batch(waiting, start, |number| {
                    let input = inputs.pop_front().unwrap_or(Ok(None))?;
                    input.map_or(Ok(None), |input| pose(number, input))
                });
            };
            let ((), made) =
                jobs::beside(answer, || batch(unmade.clone().take(room), start, &make));
            let made = made.unwrap_or_default();
            unmade.start += made.len();
            inputs.extend(made);
        }
        self.questions.pop_front().unwrap_or(Ok(None))
    }

    /// How many more inputs may be made early.
    fn room(&self) -> usize {
        let bytes: usize = self.inputs.iter().flatten().flatten().map(Vec::len).sum();
        if bytes > MOST_WAITING_BYTES || self.inputs.iter().any(Result::is_err) {
            return 0;
        }
        MOST_INPUTS.min((2 * MOST_INPUTS).saturating_sub(self.inputs.len()))
    }
}

/// What `work` gives for the first number, and for more until it fails or the time is up.
fn batch<T>(
    numbers: impl Iterator<Item = usize>,
    start: Instant,
    mut work: impl FnMut(usize) -> Early<T>,
) -> VecDeque<Early<T>> {
    let mut done = VecDeque::new();
    for number in numbers {
        done.push_back(work(number));
        if done.back().is_some_and(Result::is_err) || start.elapsed() > MOST_TIME {
            break;
        }
    }
    done
}
