//! Reading a whole column of a batch into a vector.
//!
//! An unsigned decimal of up to eight characters is read from one 64-bit word, with no branch.
//! A longer one is read as the first of its shape was. Every other cell goes to the [`CellReader`].

use super::batch::{Batch, Cells};
use super::cell_reader::CellReader;
use super::cell_reader::is_plain_text;

use super::format_checks::FormatExample;
use super::records::Records;
use super::unreadable::Unreadable;
use crate::Kernel;
use crate::base::vector::{Job, Simd};
use crate::value::{
    DECLINED, Denominators, Forms, Kind, PRESENT, Question, RationalVector, Reading, Side, Value,
};
use crate::value::{Number, NumberShape, Scalar, checked_lcm, joined_digits, plain_number};

const EVERY_BYTE: u64 = u64::MAX / 0xFF;

/// A plain cell is packed as its digits, with its places from this bit up. Any other is negative.
const PLACES: u32 = 32;
const DIGITS: i64 = (1 << PLACES) - 1;
const ODD: i64 = -1;

/// Packs the cells of a column.
struct Pack<'a> {
    records: &'a Records<'a>,
    column: usize,
    mark: u8,
}

impl Job for Pack<'_> {
    type Output = Packed;

    /// Plain loops, which the compiler turns into the instruction set's own vectors.
    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Packed {
        let text = self.records.bytes();
        let mut cells = vec![0; self.records.len()];
        self.records.fill_by_span(
            self.column,
            &mut cells,
            #[inline(always)]
            |start, end| word(text, start, end) as i64,
        );
        let marks = EVERY_BYTE * u64::from(self.mark ^ b'0');
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut cells);
        let first = pack(words[0], marks);
        let places = (first >> PLACES) as u32;
        // Three places may be thousands, which takes a closer look.
        if first != ODD
            && places != 3
            && let Some(bound) = pack_alike(words, marks, places)
        {
            return Packed { cells, alike: Some((places, bound)) };
        }
        words.iter_mut().for_each(|word| *word = pack(*word, marks) as u64);
        Packed { cells, alike: None }
    }
}

struct Packed {
    cells: Vec<i64>,
    /// If all cells are plain and have the same places: those, and a bound. Then `cells` are only
    /// the digits.
    alike: Option<(u32, i64)>,
}

/// The cell as digit values at the top of a word, with zeros before it.
#[inline(always)]
fn word(text: &[u8], start: usize, end: usize) -> u64 {
    let spare = 8usize.wrapping_sub(end.wrapping_sub(start));
    let bytes = match text.get(start..start + 8) {
        _ if spare >= 8 => return u64::MAX,
        Some(bytes) => u64::from_le_bytes(bytes.try_into().unwrap_or_default()),
        None => short_word(&text[start..]),
    };
    (bytes ^ (EVERY_BYTE * 0x30)) << (8 * spare)
}

