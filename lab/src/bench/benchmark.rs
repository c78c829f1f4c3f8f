//! Checking and timing every entrant on one input.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use tiebreak_console::Failure;
use tiebreak_console::interrupt::unsuspended;

use super::entrant::{Entrant, Measurements};
use super::results::{Results, SizeResult};
use super::schedule::{self, Budget};
use super::workload::Workload;
use crate::checker_audit::require_fair;
use crate::process::{Clock, Feed, Job, Limits, Output, Run, Task, Usage};
use crate::progress;
use crate::referee::{Judged, Method, Referee, Test};
use crate::text::counted;
use crate::validator::Validator;
use crate::verdict::Ruling;

/// A checking run shorter than this is followed by a second, to warm up and to plan the runs.
const SHORT_RUN: Duration = Duration::from_millis(500);
/// A checking run this long counts as a timed one: cold caches are lost in it.
const LONG_RUN: Duration = Duration::from_secs(3);

pub(crate) struct Benchmark {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) method: Method,
    pub(crate) validator: Option<Validator>,
    pub(crate) feed: Feed,
    /// Where the output of a timed run goes.
    pub(crate) output: Output,
    /// By default it grows with the input.
    pub(crate) time_limit: Option<Duration>,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) budget: Budget,
}

impl Benchmark {
    /// Measures on one input after another, each made only when its turn comes.
    pub(crate) fn sweep(
        &self,
        title: String,
        workloads: impl IntoIterator<Item = Result<Workload, Failure>>,
    ) -> Result<Results<'_>, Failure> {
        let sizes = workloads.into_iter().map(|it| self.measure(it?)).collect::<Result<_, _>>()?;
        Ok(Results { title, entrants: &self.entrants, sizes })
    }

    /// Checks and times every entrant on one input.
    fn measure(&self, mut workload: Workload) -> Result<SizeResult, Failure> {
        self.validator
            .as_ref()
            .map(|it| it.require_legal(&workload.input, "the input"))
            .transpose()?;
        let bar = progress::bar();
        let expected = workload.expected.take();
        let mut measured = self.check(&workload, expected, &bar)?;

        let costs: Vec<_> =
            measured.iter().map(|so_far| so_far.ruling.accepts().then_some(so_far.cost)).collect();
        let wanted = self.budget.runs(&costs).into_iter().zip(&measured);
        let to_do: Vec<_> =
            wanted.map(|(runs, so_far)| runs.saturating_sub(so_far.timed.len())).collect();
        let turns = schedule::turns(&to_do);
        progress::begin(&bar, format!("timing on {}", counted(workload.rows, "row")), turns.len());
        for entrant in bar.wrap_iter(turns.into_iter()) {
            let so_far = &mut measured[entrant];
            if so_far.ruling.accepts() {
                let usage = self.run_unchecked(&self.entrants[entrant], &workload, so_far)?;
                so_far.timed.push(usage);
            }
        }
        Ok(SizeResult::new(&workload, &self.entrants, measured))
    }

    /// Runs each entrant once for its output. With no `expected` answer, the first to finish gives it.
    fn check(
        &self,
        workload: &Workload,
        mut expected: Option<Vec<u8>>,
        bar: &ProgressBar,
    ) -> Result<Vec<Measurements>, Failure> {
        progress::begin(bar, "", self.entrants.len());
        let mut measured = Vec::new();
        for entrant in &self.entrants {
            bar.set_message(format!("checking {}", entrant.shown()));
            let output = match &expected {
                Some(answer) => 2 * answer.len() + (16 << 20),
                None => 4 * workload.bytes as usize + (256 << 20),
            };
            let limits =
                Limits { memory: self.memory_limit, output, ..self.timing_limits(workload) };
            let (run, ruling) = match entrant.checked {
                true => self.run_checked(entrant, workload, expected.as_deref(), limits)?,
                false => self.run(entrant, workload, Output::Discarded, limits)?,
            };
            if entrant.checked && ruling.accepts() && self.method.interactor.is_none() {
                expected.get_or_insert(run.output);
            }
            let cost = run.usage.wall;
            let timed = Vec::from_iter((cost >= LONG_RUN).then_some(run.usage));
            let mut so_far = Measurements { ruling, errors: run.errors, timed, cost };
            if so_far.ruling.accepts() && cost < SHORT_RUN {
                self.run_unchecked(entrant, workload, &mut so_far)?;
            }
            measured.push(so_far);
            bar.inc(1);
        }
        Ok(measured)
    }

    /// With no `answer` yet, a checker is given the run's own output as that.
    fn run_checked(
        &self,
        entrant: &Entrant,
        workload: &Workload,
        answer: Option<&[u8]>,
        limits: Limits,
    ) -> Result<(Run, Ruling), Failure> {
        let (referee, name) =
            (Referee::new(limits, self.feed), format!("the run of {}", entrant.program.quoted()));
        let test =
            Test { name: &name, input: &workload.input, answer, method: &self.method, files: None };
        if answer.is_some() || self.method.interactor.is_some() {
            let Judged { run, ruling, .. } = referee.judge(limits, &entrant.program, test)?;
            require_fair(&referee, test, (&ruling, &run.output), "the right output")?;
            return Ok((run, ruling));
        }
        let (run, ending) = self.run(entrant, workload, Output::Kept, limits)?;
        let ruling = if ending.accepts() {
            referee.check(&run.output, Test { answer: Some(&run.output), ..test })?
        } else {
            ending
        };
        Ok((run, ruling))
    }

    /// A run whose output is not looked at. If it ends badly, the entrant is out.
    fn run_unchecked(
        &self,
        entrant: &Entrant,
        workload: &Workload,
        so_far: &mut Measurements,
    ) -> Result<Usage, Failure> {
        let (limits, start) = (self.timing_limits(workload), Instant::now());
        let (run, ruling) = match entrant.checked && self.method.interactor.is_some() {
            true => self.run_checked(entrant, workload, None, limits)?,
            false => self.run(entrant, workload, self.output, limits)?,
        };
        (so_far.ruling, so_far.errors) = (ruling, run.errors);
        so_far.cost = start.elapsed();
        Ok(run.usage)
    }

    /// Watching memory takes CPU time, so only the checking run has that limit.
    fn timing_limits(&self, workload: &Workload) -> Limits {
        let by_size = Duration::from_secs((workload.rows / 100_000).max(10));
        Limits {
            time: self.time_limit.unwrap_or(by_size),
            clock: Clock::Wall,
            memory: None,
            output: usize::MAX,
        }
    }

    fn run(
        &self,
        entrant: &Entrant,
        workload: &Workload,
        output: Output,
        limits: Limits,
    ) -> Result<(Run, Ruling), Failure> {
        let task = Task { program: &entrant.program, limits, folder: None, is_measured: true };
        let run =
            unsuspended(|| Job { task, input: &workload.input, feed: self.feed, output }.run())?;
        let ruling = Ruling::on_ending(&run, &limits);
        Ok((run, ruling))
    }
}
