//! Building an array from a column's values.

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, BooleanArray, Date32Array, Decimal128Array, Int64Array, LargeStringArray,
    make_array,
};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use arrow_schema::ArrowError;

use super::column_type::{ColumnType, DECIMAL_DIGITS};
use crate::base::text::excerpt;
use crate::table::{CellReader, Column, Role};
use crate::value::{
    Kind, Number, PRESENT, RationalVector, Scalar, Style, TimeUnit, Value, ValueType, Values,
    plain_places,
};
use crate::write::profile::loses_digits;

pub(super) struct Draft<'r> {
    column: &'r Column,
    reader: &'r CellReader,
    /// Whether text stays text, whatever it looks like.
    has_strings: bool,
    column_type: ColumnType,
    /// Whether that is [declared](ColumnType::declared), and so cannot be widened.
    is_declared: bool,
    /// The type that would hold all values so far. Unless it is `column_type`, the draft is of no use.
    pub(super) needed: ColumnType,
    /// The first value that a declared type cannot hold.
    misfit: Option<String>,
    /// The values' bits, or where each text ends.
    words: Vec<i64>,
    /// The high halves of decimals.
    high_words: Vec<i64>,
    text: Vec<u8>,
    nulls: NullBufferBuilder,
}

/// The array of all of a column's values.
pub(super) fn array_of(
    column: &Column,
    reader: &CellReader,
    values: &Values,
) -> Result<ArrayRef, ArrowError> {
    let mut column_type = ColumnType::declared(column).unwrap_or(ColumnType::Nothing);
    loop {
        let mut draft = Draft::new(column, reader, column_type, values.len());
        draft.extend(values, |_| 1);
        if draft.needed == column_type {
            return draft.finish();
        }
        column_type = draft.needed;
    }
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
            is_declared: ColumnType::declared(column).is_some(),
            needed: column_type,
            misfit: None,
            words: Vec::with_capacity(room),
            high_words: Vec::new(),
            text: Vec::new(),
            nulls: NullBufferBuilder::new(room),
        }
    }

    /// Adds each value as many times as `count` says for its place. [`Self::push`] is the plain twin.
    pub(super) fn extend(&mut self, values: &Values, count: impl Fn(usize) -> usize) {
        let numbers = values.vector().filter(|_| self.column.role() != Role::Input);
        let Some(vector) = numbers.filter(|vector| self.takes_at_once(vector)) else {
            return (0..values.len()).for_each(|at| self.push(&values.get(at), count(at)));
        };
        let (before, are_floats) = (self.words.len(), self.needed == ColumnType::Floats);
        for at in 0..vector.len() {
            let (top, bottom) = vector.terms(at);
            let word = if are_floats { (top as f64 / bottom as f64).to_bits() as i64 } else { top };
            let word = if vector.state(at) == PRESENT { word } else { 0 };
            self.words.extend(std::iter::repeat_n(word, count(at)));
        }
        if vector.states.is_empty() {
            return self.nulls.append_n_non_nulls(self.words.len() - before);
        }
        for (at, &state) in vector.states.iter().enumerate() {
            (0..count(at)).for_each(|_| self.nulls.append(state == PRESENT));
        }
    }

    fn takes_at_once(&self, vector: &RationalVector) -> bool {
        // Floats hold such terms exactly, and so their quotient is the nearest float.
        let is_small = |denominator: i64| denominator.max(vector.bound) < 1 << 53;
        match (self.needed, vector.kind) {
            (ColumnType::Integers, Kind::Number) | (ColumnType::Truths, Kind::Truth) => {
                vector.common_denominator() == Some(1)
            }
            (ColumnType::Floats, Kind::Number) => vector.common_denominator().is_some_and(is_small),
            _ => false,
        }
    }

    /// Adds a value `count` times.
    pub(super) fn push(&mut self, value: &Value<'_>, count: usize) {
        let is_null = match value {
            Value::Cell(..) if self.has_strings => false,
            Value::Cell(Some(column), _)
                if self.is_declared && self.reader.has_strings(*column) =>
            {
                false
            }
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
        } else if self.is_declared {
            let bits = self.declared_bits(value).unwrap_or_else(|| {
                self.misfit.get_or_insert_with(|| value.shown(Style::PLAIN));
                0
            });
            if let ColumnType::Decimals(_) = self.column_type {
                self.high_words.resize(self.words.len(), 0);
                self.high_words.extend(std::iter::repeat_n((bits >> 64) as i64, count));
            }
            self.words.extend(std::iter::repeat_n(bits as i64, count));
        } else if self.needed != ColumnType::Texts {
            let word = self.word(value);
            self.needed = if word.is_some() { self.needed } else { ColumnType::Texts };
            self.words.extend(std::iter::repeat_n(word.unwrap_or(0), count));
        }
    }

    /// The value's bits, if the declared type holds it.
    fn declared_bits(&self, value: &Value<'_>) -> Option<i128> {
        let read;
        let Scalar { kind, amount } = match value {
            Value::Scalar(scalar) | Value::Typed(_, Some(scalar)) => scalar,
            Value::Cell(_, text)
                if self.column_type == ColumnType::Floats && text.ends_with("inf") =>
            {
                return Some(text.parse::<f64>().ok()?.to_bits().into());
            }
            Value::Cell(column, text) => {
                read = self.reader.read(*column, text).ok()?.ok()?;
                &read
            }
            _ => return None,
        };
        let steps = |places: u32| {
            let steps = amount.times(&Number::shifted(1, places as i32)?).ok()?;
            steps
                .to_i64()
                .map(i128::from)
                .or_else(|| steps.as_fraction().trim_end_matches("/1").parse().ok())
        };
        match (self.column_type, kind) {
            (ColumnType::Integers, Kind::Number) | (ColumnType::Truths, Kind::Truth) => {
                amount.to_i64().map(i128::from)
            }
            (ColumnType::Unsigned, Kind::Number) => {
                steps(0).filter(|&it| u64::try_from(it).is_ok())
            }
            (ColumnType::Decimals(places), Kind::Number) => {
                steps(places).filter(|it| it.unsigned_abs() < 10u128.pow(DECIMAL_DIGITS.into()))
            }
            (ColumnType::Floats, Kind::Number) => {
                Some(amount.to_f64()).filter(|it| it.is_finite()).map(|it| it.to_bits().into())
            }
            (ColumnType::Times(own, unit), _) => {
                own.with(*kind).and(unit.count(amount)).map(i128::from)
            }
            _ => None,
        }
    }

    /// The value's bits, unless only text holds it. The type that is needed is widened for it.
    fn word(&mut self, value: &Value<'_>) -> Option<i64> {
        let read;
        let is_input = self.column.role() == Role::Input;
        let mut is_float = !is_input;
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
                let is_a_cell = is_input
                    || matches!(value, Value::Cell(..) | Value::Typed(..))
                    || self.column.value_type == ValueType::Cell
                        && scalar.amount.exact_places() == Some(0);
                (!is_a_cell || is_whole()).then_some(float.to_bits() as i64)
            }
            _ => None,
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
        let (nulls, data_type) = (self.nulls.finish(), self.column_type.data_type(self.column));
        if let Some(value) = self.misfit {
            let needs_text = matches!(self.column_type, ColumnType::Times(..) | ColumnType::Floats);
            return Err(ArrowError::CastError(format!(
                "column {} has the type {data_type}, which cannot hold {value}: {}",
                excerpt(self.column.name()),
                if needs_text { "put it in text()" } else { "to get a float, divide it by 1" }
            )));
        }
        Ok(match self.column_type.or_usual(self.column) {
            ColumnType::Truths => {
                Arc::new(BooleanArray::new(self.words.iter().map(|&it| it != 0).collect(), nulls))
            }
            ColumnType::Times(_, TimeUnit::Days) => {
                Arc::new(Date32Array::new(self.words.iter().map(|&it| it as i32).collect(), nulls))
            }
            ColumnType::Decimals(_) => {
                self.high_words.resize(self.words.len(), 0);
                let whole =
                    |(&high, &low): (&i64, &i64)| i128::from(high) << 64 | i128::from(low as u64);
                let steps = self.high_words.iter().zip(&self.words).map(whole).collect();
                Arc::new(Decimal128Array::new(steps, nulls).with_data_type(data_type))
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
                make_array(words.into_builder().data_type(data_type).build()?)
            }
        })
    }
}