#[cold]
fn short_word(bytes: &[u8]) -> u64 {
    (bytes.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Does what [`pack`] does in fewer steps, if every word has its mark `places` from its end, or none
/// for 0. Gives a bound on the results, or else leaves the words as they were.
#[inline(always)]
fn pack_alike(words: &mut [u64], marks: u64, places: u32) -> Option<i64> {
    let unit = if places == 0 { 0 } else { 1u64 << (8 * (7 - places)) };
    let (mark, below) = (unit * 0xFF, unit.saturating_sub(1));
    // A digit's top bit is set from 10 up, and the mark's from 1 up.
    let (marks, limits) = (marks & mark, EVERY_BYTE * 0x76 + unit * 9);
    let excess = |any: u64, word: &u64| any | (word ^ marks).wrapping_add(limits) | word;
    if words.iter().fold(0, excess) & (EVERY_BYTE * 0x80) != 0 {
        return None;
    }
    if places > 0 {
        words.iter_mut().for_each(|word| *word = (*word & !(mark | below)) | (*word & below) << 8);
    }
    // Each product has ten, or a hundred, times the lower half plus the upper half in its upper half.
    for pair in bytemuck::cast_slice_mut::<u64, u16>(words) {
        *pair = pair.wrapping_mul(10 << 8 | 1) >> 8;
    }
    for four in bytemuck::cast_slice_mut::<u64, u32>(words) {
        *four = four.wrapping_mul(100 << 16 | 1) >> 16;
    }
    let mut bound = 0;
    for word in words {
        *word = (*word & 0xFFFF_FFFF) * 10_000 + (*word >> 32);
        bound |= *word;
    }
    Some(bound as i64)
}

/// `12.5` comes as the bytes 0 0 0 0 1 2 . 5, lowest first. The bytes below the mark move up over
/// it, giving 0 0 0 0 0 1 2 5.
#[inline(always)]
fn pack(word: u64, marks: u64) -> i64 {
    let over_nine =
        (((word & (EVERY_BYTE * 0x7F)) + EVERY_BYTE * 0x76) | word) & (EVERY_BYTE * 0x80);
    let unit = over_nine >> 7;
    let mark = (unit << 8).wrapping_sub(unit);
    let above = (unit << 8).wrapping_neg();
    let faults = ((word ^ marks) & mark) | (over_nine & (above | 1 << 63));
    let digits = if unit == 0 { word } else { (word & above) | (word & (unit - 1)) << 8 };
    let eights = joined_digits(digits);
    let mut places = above & EVERY_BYTE;
    places += places << 8;
    places += places << 16;
    places += places << 32;
    if faults == 0 { (eights | (places >> 56) << PLACES) as i64 } else { ODD }
}

/// A cell's value, or else its lane's state.
type Lane = Result<Scalar, u8>;

struct ColumnReader<'a> {
    batch: &'a Batch<'a>,
    column: usize,
    reader: &'a CellReader,
    /// Whether plain text and plain numbers may be told at a glance.
    glances: bool,
    /// The decimal mark that they are likely to have.
    mark: u8,
    /// By shape: whether the reader took the first such number for what it seems.
    agrees: [Option<bool>; NumberShape::COUNT],
    forms: Forms,
    examples: &'a mut Vec<FormatExample>,
}

/// Reads every cell of `column`, and adds the first one with each spelling to `examples`.
pub(crate) fn read_column(
    batch: &Batch<'_>,
    column: usize,
    reader: &CellReader,
    kernel: Kernel,
    examples: &mut Vec<FormatExample>,
) -> Option<RationalVector> {
    let forms = Forms::empty();
    let glances = !kernel.is_careful() && !reader.has_word_values(column);
    let mut reading = ColumnReader {
        batch,
        column,
        reader,
        glances,
        mark: b'.',
        agrees: [None; _],
        forms,
        examples,
    };
    let is_plain = !kernel.is_careful() && !reader.revalues_numbers(column) && batch.len() > 0;
    let records = match &batch.cells {
        Cells::Records(records) if is_plain => records,
        Cells::Columns(columns, picks) if glances => {
            let at_once =
                picks.leading_range(batch.len()).and_then(|it| columns.all()[column].vector(it));
            let at_once = at_once.filter(|vector| !needs_corrections(vector, column, reader));
            return at_once.or_else(|| reading.mend(vec![ODD; batch.len()]));
        }
        _ => return reading.mend(vec![ODD; batch.len()]),
    };
    reading.mark = reading.likely_mark(records);
    match kernel.run(Pack { records, column, mark: reading.mark }) {
        Packed { cells, alike: None } => reading.mend(cells),
        Packed { cells, alike: Some((places, bound)) } => {
            reading.read(0).ok()?;
            Some(RationalVector::plain(Kind::Number, cells, 10i64.pow(places), bound))
        }
    }
}

/// Whether the reader takes some value of a typed column for another.
fn needs_corrections(vector: &RationalVector, column: usize, reader: &CellReader) -> bool {
    if !vector.kind.is_amount() {
        return vector.kind == Kind::Date && reader.local_zone(column).is_some();
    }
    let is_short = |denominator| !Number::is_room_for_noise(vector.bound, denominator);
    let has_noise = |row| vector.amount(row).is_ok_and(|amount| amount.without_noise().is_some());
    (vector.has_oversized() || !vector.common_denominator().is_some_and(is_short))
        && (0..vector.numerators.len()).any(has_noise)
}

impl ColumnReader<'_> {
    fn likely_mark(&self, records: &Records<'_>) -> u8 {
        let has_comma = |row| records.cell(row, self.column).as_bytes().contains(&b',');
        let is_comma = match self.reader.chosen(Question::Decimal) {
            Some(side) => side == Side::COMMA,
            None => records.may_hold_commas() && (0..records.len().min(16)).any(has_comma),
        };
        if is_comma { b',' } else { b'.' }
    }

    #[inline(always)]
    fn read_odd(&mut self, row: usize) -> Lane {
        let text = match self.batch.cell(row, self.column) {
            Value::Cell(_, text) if self.glances => text,
            Value::Typed(_, Some(scalar))
                if self.glances
                    && scalar.kind != Kind::Date
                    && scalar.amount.without_noise().is_none() =>
            {
                return Ok(scalar);
            }
            _ => return self.read(row),
        };
        match plain_number(&text, self.mark)
            .map(|(amount, shape)| (Scalar::number(amount), shape.number()))
        {
            Some((number, _)) if number.amount.without_noise().is_some() => self.read(row),
            Some((number, shape)) if self.agrees[shape] == Some(true) => Ok(number),
            Some((number, shape)) if self.agrees[shape].is_none() => {
                let reading = self.read(row);
                // Zero is itself in any reading, and so shows nothing.
                self.agrees[shape] =
                    Some(reading.as_ref() == Ok(&number)).filter(|_| !number.amount.is_zero());
                reading
            }
            None if is_plain_text(&text) => Err(DECLINED),
            _ => self.read(row),
        }
    }

    fn read(&mut self, row: usize) -> Lane {
        let reading = match self.batch.cell(row, self.column) {
            Value::Typed(column, cell) => {
                let mut forms = Forms::empty();
                let reading = self.reader.read_typed_noting(column, cell, &mut forms);
                forms.set(Forms::MISSING, reading.is_err());
                self.note(row, forms);
                Ok(reading)
            }
            Value::Cell(_, text) => self.read_text(row, &text),
            _ => return Err(DECLINED),
        };
        reading.or(Err(DECLINED))?.map_err(|absence| absence.0)
    }

    fn read_text(&mut self, row: usize, text: &str) -> Result<Reading, Unreadable> {
        let mut forms = Forms::empty();
        let reading = self.reader.read_noting(Some(self.column), text, &mut forms);
        if reading == Err(Unreadable::Text) {
            self.reader.note_loose_forms(self.column, text, &mut forms);
        }
        self.note(row, forms);
        reading
    }

    fn note(&mut self, row: usize, forms: Forms) {
        if !self.forms.contains(forms) {
            self.forms |= forms;
            let (column, line) = (self.column, self.batch.offset(row).line);
            let text = self.batch.text(row, column).into();
            self.examples.push(FormatExample { column, forms, line, text });
        }
    }

    /// Reads the odd cells, and brings all to one denominator if they fit.
    fn mend(&mut self, mut cells: Vec<i64>) -> Option<RationalVector> {
        // The reader sees the first plain cell with no places, with some, and like `1.234`.
        let (mut agrees, rows) = ([None; 3], cells.len());
        let (mut odd, mut most_places) = (Vec::new(), None);
        for (row, cell) in cells.iter_mut().enumerate() {
            if *cell != ODD {
                let (digits, places) = (*cell & DIGITS, (*cell >> PLACES) as u32);
                let may_be_thousands = places == 3
                    && (1000..1_000_000).contains(&digits)
                    && !self.batch.text(row, self.column).starts_with('0');
                let shape = usize::from(places > 0) + usize::from(may_be_thousands);
                let check = || self.read(row).is_ok_and(|it| it.amount == unpacked(*cell));
                if *agrees[shape].get_or_insert_with(check) {
                    most_places = most_places.max(Some(places));
                    continue;
                }
            }
            *cell = 0;
            if odd.is_empty() {
                odd.reserve(rows - row);
            }
            odd.push((row, self.read_odd(row)));
        }
        let first_kind = odd.iter().find_map(|(_, reading)| Some(reading.as_ref().ok()?.kind));
        let kind = first_kind.filter(|_| most_places.is_none()).unwrap_or(Kind::Number);
        for (_, reading) in
            odd.iter_mut().filter(|it| it.1.as_ref().is_ok_and(|it| it.kind != kind))
        {
            *reading = Err(DECLINED);
        }
        if let Some(vector) = in_common(kind, &cells, most_places.unwrap_or(0), &odd) {
            return Some(vector);
        }
        let mut odd = odd.into_iter().peekable();
        RationalVector::of_amounts(kind, rows, |row| match odd.next_if(|it| it.0 == row) {
            Some((_, reading)) => reading.map(|it| it.amount),
            None => Ok(unpacked(cells[row])),
        })
    }
}

