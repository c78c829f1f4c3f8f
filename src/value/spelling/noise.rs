//! The rounding errors that floats leave in a number's last digits, as in 59.999999999999986.

use crate::value::number::Number;
use crate::value::rounding::Rounding;
use crate::value::wide::Wide;

/// A number with this many significant digits may have been calculated. People type fewer.
const CALCULATED_DIGITS: u32 = 14;
const LEAST_CALCULATED: u64 = 10u64.pow(CALCULATED_DIGITS - 1);

/// Noise is a run of this many 0s or 9s among the decimals, and then a few stray digits.
const RUN: u32 = 8;
const MOST_STRAY_DIGITS: u32 = 4;
const TAIL: u32 = RUN + MOST_STRAY_DIGITS;

/// The end of a decimal that has enough digits to have been calculated.
struct Tail {
    /// Its last [`TAIL`] digits, of which the last is not 0.
    digits: u64,
    places: u32,
}

impl Tail {
    fn of(number: &Number) -> Option<Self> {
        let of_word = |mut digits: u64, mut places: u32| {
            while digits.is_multiple_of(10) && places > 0 {
                (digits, places) = (digits / 10, places - 1);
            }
            (digits >= LEAST_CALCULATED)
                .then_some(Self { digits: digits % 10u64.pow(TAIL), places })
        };
        if let Some((top, bottom)) = number.terms()
            && 10i64.pow(bottom.ilog10()) == bottom
        {
            return of_word(top.unsigned_abs(), bottom.ilog10());
        }
        if let Some(Wide { top, bottom: 1, exponent }) = number.as_wide()
            && let Ok(digits) = top.unsigned_abs().try_into()
        {
            return of_word(digits, exponent.min(0).unsigned_abs());
        }
        Self::as_printed(number)
    }

    /// The plain twin.
    fn as_printed(number: &Number) -> Option<Self> {
        let places = number.exact_places()?;
        let printed = number.to_string().replace(['-', '.'], "");
        let digits = Some(printed.trim_start_matches('0'));
        let digits = digits.filter(|digits| digits.len() >= CALCULATED_DIGITS as usize)?;
        Some(Self { digits: digits[digits.len() - TAIL as usize..].parse().ok()?, places })
    }

    /// How many places come before the run, if there is one.
    fn places_before_run(&self) -> Option<u32> {
        let run_before = |stray: u32| self.digits / 10u64.pow(stray) % 10u64.pow(RUN);
        let is_run = |&stray: &u32| [0, 10u64.pow(RUN) - 1].contains(&run_before(stray));
        self.places.checked_sub(RUN + (0..=MOST_STRAY_DIGITS).find(is_run)?)
    }
}

impl Number {
    /// Whether a fraction with a numerator of up to this size has digits enough to hold noise. Its
    /// denominator must be a power of ten.
    #[inline]
    pub(crate) fn is_room_for_noise(numerator: i64, denominator: i64) -> bool {
        numerator.unsigned_abs() >= LEAST_CALCULATED && denominator >= 10i64.pow(RUN)
    }

    /// The short decimal beside this one, if the rest looks like a rounding error.
    #[inline]
    pub(crate) fn without_noise(&self) -> Option<Self> {
        if self.terms().is_some_and(|(top, bottom)| !Self::is_room_for_noise(top, bottom)) {
            return None;
        }
        self.rounded(Rounding::HalfAwayFromZero, Tail::of(self)?.places_before_run()?.into()).ok()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Number, Tail};

    #[test]
    fn noise_is_a_run_and_a_few_stray_digits() {
        for (written, short) in [
            ("59.999999999999986", Some("60")),
            ("-0.30000000000000004", Some("-0.3")),
            ("0.100000000005821", Some("0.1")),
            ("0.29999999999999999", Some("0.3")),
            ("0.1000000000000090", Some("0.1")),
            ("7.000000000000001e-30", Some("7e-30")),
            ("1.000000000000000000000000000000000000000000001", Some("1")),
            ("99.99999999999", None),
            ("1700000000.00000001", None),
            ("0.1000000000012345", None),
            ("0.333333333333333", None),
            ("1000000000000001", None),
            ("0.000000000001", None),
        ] {
            let found = Number::of_literal(written).unwrap().without_noise();
            assert_eq!(found, short.and_then(Number::of_literal), "{written}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn a_tail_is_as_it_prints(text in "[0-9]{1,9}\\.[0-9]{0,3}(0{6,11}|9{6,11})[0-9]{0,6}(e-?[0-9]{1,2})?") {
            let number = Number::of_literal(&text).unwrap();
            let [quick, plain] = [Tail::of, Tail::as_printed].map(|tail| tail(&number)?.places_before_run());
            prop_assert_eq!(quick, plain);
            prop_assert_eq!(number.without_noise().is_some(), plain.is_some());
        }
    }
}
