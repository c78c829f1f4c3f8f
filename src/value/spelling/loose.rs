//! Spellings that are text unless a number is needed: `7 / 10`, `5½`, `16 mins 49 secs`, `P1D`, and a time
//! in a named zone.

use super::{Forms, Meaning, Question, Side, Spelled, date, iso_duration, numeral};
use crate::value::number::Number;
use crate::value::scalar::Kind;

/// What follows a cell's value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Suffix {
    OutOf(Number),
    /// A time zone such as `EST`, which different places use for different offsets.
    Abbreviation(String),
    /// A time zone such as `Europe/Paris`.
    Place(String),
}

const FRACTIONS: [(char, i64, i64); 15] = [
    ('½', 1, 2),
    ('⅓', 1, 3),
    ('⅔', 2, 3),
    ('¼', 1, 4),
    ('¾', 3, 4),
    ('⅕', 1, 5),
    ('⅖', 2, 5),
    ('⅗', 3, 5),
    ('⅘', 4, 5),
    ('⅙', 1, 6),
    ('⅚', 5, 6),
    ('⅛', 1, 8),
    ('⅜', 3, 8),
    ('⅝', 5, 8),
    ('⅞', 7, 8),
];

/// The names of each unit of time, longest unit first, with its milliseconds.
const UNITS: [(&str, i64); 5] = [
    ("d day days", 86_400_000),
    ("h hr hrs hour hours", 3_600_000),
    ("m min mins minute minutes", 60_000),
    ("s sec secs second seconds", 1000),
    ("ms msec millisecond milliseconds", 1),
];

pub(super) fn spell(text: &str) -> Option<(Spelled, Option<Suffix>)> {
    let bare = signed(text, with_fraction)
        .or_else(|| signed(text, in_words))
        .or_else(|| iso_duration::spell(text));
    let suffixed = || out_of(text).or_else(|| in_zone(text)).map(|it| (it.0, Some(it.1)));
    bare.map(|it| (it, None)).or_else(suffixed)
}

/// A kind, and the readings with a decimal point and with a comma.
type Unsigned = Option<(Kind, [Option<Number>; 2])>;

fn signed(text: &str, read: fn(&str) -> Unsigned) -> Option<Spelled> {
    let sign = Forms::sign_of(text);
    let (kind, readings) = read(&text[usize::from(!sign.is_empty())..])?;
    let readings =
        readings.map(|it| it.map(|it| if sign == Forms::MINUS { it.negated() } else { it }));
    let meaning =
        Meaning::of(Question::Decimal, readings, text.contains('.').then_some(Side::POINT))?;
    let forms = if kind == Kind::Number { sign | Forms::BARE_NUMBER } else { sign };
    Some(Spelled { kind, meaning, forms })
}

/// A number that has no sign before it and nothing after it.
fn bare_number(text: &str) -> Option<Spelled> {
    numeral::spell(text).ok()?.filter(|it| it.forms == Forms::BARE_NUMBER)
}

/// `½`, `5½` or `5 ½`.
fn with_fraction(text: &str) -> Unsigned {
    let &(sign, top, bottom) = FRACTIONS.iter().find(|it| text.ends_with(it.0))?;
    let whole = text.strip_suffix(sign)?.trim_end();
    whole.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
    let amount = Number::decimal(whole.bytes(), 0).ok()?.plus(&Number::ratio(top, bottom)).ok();
    Some((Kind::Number, [amount.clone(), amount]))
}

/// `1 hour 2 mins`, `1h 1m 5s`, or `0 days 00:01:40`.
fn in_words(mut text: &str) -> Unsigned {
    let mut sums = [Some(Number::whole(0)), Some(Number::whole(0))];
    let mut add = |count: Spelled, milliseconds: i64| {
        for (sum, count) in sums.iter_mut().zip(count.meaning.readings()) {
            let seconds = count.and_then(|it| it.times(&Number::ratio(milliseconds, 1000)).ok());
            *sum = sum.take().zip(seconds).and_then(|(sum, seconds)| sum.plus(&seconds).ok());
        }
    };
    let (mut units, mut names) = (UNITS.iter(), Vec::new());
    while let Some(start) = text.find(|it: char| it.is_ascii_alphabetic()) {
        let (count, rest) = text.split_at(start);
        let (name, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        let is_named =
            |unit: &&(&str, i64)| unit.0.split(' ').any(|it| it.eq_ignore_ascii_case(name));
        add(bare_number(count.trim_end())?, units.find(is_named)?.1);
        names.push(name);
        text = rest.strip_prefix(". ").unwrap_or(rest).trim_start_matches([' ', ',']);
        text = text.strip_prefix("and ").unwrap_or(text);
    }
    match (&names[..], text) {
        // On its own, `100m` may be metres or millions, and `3D` or `1S` a class.
        ([], _) | (["m" | "M" | "d" | "D" | "S" | "H"], "") => return None,
        (_, "" | ".") => {}
        ([days], _) if days.starts_with(['d', 'D']) && text.matches(':').count() == 2 => {
            add(numeral::spell(text).ok()?.filter(|it| it.forms.is_empty())?, 1000);
        }
        _ => return None,
    }
    Some((Kind::Duration, sums))
}

/// `7.00 / 10`, or `7 out of 10`.
fn out_of(text: &str) -> Option<(Spelled, Suffix)> {
    let (mark, most) = text.split_once('/').or_else(|| text.split_once(" out of "))?;
    let mark = numeral::spell(mark.trim_end()).ok()??;
    mark.forms.contains(Forms::BARE_NUMBER).then_some(())?;
    // The maximum is only compared, so either of two readings will do.
    let [with_point, with_comma] = bare_number(most.trim_start())?.meaning.readings();
    let most = with_point.or(with_comma).filter(|it| !it.is_zero())?;
    Some((Spelled { forms: Forms::OUT_OF, ..mark }, Suffix::OutOf(most)))
}

/// A date and a time, and then `EST`, `Europe/Paris` or `[Europe/Paris]`.
fn in_zone(text: &str) -> Option<(Spelled, Suffix)> {
    let bracketed = text.strip_suffix(']').and_then(|text| text.rsplit_once('['));
    let (moment, zone) = bracketed.or_else(|| text.rsplit_once(' '))?;
    let is_place = zone.contains('/')
        && zone.starts_with(|first: char| first.is_ascii_alphabetic())
        && zone.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/_-+".contains(&byte));
    let is_abbreviation =
        (3..=5).contains(&zone.len()) && zone.bytes().all(|byte| byte.is_ascii_uppercase());
    ((is_abbreviation || is_place) && moment.contains(':')).then_some(())?;
    let moment =
        date::spell(moment.trim_end()).filter(|moment| is_place || moment.kind == Kind::Date)?;
    let suffix = if is_place { Suffix::Place } else { Suffix::Abbreviation };
    Some((Spelled { forms: Forms::NAMED_ZONE, ..moment }, suffix(zone.into())))
}
