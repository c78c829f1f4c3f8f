//! The fast way through a large sheet whose XML is as the usual programs write it. calamine is the
//! plain twin: it reads the first cells, which must come out the same here, and it reads the whole
//! sheet if anything else turns up.

use std::borrow::Cow;
use std::io::Read;

use calamine::{Data, DataRef, ExcelDateTime, ExcelDateTimeType};
use foldhash::HashMap;

use crate::Error;
use crate::read::workbook::archive::Archive;
use crate::read::workbook::place::Place;

/// A cell's place, its value and the number of its style.
pub(super) type Cell<'a> = (Place, DataRef<'a>, usize);

/// The XML that is still to be read.
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    #[inline(always)]
    fn take(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    #[inline(always)]
    fn expect(&mut self, start: &str) -> Option<()> {
        self.take(start).then_some(())
    }

    /// All before the next sign that `end` starts with, which must be `end`.
    #[inline(always)]
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let before;
        (before, self.0) = self.0.split_at(self.0.bytes().position(|it| it == end.as_bytes()[0])?);
        self.expect(end).map(|()| before)
    }

    /// A `<t>` element.
    fn text(&mut self) -> Option<Cow<'a, str>> {
        let is_padded = self.take(r#"<t xml:space="preserve">"#);
        (is_padded || self.take("<t>")).then_some(())?;
        let text = unescaped(self.until("</t>")?)?;
        (is_padded || text.trim_ascii().len() == text.len()).then_some(text)
    }
}

fn unescaped(text: &str) -> Option<Cow<'_, str>> {
    if !text.bytes().any(|it| matches!(it, b'&' | b'_' | b'\r')) {
        return Some(text.into());
    }
    // `_x000D_` stands for a character.
    let is_escape = |it: &[u8]| matches!(it, [b'_', b'x', _, _, _, _, b'_']);
    quick_xml::escape::unescape(text)
        .ok()
        .filter(|it| !it.as_bytes().windows(7).any(is_escape) && !it.contains('\r'))
}

fn shared_strings(xml: &str) -> Option<Vec<Cow<'_, str>>> {
    let (before, after) = xml.split_once("<sst")?;
    let (mut rest, mut strings) = (Rest(after), Vec::new());
    (!before.contains("<!")).then_some(())?;
    if rest.until(">")?.ends_with('/') {
        return Some(strings);
    }
    while rest.take("<si>") {
        strings.push(rest.text()?);
        rest.expect("</si>")?;
    }
    rest.expect("</sst>").map(|()| strings)
}

struct Sheet<'a> {
    strings: Vec<Cow<'a, str>>,
    /// What calamine made of the first cells, less those that have been read here.
    sample: std::slice::Iter<'a, (Place, Data)>,
    /// By style: whether calamine takes a number for a date or a duration.
    meanings: HashMap<Option<usize>, Option<ExcelDateTimeType>>,
    from_1904: bool,
    is_in_row: bool,
    has_ended: bool,
}

