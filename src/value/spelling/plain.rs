//! The usual cells, told at a glance: numbers, times and dates as programs write them, and words. The rest of this
//! module is the plain twin.

use super::{Forms, Meaning, Question, Side, Spelled, date, iso_duration};
use crate::value::{Kind, Number, Scalar};

/// Whether the text is sure to be no number, duration or date, however loosely it is read.
#[inline]
pub(crate) fn is_a_word(text: &[u8]) -> bool {
    let is_a_letter = |it: char| it.is_alphabetic() && it < '\u{FF00}';
    let starts_with_a_letter = match text.first() {
        Some(0x80..) => str::from_utf8(text).is_ok_and(|text| text.starts_with(is_a_letter)),
        first => first.is_some_and(u8::is_ascii_alphabetic),
    };
    starts_with_a_letter && !date::may_start_with_a_month(text) && !iso_duration::may_be_one(text)
}

const EVERY_BYTE: u64 = u64::MAX / 0xFF;
const DAY: i64 = 86_400;

/// Whether each byte is below 10.
#[inline(always)]
fn are_digits(word: u64) -> bool {
    (word.wrapping_add(EVERY_BYTE * 0x76) | word) & (EVERY_BYTE * 0x80) == 0
}

/// The number whose eight digits are the word's bytes, from the lowest. Neighbours are joined in pairs,
/// in fours and in eights.
#[inline(always)]
pub(crate) fn joined_digits(word: u64) -> u64 {
    let pairs = word.wrapping_mul(10).wrapping_add(word >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours & 0xFFFF) * 10_000 + (fours >> 32)
}

/// Appends the digits that `text` starts with to `number`, unless that overflows, and counts them.
#[inline(always)]
fn take_digits(text: &mut &[u8], number: &mut u64) -> Option<usize> {
    let length = text.len();
    while let Some((eight, rest)) = text.split_first_chunk() {
        let word = u64::from_le_bytes(*eight) ^ (EVERY_BYTE * 0x30);
        if !are_digits(word) {
            break;
        }
        *number = number.checked_mul(100_000_000)?.checked_add(joined_digits(word))?;
        *text = rest;
    }
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        *number = number.checked_mul(10)?.checked_add((digit - b'0').into())?;
        *text = rest;
    }
    Some(length - text.len()).filter(|&count| count > 0)
}

/// How a plain number is written. Two that are alike in this are read in the same way.
#[derive(Clone, Copy)]
struct NumberShape {
    is_negative: bool,
    has_point: bool,
    may_be_thousands: bool,
    is_percent: bool,
}

impl NumberShape {
    const COUNT: usize = 16;

    fn number(self) -> usize {
        usize::from(self.is_negative)
            + 2 * usize::from(self.has_point)
            + 4 * usize::from(self.may_be_thousands)
            + 8 * usize::from(self.is_percent)
    }
}

/// `-12`, `0.30000000000000004` or `1.5e-300`, if `mark` is its decimal mark. A `%` is left aside.
#[inline(always)]
fn plain_number(cell: &[u8], mark: u8) -> Option<(Number, NumberShape)> {
    let text = cell.strip_suffix(b"%").unwrap_or(cell);
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let (mut rest, mut digits, mut places, mut power) = (unsigned, 0, 0, None);
    let whole = take_digits(&mut rest, &mut digits)?;
    if let Some(fraction) = rest.strip_prefix(&[mark]) {
        rest = fraction;
        places = take_digits(&mut rest, &mut digits)?;
    }
    if let [first, after @ ..] = rest {
        (first | 0x20 == b'e').then_some(())?;
        power = Some(str::from_utf8(after).ok()?.parse::<i16>().ok()?);
    }
    let is_negative = unsigned.len() < text.len();
    let digits = if is_negative { -i128::from(digits) } else { digits.into() };
    let amount =
        Number::shifted(digits, i32::from(power.unwrap_or(0)) - i32::try_from(places).ok()?)?;
    let may_be_thousands = places == 3 && whole <= 3 && power.is_none() && unsigned[0] != b'0';
    Some((
        amount,
        NumberShape {
            is_negative,
            has_point: places > 0,
            may_be_thousands,
            is_percent: text.len() < cell.len(),
        },
    ))
}

