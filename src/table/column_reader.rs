//! Reading a whole column of a batch into a vector.
//!
//! A short decimal is [packed](super::packed_cells). A longer one, a time or a date is read as the first
//! of its shape was. Every other text goes to the [`CellReader`], once in a batch.

use std::borrow::Cow;

use foldhash::HashMap;

use super::batch::{Batch, Cells};
use super::cell_reader::{CellReader, is_plain_text};
use super::columns::Picks;
use super::format_checks::FormatExample;
use super::packed_cells::{DIGITS, ODD, PLACES, Pack, Packed, fill_gaps, first_gap, word};
use super::unreadable::Unreadable;
use crate::Kernel;
use crate::value::{
    DECLINED, Denominators, Forms, Kind, Number, PRESENT, Question, RationalVector, SHAPES, Scalar,
    Side, Value, checked_lcm, plain_moment, plain_value, year_last,
};

/// So many of a batch's texts are remembered with their values.
const KNOWN_TEXTS: usize = 512;

/// A cell's value, or else its lane's state.
type Lane = Result<Scalar, u8>;

struct ColumnReader<'a> {
    batch: &'a Batch<'a>,
    column: usize,
    reader: &'a CellReader,
    /// Whether plain numbers may be told at a glance, and whether plain text may.
    glances: [bool; 2],
    /// The decimal mark that they are likely to have.
    mark: u8,
    /// By shape: whether the reader took the first such value for what it seems.
    agrees: [Option<bool>; SHAPES],
    known: HashMap<&'a str, Lane>,
    /// The last of those that had no value, with its state.
    last_word: Option<(&'a str, u8)>,
    gap: Option<Lane>,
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
    let read = |examples: &mut Vec<FormatExample>| {
        if let Some(vector) = read_by_source(batch, column, reader, kernel, examples) {
            return Some(vector);
        }
        // What holds for the cells of one source need not hold for another's.
        let has_sources = batch.holding(column).has_sources;
        let glances = [reader.revalues_numbers(column), reader.has_word_values(column)]
            .map(|is_revalued| is_revalued || has_sources);
        let reading = ColumnReader {
            batch,
            column,
            reader,
            glances: glances.map(|is_revalued| !is_revalued && !kernel.is_careful()),
            mark: b'.',
            agrees: [None; _],
            known: HashMap::default(),
            last_word: None,
            gap: None,
            forms: Forms::empty(),
            examples,
        };
        reading.vector(kernel)
    };
    match batch.decoded {
        Some(decoded) => decoded.column((column, batch.len()), examples, read),
        None => read(examples),
    }
}

/// Reads a column of `--unpivot` from the sheet's own columns, each of which lies in one piece.
fn read_by_source(
    batch: &Batch<'_>,
    column: usize,
    reader: &CellReader,
    kernel: Kernel,
    examples: &mut Vec<FormatExample>,
) -> Option<RationalVector> {
    let unpivot = reader.schema.unpivot.as_ref().filter(|_| !kernel.is_careful())?;
    let rows = Picks::Range(batch.unpivoted_rows(column)?);
    let offsets = Vec::from_iter(batch.offsets.iter().copied().step_by(unpivot.labels.len()));
    let (mut sheet, mut found) = (Batch::of_columns(&unpivot.sheet.get()?.0, &rows), Vec::new());
    sheet.offsets = &offsets;
    let read = |&source: &usize| read_column(&sheet, source, reader, kernel, &mut found);
    let vector = RationalVector::in_turn(
        &unpivot.sources(column).iter().map(read).collect::<Option<Vec<_>>>()?,
    )?;
    examples.extend(found.into_iter().map(|example| FormatExample { column, ..example }));
    Some(vector)
}

