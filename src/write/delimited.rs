//! CSV and its like.
//!
//! The kept rows are CSV already, so with the same separator their text is copied as it stands,
//! unless some cell needs a guard.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::guard::{MayNeedGuards, needs_guard};
use super::writer::{Look, Writer, known_texts, styles, write_pages};
use crate::base::message::message;
use crate::base::note::Note;
use crate::base::output::fill;
use crate::base::remedy::Remedy;
use crate::base::text::counted;
use crate::base::vector::Kernel;
use crate::table::{CellReader, Column, Cursor, Page, Report, Role, Separator, push_cell};
use crate::value::{Kind, Style, TextVector, Value, Values};

pub(super) enum Delimited {
    /// With the input's separator and decimal mark.
    AsTheInput,
    With(Separator),
}

struct RowWriter<'a> {
    report: &'a dyn Report,
    columns: &'a [Column],
    reader: &'a CellReader,
    /// By column: whether its cells are to get a decimal point in place of a comma.
    gets_points: Vec<bool>,
    styles: Vec<Style>,
    separator: u8,
    /// Whether no number or time needs quotes.
    are_numbers_bare: bool,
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
            writer.push_text(&mut head, column.name(), true);
            head.push(writer.separator);
        }
        end_line(&mut head, start);
        write_pages(report, out, [&head, b""], |cursor, _, out| writer.push_page(cursor, out))?;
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

