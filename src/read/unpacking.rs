//! Getting at a sheet's text: out of its workbook, or out of another encoding.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::open::Text;
use super::options::ReadOptions;
use super::sheet_search::{Fits, find_sheet};
use crate::base::message::{message, option};
use crate::table::WorkbookFacts;
use crate::{Error, Input, Options};

impl<'a> Text<'a> {
    pub(super) fn unpacked(
        mut input: Input<'a>,
        settings: &ReadOptions,
        options: &Options,
        fits: Fits<'_>,
    ) -> Result<Self, Error> {
        super::workbook::refuse_lookalike(&mut input)?;
        let is_workbook = super::workbook::is_workbook(input.peek(8)?);
        if is_workbook && settings.reads_every_sheet() {
            return Err(Error::rules(message![
                option("sheet"),
                " * is for the inputs that are ranked, and not gzipped: name one sheet here"
            ]));
        } else if is_workbook {
            let sheet = find_sheet(input, (settings, options), fits)?;
            let text = Self::of_a_workbook(Input::in_memory(sheet.csv.into()));
            return Ok(Self { notes: sheet.notes, facts: sheet.facts, ..text });
        } else if settings.sheet.is_some() && !settings.reads_every_sheet() {
            return Err(Error::rules(message![
                option("sheet"),
                " is for workbooks, and this input is text"
            ]));
        } else if let Some(label) = &settings.encoding {
            input = input.decoded(label)?;
        } else if let Some((marked, _)) = Encoding::for_bom(input.peek(3)?)
            && marked != UTF_8
        {
            input = input.decoded(marked.name())?;
        }
        Ok(Self {
            is_marked: input.was_recoded(),
            input,
            line: 1,
            separator: settings.separator,
            is_workbook,
            notes: Vec::new(),
            facts: WorkbookFacts::default(),
        })
    }
}

/// A workbook and the names of its sheets that are not hidden, or else the input as it was.
pub(crate) type Sheets<'a> = Result<(Cow<'a, [u8]>, Vec<String>), Input<'a>>;

/// Opens a workbook whose sheets are all to be read.
pub(crate) fn every_sheet<'a>(
    mut input: Input<'a>,
    settings: &ReadOptions,
) -> Result<Sheets<'a>, Error> {
    if !settings.reads_every_sheet() || !super::workbook::is_workbook(input.peek(8)?) {
        return Ok(Err(input));
    }
    let bytes = input.whole()?;
    let names = super::workbook::shown_sheets(&bytes)?;
    Ok(Ok((bytes, names)))
}

/// A failure to read is told when the input is read.
pub(crate) fn has_sheets(input: &mut Input<'_>) -> bool {
    input.peek(8).is_ok_and(super::workbook::is_workbook)
}
