//! Lays a sheet's filled cells out as CSV records, one a row.

use std::collections::BTreeMap;

use calamine::Data;

use super::cell::Speller;
use super::choice::Choice;
use super::merges::Merges;
use super::number_format::Format;
use super::place::{Block, Place};
use super::refusal::LARGEST_UNPACKED;
use super::refusal::{damaged, too_large, too_long, too_sparse};
use super::state::SheetState;
use crate::Error;
use crate::base::message::{Message, message, option, option_with};
use crate::base::note::Note;
use crate::base::text::counted;
use crate::table::{LONGEST_CELL, MergedLines, TextCell, UNCALCULATED, WorkbookFacts, push_cell};
use crate::value::Side;

/// One sheet as text.
pub(in crate::read) struct Unpacked {
    /// A record for each of the sheet's rows from row 1. Those that are not empty are equally wide.
    pub(in crate::read) csv: Vec<u8>,
    pub(in crate::read) notes: Vec<Note>,
    pub(in crate::read) facts: WorkbookFacts,
}

/// A gap costs one comma, so this many are granted, and 64 more for each filled cell.
const SPARE_GAPS: u64 = 16 << 20;

/// How many cells need a note, and the first of them.
#[derive(Default)]
struct Tally(Option<(Place, u64)>);

impl Tally {
    fn count(&mut self, place: Place) {
        self.0.get_or_insert((place, 0)).1 += 1;
    }

    /// The cells, in parentheses.
    fn cells(&self) -> Option<Message> {
        let (first, count) = self.0?;
        let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        Some(Message::from(format!(" ({first}{others})")).on_line(first.line()))
    }
}

/// Takes cells in reading order.
#[derive(Default)]
pub(super) struct Records {
    /// The records, each only as far as its last filled cell, and without line ends.
    text: Vec<u8>,
    /// For each row that is not empty: its last cell, and where it ends in `text`.
    rows: Vec<(Place, usize)>,
    filled: u64,
    widest: Place,
    merges: Merges,
    /// By column, the last row and the text of the merges that have begun.
    open_merges: BTreeMap<u64, (u64, String)>,
    merged: Tally,
    hidden: Tally,
    maybe_thousands: Tally,
    facts: WorkbookFacts,
    /// The mark that the options give the text cells.
    decimal: Option<Side>,
}

impl Records {
    pub(super) fn new(merges: Vec<Block>, decimal: Option<Side>) -> Self {
        Self { merges: Merges::new(merges), decimal, ..Self::default() }
    }

    /// Puts a value that is not text. With a fourth place, a stored 1.234 cannot be read as thousands.
    pub(super) fn put_stored(&mut self, place: Place, spelled: &str) -> Result<(), Error> {
        let (number, sign) = spelled.split_at(spelled.strip_suffix('%').unwrap_or(spelled).len());
        let is_in_doubt =
            number.as_bytes().iter().nth_back(3) == Some(&b'.') && may_be_thousands(number);
        if is_in_doubt && self.decimal == Some(Side::COMMA) {
            return self.put_if_shown(place, &format!("{number}0{sign}")).map(drop);
        }
        self.facts.needs_decimal_point |= is_in_doubt;
        self.put_if_shown(place, spelled).map(drop)
    }

    /// Unless the options name a decimal mark, the text `1.234` reads as the stored number does.
    pub(super) fn put_text(&mut self, place: Place, text: &str) -> Result<(), Error> {
        if self.put_if_shown(place, text)? && self.decimal.is_none() && may_be_thousands(text) {
            self.maybe_thousands.count(place);
            let cell = TextCell { line: place.line(), text: text.trim().into() };
            self.facts.maybe_thousands.entry(place.column as usize).or_default().push(cell);
        }
        Ok(())
    }

    /// A formula that has no stored value becomes text that cannot pass for a mark or for a gap.
    pub(super) fn put_uncomputed(&mut self, place: Place) -> Result<(), Error> {
        self.put_if_shown(place, UNCALCULATED).map(drop)
    }

