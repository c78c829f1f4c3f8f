//! Inputs from a description, and doing without a reference that is too slow for some.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tiebreak_console::Failure;
use tiebreak_data_gen::described::Trial;

use crate::description::FormatFile;
use crate::process::{Ending, Run};
use crate::stress::reference::Reference;
use crate::stress::session::{Inputs, Problem};
use crate::text::counted;

/// A reference that takes this much longer than to start would make the random inputs take minutes.
const SLOW: Duration = Duration::from_secs(1);

pub(crate) struct Planned<'a> {
    format: &'a FormatFile,
    reference: &'a Reference,
    trials: Vec<Trial>,
    hasher: RandomState,
    so_far: Mutex<SoFar>,
}

#[derive(Default)]
struct SoFar {
    /// By the hash of each input: the first number that has it.
    seen: HashMap<u64, usize>,
    quickest: Option<Duration>,
    /// For inputs with small values, and with large ones: from how many bytes the reference is dropped.
    dropped_from: [Option<usize>; 2],
    /// Why, where it first was.
    reason: Option<String>,
    unchecked: usize,
}

impl<'a> Planned<'a> {
    pub(crate) fn new(
        format: &'a FormatFile,
        reference: &'a Reference,
        trials: Vec<Trial>,
    ) -> Self {
        Self { format, reference, trials, hasher: RandomState::new(), so_far: Mutex::default() }
    }

    fn so_far(&self) -> MutexGuard<'_, SoFar> {
        self.so_far.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes note of how the reference did, and fails if that is a fault of its own.
    fn observe(&self, run: &Run, number: usize, bytes: usize) -> Result<(), Failure> {
        let (trial, origin, mut so_far) =
            (&self.trials[number], self.origin(number), self.so_far());
        let reason = match run.usage.ending {
            Ending::Status(0) => {
                let quickest = so_far.quickest.unwrap_or(Duration::MAX).min(run.usage.wall);
                so_far.quickest = Some(quickest);
                // The largest inputs are few, so there it may take its time.
                if run.usage.wall < quickest + SLOW || trial.is_largest {
                    return Ok(());
                }
                format!("the reference is slow on {origin}")
            }
            Ending::OutOfTime | Ending::OutOfMemory if number > 0 => {
                format!("the reference is too slow or takes too much memory on {origin}")
            }
            // Brute force often has arrays or a stack only for small inputs.
            _ if trial.is_large => format!("the reference fails on {origin}"),
            _ => return Err(self.reference.failure(run, &origin)),
        };
        let from = &mut so_far.dropped_from[usize::from(trial.has_large_values)];
        *from = Some(from.map_or(bytes, |it| it.min(bytes)));
        so_far.reason.get_or_insert(reason);
        Ok(())
    }
}

impl Inputs for Planned<'_> {
    fn count(&self) -> usize {
        self.trials.len()
    }

    fn input(&self, number: usize) -> Result<Option<Vec<u8>>, Failure> {
        let text = self.format.generate(&self.trials[number].plan)?.to_vec();
        let hash = self.hasher.hash_one(&text);
        let first = *self
            .so_far()
            .seen
            .entry(hash)
            .and_modify(|it| *it = number.min(*it))
            .or_insert(number);
        Ok((first == number).then_some(text))
    }

    fn answer(
        &self,
        _: &dyn Problem,
        number: usize,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>, Failure> {
        let (trial, dropped_from) = (&self.trials[number], self.so_far().dropped_from);
        let is_dropped = dropped_from[usize::from(trial.has_large_values)]
            .is_some_and(|it| input.len() >= it)
            || trial.is_large && dropped_from[0].is_some();
        if !is_dropped {
            let Some(run) = self.reference.run(input, &self.origin(number))? else {
                return Ok(None);
            };
            self.observe(&run, number, input.len())?;
            if run.usage.ending == Ending::Status(0) {
                return Ok(Some(run.output));
            }
        }
        self.so_far().unchecked += 1;
        Ok(None)
    }

    fn label(&self, number: usize) -> String {
        self.trials[number].label.clone()
    }

    fn origin(&self, number: usize) -> String {
        format!("input {} ({})", number + 1, self.label(number))
    }

    fn warning(&self) -> Option<String> {
        let so_far = self.so_far();
        let reason = so_far.reason.as_ref().filter(|_| so_far.unchecked > 0)?;
        Some(format!(
            "{reason}, so it was dropped for {} of that size or more: there, only crashes and exceeded limits are found",
            counted(so_far.unchecked, "input")
        ))
    }
}