fn unpacked(cell: i64) -> Number {
    Number::ratio(cell & DIGITS, 10i64.pow((cell >> PLACES) as u32))
}

/// The packed `cells`, which have up to `places`, with the `odd` ones among them.
fn in_common(
    kind: Kind,
    cells: &[i64],
    places: u32,
    odd: &[(usize, Lane)],
) -> Option<RationalVector> {
    let mut common = 10i64.pow(places);
    for scalar in odd.iter().filter_map(|it| it.1.as_ref().ok()) {
        let (top, bottom) = scalar.amount.terms()?;
        if bottom != common && common % bottom != 0 {
            common = checked_lcm(common, bottom)?;
        }
        top.checked_mul(common / bottom)?;
    }
    let scales: [i64; 8] = std::array::from_fn(|places| common / 10i64.pow(places as u32));
    let (mut numerators, mut states, mut overflows) = (vec![0; cells.len()], Vec::new(), false);
    for (numerator, cell) in numerators.iter_mut().zip(cells) {
        let scaled = (cell & DIGITS).overflowing_mul(scales[(cell >> PLACES) as usize % 8]);
        (*numerator, overflows) = (scaled.0, overflows | scaled.1);
    }
    for (row, reading) in odd {
        match reading {
            Ok(scalar) => {
                let (top, bottom) = scalar.amount.terms()?;
                numerators[*row] = top.checked_mul(common / bottom)?;
            }
            Err(state) => {
                states.resize(cells.len(), PRESENT);
                states[*row] = *state;
            }
        }
    }
    RationalVector::new(kind, numerators, Denominators::Common(common), states)
        .filter(|_| !overflows)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{EVERY_BYTE, ODD, PLACES, pack, pack_alike, word};

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn a_word_is_read_as_its_characters_are(cell in "[0-9]{0,8}([.,:/ é-][0-9]{0,5}){0,2}", after in "[0-9,]{0,9}") {
            let text = format!("99.9.99,{cell}{after}");
            let (whole, fraction) = cell.split_once('.').unwrap_or((&cell, ""));
            let digits = format!("{whole}{fraction}");
            let is_plain = cell.len() <= 8 && !cell.ends_with('.') && digits.bytes().all(|it| it.is_ascii_digit());
            let expected = digits.parse::<i64>().ok().filter(|_| is_plain).map_or(ODD, |it| it | (fraction.len() as i64) << PLACES);
            let marks = EVERY_BYTE * u64::from(b'.' ^ b'0');
            let word = word(text.as_bytes(), 8, 8 + cell.len());
            prop_assert_eq!(pack(word, marks), expected);
            for places in 0..8 {
                let mut words = [word];
                let found = pack_alike(&mut words, marks, places).map(|_| words[0] as i64 | i64::from(places) << PLACES);
                prop_assert_eq!(found, Some(expected).filter(|it| it >> PLACES == i64::from(places)));
            }
        }
    }
}