    pub(super) fn put_value(
        &mut self,
        place: Place,
        value: &Data,
        format: Format,
        speller: &mut Speller,
    ) -> Result<(), Error> {
        match value {
            Data::String(text) => self.put_text(place, text),
            _ => self.put_stored(place, speller.spell(value, format)),
        }
    }

    /// Tells whether the text was put: it is not empty, and no merge hides it.
    fn put_if_shown(&mut self, place: Place, text: &str) -> Result<bool, Error> {
        if text.is_empty() {
            return Ok(false);
        }
        let place = place.within_limits()?;
        if let Some(last) = self.last().filter(|&last| last >= place) {
            return Err(damaged(format_args!("the cell {place} follows {last}")));
        }
        let merge = self.merges.around(place);
        if merge.is_some_and(|merge| merge.first != place) && !self.is_copy(place, text) {
            self.hidden.count(place);
            return Ok(false);
        }
        if text.len() > LONGEST_CELL {
            return Err(too_long(place));
        }
        if self.last().is_some_and(|last| last.row < place.row) {
            self.end_row()?;
        }
        self.repeat_merged(place)?;
        if let Some(merge) = merge.filter(|it| it.first == place && it.last.row > place.row) {
            self.open_merges.insert(place.column, (merge.last.row, text.into()));
            let lines = MergedLines { first: place.line(), last: merge.last.line() };
            self.facts.merges.entry(place.column as usize).or_default().push(lines);
        }
        self.push(place, text).map(|()| true)
    }

    /// Whether it is what the merge above would give this place. People keep such copies under a
    /// merge so that filters find every row.
    fn is_copy(&self, place: Place, text: &str) -> bool {
        let merge = self.open_merges.get(&place.column);
        merge.is_some_and(|(last_row, shown)| place.row <= *last_row && shown == text)
    }

    fn last(&self) -> Option<Place> {
        self.rows.last().map(|&(last, _)| last)
    }

    fn end_row(&mut self) -> Result<(), Error> {
        let column = u64::MAX;
        self.last().map_or(Ok(()), |last| self.repeat_merged(Place { column, ..last }))
    }

    /// Fills the gap before `next` from merges that began above, as a class name that spans its
    /// pupils' rows belongs to each of them. A row with no cell of its own stays empty.
    fn repeat_merged(&mut self, next: Place) -> Result<(), Error> {
        let in_row = self.last().filter(|last| last.row == next.row);
        let mut from = in_row.map_or(0, |last| last.column + 1);
        while let Some((&column, _)) = self.open_merges.range(from..next.column).next() {
            let merge = self.open_merges.remove(&column);
            if let Some(merge) = merge.filter(|&(last_row, _)| next.row <= last_row) {
                let place = Place { column, ..next };
                self.merged.count(place);
                self.push(place, &merge.1)?;
                self.open_merges.insert(column, merge);
            }
            from = column + 1;
        }
        Ok(())
    }

    fn push(&mut self, place: Place, text: &str) -> Result<(), Error> {
        let before = self.rows.pop_if(|(last, _)| last.row == place.row);
        self.filled += 1;
        if text == UNCALCULATED {
            self.facts.uncalculated.entry(place.column as usize).or_default().push(place.line());
        }
        if place.column > self.widest.column {
            self.widest = place;
        }
        let area = (self.rows.len() as u64 + 1) * (self.widest.column + 1);
        if area > SPARE_GAPS + 64 * self.filled {
            let fault = format_args!(
                "the sheet is mostly empty, but has a cell as far away as {}",
                self.widest
            );
            return Err(too_sparse(fault));
        }
        let commas = (place.column - before.map_or(0, |(last, _)| last.column)) as usize;
        reserve(&mut self.text, commas + 2 * text.len() + 2)?;
        self.text.resize(self.text.len() + commas, b',');
        push_cell(&mut self.text, text, b',');
        self.rows.push((place, self.text.len()));
        Ok(())
    }

