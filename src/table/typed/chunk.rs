//! A stretch of one typed column.

use std::borrow::Cow;
use std::ops::Range;

#[cfg(feature = "arrow")]
use super::arrow::ArrowChunk;
use super::texts::Texts;
use crate::value::{
    Absence, Kind, Number, RationalVector, TextVector, Value, ValueType, checked_lcm,
};

#[cfg_attr(
    feature = "arrow",
    expect(
        clippy::large_enum_variant,
        reason = "a column has few, and every cell is read through one"
    )
)]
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
    pub(in crate::table) fn cell(&self, row: usize, column: usize) -> Value<'_> {
        match self {
            Self::Empty(_) => Value::Typed(column, None),
            Self::Texts(texts) => texts.cell(row, column),
            Self::Scalars(vector) => Value::Typed(column, vector.reading(row).and_then(Result::ok)),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.cell(row, column),
        }
    }

    /// The texts of those rows, if they lie side by side.
    pub(in crate::table) fn texts(&self, rows: Range<usize>) -> Option<TextVector<'_>> {
        match self {
            Self::Empty(_) => Some(TextVector::repeated("", rows.len())),
            Self::Texts(texts) => texts.texts(rows),
            Self::Scalars(_) => None,
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.texts(rows),
        }
    }

    /// What `value` makes of each text of those rows, if that is quicker than [`Self::texts`].
    #[inline(always)]
    #[cfg_attr(not(feature = "arrow"), allow(unused_variables))]
    pub(in crate::table) fn by_span<T: Copy>(
        &self,
        rows: Range<usize>,
        value: impl Fn(&[u8], usize, usize) -> T,
    ) -> Option<Vec<T>> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.by_span(rows, value),
            _ => None,
        }
    }

    /// The texts of those rows one after another, if they are held so.
    #[cfg_attr(not(feature = "arrow"), allow(unused_variables))]
    pub(in crate::table) fn run_together(&self, rows: Range<usize>) -> Option<&[u8]> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.run_together(rows),
            _ => None,
        }
    }

    /// What a cell prints as a part of some bytes, if that is kept as text.
    #[inline]
    pub(in crate::table) fn text_span(&self, row: usize) -> Option<(&[u8], [usize; 2])> {
        match self {
            Self::Empty(_) => Some((&[], [0; 2])),
            Self::Texts(texts) => texts.text_span(row),
            Self::Scalars(_) => None,
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.text_span(row),
        }
    }

    /// Prefetches what [`Self::text_span`] reads.
    #[inline]
    pub(in crate::table) fn prefetch(&self, row: usize) {
        match self {
            Self::Texts(texts) => texts.prefetch(row),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.prefetch(row),
            _ => {}
        }
    }

    pub(in crate::table) fn holds_text(&self) -> bool {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.holds_text(),
            other => matches!(other, Self::Texts(_)),
        }
    }

    /// Whether some of its text is known to be meant as text, whatever it looks like.
    pub(crate) fn has_strings(&self) -> bool {
        self.holds_text() && !matches!(self, Self::Texts(texts) if texts.is_of_a_sheet)
    }

    pub(in crate::table) fn has_nulls(&self) -> bool {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.nulls.is_some(),
            other => matches!(other, Self::Empty(_)),
        }
    }

    /// Whether some of its text is a value, as JSON spells one.
    pub(in crate::table) fn has_literals(&self) -> bool {
        matches!(self, Self::Texts(texts) if texts.has_literals())
    }

    /// Whether some other text of it may be digits and a decimal mark.
    pub(in crate::table) fn may_spell_numbers(&self) -> bool {
        if let Self::Texts(texts) = self { texts.has_numerals } else { self.holds_text() }
    }

    /// All those rows at once, where that is faster than [`Self::cell`], which is the plain twin.
    pub(in crate::table) fn vector(&self, rows: Range<usize>) -> Option<RationalVector> {
        match self {
            Self::Scalars(vector) if rows.len() == self.len() => Some(vector.clone()),
            Self::Scalars(vector) if !vector.has_oversized() => Some(vector.stretch(rows)),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.vector(rows),
            _ => None,
        }
    }

    /// The same for rows of any chunks. `None` is an empty cell.
    #[cfg_attr(not(feature = "arrow"), allow(unused_variables))]
    pub(in crate::table) fn vector_of(cells: &[Option<(&Self, usize)>]) -> Option<RationalVector> {
        #[cfg(feature = "arrow")]
        if let (Self::Arrow(first), _) = cells.iter().flatten().next()? {
            return first.vector_like(cells.iter().map(|cell| match cell {
                Some((Self::Arrow(chunk), row)) => Some(Some((chunk, *row))),
                other => other.is_none().then_some(None),
            }));
        }
        None
    }

    /// Those rows, if it has 64-bit floats. NaN is an empty cell.
    #[cfg_attr(not(feature = "arrow"), allow(unused_variables))]
    pub(in crate::table) fn floats(&self, rows: Range<usize>) -> Option<Cow<'_, [f64]>> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.floats(rows),
            _ => None,
        }
    }

    pub(in crate::table) fn value_type(&self) -> ValueType {
        match self {
            Self::Empty(_) => ValueType::Nothing,
            Self::Texts(texts) if !texts.is_of_a_sheet && !texts.has_literals() => ValueType::Text,
            Self::Texts(_) | Self::Scalars(_) => ValueType::Unknown,
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.value_type(),
        }
    }

    pub(in crate::table) fn has_dates(&self) -> bool {
        match self {
            Self::Scalars(vector) => vector.kind.is_date(),
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.has_dates(),
            _ => false,
        }
    }

    /// The time zone of its type.
    pub(in crate::table) fn zone(&self) -> Option<&str> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.zone.as_deref(),
            _ => None,
        }
    }

    pub(in crate::table) fn has_infinity(&self) -> bool {
        match self {
            Self::Texts(texts) => texts.has_infinity,
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.has_infinity(),
            _ => false,
        }
    }

    /// Its categories from the lowest, if they are ordered.
    pub(in crate::table) fn ordered_categories(&self) -> Option<Vec<String>> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.ordered_categories(),
            _ => None,
        }
    }

    /// The name of its type, if formulas cannot read that.
    pub(in crate::table) fn unreadable_type(&self) -> Option<String> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow(chunk) => chunk.unreadable_type(),
            _ => None,
        }
    }
}
