//! The style that depends on the cells: each column's share of the width, and when rows are stacked.
//!
//! The reader's font is unknown, so widths are estimates. They decide only where text wraps: a column has
//! a share of the table's width, and no cell can widen it, so nothing is ever pushed off the paper.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::layout::{Layout, PageColumn, Part};
use crate::write::escape::css_string;

/// In ems, as are all widths here: a digit of a wide font, the same in bold, and a cell's padding.
const DIGIT: f64 = 0.65;
const BOLD: f64 = 1.12;
const PADDING: f64 = 1.1;
const TIE_MARK: f64 = 0.7;
/// The size of the type in headings and codes.
const SMALL: f64 = 0.8;
/// A word that is wider is broken.
const WIDEST_WORD: f64 = 22.0;
/// The type shrinks to this share of its size before the rows are stacked: on a phone, and on a screen
/// that is wider than `PHONE`.
const SMALLEST_TYPE: [f64; 2] = [0.8125, 0.72];
const PHONE: f64 = 40.0;
/// A wider table would be printed in under 8 points on upright A4, and in under 6 in landscape.
const PORTRAIT: f64 = 63.0;
const LANDSCAPE: f64 = 117.0;

/// How much a column keeps on one line. What is wider wraps at its blanks.
#[derive(Clone, Copy)]
struct Room {
    heading: f64,
    text: f64,
    keeps_codes_beside: bool,
}

const ROOMY: Room = Room { heading: 5.5, text: 16.0, keeps_codes_beside: true };
const SNUG: Room = Room { heading: 0.0, text: 11.0, keeps_codes_beside: true };
const TIGHT: Room = Room { keeps_codes_beside: false, ..SNUG };

/// To follow page.css.
pub(super) fn style(layout: &Layout) -> String {
    let [roomy_widths, snug, tight] = [ROOMY, SNUG, TIGHT].map(|room| {
        Vec::from_iter(layout.columns.iter().map(|column| width(layout, column, room)))
    });
    let widths = if snug.iter().sum::<f64>() <= PORTRAIT { snug } else { tight };
    let total: f64 = widths.iter().sum();
    let is_text = |column: &PageColumn| column.numbers.is_none() && column.part != Part::Rank;
    let widest_text =
        (0..widths.len()).filter(|&at| is_text(&layout.columns[at])).max_by_key(|&at| {
            (layout.columns[at].part == Part::Name, layout.columns[at].profile.width)
        });
    let (mut shares, mut roomy, mut labels) = (String::new(), String::new(), String::new());
    for (at, (column, width)) in layout.columns.iter().zip(&widths).enumerate() {
        let cells = format!(":nth-child({})", at + 1);
        let side = if is_text(column) { "left" } else { "right" };
        let share = (1e5 * width / total).floor() / 1e3;
        let _ = writeln!(shares, "tr > {cells} {{ width: {share}%; text-align: {side}; }}");
        // Where there is room to spare, the names get it.
        if let Some(widest) = widest_text {
            let width = if at == widest {
                "auto".into()
            } else {
                format!("{:.2}rem", 1.1 * roomy_widths[at])
            };
            let _ = writeln!(roomy, "tr > {cells} {{ width: {width}; }}");
        }
        if column.part == Part::Detail && !layout.all[column.at].heading().trim().is_empty() {
            // Without the sign, a 2 in round 1 would read as a time or a score.
            let heading = layout.all[column.at].heading().trim();
            let sign = if heading.chars().all(|sign| sign.is_ascii_digit()) { "#" } else { "" };
            let heading = css_string(&format!("{sign}{heading}: "));
            let _ = writeln!(labels, "tr:not(.note) > td{cells}::before {{ content: {heading}; }}");
        }
    }
    let rank = layout.columns.iter().zip(&widths).find(|(column, _)| column.part == Part::Rank);
    let rank = rank.map_or(0.0, |(column, width)| {
        width.min(cell_width(layout, column, SNUG).max(2.4) + PADDING)
    });
    // The width between the margins is that of A4 or of Letter, whichever is less.
    let (paper, sheet) = match total > PORTRAIT && total <= LANDSCAPE {
        true => ("@page { size: landscape; }\n", "249mm"),
        false => ("", "180mm"),
    };
    let (narrow, wide) = (
        SMALLEST_TYPE[usize::from(total > PHONE)] * total + 3.0,
        1.1 * roomy_widths.iter().sum::<f64>() + 4.0,
    );
    let too_wide_to_print = if total > LANDSCAPE { ", print" } else { "" };
    format!(
        "{paper}:root {{ --table: {total:.1}; --roomy: {wide:.1}rem; --sheet: {sheet}; --rank: {rank:.2}rem; }}
{shares}@media (min-width: {wide:.1}em) {{
{roomy}}}
@media screen and (max-width: {narrow:.1}em){too_wide_to_print} {{
{}{labels}}}",
        include_str!("stacked.css")
    )
}

