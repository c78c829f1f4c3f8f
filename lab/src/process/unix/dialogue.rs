//! A solution and its interactor. All that they print passes through here, so that it can be shown,
//! no write of either fails, and each sees the end of its input only when it should.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;
use tiebreak_console::Failure;

use super::running::{POLL_INTERVAL, Running};
use super::stall::{Stall, StallWatch};
use super::stream::{Awaited, PIPE_BYTES, Stream, ready};
use super::transcript::Transcript;
use crate::process::job::{Clock, Dialogue, DialogueRun, Ending, Limits, Task};

/// While this much waits for one side, the other is not read.
const MOST_WAITING: usize = 16 << 20;

/// An interactor that was waiting for the solution ends soon after its input does.
const TIME_TO_NOTICE_THE_END: Duration = Duration::from_secs(2);

/// An interactor that has closed its output is taken to have ended before the solution if it ends within
/// this time of that, without being shown the end of its input.
const TIME_TO_REPORT: Duration = Duration::from_millis(500);

struct Side {
    running: Running,
    output: Stream,
    /// `None` once it is closed.
    input: Option<PipeWriter>,
    /// What the other side has printed, and the pipe has had no room for.
    waiting: VecDeque<u8>,
    /// What starts its lines in the transcript.
    sign: u8,
}

impl Side {
    fn start(task: Task<'_>, sign: u8) -> io::Result<Self> {
        let ((input_end, input), (output, output_end)) = (io::pipe()?, Stream::open([0, 0])?);
        rustix::io::ioctl_fionbio(&input, true)?;
        let running = Running::start(task, input_end.into(), output_end)?;
        Ok(Self { running, output, input: Some(input), waiting: VecDeque::new(), sign })
    }

    fn has_ended(&self) -> bool {
        self.running.ending().is_some()
    }

    fn awaited(&self, listener: &Self) -> [Awaited<'_>; 4] {
        let [errors, report] = self.running.awaited();
        let output = self.output.awaited().filter(|_| listener.waiting.len() < MOST_WAITING);
        let input = self.input.as_ref().filter(|_| !self.waiting.is_empty());
        [errors, report, output, input.map(|it| (it.as_fd(), PollFlags::OUT))]
    }

    /// Reads from those of [`Self::awaited`] that are ready.
    fn attend(
        &mut self,
        ready: &[bool],
        listener: &mut Self,
        transcript: &mut Transcript,
        buffer: &mut [u8],
    ) -> io::Result<()> {
        let mut pass_on = |bytes: &[u8]| {
            transcript.add(self.sign, bytes);
            listener.waiting.extend(bytes);
        };
        if ready[2] {
            pass_on(self.output.read(buffer)?);
        }
        self.running.attend([ready[0], ready[1]], buffer)?;
        if self.running.ending().is_some() {
            self.output.finish(buffer, pass_on)?;
        }
        Ok(())
    }

    /// Writes what waits, as far as there is room.
    fn deliver(&mut self, no_more_will_come: bool) {
        while let (Some(input), false) = (&mut self.input, self.waiting.is_empty()) {
            match input.write(self.waiting.as_slices().0) {
                Ok(count) => drop(self.waiting.drain(..count)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                // It has closed its input.
                Err(_) => self.input = None,
            }
        }
        self.waiting.clear();
        if no_more_will_come {
            self.input = None;
        }
    }
}

pub(crate) fn converse(dialogue: &Dialogue<'_>) -> Result<DialogueRun, Failure> {
    let Dialogue { solution: of_solution, interactor: of_interactor, accepting_status } = *dialogue;
    let (limit, patience) = (of_solution.limits.time, of_interactor.limits.time);
    let blame = |task: Task<'_>, error| task.program.cannot_start(&error);
    // Neither is charged with the time that it waits for the other.
    let start = |task: Task<'_>, spare: Duration, sign: u8| {
        let limits = Limits { clock: Clock::Cpu { spare }, ..task.limits };
        Side::start(Task { limits, ..task }, sign).map_err(|error| blame(task, error))
    };
    let mut watch = StallWatch::new(limit, patience);
    let mut interactor = start(of_interactor, 2 * limit + 2 * patience, b'<')?;
    let mut solution = start(of_solution, 2 * patience, b'>')?;
    let (mut transcript, buffer) = (Transcript::default(), &mut vec![0; PIPE_BYTES]);
    let (mut interactor_ended_first, mut failed_at, mut interactors_deadline) = (false, None, None);

    while !(solution.has_ended() && interactor.has_ended()) {
        let ([a, b, c, d], [e, f, g, h]) =
            (interactor.awaited(&solution), solution.awaited(&interactor));
        let ready = ready([a, b, c, d, e, f, g, h], POLL_INTERVAL).map_err(Failure::trouble)?;
        let attended = interactor.attend(&ready[..4], &mut solution, &mut transcript, buffer);
        attended.map_err(|error| blame(of_interactor, error))?;
        interactor_ended_first |= !interactor.output.is_open() && !solution.has_ended();
        let attended = solution.attend(&ready[4..], &mut interactor, &mut transcript, buffer);
        attended.map_err(|error| blame(of_solution, error))?;
        let has_failed = solution.running.ending().is_some_and(|it| it != Ending::Status(0));
        if has_failed && !interactor.has_ended() {
            interactor_ended_first &=
                failed_at.get_or_insert_with(Instant::now).elapsed() < TIME_TO_REPORT;
        }
        interactor.deliver(solution.has_ended() && !(has_failed && interactor_ended_first));
        solution.deliver(!interactor.output.is_open());

        if interactor.running.ending().is_some_and(|it| it != Ending::Status(accepting_status)) {
            solution.running.stop(Ending::Stopped);
        }
        if solution.output.total > of_solution.limits.output {
            solution.running.stop(Ending::TooMuchOutput);
        }
        if let Some(ending) = solution.running.ending() {
            let time = if ending == Ending::Stalled { TIME_TO_NOTICE_THE_END } else { patience };
            if Instant::now() > *interactors_deadline.get_or_insert_with(|| Instant::now() + time) {
                interactor.running.stop(Ending::Stalled);
            }
        } else if ready[2] || ready[6] {
            watch.note_talk();
        } else {
            match watch.look([&solution, &interactor].map(|it| it.running.ancestor())) {
                Some(Stall::Both) => solution.running.stop(Ending::Stalled),
                Some(Stall::Solution) => solution.running.stop(Ending::OutOfTime),
                None => {}
            }
        }
    }
    let printed_too_much = solution.output.total > of_solution.limits.output;
    Ok(DialogueRun {
        solution: solution.running.into_run(transcript.text(), printed_too_much),
        interactor: interactor.running.into_run(Vec::new(), false),
        interactor_ended_first,
    })
}
