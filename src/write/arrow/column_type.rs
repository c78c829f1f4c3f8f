//! The Arrow types of the columns that are built: from their formulas, or for a sheet from their values.

use arrow_schema::{DataType, TimeUnit as ArrowUnit};

use crate::table::Column;
use crate::value::{Kind, Scalar, TimeUnit, ValueType};

pub(super) const DECIMAL_DIGITS: u8 = 38;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColumnType {
    /// There is no value yet.
    Nothing,
    Integers,
    Unsigned,
    /// With their places.
    Decimals(u32),
    Floats,
    Truths,
    Times(Kind, TimeUnit),
    /// This holds anything.
    Texts,
}

impl ColumnType {
    /// The type that a column has whatever its values are, if the rules and the input show one.
    pub(super) fn declared(column: &Column) -> Option<Self> {
        Some(match column.value_type {
            ValueType::Nothing | ValueType::Unknown | ValueType::Cell => return None,
            ValueType::Natural | ValueType::Integer => Self::Integers,
            ValueType::Unsigned => Self::Unsigned,
            ValueType::Decimal(places) => Self::Decimals(places),
            ValueType::Literal(_) | ValueType::Float => Self::Floats,
            ValueType::Truth => Self::Truths,
            ValueType::Text => Self::Texts,
            ValueType::Time(kind, unit, _) => Self::Times(kind, unit),
        })
    }

    pub(super) fn of(scalar: &Scalar, is_float: bool) -> Self {
        match scalar.kind {
            Kind::Number if !is_float && scalar.amount.to_i64().is_some() => Self::Integers,
            Kind::Number => Self::Floats,
            Kind::Truth => Self::Truths,
            kind => TimeUnit::fitting(scalar).map_or(Self::Texts, |unit| Self::Times(kind, unit)),
        }
    }

    /// The narrowest that holds both.
    pub(super) fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            (Self::Integers, Self::Floats) | (Self::Floats, Self::Integers) => Self::Floats,
            (Self::Times(kind, a), Self::Times(same, b)) if kind == same => {
                Self::Times(kind, a.max(b))
            }
            _ if self == other => self,
            _ => Self::Texts,
        }
    }

    /// For a column that may have no value at all.
    pub(super) fn or_usual(self, column: &Column) -> Self {
        match self {
            Self::Nothing if column.is_quantity => Self::Floats,
            Self::Nothing => Self::Texts,
            known => known,
        }
    }

    pub(super) fn data_type(self, column: &Column) -> DataType {
        let of = |unit| match unit {
            TimeUnit::Nanoseconds => ArrowUnit::Nanosecond,
            _ => ArrowUnit::Microsecond,
        };
        let zone = || match &column.value_type {
            ValueType::Time(_, _, Some(zone)) => zone.clone(),
            _ => "UTC".into(),
        };
        match self.or_usual(column) {
            Self::Integers => DataType::Int64,
            Self::Unsigned => DataType::UInt64,
            Self::Decimals(places) => DataType::Decimal128(DECIMAL_DIGITS, places as i8),
            Self::Floats => DataType::Float64,
            Self::Truths => DataType::Boolean,
            Self::Times(_, TimeUnit::Days) => DataType::Date32,
            Self::Times(Kind::Duration, unit) => DataType::Duration(of(unit)),
            Self::Times(kind, unit) => {
                DataType::Timestamp(of(unit), (kind == Kind::Instant).then(zone))
            }
            Self::Nothing | Self::Texts => DataType::LargeUtf8,
        }
    }
}
