//! Inputs of growing size from the user's generator, and looking among them for a smaller failure.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use tiebreak_console::Failure;

use super::described::Described;
use super::outcome::Finding;
use super::session::{Effort, Inputs, Problem, Session};
use super::tally::{Fate, MOST_TRIES_FOR_EACH, Tally, hash_of, is_worth_replacing, require_half};
use crate::process::Program;
use crate::progress;
use crate::text::{counted, grouped};
use crate::trusted::TrustedRunner;

/// Further seeds to try, at sizes up to that of the first failure.
const TRIES_FOR_A_SMALLER_FAILURE: usize = 300;

/// A problem together with a generator of its inputs.
pub(crate) struct Generated<'a> {
    problem: &'a dyn Problem,
    /// Has `{seed}` and `{size}` in its words.
    generator: &'a Program,
    largest_size: u64,
    effort: Effort,
    runner: TrustedRunner,
    /// How many inputs have been added for those that were rejected or came twice.
    replacements: AtomicUsize,
    /// A hash of the first input, as the generator printed it.
    first_input: OnceLock<u64>,
    described: Option<&'a Described<'a>>,
    /// How many inputs are legal, if the description shows them to be fewer than the cases.
    few_legal_inputs: OnceLock<Option<usize>>,
}

impl<'a> Generated<'a> {
    pub(crate) fn new(
        (problem, described): (&'a dyn Problem, Option<&'a Described<'a>>),
        generator: &'a Program,
        largest_size: u64,
        session: &Session,
    ) -> Self {
        Self {
            problem,
            generator,
            largest_size,
            effort: session.effort,
            runner: session.examiner.referee.trusted,
            replacements: AtomicUsize::new(0),
            described,
            few_legal_inputs: OnceLock::new(),
            first_input: OnceLock::new(),
        }
    }

    fn size(&self, number: usize) -> u64 {
        let cases = self.effort.cases;
        // A replacement may have any size. The stride is a prime, so that a few of them already differ.
        let place = if number < cases {
            number
        } else {
            (number as u64 * 1_000_003 % cases as u64) as usize
        };
        size_of_case(place, cases, self.largest_size)
    }

    /// Seeds count up from a start that `--seed` picks, and fit a signed 32-bit integer.
    fn command(&self, number: usize, size: u64) -> Program {
        let start = self.effort.seed.wrapping_sub(1).wrapping_mul(1_000_003);
        let seed = start.wrapping_add(number as u64) % (i32::MAX as u64) + 1;
        self.generator.filling("{seed}", seed).filling("{size}", size)
    }

    /// Whether inputs repeat in long stretches, and the first command now gives another one. A generator
    /// that only has few inputs does not do both.
    fn follows_the_clock(&self, tally: &Tally) -> Result<bool, Failure> {
        let hashes = Vec::from_iter(tally.all().map(|entry| entry.hash));
        if 4 * hashes.chunk_by(PartialEq::eq).count() > hashes.len() {
            return Ok(false);
        }
        let again = self.generate(&self.command(0, self.size(0)))?;
        Ok(self.first_input.get() != Some(&hash_of(&again)))
    }

    /// How many different inputs are asked for: the cases, or all the legal ones if they are fewer.
    fn wanted(&self, tally: &Tally) -> usize {
        let cases = self.effort.cases;
        if 2 * tally.legal() >= cases {
            return cases;
        }
        let has = |placeholder| self.generator.typed().contains(placeholder);
        if self.described.is_none() && has("{size}") && !has("{seed}") {
            // Such a generator is asked for one input of each size.
            let sizes = Vec::from_iter((0..cases).map(|number| self.size(number)));
            return sizes.chunk_by(PartialEq::eq).count().max(2);
        }
        let few = self.few_legal_inputs.get_or_init(|| self.described?.few_legal_inputs(cases));
        few.map_or(cases, |legal| legal.max(tally.legal()))
    }

    /// Whether a pass lacks inputs that more seeds would give, at the rate of the latest ones.
    fn may_yet_reach_half(&self, tally: &Tally) -> bool {
        let (cases, more) = (self.effort.cases, self.replacements.load(Relaxed));
        let lacking = self.wanted(tally).div_ceil(2).saturating_sub(tally.legal());
        let gain = tally.distinct().filter(|it| it.fate != Fate::Rejected && it.number >= more);
        let rounds_left = MOST_TRIES_FOR_EACH.saturating_sub(more.div_ceil(cases));
        tally.distinct().nth(1).is_some()
            && (1..=gain.count() * rounds_left).contains(&lacking)
            && self.follows_the_clock(tally).is_ok_and(|it| !it)
    }

    /// What to say of a generator that has repeated itself.
    fn repeats(&self, tally: &Tally) -> Result<String, Failure> {
        let generator = self.generator.quoted();
        if self.follows_the_clock(tally)? {
            return Ok(format!(
                "the generator {generator} seems to be seeded by the clock: give it {{seed}} instead."
            ));
        }
        let distinct = tally.legal();
        let advice = match (self.described, self.few_legal_inputs.get().copied().flatten()) {
            (_, Some(legal)) => format!(", and {legal} are legal. Let it vary more with {{seed}}, or leave out --gen"),
            (Some(_), _) => ", and the description allows many more. Let it vary more with {seed}, or leave out --gen".into(),
            (None, _) => format!(
                ". Let it vary more with {{seed}}. If there are no more, show that with --format, or \
                 ask for --cases {}",
                2 * distinct
            ),
        };
        let (distinct, runs) =
            (counted(distinct, "different input"), grouped(legal_runs(tally) as u64));
        Ok(format!("the generator {generator} gave only {distinct} in {runs}{advice}."))
    }

    fn generate(&self, command: &Program) -> Result<Vec<u8>, Failure> {
        self.runner.output_of(command, &[], &format!("the generator {} failed", command.quoted()))
    }
}

impl Inputs for Generated<'_> {
    fn count(&self) -> usize {
        self.effort.cases + self.replacements.load(Relaxed)
    }

