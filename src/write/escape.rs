//! Keeps users' text as text in a page and in Markdown.

use std::borrow::Cow;

/// Control characters show as escapes, as they are invisible in a browser and drive a terminal.
/// Every kind of line end becomes `\n`.
fn visible(text: &str) -> Cow<'_, str> {
    let is_hidden = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\r' => shown.push('\n'),
            _ if is_hidden(character) => shown.extend(character.escape_debug()),
            _ => shown.push(character),
        }
    }
    shown.into()
}

/// Fit for an element, and for an attribute in double quotes.
pub(super) fn html(text: &str) -> Cow<'_, str> {
    match visible(text) {
        Cow::Borrowed(text) => html_escape::encode_double_quoted_attribute(text),
        Cow::Owned(text) => html_escape::encode_double_quoted_attribute(&text).into_owned().into(),
    }
}

/// A string of a style sheet, with its quotes. No sign in it can end the string, or the style sheet.
pub(super) fn css_string(text: &str) -> String {
    let escaped = |sign: char| match sign.is_alphanumeric() || sign == ' ' {
        true => sign.to_string(),
        false => format!("\\{:x} ", u32::from(sign)),
    };
    format!("\"{}\"", String::from_iter(visible(text).chars().map(escaped)))
}

/// Whether text with no control character is sure to stay as it is, in Markdown and in a page.
#[inline]
pub(super) fn is_inert(text: &str) -> bool {
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric() | matches!(byte, b' ' | b'-' | b'\'' | b',' | 0x80..)
    };
    text.bytes().fold(true, |all, byte| all & is_plain(byte))
}

/// The same for all cells of some lines, which may have points too.
pub(super) fn are_inert(lines: &[u8]) -> bool {
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric() | matches!(byte, b' ' | b'-' | b'.' | b',' | b';' | b'\n')
    };
    lines.iter().fold(true, |all, &byte| all & is_plain(byte))
        && memchr::memmem::find(lines, b"www").is_none()
}

/// Fit for a cell of a table. Signs that can mean nothing where they stand are left readable.
pub(super) fn markdown(text: &str) -> String {
    let text = visible(text.trim());
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' => true,
            '_' => {
                !before.ends_with(char::is_alphanumeric)
                    || !after.starts_with(char::is_alphanumeric)
            }
            // These two would make a link of an address.
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => false,
        };
        match character {
            // Not every dialect lets a backslash escape these.
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\n' => escaped.push_str("<br>"),
            _ if is_markup => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
