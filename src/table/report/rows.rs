//! The rows and cells of standings, as a caller sees them.

use super::column::Column;
use super::page::Page;
use crate::table::cell_reader::CellReader;
use crate::value::Value as Found;
use crate::value::{Kind, Number, Scalar, Style};

/// What a cell holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing: the cell is empty.
    Missing,
    /// Only its text.
    Text,
    /// A number.
    Number(Number),
    /// A duration, in seconds.
    Duration(Number),
    /// A date, in seconds from the start of 1970. One that has an offset is in UTC.
    Date(Number),
    /// True or false.
    Bool(bool),
}

impl From<Scalar> for Value {
    fn from(Scalar { kind, amount }: Scalar) -> Self {
        match kind {
            Kind::Number => Self::Number(amount),
            Kind::Duration => Self::Duration(amount),
            Kind::Date | Kind::Instant => Self::Date(amount),
            Kind::Truth => Self::Bool(!amount.is_zero()),
        }
    }
}

/// A cell of the standings.
#[derive(Clone, Debug)]
pub struct Cell {
    text: String,
    /// What the text reads as. No word has the worth that `--value` gives it.
    pub(crate) scalar: Option<Scalar>,
    is_discarded: bool,
}

impl Cell {
    /// A calculated number gets the `decimal_mark`.
    pub(crate) fn new(
        value: Found<'_>,
        is_discarded: bool,
        column: &Column,
        reader: &CellReader,
        decimal_mark: u8,
    ) -> Self {
        let decimal_mark = if matches!(value, Found::Scalar(_)) { decimal_mark } else { b'.' };
        let plain = || value.shown(Style { places: column.places, decimal_mark });
        let text = reader.shown_in_zone(&value).unwrap_or_else(plain);
        let scalar = match value {
            Found::Scalar(scalar) => Some(scalar),
            Found::Typed(_, cell) => cell,
            Found::Cell(column, text) => reader.as_typed(column, &text),
            Found::Text(_) | Found::Missing(_) => None,
        };
        Self { text, scalar, is_discarded }
    }

    /// An input cell as it was typed, or a derived value as it prints, with a decimal point.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What the cell reads as, by the sheet's own conventions. A word is text, whatever its worth.
    pub fn value(&self) -> Value {
        match &self.scalar {
            Some(scalar) => scalar.clone().into(),
            None if self.text.trim().is_empty() => Value::Missing,
            None => Value::Text,
        }
    }

    /// Whether it comes from an `across(NAME, CONDITION)` whose condition is true. Some formats
    /// show such a value in parentheses, which are no part of [`Self::text`].
    pub fn is_discarded(&self) -> bool {
        self.is_discarded
    }
}

/// A row of the standings.
#[derive(Clone, Debug)]
pub struct Row {
    rank: Option<Number>,
    is_tied: bool,
    group: usize,
    cells: Vec<Cell>,
}

impl Row {
    pub(crate) fn new(
        page: &mut dyn Page<'_>,
        row: usize,
        columns: &[Column],
        reader: &CellReader,
    ) -> Self {
        let cell = |(at, column): (usize, &Column)| {
            Cell::new(page.value(at, row), page.is_discarded(at, row), column, reader, b'.')
        };
        let cells = columns.iter().enumerate().map(cell).collect();
        Self { rank: page.rank(row), is_tied: page.is_tied(row), group: page.group(row), cells }
    }

    /// Its rank in its group, if it has one. With average ranks, it may end in a half.
    pub fn rank(&self) -> Option<&Number> {
        self.rank.as_ref()
    }

    /// Whether another ranked row of its group is equal to it in every key.
    pub fn is_tied(&self) -> bool {
        self.is_tied
    }

    /// The number of its group, from 0, in order of first appearance.
    pub fn group(&self) -> usize {
        self.group
    }

    /// One for each column.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}
