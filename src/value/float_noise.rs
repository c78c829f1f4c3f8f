//! Finding the few floats that may end in [noise](super::Number::without_noise), without their digits.
//!
//! A float has up to 17 digits, so a run of eight 0s or 9s near its end covers either the 6th to the
//! 10th or the 10th to the 14th. Shifted by that many places, the float is nearly whole.

use std::sync::LazyLock;

use super::floats::{ROUNDER, scale_of};
use crate::base::vector::widest;

/// Four digits of the run, and a margin for the rounding of the shifts.
const NEARLY_WHOLE: f64 = 1.5e-4;

const AT_ONCE: usize = 16;

/// By binary exponent: the power of ten that leaves five or six digits before the point.
static SHIFTS: LazyLock<[f64; 2048]> = LazyLock::new(|| {
    std::array::from_fn(|biased| {
        libm::exp10(f64::from(4 - (((biased as i32 - 1023) * 315_653) >> 20)))
    })
});

/// Also true of NaN, of 0 and of what is too small to shift.
#[inline(always)]
fn is_suspect(float: f64, shifts: &[f64; 2048]) -> bool {
    let is_far_from_whole =
        |shifted: f64| (shifted + ROUNDER - ROUNDER - shifted).abs() > NEARLY_WHOLE;
    let shifted = float * shifts[(float.to_bits() >> 52) as usize & 0x7FF];
    !(is_far_from_whole(shifted) & is_far_from_whole(shifted * 1e4))
}

/// The rows of all floats that have noise, and of a few others. None is NaN.
pub(crate) fn rows_that_may_have_noise(floats: &[f64]) -> Vec<usize> {
    let (shifts, mut rows) = (&*SHIFTS, Vec::new());
    let mut look_closer = |start: usize| {
        let is_open =
            |float: f64| !float.is_nan() && is_suspect(float, shifts) && scale_of(float).is_none();
        rows.extend((start..floats.len().min(start + AT_ONCE)).filter(|&row| is_open(floats[row])));
    };
    let (groups, _) = floats.as_chunks::<AT_ONCE>();
    let mut have_suspects = vec![false; groups.len()];
    widest(
        #[inline(always)]
        || {
            for (any, group) in have_suspects.iter_mut().zip(groups) {
                for &float in group {
                    *any |= is_suspect(float, shifts) & !float.is_nan();
                }
            }
        },
    );
    (0..=groups.len())
        .filter(|&group| have_suspects.get(group) != Some(&false))
        .for_each(|group| look_closer(AT_ONCE * group));
    rows
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::rows_that_may_have_noise;
    use crate::value::Number;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn no_noise_is_missed(
            texts in prop::collection::vec(
                "-?[0-9]{1,5}\\.[0-9]{0,7}(0{7,14}|9{7,14})[0-9]{0,5}(e-?[0-9]{1,2}|e-30[0-9])?",
                1..40,
            ),
        ) {
            let floats = Vec::from_iter(texts.iter().map(|text| text.parse::<f64>().unwrap()));
            let found = rows_that_may_have_noise(&floats);
            for (row, &float) in floats.iter().enumerate() {
                let has_noise = Number::shortest_of(float).unwrap().without_noise().is_some();
                prop_assert!(!has_noise || found.contains(&row), "{}", float);
            }
        }
    }

    #[test]
    fn most_floats_are_passed_over() {
        let floats = Vec::from_iter((1..10_000).map(|at| f64::from(at).sin()).chain([0.0, 2.5]));
        assert!(rows_that_may_have_noise(&floats).len() < 20);
    }
}
