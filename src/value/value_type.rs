//! The type of a column's values, as far as it is known without a look at them.

use std::sync::Arc;

use super::number::Number;
use super::operator::Operator;
use super::rounding::Rounding;
use super::scalar::{Kind, Scalar};

/// A decimal has 38 digits. A product with more places than this would leave too few before the point.
const MOST_PLACES_OF_A_PRODUCT: u32 = 18;
const MOST_PLACES: u32 = 38;

/// What times are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TimeUnit {
    Days,
    Microseconds,
    Nanoseconds,
}

impl TimeUnit {
    /// How many of it the seconds are, if that is a word. Only nanoseconds are rounded.
    pub(crate) fn count(self, seconds: &Number) -> Option<i64> {
        let count = match self {
            Self::Days => seconds.over(&Number::whole(86_400)),
            Self::Microseconds => seconds.times(&Number::whole(1_000_000)),
            Self::Nanoseconds => seconds
                .times(&Number::whole(1_000_000_000))
                .ok()?
                .rounded(Rounding::HalfAwayFromZero, 0),
        };
        count.ok()?.to_i64().filter(|&it| self != Self::Days || i32::try_from(it).is_ok())
    }

    /// The longest that counts a time.
    pub(crate) fn fitting(time: &Scalar) -> Option<Self> {
        let units = [Self::Days, Self::Microseconds, Self::Nanoseconds].into_iter();
        units
            .skip(usize::from(time.kind != Kind::Date))
            .find(|unit| unit.count(&time.amount).is_some())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ValueType {
    /// Every value is missing.
    Nothing,
    /// The cells of a sheet have no type, and so only the values show what a formula makes of them.
    Unknown,
    /// The same for a cell that a formula only passes on. It may be an id, which must lose no digit.
    Cell,
    /// A whole number in the rules, 0 or more, which is as much an unsigned integer as a signed one.
    Natural,
    /// Any other decimal in the rules, with its places. It is a decimal beside decimals, and else a float.
    Literal(u32),
    Integer,
    /// Of 64 bits. Any shorter one is an [`Integer`](Self::Integer).
    Unsigned,
    /// With its places.
    Decimal(u32),
    Float,
    Truth,
    Text,
    /// An instant may have the name of its zone.
    Time(Kind, TimeUnit, Option<Arc<str>>),
}

impl ValueType {
    /// That of a value in the rules.
    pub(crate) fn of_constant(value: &Scalar) -> Self {
        let amount = &value.amount;
        // `2.0` is not, as in Python and SQL.
        let is_whole = amount.terms().is_some_and(|(_, bottom)| bottom == 1);
        match (value.kind, amount.exact_places()) {
            (Kind::Truth, _) => Self::Truth,
            (Kind::Number, _) if is_whole && amount.is_negative() => Self::Integer,
            (Kind::Number, _) if is_whole => Self::Natural,
            (Kind::Number, Some(places @ ..=MOST_PLACES_OF_A_PRODUCT)) => Self::Literal(places),
            (Kind::Number, _) => Self::Float,
            (kind, _) => {
                TimeUnit::fitting(value).map_or(Self::Text, |it| Self::Time(kind, it, None))
            }
        }
    }

    #[cfg(feature = "arrow")]
    pub(crate) fn decimal(places: i32) -> Self {
        Self::decimal_up_to(places.max(0) as u32, MOST_PLACES)
    }

    fn decimal_up_to(places: u32, most: u32) -> Self {
        if places <= most { Self::Decimal(places) } else { Self::Float }
    }

    pub(crate) fn is_number(&self) -> bool {
        self.places().is_some() || *self == Self::Float
    }

    fn places(&self) -> Option<u32> {
        match *self {
            Self::Natural | Self::Integer | Self::Unsigned => Some(0),
            Self::Literal(places) | Self::Decimal(places) => Some(places),
            _ => None,
        }
    }

    /// The kind, and the unit that holds it as a time. A number beside a time is seconds.
    fn as_time(&self) -> Option<(Kind, TimeUnit)> {
        match (self, self.places()) {
            (&Self::Time(kind, unit, _), _) => Some((kind, unit)),
            (_, Some(..=6)) => Some((Kind::Number, TimeUnit::Microseconds)),
            _ => self.is_number().then_some((Kind::Number, TimeUnit::Nanoseconds)),
        }
    }

    fn zone(&self) -> Option<Arc<str>> {
        if let Self::Time(_, _, zone) = self { zone.clone() } else { None }
    }

    /// A time of this kind, in the zone that the two have unless they differ.
    fn time_of_both(&self, other: &Self, kind: Kind, unit: TimeUnit) -> Self {
        let zone = match (self.zone(), other.zone()) {
            (Some(own), Some(other)) => (own == other).then_some(own),
            (own, other) => own.or(other),
        };
        Self::Time(kind, unit, zone.filter(|_| kind == Kind::Instant))
    }

    /// The type of a value that is one of the two.
    pub(crate) fn or(self, other: Self) -> Self {
        use ValueType::*;
        match (self, other) {
            (Nothing, only) | (only, Nothing) => only,
            (Text, _) | (_, Text) => Text,
            (Cell, _) | (_, Cell) => Cell,
            (Unknown, _) | (_, Unknown) => Unknown,
            (one, other) if one == other => one,
            (Natural, only @ (Integer | Unsigned)) | (only @ (Integer | Unsigned), Natural) => only,
            (Integer, Unsigned) | (Unsigned, Integer) => Decimal(0),
            (one, other) if one.is_number() && other.is_number() => {
                one.with_places(&other, u32::max, MOST_PLACES)
            }
            (one, other) => {
                let (own, others) = (one.as_time(), other.as_time());
                let time = |((a, own), (b, others)): ((Kind, TimeUnit), (Kind, TimeUnit))| {
                    Some(one.time_of_both(&other, a.with(b)?, own.max(others)))
                };
                own.zip(others).and_then(time).unwrap_or(Text)
            }
        }
    }

    /// The type of a result of two numbers that are not both integers, whose places follow from theirs.
    fn with_places(&self, other: &Self, places: fn(u32, u32) -> u32, most: u32) -> Self {
        use ValueType::*;
        let Some((own, others)) = self.places().zip(other.places()) else { return Float };
        match (self, other) {
            (Decimal(_), _) | (_, Decimal(_)) => {
                Self::decimal_up_to(places(own, others), most.max(own).max(others))
            }
            (Natural | Literal(_), Natural | Literal(_)) if places(own, others) <= most => {
                Literal(places(own, others))
            }
            _ => Float,
        }
    }

    /// The type of `self operator other`.
    pub(crate) fn after(self, operator: Operator, other: Self) -> Self {
        use ValueType::*;
        let (Some((own, own_unit)), Some((others, other_unit))) = (self.as_time(), other.as_time())
        else {
            return if self == Nothing || other == Nothing { Nothing } else { Unknown };
        };
        let is_whole = |operand: &Self| matches!(operand, Natural | Integer | Unsigned);
        match (own.after(operator, others), operator) {
            (None, _) => Unknown,
            (Some(Kind::Number), Operator::Divide) => Float,
            (Some(Kind::Number), _) if is_whole(&self) && is_whole(&other) => match (self, other) {
                _ if operator == Operator::Subtract => Integer,
                (Integer, _) | (_, Integer) => Integer,
                (one, other) => one.or(other),
            },
            (Some(Kind::Number), Operator::Multiply) => {
                self.with_places(&other, |own, others| own + others, MOST_PLACES_OF_A_PRODUCT)
            }
            (Some(Kind::Number), _) => self.with_places(&other, u32::max, MOST_PLACES),
            (Some(kind), _) => {
                let is_finer = operator == Operator::Divide
                    || operator == Operator::Multiply && !is_whole(&self) && !is_whole(&other);
                let least = if is_finer { TimeUnit::Nanoseconds } else { TimeUnit::Microseconds };
                self.time_of_both(&other, kind, own_unit.max(other_unit).max(least))
            }
        }
    }
}
