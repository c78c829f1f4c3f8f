//! Aligned columns, for a terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::discard::parenthesized;
use super::writer::{Look, Writer, styles, write_pages};
use crate::base::note::Note;
use crate::base::text::printable;
use crate::table::{CellReader, Page, Report};
use crate::value::{Style, Value, is_numeral};

/// A cell wider than this pushes the rest of its own row along, and no other.
const WIDEST: usize = 60;

const BOLD: &str = "\x1b[1m";
const DIM: &str = "\x1b[2m";
const RESET: &str = "\x1b[0m";

struct ColumnLayout<'r> {
    reader: &'r CellReader,
    column: usize,
    style: Style,
    width: usize,
    /// How many more of its first filled cells are numbers than are not.
    numbers: i64,
}

impl ColumnLayout<'_> {
    fn text(&self, page: &mut dyn Page<'_>, row: usize) -> String {
        let text = self.plain_text(page, row);
        let is_marked = page.is_discarded(self.column, row) && !text.trim().is_empty();
        if is_marked { parenthesized(&text) } else { text }
    }

    fn plain_text(&self, page: &mut dyn Page<'_>, row: usize) -> String {
        match page.value(self.column, row) {
            Value::Text(text) | Value::Cell(_, text) => printable(text.trim_matches(' ')).into(),
            other => self.reader.shown_in_zone(&other).unwrap_or_else(|| other.shown(self.style)),
        }
    }
}

pub(super) struct Terminal;

impl Writer for Terminal {
    fn write(
        &self,
        report: &dyn Report,
        look: &Look,
        out: &mut dyn Write,
    ) -> io::Result<Vec<Note>> {
        let names: Vec<String> =
            report.columns().iter().map(|it| printable(it.heading().trim()).into()).collect();
        let layouts = measured(report, &names);
        let push_line = |out: &mut Vec<u8>,
                         cells: &mut dyn Iterator<Item = String>,
                         color: Option<&str>| {
            let mut line = String::new();
            for (cell, layout) in cells.zip(&layouts) {
                let padding = " ".repeat(layout.width.saturating_sub(cell.width()));
                line.extend(if layout.numbers > 0 {
                    [&padding, &cell, "  "]
                } else {
                    [&cell, &padding, "  "]
                });
            }
            let (on, off) = color.filter(|_| look.is_colored).map_or(("", ""), |on| (on, RESET));
            out.extend([on, line.trim_end(), off, "\n"].iter().flat_map(|part| part.bytes()));
        };
        let mut head = Vec::new();
        push_line(&mut head, &mut names.iter().cloned(), Some(BOLD));
        push_line(&mut head, &mut layouts.iter().map(|layout| "-".repeat(layout.width)), Some(DIM));
        write_pages(report, out, [&head, b""], |cursor, _, out| {
            cursor.read(&mut |page| {
                for row in 0..page.len() {
                    let color = page.rank(row).is_none().then_some(DIM);
                    push_line(out, &mut layouts.iter().map(|layout| layout.text(page, row)), color);
                }
            });
        })?;
        Ok(Vec::new())
    }
}

fn measured<'r>(report: &'r dyn Report, names: &[String]) -> Vec<ColumnLayout<'r>> {
    let columns = styles(report, report.decimal_mark()).into_iter().zip(names).enumerate();
    let layout = |(column, (style, name)): (usize, (Style, &String))| ColumnLayout {
        reader: report.reader(),
        column,
        style,
        width: name.width().min(WIDEST),
        numbers: 0,
    };
    let mut layouts: Vec<ColumnLayout> = columns.map(layout).collect();
    let mut cursor = report.cursor();
    for number in 0..report.pages().0 {
        cursor.turn_to(number);
        cursor.read(&mut |page| {
            for layout in &mut layouts {
                for row in 0..page.len() {
                    let text = layout.text(page, row);
                    layout.width = layout.width.max(text.width().min(WIDEST));
                    if number == 0 && !text.is_empty() {
                        let is_number = is_numeral(&layout.plain_text(page, row));
                        layout.numbers += if is_number { 1 } else { -1 };
                    }
                }
            }
        });
    }
    layouts
}
