//! A stretch of one typed column.

use std::ops::Range;

#[cfg(feature = "arrow")]
use super::arrow::ArrowChunk;
use super::texts::Texts;
use crate::value::{Absence, Kind, Number, RationalVector, Value, checked_lcm};

pub(crate) enum Chunk {
    /// So many empty cells.
    Empty(usize),
    Texts(Texts),
    /// Values of one kind.
    Scalars(RationalVector),
    #[cfg(feature = "arrow")]
    Arrow(ArrowChunk),
}

impl Chunk {
    /// The values share a denominator if they can, as arithmetic is fastest so.
    pub(crate) fn scalars(kind: Kind, amounts: &[Option<Number>]) -> Self {
        let mut terms = amounts.iter().flatten().filter_map(Number::terms);
        let common = terms.try_fold(1, |common, (_, bottom)| checked_lcm(common, bottom));
        let vector = RationalVector::of_amounts(kind, amounts.len(), |row| {
            let amount = amounts[row].as_ref().ok_or(Absence::EMPTY.0)?;
            let shared = |((top, bottom), common): ((i64, i64), i64)| {
                Some(Number::ratio(top.checked_mul(common / bottom)?, common))
            };
            Ok(amount.terms().zip(common).and_then(shared).unwrap_or_else(|| amount.clone()))
        });
        Self::Scalars(vector.expect("the one numerator without a bound is oversized"))
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Empty(count) => *count,
            Self::Texts(texts) => texts.len(),
            Self::Scalars(vector) => vector.numerators.len(),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.array.len(),
        }
    }

    /// `column` is the number that the value is to carry.
    #[inline]
    pub(super) fn cell(&self, row: usize, column: usize) -> Value<'_> {
        match self {
            Self::Empty(_) => Value::Typed(column, None),
            Self::Texts(texts) => texts.cell(row, column),
            Self::Scalars(vector) => Value::Typed(column, vector.reading(row).and_then(Result::ok)),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.cell(row, column),
        }
    }

    /// The text of a cell that is held as text, and else nothing.
    #[inline]
    pub(super) fn text(&self, row: usize) -> &str {
        match self {
            Self::Texts(texts) => texts.text(row),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.text(row),
            _ => "",
        }
    }

    pub(super) fn holds_text(&self) -> bool {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.holds_text(),
            other => matches!(other, Self::Texts(_)),
        }
    }

    /// All those rows at once, where that is faster than [`Self::cell`], which is the plain twin.
    pub(super) fn vector(&self, rows: Range<usize>) -> Option<RationalVector> {
        match self {
            Self::Scalars(vector) if rows.len() == self.len() => Some(vector.clone()),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.vector(rows),
            _ => None,
        }
    }

    pub(super) fn has_dates(&self) -> bool {
        match self {
            Self::Scalars(vector) => vector.kind.is_date(),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.has_dates(),
            _ => false,
        }
    }

    /// The time zone of its type.
    pub(super) fn zone(&self) -> Option<&str> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.zone.as_deref(),
            _ => None,
        }
    }

    pub(super) fn has_infinity(&self) -> bool {
        match self {
            Self::Texts(texts) => texts.has_infinity,
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.has_infinity(),
            _ => false,
        }
    }

    /// Its categories from the lowest, if they are ordered.
    pub(super) fn ordered_categories(&self) -> Option<Vec<String>> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.ordered_categories(),
            _ => None,
        }
    }

    /// The name of its type, if formulas cannot read that.
    pub(super) fn unreadable_type(&self) -> Option<String> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.unreadable_type(),
            _ => None,
        }
    }
}