impl ColumnReader<'_> {
    fn vector(mut self, kernel: Kernel) -> Option<RationalVector> {
        let (batch, column, rows) = (self.batch, self.column, self.batch.len());
        if !self.glances[0] || rows == 0 {
            return self.mend(vec![ODD; rows], 0);
        }
        if batch.holding(column).is_mixed {
            let at_once = batch.values(column).filter(|vector| !self.corrects(vector));
            return at_once.or_else(|| self.mend(vec![ODD; rows], 0));
        }
        self.mark = self.likely_mark();
        if let Some(kind) = self.kind_of_spelled() {
            return self.spelled(kind);
        }
        let mut words = self.words();
        // An empty cell that is missing, or counts as 0, needs no look of its own.
        let gap =
            first_gap(&words).filter(|_| !self.reader.schema.dialect.is_typed).and_then(|row| {
                match self.read(row) {
                    Ok(value) => {
                        (value.kind == Kind::Number && value.amount.is_zero()).then_some(PRESENT)
                    }
                    Err(state) => Some(state),
                }
            });
        let filled = gap.and_then(|state| fill_gaps(&mut words, self.mark, state.max(1)));
        let (first, gaps) = filled.unwrap_or_default();
        let mut vector = match kernel.run(Pack { cells: words, mark: self.mark }) {
            Packed { cells, alike: None } => self.mend(cells, first)?,
            Packed { cells, alike: Some((places, bound)) } => {
                (first == rows || self.read(first).is_ok()).then_some(())?;
                RationalVector::plain(Kind::Number, cells, 10i64.pow(places), bound)
            }
        };
        if !gaps.is_empty() {
            vector.clear(gaps, gap == Some(PRESENT));
        }
        Some(vector)
    }

    /// The kind of a column that starts with times or dates, and no number. Words count as numbers.
    fn kind_of_spelled(&self) -> Option<Kind> {
        let kind = |row: usize| {
            let text = self.batch.text(row, self.column);
            let value = plain_value(text.as_bytes(), self.mark).map(|(value, _)| value.kind);
            value.map_or_else(
                || is_plain_text(text.as_bytes()).then_some(None),
                |kind| Some(Some(kind)),
            )
        };
        let kinds = Vec::from_iter((0..self.batch.len().min(8)).filter_map(kind));
        let has_text = self.glances[1] && !self.batch.holding(self.column).has_values;
        (has_text && !kinds.is_empty() && !kinds.contains(&Some(Kind::Number))).then_some(())?;
        let kind = kinds.into_iter().flatten().next().unwrap_or(Kind::Number);
        (kind != Kind::Date || self.reader.local_zone(self.column).is_none()).then_some(kind)
    }

    /// Reads a column in which few cells could be packed. A cell of another kind is declined.
    fn spelled(&mut self, kind: Kind) -> Option<RationalVector> {
        let (texts, mut before) = (self.batch.texts(self.column), ([1, 0], Err(DECLINED)));
        if texts.iter().all(is_plain_text) {
            return RationalVector::new(
                kind,
                vec![0; texts.len()],
                Denominators::Common(1),
                vec![DECLINED; texts.len()],
            );
        }
        let vector = RationalVector::gathered(
            kind,
            texts.len(),
            #[inline(always)]
            |row| {
                // The sides of a match share its cells.
                if texts.spans[row] == before.0 && !texts.get(row).is_empty() {
                    return before.1;
                }
                if let Some((own, (top, bottom), shape)) = plain_moment(texts.get(row), self.mark)
                    && own == kind
                    && self.agrees[shape] == Some(true)
                    && !Number::is_room_for_noise(top, bottom)
                {
                    before = (texts.spans[row], Ok((top, bottom)));
                    return before.1;
                }
                let lane = match plain_value(texts.get(row), self.mark) {
                    Some((value, shape))
                        if self.agrees[shape] == Some(true)
                            && value.amount.without_noise().is_none() =>
                    {
                        Ok(value)
                    }
                    None if is_plain_text(texts.get(row)) => Err(DECLINED),
                    _ => self.read_odd(row),
                };
                let terms = |value: Scalar| {
                    value.amount.terms().filter(|it| value.kind == kind && it.0 != i64::MIN)
                };
                before = (texts.spans[row], lane.and_then(|value| terms(value).ok_or(DECLINED)));
                before.1
            },
        );
        vector.map(RationalVector::shared)
    }

    fn words(&self) -> Vec<i64> {
        match self.batch.cells {
            Cells::Kept(columns, picks) => columns.words(picks, self.column),
            Cells::Passing(records) => records.by_span(self.column, word),
        }
    }

    /// Whether the reader takes some value of a typed column for another.
    fn corrects(&self, vector: &RationalVector) -> bool {
        if !self.glances[1] && (vector.kind == Kind::Truth || !vector.states.is_empty()) {
            return true;
        }
        if !vector.kind.is_amount() {
            return vector.kind == Kind::Date && self.reader.local_zone(self.column).is_some();
        }
        let is_short = |denominator| !Number::is_room_for_noise(vector.bound, denominator);
        let has_noise =
            |row| vector.amount(row).is_ok_and(|amount| amount.without_noise().is_some());
        (vector.has_oversized() || !vector.common_denominator().is_some_and(is_short))
            && (0..vector.len()).any(has_noise)
    }

    fn likely_mark(&self) -> u8 {
        let has_comma = |row| self.batch.text(row, self.column).bytes().any(|it| it == b',');
        let is_comma = match self.reader.chosen(Question::Decimal) {
            Some(side) => side == Side::COMMA,
            None => (0..self.batch.len().min(16)).any(has_comma),
        };
        if is_comma { b',' } else { b'.' }
    }

    #[inline(always)]
    fn read_odd(&mut self, row: usize) -> Lane {
        let text = match self.batch.cell(row, self.column) {
            Value::Cell(_, Cow::Borrowed(text)) if self.glances[0] => text,
            Value::Typed(_, Some(scalar))
                if self.glances[1]
                    && scalar.kind != Kind::Date
                    && scalar.amount.without_noise().is_none() =>
            {
                return Ok(scalar);
            }
            _ => return self.read(row),
        };
        if let Some((_, state)) = self.last_word.filter(|it| it.0.bytes().eq(text.bytes())) {
            return Err(state);
        }
        let is_as_written = |(value, _): &(Scalar, usize)| match value.kind {
            Kind::Date => self.reader.local_zone(self.column).is_none(),
            _ => value.amount.without_noise().is_none(),
        };
        let date = || year_last(text.as_bytes())?.find(|it| self.agrees[it.1] != Some(false));
        match plain_value(text.as_bytes(), self.mark).or_else(date).filter(is_as_written) {
            Some((value, shape)) if self.agrees[shape] == Some(true) => Ok(value),
            Some((value, shape)) if self.agrees[shape].is_none() => {
                let reading = self.read(row);
                // Zero is itself in any reading, and so shows nothing.
                self.agrees[shape] =
                    Some(reading.as_ref() == Ok(&value)).filter(|_| !value.amount.is_zero());
                reading
            }
            None if self.glances[1] && is_plain_text(text.as_bytes()) => Err(DECLINED),
            // To compare two empty texts can take very long.
            None if text.is_empty() => {
                let lane = self.gap.take().unwrap_or_else(|| self.read(row));
                self.gap.insert(lane).clone()
            }
            _ => {
                let lane = self.known.get(text).cloned().unwrap_or_else(|| {
                    let lane = self.read(row);
                    if self.known.len() < KNOWN_TEXTS {
                        self.known.insert(text, lane.clone());
                    }
                    lane
                });
                lane.inspect_err(|&state| self.last_word = Some((text, state)))
            }
        }
    }

    fn read(&mut self, row: usize) -> Lane {
        let mut forms = Forms::empty();
        let reading = match self.batch.cell(row, self.column) {
            Value::Typed(column, cell) => {
                let reading = self.reader.read_typed_noting(column, cell, &mut forms);
                forms.set(Forms::MISSING, reading.is_err());
                Ok(reading)
            }
            Value::Cell(Some(source), text) => {
                let reading = self.reader.read_noting(Some(source), &text, &mut forms);
                if reading == Err(Unreadable::Text) {
                    self.reader.note_loose_forms(source, &text, &mut forms);
                }
                reading
            }
            _ => return Err(DECLINED),
        };
        if !self.forms.contains(forms) {
            self.forms |= forms;
            let (column, line) = (self.column, self.batch.offset(row).line);
            let text = self.batch.text(row, column).into();
            self.examples.push(FormatExample { column, forms, line, text });
        }
        reading.or(Err(DECLINED))?.map_err(|absence| absence.0)
    }

    /// Reads the odd cells from the `first` on, and brings all to one denominator if they fit.
    fn mend(&mut self, mut cells: Vec<i64>, first: usize) -> Option<RationalVector> {
        // The reader sees the first plain cell with no places, with some, and like `1.234`.
        let (mut agrees, rows, mut next) = ([None; 3], cells.len(), first);
        let (mut odd, mut states) = (Vec::new(), Vec::new());
        // A bit for each number of places that a plain cell has, and for each that needs no more looks.
        let (mut found, mut settled) = (0u32, 0u32);
        let is_settled = |cell: i64, settled: u32| settled >> (cell >> PLACES & 31) & 1 == 1;
        while let Some(skipped) = cells[next..].iter().position(|&it| !is_settled(it, settled)) {
            let (row, cell) = (next + skipped, cells[next + skipped]);
            next = row + 1;
            if cell != ODD {
                let (digits, places) = (cell & DIGITS, (cell >> PLACES) as u32);
                let may_be_thousands = places == 3
                    && (1000..1_000_000).contains(&digits)
                    && !self.batch.text(row, self.column).starts_with('0');
                let shape = usize::from(places > 0) + usize::from(may_be_thousands);
                let check = || self.read(row).is_ok_and(|it| it.amount == unpacked(cell));
                if *agrees[shape].get_or_insert_with(check) {
                    found |= 1 << places;
                    settled |= u32::from(places != 3 || agrees[1..] == [Some(true); 2]) << places;
                    continue;
                }
            }
            cells[row] = 0;
            match self.read_odd(row) {
                Ok(value) => odd.push((row, value)),
                Err(state) => set_state(&mut states, (row, rows), state),
            }
        }
        let kind = odd.first().filter(|_| found == 0).map_or(Kind::Number, |(_, value)| value.kind);
        for (row, _) in odd.extract_if(.., |(_, value)| value.kind != kind) {
            set_state(&mut states, (row, rows), DECLINED);
        }
        if let Some((numerators, common)) = in_common(&cells, found, &odd) {
            return RationalVector::new(kind, numerators, Denominators::Common(common), states);
        }
        let mut odd = odd.into_iter().peekable();
        RationalVector::of_amounts(kind, rows, |row| match odd.next_if(|it| it.0 == row) {
            Some((_, value)) => Ok(value.amount),
            None => states
                .get(row)
                .filter(|&&it| it != PRESENT)
                .map_or(Ok(unpacked(cells[row])), |&it| Err(it)),
        })
    }
}

