//! What a formula gives: numbers, durations, dates, truths, text, or nothing.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::io::Write;

use jiff::civil::{Date, DateTime, date};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::number::Number;
use super::operator::Operator;
use super::rounding::Rounding;
use crate::base::output::push_digits;

/// The day from which dates are counted.
pub(super) const EPOCH: Date = date(1970, 1, 1);

/// What a [`Scalar`]'s amount stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    /// Seconds.
    Duration,
    /// Seconds from the start of 1970 on the clock of no stated place.
    Date,
    /// Seconds from the start of 1970 in UTC: a date that came with an offset.
    Instant,
    /// 1 or 0.
    Truth,
}

impl Kind {
    pub(crate) fn is_amount(self) -> bool {
        matches!(self, Self::Number | Self::Duration)
    }

    pub(crate) fn is_date(self) -> bool {
        matches!(self, Self::Date | Self::Instant)
    }

    /// The kind that covers both, if they can be compared. A number beside a duration is seconds.
    pub(crate) fn with(self, other: Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self),
            _ if self.is_amount() && other.is_amount() => Some(Self::Duration),
            _ if self.is_date() && other.is_date() => Some(Self::Instant),
            _ => None,
        }
    }

    /// The kind of `self operator other`, if that has a meaning.
    pub(crate) fn after(self, operator: Operator, other: Self) -> Option<Self> {
        use Kind::{Duration, Number};
        use Operator::{Add, Divide, Multiply, Subtract};
        match (self, operator, other) {
            (Number, _, Number) => Some(Number),
            (Duration, Multiply | Divide, Duration) | (Number, Divide, Duration) => Some(Number),
            (Number | Duration, _, Number | Duration) => Some(Duration),
            (date, Add | Subtract, Duration) | (Duration, Add, date) if date.is_date() => {
                Some(date)
            }
            (_, Subtract, _) if self.is_date() && other.is_date() => Some(Duration),
            _ => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Number => "a number",
            Self::Duration => "a duration",
            Self::Date | Self::Instant => "a date",
            Self::Truth => "true or false",
        })
    }
}

/// Anything that can be ranked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scalar {
    pub(crate) kind: Kind,
    pub(crate) amount: Number,
}

/// How a scalar prints.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Style {
    pub(crate) places: Option<u32>,
    pub(crate) decimal_mark: u8,
}

impl Style {
    pub(crate) const PLAIN: Self = Self { places: None, decimal_mark: b'.' };
}

impl Scalar {
    pub(crate) fn new(kind: Kind, amount: Number) -> Self {
        Self { kind, amount }
    }

    /// Whether the amounts are equal, and of kinds that can be compared.
    pub(crate) fn has_value_of(&self, other: &Self) -> bool {
        self.kind.with(other.kind).is_some() && self.amount == other.amount
    }

    pub(crate) fn number(amount: Number) -> Self {
        Self::new(Kind::Number, amount)
    }

    pub(crate) fn truth(holds: bool) -> Self {
        Self::new(Kind::Truth, Number::whole(holds.into()))
    }

    /// `Less` if the first is better. A missing value loses in either direction.
    #[inline]
    pub(crate) fn better_first(
        a: Option<&Self>,
        b: Option<&Self>,
        is_descending: bool,
    ) -> Ordering {
        match (a, b) {
            (Some(a), Some(b)) if is_descending => b.amount.cmp(&a.amount),
            (Some(a), Some(b)) => a.amount.cmp(&b.amount),
            _ => a.is_none().cmp(&b.is_none()),
        }
    }

    /// The number, if it is whole and not negative.
    pub(crate) fn as_count(&self) -> Option<usize> {
        let whole = self.amount.to_i64().filter(|_| self.kind == Kind::Number)?;
        whole.try_into().ok()
    }

    /// The day, if it is a date with no offset.
    pub(crate) fn as_day(&self) -> Option<Date> {
        (self.kind == Kind::Date).then_some(())?;
        Some(moment_at(self.amount.floor_times(1).try_into().ok()?)?.date())
    }

