//! Building an array from a column's values.

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, BooleanArray, Date32Array, Int64Array, LargeStringArray, make_array,
};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use arrow_schema::ArrowError;

use super::column_type::{ColumnType, Unit};
use crate::table::{CellReader, Column, Role};
use crate::value::{Kind, Number, RationalVector, Scalar, Style, Value, Values, plain_places};
use crate::write::profile::loses_digits;

pub(super) struct Draft<'r> {
    column: &'r Column,
    reader: &'r CellReader,
    /// Whether text stays text, whatever it looks like.
    has_strings: bool,
    column_type: ColumnType,
    /// The type that would hold all values so far. Unless it is `column_type`, the draft is of no use.
    pub(super) needed: ColumnType,
    /// The values' bits, or where each text ends.
    words: Vec<i64>,
    text: Vec<u8>,
    nulls: NullBufferBuilder,
}

impl<'r> Draft<'r> {
    pub(super) fn new(
        column: &'r Column,
        reader: &'r CellReader,
        column_type: ColumnType,
        room: usize,
    ) -> Self {
        Self {
            column,
            reader,
            has_strings: column.source.is_some_and(|at| reader.has_strings(at)),
            column_type,
            needed: column_type,
            words: Vec::with_capacity(room),
            text: Vec::new(),
            nulls: NullBufferBuilder::new(room),
        }
    }

    /// Adds each value as many times as `count` says for its place. [`Self::push`] is the plain twin.
    pub(super) fn extend(&mut self, values: &Values, count: impl Fn(usize) -> usize) {
        // Floats hold such terms exactly, and so their quotient is the nearest float.
        let is_exact = |vector: &&RationalVector| {
            let is_small = |denominator: i64| denominator.max(vector.bound) < 1 << 53;
            vector.kind == Kind::Number
                && vector.states.is_empty()
                && vector.common_denominator().is_some_and(is_small)
        };
        let word: fn((i64, i64)) -> i64 = match self.needed {
            ColumnType::Floats if self.column.role() != Role::Input => {
                |(top, bottom)| (top as f64 / bottom as f64).to_bits() as i64
            }
            _ => |(top, _)| top,
        };
        let fits = |vector: &&RationalVector| match self.needed {
            ColumnType::Integers => {
                self.column.role() == Role::Rank && vector.common_denominator() == Some(1)
            }
            needed => needed == ColumnType::Floats && self.column.role() != Role::Input,
        };
        let Some(vector) = values.vector().filter(is_exact).filter(fits) else {
            return (0..values.len()).for_each(|at| self.push(&values.get(at), count(at)));
        };
        let before = self.words.len();
        for at in 0..vector.len() {
            self.words.extend(std::iter::repeat_n(word(vector.terms(at)), count(at)));
        }
        self.nulls.append_n_non_nulls(self.words.len() - before);
    }

    /// Adds a value `count` times.
    pub(super) fn push(&mut self, value: &Value<'_>, count: usize) {
        let is_null = match value {
            Value::Cell(..) if self.has_strings => false,
            Value::Text(_) => false,
            other => other.is_empty(),
        };
        if is_null {
            self.nulls.append_n_nulls(count);
            return self.words.extend(std::iter::repeat_n(self.text.len() as i64, count));
        }
        self.nulls.append_n_non_nulls(count);
        if self.column_type == ColumnType::Texts {
            for _ in 0..count {
                value.push(&mut self.text, Style { places: self.column.places, ..Style::PLAIN });
                self.words.push(self.text.len() as i64);
            }
        } else if self.needed != ColumnType::Texts {
            let word = self.word(value);
            self.needed = if word.is_some() { self.needed } else { ColumnType::Texts };
            self.words.extend(std::iter::repeat_n(word.unwrap_or(0), count));
        }
    }

    /// The value's bits, unless only text holds it.
    fn word(&mut self, value: &Value<'_>) -> Option<i64> {
        let read;
        let mut is_float = self.column.role() == Role::Derived || self.column.may_have_fractions;
        let is_input = self.column.role() == Role::Input;
        let scalar = match value {
            Value::Scalar(scalar) | Value::Typed(_, Some(scalar)) => scalar,
            Value::Cell(at, text) if !self.has_strings => {
                read = self.read(*at, text.trim())?;
                is_float |= plain_places(text.trim().as_bytes()).is_some_and(|places| places > 0);
                &read
            }
            _ => return None,
        };
        self.needed = self.needed.with(ColumnType::of(scalar, is_float));
        match self.needed {
            ColumnType::Integers | ColumnType::Truths => scalar.amount.to_i64(),
            ColumnType::Times(_, unit) => unit.count(&scalar.amount),
            ColumnType::Floats => {
                let float = scalar.amount.to_f64();
                // A cell of the input loses no digit.
                let is_whole = || Number::shortest_decimal(float).as_ref() == Some(&scalar.amount);
                (!is_input || is_whole()).then_some(float.to_bits() as i64)
            }
            ColumnType::Nothing | ColumnType::Texts => None,
        }
    }

    /// A sheet's cell is what the rules read it as, or else a plain number. An id such as `007` is text.
    fn read(&self, column: Option<usize>, text: &str) -> Option<Scalar> {
        let is_plain = || text.bytes().all(|it| it.is_ascii_digit() || b"-.,".contains(&it));
        let scalar = (!loses_digits(text) && (self.column.is_read || is_plain()))
            .then(|| self.reader.as_typed(column, text))??;
        (self.column.is_read || scalar.kind == Kind::Number).then_some(scalar)
    }

    pub(super) fn finish(mut self) -> Result<ArrayRef, ArrowError> {
        let (nulls, column_type) = (self.nulls.finish(), self.column_type.or_usual(self.column));
        Ok(match column_type {
            ColumnType::Truths => {
                Arc::new(BooleanArray::new(self.words.iter().map(|&it| it != 0).collect(), nulls))
            }
            ColumnType::Times(_, Unit::Days) => {
                Arc::new(Date32Array::new(self.words.iter().map(|&it| it as i32).collect(), nulls))
            }
            ColumnType::Texts => {
                self.words.insert(0, 0);
                Arc::new(LargeStringArray::try_new(
                    OffsetBuffer::new(self.words.into()),
                    self.text.into(),
                    nulls,
                )?)
            }
            _ => {
                let words = Int64Array::new(self.words.into(), nulls).into_data();
                make_array(words.into_builder().data_type(column_type.data_type()).build()?)
            }
        })
    }
}
