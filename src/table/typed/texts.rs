//! Cells that are held as text.

use crate::value::{Number, Scalar, Value};

#[derive(Clone, Default)]
pub(crate) struct Texts {
    text: String,
    ends: Vec<usize>,
    /// By cell, as far as any is: whether it is a number, true, false or null, as JSON spells them.
    are_literals: Vec<bool>,
    /// Whether they come from a sheet, which does not say that its text is meant as text.
    pub(super) is_of_a_sheet: bool,
    pub(super) has_infinity: bool,
}

impl Texts {
    pub(crate) fn of_a_sheet() -> Self {
        Self { is_of_a_sheet: true, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub(crate) fn push_literal(&mut self, literal: &str) {
        self.are_literals.resize(self.len(), false);
        self.are_literals.push(true);
        self.has_infinity |= matches!(literal, "inf" | "-inf");
        self.push(literal);
    }

    #[inline]
    pub(super) fn text(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }

    /// A number that is too long stays text, and is refused as such if it is read.
    #[inline]
    pub(super) fn cell(&self, row: usize, column: usize) -> Value<'_> {
        let text = self.text(row);
        let literal = || match text {
            "" | "null" => Some(None),
            "true" | "false" => Some(Some(Scalar::truth(text == "true"))),
            number => Number::of_literal(number).map(Scalar::number).map(Some),
        };
        match (self.are_literals.get(row) == Some(&true)).then(literal).flatten() {
            Some(scalar) => Value::Typed(column, scalar),
            None => Value::Cell(Some(column), text.into()),
        }
    }
}
