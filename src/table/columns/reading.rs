//! Reading some rows of a column at once. [`TableColumn::cell`] is the plain twin.

use super::column::{Place, Reach, TableColumn};
use super::picks::Picks;
use crate::base::output::push_part;
use crate::base::vector::prefetch;
use crate::table::records::{Records, needs_quotes, push_cell};
use crate::table::typed::Chunk;
use crate::value::{RationalVector, Style, TextVector};

/// Scattered cells are sent for this many rows ahead, and what says where they lie twice as far.
const AHEAD: usize = 16;

impl TableColumn {
    fn reach_of(&self, rows: &Picks) -> Reach<'_> {
        match rows {
            Picks::Range(range) => self.reach(range.clone()),
            Picks::Listed(_) => Reach::Scattered,
        }
    }

    fn places(&self, rows: &Picks) -> Vec<Place<'_>> {
        rows.listed().iter().map(|&row| self.place(row as usize)).collect()
    }

    /// What `write` appends for each of some cells that lie far apart.
    #[inline(always)]
    fn scattered<'t>(
        &self,
        rows: &Picks,
        write: impl Fn(Place<'_>, &mut Vec<u8>),
    ) -> TextVector<'t> {
        let places = self.places(rows);
        let send_for = |at: usize, is_near| {
            if let Some(&Place::Sheet(segment, row, column)) = places.get(at) {
                segment.records().prefetch(row as usize, column as usize, is_near);
            }
        };
        (0..2 * AHEAD).for_each(|at| send_for(at, false));
        TextVector::written(
            places.len(),
            #[inline(always)]
            |at, out| {
                send_for(at + 2 * AHEAD, false);
                send_for(at + AHEAD, true);
                write(places[at], out);
            },
        )
    }

    /// Typed cells that lie far apart, if all are kept as the text that they print.
    fn stored_texts<'t>(&self, rows: &Picks) -> Option<TextVector<'t>> {
        // The first cell alone shows most columns to be of another sort.
        let is_text = |place| matches!(place, Place::Typed(chunk, ..) if chunk.holds_text());
        (rows.len() > 0 && is_text(self.place(rows.get(0)))).then_some(())?;
        let mut texts = Vec::with_capacity(rows.len());
        for place in self.places(rows) {
            let text = match place {
                Place::Typed(chunk, _, row) => chunk.stored_text(row as usize)?,
                Place::Nowhere => "",
                Place::Sheet(..) => return None,
            };
            prefetch(text.as_ptr());
            texts.push(text.as_bytes());
        }
        Some(TextVector::written(texts.len(), |at, out| out.extend_from_slice(texts[at])))
    }

    /// If these rows are taken from two columns in turn: those, and the rows there.
    pub(in crate::table) fn sides(&self, rows: &Picks) -> Option<(&[Self; 2], Picks)> {
        if let Reach::InTurn(both, rows) = self.reach_of(rows) {
            Some((both, Picks::Range(rows)))
        } else {
            None
        }
    }

    /// Each cell's text, or how its value prints.
    pub(in crate::table) fn texts(&self, rows: &Picks) -> TextVector<'_> {
        let at_once = match self.reach_of(rows) {
            Reach::Sheet(records, column) => Some(records.texts(column)),
            Reach::Typed(chunk, rows) => chunk.texts(rows),
            Reach::InTurn([first, second], rows) if first.is_same_as(second) => {
                Some(first.texts(&Picks::Range(rows)).doubled())
            }
            Reach::InTurn(both, rows) => {
                let rows = Picks::Range(rows);
                Some(TextVector::in_turn(both.each_ref().map(|side| side.texts(&rows))))
            }
            Reach::Scattered => self.stored_texts(rows),
        };
        let printed = || Some(self.vector(rows)?.printed(Style::PLAIN));
        at_once.or_else(printed).unwrap_or_else(|| {
            self.scattered(rows, |place, out| match place {
                Place::Sheet(segment, row, column) => {
                    segment.records().push_text(out, row as usize, column as usize)
                }
                Place::Typed(chunk, _, row) => chunk.cell(row as usize, 0).push(out, Style::PLAIN),
                Place::Nowhere => {}
            })
        })
    }

    /// The same, but a number of JSON may be as it is written.
    pub(super) fn numerals(&self, rows: &Picks) -> TextVector<'_> {
        match self.reach_of(rows) {
            Reach::Typed(Chunk::Texts(texts), rows) => texts.written(rows),
            _ => self.texts(rows),
        }
    }

    /// Its cells as CSV, each with those of the `width - 1` columns that [follow](Self::follows) it.
    pub(super) fn lines(&self, rows: &Picks, width: usize, separator: u8) -> TextVector<'_> {
        match self.reach_of(rows) {
            Reach::Sheet(records, first) => return records.lines(first..first + width, separator),
            Reach::InTurn(both, rows) => {
                let rows = Picks::Range(rows);
                return TextVector::in_turn(
                    both.each_ref().map(|it| it.lines(&rows, width, separator)),
                );
            }
            _ => {}
        }
        if width == 1 && rows.len() > 0 && matches!(self.place(rows.get(0)), Place::Typed(..)) {
            let texts = self.texts(rows).into_owned();
            if !texts.bytes.iter().fold(false, |any, &byte| any | needs_quotes(byte, separator)) {
                return texts;
            }
        }
        let filler = vec![separator; width + 32];
        self.scattered(rows, |place, out| match place {
            Place::Sheet(segment, row, first) => {
                let columns = first as usize..first as usize + width;
                segment.records().push_cells(out, row as usize, columns, separator);
            }
            Place::Typed(chunk, _, row) => {
                push_cell(out, &chunk.cell(row as usize, 0).into_text(), separator)
            }
            Place::Nowhere => push_part(out, &filler, 0..width - 1),
        })
    }

    /// The values of typed cells, if they are all of one sort that makes a vector.
    pub(super) fn vector(&self, rows: &Picks) -> Option<RationalVector> {
        match self.reach_of(rows) {
            Reach::Sheet(..) => None,
            Reach::Typed(chunk, rows) => chunk.vector(rows),
            Reach::InTurn([first, second], rows) => {
                let rows = Picks::Range(rows);
                RationalVector::in_turn([&first.vector(&rows)?, &second.vector(&rows)?])
            }
            Reach::Scattered => {
                let cell = |&row: &u32| match self.place(row as usize) {
                    Place::Typed(Chunk::Empty(_), ..) | Place::Nowhere => Some(None),
                    Place::Typed(chunk, _, row) if !chunk.holds_text() => {
                        Some(Some((chunk, row as usize)))
                    }
                    _ => None,
                };
                Chunk::vector_of(&rows.listed().iter().map(cell).collect::<Option<Vec<_>>>()?)
            }
        }
    }

    /// The records that hold all of these cells, if any do.
    pub(super) fn records(&self, rows: &Picks) -> Option<Records<'_>> {
        match self.reach_of(rows) {
            Reach::Sheet(records, _) => Some(records),
            Reach::InTurn([first, second], rows) => {
                let rows = Picks::Range(rows);
                let (first, second) = (first.records(&rows)?, second.records(&rows)?);
                std::ptr::eq(first.bytes(), second.bytes()).then_some(first)
            }
            _ => None,
        }
    }
}
