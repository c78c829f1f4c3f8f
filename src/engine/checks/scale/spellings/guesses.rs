//! A cell with two readings, such as `1.234`, where the sheet does not bear out the one that was taken.

use crate::Error;
use crate::base::message::{message, quote};
use crate::engine::checks::table::SCALE;
use crate::table::{CellReader, FormatChecks, FormatExample, Separator};
use crate::value::{Forms, Number, Question, Side};

/// A number that is over this many times smaller than 1234 is nearer in size to 1.234.
const FAR_SMALLER: i64 = 30;

pub(super) fn check(
    guess: &FormatExample,
    formats: &FormatChecks,
    reader: &CellReader,
) -> Result<(), Error> {
    let choices = Question::BOTH.map(|question| Side::BOTH.map(|side| (question, side)));
    let mut taken = choices.into_iter().flatten();
    let Some((question, side)) =
        taken.find(|&(question, side)| guess.forms.contains(Forms::taken_as(question, side)))
    else {
        return Ok(());
    };
    let own_proof = formats.first_with(guess.column, Forms::proving(question, side));
    let column = reader.column_named(guess.column);
    let check = &SCALE;
    if let Some(small) = far_smaller_than_thousands(guess, side, reader) {
        let rest = ", would then be far smaller: ";
        let (line, doubt) = match own_proof {
            Some(proof) => (
                proof.line,
                message![
                    " only because of ",
                    proof.shown(),
                    ", which is far smaller, and may be a slip: "
                ],
            ),
            None => (
                guess.line,
                message![", but every other number of the column, such as ", quote(small), rest],
            ),
        };
        return Err(check.refusal(
            line,
            message![
                column,
                ": ",
                guess.shown(),
                " would be read as thousands",
                doubt,
                question.remedy()
            ],
        ));
    }
    if own_proof.is_none() && formats.shows(question, side.other(), reader) {
        let [own, other] = [side, side.other()].map(|side| question.option(side));
        let doubt = message![
            " is usually read as by ",
            own,
            ", but another column is written as by ",
            other
        ];
        return Err(check.refusal(
            guess.line,
            message![column, ": ", quote(&guess.text), doubt, ": ", question.remedy()],
        ));
    }
    Ok(())
}

/// A workbook's text `1.234` is read as its stored numbers are, which text such as `7,5` speaks against.
pub(super) fn check_workbook_texts(
    formats: &FormatChecks,
    reader: &CellReader,
) -> Result<(), Error> {
    // Each of several files is checked by itself.
    let Some(sample) = reader.schema.locale.as_ref().filter(|sample| !sample.is_of_several_files())
    else {
        return Ok(());
    };
    let is_read = |column: usize| formats.first_with(column, Forms::TWO_READINGS).is_some();
    let mut columns = reader.schema.workbook.maybe_thousands.iter();
    let first =
        columns.find_map(|(&column, cells)| is_read(column).then_some((column, cells.first()?)));
    let has_comma =
        || formats.shows(Question::Decimal, Side::COMMA, reader) || sample.has_decimal_comma();
    let Some((column, cell)) = first.filter(|_| has_comma()) else { return Ok(()) };
    let doubt = " could have decimals or thousands, as other text has a decimal comma: ";
    let words = message![
        reader.column_named(column),
        ": the text ",
        quote(&cell.text),
        doubt,
        Question::Decimal.remedy()
    ];
    Err(SCALE.refusal(cell.line, words))
}

/// The greatest number with one reading, if even that is far below those that were read as thousands.
fn far_smaller_than_thousands(
    guess: &FormatExample,
    side: Side,
    reader: &CellReader,
) -> Option<String> {
    // Where commas separate the cells, a quoted "1,234" is how programs write thousands.
    let is_usual = side == Side::POINT && reader.schema.dialect.separator == Separator::COMMA;
    (guess.forms.contains(Forms::THOUSANDS) && !is_usual).then_some(())?;
    let sizes = reader.schema.locale.as_ref()?.sizes(guess.column);
    let own = reader.as_typed(Some(guess.column), &guess.text).map(|value| value.amount.abs());
    let least = sizes.least_in_thousands.into_iter().chain(own).min()?;
    let (greatest, text) = sizes.greatest_sure?;
    (greatest.times(&Number::whole(FAR_SMALLER)).ok()? < least).then_some(text)
}
