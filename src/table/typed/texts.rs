//! Cells that are held as text.

use std::ops::Range;

use crate::value::{Number, Scalar, TextVector, Value, plain_places};

#[derive(Clone, Default)]
pub(crate) struct Texts {
    text: String,
    ends: Vec<usize>,
    /// By cell, as far as any is: whether it is a number, true, false or null, as JSON spells them.
    are_literals: Vec<bool>,
    /// Whether they come from a sheet, which does not say that its text is meant as text.
    pub(super) is_of_a_sheet: bool,
    pub(super) has_infinity: bool,
    /// Whether some cell that is no literal starts as a number may.
    pub(super) has_numerals: bool,
    /// Whether some literal prints otherwise than it is written, as `1.50` and `null` do.
    has_odd_literals: bool,
}

impl Texts {
    pub(crate) fn of_a_sheet() -> Self {
        Self { is_of_a_sheet: true, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn has_literals(&self) -> bool {
        !self.are_literals.is_empty()
    }

    #[inline]
    pub(crate) fn push(&mut self, cell: &str) {
        self.has_numerals |= matches!(cell.as_bytes(), [b'0'..=b'9' | b'.' | b',', ..]);
        self.push_text(cell);
    }

    #[inline]
    fn push_text(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    #[inline]
    pub(crate) fn push_literal(&mut self, literal: &str) {
        if self.are_literals.len() < self.len() {
            self.are_literals.resize(self.len(), false);
        }
        self.are_literals.push(true);
        self.has_infinity |= matches!(literal, "inf" | "-inf");
        self.has_odd_literals =
            self.has_odd_literals || !literal.bytes().all(|byte| byte.is_ascii_digit());
        self.push_text(literal);
    }

    /// The cells as they are written.
    pub(in crate::table) fn written(&self, rows: Range<usize>) -> TextVector<'_> {
        let mut start = rows.start.checked_sub(1).map_or(0, |before| self.ends[before]);
        let spans = self.ends[rows].iter().map(|&end| [std::mem::replace(&mut start, end), end]);
        TextVector { bytes: self.text.as_bytes().into(), spans: spans.collect() }
    }

    /// The cells as they print, if that is always a start of what is written.
    pub(super) fn texts(&self, rows: Range<usize>) -> Option<TextVector<'_>> {
        let mut texts = self.written(rows.clone());
        let are_literals =
            self.are_literals.iter().skip(rows.start).filter(|_| self.has_odd_literals);
        for ([start, end], _) in texts.spans.iter_mut().zip(are_literals).filter(|it| *it.1) {
            *end = *start + printed_literal(&self.text[*start..*end])?.len();
        }
        Some(texts)
    }

    /// The same for one cell.
    #[inline]
    pub(super) fn stored_text(&self, row: usize) -> Option<&str> {
        let is_odd = self.has_odd_literals && self.are_literals.get(row) == Some(&true);
        if is_odd { printed_literal(self.text(row)) } else { Some(self.text(row)) }
    }

    #[inline]
    fn text(&self, row: usize) -> &str {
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

/// How a literal prints, if that is a start of what is written.
#[inline]
fn printed_literal(literal: &str) -> Option<&str> {
    let printed = match literal {
        "" | "null" => "",
        truth @ ("true" | "false") => truth,
        number if plain_places(number.as_bytes())? == 0 => number,
        number => number.trim_end_matches('0').trim_end_matches('.'),
    };
    (printed != "-0").then_some(printed)
}
