//! Inputs from a description: those that are planned, and others for those that cannot be used.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tiebreak_console::Failure;
use tiebreak_data_gen::described::{Coverage, Plan, Trial};

use super::answers::Answers;
use super::spares::{edge_cases, spare_trials};
use crate::description::FormatFile;
use crate::stress::reference::Reference;
use crate::stress::session::{Effort, Inputs, Problem};
use crate::stress::tally::{Fate, Tally, hash_of, is_worth_replacing, require_half};
use crate::text::counted;

/// A description is given up once so many inputs could not be made, and more than could.
const MOST_FAULTS: usize = 12;
/// A description has no more inputs once so many draws in a row, for each input that is known, give no
/// new one. An input that is left would almost surely have come.
const REPEATS_FOR_EACH_INPUT: usize = 30;
const FEWEST_REPEATS: usize = 2000;
const MOST_REPEATED_BYTES: usize = 32 << 20;

/// Gives a plan the user's `--set`.
type Settle<'a> = &'a (dyn Fn(Plan) -> Plan + Sync);

pub(crate) struct Planned<'a> {
    format: &'a FormatFile,
    answers: Answers<'a>,
    settle: Settle<'a>,
    cases: usize,
    edge_cases: usize,
    /// How many trials there were before any was replaced.
    first_count: usize,
    state: Mutex<Drawn>,
}

struct Drawn {
    trials: Vec<Trial>,
    spares: Box<dyn Iterator<Item = Trial> + Send>,
    /// By the hash of each input: the first number that has it.
    seen: HashMap<u64, usize>,
    /// By number: why no input could be made.
    faults: BTreeMap<usize, String>,
    /// By number: the sizes that a large input reached.
    coverage: BTreeMap<usize, Coverage>,
    /// Whether every input of up to the size of the random ones has been drawn.
    is_exhausted: bool,
}

impl<'a> Planned<'a> {
    pub(crate) fn new(
        (format, settle): (&'a FormatFile, Settle<'a>),
        reference: &'a Reference,
        Effort { seed, cases, .. }: Effort,
        largest_size: u64,
    ) -> Self {
        let trials = Trial::all(seed, cases, largest_size);
        Self {
            format,
            answers: Answers::new(reference),
            settle,
            cases,
            edge_cases: edge_cases(seed, largest_size),
            first_count: trials.len(),
            state: Mutex::new(Drawn {
                trials,
                spares: Box::new(spare_trials(seed, largest_size)),
                seen: HashMap::new(),
                faults: BTreeMap::new(),
                coverage: BTreeMap::new(),
                is_exhausted: false,
            }),
        }
    }

    fn drawn(&self) -> MutexGuard<'_, Drawn> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn trial(&self, number: usize) -> Trial {
        self.drawn().trials[number].clone()
    }

    /// An input, with the sizes that it reaches if it is meant to be large.
    fn make(&self, trial: &Trial) -> Result<(Vec<u8>, Option<Coverage>), String> {
        let plan = (self.settle)(trial.plan.clone());
        let input = self.format.description.generate(&plan);
        let input = input.map_err(|fault| format!("{}: {fault}", self.format.name))?;
        Ok((input.to_vec(), trial.is_large.then(|| Coverage::of(input, &plan))))
    }

    /// The edge cases are always tried, so a small `--cases` does not ask for fewer than those.
    fn wanted(&self, tally: &Tally) -> usize {
        self.cases.max(tally.distinct().filter(|entry| entry.number < self.edge_cases).count())
    }

    /// Adds a trial whose input is new, and says whether one was found.
    fn draw_another(&self, drawn: &mut Drawn) -> bool {
        let most_repeats = FEWEST_REPEATS.max(REPEATS_FOR_EACH_INPUT * drawn.seen.len());
        let (mut repeats, mut bytes, mut faults) = (0, 0, 0);
        while repeats < most_repeats && bytes < MOST_REPEATED_BYTES {
            let Some(trial) = drawn.spares.next().filter(|_| faults < MOST_FAULTS) else {
                // Where most draws are made, the faults hide no inputs that could be.
                drawn.is_exhausted = repeats > faults;
                return false;
            };
            let Ok((text, _)) = self.make(&trial) else {
                faults += 1;
                continue;
            };
            let number = drawn.trials.len();
            if *drawn.seen.entry(hash_of(&text)).or_insert(number) == number {
                drawn.trials.push(trial);
                return true;
            }
            (repeats, bytes) = (repeats + 1, bytes + text.len());
        }
        drawn.is_exhausted = true;
        false
    }

    fn unanswered(&self, tally: &Tally) -> Option<String> {
        let count = tally.count(Fate::Uncompared) + tally.count(Fate::NotRun);
        let reason = self.answers.reason().filter(|_| count > 0)?;
        Some(format!(
            "{reason}, so it was dropped for {} of that size or more",
            counted(count, "input")
        ))
    }

    fn unmade(&self) -> Option<String> {
        let drawn = self.drawn();
        let (&number, fault) = drawn.faults.first_key_value()?;
        let (count, label) = (counted(drawn.faults.len(), "input"), &drawn.trials[number].label);
        Some(format!("{count} could not be made, the first of them \"{label}\": {fault}"))
    }

    /// A warning for when no input was as large as the description allows.
    fn shortfall(&self) -> Option<String> {
        let mut all = Coverage::default();
        self.drawn().coverage.values().for_each(|coverage| all.merge(coverage.clone()));
        all.shortfall()
    }

    /// A warning for when the validator let none of the largest inputs through.
    fn largest_rejected(&self, tally: &Tally) -> Option<String> {
        let longest = |is_rejected: bool| {
            let entries = tally.all().filter(|it| (it.fate == Fate::Rejected) == is_rejected);
            entries.map(|entry| entry.bytes).max()
        };
        let (legal, rejected) = (longest(false)?, longest(true)?);
        (rejected > 2 * legal).then(|| {
            format!(
                "the validator rejected every input of more than {}, so the largest sizes, of up to {}, \
                 were not tried",
                counted(legal, "byte"),
                counted(rejected, "byte")
            )
        })
    }
}