    /// Notes the formulas in these blocks that are in a row and a column of the table.
    fn mark_out_of_date(&mut self, formulas: &[Block]) {
        for block in formulas {
            let from = self.rows.partition_point(|(last, _)| last.row < block.first.row);
            let rows = self.rows[from..].iter().take_while(|(last, _)| last.row <= block.last.row);
            for column in block.first.column..=block.last.column.min(self.widest.column) {
                let lines = self.facts.out_of_date.entry(column as usize).or_default();
                lines.extend(rows.clone().map(|(last, _)| last.line()));
            }
        }
        self.facts.out_of_date.values_mut().for_each(|lines| lines.sort_unstable());
    }

    /// With `skips_hidden`, a hidden row becomes an empty one.
    pub(super) fn finish(
        mut self,
        choice: &Choice,
        state: SheetState,
        skips_hidden: bool,
    ) -> Result<Unpacked, Error> {
        self.end_row()?;
        self.mark_out_of_date(&state.out_of_date);
        let last = self.last().ok_or_else(|| choice.empty())?;
        let padding = |last: Place| (self.widest.column - last.column) as usize;
        let commas: usize = self.rows.iter().map(|&(last, _)| padding(last)).sum();
        let mut csv = Vec::new();
        reserve(&mut csv, self.text.len() + commas + last.line() as usize)?;
        let (mut row, mut start, mut hidden_lines) = (0, 0, Vec::new());
        let mut hides_row = state.hidden_rows.into_test();
        for &(last, end) in &self.rows {
            csv.resize(csv.len() + (last.row - row) as usize, b'\n');
            let is_hidden = hides_row(last.row);
            hidden_lines.extend(is_hidden.then(|| last.line()));
            if !(is_hidden && skips_hidden) {
                csv.extend_from_slice(&self.text[start..end]);
                csv.resize(csv.len() + padding(last), b',');
            }
            (row, start) = (last.row, end);
        }
        csv.push(b'\n');
        let (mut facts, mut hides_column) = (self.facts, state.hidden_columns.into_test());
        let hidden_columns = (0..=self.widest.column).filter(|&column| hides_column(column));
        facts.hidden_columns = hidden_columns.map(|column| column as usize).collect();
        let skipped = hidden_lines.first().filter(|_| skips_hidden).map(|&first| {
            let rows = counted(hidden_lines.len(), "hidden row");
            message![option("skip-hidden"), format!(" left out {rows}, from row {first}")]
        });
        match skips_hidden {
            true => facts.keep_lines(|line| hidden_lines.binary_search(&line).is_err()),
            false => facts.hidden_lines = hidden_lines,
        }
        let merged = (self.merged.cells())
            .map(|cells| message!["a merged cell counts in each row that it covers", cells]);
        let hidden = (self.hidden.cells())
            .map(|cells| message!["a value that is hidden under a merged cell is not read", cells]);
        let maybe_thousands = self.maybe_thousands.cells().map(|cells| {
            let advice = message![
                ": if the point separates thousands, say ",
                option_with("decimal", "comma")
            ];
            message!["text such as 1.234 is read with a decimal point", cells, advice]
        });
        let own = [skipped, merged, hidden, maybe_thousands].into_iter().flatten().map(Note::new);
        Ok(Unpacked { csv, notes: choice.note().into_iter().chain(own).collect(), facts })
    }
}

fn may_be_thousands(text: &str) -> bool {
    let unsigned = text.trim().trim_start_matches(['-', '−', '+']);
    unsigned.split_once('.').is_some_and(|(whole, part)| {
        let is_group = part.len() == 3 && part.bytes().all(|byte| byte.is_ascii_digit());
        is_group && matches!(whole.parse(), Ok(1..1000_u16))
    })
}

/// One shared string can fill any number of cells, so the text may be far larger than the file.
fn reserve(text: &mut Vec<u8>, more: usize) -> Result<(), Error> {
    if (text.len() + more) as u64 > LARGEST_UNPACKED {
        return Err(too_large());
    }
    let no_room = |_| Error::data(None, "the sheet does not fit in memory: save it as CSV");
    text.try_reserve(more).map_err(no_room)
}
