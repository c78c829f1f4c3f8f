//! A workbook of one sheet, in which numbers are numbers and show as they do in the other formats.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use foldhash::HashMap;
use rust_xlsxwriter::{
    Format, FormatAlign, FormatBorder, IgnoreError, Workbook, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

use super::decimals::places;
use super::discard;
use super::profile::{ColumnProfile, MOST_DIGITS, loses_digits};
use super::writer::{Look, Writer};
use crate::base::note::Note;
use crate::base::text::{counted, excerpt};
use crate::table::{Cell, Column, Report, Role};
use crate::value::{Kind, Number, Scalar, significant_digits};

/// Excel's limits. The header takes one more row.
const MOST_ROWS: usize = 1_048_575;
const MOST_COLUMNS: usize = 16_384;
const LONGEST_TEXT: usize = 32_767;

/// A larger sheet goes row by row through a temporary file, and is never whole in memory.
const MOST_CELLS_IN_MEMORY: usize = 200_000;
/// A sheet of this many bytes of XML needs the later kind of zip archive, which not all programs open.
const LARGEST_PLAIN_ZIP: usize = u32::MAX as usize;

/// Longer text wraps.
const WIDEST: usize = 60;
/// Columns that are wider than this in all are printed in landscape.
const PORTRAIT: usize = 100;
/// In points.
const LINE_HEIGHT: usize = 15;
const TALLEST_ROW: usize = 409;
const DAY: i64 = 86_400;
/// Excel's number for 1 January 1970.
const UNIX_EPOCH: f64 = 25_569.0;

pub(super) struct Xlsx;

impl Writer for Xlsx {
    fn write(&self, report: &dyn Report, _: &Look, out: &mut dyn Write) -> io::Result<Vec<Note>> {
        let profiles = profiles_within_limits(report).map_err(|fault| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{fault}: write CSV instead"))
        })?;
        // rust_xlsxwriter panics if it cannot write its temporary file.
        let book = catch_unwind(AssertUnwindSafe(|| workbook(report, &profiles)));
        save(book.map_err(|_| no_room())?.map_err(io::Error::other)?, out)?;
        out.flush()?;
        Ok(Vec::new())
    }

    fn is_text(&self) -> bool {
        false
    }
}

fn no_room() -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::other(format!(
        "a large workbook needs room for a temporary file in {}",
        folder.display()
    ))
}

fn workbook(report: &dyn Report, profiles: &[ColumnProfile]) -> Result<Workbook, XlsxError> {
    let mut book = Workbook::new();
    // A cell's tags take under 80 bytes.
    let row_bytes: usize = profiles.iter().map(|it| 80 + 3 * it.units).sum();
    book.use_zip_large_file(row_bytes.saturating_mul(report.len()) > LARGEST_PLAIN_ZIP);
    let sheet = match report.len() * profiles.len() {
        ..=MOST_CELLS_IN_MEMORY => book.add_worksheet(),
        _ => book.add_worksheet_with_constant_memory().map_err(|_| no_room())?,
    };
    lay_out(sheet, report, profiles)?;
    fill(sheet, report, profiles)?;
    Ok(book)
}

/// The archive comes through a pipe, as rust_xlsxwriter takes only a writer that can change threads.
fn save(mut book: Workbook, out: &mut dyn Write) -> io::Result<()> {
    let (mut archive, into_pipe) = io::pipe()?;
    let pack = move || book.save_to_writer(io::BufWriter::with_capacity(64 << 10, into_pipe));
    thread::scope(|scope| {
        let packer = thread::Builder::new().spawn_scoped(scope, pack)?;
        let copied = io::copy(&mut archive, out);
        // If `out` has failed, the rest is let go: the zip crate prints a complaint when it cannot finish.
        io::copy(&mut archive, &mut io::sink())?;
        let packed = packer.join();
        copied?;
        packed.map_err(|_| no_room())?.map_err(io::Error::other)
    })
}

fn profiles_within_limits(report: &dyn Report) -> Result<Vec<ColumnProfile>, String> {
    let columns = report.columns();
    for (count, most, what) in
        [(report.len(), MOST_ROWS, "row"), (columns.len(), MOST_COLUMNS, "column")]
    {
        if count > most {
            return Err(format!(
                "the standings have {}, and xlsx holds {most}",
                counted(count, what)
            ));
        }
    }
    let profiles = ColumnProfile::of_columns(report);
    match profiles.iter().position(|profile| profile.units > LONGEST_TEXT) {
        None => Ok(profiles),
        Some(at) => {
            let (name, length) = (excerpt(columns[at].name().as_bytes()), profiles[at].units);
            Err(format!(
                "a cell of the column {name} has {length} characters, and xlsx holds {LONGEST_TEXT}"
            ))
        }
    }
}

