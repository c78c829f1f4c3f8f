//! What the values of each Arrow type are read as.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal256Type, Float16Type, Float32Type, Float64Type};
use arrow_array::{
    ArrayRef, BooleanArray, Decimal256Array, Float16Array, IntervalMonthDayNanoArray,
    LargeStringArray, StringArray, StringViewArray,
};
use arrow_buffer::ScalarBuffer;
use arrow_schema::{DataType, IntervalUnit, TimeUnit};

use super::integers::Integers;
use crate::value::{Kind, Number, Scalar, TimeUnit as Unit, Value, ValueType};

pub(super) enum Values {
    Strings(StringArray),
    LargeStrings(LargeStringArray),
    Views(StringViewArray),
    /// Each stands for itself times `factor` times ten to the power of `exponent`.
    Counts {
        kind: Kind,
        counts: Integers,
        factor: i128,
        exponent: i32,
    },
    LongDecimals(Decimal256Array),
    Doubles(ScalarBuffer<f64>),
    Singles(ScalarBuffer<f32>),
    Halves(Float16Array),
    Truths(BooleanArray),
    /// Each is a duration, unless it has months.
    Intervals(IntervalMonthDayNanoArray),
    Nulls,
    /// Such as lists, which no formula can read.
    Other(ArrayRef),
}

impl Values {
    pub(super) fn of(array: &ArrayRef) -> Self {
        use DataType::*;
        let exponent = |unit: &TimeUnit| match unit {
            TimeUnit::Second => 0,
            TimeUnit::Millisecond => -3,
            TimeUnit::Microsecond => -6,
            TimeUnit::Nanosecond => -9,
        };
        let (kind, factor, exponent) = match array.data_type() {
            Utf8 => return Self::Strings(array.as_string().clone()),
            LargeUtf8 => return Self::LargeStrings(array.as_string().clone()),
            Utf8View => return Self::Views(array.as_string_view().clone()),
            Decimal256(..) => {
                return Self::LongDecimals(array.as_primitive::<Decimal256Type>().clone());
            }
            Float64 => return Self::Doubles(array.as_primitive::<Float64Type>().values().clone()),
            Float32 => return Self::Singles(array.as_primitive::<Float32Type>().values().clone()),
            Float16 => return Self::Halves(array.as_primitive::<Float16Type>().clone()),
            Boolean => return Self::Truths(array.as_boolean().clone()),
            Interval(IntervalUnit::MonthDayNano) => {
                return Self::Intervals(array.as_primitive().clone());
            }
            Null => return Self::Nulls,
            Decimal32(_, scale) | Decimal64(_, scale) | Decimal128(_, scale) => {
                (Kind::Number, 1, -i32::from(*scale))
            }
            Date32 => (Kind::Date, 86_400, 0),
            Date64 => (Kind::Date, 1, -3),
            Timestamp(unit, None) => (Kind::Date, 1, exponent(unit)),
            Timestamp(unit, Some(_)) => (Kind::Instant, 1, exponent(unit)),
            Duration(unit) | Time32(unit) | Time64(unit) => (Kind::Duration, 1, exponent(unit)),
            _ => (Kind::Number, 1, 0),
        };
        let counted = |counts| Self::Counts { kind, counts, factor, exponent };
        Integers::of(array).map_or_else(|| Self::Other(array.clone()), counted)
    }

