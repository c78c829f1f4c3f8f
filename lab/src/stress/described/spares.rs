//! Further random inputs from a description, to replace those that were rejected or came twice.

use std::collections::HashSet;

use tiebreak_data_gen::described::Trial;

use crate::description::MOST_FAULTS;
use crate::stress::tally::hash_of;

/// Plans are made so many at a time.
const BATCH: usize = 256;

/// A description has no more inputs once so many draws in a row, for each input that is known, give no
/// new one. An input that is left would almost surely have come.
const REPEATS_FOR_EACH_INPUT: usize = 30;
const FEWEST_REPEATS: usize = 2000;
const MOST_BYTES: usize = 32 << 20;

pub(super) struct Spares {
    trials: Box<dyn Iterator<Item = Trial> + Send>,
    /// Whether every input of up to the size of the random ones has been drawn.
    pub(super) is_exhausted: bool,
}

impl Spares {
    pub(super) fn new(seed: u64, largest_size: u64) -> Self {
        Self { trials: Box::new(spare_trials(seed, largest_size)), is_exhausted: false }
    }

    /// A trial whose input `is_new`, beside so many that are `known`.
    pub(super) fn draw(
        &mut self,
        known: usize,
        make: impl Fn(&Trial) -> Option<Vec<u8>>,
        mut is_new: impl FnMut(&[u8]) -> bool,
    ) -> Option<Trial> {
        let most_repeats = FEWEST_REPEATS.max(REPEATS_FOR_EACH_INPUT * known);
        let (mut repeats, mut bytes, mut faults) = (0, 0, 0);
        while repeats < most_repeats && bytes < MOST_BYTES {
            let Some(trial) = self.trials.next().filter(|_| faults < MOST_FAULTS) else {
                // Where most draws are made, the faults hide no inputs that could be.
                self.is_exhausted = repeats > faults;
                return None;
            };
            match make(&trial) {
                Some(text) if is_new(&text) => return Some(trial),
                Some(text) => (repeats, bytes) = (repeats + 1, bytes + text.len()),
                None => faults += 1,
            }
        }
        self.is_exhausted = true;
        None
    }

    /// A trial for each input that there is, with the input's hash, unless there are over `most`.
    pub(super) fn all(
        mut self,
        most: usize,
        make: impl Fn(&Trial) -> Option<Vec<u8>>,
    ) -> Option<Vec<(Trial, u64)>> {
        let (mut all, mut seen, mut bytes) = (Vec::new(), HashSet::new(), 0);
        while all.len() <= most && bytes < MOST_BYTES {
            let (mut hash, mut length) = (0, 0);
            let is_new = |text: &[u8]| {
                (hash, length) = (hash_of(text), text.len());
                seen.insert(hash)
            };
            let Some(trial) = self.draw(all.len(), &make, is_new) else {
                return self.is_exhausted.then_some(all);
            };
            all.push((trial, hash));
            bytes += length;
        }
        None
    }
}

/// An endless series of plans for random inputs, which depends only on the seed.
fn spare_trials(seed: u64, largest_size: u64) -> impl Iterator<Item = Trial> + Send {
    let first_random = edge_cases(seed, largest_size);
    let batch = move |round: u64| {
        let seed = seed ^ round.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let trials = Trial::all(seed, BATCH, largest_size);
        // An odd stride visits each once, and mixes the sizes, since only a few may be taken.
        (0..BATCH).map(move |at| {
            let mut trial = trials[first_random + at * 97 % BATCH].clone();
            // Uniform values reach the inputs that the other styles seldom do.
            if let (0, Ok(plan)) = (at % 2, trial.plan.clone().shape("uniform")) {
                (trial.plan, trial.has_large_values) = (plan, true);
            }
            trial
        })
    };
    (1..).flat_map(batch)
}

/// How many trials come before the random ones.
pub(super) fn edge_cases(seed: u64, largest_size: u64) -> usize {
    Trial::all(seed, 0, largest_size).iter().take_while(|trial| !trial.is_large).count()
}
