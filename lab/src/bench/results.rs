//! The figures of a finished benchmark, from which every report is written.

use super::entrant::{Entrant, Measurements};
use super::statistics::{self, Interval};
use super::workload::Workload;
use crate::process::Usage;
use crate::text::{counted, rounded};
use crate::verdict::Ruling;

/// A spread or a drift beyond this share of the median is worth a warning.
const NOISE: f64 = 0.15;
/// With fewer runs, an interval is too narrow to show or to judge by; with fewer in each half, drift
/// is chance.
const ENOUGH_RUNS: usize = 5;
const QUADRATIC: f64 = 1.6;

pub(crate) struct Results<'a> {
    /// What was measured, such as `fame, uniform, seed 1`.
    pub(crate) title: String,
    pub(crate) entrants: &'a [Entrant],
    /// In ascending size.
    pub(crate) sizes: Vec<SizeResult>,
}

/// The results on one input.
pub(crate) struct SizeResult {
    pub(super) rows: u64,
    pub(super) bytes: u64,
    /// The first entrant with a checked output and a time.
    pub(super) baseline: Option<usize>,
    /// One for each entrant.
    pub(super) by_entrant: Vec<EntrantResult>,
}

pub(super) struct EntrantResult {
    pub(super) ruling: Ruling,
    pub(super) errors: Vec<u8>,
    /// Only an accepted entrant has one.
    pub(super) timing: Option<Timing>,
}

/// Times are in milliseconds.
pub(super) struct Timing {
    pub(super) times: Vec<f64>,
    pub(super) median: f64,
    pub(super) interval: Option<Interval>,
    pub(super) spread: f64,
    pub(super) cpu: f64,
    pub(super) rows_per_second: f64,
    pub(super) peak_memory: u64,
    /// Its median over the baseline's.
    pub(super) ratio: Option<f64>,
    pub(super) ratio_interval: Option<Interval>,
}

fn in_milliseconds(runs: &[Usage], time: fn(&Usage) -> std::time::Duration) -> Vec<f64> {
    runs.iter().map(|usage| time(usage).as_nanos() as f64 / 1e6).collect()
}

impl SizeResult {
    pub(super) fn new(
        workload: &Workload,
        entrants: &[Entrant],
        measured: Vec<Measurements>,
    ) -> Self {
        let baseline = (0..measured.len())
            .find(|&who| entrants[who].checked && measured[who].ruling.accepts());
        let base_times =
            baseline.map(|who| in_milliseconds(&measured[who].timed, |usage| usage.wall));
        let result = |(who, Measurements { ruling, errors, timed, .. })| {
            let timing = ruling.accepts().then(|| {
                let mut timing = Timing::new(&timed, workload.rows, base_times.as_deref());
                if baseline == Some(who) {
                    timing.ratio_interval = Some(Interval { low: 1.0, high: 1.0 });
                }
                timing
            });
            EntrantResult { ruling, errors, timing }
        };
        let by_entrant = measured.into_iter().enumerate().map(result).collect();
        Self { rows: workload.rows, bytes: workload.bytes, baseline, by_entrant }
    }

    pub(super) fn timings(&self) -> impl Iterator<Item = &Timing> {
        self.by_entrant.iter().filter_map(|result| result.timing.as_ref())
    }

    /// How entrant `who` did against the baseline, in words.
    pub(super) fn against_baseline(&self, who: usize) -> String {
        let EntrantResult { ruling, timing, .. } = &self.by_entrant[who];
        let Some(Timing { ratio, ratio_interval, .. }) = timing else {
            return format!("{}: {}", ruling.verdict.title(), ruling.reason);
        };
        let baseline = self.baseline.and_then(|who| self.by_entrant[who].timing.as_ref());
        let enough_runs =
            timing.iter().chain(baseline).all(|timing| timing.times.len() >= ENOUGH_RUNS);
        match (ratio.map(rounded), ratio_interval.filter(|_| enough_runs)) {
            _ if self.baseline == Some(who) => "baseline".into(),
            (None, _) => "no baseline".into(),
            (Some(ratio), None) => format!("{ratio}× the time (too few runs for an interval)"),
            (Some(ratio), Some(interval)) => {
                let meaning = match interval.low {
                    _ if interval.holds(1.0) => "no measurable difference",
                    1.0.. => "slower",
                    _ => "faster",
                };
                format!(
                    "{ratio}× the time ({} to {}): {meaning}",
                    rounded(interval.low),
                    rounded(interval.high)
                )
            }
        }
    }
}

impl Timing {
    fn new(runs: &[Usage], rows: u64, baseline: Option<&[f64]>) -> Self {
        let times = in_milliseconds(runs, |usage| usage.wall);
        let median = statistics::median(&times);
        Self {
            median,
            interval: statistics::median_interval(&times).filter(|_| times.len() >= ENOUGH_RUNS),
            spread: statistics::spread(&times),
            cpu: statistics::median(&in_milliseconds(runs, |usage| usage.cpu)),
            rows_per_second: rows as f64 * 1000.0 / median,
            peak_memory: runs.iter().map(|usage| usage.peak_memory).max().unwrap_or(0),
            ratio: baseline.map(|baseline| median / statistics::median(baseline)),
            ratio_interval: baseline
                .and_then(|baseline| statistics::ratio_interval(&times, baseline)),
            times,
        }
    }
}

