//! Durations as ISO 8601 spells them, and as pandas and Polars write them to JSON: `PT35M2.5S`.

use super::{Forms, Meaning, Spelled};
use crate::value::number::Number;
use crate::value::scalar::Kind;

/// The letters before the `T` and after it, with their seconds. Years and months have no fixed length.
const DAY_UNITS: [(char, i64); 2] = [('W', 7 * 86_400), ('D', 86_400)];
const CLOCK_UNITS: [(char, i64); 3] = [('H', 3600), ('M', 60), ('S', 1)];

/// Full-width letters are let through, as they may spell one.
#[inline]
pub(super) fn may_be_one(text: &[u8]) -> bool {
    matches!(
        text,
        [b'P', b'T' | b'-' | b'0'..=b'9' | 0x80.., .., b'W' | b'D' | b'H' | b'M' | b'S' | 0x80..]
    )
}

pub(super) fn spell(text: &str) -> Option<Spelled> {
    let sign = Forms::sign_of(text);
    let parts = text[usize::from(!sign.is_empty())..].strip_prefix('P')?;
    let (days, clock) = parts.split_once('T').unwrap_or((parts, ""));
    (!parts.is_empty() && !parts.ends_with('T')).then_some(())?;
    let total = seconds(days, &DAY_UNITS)?.plus(&seconds(clock, &CLOCK_UNITS)?).ok()?;
    let total = if sign == Forms::MINUS { total.negated() } else { total };
    Some(Spelled { kind: Kind::Duration, meaning: Meaning::Plain(total), forms: sign })
}

/// A count may have its own sign, as pandas writes an hour less than nothing as `P-1DT23H0M0S`.
fn seconds(mut text: &str, units: &[(char, i64)]) -> Option<Number> {
    let mut total = Number::whole(0);
    for &(letter, length) in units {
        let Some((count, rest)) = text.split_once(letter) else { continue };
        let is_digit = |sign: char| sign.is_ascii_digit();
        (count.ends_with(is_digit) && !count.contains(['e', 'E'])).then_some(())?;
        let count = Number::of_literal(&count.replace(',', "."))?;
        total = total.plus(&count.times(&Number::whole(length)).ok()?).ok()?;
        text = rest;
    }
    text.is_empty().then_some(total)
}
