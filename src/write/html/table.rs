//! A group's table: its headings, and its rows with their notes.

use std::io::{self, Write};
use std::ops::Range;

use super::layout::{Layout, PageColumn, Part};
use super::notes::TieNotes;
use super::numbers::worth_of_word;
use crate::table::{Cell, Page, Report};
use crate::value::{Kind, Scalar, Value};
use crate::write::discard;
use crate::write::escape::{html, is_inert};
use crate::write::glance::{Glance, Glancer};

/// A browser lays out only those `<tbody>` of a long page that are in view.
const ROWS_IN_A_BODY: usize = 100;

const TIE_MARK: &[u8] = br#"<abbr class="hang" title="tied">=</abbr>"#;

pub(super) struct Tables<'a> {
    report: &'a dyn Report,
    layout: &'a Layout,
    notes: TieNotes<'a>,
    /// The start of a note's row. The note begins under the name.
    note_opening: String,
}

/// The marks that a table has.
#[derive(Clone, Copy, Default)]
pub(super) struct Legend {
    has_ties: bool,
    has_discards: bool,
}

impl Legend {
    pub(super) fn absorb(&mut self, other: Self) {
        self.has_ties |= other.has_ties;
        self.has_discards |= other.has_discards;
    }
}

fn class(part: Part) -> &'static str {
    match part {
        Part::Rank => r#" class="rank""#,
        Part::Name => r#" class="name""#,
        Part::Score => r#" class="score""#,
        Part::Detail => "",
    }
}

impl<'a> Tables<'a> {
    pub(super) fn new(report: &'a dyn Report, layout: &'a Layout) -> Self {
        let count = layout.columns.len();
        let indent = usize::from(count > 1 && layout.columns[0].part == Part::Rank);
        Self {
            report,
            layout,
            notes: TieNotes::new(layout, report.reader()),
            note_opening: format!(
                r#"<tr class="note">{}<td colspan="{}">"#,
                "<td></td>".repeat(indent),
                count - indent
            ),
        }
    }