/// How many shapes [`plain_value`] and [`year_last`] tell apart.
pub(crate) const SHAPES: usize = YEAR_LAST_SHAPES + 3 * 2 * 2;
/// Those of [`year_last`] start here.
const YEAR_LAST_SHAPES: usize = NumberShape::COUNT + 4;

/// A plain number, time or date, with the number of its shape. Two of one shape are read in one way.
#[inline(always)]
pub(crate) fn plain_value(cell: &[u8], mark: u8) -> Option<(Scalar, usize)> {
    if let Some((kind, (top, bottom), shape)) = plain_moment(cell, mark) {
        return Some((Scalar::new(kind, Number::ratio(top, bottom)), shape));
    }
    plain_number(cell, mark).map(|(it, shape)| (Scalar::number(it), shape.number()))
}

/// The same for a time or a date alone: its kind, its seconds as a fraction, and its shape.
#[inline(always)]
pub(crate) fn plain_moment(cell: &[u8], mark: u8) -> Option<(Kind, (i64, i64), usize)> {
    let (kind, (terms, has_more)) = match cell {
        time @ ([_, b':', ..] | [_, _, b':', ..]) => (Kind::Duration, plain_time(time, mark)?),
        date @ [_, _, _, _, b'-', _, _, b'-', ..] => (Kind::Date, plain_date(date)?),
        _ => return None,
    };
    let shape = NumberShape::COUNT + 2 * usize::from(kind == Kind::Date) + usize::from(has_more);
    Some((kind, terms, shape))
}

/// The number of two digits, if it is below `end`.
#[inline(always)]
fn two_digits(tens: u8, units: u8, end: u8) -> Option<i64> {
    let [tens, units] = [tens, units].map(|digit| digit.wrapping_sub(b'0'));
    (tens < 10 && units < 10 && 10 * tens + units < end).then(|| (10 * tens + units).into())
}

/// `4:36.11` or `12:00:02` in seconds, and whether it has a fraction.
#[inline(always)]
fn plain_time(time: &[u8], mark: u8) -> Option<((i64, i64), bool)> {
    let (mut seconds, mut rest) = match time {
        [digit, b':', ..] => (two_digits(b'0', *digit, 10)?, &time[1..]),
        _ => (two_digits(time[0], time[1], 100)?, &time[2..]),
    };
    for _ in 0..2 {
        if let [b':', tens, units, after @ ..] = rest {
            (seconds, rest) = (60 * seconds + two_digits(*tens, *units, 60)?, after);
        }
    }
    let Some(mut fraction) = rest.strip_prefix(&[mark]).filter(|it| it.len() <= 9) else {
        return rest.is_empty().then_some(((seconds, 1), false));
    };
    let mut digits = seconds as u64;
    let places = take_digits(&mut fraction, &mut digits).filter(|_| fraction.is_empty())?;
    Some(((digits as i64, 10i64.pow(places as u32)), true))
}

/// The days from 1970 to `2024-01-31`, whose hyphens are known.
#[inline(always)]
fn plain_day(day: &[u8; 10]) -> Option<i64> {
    let word = u64::from_le_bytes([0, 1, 2, 3, 5, 6, 8, 9].map(|at| day[at])) ^ (EVERY_BYTE * 0x30);
    let pairs = are_digits(word).then(|| word * 10 + (word >> 8))?.to_le_bytes().map(u32::from);
    days_to(100 * pairs[0] + pairs[2], pairs[4], pairs[6])
}

