//! The inputs that a solution is tried on, in order.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use tiebreak_data_gen::{Recipe, Shape};

use super::interface::Judge;
use super::trial::{Stage, Trial};

/// The size, shape and fixed header values of a generated trial.
pub(super) struct TrialSpec<'a> {
    pub(super) rows: u64,
    pub(super) shape: Shape,
    pub(super) header: &'a [(&'a str, u64)],
}

impl TrialSpec<'_> {
    pub(super) fn trial(&self, judge: &dyn Judge, stage: Stage, name: &str, seed: u64) -> Trial {
        let Self { rows, shape, header } = *self;
        let set = |recipe: Recipe, &(name, value): &(&str, u64)| recipe.set(name, value);
        let recipe = Recipe::new(judge.generator(), rows)
            .and_then(|recipe| header.iter().try_fold(recipe.shape(shape).seed(seed), set))
            .expect("trials stay within the judge's limits");
        let stage = if judge.leaves_open(shape) { Stage::Open } else { stage };
        Trial::generated(stage, name, rows, recipe)
    }
}

/// Every trial of `judge`, of which `random` are small random inputs.
pub(crate) fn plan(judge: &'static dyn Judge, seed: u64, random: usize) -> Vec<Trial> {
    let mut rng = SplitMix64::seed_from_u64(seed);
    let mut trials = judge.aimed_trials(rng.next_u64());
    let rows = judge.most_rows();
    let header = &judge.usual_header(rows);
    for &shape in Shape::ALL {
        let spec = TrialSpec { rows, shape, header };
        trials.push(spec.trial(judge, Stage::Largest, shape.name(), rng.next_u64()));
    }
    // Ties and boundaries find the most, so they come up twice as often.
    let again = [Shape::Ties, Shape::Close, Shape::CutoffTies, Shape::Boundaries, Shape::Uniform];
    let fewest = *judge.generator().judge_rows().start();
    for (index, &shape) in (0..random).zip(again.iter().chain(Shape::ALL).cycle()) {
        let (low, high) = match index * 100 / random {
            ..25 => (fewest, 6),
            25..50 => (4, 16),
            50..80 => (17, 70),
            80..95 => (71, 300),
            _ => (301, 3000),
        };
        let rows = low + rng.next_u64() % (high - low + 1);
        let spec = TrialSpec { rows, shape, header: &[] };
        trials.push(spec.trial(judge, Stage::Random, shape.name(), rng.next_u64()));
    }
    trials.sort_by_key(|trial| (trial.stage, trial.stage == Stage::Open && trial.rows == rows));
    trials
}
