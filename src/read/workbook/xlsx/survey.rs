//! What calamine does not tell of an xlsx workbook, or tells only after a pass of its own. It is
//! found by searching the XML while its checksum is verified.

use foldhash::HashMap;
use memchr::memmem;
use quick_xml::events::{BytesStart, Event};

use super::hidden;
use crate::Error;
use crate::read::workbook::archive::Archive;
use crate::read::workbook::place::Block;
use crate::read::workbook::refusal::damaged;
use crate::read::workbook::state::SheetState;
use crate::read::workbook::xml::{attribute, flag};

/// calamine takes a cell for an empty one if its value is in a CDATA section, or is followed by its
/// formula or by a second value. Each sign of that comes with a byte of it that most sheets lack.
const MISREAD: [(&str, u8); 3] = [("<v><![CDATA[", b'!'), ("</v><f", b'f'), ("</is><v", b'i')];

#[derive(Default)]
pub(super) struct Survey {
    /// Whether the formulas are to be calculated when the workbook is opened.
    pub(super) asks_to_calculate: bool,
    /// Whether automatic calculation was off, and cells were changed or may have been.
    pub(super) is_out_of_date: bool,
    /// By their index in the archive. Any part may be a sheet.
    parts: HashMap<usize, Sheet>,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub(super) merges: Vec<Block>,
    /// The blocks that array formulas fill. Only the first cell of each has the formula.
    pub(super) arrays: Vec<Block>,
    pub(super) has_formulas: bool,
    pub(super) is_misread: bool,
    pub(super) hides_rows: bool,
    /// Its hidden columns.
    pub(super) state: SheetState,
    /// A block whose name is wrong, which matters only if this sheet is read.
    misnamed: Option<String>,
}

impl Survey {
    /// `xml` is the next piece of the part, and cuts no tag in two.
    pub(super) fn see(&mut self, part: usize, xml: &[u8]) -> Result<(), Error> {
        // A search for a tag stops at nearly every cell, so one byte of it is looked for first.
        let has = |(text, rare): (&str, u8)| {
            memchr::memchr(rare, xml).is_some() && memmem::find(xml, text.as_bytes()).is_some()
        };
        let sheet = self.parts.entry(part).or_default();
        sheet.has_formulas = sheet.has_formulas || has(("</f>", b'f')) || has((":f>", b'f'));
        sheet.is_misread |= MISREAD.into_iter().any(has);
        for tag in tags_with(xml, "mergeCell", &["mergeCell"]) {
            let block = sheet.block(&tag)?;
            sheet.merges.extend(block);
        }
        for tag in tags_with(xml, "array", &["f"]) {
            let block = sheet.block(&tag)?;
            sheet.arrays.extend(block);
        }
        for tag in hidden::SIGNS.into_iter().flat_map(|sign| tags_with(xml, sign, &["row", "col"]))
        {
            match tag.local_name().as_ref() {
                _ if !hidden::hides(&tag)? => {}
                "row" => sheet.hides_rows = true,
                _ => hidden::add_columns(&tag, &mut sheet.state)?,
            }
        }
        for tag in tags_with(xml, "alcPr", &["calcPr", "sheetCalcPr"]) {
            self.asks_to_calculate |= flag(&tag, "fullCalcOnLoad")? == Some(true);
            // Only Excel says whether the calculation is complete.
            let is_complete = flag(&tag, "calcCompleted")?.or(flag(&tag, "calcOnSave")?);
            self.is_out_of_date |= is_complete == Some(false)
                && attribute(&tag, "calcMode")?.as_deref() == Some("manual");
        }
        Ok(())
    }

    /// For a part that is to be seen again from its start.
    pub(super) fn forget(&mut self, part: usize) {
        self.parts.remove(&part);
    }

    pub(super) fn take_sheet(
        &mut self,
        part: usize,
        archive: &mut Archive,
    ) -> Result<Sheet, Error> {
        // A sheet's part need not be named as XML.
        if !self.parts.contains_key(&part) {
            archive.verify_part(part, |xml| self.see(part, xml))?;
        }
        let sheet = self.parts.remove(&part).unwrap_or_default();
        match &sheet.misnamed {
            Some(name) => Err(damaged(format_args!("{name} is stored as a range of cells"))),
            None => Ok(sheet),
        }
    }
}

impl Sheet {
    fn block(&mut self, tag: &BytesStart) -> Result<Option<Block>, Error> {
        let Some(name) = attribute(tag, "ref")? else { return Ok(None) };
        let block = Block::named(&name.replace('$', ""));
        if block.is_none() {
            self.misnamed = Some(name);
        }
        Ok(block)
    }
}

/// The opening tags that have one of these `names`, and `text` within them.
fn tags_with<'a>(
    xml: &'a [u8],
    text: &'a str,
    names: &'a [&str],
) -> impl Iterator<Item = BytesStart<'a>> {
    let mut searched = 0;
    memmem::find_iter(xml, text).filter_map(move |found| {
        // Each byte is looked back over once, however often a long text has the word.
        let from = std::mem::replace(&mut searched, found);
        let start = from + memchr::memrchr(b'<', &xml[from..found])?;
        let mut reader = quick_xml::Reader::from_reader(&xml[start..]);
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag))
                if names.contains(&tag.local_name().as_ref())
                    && found < start + reader.buffer_position() as usize =>
            {
                Some(tag)
            }
            _ => None,
        }
    })
}