impl Inputs for Planned<'_> {
    fn count(&self) -> usize {
        self.drawn().trials.len()
    }

    fn input(&self, number: usize) -> Result<Option<Vec<u8>>, Failure> {
        let (text, coverage) = match self.make(&self.trial(number)) {
            Ok(made) => made,
            Err(fault) => {
                let mut drawn = self.drawn();
                let first = drawn.faults.first_key_value().map_or(&fault, |it| it.1).clone();
                drawn.faults.insert(number, fault);
                let is_hopeless = drawn.faults.len() >= MOST_FAULTS.max(number / 2);
                return if is_hopeless { Err(Failure::trouble(first)) } else { Ok(None) };
            }
        };
        let (hash, mut drawn) = (hash_of(&text), self.drawn());
        drawn.coverage.extend(coverage.map(|it| (number, it)));
        let first = drawn.seen.entry(hash).and_modify(|it| *it = number.min(*it)).or_insert(number);
        Ok((*first == number).then_some(text))
    }

    fn answer(
        &self,
        _: &dyn Problem,
        number: usize,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>, Failure> {
        self.answers.to(&self.trial(number), input, &self.origin(number), number == 0)
    }

    fn label(&self, number: usize) -> String {
        self.drawn().trials[number].label.clone()
    }

    fn origin(&self, number: usize) -> String {
        format!("input {} ({})", number + 1, self.label(number))
    }

    fn add_replacements(&self, tally: &Tally) {
        let (legal, wanted, mut drawn) = (tally.legal(), self.wanted(tally), self.drawn());
        let more = drawn.trials.len() - self.first_count;
        if !drawn.is_exhausted && is_worth_replacing(legal, wanted, self.first_count, more) {
            (legal..wanted).all(|_| self.draw_another(&mut drawn));
        }
    }

    fn warning(&self, tally: &Tally) -> Option<String> {
        let unanswered = self.unanswered(tally)?;
        Some(format!("{unanswered}: there, only crashes and exceeded limits are found"))
    }

    fn review(&self, tally: &Tally) -> Result<Vec<String>, Failure> {
        let most = if self.drawn().is_exhausted { tally.legal() } else { usize::MAX };
        let causes = [
            self.unanswered(tally).map(|cause| {
                format!(
                    "{cause}. Mend the reference, or ask for smaller inputs with --max-size, --set or \
                     lower bounds in {}.",
                    self.format.name
                )
            }),
            tally.rejections().map(|cause| {
                format!("{cause}\n  Mend the validator, tighten the description, or add --gen.")
            }),
            self.unmade(),
        ];
        let wanted = self.wanted(tally).min(most);
        require_half(tally.count(Fate::Judged), wanted, causes.into_iter().flatten())?;
        let warnings = [
            tally.many_rejections(),
            self.largest_rejected(tally),
            self.shortfall(),
            self.unmade(),
        ];
        Ok(warnings.into_iter().flatten().collect())
    }

    fn is_described(&self) -> bool {
        true
    }
}
