//! Turns a sheet of an xlsx, xls or ods workbook into comma-separated text, so that everything
//! after it reads a workbook as it reads any other sheet.

mod archive;
mod book;
mod cell;
mod choice;
mod lookalike;
mod merges;
mod number_format;
mod ods;
mod place;
mod records;
mod refusal;
mod state;
mod xls;
mod xlsx;
mod xml;

use std::num::NonZeroUsize;

use super::options::{EVERY_SHEET, ReadOptions};
use crate::base::stop::unless_it_panics;
use crate::{Error, Options};
use archive::Archive;
use book::Book;
pub(super) use choice::{Choice, several_fit};
pub(crate) use lookalike::refuse_lookalike;
pub(super) use records::Unpacked;
use refusal::{damaged, no_workbook, unreadable};

const ZIP: &[u8] = b"PK\x03\x04";
/// The container of xls, and of any xlsx that has a password.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

pub(super) struct Workbook<'a> {
    book: Box<dyn Book + 'a>,
}

/// Whether a file that starts so is for [`Workbook::open`].
pub(crate) fn is_workbook(first_bytes: &[u8]) -> bool {
    first_bytes.starts_with(ZIP) || first_bytes.starts_with(COMPOUND_FILE)
}

impl<'a> Workbook<'a> {
    /// Also gives the sheets that may be read: that of this name, or else all that are not hidden.
    pub(super) fn open(
        bytes: &'a [u8],
        sheet: Option<&str>,
        options: &Options,
    ) -> Result<(Self, Vec<Choice>), Error> {
        let book = guarded(|| open_by_format(bytes, sheet, options))?;
        let choices = Choice::among(book.sheets(), sheet)?;
        Ok((Self { book }, choices))
    }

    pub(super) fn unpack(
        &mut self,
        choice: &Choice,
        settings: &ReadOptions,
    ) -> Result<Unpacked, Error> {
        let (records, state) = guarded(|| self.book.read(choice, settings.decimal))?;
        records.finish(choice, state, settings.skips_hidden)
    }
}

/// The names of the sheets that are not hidden.
pub(super) fn shown_sheets(bytes: &[u8]) -> Result<Vec<String>, Error> {
    Ok(for_names(bytes)?.1.into_iter().map(|choice| choice.name).collect())
}

/// The names of all of a workbook's sheets, the hidden ones too.
pub(crate) fn sheet_names(bytes: &[u8]) -> Result<Vec<String>, Error> {
    Ok(for_names(bytes)?.0.book.sheets().iter().map(|sheet| sheet.name.clone()).collect())
}

fn for_names(bytes: &[u8]) -> Result<(Workbook<'_>, Vec<Choice>), Error> {
    Workbook::open(bytes, Some(EVERY_SHEET), &Options::default().threads(NonZeroUsize::MIN))
}

/// calamine 0.40 panics on some damage, such as to an xls file's list of texts. Every call of it is
/// below this one. This needs a build that unwinds.
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    unless_it_panics(work).unwrap_or_else(|| Err(damaged("a part of it cannot be read")))
}

fn open_by_format<'a>(
    bytes: &'a [u8],
    sheet: Option<&str>,
    options: &Options,
) -> Result<Box<dyn Book + 'a>, Error> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Ok(Box::new(xls::XlsBook::open(bytes)?));
    }
    let archive = Archive::open(bytes.into(), options)?;
    if archive.has("mimetype") {
        Ok(Box::new(ods::OdsBook::open(archive, sheet)?))
    } else if archive.has("xl/workbook.bin") {
        Err(unreadable("an xlsb workbook"))
    } else if archive.has("word/document.xml") || archive.has("ppt/presentation.xml") {
        Err(no_workbook("an Office document"))
    } else if archive.has("_rels/.rels") {
        Ok(Box::new(xlsx::XlsxBook::open(archive)?))
    } else {
        Err(no_workbook("a zip archive"))
    }
}
