//! One group's table, and the legend of the marks in it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

use super::layout::{ColumnLayout, Layout};
use super::redaction::redacted;
use crate::table::{Page, Report};
use crate::write::discard;
use crate::write::escape::html;
use crate::write::escape::is_inert;
use crate::write::glance::{Glance, Glancer};

const TIE_MARK: &str = r#"<abbr title="tied">=</abbr>"#;

pub(super) struct GroupTable<'a> {
    pub(super) report: &'a dyn Report,
    pub(super) layout: &'a Layout,
    pub(super) group: usize,
}

/// The marks that a table has.
#[derive(Default)]
pub(super) struct Legend {
    has_ties: bool,
    has_discards: bool,
    /// The keys that broke a tie.
    keys: BTreeSet<usize>,
}

impl Legend {
    pub(super) fn absorb(&mut self, other: Self) {
        self.has_ties |= other.has_ties;
        self.has_discards |= other.has_discards;
        self.keys.extend(other.keys);
    }
}

impl GroupTable<'_> {
    /// All that comes before the rows. `label` is HTML.
    pub(super) fn open(&self, out: &mut impl Write, label: &str) -> io::Result<()> {
        // The table scrolls on a narrow screen, so the keyboard has to be able to reach it.
        writeln!(out, r#"<div class="table" role="group" aria-label="{label}" tabindex="0">"#)?;
        write!(out, "<table aria-label=\"{label}\">\n<thead><tr>")?;
        for (column, layout) in self.report.columns().iter().zip(&self.layout.columns) {
            let mut tag = br#"<th scope="col""#.to_vec();
            end_tag(&mut tag, layout, Some(&Glance::Words(column.name())));
            out.write_all(&tag)?;
            write!(out, "{}</th>", html(column.name().trim()))?;
        }
        writeln!(out, "</tr></thead>\n<tbody>")
    }

    /// All that comes after the rows.
    pub(super) fn close(&self, out: &mut impl Write, legend: &Legend) -> io::Result<()> {
        writeln!(out, "</tbody>\n</table>\n</div>")?;
        self.write_legend(out, legend)
    }

    /// Some rows of a page, which are all of this group, and the marks in them.
    pub(super) fn rows(&self, page: &mut dyn Page<'_>, rows: Range<usize>) -> (Vec<u8>, Legend) {
        let mut out = Vec::with_capacity(40 * rows.len() * self.layout.columns.len());
        let (mut legend, mut glancer, mut marks) =
            (Legend::default(), Glancer::new(self.report, page), String::new());
        for row in rows {
            let is_tied = page.is_tied(row);
            out.extend_from_slice(match page.rank(row) {
                None => br#"<tr class="unranked">"#,
                Some(_) if is_tied => br#"<tr class="tied">"#,
                Some(_) => b"<tr>",
            });
            legend.has_ties |= is_tied;
            marks.clear();
            marks += if is_tied { TIE_MARK } else { "" };
            if let Some(key) = page.tie_break(row) {
                let (note, letter) = (self.note_id(key), letter(key));
                marks += &format!(r##"<sup><a href="#{note}">{letter}</a></sup>"##);
                legend.keys.insert(key);
            }
            for (at, layout) in self.layout.columns.iter().enumerate() {
                legend.has_discards |= push_cell(&mut out, &glancer.at(page, at, row), layout);
                if at == self.layout.marked && !marks.is_empty() {
                    [r#"<span class="marks">"#, &marks, "</span>"]
                        .iter()
                        .for_each(|it| out.extend_from_slice(it.as_bytes()));
                }
                out.extend_from_slice(b"</td>");
            }
            out.extend_from_slice(b"</tr>\n");
        }
        (out, legend)
    }

    fn write_legend(&self, out: &mut impl Write, legend: &Legend) -> io::Result<()> {
        if !legend.has_ties && !legend.has_discards && legend.keys.is_empty() {
            return Ok(());
        }
        writeln!(out, r#"<ul class="legend">"#)?;
        if legend.has_ties {
            writeln!(out, "<li>= marks a tie.</li>")?;
        }
        let code = |key: usize| {
            let text = redacted(self.report.key_text(key), false);
            let words: Vec<_> = text.split_whitespace().collect();
            format!("<code>{}</code>", html(&words.join(" ")))
        };
        for &key in &legend.keys {
            let (note, letter) = (self.note_id(key), letter(key));
            writeln!(
                out,
                r#"<li id="{note}"><sup>{letter}</sup> Equal to the next in {}, and ahead on {}.</li>"#,
                code(0),
                code(key)
            )?;
        }
        if legend.has_discards {
            writeln!(out, "<li>A result in (parentheses) is discarded.</li>")?;
        }
        writeln!(out, "</ul>")
    }

    fn note_id(&self, key: usize) -> String {
        format!("group-{}-{}", self.group + 1, letter(key))
    }
}

/// Leaves the cell open, and says whether it is marked as discarded.
#[inline(always)]
fn push_cell(out: &mut Vec<u8>, cell: &Glance<'_>, layout: &ColumnLayout) -> bool {
    let is_empty = matches!(cell, Glance::Other(cell) if cell.text().trim().is_empty());
    out.extend_from_slice(b"<td");
    end_tag(out, layout, (!is_empty).then_some(cell));
    match cell {
        Glance::Number(text, _) => out.extend_from_slice(text),
        Glance::Words(text) if is_inert(text) => out.extend_from_slice(text.as_bytes()),
        Glance::Words(text) => out.extend_from_slice(html(text).as_bytes()),
        Glance::Other(cell) if discard::is_marked(cell) => {
            out.extend(
                format!(r#"<span class="discard">{}</span>"#, html(&discard::shown(cell))).bytes(),
            );
            return true;
        }
        Glance::Other(cell) => out.extend_from_slice(html(cell.text().trim()).as_bytes()),
    }
    false
}

/// Appends a cell's class and padding, and ends its tag.
#[inline(always)]
fn end_tag(out: &mut Vec<u8>, layout: &ColumnLayout, cell: Option<&Glance<'_>>) {
    const PAD: &[u8] = br#" data-pad=""#;
    out.extend_from_slice(layout.class.as_bytes());
    if let Some((tail, cell)) = layout.tail.zip(cell) {
        let start = out.len();
        out.extend_from_slice(PAD);
        tail.push_padding(out, cell);
        match out.len() - start > PAD.len() {
            true => out.push(b'"'),
            false => out.truncate(start),
        }
    }
    out.push(b'>');
}

/// The first key breaks no tie, so key 1 is `a`. After `z` comes `aa`, and then `bb`.
fn letter(key: usize) -> String {
    let (rounds, letter) = ((key - 1) / 26, b'a' + ((key - 1) % 26) as u8);
    char::from(letter).to_string().repeat(rounds + 1)
}
