//! How the cells of each column have been spelled so far, and where that does not add up.

use super::cell_reader::CellReader;
use super::locale::{only, proven};
use crate::Error;
use crate::base::message::{Message, line, message, quote};
use crate::base::note::Note;
use crate::value::{Forms, Question, Side};

/// The first cell of a batch to be spelled in some way.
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
        Self { forms: self.forms & (Forms::PROVING | Forms::TAKEN_AS), ..self }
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
        let first_with = |forms| self.columns[column].1.iter().find(|it| it.forms.contains(forms));
        Some([first_with(forms[0])?, first_with(forms[1])?])
    }

    pub(crate) fn warnings(&self, reader: &CellReader) -> Vec<Note> {
        let mixtures = [
            (
                [Forms::PERCENT, Forms::BARE_NUMBER],
                "percentages and bare numbers",
                "85% is read as 85",
            ),
            (
                [Forms::OUT_OF, Forms::BARE_NUMBER],
                "marks out of a maximum and bare numbers",
                "the maximum is left aside",
            ),
            (
                [Forms::OUT_OF, Forms::PERCENT],
                "marks out of a maximum and percentages",
                "the maximum is left aside",
            ),
            (
                [Forms::NAMED_ZONE, Forms::WITH_OFFSET],
                "named time zones and offsets",
                "a named zone is read as UTC",
            ),
            (
                [Forms::WITH_OFFSET, Forms::WITHOUT_OFFSET],
                "dates with and without an offset",
                "those without are read as UTC",
            ),
            (
                Side::BOTH.map(|side| Forms::proving(Question::Decimal, side)),
                "decimal points and decimal commas",
                "each is read as it stands",
            ),
            (
                Side::BOTH.map(|side| Forms::proving(Question::DateOrder, side)),
                "dates with the day first and with the month first",
                "each is read as it stands",
            ),
        ];
        let mut warnings = Vec::new();
        for column in 0..self.columns.len() {
            for (forms, what, outcome) in mixtures {
                if let Some(pair) = self.pair(column, forms) {
                    let (name, [a, b]) =
                        (reader.column_named(column), pair.map(FormatExample::shown));
                    warnings.push(Note::warning(message![
                        name, " mixes ", what, " (", a, ", ", b, "): ", outcome
                    ]));
                }
            }
            warnings.extend(self.doubt(column, reader));
        }
        warnings
    }

    /// Warns of an ambiguous cell that its own column does not settle, and another speaks against.
    fn doubt(&self, column: usize, reader: &CellReader) -> Option<Note> {
        let (forms, examples) = &self.columns[column];
        let choices = Question::BOTH.map(|question| Side::BOTH.map(|side| (question, side)));
        choices.into_iter().flatten().find_map(|(question, side)| {
            let taken =
                examples.iter().find(|it| it.forms.contains(Forms::taken_as(question, side)))?;
            let contrary = Forms::proving(question, side.other());
            let shows_comma = || reader.locale().is_some_and(|it| it.shows_decimal_comma());
            let is_point = (question, side) == (Question::Decimal, Side::POINT);
            let is_opposed = || self.all.contains(contrary) || (is_point && shows_comma());
            (!forms.contains(Forms::proving(question, side)) && is_opposed()).then(|| {
                Note::warning(message![
                    reader.column_named(column),
                    ": ",
                    taken.shown(),
                    " is read as by ",
                    question.option(side),
                    ", though another column suggests otherwise: ",
                    question.remedy(),
                ])
            })
        })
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