    /// `declared` is the type of their array, and `zone` that of a timestamp.
    pub(super) fn value_type(&self, declared: &DataType, zone: &Option<Arc<str>>) -> ValueType {
        let declared =
            if let DataType::Dictionary(_, values) = declared { values } else { declared };
        match self {
            Self::Strings(_) | Self::LargeStrings(_) | Self::Views(_) => ValueType::Text,
            Self::Counts { kind: Kind::Number, exponent, .. } => match declared {
                DataType::UInt64 => ValueType::Unsigned,
                integer if integer.is_integer() => ValueType::Integer,
                _ => ValueType::decimal(-exponent),
            },
            Self::Counts { kind, factor, exponent, .. } => {
                let unit = match (factor, exponent) {
                    (2.., _) => Unit::Days,
                    (_, -6..) => Unit::Microseconds,
                    _ => Unit::Nanoseconds,
                };
                ValueType::Time(*kind, unit, zone.clone())
            }
            Self::LongDecimals(all) if all.precision() <= 38 => {
                ValueType::decimal(all.scale().into())
            }
            Self::LongDecimals(_) | Self::Doubles(_) | Self::Singles(_) | Self::Halves(_) => {
                ValueType::Float
            }
            Self::Truths(_) => ValueType::Truth,
            Self::Nulls => ValueType::Nothing,
            Self::Intervals(_) | Self::Other(_) => ValueType::Unknown,
        }
    }

    /// What its counts stand for, if it has such: their kind, their factor and their exponent.
    #[inline]
    pub(super) fn unit(&self) -> Option<(Kind, i128, i32)> {
        match *self {
            Self::Counts { kind, factor, exponent, .. } => Some((kind, factor, exponent)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn text(&self, at: usize) -> Option<&str> {
        match self {
            Self::Strings(all) => Some(all.value(at)),
            Self::LargeStrings(all) => Some(all.value(at)),
            Self::Views(all) => Some(all.value(at)),
            _ => None,
        }
    }

    /// Infinity is the text `inf`, as in a CSV file, and so a fault only where a number is needed.
    #[inline]
    pub(super) fn cell(&self, at: usize, column: usize) -> Value<'_> {
        let typed = |kind, amount| Value::Typed(column, Some(Scalar::new(kind, amount)));
        let float = |float: f64, amount: Option<Number>| match amount {
            Some(amount) => typed(Kind::Number, amount),
            None if float.is_nan() => Value::Typed(column, None),
            None => Value::Cell(Some(column), float.to_string().into()),
        };
        let long = |kind, digits: String, exponent: i32| {
            let amount = Number::of_literal(&format!("{digits}e{exponent}"));
            typed(kind, amount.expect("256 bits and a scale of one byte are within the limit"))
        };
        match self {
            Self::Counts { kind, counts, factor, exponent } => {
                let count = counts.get(at) * factor;
                Number::shifted(count, *exponent).map_or_else(
                    || long(*kind, count.to_string(), *exponent),
                    |it| typed(*kind, it),
                )
            }
            Self::LongDecimals(all) => {
                long(Kind::Number, all.value(at).to_string(), -i32::from(all.scale()))
            }
            Self::Doubles(all) => float(all[at], Number::shortest_decimal(all[at])),
            Self::Singles(all) => float(all[at].into(), Number::shortest_of(all[at])),
            Self::Halves(all) => float(all.value(at).into(), shortest_of_half(all, at)),
            Self::Intervals(all) => match all.value(at) {
                span if span.months == 0 => {
                    let nanoseconds =
                        i128::from(span.days) * 86_400_000_000_000 + i128::from(span.nanoseconds);
                    typed(Kind::Duration, Number::wide(nanoseconds, 1_000_000_000))
                }
                span => Value::Cell(
                    Some(column),
                    format!("{} months {} days {} ns", span.months, span.days, span.nanoseconds)
                        .into(),
                ),
            },
            Self::Truths(all) => Value::Typed(column, Some(Scalar::truth(all.value(at)))),
            _ => self
                .text(at)
                .map_or(Value::Typed(column, None), |it| Value::Cell(Some(column), it.into())),
        }
    }
}

/// Five digits tell any two apart.
fn shortest_of_half(all: &Float16Array, at: usize) -> Option<Number> {
    let half = Some(all.value(at)).filter(|it| it.is_finite())?;
    let mut spellings = (0..5).map(|places| format!("{:.places$e}", f64::from(half)));
    Number::of_literal(&spellings.find(|it| it.parse() == Ok(half))?)
}
