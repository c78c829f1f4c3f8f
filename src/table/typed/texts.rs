//! Cells that are held as text.

use std::ops::Range;

use crate::base::vector::prefetch;
use crate::value::{Number, Scalar, TextVector, Value, plain_places};

/// For a literal that does not print as a start of what is written.
const RESPELLED: u8 = u8::MAX;

#[derive(Clone, Default)]
pub(crate) struct Texts {
    text: String,
    ends: Vec<usize>,
    /// By cell, as far as any is a literal, which is a number, true, false or null as JSON spells them: 0 if it is
    /// none, or else 1 more than the bytes at its end that it prints without, or [`RESPELLED`].
    literals: Vec<u8>,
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
        !self.literals.is_empty()
    }

    #[inline]
    pub(crate) fn push(&mut self, cell: &str) {
        self.has_numerals |= matches!(cell.as_bytes(), [b'0'..=b'9' | b'.' | b',', ..]);
        self.push_text(cell);
    }

    /// Appends some numerals.
    pub(crate) fn push_all(&mut self, numerals: &TextVector<'_>) {
        let mut bytes = Vec::with_capacity(8 * numerals.len());
        self.ends.extend((0..numerals.len()).map(|row| {
            numerals.push(row, &mut bytes);
            self.text.len() + bytes.len()
        }));
        self.text.push_str(&String::from_utf8_lossy(&bytes));
        self.has_numerals = true;
    }

    #[inline]
    fn push_text(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    #[inline]
    pub(crate) fn push_literal(&mut self, literal: &str) {
        self.push_printing(literal, printed_literal(literal));
    }

    /// The same for digits with a point among them or none, and perhaps a minus.
    #[inline]
    #[cfg(feature = "json")]
    pub(crate) fn push_plain_number(&mut self, number: &str) {
        let is_as_printed = !number.ends_with('0') && number.len() <= 64;
        self.push_printing(
            number,
            if is_as_printed { Some(number) } else { printed_literal(number) },
        );
    }

    #[inline]
    fn push_printing(&mut self, literal: &str, printed: Option<&str>) {
        if self.literals.len() < self.len() {
            self.literals.resize(self.len(), 0);
        }
        let printed = printed.map_or(RESPELLED, |it| (1 + literal.len() - it.len()) as u8);
        self.literals.push(printed);
        self.has_infinity |= printed == RESPELLED && matches!(literal, "inf" | "-inf");
        self.has_odd_literals |= printed != 1;
        self.push_text(literal);
    }

    /// The cells as they are written.
    pub(in crate::table) fn written(&self, rows: Range<usize>) -> TextVector<'_> {
        let mut start = self.start(rows.start);
        let spans = self.ends[rows].iter().map(|&end| [std::mem::replace(&mut start, end), end]);
        TextVector { bytes: self.text.as_bytes().into(), spans: spans.collect() }
    }

    /// The cells as they print, if that is always a start of what is written.
    pub(super) fn texts(&self, rows: Range<usize>) -> Option<TextVector<'_>> {
        let mut texts = self.written(rows.clone());
        let literals = self.literals.iter().skip(rows.start).filter(|_| self.has_odd_literals);
        for ([_, end], &literal) in texts.spans.iter_mut().zip(literals) {
            *end -= surplus(literal)?;
        }
        Some(texts)
    }

    /// The same for one cell, as a part of some bytes, which are not looked at.
    #[inline]
    pub(super) fn text_span(&self, row: usize) -> Option<(&[u8], [usize; 2])> {
        let literal =
            self.literals.get(row).filter(|_| self.has_odd_literals).copied().unwrap_or(0);
        Some((self.text.as_bytes(), [self.start(row), self.ends[row] - surplus(literal)?]))
    }

    /// Prefetches what [`Self::text_span`] reads.
    #[inline]
    pub(super) fn prefetch(&self, row: usize) {
        prefetch(self.ends.as_ptr().wrapping_add(row));
        if self.has_odd_literals {
            prefetch(self.literals.as_ptr().wrapping_add(row));
        }
    }

    #[inline]
    fn start(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    #[inline]
    fn text(&self, row: usize) -> &str {
        &self.text[self.start(row)..self.ends[row]]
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
        match self.literals.get(row).is_some_and(|&it| it != 0).then(literal).flatten() {
            Some(scalar) => Value::Typed(column, scalar),
            None => Value::Cell(Some(column), text.into()),
        }
    }
}

#[inline]
fn surplus(literal: u8) -> Option<usize> {
    (literal != RESPELLED).then_some(literal.saturating_sub(1).into())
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