    /// All that comes before the rows. `label` is HTML.
    pub(super) fn open(&self, out: &mut impl Write, label: &str) -> io::Result<()> {
        write!(out, "<table aria-label=\"{label}\">\n<thead><tr>")?;
        for column in &self.layout.columns {
            let heading = html(self.layout.all[column.at].heading().trim()).replace('_', "_<wbr>");
            write!(out, r#"<th scope="col"{}>{heading}</th>"#, class(column.part))?;
        }
        writeln!(out, "</tr></thead>")
    }

    /// All that comes after the rows.
    pub(super) fn close(&self, out: &mut impl Write, legend: Legend) -> io::Result<()> {
        writeln!(out, "</tbody>\n</table>")?;
        let marks = [
            legend.has_ties.then_some("= marks a tie."),
            legend.has_discards.then_some("A result in (parentheses) is discarded."),
        ];
        match Vec::from_iter(marks.into_iter().flatten()).join(" ") {
            none if none.is_empty() => Ok(()),
            marks => writeln!(out, r#"<p class="legend">{marks}</p>"#),
        }
    }

    /// Some rows of a page, which are all of one group, and the marks in them.
    pub(super) fn rows(&self, page: &mut dyn Page<'_>, rows: Range<usize>) -> (Vec<u8>, Legend) {
        let columns = &self.layout.columns;
        let mut out = Vec::with_capacity(30 * rows.len() * columns.len());
        let (mut legend, mut glancer) =
            (Legend::default(), Glancer::new(self.report, &self.layout.all, page));
        let marked = columns.iter().position(|column| column.part == Part::Rank).unwrap_or(0);
        let listed = self.report.group(page.group(rows.start)).listed;
        // Rows that share a place share their note too.
        let mut latest_note = ([None; 2], String::new());
        for (place, row) in (page.place_in_group(rows.start)..).zip(rows) {
            if place % ROWS_IN_A_BODY == 0 {
                let (end, count) = (if place > 0 { "</tbody>\n" } else { "" }, listed - place);
                let count = count.min(ROWS_IN_A_BODY);
                out.extend(format!("{end}<tbody style=\"--rows:{count}\">\n").bytes());
            }
            let is_tied = page.is_tied(row) && self.report.shares_places();
            out.extend_from_slice(match page.rank(row) {
                None => br#"<tr class="unranked">"#,
                Some(_) if is_tied => br#"<tr class="tied">"#,
                Some(_) => b"<tr>",
            });
            legend.has_ties |= is_tied;
            for (number, column) in columns.iter().enumerate() {
                out.extend_from_slice(b"<td");
                out.extend_from_slice(class(column.part).as_bytes());
                out.push(b'>');
                let is_plain = column.longest_code.is_none()
                    && column.numbers.as_ref().is_none_or(|numbers| !numbers.is_rounded);
                if !(is_plain && push_plain(&mut out, &glancer.at(page, column.at, row), column)) {
                    legend.has_discards |= self.push_cell(&mut out, page, column, row);
                }
                if is_tied && number == marked {
                    out.extend_from_slice(TIE_MARK);
                }
                out.extend_from_slice(b"</td>");
            }
            out.extend_from_slice(b"</tr>");
            let rivals = page.rivals(row);
            if rivals != [None; 2] {
                if latest_note.0 != rivals {
                    latest_note = (rivals, html(&self.notes.note(page, row, rivals)).into_owned());
                }
                let parts = [&self.note_opening, &latest_note.1, "</td></tr>"];
                parts.iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
            }
        }
        (out, legend)
    }

    /// Writes any cell. Says whether it is marked as discarded.
    fn push_cell(
        &self,
        out: &mut Vec<u8>,
        page: &mut dyn Page<'_>,
        own: &PageColumn,
        row: usize,
    ) -> bool {
        let (PageColumn { at, numbers, longest_code, .. }, reader) = (own, self.report.reader());
        let (column, value) = (&self.layout.all[*at], page.value(*at, row));
        let is_discarded = column.has_discards && page.is_discarded(*at, row);
        let cell =
            Cell::new(value.borrowed(), is_discarded, column, reader, self.report.decimal_mark());
        let typed = cell.text().trim();
        let has_worths =
            longest_code.is_some() || numbers.as_ref().is_some_and(|own| own.has_word_values);
        let (text, word) =
            match (numbers, has_worths.then(|| worth_of_word(&value, reader)).flatten()) {
                (_, Some(worth)) => {
                    let format = numbers.as_ref().unwrap_or(&self.layout.plain);
                    (format.figure(&worth, reader), Some(typed))
                }
                (Some(numbers), None) => (numbers.cell_text(&cell, &value, reader), None),
                (None, None) => match &value {
                    Value::Scalar(truth) if is_a_truth(truth) => {
                        (self.layout.plain.figure(truth, reader), None)
                    }
                    _ => (typed.into(), None),
                },
            };
        let of_result = |_| self.layout.codes.get(&(*at, page.competitor(row))).map(String::as_str);
        let code = word.or(longest_code.as_ref().and_then(of_result)).filter(|&code| code != text);
        let code = code.map_or(String::new(), |code| {
            format!("<small>{}</small>{}", html(code), if text.is_empty() { "" } else { " " })
        });
        let (text, is_marked) = (html(&text), discard::is_marked(&cell));
        let shown = match is_marked {
            true => {
                format!(r#"<span class="discard">({code}{text}<span class="hang">)</span></span>"#)
            }
            false => code + &text,
        };
        out.extend_from_slice(shown.as_bytes());
        is_marked
    }
}

/// A calculated one is shown as `yes` or `no`, as in the notes.
fn is_a_truth(value: &Scalar) -> bool {
    value.kind == Kind::Truth
}

/// Writes a cell that need not be read, and says whether it was one.
#[inline(always)]
fn push_plain(out: &mut Vec<u8>, cell: &Glance<'_>, column: &PageColumn) -> bool {
    match (cell, &column.numbers) {
        (Glance::Number(text, places), numbers) => {
            out.extend_from_slice(text);
            numbers.iter().for_each(|numbers| numbers.pad(out, *places));
        }
        (Glance::Words(_), Some(numbers)) if numbers.has_word_values => return false,
        (Glance::Words(text), _) if is_inert(text) => out.extend_from_slice(text.as_bytes()),
        (Glance::Words(text), _) => out.extend_from_slice(html(text).as_bytes()),
        (Glance::Other(cell), numbers) => {
            let stays = numbers.as_ref().is_none_or(|own| own.places == 0 && !own.has_word_values);
            if !stays || cell.is_discarded() || cell.scalar.as_ref().is_some_and(is_a_truth) {
                return false;
            }
            out.extend_from_slice(html(cell.text().trim()).as_bytes());
        }
    }
    true
}
