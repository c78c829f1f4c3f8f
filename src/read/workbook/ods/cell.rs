//! One cell of an ods sheet. Its tag has the stored value, and its paragraphs what is shown.

use std::io::BufRead;

use calamine::{CellErrorType, Data};
use quick_xml::events::{BytesStart, Event};

use super::styles::Styles;
use crate::Error;
use crate::read::workbook::number_format::Format;
use crate::read::workbook::place::Place;
use crate::read::workbook::refusal::{damaged, too_long};
use crate::read::workbook::xml::{Xml, attribute, boolean, unescaped};
use crate::table::LONGEST_CELL;

/// A cell that is not empty.
pub(super) struct Cell {
    pub(super) content: Content,
    /// How many of its spaces the file gives as a count.
    pub(super) counted_spaces: u64,
}

pub(super) enum Content {
    Value(Data, Format),
    Uncomputed,
}

impl Content {
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Value(
                Data::String(text)
                | Data::DateTimeIso(text)
                | Data::DurationIso(text)
                | Data::Error(CellErrorType::Other(text)),
                _,
            ) => text.len() as u64,
            _ => 0,
        }
    }
}

#[derive(Default)]
pub(super) struct CellTag {
    pub(super) repeats: u64,
    /// The rows and the columns of the merge that starts here.
    pub(super) span: (u64, u64),
    /// The same for the cells that its formula fills.
    pub(super) matrix: (u64, u64),
    stored: Option<Data>,
    is_text: bool,
    is_error: bool,
    is_percentage: bool,
    /// That of its style, if it has one.
    pub(super) format: Option<Format>,
    pub(super) has_formula: bool,
}

impl CellTag {
    pub(super) fn new(tag: &BytesStart, styles: &Styles) -> Result<Self, Error> {
        let mut cell = Self { repeats: 1, span: (1, 1), matrix: (1, 1), ..Self::default() };
        let (mut first, mut named) = (None, None);
        // A cell may have values of several types. These are by `ValueType`.
        let mut values = [const { None }; 5];
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            let value = attribute.value;
            match attribute.key.local_name().as_ref() {
                "number-columns-repeated" => cell.repeats = count(&value)?,
                "number-rows-spanned" => cell.span.0 = count(&value)?,
                // Some writers give 0 for no span.
                "number-columns-spanned" => cell.span.1 = count(&value).unwrap_or(1),
                "number-matrix-rows-spanned" => cell.matrix.0 = count(&value).unwrap_or(1),
                "number-matrix-columns-spanned" => cell.matrix.1 = count(&value).unwrap_or(1),
                "style-name" => cell.format = Some(styles.format(&value)),
                "formula" => cell.has_formula = true,
                // LibreOffice gives a second type, in a namespace of its own.
                "value-type" if value == "error" => cell.is_error = true,
                "value-type" => {
                    cell.is_percentage |= value == "percentage";
                    named = named.or(ValueType::named(&value));
                }
                name => {
                    if let Some(kind) = ValueType::stored_in(name) {
                        first = first.or(Some(kind));
                        values[kind as usize] = Some(value);
                    }
                }
            }
        }
        cell.is_text = named == Some(ValueType::Text);
        let has_value = |&kind: &ValueType| values[kind as usize].is_some();
        if let Some(kind) = named.filter(|kind| cell.is_text || has_value(kind)).or(first)
            && let Some(value) = &values[kind as usize]
        {
            cell.stored = kind.parse(&unescaped(value)?)?;
        }
        Ok(cell)
    }

    /// Reads to the end of the cell whose tag this is.
    pub(super) fn read_cell(
        self,
        xml: &mut Xml<impl BufRead>,
        place: Place,
    ) -> Result<Option<Cell>, Error> {
        let Shown { text, paragraphs, counted_spaces } = Shown::read(xml, place)?;
        let mut format = self.format.unwrap_or_default();
        format.percent |= self.is_percentage;
        format.digits = padded_digits(&text);
        let error = |text| Data::Error(CellErrorType::Other(text));
        let value = match self.stored {
            Some(Data::String(stored)) if !stored.is_empty() => Data::String(stored),
            _ if self.is_error => error(text),
            Some(Data::Float(number)) if number != 0.0 => Data::Float(number),
            // The standard has no type for errors. Writers that keep to it store 0 or no text.
            Some(_) if is_error_text(&text) => error(text),
            Some(Data::String(_)) => return Ok(None),
            Some(stored) => stored,
            None if !text.is_empty() => Data::String(text),
            // A formula that gave empty text has no value either, but has an empty paragraph.
            None if self.has_formula && !self.is_text && paragraphs == 0 => {
                return Ok(Some(Cell { content: Content::Uncomputed, counted_spaces }));
            }
            None => return Ok(None),
        };
        let content = Content::Value(value, format);
        if content.bytes() > LONGEST_CELL as u64 {
            return Err(too_long(place.within_limits()?));
        }
        Ok(Some(Cell { content, counted_spaces }))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ValueType {
    Number,
    Text,
    Date,
    Time,
    Boolean,
}

impl ValueType {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "float" | "percentage" | "currency" => Self::Number,
            "string" => Self::Text,
            "date" => Self::Date,
            "time" => Self::Time,
            "boolean" => Self::Boolean,
            _ => return None,
        })
    }

    fn stored_in(attribute: &str) -> Option<Self> {
        match attribute {
            "value" => Some(Self::Number),
            _ => Self::named(attribute.strip_suffix("-value")?),
        }
    }

    fn parse(self, value: &str) -> Result<Option<Data>, Error> {
        let unlike = |what| damaged(format_args!("{value} is stored as {what}"));
        let trimmed = value.trim();
        Ok(Some(match self {
            Self::Text => Data::String(value.into()),
            _ if trimmed.is_empty() => return Ok(None),
            Self::Number => Data::Float(trimmed.parse().map_err(|_| unlike("a number"))?),
            Self::Date => Data::DateTimeIso(trimmed.into()),
            Self::Time => Data::DurationIso(trimmed.into()),
            Self::Boolean => Data::Bool(boolean(value).ok_or_else(|| unlike("true or false"))?),
        }))
    }
}

