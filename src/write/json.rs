//! JSON: an object for each row, in an array or each on its own line.

use std::io::{self, Write};

use super::writer::{Look, Writer, known_texts, styles, unique_names, write_pages};
use crate::base::note::Note;
use crate::base::output::fill;
use crate::base::vector::widest;
use crate::table::{CellReader, Column, Page, Report, Role};
use crate::value::{Absence, Kind, Scalar, Style, TextVector, Value, Values};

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
                push_value(
                    out,
                    cell.unwrap_or_else(|| page.value(at, row)),
                    column,
                    styles[at],
                    report.reader(),
                );
            }
            out.push(b'}');
        };
        let frame: [&[u8]; 2] = match (as_array, report.len() == 0) {
            (true, true) => [b"[", b"]\n"],
            (true, false) => [b"[", b"\n]\n"],
            (false, _) => [b"", b""],
        };
        write_pages(report, out, frame, |cursor, is_first, out| {
            let print = |values: &Values, at: usize| {
                printed(values, &columns[at], styles[at], report.reader())
            };
            let mut known = known_texts(report, cursor, print);
            cursor.read(&mut |page| {
                let (start, ending) = (out.len(), if as_array { &b"},\n"[..] } else { b"}\n" });
                if as_array {
                    out.extend_from_slice(if is_first { b"\n" } else { b",\n" });
                }
                if page.len() > 0
                    && push_columns(report, (page, &mut known), (&keys, ending, &styles), out)
                {
                    return out.truncate(out.len() - if as_array { b",\n".len() } else { 0 });
                }
                out.truncate(start);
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

/// How many bytes a string would have to escape.
fn count_special(bytes: &[u8]) -> usize {
    let is_special = |&byte: &u8| u8::from((byte < b' ') | (byte == b'"') | (byte == b'\\'));
    let (stretches, rest) = bytes.as_chunks::<32>();
    widest(
        #[inline(always)]
        || {
            let mut count = rest.iter().map(is_special).sum::<u8>().into();
            for some in stretches.chunks(255) {
                let mut counts = [0; 32];
                for stretch in some {
                    counts
                        .iter_mut()
                        .zip(stretch)
                        .for_each(|(count, byte)| *count += is_special(byte));
                }
                count += counts.into_iter().map(usize::from).sum::<usize>();
            }
            count
        },
    )
}

/// What a column's values are written as.
fn printed(
    values: &Values,
    column: &Column,
    style: Style,
    reader: &CellReader,
) -> TextVector<'static> {
    match values.vector().filter(|it| it.kind == Kind::Number && it.states.is_empty()) {
        Some(numbers) => numbers.printed(style),
        None => {
            values.printed(|value, out| push_value(out, value.borrowed(), column, style, reader))
        }
    }
}

fn push_value(
    out: &mut Vec<u8>,
    value: Value<'_>,
    column: &Column,
    style: Style,
    reader: &CellReader,
) {
    match value {
        Value::Cell(_, text) if column.role() == Role::Input => push_string(out, &text),
        value => push_typed(out, value, style, reader),
    }
}

/// Writes a column at a time, each row with this `ending`. The input's texts are copied as they are, so it
/// says whether none of them needed more. To write one cell at a time is the plain twin.
fn push_columns(
    report: &dyn Report,
    (page, known): (&mut dyn Page<'_>, &mut [Option<TextVector<'static>>]),
    (keys, ending, styles): (&[Vec<u8>], &[u8], &[Style]),
    out: &mut Vec<u8>,
) -> bool {
    let (Some(cells), start) = (page.cells(), out.len()) else { return false };
    // Each column's texts, after what comes before them in a row.
    let (mut parts, mut closing, mut special) = (Vec::new(), &b""[..], 0);
    for (at, column) in report.columns().iter().enumerate() {
        let copied = column.input.filter(|&input| cells.has_only_text(input));
        let texts = copied.map(|input| cells.texts(input)).unwrap_or_else(|| {
            let texts = known[at].take().unwrap_or_else(|| {
                let typed = column.input.and_then(|input| cells.values(input));
                let typed = typed.filter(|it| it.kind == Kind::Number && it.states.is_empty());
                let values = typed.map_or_else(|| page.values(at), Values::of_vector);
                printed(&values, column, styles[at], report.reader())
            });
            if memchr::memchr(b'"', &texts.bytes).is_some() {
                let count =
                    |text: &[u8]| text.iter().filter(|byte| matches!(byte, b'"' | b'\\')).count();
                special += texts.iter().map(count).sum::<usize>();
            }
            texts
        });
        let quote = if copied.is_some() { &b"\""[..] } else { b"" };
        parts.push(([closing, &keys[at], quote].concat(), texts));
        closing = quote;
    }
    parts.push(([closing, ending].concat(), TextVector::written(page.len(), |_, _| {})));
    special += page.len() * parts.iter().map(|part| count_special(&part.0)).sum::<usize>();
    let lengths = Vec::from_iter(parts.iter().map(|part| part.0.len()));
    let length = parts.iter().map(|part| page.len() * part.0.len() + part.1.total_length()).sum();
    parts.iter_mut().for_each(|part| part.0.extend([0; 32]));
    let parts = Vec::from_iter(
        parts
            .iter()
            .zip(lengths)
            .map(|((before, texts), length)| (&before[..], length, &*texts.bytes, &*texts.spans)),
    );
    let rows = page.len();
    fill(
        out,
        length,
        #[inline(always)]
        |out| {
            for row in 0..rows {
                for &(before, length, bytes, spans) in &parts {
                    out.push::<32>(before, [0, length]);
                    out.push::<16>(bytes, spans[row]);
                }
            }
        },
    );
    count_special(&out[start..]) == special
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
