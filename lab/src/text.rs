//! Numbers, times and other programs' output, worded for a report.

use std::time::Duration;

use tiebreak_console::escape::printable;
use unicode_width::UnicodeWidthStr;

/// At most `width` characters of `text`, ending in `…` if some are left out.
pub(crate) fn shortened(text: &str, width: usize) -> String {
    match text.chars().nth(width) {
        Some(_) => text.chars().take(width - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// At most `width` characters of `text`, from both ends: commands often differ only at one of them.
pub(crate) fn abridged(text: &str, width: usize) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    if characters.len() > width {
        characters.splice(width / 3..characters.len() + 1 + width / 3 - width, ['…']);
    }
    characters.into_iter().collect()
}

/// The last `most` lines of a program's standard error.
pub(crate) fn last_lines(errors: &[u8], most: usize) -> Vec<String> {
    // A sanitizer ends its report with a map of memory, which would push out the cause.
    let end = memchr::memmem::rfind(errors, b"Shadow bytes around").unwrap_or(errors.len());
    let all: Vec<_> = super::compare::lines(errors[..end].trim_ascii_end()).collect();
    let show = |line: &&[u8]| abridged(&printable(line.trim_ascii_end()), 160);
    all[all.len().saturating_sub(most)..].iter().map(show).collect()
}

/// The same, to follow a message.
pub(crate) fn last_words(errors: &[u8]) -> String {
    last_lines(errors, 10).iter().map(|line| format!("\n  {line}")).collect()
}

/// `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 row`, `1,000 rows`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Three significant digits, or the whole part where that is longer.
pub(crate) fn rounded(value: f64) -> String {
    let decimals = match value {
        ..0.09995 => 4,
        ..0.9995 => 3,
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    };
    format!("{value:.decimals$}")
}

/// A score, to at most six places: `100`, `33.333333`.
pub(crate) fn trimmed_number(value: f64) -> String {
    format!("{:.6}", value + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}

/// A measured time: `3.21 ms`, `1.50 s`.
pub(crate) fn milliseconds(ms: f64) -> String {
    match ms {
        ..999.5 => format!("{} ms", rounded(ms)),
        _ => format!("{} s", rounded(ms / 1000.0)),
    }
}

/// A limit on time, as it was given: `2 s`, `0.25 s`.
pub(crate) fn seconds(limit: Duration) -> String {
    format!("{} s", limit.as_secs_f64())
}

/// A measured time.
pub(crate) fn duration(time: Duration) -> String {
    milliseconds(time.as_secs_f64() * 1000.0)
}

/// Rows of cells as lines, with each column as wide as its widest cell. `right` has those of numbers.
pub(crate) fn aligned(rows: &[Vec<String>], right: std::ops::Range<usize>) -> Vec<String> {
    let width =
        |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.width())).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width));
    let padded = |(at, cell): (usize, &String)| {
        let blanks = " ".repeat(widths[at] - cell.width());
        if right.contains(&at) { blanks + cell } else { cell.clone() + &blanks }
    };
    let line = |row: &Vec<String>| {
        Vec::from_iter(row.iter().enumerate().map(padded)).join("  ").trim_end().into()
    };
    rows.iter().map(line).collect()
}

/// `1.75 MiB`.
pub(crate) fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", rounded(bytes as f64 / f64::from(1 << 20)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_stray_bytes_are_escaped() {
        let text = ["Zoë \"a\\b\"\x1b[2J\u{202e}".as_bytes(), b"\xff"].concat();
        assert_eq!(printable(&text), r#"Zoë "a\b"\u{1b}[2J\u{202e}\xff"#);
    }

    #[test]
    fn long_text_is_cut_to_the_width() {
        assert_eq!([shortened("abcdefgh", 6), abridged("abcdefgh", 6)], ["abcde…", "ab…fgh"]);
        assert_eq!([shortened("abcdef", 6), abridged("abcdef", 6)], ["abcdef"; 2]);
    }

    #[test]
    fn numbers_keep_three_digits() {
        assert_eq!(counted(1_002_003, "row"), "1,002,003 rows");
        assert_eq!([0.5, 9.996, 999.6].map(milliseconds), ["0.500 ms", "10.0 ms", "1.00 s"]);
    }
}