/// The days from 1970 to a date of up to four digits, two and two. Dates come in no order, so only the 29th of
/// February takes a branch.
#[inline(always)]
fn days_to(year: u32, month: u32, day: u32) -> Option<i64> {
    /// By month: its days, and those of a year that starts in March before it.
    const MONTHS: [(u32, u32); 12] = [
        (31, 306),
        (28, 337),
        (31, 0),
        (30, 31),
        (31, 61),
        (30, 92),
        (31, 122),
        (31, 153),
        (30, 184),
        (31, 214),
        (30, 245),
        (31, 275),
    ];
    /// The days to 1970 from March of the year -400.
    const BEFORE_1970: i64 = 865_565;
    let &(length, before) = MONTHS.get((month as usize).wrapping_sub(1))?;
    if day.wrapping_sub(1) >= length {
        jiff::civil::Date::new(year as i16, month as i8, day as i8).ok()?;
    }
    let years = year + 400 - u32::from(month <= 2);
    Some(
        i64::from(365 * years + years / 4 - years / 100 + years / 400 + before + day - 1)
            - BEFORE_1970,
    )
}

/// `2024-01-31` or `2024-01-31 08:00:00` in seconds, and whether it has a time.
#[inline(always)]
fn plain_date(date: &[u8]) -> Option<((i64, i64), bool)> {
    let (day, time) = date.split_first_chunk::<10>()?;
    let seconds = match time {
        [] => 0,
        [b'T' | b' ', time @ ..] => time_of_day(time)?,
        _ => return None,
    };
    Some(((plain_day(day)? * DAY + seconds, 1), !time.is_empty()))
}

/// `8:05` or `08:05:00` in seconds.
#[inline(always)]
fn time_of_day(time: &[u8]) -> Option<i64> {
    let (hour, rest) = one_or_two_digits(time).filter(|it| it.0 < 24)?;
    let (minute, second) = match *rest {
        [b':', a, b] => (two_digits(a, b, 60)?, 0),
        [b':', a, b, b':', c, d] => (two_digits(a, b, 60)?, two_digits(c, d, 60)?),
        _ => return None,
    };
    Some((hour * 60 + minute) * 60 + second)
}

/// The number that a text starts with, and what follows it.
#[inline(always)]
fn one_or_two_digits(text: &[u8]) -> Option<(i64, &[u8])> {
    match text {
        [tens, units @ b'0'..=b'9', rest @ ..] => Some((two_digits(*tens, *units, 100)?, rest)),
        [units, rest @ ..] => Some((two_digits(b'0', *units, 10)?, rest)),
        [] => None,
    }
}

/// What `31/01/2024` or `1.2.2024 8:05` may be, each with the number of its shape. Two of one shape are both read
/// so, or neither is.
#[inline]
pub(crate) fn year_last(cell: &[u8]) -> Option<impl Iterator<Item = (Scalar, usize)>> {
    let (first, &[divider @ (b'/' | b'.' | b'-'), ref rest @ ..]) = one_or_two_digits(cell)? else {
        return None;
    };
    let (second, rest) = one_or_two_digits(rest)?;
    let (&[a, b, c, d], time) = rest.strip_prefix(&[divider])?.split_first_chunk()?;
    let year = (100 * two_digits(a, b, 100)? + two_digits(c, d, 100)?) as u32;
    let seconds = if time.is_empty() { 0 } else { time_of_day(time.strip_prefix(b" ")?)? };
    let days = [[second, first], [first, second]]
        .map(|[month, day]| days_to(year, month as u32, day as u32));
    // A shape tells whether there is one reading, two, or the same twice; whether it has points; and the order.
    let readings =
        usize::from(days[0].is_some() && days[1].is_some()) + usize::from(first == second);
    let shape = YEAR_LAST_SHAPES + 4 * readings + 2 * usize::from(divider == b'.');
    let date = move |days: i64| Scalar::new(Kind::Date, Number::whole(days * DAY + seconds));
    Some((0..2).filter_map(move |order| Some((date(days[order]?), shape + order))))
}

