//! CSV and its like.
//!
//! The kept rows are CSV already, so with the same separator their text is copied as it stands,
//! unless some cell needs a guard.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::guard::{MayNeedGuards, needs_guard};
use super::writer::{Look, Writer, styles, write_pages};
use crate::base::message::message;
use crate::base::note::Note;
use crate::base::output::push_part;
use crate::base::remedy::Remedy;
use crate::base::text::counted;
use crate::base::vector::Kernel;
use crate::table::{
    CellReader, Column, Cursor, Page, RankedLines, Report, Role, Separator, push_cell,
};
use crate::value::{Style, Value};

pub(super) enum Delimited {
    /// With the input's separator and decimal mark.
    AsTheInput,
    With(Separator),
}

struct RowWriter<'a> {
    columns: &'a [Column],
    reader: &'a CellReader,
    /// By column: whether its cells are to get a decimal point in place of a comma.
    gets_points: Vec<bool>,
    styles: Vec<Style>,
    separator: u8,
    guards: bool,
    kernel: Kernel,
    guarded: AtomicU64,
    /// The output's columns, with each run of input columns that can be copied at once as one.
    pieces: Vec<Piece>,
    /// Where the input's columns are in the output, if they are all there, in order, and can be
    /// copied, and every other column is known without reading them.
    whole_input: Option<Range<usize>>,
}

enum Piece {
    Inputs(Range<usize>),
    Column(usize),
}

impl Writer for Delimited {
    fn write(
        &self,
        report: &dyn Report,
        look: &Look,
        out: &mut dyn Write,
    ) -> io::Result<Vec<Note>> {
        let dialect = report.reader().schema.dialect;
        let is_marked = matches!(self, Self::AsTheInput) && dialect.is_marked && look.is_csv_file;
        let writer = RowWriter::new(report, look, self);
        let mut head = if is_marked { "\u{FEFF}".into() } else { Vec::new() };
        let start = head.len();
        for column in report.columns() {
            writer.push_text(&mut head, column.name());
            head.push(writer.separator);
        }
        end_line(&mut head, start);
        write_pages(report, out, [&head, b""], |cursor, _, out| {
            if !writer.copy_rows(cursor, out) {
                cursor.read(&mut |page| writer.push_rows(page, out));
            }
        })?;
        let guarded = writer.guarded.into_inner();
        let cells = counted(guarded, "cell");
        let note = format!("put ' before {cells} that a spreadsheet would take for a formula; ");
        Ok((guarded > 0)
            .then(|| Note::new(message![note, Remedy::WriteVerbatim]))
            .into_iter()
            .collect())
    }
}

/// Turns the last separator into a line end. A lone empty cell is quoted, or its row would vanish.
fn end_line(out: &mut Vec<u8>, start: usize) {
    out.pop();
    if out.len() == start {
        out.extend_from_slice(b"\"\"");
    }
    out.push(b'\n');
}

/// `1.234,5` as `1234.5`. Only marks within a number change, so `1 min, 2,5 s` keeps its first comma.
fn with_point(text: &str) -> String {
    let is_digit = |sign: char| sign.is_ascii_digit() || ('０'..='９').contains(&sign);
    let changed = |(at, sign): (usize, char)| {
        let (before, after) = (&text[..at], &text[at + sign.len_utf8()..]);
        let is_thousands_mark = matches!(sign, '.' | '．' | '\'' | '’') || sign.is_whitespace();
        match sign {
            _ if !after.starts_with(is_digit) => Some(sign),
            ',' | '，' if !before.ends_with(char::is_alphabetic) => Some('.'),
            _ => (!is_thousands_mark || !before.ends_with(is_digit)).then_some(sign),
        }
    };
    text.char_indices().filter_map(changed).collect()
}

impl<'a> RowWriter<'a> {
    fn new(report: &'a dyn Report, look: &Look, format: &Delimited) -> Self {
        let (columns, reader) = (report.columns(), report.reader());
        let layout = reader.schema.layout().tidied();
        let has_commas = report.decimal_mark() == b',' || reader.has_read_commas();
        let (separator, decimal_mark, replaces_commas) = match *format {
            Delimited::AsTheInput => {
                (reader.schema.dialect.separator.tidied(), report.decimal_mark(), false)
            }
            Delimited::With(separator) => (separator, b'.', has_commas),
        };
        let has_numbers = |column: &Column| column.is_read || column.role() == Role::Derived;
        let gets_points: Vec<bool> =
            columns.iter().map(|column| replaces_commas && has_numbers(column)).collect();
        let mut pieces = Vec::new();
        for (at, column) in columns.iter().enumerate() {
            let is_copied = separator == layout.separator && !gets_points[at];
            match (column.input.filter(|_| is_copied), pieces.last_mut()) {
                (Some(next), Some(Piece::Inputs(run))) if run.end == next => run.end += 1,
                (Some(first), _) => pieces.push(Piece::Inputs(first..first + 1)),
                (None, _) => pieces.push(Piece::Column(at)),
            }
        }
        let is_whole =
            |piece: &Piece| matches!(piece, Piece::Inputs(run) if run.len() == layout.width);
        let is_shared =
            |piece: &&Piece| matches!(piece, Piece::Column(at) if columns[*at].is_shared);
        let others_are_shared = pieces.iter().filter(is_shared).count() + 1 == pieces.len();
        let whole = pieces.iter().position(is_whole).filter(|_| {
            others_are_shared
                && !reader.prints_in_zones()
                && ![decimal_mark, b':'].contains(&separator.0)
        });
        Self {
            columns,
            reader,
            gets_points,
            styles: styles(report, decimal_mark),
            separator: separator.0,
            guards: !look.is_verbatim,
            kernel: report.kernel(),
            guarded: AtomicU64::new(0),
            whole_input: whole.map(|start| start..start + layout.width),
            pieces,
        }
    }

