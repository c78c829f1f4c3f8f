//! Reading a cell as what its place in a formula needs, and saying what is wrong if it is not that.

use super::{RowEvaluator, Want, wanted};
use crate::base::message::{Message, message, quote};
use crate::base::remedy::Remedy;
use crate::formula::fault::{Fault, Outcome};
use crate::formula::names::as_typed;
use crate::table::{Unreadable, near_miss};
use crate::value::{Reading, Value};

impl<'a> RowEvaluator<'a> {
    pub(super) fn coerce(&self, value: Value<'a>, want: Want) -> Outcome<Reading> {
        let reader = self.frame.reader;
        let (column, text) = match value {
            Value::Missing(absence) => return Ok(Err(absence)),
            Value::Scalar(scalar) => return wanted(Ok(scalar), want),
            Value::Typed(column, cell) => return wanted(reader.read_typed(column, cell), want),
            Value::Text(text) => (None, text),
            Value::Cell(column, text) => (column, text),
        };
        let reading = reader.read(column, &text);
        let why = match reading.and_then(|it| wanted(it, want).or(Err(Unreadable::Text))) {
            Ok(reading) => return Ok(reading),
            Err(why) => why,
        };
        let may_be_loose = why == Unreadable::Text && want != Want::Truth;
        match may_be_loose.then(|| reader.read_loosely(column, &text)) {
            Some(Some(loose)) => loose.map(Ok).map_err(|message| self.fault_in(column, message)),
            _ => Err(self.unreadable(column, &text, why, want)),
        }
    }

    #[cold]
    pub(super) fn unreadable(
        &self,
        column: Option<usize>,
        text: &str,
        why: Unreadable,
        want: Want,
    ) -> Box<Fault> {
        let expected = if want == Want::Truth { "true, false, yes or no" } else { "a number" };
        let (reader, word) = (self.frame.reader, text.trim().to_owned());
        let message = match column.filter(|_| why == Unreadable::Text && want != Want::Truth) {
            None => why.explained(text, expected),
            Some(_) if near_miss(&word).is_some() => message![quote(text), " ", near_miss(&word)],
            Some(column)
                if want == Want::Either
                    && !word.starts_with(char::is_numeric)
                    && reader.holds_only_text(column) =>
            {
                let column = as_typed(reader.schema.names[column].trim());
                let rest = ", and the column holds only text: ";
                message![
                    why.explained(text, expected),
                    rest,
                    Remedy::RankByNumbers { column, word }
                ]
            }
            Some(_) => message![why.explained(text, expected), ": ", Remedy::CorrectCell(word)],
        };
        self.fault_in(column, message)
    }

    fn fault_in(&self, column: Option<usize>, message: Message) -> Box<Fault> {
        Box::new(match column {
            Some(column) => {
                Fault::Cell(message![self.frame.reader.column_named(column), ": ", message])
            }
            None => Fault::Formula(message.then(",")),
        })
    }
}