/// How many digits a number is shown with, if zeros pad it, as in `007`.
fn padded_digits(shown: &str) -> usize {
    let unsigned = shown.trim_start_matches(['-', '−']);
    if unsigned.starts_with('0') {
        unsigned.bytes().take_while(u8::is_ascii_digit).count()
    } else {
        0
    }
}

/// Whether it is like `#DIV/0!` or `Err:502`, in any language. `#1` and `###` are not.
fn is_error_text(text: &str) -> bool {
    let is_named = text.strip_prefix('#').is_some_and(|name| {
        name.starts_with(char::is_uppercase) && !name.contains(char::is_whitespace)
    });
    let is_numbered = text.split_once(':').is_some_and(|(word, code)| {
        let is_word = !word.is_empty() && word.trim_end().chars().all(char::is_alphabetic);
        is_word && matches!(code.trim_start().parse(), Ok(500..600_u16))
    });
    is_named || is_numbered
}

/// The text of a cell's own paragraphs.
#[derive(Default)]
struct Shown {
    text: String,
    paragraphs: u64,
    counted_spaces: u64,
}

impl Shown {
    fn read(xml: &mut Xml<impl BufRead>, place: Place) -> Result<Self, Error> {
        let mut shown = Self::default();
        // How many elements are open outside any paragraph, and how many from the paragraph in.
        let (mut outer, mut inner) = (1_u64, 0_u64);
        while outer > 0 {
            match xml.next()? {
                Event::Start(tag) if inner == 0 => match tag.local_name().as_ref() {
                    "p" | "h" => {
                        shown.text.extend((shown.paragraphs > 0).then_some('\n'));
                        shown.paragraphs += 1;
                        inner = 1;
                    }
                    "list" | "list-header" | "list-item" | "section" => outer += 1,
                    _ => xml.skip()?,
                },
                Event::Start(tag) if is_aside(&tag) => xml.skip()?,
                Event::Start(tag) => {
                    shown.add_white_space(&tag)?;
                    inner += 1;
                }
                Event::End(_) if inner > 0 => inner -= 1,
                Event::End(_) => outer -= 1,
                // Outside a paragraph, white space only indents the XML.
                Event::Text(text) if inner == 0 && text.trim_ascii().is_empty() => {}
                Event::Text(text) => shown.text += &text.xml10_content(),
                Event::CData(text) => shown.text += &text.xml10_content(),
                Event::GeneralRef(name) => shown.text += &unescaped(&format!("&{};", &*name))?,
                _ => {}
            }
            if shown.text.len() > LONGEST_CELL {
                return Err(too_long(place.within_limits()?));
            }
        }
        Ok(shown)
    }

    fn add_white_space(&mut self, tag: &BytesStart) -> Result<(), Error> {
        match tag.local_name().as_ref() {
            "tab" => self.text.push('\t'),
            "line-break" => self.text.push('\n'),
            "s" => {
                let spaces = attribute(tag, "c")?.as_deref().map_or(Ok(1), whole_number)?;
                let spaces = spaces.min(LONGEST_CELL as u64 + 1);
                self.counted_spaces += spaces;
                self.text += &" ".repeat(spaces as usize);
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether an element within a paragraph has text that is no part of it: a drawing, a comment, a
/// footnote, or a guide to pronunciation.
fn is_aside(tag: &BytesStart) -> bool {
    let (name, prefix) = tag.name().decompose();
    prefix.is_some_and(|prefix| matches!(prefix.as_ref(), "draw" | "dr3d" | "svg"))
        || matches!(name.as_ref(), "annotation" | "note" | "ruby-text" | "script" | "p" | "h")
}

fn whole_number(text: &str) -> Result<u64, Error> {
    text.trim().parse().map_err(|_| damaged(format_args!("{text} is stored as a count")))
}

pub(super) fn count(text: &str) -> Result<u64, Error> {
    match whole_number(text)? {
        0 => Err(damaged("a count of cells is 0")),
        count => Ok(count),
    }
}