#[inline]
pub(super) fn number(text: &str) -> Option<Spelled> {
    let (amount, NumberShape { is_negative, has_point, may_be_thousands, is_percent }) =
        plain_number(text.as_bytes(), b'.')?;
    let meaning = if may_be_thousands {
        let thousands = Number::whole(amount.floor_times(1000) as i64);
        Meaning::Either {
            question: Question::Decimal,
            readings: [amount, thousands],
            usual: Some(Side::POINT),
        }
    } else if has_point {
        Meaning::Proving(Question::Decimal, Side::POINT, amount)
    } else {
        Meaning::Plain(amount)
    };
    let sign = if is_negative { Forms::MINUS } else { Forms::empty() };
    Some(Spelled {
        kind: Kind::Number,
        meaning,
        forms: sign | if is_percent { Forms::PERCENT } else { Forms::BARE_NUMBER },
    })
}

/// The places of a short number such as `-12` or `7.50`, which has only digits around its point.
#[inline]
pub(crate) fn plain_places(text: &[u8]) -> Option<usize> {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let whole = unsigned.iter().take_while(|it| it.is_ascii_digit()).count();
    match &unsigned[whole..] {
        _ if whole == 0 || text.len() > 64 => None,
        [] => Some(0),
        [b'.', places @ ..] if !places.is_empty() && places.iter().all(u8::is_ascii_digit) => {
            Some(places.len())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{loose, narrowed, numeral};
    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(4000))]

        #[test]
        fn a_number_is_what_the_full_reading_says(
            text in "-?[0-9]{1,4}(\\.([0-9]{3}|0{0,9}[0-9]{1,19}))?([eE][-+]?[0-9]{1,3})?%?|[-+0-9.,e:/%]{0,12}"
        ) {
            if let Some(quick) = number(&text) {
                prop_assert_eq!(Some(quick), numeral::spell(&text).unwrap());
            }
        }

        #[test]
        fn a_time_or_a_date_is_what_the_full_reading_says(
            text in "[0-9]{1,2}(:[0-6][0-9]){1,3}(\\.[0-9]{0,10})?|[0-9]{4}-[01][0-9]-[0-3][0-9]([T ][0-2][0-9](:[0-6][0-9]){1,2}Z?)?"
        ) {
            if let Some((quick, _)) = plain_value(text.as_bytes(), b'.') {
                let full = super::super::spell(&text).unwrap().unwrap();
                prop_assert_eq!((full.kind, full.meaning.readings()[0].clone()), (quick.kind, Some(quick.amount)));
            }
        }

        #[test]
        fn a_word_is_nothing_else(
            text in "(e|E|é|Ｍ|Ｅ|x|Ma|May|mAr|Sept|Ｍay|Maｙ|Jun|h|P|PT|PＴ|P-)( ?[0-9]{1,2}(, 2020| ?/ ?10|½|h|:00|S|D|Ｓ|DT1H)?)?"
        ) {
            let narrow = narrowed(&text);
            let is_read = numeral::spell(&narrow).unwrap().or(date::spell(&narrow)).is_some() || loose::spell(&narrow).is_some();
            prop_assert!(!(is_a_word(text.as_bytes()) && is_read));
        }
    }

    #[test]
    fn what_programs_write_is_told_at_a_glance() {
        for text in [
            "0.30000000000000004",
            "-51.18216247002567",
            "0.00012345678901234567",
            "2.5e-300",
            "1E+5",
        ] {
            assert!(number(text).is_some(), "{text}");
        }
        assert!(
            ["2:05:09", "59:58.25", "2024-02-29 08:00"].iter().all(|it| plain_value(
                it.as_bytes(),
                b'.'
            )
            .is_some())
        );
        assert!(
            is_a_word(b"P0001") && is_a_word("Élodie 2".as_bytes()) && !is_a_word(b"May 5, 2020")
        );
    }
}
