//! Writing a command as one line that any POSIX shell runs with exactly the same arguments.
//!
//! The line has only printable characters, so it is safe to show and survives copying. Other bytes
//! are made by `printf`, since dash, the `sh` of Debian and Ubuntu, has no `$'...'`.

use std::ffi::OsString;

use tiebreak_console::escape::is_printable;

/// `$(...)` drops the newlines at the end of its text, so those come from a variable, in which a
/// full stop protects one.
const SET_NEWLINE: &str = r"nl=$(printf '\n.')";
const NEWLINE: &str = "${nl%.}";

pub(crate) fn command_line(words: &[OsString]) -> String {
    let words = words.iter().map(|word| word.as_encoded_bytes());
    let line = words.clone().map(quoted).collect::<Vec<_>>().join(" ");
    match words.clone().any(|word| word.ends_with(b"\n")) {
        true => format!("({SET_NEWLINE}; {line})"),
        false => line,
    }
}

fn quoted(word: &[u8]) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-+./,:@".contains(character);
    match str::from_utf8(word).ok().filter(|text| text.chars().all(is_printable)) {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => {
            let newlines = word.iter().rev().take_while(|&&byte| byte == b'\n').count();
            let format = printf_format(&word[..word.len() - newlines]);
            format!(r#""$(printf '{format}'){}""#, NEWLINE.repeat(newlines))
        }
    }
}

/// A format that makes `printf` write `bytes`, and that can stand between single quotes.
fn printf_format(bytes: &[u8]) -> String {
    let octal = |bytes: &[u8]| bytes.iter().map(|byte| format!(r"\{byte:03o}")).collect::<String>();
    let mut format = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' => format += r"\n",
                '\t' => format += r"\t",
                '\\' => format += r"\\",
                '%' => format += "%%",
                // It would be read as an option.
                '-' if format.is_empty() => format += &octal(b"-"),
                // Some interactive shells look for `!` here, in spite of the single quotes.
                '\'' | '!' => format += &octal(&[character as u8]),
                _ if is_printable(character) => format.push(character),
                _ => format += &octal(character.to_string().as_bytes()),
            }
        }
        format += &octal(chunk.invalid());
    }
    format
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_gets_no_more_quoting_than_it_needs() {
        let words = ["./a.out", "Zoë", "", "a b", "it's", "{a,b}", "hi!", "-a\n\x1b%"];
        assert_eq!(
            command_line(&words.map(OsString::from)),
            r#"./a.out Zoë '' 'a b' 'it'\''s' '{a,b}' 'hi!' "$(printf '\055a\n\033%%')""#
        );
    }
}
