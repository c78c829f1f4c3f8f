//! Reads the sheets of an xlsx workbook, a cell at a time.

mod formulas;
mod hidden;
mod parts;
mod plain;
mod survey;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, Sheet, Style, Xlsx};

use super::archive::Archive;
use super::book::Book;
use super::cell::Speller;
use super::choice::Choice;
use super::number_format::Format;
use super::place::Place;
use super::records::Records;
use super::refusal::{damaged, unreadable};
use super::state::SheetState;
use crate::Error;
use crate::value::Side;
use parts::Parts;
use survey::Survey;

/// A sheet with more cells than this may be read the fast way.
const SAMPLE_CELLS: usize = 4096;

type Calamine<'a> = Xlsx<Cursor<Cow<'a, [u8]>>>;

pub(super) struct XlsxBook<'a> {
    archive: Archive<'a>,
    parts: Parts,
    survey: Survey,
    /// A large sheet, which is verified and surveyed as it is read, so that it is unpacked only once.
    put_off: Option<usize>,
    book: Calamine<'a>,
}

impl<'a> XlsxBook<'a> {
    pub(super) fn open(mut archive: Archive<'a>) -> Result<Self, Error> {
        let mut survey = Survey::default();
        let put_off = archive.large_sheet(SAMPLE_CELLS);
        archive.verify(put_off, |part, xml| survey.see(part, xml))?;
        let parts = Parts::of(&mut archive)?;
        if !parts.are_usual() {
            let renamed = parts.renamed(&mut archive)?;
            return Self::open(archive.reopened(renamed)?);
        }
        let book = Calamine::new(archive.whole()).map_err(damaged)?;
        Ok(Self { archive, parts, survey, put_off, book })
    }
}

impl Book for XlsxBook<'_> {
    fn sheets(&self) -> &[Sheet] {
        self.book.sheets_metadata()
    }

    fn read(
        &mut self,
        choice: &Choice,
        decimal: Option<Side>,
    ) -> Result<(Records, SheetState), Error> {
        let (Self { archive, parts, survey, put_off, book }, name) = (self, choice.name.as_str());
        let part_name = parts.of_sheet(name)?;
        let part = archive.index_of(part_name)?;
        let mut early = None;
        if let Some(large) = put_off.take() {
            let (records, peek) =
                (Records::new(Vec::new(), decimal), |xml: &[u8]| survey.see(part, xml));
            early =
                (large == part).then(|| read_plainly(book, archive, (name, part), records, peek));
            if !matches!(early, Some(Some(_))) {
                survey.forget(large);
                archive.verify_part(large, |xml| survey.see(large, xml))?;
            }
        }
        let mut sheet = survey.take_sheet(part, archive)?;
        if sheet.is_misread {
            return Err(unreadable("an xlsx workbook with cells in an unusual form"));
        }
        let empty = || Records::new(sheet.merges.clone(), decimal);
        // Merges are listed after the cells.
        let early = early.filter(|_| sheet.merges.is_empty());
        let (mut records, has_blanks) = match early
            .unwrap_or_else(|| read_plainly(book, archive, (name, part), empty(), |_| Ok(())))
        {
            Some(read) => read,
            None => read(book, name, &BTreeSet::new(), empty())?,
        };
        if sheet.has_formulas && (has_blanks || survey.asks_to_calculate) {
            let places = formulas::uncomputed(book, name, &sheet, survey.asks_to_calculate)?;
            if !places.is_empty() {
                records = read(book, name, &places, empty())?.0;
            }
        }
        if sheet.has_formulas && (survey.is_out_of_date || survey.asks_to_calculate) {
            let formulas = formulas::all(book, name, &sheet)?;
            sheet.state.doubt(&formulas, survey.is_out_of_date);
        }
        if sheet.hides_rows {
            hidden::add_rows(archive, part_name, &mut sheet.state)?;
        }
        Ok((records, sheet.state))
    }
}

/// The sheet's cells, and whether any of them has no value.
fn read(
    book: &mut Calamine,
    sheet: &str,
    uncomputed: &BTreeSet<Place>,
    records: Records,
) -> Result<(Records, bool), Error> {
    let from_1904 = book.has_1904_epoch();
    let mut cells = book.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut sink, mut uncomputed) =
        (Sink::new(cells.styles(), from_1904, records), uncomputed.iter().copied().peekable());
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let place = Place::from(cell.get_position());
        // The cells of an array formula need not be in the file.
        while let Some(absent) = uncomputed.next_if(|&next| next < place) {
            sink.records.put_uncomputed(absent)?;
        }
        match uncomputed.next_if_eq(&place) {
            Some(_) => sink.records.put_uncomputed(place)?,
            None => sink.put(place, cell.get_value(), style)?,
        }
    }
    uncomputed.try_for_each(|absent| sink.records.put_uncomputed(absent))?;
    Ok((sink.records, sink.has_blanks))
}

