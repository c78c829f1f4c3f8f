//! Inputs from a description: those that are planned, and others for those that cannot be used.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tiebreak_console::Failure;
use tiebreak_data_gen::described::{Coverage, Plan, Trial};

use super::answers::Answers;
use super::spares::{Spares, edge_cases};
use crate::description::{FormatFile, MOST_FAULTS};
use crate::reference::Reference;
use crate::stress::session::{Effort, Inputs, Problem};
use crate::stress::tally::{Fate, Tally, hash_of, is_worth_replacing, most_to_list, require_half};
use crate::text::counted;

/// Gives a plan the user's `--set`.
type Settle<'a> = &'a (dyn Fn(Plan) -> Plan + Sync);

pub(crate) struct Planned<'a> {
    format: &'a FormatFile,
    answers: Answers<'a>,
    settle: Settle<'a>,
    seed: u64,
    largest_size: u64,
    cases: usize,
    edge_cases: usize,
    /// How many trials there were before any was replaced.
    first_count: usize,
    state: Mutex<Drawn>,
}

struct Drawn {
    trials: Vec<Trial>,
    spares: Spares,
    /// By the hash of each input: the first number that has it.
    seen: HashMap<u64, usize>,
    /// By number: why no input could be made.
    faults: BTreeMap<usize, String>,
    /// By number: the sizes that a large input reached.
    coverage: BTreeMap<usize, Coverage>,
}

impl<'a> Planned<'a> {
    pub(crate) fn new(
        (format, settle): (&'a FormatFile, Settle<'a>),
        reference: &'a Reference,
        Effort { seed, cases, .. }: Effort,
        largest_size: u64,
    ) -> Self {
        let mut trials = Trial::all(seed, cases, largest_size);
        if format.description.has_words() {
            // Each goes last among those of its size, which keeps the large ones in their order.
            for trial in Trial::with_repeated_words(seed, largest_size) {
                let is_larger = |other: &Trial| {
                    (other.is_large, other.is_largest) > (trial.is_large, trial.is_largest)
                };
                trials.insert(trials.iter().position(is_larger).unwrap_or(trials.len()), trial);
            }
        }
        Self {
            format,
            answers: Answers::new(reference),
            settle,
            seed,
            largest_size,
            cases,
            edge_cases: edge_cases(seed, largest_size),
            first_count: trials.len(),
            state: Mutex::new(Drawn {
                trials,
                spares: Spares::new(seed, largest_size),
                seen: HashMap::new(),
                faults: BTreeMap::new(),
                coverage: BTreeMap::new(),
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
        self.format.make(&(self.settle)(trial.plan.clone()), trial.is_large)
    }

    fn text(&self, trial: &Trial) -> Option<Vec<u8>> {
        self.make(trial).ok().map(|it| it.0)
    }

    /// The edge cases are always tried, so a small `--cases` does not ask for fewer than those.
    fn wanted(&self, tally: &Tally) -> usize {
        self.cases.max(tally.distinct().filter(|entry| entry.number < self.edge_cases).count())
    }

    /// Adds a trial whose input is new, and says whether one was found.
    fn draw_another(&self, drawn: &mut Drawn) -> bool {
        let (Drawn { trials, spares, seen, .. }, text) = (drawn, |it: &Trial| self.text(it));
        let (number, known) = (trials.len(), seen.len());
        let is_new = |text: &[u8]| *seen.entry(hash_of(text)).or_insert(number) == number;
        trials.extend(spares.draw(known, text, is_new));
        trials.len() > number
    }

    /// Adds every input that has not been tried, if the description has few enough.
    fn draw_the_rest(&self, drawn: &mut Drawn, wanted: usize) {
        let spares = Spares::new(self.seed, self.largest_size);
        if let Some(all) = spares.all(most_to_list(wanted), |it| self.text(it)) {
            let untried = all.into_iter().filter(|(_, hash)| !drawn.seen.contains_key(hash));
            drawn.trials.extend(untried.map(|it| it.0));
            drawn.spares.is_exhausted = true;
        }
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
        if drawn.spares.is_exhausted {
            return;
        }
        if is_worth_replacing(legal, wanted, self.first_count, more) {
            (legal..wanted).all(|_| self.draw_another(&mut drawn));
        } else if 2 * legal < wanted {
            self.draw_the_rest(&mut drawn, wanted);
        }
    }

    fn warning(&self, tally: &Tally) -> Option<String> {
        let unanswered = self.unanswered(tally)?;
        Some(format!("{unanswered}: there, only crashes and exceeded limits are found"))
    }

    fn review(&self, tally: &Tally) -> Result<Vec<String>, Failure> {
        let most = if self.drawn().spares.is_exhausted && !tally.has_next_to_nothing() {
            tally.legal()
        } else {
            usize::MAX
        };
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
