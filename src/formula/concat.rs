//! `concat`: values as one text. It is the plain twin of what the column evaluator does to whole texts.

use super::fault::{Fault, Outcome};
use crate::table::CellReader;
use crate::value::{Style, Value};

/// As for a cell. Columns that each join the last one twice would otherwise fill the memory.
pub(super) const LONGEST_TEXT: usize = 1 << 20;

/// A cell goes in without its padding, and a number as it prints with these places.
pub(super) fn concatenated<'v, 'a: 'v>(
    parts: impl Iterator<Item = (&'v Value<'a>, Option<u32>)>,
    reader: &CellReader,
) -> Outcome<Value<'static>> {
    let mut text = String::new();
    for (part, places) in parts {
        match (part, reader.shown_in_zone(part)) {
            (Value::Missing(absence), _) => return Ok(Value::Missing(*absence)),
            (_, Some(time)) => text += &time,
            (Value::Text(own), _) => text += own,
            (Value::Cell(_, own), _) => text += own.trim(),
            // In a sheet, only a calculated side is a typed cell.
            (Value::Scalar(_) | Value::Typed(..), _)
                if reader.writes_decimal_commas()
                    && (matches!(part, Value::Scalar(_)) || !reader.schema.dialect.is_typed) =>
            {
                text += &part.shown(Style { places, decimal_mark: b',' })
            }
            _ => text += &part.shown(Style { places, ..Style::PLAIN }),
        }
        if text.len() > LONGEST_TEXT {
            return Err(Fault::Formula("the text would be longer than 1 MiB".into()).into());
        }
    }
    Ok(Value::Text(text.into()))
}
