//! The judge's format, enforced to the byte. Unlike the solvers, this forgives nothing.

use std::collections::HashMap;

use super::case::{Case, Row};
use super::format::{Fault, Format, Name, Number};
use super::interface::Judge;
use crate::text::{counted, grouped};

/// More than twice the longest legal input, so any longer one has a fault before this point.
pub(crate) const BYTES_TO_READ: u64 = 8 << 20;

/// Takes `text` apart if it is a legal input.
pub(crate) fn check(judge: &dyn Judge, text: &[u8]) -> Result<Case, Fault> {
    let format = judge.format();
    let at = |line| move |cause| Fault { line, cause };
    let mut lines = text.split_inclusive(|&byte| byte == b'\n').zip(1..);
    let (first, _) = lines.next().ok_or_else(|| at(1)("the input is empty".into()))?;
    let (count, header) = header(judge, &format, first).map_err(at(1))?;
    let promised = || format!("the first line promises {}", counted(count, "row"));

    let mut rows = Vec::new();
    let mut first_seen = HashMap::new();
    for (text, line) in lines {
        if rows.len() == count {
            return Err(at(line)(format!("{}, but {} follows them", promised(), quoted(text))));
        }
        let row = row(&format, text).map_err(at(line))?;
        if let Some(earlier) = first_seen.insert(&text[..row.name.len()], line) {
            let (label, name) = (format.name.label, &row.name);
            let cause =
                format!("the {label} \"{name}\" repeats line {earlier}; each must be distinct");
            return Err(at(line)(cause));
        }
        rows.push(row);
    }
    if rows.len() < count {
        let found = counted(rows.len(), "row");
        return Err(at(rows.len() + 2)(format!(
            "{}, but the input ends after {found}",
            promised()
        )));
    }
    let case = Case { header, rows };
    judge.broken_promise(&case).map_or(Ok(case), Err)
}

impl dyn Judge {
    /// An input that is known to be legal, taken apart.
    pub(crate) fn case_of(&self, legal: &[u8]) -> Case {
        check(self, legal).expect("only legal inputs are tried")
    }
}

fn header(judge: &dyn Judge, format: &Format, line: &[u8]) -> Result<(usize, Vec<u8>), String> {
    let fields = fields(line, "N", &format.header)?;
    let count = number(fields[0], &Number::new("N", judge.generator().judge_rows()))?;
    let value = |(text, field): (&&[u8], &Number)| match number(text, field)? {
        value if field.counts_places && value > count => {
            Err(format!("{} is {value}, but may not exceed N, which is {count}", field.label))
        }
        value => Ok(value as u8),
    };
    let values = fields[1..].iter().zip(&format.header).map(value).collect::<Result<_, _>>()?;
    ended(line).map(|()| (count as usize, values))
}

fn row(format: &Format, line: &[u8]) -> Result<Row, String> {
    let Name { label, length, bytes, in_words } = &format.name;
    let fields = fields(line, label, &format.marks)?;
    let name = fields[0];
    if !length.contains(&name.len()) || !name.iter().all(|byte| bytes.contains(byte)) {
        return Err(format!("the {label} must be {in_words}, found {}", quoted(name)));
    }
    let mark = |(text, field): (&&[u8], _)| number(text, field).map(|mark| mark as u8);
    let marks = fields[1..].iter().zip(&format.marks).map(mark).collect::<Result<_, _>>()?;
    ended(line).map(|()| Row { name: String::from_utf8_lossy(name).into(), marks })
}

/// Splits a line that must hold the field `first` and then `numbers`.
fn fields<'a>(line: &'a [u8], first: &str, numbers: &[Number]) -> Result<Vec<&'a [u8]>, String> {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    if let Some(flaw) = layout_flaw(line) {
        return Err(format!("{flaw}: {}", quoted(line)));
    }
    let fields: Vec<_> = line.split(|&byte| byte == b' ').collect();
    if fields.len() != 1 + numbers.len() {
        let rest: String = numbers.iter().map(|number| format!(" {}", number.label)).collect();
        let (wanted, found) = (counted(1 + numbers.len(), "field"), fields.len());
        return Err(format!("expected {wanted} ({first}{rest}), found {found}: {}", quoted(line)));
    }
    Ok(fields)
}

fn layout_flaw(line: &[u8]) -> Option<&'static str> {
    Some(match line {
        [] => "a blank line is not allowed",
        [0xEF, 0xBB, 0xBF, ..] => "a byte-order mark is not allowed",
        _ if line.contains(&0) || str::from_utf8(line).is_err() => {
            "this is not ASCII or UTF-8 text (name the file's encoding with --encoding)"
        }
        _ if line.contains(&b'\r') => "lines must end in LF alone, found a carriage return (CR)",
        _ if line.contains(&b'\t') => "fields must be one space apart, found a tab",
        _ if !line.is_ascii() => "only ASCII characters are allowed",
        [b' ', ..] => "a line may not start with a space",
        [.., b' '] => "a line may not end with a space",
        _ if line.windows(2).any(|pair| pair == b"  ") => {
            "fields must be one space apart, found more"
        }
        _ => return None,
    })
}

fn ended(line: &[u8]) -> Result<(), String> {
    match line {
        [.., b'\n'] => Ok(()),
        _ => Err("the last line must end in a newline (LF)".into()),
    }
}

fn number(text: &[u8], Number { label, range, .. }: &Number) -> Result<u64, String> {
    let wanted = if !text.iter().all(u8::is_ascii_digit) {
        "written in digits alone".to_owned()
    } else if let [b'0', _, ..] = text {
        "written with no leading zero".to_owned()
    } else {
        match String::from_utf8_lossy(text).parse() {
            Ok(value) if range.contains(&value) => return Ok(value),
            _ => format!("from {} to {}", range.start(), grouped(*range.end())),
        }
    };
    Err(format!("{label} must be {wanted}, found {}", quoted(text)))
}

/// The start of `text`, with every byte that the format forbids spelled out.
fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 40;
    let more = if text.len() > LONGEST { "..." } else { "" };
    format!("\"{}{more}\"", text[..text.len().min(LONGEST)].escape_ascii())
}
