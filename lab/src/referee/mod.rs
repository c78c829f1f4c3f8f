//! Running a solution on one test and ruling on it, for `stress`, `test`, `verify` and `bench` alike.

mod desk;
mod method;
mod room;

use std::path::Path;

use desk::Desk;
pub(crate) use desk::Points;
pub(crate) use method::{Convention, Method};
pub(crate) use room::Room;

use super::process::{
    Clock, Dialogue, Ending, Feed, InputFile, Job, Limits, Output, Program, Run, Task,
};
use super::trusted::TrustedRunner;
use super::verdict::Ruling;
use tiebreak_console::Failure;
use tiebreak_console::interrupt::unsuspended;

/// Nothing keeps a conversation, so it may be longer than an output.
const LONGEST_CONVERSATION: usize = 256 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Referee {
    /// The solution's.
    pub(crate) limits: Limits,
    pub(crate) feed: Feed,
    pub(crate) trusted: TrustedRunner,
    /// Whether the solution runs in an empty folder, as in a package, and not in the current one.
    pub(crate) isolates_solution: bool,
    /// The same of checkers and interactors.
    pub(crate) isolates_judges: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Test<'a> {
    /// What messages call it.
    pub(crate) name: &'a str,
    pub(crate) input: &'a InputFile,
    /// Without one, and without a checker, any output is right.
    pub(crate) answer: Option<&'a [u8]>,
    pub(crate) method: &'a Method,
    /// A folder of files that the solution finds in its own.
    pub(crate) files: Option<&'a Path>,
}

pub(crate) struct Judged {
    /// Of several passes, the last, with the most that any of them used.
    pub(crate) run: Run,
    pub(crate) ruling: Ruling,
    pub(crate) points: Option<Points>,
    pub(crate) traces: Traces,
}

/// What the runs left behind, which a package has rules for.
#[derive(Default)]
pub(crate) struct Traces {
    /// The most that one pass wrote to standard error, to files, and to standard output unless that
    /// went to an interactor.
    pub(crate) bytes_written: u64,
    /// Whether the solution made or changed a file in a working folder of its own.
    pub(crate) wrote_files: bool,
    /// What the checker wrote to `judgemessage.txt`.
    pub(crate) judge_message: String,
    /// The file that the checker wrote a score to, whatever its verdict.
    pub(crate) score_file: Option<&'static str>,
}

impl Referee {
    pub(crate) fn new(limits: Limits, feed: Feed) -> Self {
        Self {
            limits,
            feed,
            trusted: TrustedRunner::beside(limits, feed),
            isolates_solution: false,
            isolates_judges: false,
        }
    }

    /// The limits, with room for twice the right output unless a package has set them.
    pub(crate) fn limits_for(&self, answer: Option<&[u8]>) -> Limits {
        let needed =
            answer.filter(|_| self.limits.clock == Clock::Wall).map_or(0, |it| 2 * it.len());
        Limits { output: self.limits.output.max(needed), ..self.limits }
    }

    /// Stops the solution at `limits`. The ruling quotes the referee's own for time and memory, so a
    /// failure under tighter ones has to be confirmed before it is shown.
    pub(crate) fn judge(
        &self,
        limits: Limits,
        solution: &Program,
        test: Test<'_>,
    ) -> Result<Judged, Failure> {
        self.judge_submitted(limits, (solution, None), test)
    }

    /// The same, with copies of the `submitted` files in the working folders of the solution and its judges.
    pub(crate) fn judge_submitted(
        &self,
        limits: Limits,
        (solution, submitted): (&Program, Option<&Path>),
        test: Test<'_>,
    ) -> Result<Judged, Failure> {
        unsuspended(|| {
            let desk =
                test.method.has_a_program().then(|| self.desk(test, submitted)).transpose()?;
            let mut traces = Traces::default();
            // Each pass has a new folder, so that none can leave a file for the next.
            let mut pass = |input: &InputFile| {
                let room = (self.isolates_solution || test.files.is_some())
                    .then(|| Room::with([submitted, test.files]))
                    .transpose()?;
                let folder = room.as_ref().map(Room::path);
                let task = Task { program: solution, limits, folder, is_measured: true };
                let (run, ruling) = match &desk {
                    Some(desk) => self.pass(task, test.method, input, desk)?,
                    None => self.compared(task, test)?,
                };
                let in_files = room.and_then(|room| room.bytes_written());
                let printed = if test.method.interactor.is_some() { 0 } else { run.output.len() };
                let written = (printed + run.error_bytes) as u64 + in_files.unwrap_or(0);
                traces.bytes_written = traces.bytes_written.max(written);
                traces.wrote_files |= in_files.is_some();
                Ok((run, ruling))
            };
            let first = pass(test.input)?;
            let Some(desk) = &desk else {
                return Ok(Judged { run: first.0, ruling: first.1, points: None, traces });
            };
            let (run, ruling) = further_passes(first, desk, test.method.further_passes, pass)?;
            let points = if ruling.accepts() { desk.points()? } else { None };
            (traces.judge_message, traces.score_file) = (desk.judge_message(), desk.score_file());
            Ok(Judged { run, ruling, points, traces })
        })
    }