fn fill(
    sheet: &mut Worksheet,
    report: &dyn Report,
    profiles: &[ColumnProfile],
) -> Result<(), XlsxError> {
    for ((at, column), profile) in (0..).zip(report.columns()).zip(profiles) {
        let format =
            text_format(column.heading(), profile).set_bold().set_border_bottom(FormatBorder::Thin);
        sheet.write_string_with_format(0, at, column.heading(), &format)?;
    }
    fit_height(sheet, 0, report.columns().iter().map(Column::heading))?;
    let mut formats = HashMap::<String, Format>::default();
    for (line, row) in (1..).zip(report.rows()) {
        fit_height(sheet, line, row.cells().iter().map(Cell::text))?;
        for ((at, cell), profile) in (0..).zip(row.cells()).zip(profiles) {
            let column = &report.columns()[usize::from(at)];
            let text = cell.text();
            let is_discard = discard::is_marked(cell);
            match Stored::of(cell, column, profile) {
                Stored::Text if text.is_empty() => continue,
                // A number format has no hold on a logical value, so that is text too.
                Stored::Text | Stored::Truth(_) if is_discard => {
                    let format = text_format(text, profile).set_num_format(r"\(@\)");
                    sheet.write_string_with_format(line, at, text, &format)
                }
                Stored::Text => {
                    sheet.write_string_with_format(line, at, text, &text_format(text, profile))
                }
                Stored::Truth(holds) => {
                    sheet.write_boolean_with_format(line, at, holds, &text_format(text, profile))
                }
                Stored::Number(number, code) => {
                    let code = if is_discard { discard_code(&code, number) } else { code };
                    let format = formats
                        .entry(code)
                        .or_insert_with_key(|code| Format::new().set_num_format(code));
                    sheet.write_number_with_format(line, at, number, format)
                }
            }?;
        }
    }
    Ok(())
}

/// The number format `code` in parentheses. Without a section of its own, -3 would show as `-(3)`.
fn discard_code(code: &str, number: f64) -> String {
    if number < 0.0 { format!(r"\({code}\);\(\-{code}\)") } else { format!(r"\({code}\)") }
}

/// LibreOffice does not make room for wrapped text by itself.
fn fit_height<'a>(
    sheet: &mut Worksheet,
    row: u32,
    cells: impl Iterator<Item = &'a str>,
) -> Result<(), XlsxError> {
    let wrapped = |line: &str| {
        if line.len() > WIDEST { line.width().div_ceil(WIDEST) } else { 1 }
    };
    let lines = cells.map(|text| text.lines().map(wrapped).sum::<usize>()).max();
    if let Some(lines @ 2..) = lines {
        sheet.set_row_height(row, (lines * LINE_HEIGHT).min(TALLEST_ROW) as f64)?;
    }
    Ok(())
}

/// The format `@` keeps `=1+1` and `007` as text even when someone edits the cell.
fn text_format(text: &str, profile: &ColumnProfile) -> Format {
    let mut format = Format::new();
    if profile.has_ids || text.starts_with(['=', '+', '-', '@']) {
        format = format.set_num_format("@");
    }
    format = match profile.is_right_aligned() {
        true => format.set_align(FormatAlign::Right),
        // Or the rank 1 and the id 0038 beside it would read as 10038.
        false => format.set_align(FormatAlign::Left).set_indent(1),
    };
    if profile.width > WIDEST || text.contains('\n') {
        format = format.set_text_wrap();
    }
    format
}

fn lay_out(
    sheet: &mut Worksheet,
    report: &dyn Report,
    profiles: &[ColumnProfile],
) -> Result<(), XlsxError> {
    sheet.set_name("Standings")?.set_freeze_panes(1, 0)?;
    sheet.set_repeat_rows(0, 0)?.set_print_fit_to_pages(1, 0);
    let mut whole_width = 0;
    for (at, profile) in (0..).zip(profiles) {
        // The unit is the width of a digit, and bold or capital letters are wider.
        let width = profile.width.max(profile.date_width).min(WIDEST) * 9 / 8 + 3;
        sheet.set_column_width(at, width as f64)?;
        whole_width += width;
        if profile.has_ids {
            sheet.ignore_error_range(
                0,
                at,
                report.len() as u32,
                at,
                IgnoreError::NumberStoredAsText,
            )?;
        }
    }
    if whole_width > PORTRAIT {
        sheet.set_landscape();
    }
    Ok(())
}

