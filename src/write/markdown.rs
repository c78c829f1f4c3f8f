//! One table in GitHub's Markdown, padded so that its source reads as a table too.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::discard;
use super::escape;
use super::glance::{Glance, Glancer};
use super::profile::ColumnProfile;
use super::writer::write_pages;
use super::writer::{Look, Writer};
use crate::base::note::Note;
use crate::table::Report;

/// A cell wider than this pushes the rest of its own row along, and no other.
const WIDEST: usize = 40;

pub(super) struct Markdown;

impl Writer for Markdown {
    fn write(&self, report: &dyn Report, _: &Look, out: &mut dyn Write) -> io::Result<Vec<Note>> {
        let (profiles, mut head) = (ColumnProfile::of_columns(report), Vec::new());
        for (profile, column) in profiles.iter().zip(report.columns()) {
            push_text(&mut head, profile, column.heading());
        }
        writeln!(head, "|")?;
        for profile in &profiles {
            let end = if profile.is_right_aligned() { ':' } else { '-' };
            write!(head, "| {end:->0$} ", width(profile))?;
        }
        writeln!(head, "|")?;
        let columns = report.columns();
        write_pages(report, out, [&head, b""], |cursor, _, out| {
            cursor.read(&mut |page| {
                let mut glancer = Glancer::new(report, columns, page);
                let inert = page.cells().filter(|it| it.own_text().is_some_and(escape::are_inert));
                for row in 0..page.len() {
                    for (at, (profile, column)) in profiles.iter().zip(columns).enumerate() {
                        if let Some((cells, input)) = inert.zip(column.input) {
                            let text = cells.text(row, input);
                            let text = text.as_bytes().trim_ascii();
                            push_cell(out, profile, text, text.len());
                            continue;
                        }
                        match glancer.at(page, at, row) {
                            Glance::Number(text, _) => push_cell(out, profile, text, text.len()),
                            Glance::Words(text) if escape::is_inert(text) => push_cell(
                                out,
                                profile,
                                text.as_bytes(),
                                if text.is_ascii() { text.len() } else { text.width() },
                            ),
                            Glance::Words(text) => push_text(out, profile, text),
                            Glance::Other(cell) => push_text(out, profile, &discard::shown(&cell)),
                        }
                    }
                    out.extend_from_slice(b"|\n");
                }
            });
        })?;
        Ok(Vec::new())
    }
}

fn width(profile: &ColumnProfile) -> usize {
    profile.width.clamp(3, WIDEST)
}

fn push_text(out: &mut Vec<u8>, profile: &ColumnProfile, text: &str) {
    let text = escape::markdown(text);
    push_cell(out, profile, text.as_bytes(), text.width());
}

#[inline(always)]
fn push_cell(out: &mut Vec<u8>, profile: &ColumnProfile, text: &[u8], text_width: usize) {
    const BLANK: [u8; WIDEST + 2] = {
        let mut cell = [b' '; WIDEST + 2];
        cell[0] = b'|';
        cell
    };
    let padding = width(profile).saturating_sub(text_width);
    let before = if profile.is_right_aligned() { padding } else { 0 };
    // Blanks are copied in one size and cut back, which needs no call.
    let push_blanks = |out: &mut Vec<u8>, blanks: &[u8], count: usize| {
        let end = out.len() + count;
        out.extend_from_slice(blanks);
        out.truncate(end);
    };
    push_blanks(out, &BLANK, 2 + before);
    out.extend_from_slice(text);
    push_blanks(out, &BLANK[1..], 1 + padding - before);
}
