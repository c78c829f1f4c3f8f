//! Numbers as decimals.

use std::fmt;

use num_bigint::BigInt;

use num_traits::One;

use super::big::twos_and_fives;
use super::number::Irrational;
use super::number::Number;
use super::rounding::Rounding;
use super::wide::{Wide, fives_in};

/// The places shown of a decimal that never ends, and the significant digits if it is below 0.0001.
pub(super) const ENDLESS_PLACES: u32 = 6;

impl Number {
    /// The places of the shortest decimal that is exact, if there is one.
    pub(crate) fn exact_places(&self) -> Option<u32> {
        if let Some((top, bottom)) = self.terms() {
            let (top, twos) = (top.unsigned_abs(), bottom.trailing_zeros());
            let (fives, rest) = fives_in(bottom as u64 >> twos);
            let uncancelled = || match top {
                0 => 0,
                _ => twos
                    .saturating_sub(top.trailing_zeros())
                    .max(fives.saturating_sub(fives_in(top).0)),
            };
            return (rest == 1 || top % rest == 0).then(uncancelled);
        }
        if let Some(irrational) = self.as_irrational() {
            return irrational.printed()?.exact_places();
        }
        match self.as_wide() {
            None if self.as_long().is_some() => None,
            Some(Wide { top, bottom: 1, exponent }) => {
                Some(without_zeros(itoa::Buffer::new().format(top), exponent).1)
            }
            Some(wide) if wide.is_endless() => None,
            _ => twos_and_fives(self.big().denom()).map(|(twos, fives)| twos.max(fives)),
        }
    }

    /// The exact value in lowest terms, as `1/3` or `2`.
    pub fn as_fraction(&self) -> String {
        self.big().to_string()
    }

    pub(crate) fn shown_places(&self) -> u32 {
        self.exact_places().unwrap_or_else(|| {
            let magnitude = if self.approximate().abs() < 2e-4 { self.magnitude() } else { 0 };
            if magnitude < -4 {
                ENDLESS_PLACES - 1 + magnitude.unsigned_abs() as u32
            } else {
                ENDLESS_PLACES
            }
        })
    }

    pub(super) fn is_endless(&self) -> bool {
        let is_quotient = self.as_irrational().map(|irrational| irrational.is_quotient);
        is_quotient.unwrap_or_else(|| self.exact_places().is_none())
    }

    /// The exponent of the first digit of a number that is not 0: 2 for 345, and -2 for 0.01.
    pub(super) fn magnitude(&self) -> i64 {
        let size = self.approximate().abs();
        let logarithm = libm::log10(size);
        if size.is_normal() && (logarithm - logarithm.round()).abs() > 1e-9 {
            return logarithm.floor() as i64;
        }
        let (top, bottom) = self.abs().unreduced();
        let (whole, digits) = (&top / &bottom, |whole: BigInt| whole.to_string().len() as i64);
        if top >= bottom { digits(whole) - 1 } else { -digits((bottom - 1) / top) }
    }

    /// Appends the number as a decimal, with `places` or else as many as it needs.
    pub(crate) fn push_decimal(&self, out: &mut Vec<u8>, places: Option<u32>, mark: u8) {
        let buffer = &mut itoa::Buffer::new();
        if let (Some((whole, 1)), None) = (self.terms(), places) {
            return out.extend_from_slice(buffer.format(whole).as_bytes());
        }
        if self.as_irrational().is_some() || self.as_long().is_some() {
            let printed = self.as_irrational().filter(|_| places.is_none());
            let printed = printed.and_then(Irrational::printed);
            let places = places.or_else(|| printed.is_none().then(|| self.shown_places()));
            let rounded = || self.rounded(Rounding::HalfAwayFromZero, places?.into()).ok();
            if let Some(decimal) = printed.or_else(rounded) {
                return decimal.push_decimal(out, places, mark);
            }
        }
        let wide = self.as_wide();
        if let (Some(Wide { top, bottom: 1, exponent: exponent @ ..=0 }), None) = (wide, places)
            && top != 0
        {
            let (steps, places) = without_zeros(digits(buffer, top), exponent);
            return push_steps(out, steps, places, mark);
        }
        let (places, rounding) =
            (places.unwrap_or_else(|| self.shown_places()), Rounding::HalfAwayFromZero);
        match wide.and_then(|it| it.steps(rounding, places.try_into().ok()?)) {
            Some(steps) => push_steps(out, digits(buffer, steps), places, mark),
            None => {
                let (numerator, denominator) = self.unreduced();
                let scaled = numerator * num_traits::pow(BigInt::one() * 10, places as usize);
                push_steps(out, &rounding.divide(scaled, denominator).to_string(), places, mark);
            }
        }
    }
}

#[inline]
fn digits(buffer: &mut itoa::Buffer, number: i128) -> &str {
    match i64::try_from(number) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(number),
    }
}

/// The digits of a decimal that is not 0 without the zeros that end its places, and the places left.
#[inline]
fn without_zeros(digits: &str, exponent: i32) -> (&str, u32) {
    let places = exponent.min(0).unsigned_abs();
    let zeros = digits.bytes().rev().take(places as usize).take_while(|&it| it == b'0').count();
    (&digits[..digits.len() - zeros], places - zeros as u32)
}

/// Appends a whole number of steps of the last place: `-5` with 2 places is `-0.05`.
#[inline]
fn push_steps(out: &mut Vec<u8>, steps: &str, places: u32, mark: u8) {
    let (sign, places) = (usize::from(steps.starts_with('-')), places as usize);
    let point = out.len() + steps.len().saturating_sub(places);
    if steps.len() - sign > places {
        out.extend_from_slice(steps.as_bytes());
        if places > 0 {
            out.insert(point, mark);
        }
        return;
    }
    out.extend_from_slice(&[b'-', b'0', mark][1 - sign..]);
    out.resize(out.len() + places + sign - steps.len(), b'0');
    out.extend_from_slice(&steps.as_bytes()[sign..]);
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.push_decimal(&mut text, None, b'.');
        formatter.write_str(&String::from_utf8_lossy(&text))
    }
}