    fn push_text(&self, out: &mut Vec<u8>, text: &str) {
        if self.guards && needs_guard(text) {
            self.guarded.fetch_add(1, Ordering::Relaxed);
            return push_cell(out, &format!("'{text}"), self.separator);
        }
        push_cell(out, text, self.separator);
    }

    #[inline]
    fn push_value(&self, out: &mut Vec<u8>, value: &Value<'_>, column: usize) {
        let style = self.styles[column];
        if let Some(time) = self.reader.shown_in_zone(value) {
            return push_cell(out, &time, self.separator);
        }
        match value {
            Value::Cell(Some(input), text)
                if self.gets_points[column] && self.reader.has_decimal_comma(*input, text) =>
            {
                self.push_text(out, &with_point(text))
            }
            Value::Text(text) | Value::Cell(_, text) => self.push_text(out, text),
            _ if self.separator == style.decimal_mark || self.separator == b':' => {
                push_cell(out, &value.shown(style), self.separator);
            }
            _ => value.push(out, style),
        }
    }

    /// Whether some cell of these lines may need a guard.
    fn may_need_guards(&self, lines: &[u8]) -> bool {
        self.guards && self.kernel.run(MayNeedGuards { lines, separator: self.separator })
    }

    /// Writes ranked rows with no look at their cells, and says whether that could be done.
    fn copy_rows(&self, cursor: &dyn Cursor, out: &mut Vec<u8>) -> bool {
        let Some(inputs) = &self.whole_input else {
            return false;
        };
        // What comes before the input's cells and what comes after, with room for `push_part`.
        let (start, mut around, mut ends) = (out.len(), Vec::new(), (0, 0));
        let is_copied = cursor.lines(&mut |RankedLines { first_row, lines, repeats }| {
            let (mut middle, mut end) = ends;
            for (at, (line, repeats)) in lines.iter().zip(repeats).enumerate() {
                if !repeats {
                    (middle, end) = self.surround(&mut around, cursor, first_row + at, inputs);
                }
                push_part(out, &around, 0..middle);
                push_part(out, line.text, line.start..line.end - 1);
                push_part(out, &around, middle..end);
            }
            ends = (middle, end);
        });
        let is_sound = is_copied && !self.may_need_guards(&out[start..]);
        out.truncate(if is_sound { out.len() } else { start });
        is_sound
    }

    /// Returns where what comes before the input's cells ends, and where what comes after does.
    #[inline(never)]
    fn surround(
        &self,
        around: &mut Vec<u8>,
        cursor: &dyn Cursor,
        row: usize,
        inputs: &Range<usize>,
    ) -> (usize, usize) {
        let push =
            |around: &mut Vec<u8>, at: usize| cursor.push_shared(at, row, self.styles[at], around);
        around.clear();
        for at in 0..inputs.start {
            push(around, at);
            around.push(self.separator);
        }
        let middle = around.len();
        for at in inputs.end..self.columns.len() {
            around.push(self.separator);
            push(around, at);
        }
        around.push(b'\n');
        let end = around.len();
        around.extend_from_slice(&[0; 32]);
        (middle, end)
    }

    /// Copies the input's cells, if none needs a guard, and works out the rest.
    fn push_rows(&self, page: &mut dyn Page<'_>, out: &mut Vec<u8>) {
        let has_runs = self.pieces.iter().any(|piece| matches!(piece, Piece::Inputs(_)));
        let Some(records) =
            page.records().filter(|it| has_runs && !self.may_need_guards(it.bytes()))
        else {
            return self.push_cells(page, out);
        };
        for row in 0..page.len() {
            let start = out.len();
            for piece in &self.pieces {
                match piece {
                    Piece::Column(at) => self.push_value(out, &page.value(*at, row), *at),
                    Piece::Inputs(run) => records.push_cells(out, row, run.clone()),
                }
                out.push(self.separator);
            }
            end_line(out, start);
        }
    }

    /// Writes one cell at a time. This is the plain twin of both ways of copying.
    fn push_cells(&self, page: &mut dyn Page<'_>, out: &mut Vec<u8>) {
        for row in 0..page.len() {
            let start = out.len();
            for column in 0..self.columns.len() {
                self.push_value(out, &page.value(column, row), column);
                out.push(self.separator);
            }
            end_line(out, start);
        }
    }
}