    /// The number, if it is a number of decimal places that can be rounded to.
    pub(crate) fn as_places(&self) -> Option<i64> {
        let whole = self.amount.to_i64().filter(|_| self.kind == Kind::Number)?;
        (-1000..=1000).contains(&whole).then_some(whole)
    }

    pub(crate) fn push(&self, out: &mut Vec<u8>, style: Style) {
        match self.kind {
            Kind::Number => (self.amount).push_decimal(out, style.places, style.decimal_mark),
            Kind::Duration => push_duration(out, &self.amount, style),
            Kind::Date | Kind::Instant => match self.amount.to_i64().and_then(moment_at) {
                Some(moment) if moment.year() >= 0 => push_plain_date(out, moment, self.kind),
                _ => push_date(out, &self.amount, self.kind),
            },
            Kind::Truth if self.amount.is_zero() => out.extend_from_slice(b"false"),
            Kind::Truth => out.extend_from_slice(b"true"),
        }
    }

    pub(crate) fn shown(&self, style: Style) -> String {
        let mut text = Vec::new();
        self.push(&mut text, style);
        String::from_utf8_lossy(&text).into()
    }
}

/// Appends `45:10`, `1:00:02` or `0:09.58`.
fn push_duration(out: &mut Vec<u8>, seconds: &Number, style: Style) {
    let places = style.places.unwrap_or_else(|| seconds.shown_places());
    // Rounding comes first, as it may carry into the minutes.
    let rounded = seconds.rounded(Rounding::HalfAwayFromZero, places.into());
    let split = rounded.ok().and_then(|rounded| {
        let minutes = i64::try_from(rounded.abs().floor_times(1) / 60).ok()?;
        let rest = rounded.abs().minus(&Number::whole(minutes.checked_mul(60)?));
        Some((rounded.is_negative(), minutes, rest.ok()?))
    });
    let Some((negative, minutes, rest)) = split else {
        return seconds.push_decimal(out, Some(places), style.decimal_mark);
    };
    let colon = |short: bool| if short { ":0" } else { ":" }.as_bytes();
    if negative {
        out.push(b'-');
    }
    if minutes >= 60 {
        push_digits(out, minutes / 60);
        out.extend_from_slice(colon(minutes % 60 < 10));
    }
    push_digits(out, minutes % 60);
    out.extend_from_slice(colon(rest < Number::whole(10)));
    rest.push_decimal(out, Some(places), style.decimal_mark);
}

/// So many seconds from 1970. A timestamp is the quicker way, and stops a day short of the calendar's ends.
#[inline]
fn moment_at(seconds: i64) -> Option<DateTime> {
    match Timestamp::from_second(seconds) {
        Ok(timestamp) => Some(Offset::UTC.to_datetime(timestamp)),
        Err(_) => EPOCH.at(0, 0, 0, 0).checked_add(SignedDuration::from_secs(seconds)).ok(),
    }
}

/// What [`push_date`] appends for a whole number of seconds in the years of four digits.
fn push_plain_date(out: &mut Vec<u8>, moment: DateTime, kind: Kind) {
    let mut text = *b"0000-00-00T00:00:00Z";
    let [century, year] = [moment.year() / 100, moment.year() % 100].map(|it| it as i8);
    let pairs = [
        century,
        year,
        moment.month(),
        moment.day(),
        moment.hour(),
        moment.minute(),
        moment.second(),
    ];
    for (at, pair) in [0, 2, 5, 8, 11, 14, 17].into_iter().zip(pairs) {
        (text[at], text[at + 1]) = (b'0' + pair as u8 / 10, b'0' + pair as u8 % 10);
    }
    let is_a_day = kind == Kind::Date && pairs[4..] == [0; 3];
    out.extend_from_slice(
        &text[..if is_a_day { 10 } else { 19 + usize::from(kind == Kind::Instant) }],
    );
}