/// Why `times` may not be trusted, with the remedy.
fn noise_warning(times: &[f64]) -> Option<String> {
    const REMEDY: &str = "close other programs, or raise --budget";
    if times.len() < ENOUGH_RUNS {
        return Some(format!(
            "too few runs ({}) to compare times; set --runs or --min-runs to {ENOUGH_RUNS} or more",
            times.len()
        ));
    }
    let drift = if times.len() < 2 * ENOUGH_RUNS { 0.0 } else { statistics::drift(times) };
    match statistics::spread(times) {
        _ if drift.abs() > NOISE => {
            Some(format!("noisy: times drifted by {:+.0}%; {REMEDY}", 100.0 * drift))
        }
        spread if spread > NOISE => {
            Some(format!("noisy: the spread is {:.0}%; {REMEDY}", 100.0 * spread))
        }
        _ => None,
    }
}

impl Results<'_> {
    pub(crate) fn all_accepted(&self) -> bool {
        self.sizes.iter().flat_map(|size| &size.by_entrant).all(|result| result.ruling.accepts())
    }

    pub(super) fn is_sweep(&self) -> bool {
        self.sizes.len() > 1
    }

    /// The number of rows and the timing, for each size that entrant `who` finished.
    pub(super) fn curve(&self, who: usize) -> impl Iterator<Item = (f64, &Timing)> {
        self.sizes
            .iter()
            .filter_map(move |size| Some((size.rows as f64, size.by_entrant[who].timing.as_ref()?)))
    }

    pub(super) fn growth_exponent(&self, who: usize) -> Option<f64> {
        let points: Vec<_> = self.curve(who).map(|(rows, timing)| (rows, timing.median)).collect();
        statistics::growth_exponent(&points)
    }

    /// How entrant `who`'s time grows, in words.
    pub(super) fn growth(&self, who: usize) -> String {
        match self.growth_exponent(who) {
            Some(exponent @ QUADRATIC..) => format!("N^{exponent:.2}: quadratic or worse"),
            Some(exponent) => format!("N^{exponent:.2}"),
            None => "finished fewer than two sizes".into(),
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for size in &self.sizes {
            let on_size = if self.is_sweep() {
                format!(" on {}", counted(size.rows, "row"))
            } else {
                String::new()
            };
            if let Some(stand_in @ 1..) = size.baseline {
                let name = self.entrants[stand_in].shown();
                warnings.push(format!(
                    "the first command failed{on_size}, so {name} is the baseline instead"
                ));
            }
            for (entrant, result) in self.entrants.iter().zip(&size.by_entrant) {
                let noise_warning =
                    result.timing.as_ref().and_then(|timing| noise_warning(&timing.times));
                warnings.extend(
                    noise_warning.map(|noise_warning| {
                        format!("{}{on_size}: {noise_warning}", entrant.shown())
                    }),
                );
            }
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::process::Ending;

    /// How an entrant with `times` is described beside a baseline that takes 100, `runs` times.
    fn beside(runs: usize, times: &[u64]) -> String {
        let usage = |&ms: &u64| {
            let wall = Duration::from_millis(ms);
            Usage { ending: Ending::Status(0), wall, cpu: wall, peak_memory: 0 }
        };
        let result = |times: &[u64]| EntrantResult {
            ruling: Ruling::accepting(),
            errors: Vec::new(),
            timing: Some(Timing::new(
                &Vec::from_iter(times.iter().map(usage)),
                1,
                Some(&vec![100.0; runs]),
            )),
        };
        let by_entrant = vec![result(&vec![100; runs]), result(times)];
        SizeResult { rows: 1, bytes: 1, baseline: Some(0), by_entrant }.against_baseline(1)
    }

    #[test]
    fn an_interval_that_holds_1_is_no_measurable_difference() {
        assert_eq!(
            beside(5, &[95, 95, 110, 120, 120]),
            "1.10× the time (0.950 to 1.20): no measurable difference"
        );
        assert_eq!(beside(5, &[105, 105, 110, 120, 120]), "1.10× the time (1.05 to 1.20): slower");
        assert_eq!(beside(5, &[40, 40, 50, 60, 60]), "0.500× the time (0.400 to 0.600): faster");
    }

    #[test]
    fn a_verdict_needs_five_runs_on_each_side() {
        for (baseline_runs, runs) in [(5, 1), (5, 4), (4, 5), (2, 50)] {
            let words = beside(baseline_runs, &vec![300; runs]);
            assert_eq!(words, "3.00× the time (too few runs for an interval)");
        }
    }

    #[test]
    fn scatter_drift_and_too_few_runs_are_warned_of() {
        assert_eq!(noise_warning(&[10.0, 10.2, 9.9, 50.0, 10.1]), None);
        assert!(noise_warning(&[10.0, 14.0, 8.0, 12.0, 9.0]).unwrap().contains("spread is 30%"));
        assert!(
            noise_warning(&[[10.0; 5], [12.0; 5]].concat()).unwrap().contains("drifted by +20%")
        );
        assert!(noise_warning(&[10.0; 4]).unwrap().starts_with("too few runs (4)"));
    }
}