enum Stored {
    /// A number is a float, whatever its style means.
    Value(DataRef<'static>),
    /// The number of a shared string.
    Shared(usize),
}

/// An element of the sheet's data, as far as it can be read without those before it.
enum Element {
    /// With its style.
    Cell(Place, Option<usize>, Stored),
    Row {
        is_empty: bool,
    },
    EndOfRow,
    EndOfData,
}

/// Those of a piece that cuts no cell in two, up to the end of the data.
fn elements(xml: &[u8], is_first: bool) -> Option<Vec<Element>> {
    let (mut rest, mut all) =
        (Rest(simdutf8::basic::from_utf8(xml).ok()?), Vec::with_capacity(xml.len() / 32));
    if is_first {
        rest.0 = rest.0.split_once("<sheetData>").filter(|it| !it.0.contains("<!"))?.1;
    }
    while !rest.0.is_empty() && !matches!(all.last(), Some(Element::EndOfData)) {
        all.push(if rest.take(r#"<c r=""#) {
            cell(&mut rest)?
        } else if rest.take("</row>") {
            Element::EndOfRow
        } else if rest.take(r#"<row r=""#) {
            number(rest.until("\"")?).filter(|row| (1..=1 << 20).contains(row))?;
            Element::Row { is_empty: rest.until(">")?.ends_with('/') }
        } else {
            rest.expect("</sheetData>").map(|()| Element::EndOfData)?
        });
    }
    Some(all)
}

#[inline]
fn cell(rest: &mut Rest<'_>) -> Option<Element> {
    let place = Place::named(rest.until("\"").filter(|it| !it.as_bytes().contains(&b'+'))?)?;
    let style = if rest.take(r#" s=""#) { Some(number(rest.until("\"")?)?) } else { None };
    let kind = if rest.take(r#" t=""#) { rest.until("\"")? } else { "n" };
    let mut value = Stored::Value(DataRef::Empty);
    if !rest.take("/>") {
        rest.expect(">")?;
        if rest.take("<f>") || rest.take("<f ") && !rest.until(">")?.ends_with('/') {
            rest.until("</f>")?;
        }
        if rest.take("<is>") {
            value = Stored::Value(DataRef::String(rest.text()?.into()));
            rest.expect("</is>")?;
        } else if rest.take("<v>") {
            value = match (kind, rest.until("</v>")?) {
                ("n", stored) => Stored::Value(DataRef::Float(stored.parse().ok()?)),
                ("s", index) => Stored::Shared(number(index)?),
                ("str", stored) => Stored::Value(DataRef::String(unescaped(stored)?.into())),
                ("b", stored @ ("0" | "1")) => Stored::Value(DataRef::Bool(stored == "1")),
                ("e", stored) => Stored::Value(DataRef::Error(stored.parse().ok()?)),
                _ => return None,
            };
        }
        rest.expect("</c>")?;
    }
    Some(Element::Cell(place, style, value))
}

impl Sheet<'_> {
    /// Takes in the [`elements`] of the next piece. Past the end of the data they do not matter.
    fn read(
        &mut self,
        elements: Option<Vec<Element>>,
        put: &mut dyn FnMut(Cell<'_>) -> Option<()>,
    ) -> Option<()> {
        for element in if self.has_ended { Vec::new() } else { elements? } {
            match element {
                Element::Cell(place, style, stored) => {
                    let known = self.sample.next();
                    let value = match stored {
                        Stored::Value(DataRef::Float(stored)) => {
                            self.number(stored, style, known)?
                        }
                        Stored::Value(value) => value,
                        Stored::Shared(index) => DataRef::SharedString(self.strings.get(index)?),
                    };
                    known
                        .is_none_or(|it| it.0 == place && it.1 == Data::from(value.clone()))
                        .then_some(())?;
                    put((place, value, style.unwrap_or(0)))?;
                }
                Element::EndOfRow if self.is_in_row => self.is_in_row = false,
                Element::Row { is_empty } if !self.is_in_row => self.is_in_row = !is_empty,
                Element::EndOfData if !self.is_in_row => self.has_ended = true,
                _ => return None,
            }
        }
        Some(())
    }

    fn number(
        &mut self,
        stored: f64,
        style: Option<usize>,
        known: Option<&(Place, Data)>,
    ) -> Option<DataRef<'static>> {
        if let Some((_, known)) = known {
            let meaning = match known {
                Data::DateTime(it) if it.is_duration() => Some(ExcelDateTimeType::TimeDelta),
                Data::DateTime(_) => Some(ExcelDateTimeType::DateTime),
                _ => None,
            };
            self.meanings.insert(style, meaning);
        }
        Some(match *self.meanings.get(&style)? {
            Some(meaning) => DataRef::DateTime(ExcelDateTime::new(stored, meaning, self.from_1904)),
            None => DataRef::Float(stored),
        })
    }
}

fn number(digits: &str) -> Option<usize> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

/// Gives `put` every cell of the sheet in `part`, unless it gives up on the way. `peek` is shown its XML.
pub(super) fn read(
    archive: &mut Archive,
    part: usize,
    (sample, from_1904): (&[(Place, Data)], bool),
    peek: impl FnMut(&[u8]) -> Result<(), Error> + Send,
    put: &mut dyn FnMut(Cell<'_>) -> Option<()>,
) -> Option<()> {
    // calamine looks for the shared strings beside this part.
    archive.has("xl/workbook.xml").then_some(())?;
    let mut xml = String::new();
    if let Ok(mut strings) = archive.part("xl/sharedStrings.xml") {
        strings.read_to_string(&mut xml).ok()?;
    }
    let strings = if xml.is_empty() { Vec::new() } else { shared_strings(&xml)? };
    let mut sheet = Sheet {
        strings,
        sample: sample.iter(),
        meanings: HashMap::default(),
        from_1904,
        is_in_row: false,
        has_ended: false,
    };
    let give_up = || Error::data(None, "the sheet is not plain");
    archive
        .verify_part_with(part, (peek, elements), |_, elements| {
            sheet.read(elements, put).ok_or_else(give_up)
        })
        .ok()?;
    (sheet.has_ended && sheet.sample.len() == 0).then_some(())
}
