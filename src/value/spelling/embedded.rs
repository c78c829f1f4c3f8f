//! The numbers within a text, such as the two of `2-1` or `½-½`.

use super::{Meaning, narrowed, spell_loosely};
use crate::value::number::Number;

/// Only a minus that opens the text is a sign, as any other dash stands between scores. `1/2` is a
/// half, unless it is part of a date.
pub(crate) fn numbers_in(text: &str, has_decimal_commas: bool) -> Vec<Number> {
    let text = narrowed(text);
    let (mut rest, mut numbers) = (&*text, Vec::new());
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let fraction = |text: &str| {
        let sign = text.chars().next().filter(|it| it.is_numeric() && !it.is_ascii())?;
        match spell_loosely(&text[..sign.len_utf8()])?.0.meaning {
            Meaning::Plain(amount) => Some((amount, sign.len_utf8())),
            _ => None,
        }
    };
    while let Some(start) = rest.find(char::is_numeric) {
        let follows_a_slash = rest[..start].ends_with('/');
        // `.5`, but not `No.5`.
        let has_point = rest[..start].strip_suffix('.').is_some_and(|it| {
            it.ends_with([' ', '-', ':']) || it.is_empty() && rest.len() == text.len()
        });
        rest = &rest[start - usize::from(has_point && digits(&rest[start..]) > 0)..];
        let (whole, after) = rest.split_at(digits(rest));
        let decimals = after.strip_prefix(|it| it == '.' || it == ',' && has_decimal_commas);
        let decimals = decimals.map_or("", |it| &it[..digits(it)]);
        let amount =
            Number::decimal(whole.bytes().chain(decimals.bytes()), -(decimals.len() as i64)).ok();
        let is_half = |text: &str| {
            text.strip_prefix("1/2").is_some_and(|it| digits(it) == 0 && !it.starts_with('/'))
        };
        let spaced_half =
            after.strip_prefix(' ').is_some_and(is_half).then(|| (Number::ratio(1, 2), 4));
        let (amount, length) = match fraction(after).or(spaced_half) {
            _ if is_half(rest) && !follows_a_slash => (Some(Number::ratio(1, 2)), 3),
            Some((part, length)) => {
                (amount.and_then(|it| it.plus(&part).ok()), whole.len() + length)
            }
            None if whole.is_empty() && decimals.is_empty() => (None, rest.ceil_char_boundary(1)),
            None => (amount, whole.len() + decimals.len() + usize::from(!decimals.is_empty())),
        };
        numbers.extend(amount);
        rest = &rest[length..];
    }
    let opens_with_minus = (text.trim_start().strip_prefix('-')).is_some_and(|after| {
        after.strip_prefix('.').unwrap_or(after).starts_with(char::is_numeric)
    });
    if let Some(first) = numbers.first_mut().filter(|_| opens_with_minus) {
        *first = first.negated();
    }
    numbers
}