#[inline]
fn set_state(states: &mut Vec<u8>, (row, rows): (usize, usize), state: u8) {
    states.resize(rows, PRESENT);
    states[row] = state;
}

fn unpacked(cell: i64) -> Number {
    Number::ratio(cell & DIGITS, 10i64.pow((cell >> PLACES) as u32))
}

/// The numerators of the packed `cells` with the `odd` ones among them, and their one denominator.
/// `places` has a bit for each number of places in the packed ones.
fn in_common(cells: &[i64], places: u32, odd: &[(usize, Scalar)]) -> Option<(Vec<i64>, i64)> {
    let mut common = 10i64.pow(places.max(1).ilog2());
    for (_, value) in odd {
        let (_, bottom) = value.amount.terms()?;
        if bottom != common && common % bottom != 0 {
            common = checked_lcm(common, bottom)?;
        }
    }
    let scales: [i64; 8] = std::array::from_fn(|places| common / 10i64.pow(places as u32));
    let scale = |cell: &i64| scales[(cell >> PLACES) as usize % 8];
    let mut numerators: Vec<i64> = match places.count_ones() <= 1
        && (places == 0 || scales[places.ilog2() as usize] == 1)
    {
        true => cells.iter().map(|cell| cell & DIGITS).collect(),
        false if common < 1 << 31 => {
            cells.iter().map(|cell| (cell & DIGITS) * scale(cell)).collect()
        }
        false => {
            cells.iter().map(|it| (it & DIGITS).checked_mul(scale(it))).collect::<Option<_>>()?
        }
    };
    for (row, value) in odd {
        let (top, bottom) = value.amount.terms()?;
        numerators[*row] = if bottom == common { top } else { top.checked_mul(common / bottom)? };
    }
    Some((numerators, common))
}