/// The same, if the sheet is large and [`plain`]. Any fault is left for [`read`] to tell.
fn read_plainly(
    book: &mut Calamine,
    archive: &mut Archive,
    (sheet, part): (&str, usize),
    records: Records,
    peek: impl FnMut(&[u8]) -> Result<(), Error> + Send,
) -> Option<(Records, bool)> {
    let from_1904 = book.has_1904_epoch();
    let (mut cells, mut sample, mut bytes) =
        (book.worksheet_cells_reader(sheet).ok()?, Vec::new(), 0);
    while sample.len() < SAMPLE_CELLS {
        let cell = cells.next_cell().ok()??;
        let value = Data::from(cell.get_value().clone());
        // One long shared string may fill every cell.
        bytes += if let Data::String(text) = &value { text.len() } else { 0 };
        (bytes < 1 << 20).then_some(())?;
        sample.push((Place::from(cell.get_position()), value));
    }
    let mut sink = Sink::new(cells.styles(), from_1904, records);
    plain::read(archive, part, (&sample, from_1904), peek, &mut |(place, value, style)| {
        sink.put(place, &value, style).ok()
    })?;
    Some((sink.records, sink.has_blanks))
}

/// Spells values by their styles, and lays them out.
struct Sink {
    records: Records,
    has_blanks: bool,
    speller: Speller,
    formats: Vec<Format>,
}

impl Sink {
    fn new(styles: &[Style], from_1904: bool, records: Records) -> Self {
        let formats = styles.iter().map(format).collect();
        Self { records, has_blanks: false, speller: Speller::new(from_1904), formats }
    }

    fn put(&mut self, place: Place, value: &DataRef<'_>, style: usize) -> Result<(), Error> {
        match value {
            DataRef::Empty => self.has_blanks = true,
            DataRef::SharedString(text) => self.records.put_text(place, text)?,
            DataRef::String(text) => self.records.put_text(place, text)?,
            value => {
                let format = self.formats.get(style).copied().unwrap_or_default();
                self.records
                    .put_stored(place, self.speller.spell(&Data::from(value.clone()), format))?;
            }
        }
        Ok(())
    }
}

fn format(style: &Style) -> Format {
    let code = style.number_format.as_ref().map(|format| &format.format_code);
    code.map(|code| Format::new(code)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    use rust_xlsxwriter::{Format as Look, Workbook};

    /// 2,000 rows of every kind of cell, and then `last`.
    fn workbook(is_streamed: bool, last: &str) -> Vec<u8> {
        let mut book = Workbook::new();
        let sheet = if is_streamed {
            book.add_worksheet_with_constant_memory().unwrap()
        } else {
            book.add_worksheet()
        };
        let looks = ["0.00", "yyyy-mm-dd", "[h]:mm:ss", "0%", "00000"]
            .map(|code| Look::new().set_num_format(code));
        for row in 0..2000 {
            sheet
                .write(row, 0, ["Zoë & Al", " <b> ", "score_x", "x,\"y\""][row as usize % 4])
                .unwrap();
            sheet
                .write_with_format(row, 1, f64::from(row) / 7.0, &looks[row as usize % 5])
                .unwrap();
            sheet.write(row, 2, row % 3 == 0).unwrap();
            sheet.write_blank(row, 3, &looks[0]).unwrap();
            sheet.write_formula(row, 4, "=1<2").unwrap().set_formula_result(
                row,
                4,
                ["5", "a&b", "#N/A"][row as usize % 3],
            );
        }
        sheet.write(2000, 0, last).unwrap();
        book.save_to_buffer().unwrap()
    }

    #[test]
    fn a_plain_sheet_is_read_as_calamine_reads_it_and_any_other_is_left_to_it() {
        for (is_streamed, last, is_plain) in [
            (false, "z", true),
            (true, "z", true),
            (false, "a\rb", false),
            (true, "_x0041_", false),
        ] {
            let bytes = workbook(is_streamed, last);
            let archive = Archive::open(bytes.into(), &crate::Options::default()).unwrap();
            let XlsxBook { mut archive, mut book, parts, .. } = XlsxBook::open(archive).unwrap();
            let choice = Choice::among(book.sheets_metadata(), None).unwrap().remove(0);
            let part = archive.index_of(parts.of_sheet(&choice.name).unwrap()).unwrap();
            let text = |(records, has_blanks): (Records, bool)| {
                (records.finish(&choice, SheetState::default(), false).unwrap().csv, has_blanks)
            };
            let fast = read_plainly(
                &mut book,
                &mut archive,
                (&choice.name, part),
                Records::default(),
                |_| Ok(()),
            )
            .map(text);
            let plain = read(&mut book, &choice.name, &BTreeSet::new(), Records::default())
                .map(text)
                .unwrap();
            assert_eq!(fast, is_plain.then_some(plain), "{last}");
        }
    }
}