enum Stored {
    Text,
    Truth(bool),
    /// With its number format.
    Number(f64, String),
}

impl Stored {
    /// Whatever Excel cannot hold or show stays text: a negative duration, a date before March
    /// 1900 or with an offset, a number with too many digits.
    fn of(cell: &Cell, column: &Column, profile: &ColumnProfile) -> Self {
        let (Some(Scalar { kind, amount }), false) = (&cell.scalar, profile.has_ids) else {
            return Self::Text;
        };
        let text = cell.text().trim();
        let stored = match kind {
            Kind::Number if column.role() == Role::Input && would_change(text, amount, column) => {
                None
            }
            Kind::Number => number(amount, text),
            Kind::Duration => duration(amount, text),
            Kind::Date => date(amount),
            Kind::Truth if ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(text)) => {
                return Self::Truth(!amount.is_zero());
            }
            Kind::Truth | Kind::Instant => None,
        };
        stored.map_or(Self::Text, |(number, code)| Self::Number(number, code))
    }
}

/// Whether a cell that was typed would be another thing as a number. One that no rule counts with
/// may be an address, a phone number or a code that only looks like one.
fn would_change(text: &str, amount: &Number, column: &Column) -> bool {
    let is_kept = significant_digits(text) <= MOST_DIGITS
        || amount.to_string().parse().ok().and_then(Number::shortest_decimal).as_ref()
            == Some(amount);
    let count = |signs: &[char]| text.matches(signs).count();
    let digits = text.trim_start_matches(['-', '−']);
    let has_odd_groups = count(&[',']) == 0 && count(&['.']) > 1
        || count(&[',', '.']) == 0 && text.trim_end_matches(['%', ' ']).contains([' ', '\'', '’']);
    let is_padded = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let may_be_a_code = has_odd_groups
        || is_padded
        || digits.contains(|it: char| it.is_numeric() && !it.is_ascii())
        || text.ends_with(['.', ','])
        || amount.is_zero() && digits.len() < text.len();
    !is_kept || may_be_a_code && !column.is_counted
}

fn number(amount: &Number, text: &str) -> Option<(f64, String)> {
    if loses_digits(text.trim_start_matches('0')) {
        return None;
    }
    let (number, code) = match text.strip_suffix(['%', '％']) {
        Some(text) => (over(amount, 100)?, format!("0{}%", fraction_code(amount, text))),
        None if text.contains(['e', 'E']) => (amount.to_f64(), "General".into()),
        None => (amount.to_f64(), format!("0{}", fraction_code(amount, text))),
    };
    (number.is_normal() || amount.is_zero()).then_some((number, code))
}

fn duration(seconds: &Number, text: &str) -> Option<(f64, String)> {
    let clock = if text.matches([':', '：']).count() > 1 { "[h]:mm:ss" } else { "[m]:ss" };
    let mut fraction = fraction_code(seconds, text);
    // Excel shows time to the millisecond.
    fraction.truncate(".000".len());
    let days = over(seconds, DAY).filter(|days| (0.0..1e6).contains(days))?;
    Some((days, format!("{clock}{fraction}")))
}

fn date(seconds: &Number) -> Option<(f64, String)> {
    let day = over(seconds, DAY)? + UNIX_EPOCH;
    let code = match seconds.exact_places() {
        _ if day.fract() == 0.0 => "yyyy-mm-dd",
        Some(0) => "yyyy-mm-dd hh:mm:ss",
        _ => "yyyy-mm-dd hh:mm:ss.000",
    };
    (day >= 61.0).then(|| (day, code.into()))
}

fn over(amount: &Number, divisor: i64) -> Option<f64> {
    Some(amount.over(&Number::whole(divisor)).ok()?.to_f64())
}

/// `.00` for `7.50`, and nothing for `7`.
fn fraction_code(amount: &Number, text: &str) -> String {
    match places(amount, text).min(30) {
        0 => String::new(),
        places => format!(".{:0<places$}", ""),
    }
}