    fn input(&self, number: usize) -> Result<Option<Vec<u8>>, Failure> {
        let input = self.generate(&self.command(number, self.size(number)))?;
        if number == 0 {
            self.first_input.get_or_init(|| hash_of(&input));
        }
        Ok(Some(input))
    }

    fn come_from_a_program(&self) -> bool {
        true
    }

    fn label(&self, number: usize) -> String {
        format!("size {}", self.size(number))
    }

    fn origin(&self, number: usize) -> String {
        origin(&self.command(number, self.size(number)))
    }

    fn add_replacements(&self, tally: &Tally) {
        let (legal, cases) = (legal_runs(tally), self.effort.cases);
        if is_worth_replacing(legal, cases, cases, self.replacements.load(Relaxed)) {
            self.replacements.fetch_add(cases - legal, Relaxed);
        } else if self.may_yet_reach_half(tally) {
            self.replacements.fetch_add(cases, Relaxed);
        }
    }

    fn review(&self, tally: &Tally) -> Result<Vec<String>, Failure> {
        let (runs, distinct, wanted) = (legal_runs(tally), tally.legal(), self.wanted(tally));
        if runs > 1 && tally.distinct().count() == 1 && wanted > 1 {
            return Err(Failure::trouble(format_args!(
                "the generator {} printed the same input all {runs} times, so nothing else was \
                 tested; it must print to standard output, and use {{seed}} or {{size}}, not the clock",
                self.generator.quoted()
            )));
        }
        let has_repeated = 2 * distinct < runs && distinct < wanted;
        let repeats = has_repeated.then(|| self.repeats(tally)).transpose()?;
        let rejections =
            tally.rejections().map(|it| format!("{it}\n  Mend the validator or the generator."));
        require_half(distinct, wanted, rejections.into_iter().chain(repeats.clone()))?;
        Ok(repeats
            .filter(|_| wanted < self.effort.cases)
            .into_iter()
            .chain(tally.many_rejections())
            .collect())
    }
}

impl Problem for Generated<'_> {
    fn answer(&self, input: &[u8], origin: &str) -> Result<Option<Vec<u8>>, Failure> {
        self.problem.answer(input, origin)
    }

    /// Tries more seeds at sizes that are no larger, and keeps the shortest input that fails alike.
    fn shrink(&self, session: &Session, mut best: Finding) -> Result<Finding, Failure> {
        let Session { examiner, bar, .. } = session;
        let (verdict, mut size) = (best.attempt.ruling.verdict, self.size(best.passed));
        let limits = examiner.limits_for_shrinking(verdict);
        progress::begin(bar, "looking for a smaller failure", TRIES_FOR_A_SMALLER_FAILURE);
        let start = Instant::now();
        let in_time = |_: &usize| start.elapsed() < self.effort.shrink_time;
        for extra in (0..TRIES_FOR_A_SMALLER_FAILURE).take_while(in_time) {
            bar.inc(1);
            // Steps of 1, 2, 4 and so on down from the best size, over and over.
            let step =
                (extra as u32 % (size.ilog2() + 2)).checked_sub(1).map_or(0, |power| 1 << power);
            let smaller = (size - step).max(1);
            let command = self.command(best.passed + 1 + extra, smaller);
            let input = self.generate(&command)?;
            if input.len() >= best.attempt.input.len() {
                continue;
            }
            let origin = origin(&command);
            let attempt =
                examiner.examine_within(limits, session.question(self, input, &origin)?)?;
            if examiner.fails_with(&attempt, verdict) {
                (best.attempt, best.origin, size) = (attempt, origin, smaller);
            }
        }
        Ok(best)
    }
}

/// How many of the generator's runs gave a legal input, repeats included.
fn legal_runs(tally: &Tally) -> usize {
    tally.all().filter(|entry| entry.fate != Fate::Rejected).count()
}

/// What a report calls the input that `command` generates.
fn origin(command: &Program) -> String {
    format!("the output of {}", command.quoted())
}

/// Sizes grow by a constant factor from 1 to `largest`, so that the small ones get many seeds.
fn size_of_case(number: usize, cases: usize, largest: u64) -> u64 {
    let progress = number as f64 / (cases.max(2) - 1) as f64;
    ((largest as f64).powf(progress).round() as u64).clamp(1, largest)
}

#[cfg(test)]
mod tests {
    use super::size_of_case;

    #[test]
    fn sizes_grow_from_one_to_the_largest_and_skip_no_small_size() {
        let mut sizes: Vec<u64> = (0..400).map(|number| size_of_case(number, 400, 100)).collect();
        assert!(sizes.is_sorted() && sizes[399] == 100);
        sizes.dedup();
        assert!(sizes[..50].iter().copied().eq(1..=50));
    }
}