/// Appends `2024-01-31`, `2024-01-31T08:00:00` or, in UTC, `2024-01-31T07:00:00Z`.
fn push_date(out: &mut Vec<u8>, seconds: &Number, kind: Kind) {
    let parts = seconds.rounded(Rounding::HalfAwayFromZero, 9).ok().and_then(|seconds| {
        let whole = i64::try_from(seconds.floor_times(1)).ok()?;
        Some((moment_at(whole)?, seconds.minus(&Number::whole(whole)).ok()?))
    });
    let Some((moment, fraction)) = parts else {
        return seconds.push_decimal(out, None, b'.');
    };
    // Writing to a vector cannot fail.
    let _ = if kind == Kind::Date
        && moment.time() == jiff::civil::Time::midnight()
        && fraction.is_zero()
    {
        write!(out, "{}", moment.date())
    } else {
        let zone = if kind == Kind::Instant { "Z" } else { "" };
        write!(out, "{moment}{}{zone}", &fraction.to_string()[1..])
    };
}

/// Why a value is missing: the number of the spelling that its cell had. When several are missing
/// at once, the greatest is the one that is passed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Absence(pub(crate) u8);

impl Absence {
    /// No cell is to blame: `rank()` of a guest, or the mean of nothing.
    pub(crate) const NO_VALUE: Self = Self(1);
    pub(crate) const EMPTY: Self = Self(2);
}

/// A value that is read, or why it is missing.
pub(crate) type Reading<T = Scalar> = Result<T, Absence>;

#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Missing(Absence),
    Scalar(Scalar),
    Text(Cow<'a, str>),
    /// A cell of this column, or a parameter. Its use decides whether it is read or stays text.
    Cell(Option<usize>, Cow<'a, str>),
    /// A cell of this typed column, unless it is empty. As text it is what it prints.
    Typed(usize, Option<Scalar>),
}

impl<'a> Value<'a> {
    /// Its text, or how it prints.
    #[inline]
    pub(crate) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) | Self::Cell(_, text) => text,
            other => other.shown(Style::PLAIN).into(),
        }
    }

    /// A copy that shares its text.
    #[inline]
    pub(crate) fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            Self::Cell(column, text) => Value::Cell(*column, Cow::Borrowed(text)),
            other => other.clone(),
        }
    }

    pub(crate) fn into_owned(self) -> Value<'static> {
        match self {
            Self::Missing(absence) => Value::Missing(absence),
            Self::Scalar(scalar) => Value::Scalar(scalar),
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Cell(column, text) => Value::Cell(column, text.into_owned().into()),
            Self::Typed(column, cell) => Value::Typed(column, cell),
        }
    }

    /// Whether it prints as nothing but blanks.
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) | Self::Cell(_, text) => text.trim().is_empty(),
            other => matches!(other, Self::Missing(_) | Self::Typed(_, None)),
        }
    }

    /// Appends it as the name of a group, or as a key: its text, trimmed.
    #[inline]
    pub(crate) fn push_name(&self, name: &mut Vec<u8>, places: Option<u32>) {
        match self {
            Self::Text(text) | Self::Cell(_, text) => {
                name.extend_from_slice(text.trim().as_bytes())
            }
            // Its six places would join it with others.
            Self::Scalar(it) | Self::Typed(_, Some(it)) if it.amount.exact_places().is_none() => {
                name.extend_from_slice(it.amount.as_fraction().as_bytes())
            }
            other => other.push(name, Style { places, ..Style::PLAIN }),
        }
    }

    pub(crate) fn push(&self, out: &mut Vec<u8>, style: Style) {
        match self {
            Self::Missing(_) | Self::Typed(_, None) => {}
            Self::Scalar(scalar) | Self::Typed(_, Some(scalar)) => scalar.push(out, style),
            Self::Text(text) | Self::Cell(_, text) => out.extend_from_slice(text.as_bytes()),
        }
    }

    pub(crate) fn shown(&self, style: Style) -> String {
        let mut text = Vec::new();
        self.push(&mut text, style);
        String::from_utf8_lossy(&text).into()
    }
}

impl From<Result<Scalar, Absence>> for Value<'_> {
    fn from(reading: Result<Scalar, Absence>) -> Self {
        reading.map_or_else(Self::Missing, Self::Scalar)
    }
}