    fn compared(&self, task: Task<'_>, test: Test<'_>) -> Result<(Run, Ruling), Failure> {
        let (run, mut ruling) = self.run(task, test.input)?;
        if let Some(answer) = test.answer.filter(|_| ruling.accepts()) {
            ruling = Ruling::on_output(&run.output, answer, test.method.comparison);
        }
        Ok((run, ruling))
    }

    /// The ruling on an output that is at hand.
    pub(crate) fn check(&self, output: &[u8], test: Test<'_>) -> Result<Ruling, Failure> {
        self.check_submitted(output, None, test)
    }

    /// The same, with copies of the `submitted` files in the checker's working folder.
    pub(crate) fn check_submitted(
        &self,
        output: &[u8],
        submitted: Option<&Path>,
        test: Test<'_>,
    ) -> Result<Ruling, Failure> {
        if test.method.checkers.is_empty() {
            return Ok(Ruling::on_output(
                output,
                test.answer.unwrap_or(output),
                test.method.comparison,
            ));
        }
        unsuspended(|| {
            let desk = self.desk(test, submitted)?;
            desk.lay_out(test.input)?;
            desk.check(Some(output))
        })
    }

    fn desk<'a>(&self, test: Test<'a>, submitted: Option<&Path>) -> Result<Desk<'a>, Failure> {
        let trusted = TrustedRunner { feed: Feed::File, ..self.trusted };
        Desk::new(
            test.method,
            trusted,
            (test.name, test.answer.unwrap_or_default()),
            self.isolates_judges.then(|| Room::with([submitted])).transpose()?,
        )
    }

    /// A run, and the ruling on how it ended.
    fn run(&self, task: Task<'_>, input: &InputFile) -> Result<(Run, Ruling), Failure> {
        let run = Job { task, input, feed: self.feed, output: Output::Kept }.run()?;
        let ruling = Ruling::on_ending(&run, &Limits { output: task.limits.output, ..self.limits });
        Ok((run, ruling))
    }

    fn pass(
        &self,
        task: Task<'_>,
        method: &Method,
        input: &InputFile,
        desk: &Desk<'_>,
    ) -> Result<(Run, Ruling), Failure> {
        desk.lay_out(input)?;
        let (run, ruling) = match &method.interactor {
            Some(interactor) => self.converse(task, (interactor, method.convention), desk)?,
            None => self.run(task, input)?,
        };
        if !ruling.accepts() || method.checkers.is_empty() {
            return Ok((run, ruling));
        }
        let ruling = desk.check(method.interactor.is_none().then_some(&run.output))?;
        Ok((run, ruling))
    }

    fn converse(
        &self,
        task: Task<'_>,
        (interactor, convention): (&Program, Convention),
        desk: &Desk<'_>,
    ) -> Result<(Run, Ruling), Failure> {
        let (output, command) =
            (task.limits.output.max(LONGEST_CONVERSATION), desk.command(interactor));
        let talk = Dialogue {
            solution: Task { limits: Limits { output, ..task.limits }, ..task },
            interactor: Task {
                program: &command,
                limits: self.trusted.limits,
                folder: desk.folder(),
                is_measured: false,
            },
            accepting_status: convention.accepting(),
        }
        .run()?;
        let ending =
            Ruling::on_ending(&talk.solution, &Limits { clock: Clock::CPU, output, ..self.limits });
        let said = desk.ruling("interactor", interactor, &talk.interactor);
        let has_exited =
            matches!(talk.interactor.usage.ending, Ending::Status(_) | Ending::Signal(_));
        let was_stopped = talk.solution.usage.ending == Ending::Stopped;
        let ruling = match said {
            // Whatever it made of a solution that had already failed is beside the point.
            _ if !ending.accepts()
                && has_exited
                && !talk.interactor_ended_first
                && !was_stopped =>
            {
                ending
            }
            Ok(said) if said.accepts() && !ending.accepts() => ending,
            said => said?,
        };
        Ok((talk.solution, ruling))
    }
}

/// Makes the passes that the checker asks for after the first, up to `most`.
fn further_passes(
    (mut run, mut ruling): (Run, Ruling),
    desk: &Desk<'_>,
    most: usize,
    mut pass: impl FnMut(&InputFile) -> Result<(Run, Ruling), Failure>,
) -> Result<(Run, Ruling), Failure> {
    for made in 0.. {
        let Some(input) = desk.next_input()? else { break };
        match run.usage.ending {
            _ if most == 0 => {
                return Err(desk.fault(
                    "it wrote nextpass.in, but this is not a package of the type multi-pass",
                ));
            }
            _ if ruling.accepts() && made < most => {}
            _ if ruling.accepts() => {
                return Err(desk.fault("it asks for more passes than validation_passes allows"));
            }
            Ending::Status(0) => {
                return Err(desk.fault("it rejects the output, and yet asks for another pass"));
            }
            _ => break,
        }
        let earlier = run.usage;
        (run, ruling) = pass(&input)?;
        let usage = &mut run.usage;
        (usage.wall, usage.cpu) = (usage.wall.max(earlier.wall), usage.cpu.max(earlier.cpu));
        usage.peak_memory = usage.peak_memory.max(earlier.peak_memory);
    }
    Ok((run, ruling))
}
