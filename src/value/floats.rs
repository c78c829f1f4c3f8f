//! Floats as the decimals that people typed: each is the shortest decimal that reads back the same.

use super::float_digits::shortest_digits;
use super::number::Number;
use super::scalar::{Kind, Scalar};
use super::spelling::plain_value;
#[cfg(any(feature = "arrow", test))]
use super::{
    scalar::Absence,
    vector::{Denominators, PRESENT, RationalVector},
};

/// Adding this and taking it away again rounds a float to a whole number.
pub(super) const ROUNDER: f64 = (3u64 << 51) as f64;

#[inline(always)]
fn steps(float: f64, scale: f64) -> f64 {
    float * scale + ROUNDER - ROUNDER
}

/// Whether the float is the nearest to a whole number of steps of `1 / scale`. No two decimals of up to
/// 15 digits have the same nearest float, so that one is then the shortest.
#[inline(always)]
fn is_whole_at(float: f64, scale: f64) -> bool {
    let steps = steps(float, scale);
    (steps.abs() < 1e15) & (steps / scale == float)
}

/// The least power of ten that makes a short decimal whole.
#[inline]
pub(super) fn scale_of(float: f64) -> Option<f64> {
    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6].into_iter().find(|&scale| is_whole_at(float, scale))
}

/// Whether a column of such floats is too fine to be [integers](float_vector) with one denominator.
pub(crate) fn has_many_digits(float: f64) -> bool {
    scale_of(float).is_none()
}

pub(crate) fn has_nan(floats: &[f64]) -> bool {
    crate::base::vector::widest(
        #[inline(always)]
        || floats.iter().fold(0, |any, float| any | u64::from(float.is_nan())) != 0,
    )
}

impl Number {
    /// The shortest decimal that has this float as its nearest, unless it is infinite.
    #[inline]
    pub(crate) fn shortest_decimal(float: f64) -> Option<Self> {
        let Some((mut digits, mut places)) = shortest_digits(float) else {
            let short = |scale| Self::ratio(steps(float, scale) as i64, scale as i64);
            return scale_of(float).map(short).or_else(|| Self::shortest_of(float));
        };
        for zeros in [8, 8, 4, 2, 1] {
            if places >= zeros && digits % 10i64.pow(zeros) == 0 {
                (digits, places) = (digits / 10i64.pow(zeros), places - zeros);
            }
        }
        Self::shifted(digits.into(), -(places as i32))
    }

    /// The same for a float of any width. This is the plain twin.
    pub(crate) fn shortest_of(float: impl zmij::Float) -> Option<Self> {
        Self::of_literal(zmij::Buffer::new().format(float))
    }

    /// A number as programs spell it, `-1.5e-7`, unless it is too long to keep.
    pub(crate) fn of_literal(text: &str) -> Option<Self> {
        if let Some((Scalar { kind: Kind::Number, amount }, _)) = plain_value(text.as_bytes(), b'.')
        {
            return Some(amount);
        }
        let size = text.strip_prefix('-').unwrap_or(text);
        let (mantissa, power) = size.split_once(['e', 'E']).unwrap_or((size, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = whole.bytes().chain(fraction.bytes());
        digits.clone().all(|it| it.is_ascii_digit()).then_some(())?;
        let exponent = i64::from(power.parse::<i32>().ok()?) - fraction.len() as i64;
        let number = Self::decimal(digits, exponent).ok()?;
        Some(if size.len() < text.len() { number.negated() } else { number })
    }
}

/// NaN is an empty cell. There is no vector with infinity in it.
#[cfg(any(feature = "arrow", test))]
pub(crate) fn float_vector(floats: &[f64]) -> Option<RationalVector> {
    let Some(scale) = common_scale(floats) else {
        floats.iter().all(|it| !it.is_infinite()).then_some(())?;
        let lane = |row: usize| Number::shortest_decimal(floats[row]).ok_or(Absence::EMPTY.0);
        return RationalVector::of_amounts(Kind::Number, floats.len(), lane);
    };
    // The sum's last bits are the rounded product, with no conversion.
    let whole = |it: f64| (it * scale + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64;
    let numerators = floats.iter().map(|&it| if it.is_nan() { 0 } else { whole(it) }).collect();
    let state = |it: &f64| if it.is_nan() { Absence::EMPTY.0 } else { PRESENT };
    let states = if has_nan(floats) { floats.iter().map(state).collect() } else { Vec::new() };
    RationalVector::new(Kind::Number, numerators, Denominators::Common(scale as i64), states)
}

#[cfg(any(feature = "arrow", test))]
fn common_scale(floats: &[f64]) -> Option<f64> {
    let mut scale = 1.0;
    loop {
        let fits = |&it: &f64| is_whole_at(it, scale) | it.is_nan();
        let Some(odd) =
            floats.chunks(64).find(|some| !some.iter().fold(true, |all, it| all & fits(it)))
        else {
            return Some(scale);
        };
        scale = scale_of(*odd.iter().find(|it| !fits(it))?).filter(|&finer| finer > scale)?;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Number, float_vector};

    fn float() -> impl Strategy<Value = f64> {
        let typed = "-?[0-9]{1,16}(\\.[0-9]{1,7})?|-?[0-9]{1,2}\\.[0-9]{1,2}|NaN"
            .prop_map(|it| it.parse().unwrap());
        prop_oneof![20 => typed, 1 => any::<f64>()]
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn floats_are_what_the_standard_library_prints(floats in prop::collection::vec(float(), 1..6)) {
            let vector = float_vector(&floats).unwrap();
            for (row, &float) in floats.iter().enumerate() {
                let found = Number::shortest_decimal(float);
                prop_assert_eq!(&found, &Number::shortest_of(float));
                prop_assert_eq!(&found, &vector.reading(row).unwrap().ok().map(|it| it.amount));
                prop_assert_eq!(found.is_none(), float.is_nan());
                if let Some(found) = found {
                    // Of two that are equally short and equally near, either may be printed.
                    prop_assert_eq!(found.to_string().len(), (float + 0.0).to_string().len());
                    prop_assert_eq!(found.to_f64(), float);
                }
            }
        }
    }
}
