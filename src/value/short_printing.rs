//! Printing many fractions of one denominator, where eight digits are enough. The digits are made side by
//! side in one word. [`Number::push_decimal`](super::Number::push_decimal) is the plain twin.

use super::printing::ENDLESS_PLACES;
use super::rounding::Rounding;
use super::scalar::Style;
use super::wide::fives_in;

/// With more places, no digit is left to stand before the mark.
const MOST_PLACES: u32 = 7;

pub(super) struct ShortPrinter {
    denominator: i64,
    style: Style,
    /// The denominator without its twos and fives. The decimals of its multiples end.
    rest: i64,
    /// Those have up to this many places, and this makes whole steps of them.
    places: u32,
    factor: i64,
}

impl ShortPrinter {
    pub(super) fn new(denominator: i64, style: Style) -> Option<Self> {
        let twos = denominator.trailing_zeros();
        let (fives, rest) = fives_in(denominator as u64 >> twos);
        let (places, rest) = (twos.max(fives), rest as i64);
        let factor = 10i64.checked_pow(places)? / (denominator / rest);
        (style.places.unwrap_or(places) <= MOST_PLACES).then_some(Self {
            denominator,
            style,
            rest,
            places,
            factor,
        })
    }

    /// Appends the fraction with this numerator, or else says that it is too long.
    #[inline(always)]
    pub(super) fn push(&self, top: i64, out: &mut Vec<u8>) -> bool {
        let rounded = |places: u32| {
            let scaled = top.checked_mul(10i64.pow(places))?;
            Some((Rounding::HalfAwayFromZero.divide(scaled, self.denominator), places))
        };
        let exact = |top: i64| top.checked_mul(self.factor).map(|steps| (steps, self.places));
        let (steps, drops_zeros) = match self.style.places {
            None if self.rest == 1 => (exact(top), true),
            Some(places) if self.rest == 1 && places == self.places => (exact(top), false),
            Some(places) => (rounded(places), false),
            None if top % self.rest == 0 => (exact(top / self.rest), true),
            // A tiny one has more places.
            None => (rounded(ENDLESS_PLACES).filter(|it| it.0.abs() > 200), false),
        };
        let Some((steps, places)) = steps.filter(|it| it.0.unsigned_abs() < 100_000_000) else {
            return false;
        };
        out.push(b'-');
        out.truncate(out.len() - usize::from(steps >= 0));
        let digits = eight_digits(steps.unsigned_abs());
        let lead = (digits | 1 << (8 * (MOST_PLACES - places))).trailing_zeros() / 8;
        let text = digits | u64::from_le_bytes(*b"00000000");
        push_word(out, text >> (8 * lead), 8 - places - lead);
        if places > 0 {
            let shown = if drops_zeros {
                places.saturating_sub(digits.leading_zeros() / 8)
            } else {
                places
            };
            let fraction =
                text >> (8 * (MOST_PLACES - places)) & !0xFF | u64::from(self.style.decimal_mark);
            push_word(out, fraction, shown + u32::from(shown > 0));
        }
        true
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

#[inline(always)]
fn push_word(out: &mut Vec<u8>, word: u64, length: u32) {
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(out.len() - 8 + length as usize);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{ShortPrinter, Style};
    use crate::value::Number;

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn a_fraction_prints_as_its_number_does(
            (digits, shift) in (-200_000_000..200_000_000i64, 0..28u32),
            (twos, fives, rest) in (0..8u32, 0..8u32, prop::sample::select(&[1, 1, 3, 7, 133][..])),
            places in prop::option::of(0..8u32),
        ) {
            let (top, bottom) = (digits >> shift, (rest << twos) * 5i64.pow(fives));
            let (mut quick, mut plain) = (Vec::new(), Vec::new());
            Number::ratio(top, bottom).push_decimal(&mut plain, places, b',');
            let is_short = ShortPrinter::new(bottom, Style { places, decimal_mark: b',' }).unwrap().push(top, &mut quick);
            prop_assert!(is_short || top.abs() > 9 || places.is_none());
            prop_assert_eq!(quick, if is_short { plain } else { Vec::new() });
        }
    }
}
