//! Medians, bootstrap intervals, noise and growth. Nothing here reads a clock, and the resampling
//! is seeded, so the same times always give the same figures.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const RESAMPLES: usize = 2_000;

/// A 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Interval {
    pub(super) fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// The value below which `share` of the sample lies, between two neighbours if need be.
fn quantile(sample: &[f64], share: f64) -> f64 {
    let place = share * (sample.len() - 1) as f64;
    let mut sample = sample.to_vec();
    let (_, &mut below, above) = sample.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = above.iter().copied().reduce(f64::min).unwrap_or(below);
    below + (above - below) * place.fract()
}

pub(super) fn median(sample: &[f64]) -> f64 {
    quantile(sample, 0.5)
}

/// The distance between the quartiles, as a share of the median.
pub(super) fn spread(sample: &[f64]) -> f64 {
    (quantile(sample, 0.75) - quantile(sample, 0.25)) / median(sample)
}

/// How far the median of the later half is from that of the earlier half, as a share of the latter.
pub(super) fn drift(times: &[f64]) -> f64 {
    let (earlier, later) = times.split_at(times.len() / 2);
    median(later) / median(earlier) - 1.0
}

/// The percentile interval of a statistic of the samples' medians. One run says nothing about
/// chance, so it gives none.
fn bootstrap<const N: usize>(
    samples: [&[f64]; N],
    statistic: fn([f64; N]) -> f64,
) -> Option<Interval> {
    if samples.iter().any(|sample| sample.len() < 2) {
        return None;
    }
    let mut rng = SplitMix64::seed_from_u64(1);
    let mut resampled_median = |sample: &[f64]| {
        let draw = |_| sample[(rng.next_u64() % sample.len() as u64) as usize];
        median(&(0..sample.len()).map(draw).collect::<Vec<_>>())
    };
    let values: Vec<_> =
        (0..RESAMPLES).map(|_| statistic(samples.map(&mut resampled_median))).collect();
    Some(Interval { low: quantile(&values, 0.025), high: quantile(&values, 0.975) })
}

pub(super) fn median_interval(times: &[f64]) -> Option<Interval> {
    bootstrap([times], |[median]| median)
}

/// For the median of `times` over the median of `baseline`.
pub(super) fn ratio_interval(times: &[f64], baseline: &[f64]) -> Option<Interval> {
    bootstrap([times, baseline], |[time, baseline]| time / baseline)
}

/// The power of the size that the time grows with, from (size, time) points in ascending size.
///
/// It is the slope between the two largest sizes. At small sizes the time is mostly start-up, so a
/// line through all points would let a quadratic program pass for a fast one.
pub(super) fn growth_exponent(points: &[(f64, f64)]) -> Option<f64> {
    let &[(small, quick), (large, slow)] = points.last_chunk()?;
    Some((slow / quick).ln() / (large / small).ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Times around `centre` with a long upper tail, as real ones have.
    fn noisy(centre: f64, runs: usize, rng: &mut SplitMix64) -> Vec<f64> {
        let uniform = |_| (rng.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        (0..runs).map(uniform).map(|chance| centre * (1.0 - 0.1 * (1.0 - chance).ln())).collect()
    }

    #[test]
    fn quantiles_interpolate_and_ignore_an_outlier() {
        assert_eq!(median(&[7.0]), 7.0);
        assert_eq!(median(&[4.0, 1.0, 900.0, 2.0]), 3.0);
        assert_eq!(spread(&[12.0, 10.0, 900.0, 9.0, 1.0]), 0.3);
        assert_eq!(drift(&[4.0, 4.0, 90.0, 5.0, 5.0, 1.0]), 0.25);
    }

    #[test]
    fn intervals_on_samples_small_enough_to_work_out() {
        // The median of three draws is the smallest value 7 times in 27, and so is the largest.
        assert_eq!(median_interval(&[1.0, 2.0, 4.0]), Some(Interval { low: 1.0, high: 4.0 }));
        // Of nine draws, five or more are the smallest with chance 0.1%, and one of the two smallest
        // with 3.0%.
        let nine = [5.0, 1.0, 9.0, 3.0, 7.0, 2.0, 8.0, 4.0, 6.0];
        assert_eq!(median_interval(&nine), Some(Interval { low: 2.0, high: 8.0 }));
        assert_eq!(ratio_interval(&[6.0; 5], &[2.0, 3.0]), Some(Interval { low: 2.0, high: 3.0 }));
        assert_eq!(ratio_interval(&[6.0], &[2.0, 3.0]), None);
    }

    #[test]
    fn the_interval_holds_the_true_ratio_about_19_times_in_20_and_tells_it_from_1() {
        let mut rng = SplitMix64::seed_from_u64(7);
        let mut interval =
            |_| ratio_interval(&noisy(13.0, 20, &mut rng), &noisy(10.0, 20, &mut rng));
        let intervals: Vec<_> = (0..60).filter_map(&mut interval).collect();
        let holding = |ratio| intervals.iter().filter(|interval| interval.holds(ratio)).count();
        assert!(holding(1.3) >= 54, "{}", holding(1.3));
        assert_eq!(holding(1.0), 0);
    }

    #[test]
    fn start_up_time_does_not_hide_quadratic_growth() {
        let sweep = |time: fn(f64) -> f64| [1e3, 1e4, 1e5].map(|rows| (rows, time(rows)));
        let exponent = |time| growth_exponent(&sweep(time)).unwrap();
        assert!((exponent(|rows| rows * 3.0) - 1.0).abs() < 1e-9);
        assert!((1.9..2.0).contains(&exponent(|rows| 20.0 + rows * rows * 1e-6)));
        assert_eq!(growth_exponent(&[(1e3, 1.0)]), None);
    }
}
