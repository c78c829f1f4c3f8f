//! How often each entrant runs, and in what order.

use std::time::Duration;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// More runs than this hardly narrow an interval.
const MOST_RUNS: usize = 300;

#[derive(Clone, Copy)]
pub(crate) enum Budget {
    /// Exactly this many runs each.
    Runs(usize),
    /// An equal share of `time` each, but `fewest` runs whatever they take.
    Time { time: Duration, fewest: usize },
}

impl Budget {
    /// The number of runs for entrants whose single runs take `costs`. One with no cost is out.
    pub(super) fn runs(self, costs: &[Option<Duration>]) -> Vec<usize> {
        let accepted = costs.iter().flatten().count() as f64;
        let runs = |cost: Duration| match self {
            Self::Runs(runs) => runs,
            Self::Time { time, fewest } => {
                ((time.div_duration_f64(cost) / accepted) as usize).min(MOST_RUNS).max(fewest)
            }
        };
        costs.iter().map(|cost| cost.map_or(0, runs)).collect()
    }
}

/// The entrants in running order. Each one's runs are spread evenly over the benchmark, so that drift
/// hits all alike, and each round is shuffled, so that none always inherits the same one's caches.
pub(super) fn turns(runs: &[usize]) -> Vec<usize> {
    let rounds = runs.iter().copied().max().unwrap_or(0);
    let done_before = |round: usize, entrant: usize| (round * runs[entrant] + rounds / 2) / rounds;
    let mut rng = SplitMix64::seed_from_u64(1);
    let mut turns = Vec::new();
    for round in 0..rounds {
        let start = turns.len();
        turns.extend(
            (0..runs.len()).filter(|&who| done_before(round + 1, who) > done_before(round, who)),
        );
        turns[start..].sort_by_cached_key(|_| rng.next_u64());
    }
    turns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_follows_the_budget_within_its_bounds() {
        let costs = [Some(1), Some(125), None, Some(5_000)].map(|ms| ms.map(Duration::from_millis));
        let timed = Budget::Time { time: Duration::from_secs(3), fewest: 5 };
        assert_eq!(timed.runs(&costs), [300, 8, 0, 5]);
        assert_eq!(Budget::Runs(7).runs(&costs), [7, 7, 0, 7]);
    }

    #[test]
    fn every_part_of_the_order_has_its_share_of_each_entrant() {
        let order = turns(&[100, 0, 100, 4]);
        assert_eq!(order.len(), 204);
        for quarter in order.chunks(51) {
            let count = |who| quarter.iter().filter(|&&turn| turn == who).count();
            assert_eq!([0, 1, 2, 3].map(count), [25, 0, 25, 1]);
        }
    }

    #[test]
    fn nobody_always_goes_first() {
        let firsts = turns(&[100, 100]).chunks(2).filter(|round| round[0] == 0).count();
        assert!((35..=65).contains(&firsts), "{firsts}");
    }
}
