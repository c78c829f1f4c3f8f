//! JSON: an object for each row, in an array or each on its own line.

use std::io::{self, Write};

use super::writer::{Look, Writer, styles, unique_names, write_pages};
use crate::base::note::Note;
use crate::table::{CellReader, Page, Report, Role};
use crate::value::{Absence, Kind, Scalar, Style, Value};

pub(super) enum Json {
    Array,
    /// An object on each line.
    Lines,
}

impl Writer for Json {
    fn write(&self, report: &dyn Report, _: &Look, out: &mut dyn Write) -> io::Result<Vec<Note>> {
        let (keys, styles, as_array) =
            (keys(report), styles(report, b'.'), matches!(self, Self::Array));
        let columns = report.columns();
        let push_object = |page: &mut dyn Page<'_>, row: usize, out: &mut Vec<u8>| {
            let cells = page.cells();
            for (at, column) in columns.iter().enumerate() {
                out.extend_from_slice(&keys[at]);
                let cell = cells.zip(column.input).map(|(cells, input)| cells.cell(row, input));
                match cell.unwrap_or_else(|| page.value(at, row)) {
                    Value::Cell(_, text) if column.role() == Role::Input => push_string(out, &text),
                    value => push_typed(out, value, styles[at], report.reader()),
                }
            }
            out.push(b'}');
        };
        let frame: [&[u8]; 2] = match (as_array, report.len() == 0) {
            (true, true) => [b"[", b"]\n"],
            (true, false) => [b"[", b"\n]\n"],
            (false, _) => [b"", b""],
        };
        write_pages(report, out, frame, |cursor, is_first, out| {
            cursor.read(&mut |page| {
                for row in 0..page.len() {
                    if as_array {
                        out.extend_from_slice(if is_first && row == 0 { b"\n" } else { b",\n" });
                    }
                    push_object(page, row, out);
                    out.extend((!as_array).then_some(b'\n'));
                }
            });
        })?;
        Ok(Vec::new())
    }
}

/// Each column's key, with the signs around it.
fn keys(report: &dyn Report) -> Vec<Vec<u8>> {
    let key = |(at, name): (usize, String)| {
        let mut key = vec![if at == 0 { b'{' } else { b',' }];
        push_string(&mut key, &name);
        key.push(b':');
        key
    };
    unique_names(report).into_iter().enumerate().map(key).collect()
}

fn push_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("a vector takes any string");
}

fn push_typed(out: &mut Vec<u8>, value: Value<'_>, style: Style, reader: &CellReader) {
    if let Some(time) = reader.shown_in_zone(&value) {
        return push_string(out, &time);
    }
    match value {
        Value::Typed(_, cell) => push_typed(out, cell.ok_or(Absence::EMPTY).into(), style, reader),
        Value::Missing(_) => out.extend_from_slice(b"null"),
        Value::Scalar(it @ Scalar { kind: Kind::Number | Kind::Truth, .. }) => it.push(out, style),
        Value::Scalar(it) => push_string(out, &it.shown(style)),
        Value::Text(text) => push_string(out, &text),
        // A formula that only passes a cell on gives a number if it is one, though not an id.
        Value::Cell(column, text) => match (text.trim().as_bytes(), reader.as_typed(column, &text))
        {
            ([], _) => out.extend_from_slice(b"null"),
            ([b'0', b'0'..=b'9', ..], _) => push_string(out, &text),
            (_, Some(number @ Scalar { kind: Kind::Number, .. })) => number.push(out, style),
            _ => push_string(out, &text),
        },
    }
}