fn width(layout: &Layout, column: &PageColumn, room: Room) -> f64 {
    let heading = layout.all[column.at].heading().trim();
    let heading = ems(heading)
        .min(room.heading)
        .max(widest_word(&heading.replace('_', "_ ")).min(WIDEST_WORD));
    let marks = if column.part == Part::Rank { TIE_MARK } else { 0.0 };
    cell_width(layout, column, room).max(SMALL * BOLD * heading).max(1.0) + marks + PADDING
}

/// What the cells need, so that no number and no word is broken.
fn cell_width(layout: &Layout, column: &PageColumn, room: Room) -> f64 {
    let profile = &column.profile;
    let places = column
        .numbers
        .as_ref()
        .filter(|own| own.is_rounded)
        .map_or(profile.digits.most_places, |own| own.most_places() as usize);
    let digits =
        DIGIT * (profile.digits.head + places) as f64 + if places > 0 { 0.35 } else { 0.0 };
    let code = column.longest_code.as_ref().map_or(0.0, |code| SMALL * BOLD * ems(code) + 0.4);

    let digits = if room.keeps_codes_beside { digits + code } else { digits.max(code) };

    // The first rows show how wide the letters are.
    let texts = layout.sample.iter().filter_map(|row| row.cells().get(column.at));
    let texts = Vec::from_iter(texts.filter(|cell| cell.scalar.is_none()).map(|cell| cell.text()));
    let letters: usize = texts.iter().map(|text| text.width()).sum();
    let letter = (texts.iter().map(|text| ems(text)).sum::<f64>() + DIGIT) / (letters + 1) as f64;
    let word =
        texts.iter().map(|text| widest_word(text)).fold(letter * profile.word as f64, f64::max);
    let needed = match &column.numbers {
        Some(numbers) if numbers.has_word_values && profile.word > 0 => {
            digits.max(2.0 * DIGIT) + SMALL * word + 0.4
        }
        Some(_) => digits.max(word),
        None => (letter * profile.width as f64).min(room.text).max(word).max(digits),
    };
    needed.min(WIDEST_WORD) * if column.part == Part::Detail { 1.0 } else { BOLD }
}

fn widest_word(text: &str) -> f64 {
    text.split_whitespace().map(ems).fold(0.0, f64::max)
}

/// The width of a text in a wide font.
fn ems(text: &str) -> f64 {
    let of_sign = |sign: char| match sign {
        'i' | 'j' | 'l' | 'I' | 'J' | ' ' | '.' | ',' | ':' | ';' | '\'' | '’' => 0.35,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 0.44,
        'm' | 'M' | 'W' | '@' | '%' | 'Ж' | 'Ш' | 'Щ' | 'Ю' | 'Æ' | 'Œ' => 1.0,
        'w' | 'ж' | 'ш' | 'щ' | 'ю' | 'ф' | 'æ' | 'œ' | '+' | '=' | '#' | '<' | '>' => 0.87,
        _ if sign.is_uppercase() => 0.75,
        _ => [0.0, DIGIT, 1.1][sign.width().unwrap_or(1).min(2)],
    };
    text.chars().map(of_sign).sum()
}
