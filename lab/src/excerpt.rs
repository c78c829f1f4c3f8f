//! The parts of an input or an output that a report shows.

use anstyle::Style;
use tiebreak_console::escape::printable;
use unicode_width::UnicodeWidthStr;

use crate::compare::{Place, lines};
use crate::text::{counted, shortened};

const WIDTH: usize = 100;
/// Lines shown on each side of a difference.
const CONTEXT: usize = 5;

/// The first `most` lines, and how many more there are.
pub(super) fn first_lines(text: &[u8], most: usize) -> Vec<String> {
    let mut shown: Vec<_> = lines(text).take(most).map(plain).collect();
    shown.extend(left_out(lines(text).count() - shown.len(), "more line"));
    if shown.is_empty() {
        shown.push("(nothing)".into());
    }
    shown
}

/// The last `most` lines, after a mark for any before them.
pub(super) fn final_lines(text: &[u8], most: usize) -> Vec<String> {
    let skipped = lines(text).count().saturating_sub(most);
    let shown = lines(text).skip(skipped).map(plain);
    let earlier = (skipped > 0).then(|| "…".into());
    if text.is_empty() {
        first_lines(text, most)
    } else {
        earlier.into_iter().chain(shown).collect()
    }
}

/// Numbered lines around `place`, with that line marked and a caret under its column.
pub(super) fn around(text: &[u8], place: Place, shows_blanks: bool, marked: Style) -> Vec<String> {
    let show = if shows_blanks { with_visible_blanks } else { plain };
    let total = lines(text).count();
    let first = place.line.saturating_sub(CONTEXT);
    let end = total.min(place.line + CONTEXT + 1);
    let digits = (place.line + CONTEXT + 1).to_string().len();
    let mut shown = Vec::from_iter(left_out(first, "earlier line"));
    for (index, line) in lines(text).enumerate().take(end).skip(first) {
        let number = index + 1;
        if index != place.line {
            shown.push(format!("  {number:digits$} | {}", show(line)));
            continue;
        }
        // A difference far along a line brings the window with it.
        let skipped = if place.column < WIDTH / 2 { 0 } else { place.column - 20 };
        let lead = if skipped > 0 { "…" } else { "" };
        let indent = lead.width() + show(&line[skipped..place.column]).width();
        shown.push(format!(
            "{marked}> {number:digits$} | {lead}{}{marked:#}",
            show(&line[skipped..])
        ));
        shown.push(format!("  {:digits$} | {:indent$}{marked}^{marked:#}", "", ""));
    }
    if place.line >= total {
        shown.push(format!("{marked}> {:digits$} | (the output ends here){marked:#}", ""));
    }
    shown.extend(left_out(total - end, "more line"));
    shown
}

fn left_out(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("… {}", counted(count, noun)))
}

/// Enough of `line` to fill the width, whatever its characters.
fn start_of(line: &[u8]) -> &[u8] {
    &line[..line.len().min(4 * WIDTH + 4)]
}

fn plain(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    shortened(&printable(start_of(line)), WIDTH)
}

fn with_visible_blanks(line: &[u8]) -> String {
    shortened(&printable(start_of(line)).replace(' ', "·"), WIDTH)
}
