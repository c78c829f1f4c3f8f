//! Printing many fractions of one denominator. The digits are made side by side in one word or two, and each
//! text gets a slot of its own, so nothing branches on a number's length.
//! [`Number::push_decimal`](super::Number::push_decimal) is the plain twin.

use std::hint::select_unpredictable;

use super::printing::ENDLESS_PLACES;
use super::scalar::Style;
use super::wide::fives_in;

/// With more places, no digit of the lower word is left to stand before the mark.
const MOST_PLACES: u32 = 7;
const WORD_END: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// Room for a sign, two words of digits and a mark. The rest may be written over.
pub(super) const SLOT: usize = 18;
pub(super) const REACH: usize = 32;

pub(super) struct ShortPrinter {
    /// A numerator times the first and over the second is its number of steps.
    factor: u64,
    divisor: u64,
    places: u32,
    /// Whether the places are just as many as each number needs.
    drops_zeros: bool,
    has_two_words: bool,
    mark: u8,
}

impl ShortPrinter {
    /// For numerators within the `bound`.
    pub(super) fn new(denominator: i64, bound: i64, style: Style) -> Option<Self> {
        let twos = denominator.trailing_zeros();
        let (fives, rest) = fives_in(denominator as u64 >> twos);
        let needed = twos.max(fives);
        let places = match style.places {
            Some(places) => places,
            None if rest == 1 => needed,
            // A decimal that ends then does so within these places.
            None => (needed <= ENDLESS_PLACES).then_some(ENDLESS_PLACES)?,
        };
        let scale = 10u64.pow((places <= MOST_PLACES).then_some(places)?);
        let shared = num_integer::gcd(scale, denominator as u64);
        let (factor, divisor) = (scale / shared, denominator as u64 / shared);
        let most = (bound as u64).checked_mul(factor)? / divisor + 1;
        (most < WORD_END * WORD_END).then_some(Self {
            factor,
            divisor,
            places,
            drops_zeros: style.places.is_none(),
            has_two_words: most >= WORD_END,
            mark: style.decimal_mark,
        })
    }

    /// Writes the fraction with this numerator into its slot, and tells where it starts and ends. There is
    /// none for a tiny one, which gets more places.
    #[inline(always)]
    pub(super) fn write(&self, top: i64, slot: &mut [u8; REACH]) -> Option<[usize; 2]> {
        let (mut steps, mut drops_zeros) = (top.unsigned_abs() * self.factor, self.drops_zeros);
        if self.divisor > 1 {
            let rest = steps % self.divisor;
            steps = steps / self.divisor + u64::from(rest >= self.divisor - rest);
            if self.drops_zeros & (rest != 0) & (steps <= 200) {
                return None;
            }
            drops_zeros &= rest == 0;
        }
        let places = self.places.min(MOST_PLACES) as usize;
        let (mut upper, mut lower) = (0, steps);
        if self.has_two_words {
            (upper, lower) = (eight_digits(steps / WORD_END), steps % WORD_END);
            slot[1..9].copy_from_slice(&(upper | ZEROS).to_le_bytes());
        }
        let (lower, mut end) = (eight_digits(lower), 17 - places);
        slot[9..17].copy_from_slice(&(lower | ZEROS).to_le_bytes());
        let zeros = select_unpredictable(
            upper != 0,
            upper.trailing_zeros(),
            64 + (lower | 1 << (8 * (7 - places))).trailing_zeros(),
        );
        if places > 0 {
            let fraction = (lower | ZEROS) >> (8 * (7 - places)) & !0xFF | u64::from(self.mark);
            slot[end..end + 8].copy_from_slice(&fraction.to_le_bytes());
            let needed = places.saturating_sub(lower.leading_zeros() as usize / 8);
            let shown = select_unpredictable(drops_zeros, needed, places);
            end += shown + usize::from(shown > 0);
        }
        let sign = zeros as usize / 8 % 16;
        slot[sign] = b'-';
        Some([sign + usize::from((top >= 0) | (steps == 0)), end])
    }
}

/// The digits' values as bytes, from the first. The number is split in fours, in pairs and in ones.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let pairs = (fours - 100 * hundreds) << 16 | hundreds;
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    (pairs - 10 * tens) << 8 | tens
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{REACH, SLOT, ShortPrinter, Style};
    use crate::value::Number;

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn a_fraction_prints_as_its_number_does(
            (digits, shift) in (-1i64 << 44..1 << 44, 0..44u32),
            (twos, fives, rest) in (0..8u32, 0..8u32, prop::sample::select(&[1, 1, 3, 7, 133][..])),
            places in prop::option::of(0..8u32),
        ) {
            let (top, bottom) = (digits >> shift, (rest << twos) * 5i64.pow(fives));
            let (mut slot, mut plain) = ([0; REACH], Vec::new());
            Number::ratio(top, bottom).push_decimal(&mut plain, places, b',');
            let printer = ShortPrinter::new(bottom, top.abs(), Style { places, decimal_mark: b',' });
            match printer.and_then(|printer| printer.write(top, &mut slot)) {
                Some([start, end]) => prop_assert_eq!(&slot[start..end.min(SLOT)], plain),
                None => prop_assert!(top.abs() > 1 << 28 || places.is_none() && rest > 1),
            }
        }
    }
}
