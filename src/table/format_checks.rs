//! How the cells of each column have been spelled so far, and where that does not add up.

use super::cell_reader::CellReader;
use super::locale::{only, proven};
use crate::Error;
use crate::base::message::{Message, line, message, quote};
use crate::value::{Forms, Question, Side};

/// The first cell of a batch to be spelled in some way.
#[derive(Clone)]
pub(crate) struct FormatExample {
    pub(crate) column: usize,
    pub(crate) forms: Forms,
    /// Counted from the batch's first line, until the checks take it.
    pub(crate) line: u64,
    pub(crate) text: String,
}

impl FormatExample {
    /// With just what it shows of the decimal mark and of the order of day and month.
    pub(crate) fn only_conventions(self) -> Self {
        Self {
            forms: self.forms & (Forms::PROVING | Forms::TAKEN_AS | Forms::TWO_READINGS),
            ..self
        }
    }

    /// How it was read, if it has two readings that no option decides between.
    pub(crate) fn guess(&self) -> Option<Forms> {
        self.forms
            .intersects(Forms::TAKEN_AS)
            .then(|| self.forms & (Forms::TAKEN_AS | Forms::THOUSANDS))
    }

    pub(crate) fn shown(&self) -> Message {
        message![quote(&self.text), " on ", line(self.line)]
    }
}

#[derive(Default)]
pub(crate) struct FormatChecks {
    /// By column: all of its forms, and the first cell with each.
    columns: Vec<(Forms, Vec<FormatExample>)>,
    all: Forms,
    /// Of the cells that count, each column's first to have two readings and be read in some way.
    guesses: Vec<FormatExample>,
}

impl FormatChecks {
    /// Fails if a cell contradicts the way that an ambiguous one was read.
    pub(crate) fn admit(
        &mut self,
        mut example: FormatExample,
        first_line: u64,
        reader: &CellReader,
    ) -> Result<(), Error> {
        let column = example.column;
        if reader.schema.locale.as_ref().is_some_and(|it| it.is_of_several_files()) {
            // Each file has its own conventions, and was checked by itself.
            example.forms.remove(Forms::PROVING | Forms::TAKEN_AS);
        }
        if self.columns.len() <= column {
            self.columns.resize_with(column + 1, Default::default);
        }
        let (forms, examples) = &mut self.columns[column];
        if forms.contains(example.forms) {
            return Ok(());
        }
        *forms |= example.forms;
        self.all |= example.forms;
        example.line += first_line;
        examples.push(example);
        for question in Question::BOTH {
            for side in Side::BOTH {
                let clash =
                    [Forms::taken_as(question, side), Forms::proving(question, side.other())];
                if let Some([taken, contrary]) = self.pair(column, clash) {
                    let message = message![
                        reader.column_named(column),
                        ": ",
                        taken.shown(),
                        " was read as by ",
                        question.option(side),
                        ", which ",
                        contrary.shown(),
                        " contradicts: ",
                        question.remedy()
                    ];
                    let last = if taken.line > contrary.line { taken } else { contrary };
                    return Err(Error::data(last.line, message.about(&last.text)));
                }
            }
        }
        Ok(())
    }

    fn pair(&self, column: usize, forms: [Forms; 2]) -> Option<[&FormatExample; 2]> {
        Some([self.first_with(column, forms[0])?, self.first_with(column, forms[1])?])
    }

    /// The column's first cell to be spelled so, whether its row counts or not.
    pub(crate) fn first_with(&self, column: usize, forms: Forms) -> Option<&FormatExample> {
        self.columns.get(column)?.1.iter().find(|example| example.forms.contains(forms))
    }

    /// Takes a cell that counts, if it is a [guess](FormatExample::guess).
    pub(crate) fn add_guess(&mut self, example: &FormatExample, first_line: u64) {
        let is_alike = |known: &FormatExample| {
            (known.column, known.guess()) == (example.column, example.guess())
        };
        if example.guess().is_some() && !self.guesses.iter().any(is_alike) {
            self.guesses.push(FormatExample { line: first_line + example.line, ..example.clone() });
        }
    }

    pub(crate) fn guesses(&self) -> &[FormatExample] {
        &self.guesses
    }

    /// Whether any column has a cell that can be read only on this side.
    pub(crate) fn shows(&self, question: Question, side: Side, reader: &CellReader) -> bool {
        let is_comma = (question, side) == (Question::Decimal, Side::COMMA);
        self.all.contains(Forms::proving(question, side))
            || is_comma && reader.locale().is_some_and(|sample| sample.shows_decimal_comma())
    }

    /// The sheet's own decimal mark: a point, unless it is told or shown to be a comma.
    pub(crate) fn decimal_mark(&self, reader: &CellReader) -> u8 {
        let Some(locale) = reader.locale() else {
            return b'.';
        };

        let is_comma = match (reader.chosen(Question::Decimal), proven(self.all, Question::Decimal))
        {
            (Some(side), _) => side == Side::COMMA,
            (None, [None, None]) => {
                locale.shows_decimal_comma() || self.all.contains(Forms::LOOSE_COMMA)
            }
            (None, sides) => only(sides) == Some(Side::COMMA),
        };
        if is_comma { b',' } else { b'.' }
    }
}
