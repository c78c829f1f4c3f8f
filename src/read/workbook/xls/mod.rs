//! Reads the sheets of an Excel 97 to 2003 workbook.

mod stream;
mod survey;

use std::io::{self, Cursor, Read, Write};

use calamine::{Data, Reader, Sheet, Xls, XlsError, XlsOptions};
use cfb::CompoundFile;

use super::book::Book;
use super::cell::Speller;
use super::choice::Choice;
use super::place::{Block, Place};
use super::records::Records;
use super::refusal::SPARE_CELLS;
use super::refusal::{damaged, locked, no_workbook, too_sparse};
use super::state::SheetState;
use crate::Error;
use crate::value::Side;
use survey::Survey;

pub(super) struct XlsBook {
    survey: Survey,
    book: Xls<Cursor<Vec<u8>>>,
}

impl XlsBook {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, Error> {
        let mut stream = workbook_stream(bytes)?;
        let survey = Survey::of(&mut stream)?;
        let file = compound_file(stream).map_err(damaged)?;
        let mut options = XlsOptions::default();
        // A filled cell takes at least six bytes of the file.
        options.max_cells = SPARE_CELLS as usize + bytes.len() / 2;
        Ok(Self { survey, book: Xls::new_with_options(file, options).map_err(refusal)? })
    }
}

impl Book for XlsBook {
    fn sheets(&self) -> &[Sheet] {
        self.book.sheets_metadata()
    }

    fn read(
        &mut self,
        choice: &Choice,
        decimal: Option<Side>,
    ) -> Result<(Records, SheetState), Error> {
        let Self { survey, book } = self;
        if book.sheets_metadata().iter().filter(|sheet| sheet.name == choice.name).count() > 1 {
            return Err(damaged("two sheets have the same name"));
        }
        let merges = book.merge_cells_by_sheet_name(&choice.name).map_err(refusal)?;
        let merges =
            merges.iter().map(|merge| Block::between(merge.start.into(), merge.end.into()));
        let range = book.worksheet_range(&choice.name).map_err(refusal)?;
        let sheet = &survey.sheets[choice.index];
        // calamine leaves out a cell whose text is not in the workbook's list.
        let is_lost =
            |&&cell: &&(u32, u32)| matches!(range.get_value(cell), None | Some(Data::Empty));
        if let Some(&cell) = sheet.texts.iter().find(is_lost) {
            return Err(damaged(format_args!(
                "the text of {} is lost",
                Place::from(cell).within_limits()?
            )));
        }

        let mut records = Records::new(merges.collect(), decimal);
        let mut speller = Speller::new(book.has_1904_epoch());
        let mut uncomputed = survey.uncomputed(sheet).into_iter().peekable();
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let place = Place::from((top + row as u32, left + column as u32));
            while let Some(absent) = uncomputed.next_if(|&next| next < place) {
                records.put_uncomputed(absent)?;
            }
            match (value, sheet.rest_of_text.get(&place)) {
                _ if uncomputed.next_if_eq(&place).is_some() => records.put_uncomputed(place)?,
                (Data::String(text), Some(rest)) => {
                    records.put_text(place, &format!("{text}{rest}"))?
                }
                _ => {
                    let format = sheet.formats.get(&place).copied().unwrap_or_default();
                    records.put_value(place, value, format, &mut speller)?
                }
            }
        }
        uncomputed.try_for_each(|absent| records.put_uncomputed(absent))?;
        Ok((records, survey.take_state(choice.index)))
    }
}

fn workbook_stream(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    if file.exists("EncryptedPackage") {
        return Err(locked());
    }
    let name = ["Workbook", "Book"].into_iter().find(|name| file.is_stream(name));
    let name = name.ok_or_else(|| no_workbook("an Office document"))?;
    let mut stream = Vec::new();
    let opened = file.open_stream(name).map_err(damaged)?;
    opened.take(bytes.len() as u64).read_to_end(&mut stream).map_err(damaged)?;
    Ok(stream)
}

/// calamine takes a stream only in its container.
fn compound_file(stream: Vec<u8>) -> io::Result<Cursor<Vec<u8>>> {
    let mut file = CompoundFile::create(Cursor::new(Vec::new()))?;
    let mut created = file.create_stream("Workbook")?;
    created.write_all(&stream)?;
    created.flush()?;
    drop(created);
    Ok(file.into_inner())
}

fn refusal(error: XlsError) -> Error {
    match error {
        XlsError::CellLimitExceeded { requested, .. } => {
            too_sparse(format_args!("the sheets are mostly empty, but span {requested} cells"))
        }
        other => damaged(other),
    }
}
