//! Walks an xls file's records before calamine does. It notes what calamine does not tell, and
//! refuses damage that calamine would pass over or panic on. It also strikes out the text of
//! formulas and names: only their results are needed, and calamine can panic as it decodes them.

use foldhash::HashMap;

use super::stream::{
    ARRAY, BOF, BOUND_SHEET, CALC_MODE, CALC_SAVE_RECALC, COL_INFO, CONTINUE, EOF, EXTERN_SHEET,
    FILE_PASS, FORMAT, FORMULA, LABEL_SST, LBL, MERGE_CELLS, MUL_RK, NUMBER, RK, ROW, Record,
    SHR_FMLA, STRING, UNCALCED, WRITE_ACCESS, XF,
};
use crate::Error;
use crate::read::workbook::number_format::Format;
use crate::read::workbook::place::{Block, Place};
use crate::read::workbook::refusal::{damaged, locked};
use crate::read::workbook::state::{SheetState, StoredFormula};

/// The version of Excel 97 and later, whose text is Unicode.
const BIFF8: u16 = 0x0600;
/// The flag by which a formula asks to be calculated when the workbook is opened.
const CALCULATE_ON_LOAD: u16 = 2;
/// The flags of a row that is hidden, and of one whose height was set by hand.
const HIDDEN_ROW: u16 = 0x20;
const OWN_HEIGHT: u16 = 0x40;
const HIDDEN_COLUMN: u16 = 1;
/// How `""` starts in a formula.
const EMPTY_TEXT: &[u8] = b"\x17\0";
/// The name of the last user, as OpenOffice and LibreOffice give it.
const SAVED_BY_CALC: &[u8] = b"\x04\0\0Calc";

pub(super) struct Survey {
    /// In the order in which the workbook lists them.
    pub(super) sheets: Vec<Sheet>,
    /// OpenOffice and older LibreOffice calculate every formula, and still ask for a calculation.
    is_from_calc: bool,
}

#[derive(Default)]
pub(super) struct Sheet {
    /// The cells that take their text from the workbook's list.
    pub(super) texts: Vec<(u32, u32)>,
    /// What calamine leaves out of a formula's result that is too long for one record.
    pub(super) rest_of_text: HashMap<Place, String>,
    /// Those of the numbers whose format says something of their meaning.
    pub(super) formats: HashMap<Place, Format>,
    state: SheetState,
    formulas: Vec<Formula>,
    awaits_calculation: bool,
    is_manual: bool,
    is_saved_uncalculated: bool,
}

struct Formula {
    place: Place,
    result: Stored,
    asks_to_calculate: bool,
    has_empty_text: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stored {
    Nothing,
    Zero,
    EmptyText,
    Other,
}

impl Survey {
    pub(super) fn of(stream: &mut [u8]) -> Result<Self, Error> {
        let (mut offset, mut starts, mut is_unicode) = (0, Vec::new(), true);
        let mut is_from_calc = false;
        // The formats by their numbers, and for each style the number of its format.
        let (mut formats, mut styles) = (HashMap::default(), Vec::new());
        loop {
            let mut record = Record::next(stream, &mut offset)?;
            match record.kind() {
                BOF => is_unicode = record.word(0)? == BIFF8,
                // calamine lets the oldest kind of encryption through.
                FILE_PASS => return Err(locked()),
                BOUND_SHEET => starts.push(u32::from_le_bytes(record.bytes(0)?) as usize),
                WRITE_ACCESS => is_from_calc = record.body.starts_with(SAVED_BY_CALC),
                FORMAT => {
                    // After its number comes its length, which before Excel 97 has no flags after it.
                    let code = match is_unicode {
                        true => text(record.body.get(4..).unwrap_or_default()),
                        false => record.body.iter().skip(3).copied().map(char::from).collect(),
                    };
                    formats.insert(record.word(0)?, Format::new(&code));
                }
                XF => styles.push(record.word(2)?),
                LBL | EXTERN_SHEET => record.strike_out(),
                EOF => break,
                _ => {}
            }
        }
        let format = |number| formats.get(&number).copied().unwrap_or(Format::built_in(number));
        let styles: Vec<Format> = styles.into_iter().map(format).collect();
        let (mut sheets, mut unread) = (Vec::new(), stream.len());
        for start in starts {
            let mut end = start;
            sheets.push(Sheet::read(stream, &mut end, is_unicode, &styles)?);
            unread =
                unread.checked_sub(end - start).ok_or_else(|| damaged("its sheets overlap"))?;
        }
        Ok(Self { sheets, is_from_calc })
    }

