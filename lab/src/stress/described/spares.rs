//! Further random inputs from a description, to replace those that were rejected or came twice.

use tiebreak_data_gen::described::Trial;

/// Plans are made so many at a time.
const BATCH: usize = 256;

/// An endless series of plans for random inputs, which depends only on the seed.
pub(super) fn spare_trials(seed: u64, largest_size: u64) -> impl Iterator<Item = Trial> + Send {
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