/// For a short number with one or two digits after a comma: where that is. Digits alone have none, nor has a
/// date with hyphens.
fn comma_in_plain(cell: &[u8]) -> Option<Option<usize>> {
    let others = cell.iter().filter(|byte| !byte.is_ascii_digit()).count();
    match (cell.len() <= 12).then_some((others, cell))? {
        (0, _) | (2, [_, _, _, _, b'-', _, _, b'-', _, _]) => Some(None),
        (1, [_, .., b',', _]) => Some(Some(cell.len() - 2)),
        (1, [_, .., b',', _, _]) => Some(Some(cell.len() - 3)),
        _ => None,
    }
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
            let is_copied = |&input: &usize| !gets_points[at] && !reader.schema.has_values(input);
            match (column.input.filter(is_copied), pieces.last_mut()) {
                (Some(next), Some(Piece::Inputs(run))) if run.end == next => run.end += 1,
                (Some(first), _) => pieces.push(Piece::Inputs(first..first + 1)),
                (None, _) => pieces.push(Piece::Column(at)),
            }
        }
        let is_whole =
            |piece: &Piece| matches!(piece, Piece::Inputs(run) if run.len() == layout.width);
        let is_known = |piece: &&Piece| matches!(piece, Piece::Column(at) if columns[*at].is_known);
        let others_are_known = pieces.iter().filter(is_known).count() + 1 == pieces.len();
        let are_lines = separator == layout.separator && reader.schema.columns.is_none();
        let whole = pieces.iter().position(is_whole).filter(|_| others_are_known && are_lines);
        Self {
            report,
            columns,
            reader,
            gets_points,
            styles: styles(report, decimal_mark),
            separator: separator.0,
            are_numbers_bare: ![decimal_mark, b':'].contains(&separator.0),
            guards: !look.is_verbatim,
            kernel: report.kernel(),
            guarded: AtomicU64::new(0),
            whole_input: whole.map(|start| start..start + layout.width),
            pieces,
        }
    }

    fn push_text(&self, out: &mut Vec<u8>, text: &str, may_guard: bool) {
        if may_guard && self.guards && needs_guard(text) {
            self.guarded.fetch_add(1, Ordering::Relaxed);
            return push_cell(out, &format!("'{text}"), self.separator);
        }
        push_cell(out, text, self.separator);
    }

    #[inline]
    fn push_value(&self, out: &mut Vec<u8>, value: &Value<'_>, column: usize, may_guard: bool) {
        let style = self.styles[column];
        if let Some(time) = self.reader.shown_in_zone(value) {
            return push_cell(out, &time, self.separator);
        }
        match value {
            Value::Cell(Some(input), text)
                if self.gets_points[column] && self.reader.has_decimal_comma(*input, text) =>
            {
                self.push_text(out, &with_point(text), may_guard)
            }
            Value::Text(text) | Value::Cell(_, text) => self.push_text(out, text, may_guard),
            _ if !self.are_numbers_bare => {
                push_cell(out, &value.shown(style), self.separator);
            }
            _ => value.push(out, style),
        }
    }

    /// Whether a column's typed cells are written just as they print by themselves.
    fn prints_plainly(&self, column: usize) -> bool {
        self.styles[column] == Style::PLAIN
            && !self.gets_points[column]
            && !self.reader.has_typed_zones()
    }

    /// What the values of a column print, with no guards.
    fn printed(&self, values: &Values, column: usize) -> TextVector<'static> {
        let style = self.styles[column];
        match values.vector().filter(|vector| vector.kind == Kind::Number && self.are_numbers_bare)
        {
            Some(numbers) => numbers.printed(style),
            None => values.printed(|value, out| self.push_value(out, value, column, false)),
        }
    }

    /// What the cells of a column that gets points print. Plain numbers go as the first with a comma did.
    fn with_points(
        &self,
        texts: &TextVector<'_>,
        column: usize,
        input: usize,
    ) -> TextVector<'static> {
        let mut is_a_mark = None;
        TextVector::written(texts.len(), |row, out| {
            let start = out.len();
            let changes = || self.reader.has_decimal_comma(input, texts.text(row));
            match comma_in_plain(texts.get(row)) {
                Some(None) if self.are_numbers_bare => texts.push(row, out),
                Some(Some(comma))
                    if self.are_numbers_bare && *is_a_mark.get_or_insert_with(changes) =>
                {
                    texts.push(row, out);
                    out[start + comma] = b'.';
                }
                _ => self.push_value(
                    out,
                    &Value::Cell(Some(input), texts.text(row).into()),
                    column,
                    false,
                ),
            }
        })
    }

    /// Writes rows with no look at their cells, and says whether that could be done.
    fn copy_rows(&self, cursor: &dyn Cursor, out: &mut Vec<u8>) -> bool {
        let Some(inputs) = &self.whole_input else { return false };
        let sides = [0..inputs.start, inputs.end..self.columns.len()];
        let changes = cursor.changes(&mut sides.clone().into_iter().flatten());
        let firsts = &changes[..changes.len() - 1];
        // What comes before the input's cells and what comes after, if any columns do.
        let around = sides.map(|side| {
            let known = side.map(|at| Some(self.printed(&cursor.known(at, firsts)?, at)));
            let parts = known.collect::<Option<Vec<_>>>()?;
            Some((!parts.is_empty()).then(|| TextVector::joined(parts, self.separator)))
        });
        let ([Some(before), Some(after)], mut row, mut next) = (around, 0, 0) else { return false };
        let lengths =
            |texts: &TextVector<'_>| texts.spans.iter().map(|[start, end]| end - start + 1).max();
        let most_around: usize = before.iter().chain(&after).filter_map(lengths).sum();
        let [before, after] =
            [&before, &after].map(|it| it.as_ref().map(|texts| (&*texts.bytes, &*texts.spans)));
        let separator = self.separator;
        cursor.lines(&mut |lines| {
            let most = lines.iter().map(|line| line.end - line.start + most_around).sum();
            fill(out, most, |out| {
                for line in lines {
                    (next, row) = (next + usize::from(changes[next] == row), row + 1);
                    if let Some((bytes, spans)) = before {
                        out.push::<16>(bytes, spans[next - 1]);
                        out.push_byte(separator);
                    }
                    out.push::<48>(line.text, [line.start, line.end - 1]);
                    if let Some((bytes, spans)) = after {
                        out.push_byte(separator);
                        out.push::<32>(bytes, spans[next - 1]);
                    }
                    out.push_byte(b'\n');
                }
            });
        })
    }

    /// Writes a column at a time, and copies the input's cells where it can.
    fn push_columns(
        &self,
        page: &mut dyn Page<'_>,
        known: &mut [Option<TextVector<'static>>],
        out: &mut Vec<u8>,
    ) -> bool {
        let (Some(cells), mut parts) = (page.cells(), Vec::new()) else { return false };
        for piece in &self.pieces {
            match *piece {
                Piece::Inputs(ref run) => parts.extend(cells.lines(run.clone(), self.separator)),
                Piece::Column(at) => {
                    parts.push(match self.columns[at].input.map(|it| (it, cells.values(it))) {
                        Some((_, Some(values)))
                            if values.kind == Kind::Number && !values.has_oversized() =>
                        {
                            self.printed(&Values::of_vector(values), at)
                        }
                        Some((input, _)) if self.gets_points[at] && cells.has_only_text(input) => {
                            self.with_points(&cells.texts(input), at, input)
                        }
                        Some((input, _)) if self.prints_plainly(at) => {
                            cells.lines(input..input + 1, self.separator).remove(0)
                        }
                        Some((input, _)) => TextVector::written(page.len(), |row, out| {
                            self.push_value(out, &cells.cell(row, input), at, false)
                        }),
                        None => {
                            known[at].take().unwrap_or_else(|| self.printed(&page.values(at), at))
                        }
                    })
                }
            }
        }
        if matches!(&parts[..], [only] if only.iter().any(<[u8]>::is_empty)) {
            return false;
        }
        TextVector::push_rows(&parts, [self.separator, b'\n'], out, |_, _| {});
        true
    }

    fn push_page(&self, cursor: &mut dyn Cursor, out: &mut Vec<u8>) {
        let (start, mut is_written) = (out.len(), self.copy_rows(cursor, out));
        if !is_written {
            let mut known = known_texts(self.report, cursor, |values, at| self.printed(values, at));
            cursor.read(&mut |page| is_written = self.push_columns(page, &mut known, out));
        }
        let (lines, separator) = (&out[start..], self.separator);
        if !is_written || self.guards && self.kernel.run(MayNeedGuards { lines, separator }) {
            out.truncate(start);
            cursor.read(&mut |page| self.push_cells(page, out));
        }
    }

    /// Writes one cell at a time. This is the plain twin of the other two ways, and alone puts guards.
    fn push_cells(&self, page: &mut dyn Page<'_>, out: &mut Vec<u8>) {
        for row in 0..page.len() {
            let start = out.len();
            for column in 0..self.columns.len() {
                self.push_value(out, &page.value(column, row), column, true);
                out.push(self.separator);
            }
            end_line(out, start);
        }
    }
}
