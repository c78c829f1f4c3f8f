//! Showing other people's text so that it cannot drive a terminal.

use std::ffi::OsStr;

/// Whether `character` shows as itself, on its own.
pub fn is_printable(character: char) -> bool {
    matches!(character, '\'' | '"' | '\\') || character.escape_debug().len() == 1
}

/// `bytes` as text that cannot drive a terminal: whatever is not printable is escaped.
pub fn printable(bytes: &[u8]) -> String {
    escaping_all_but(is_printable, bytes)
}

/// A file's name as text that cannot drive a terminal. Unlike [`printable`], which must show every
/// difference between two outputs, it keeps accents and wide spaces as they are.
pub fn file_name(name: impl AsRef<OsStr>) -> String {
    escaping_all_but(|character| !is_control(character), name.as_ref().as_encoded_bytes())
}

/// A message of some lines, with every other control character escaped.
pub fn message(text: &str) -> String {
    escaping_all_but(|character| character == '\n' || !is_control(character), text.as_bytes())
}

/// `value` as indented JSON, with the control characters that JSON allows in a string escaped too.
pub fn json_text(value: &serde_json::Value) -> String {
    let mut text = String::new();
    for character in format!("{value:#}\n").chars() {
        match character != '\n' && is_control(character) {
            true => text += &format!("\\u{:04x}", u32::from(character)),
            false => text.push(character),
        }
    }
    text
}

/// Includes the characters that break a line, or change the direction of the text after them.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaping_all_but(is_kept: fn(char) -> bool, bytes: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match is_kept(character) {
                true => shown.push(character),
                false => shown.extend(character.escape_debug()),
            }
        }
        shown.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    shown
}