    /// The formulas that no spreadsheet program has worked out, in reading order. A library that
    /// writes workbooks stores empty text for every one, or stores 0 and asks for a calculation.
    pub(super) fn uncomputed(&self, sheet: &Sheet) -> Vec<Place> {
        let all = || self.sheets.iter().flat_map(|sheet| &sheet.formulas);
        let is_empty_a_placeholder = all().all(|formula| formula.result == Stored::EmptyText)
            && all().any(|formula| !formula.has_empty_text);
        let is_zero_a_placeholder = !self.is_from_calc
            && sheet.formulas.iter().all(|formula| {
                formula.result == Stored::Zero
                    && (formula.asks_to_calculate || sheet.awaits_calculation)
            });
        let is_uncomputed = |formula: &&Formula| {
            is_empty_a_placeholder || is_zero_a_placeholder || formula.result == Stored::Nothing
        };
        let mut places: Vec<Place> =
            sheet.formulas.iter().filter(is_uncomputed).map(|formula| formula.place).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    pub(super) fn take_state(&mut self, index: usize) -> SheetState {
        let sheet = &mut self.sheets[index];
        let stored = |formula: &Formula| StoredFormula {
            block: Block::between(formula.place, formula.place),
            is_zero: formula.result == Stored::Zero
                && !self.is_from_calc
                && (formula.asks_to_calculate || sheet.awaits_calculation),
        };
        let formulas: Vec<_> = sheet.formulas.iter().map(stored).collect();
        let is_behind =
            sheet.is_manual && (sheet.awaits_calculation || sheet.is_saved_uncalculated);
        sheet.state.doubt(&formulas, is_behind);
        std::mem::take(&mut sheet.state)
    }
}

impl Sheet {
    fn read(
        stream: &mut [u8],
        offset: &mut usize,
        is_unicode: bool,
        styles: &[Format],
    ) -> Result<Self, Error> {
        // A chart within the sheet has its own beginning and end, and cells of its own.
        let (mut sheet, mut depth, mut continued) = (Self::default(), 0_u64, None);
        loop {
            let mut record = Record::next(stream, offset)?;
            continued = continued.filter(|_| record.kind() == CONTINUE);
            match record.kind() {
                BOF => depth += 1,
                EOF if depth <= 1 => return Ok(sheet),
                EOF => depth -= 1,
                _ if depth > 1 => {}
                UNCALCED => sheet.awaits_calculation = true,
                CALC_MODE => sheet.is_manual = matches!(record.body, [0, 0]),
                CALC_SAVE_RECALC => sheet.is_saved_uncalculated = matches!(record.body, [0, 0]),
                LABEL_SST => sheet.texts.push(record.cell()?),
                NUMBER | RK => sheet.note_format(record.cell()?, record.word(4)?, styles),
                FORMULA => {
                    sheet.note_format(record.cell()?, record.word(4)?, styles);
                    sheet.formulas.push(Formula::take(record)?);
                }
                ROW => {
                    let (row, height, flags) = (record.word(0)?, record.word(6)?, record.word(12)?);
                    if flags & HIDDEN_ROW != 0 || height == 0 && flags & OWN_HEIGHT != 0 {
                        sheet.state.hidden_rows.add(row.into()..=row.into());
                    }
                }
                // The first column and the last, their width, their style and their flags.
                COL_INFO if record.word(4)? == 0 || record.word(8)? & HIDDEN_COLUMN != 0 => {
                    sheet.state.hidden_columns.add(record.word(0)?.into()..=record.word(2)?.into());
                }
                ARRAY | SHR_FMLA => record.strike_out(),
                STRING => {
                    if let Some(formula) = sheet.formulas.last_mut() {
                        formula.result = Stored::Other;
                        continued = Some(formula.place).filter(|_| is_unicode);
                    }
                }
                CONTINUE => {
                    if let Some(place) = continued {
                        *sheet.rest_of_text.entry(place).or_default() += &text(record.body);
                    }
                }
                // A count, and eight bytes for each merge.
                MERGE_CELLS => _ = record.word(8 * usize::from(record.word(0)?))?,
                // A row, the first column, six bytes for each number, and the last column.
                MUL_RK => {
                    let (first, last) = (record.word(2)?, record.word(record.body.len() - 2)?);
                    if last < first || last - first == u16::MAX {
                        return Err(damaged("a row of numbers ends before it starts"));
                    }
                    let row = record.word(0)?.into();
                    for (column, number) in (first..=last).zip(record.body[4..].chunks_exact(6)) {
                        let style = u16::from_le_bytes([number[0], number[1]]);
                        sheet.note_format((row, column.into()), style, styles);
                    }
                }
                _ => {}
            }
        }
    }

    fn note_format(&mut self, cell: (u32, u32), style: u16, styles: &[Format]) {
        let format = styles.get(usize::from(style)).copied().unwrap_or_default();
        if format.percent || format.digits > 1 || format.time.is_some() {
            self.formats.insert(cell.into(), format);
        }
    }
}

impl Formula {
    /// Leaves the record with its result, and a formula of length 0.
    fn take(record: Record) -> Result<Self, Error> {
        let result = match record.bytes(6)? {
            [0, 0, 0, 0, 0, 0, 0, 0] => Stored::Zero,
            // The text is in the next record.
            [0, .., 0xFF, 0xFF] => Stored::Nothing,
            [3, .., 0xFF, 0xFF] => Stored::EmptyText,
            _ => Stored::Other,
        };
        let (place, flags) = (record.cell()?.into(), record.word(14)?);
        let tokens = record.body.get(22..).ok_or_else(|| damaged("a formula is cut short"))?;
        let has_empty_text =
            result == Stored::EmptyText && tokens.windows(2).any(|token| token == EMPTY_TEXT);
        record.body[20..].fill(0);
        Ok(Self {
            place,
            result,
            asks_to_calculate: flags & CALCULATE_ON_LOAD != 0,
            has_empty_text,
        })
    }
}

/// A piece of text whose first byte says whether its characters have two bytes or one.
fn text(piece: &[u8]) -> String {
    match piece {
        [flags, rest @ ..] if flags & 1 == 1 => {
            encoding_rs::UTF_16LE.decode_without_bom_handling(rest).0.into()
        }
        _ => piece.iter().skip(1).copied().map(char::from).collect(),
    }
}
