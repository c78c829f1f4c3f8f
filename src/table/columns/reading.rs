//! Reading some rows of a column at once. [`TableColumn::cell`] is the plain twin.

use std::borrow::Cow;
use std::ops::Range;

use super::column::{Place, Reach, TableColumn};
use super::picks::Picks;
use crate::table::packed_cells::word;
use crate::table::records::{Records, needs_quotes, push_cell};
use crate::table::typed::Chunk;
use crate::value::{
    Absence, RationalVector, Style, TextVector, Values, each_repeated, has_declined,
};

/// How many rows are worked on at a time, unless they are very wide or came in blocks of a sheet.
pub(crate) const BLOCK_ROWS: usize = 2048;

/// The records that hold these rows of both columns, and the columns' numbers there.
fn in_one_sheet<'t>(
    both: &'t [TableColumn; 2],
    rows: &Range<usize>,
) -> Option<(Records<'t>, [usize; 2])> {
    match both.each_ref().map(|side| side.reach(rows.clone())) {
        [Reach::Sheet(own, first), Reach::Sheet(other, second)] => {
            std::ptr::eq(own.bytes(), other.bytes()).then_some((own, [first, second]))
        }
        _ => None,
    }
}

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

    /// Copies of cells that lie far apart, if `in_a_sheet` finds those of sheets, and typed ones are kept as the
    /// text that they print.
    #[inline(always)]
    fn fetched<'t>(
        places: &[Place<'t>],
        in_a_sheet: impl Fn(Records<'t>, usize, usize) -> Option<[usize; 2]>,
        nothing: &'t [u8],
    ) -> Option<TextVector<'static>> {
        let send_for = |place: &Place<'_>| match *place {
            Place::Sheet(segment, row, column) => {
                segment.records().prefetch(row as usize, column as usize)
            }
            Place::Typed(chunk, _, row) => chunk.prefetch(row as usize),
            Place::Nowhere => {}
        };
        TextVector::fetched(
            places,
            send_for,
            #[inline(always)]
            |place| match *place {
                Place::Sheet(segment, row, column) => {
                    let records = segment.records();
                    Some((records.bytes(), in_a_sheet(records, row as usize, column as usize)?))
                }
                Place::Typed(chunk, _, row) => chunk.text_span(row as usize),
                Place::Nowhere => Some((nothing, [0, nothing.len()])),
            },
        )
    }

    /// If these rows are taken from two columns in turn: those, and the rows there.
    pub(in crate::table) fn sides(&self, rows: &Picks) -> Option<(&[Self; 2], Picks)> {
        if let Reach::InTurn(both, rows) = self.reach_of(rows) {
            Some((both, Picks::Range(rows)))
        } else {
            None
        }
    }

    /// If these rows are all that `--unpivot` made of some rows of the sheet: those.
    pub(in crate::table) fn unpivoted_rows(&self, rows: &Picks) -> Option<Range<usize>> {
        if let Reach::Unpivoted(_, rows) = self.reach_of(rows) { Some(rows) } else { None }
    }

    /// If they repeat some rows of another column: that, those rows, and how often.
    pub(in crate::table) fn repeats(&self, rows: &Picks) -> Option<(&Self, Picks, usize)> {
        let Reach::Repeated(own, rows, times) = self.reach_of(rows) else { return None };
        Some((own, Picks::Range(rows), times))
    }

    /// Each cell's text, or how its value prints.
    pub(in crate::table) fn texts(&self, rows: &Picks) -> TextVector<'_> {
        let at_once = match self.reach_of(rows) {
            Reach::Sheet(records, column) => Some(records.texts(column)),
            Reach::Typed(chunk, rows) => chunk.texts(rows),
            Reach::InTurn(both, rows) => Some(match in_one_sheet(both, &rows) {
                Some((records, columns)) => records.texts_in_turn(columns),
                None => {
                    let rows = Picks::Range(rows);
                    TextVector::in_turn(both.iter().map(|side| side.texts(&rows)).collect())
                }
            }),
            Reach::Repeated(own, rows, times) => {
                let mut texts = own.texts(&Picks::Range(rows));
                texts.spans = each_repeated(&texts.spans, times);
                Some(texts)
            }
            Reach::Unpivoted(sources, rows) => {
                let rows = Picks::Range(rows);
                Some(TextVector::in_turn(
                    sources.iter().map(|source| source.column.texts(&rows)).collect(),
                ))
            }
            Reach::Cycled(chunk, times) => chunk
                .texts(0..chunk.len())
                .map(|texts| TextVector { spans: texts.spans.repeat(times), ..texts }),
            Reach::Scattered => None,
        };
        if let Some(texts) = at_once {
            return texts;
        }
        // The first cell alone shows most columns of values.
        let is_a_value = |place| matches!(place, Place::Typed(chunk, ..) if !chunk.holds_text());
        let printed = || Some(self.vector(rows)?.printed(Style::PLAIN));
        if let Some(texts) =
            (rows.len() > 0 && is_a_value(self.place(rows.get(0)))).then(printed).flatten()
        {
            return texts;
        }
        let places = self.places(rows);
        Self::fetched(&places, |records, row, column| records.text_span(row, column), b"")
            .unwrap_or_else(|| {
                TextVector::written(places.len(), |at, out| match places[at] {
                    Place::Sheet(segment, row, column) => {
                        segment.records().push_text(out, row as usize, column as usize)
                    }
                    Place::Typed(chunk, _, row) => {
                        chunk.cell(row as usize, 0).push(out, Style::PLAIN)
                    }
                    Place::Nowhere => {}
                })
            })
    }

    /// What `value` makes of each cell's span, if all lie in one text. Quotes within a cell stay doubled.
    #[inline(always)]
    pub(in crate::table) fn by_span<T: Copy>(
        &self,
        rows: &Picks,
        value: impl Fn(&[u8], usize, usize) -> T + Copy,
    ) -> Option<Vec<T>> {
        match self.reach_of(rows) {
            Reach::Sheet(records, column) => Some(records.by_span(column, value)),
            Reach::Typed(chunk, rows) => chunk.by_span(rows, value),
            Reach::InTurn(both, rows) => in_one_sheet(both, &rows)
                .map(|(records, columns)| records.by_span_in_turn(columns, value)),
            _ => None,
        }
    }

    /// Each cell's [`word`]. A number of JSON may be as it is written.
    pub(super) fn words(&self, rows: &Picks) -> Vec<i64> {
        if let Some(words) = self.by_span(rows, word) {
            return words;
        }
        if let Some((own, rows, times)) = self.repeats(rows) {
            return each_repeated(&own.words(&rows), times);
        }
        if let Some((whole, rows)) = self.partners(rows) {
            let read = |rows| whole.column.words(&Picks::Range(rows));
            let all = whole
                .words
                .get_or_init(|| whole.column.blocks(BLOCK_ROWS).flat_map(read).collect());
            let gap = word(b"", 0, 0);
            return rows.iter().map(|&row| all.get(row as usize).copied().unwrap_or(gap)).collect();
        }
        let texts = match self.reach_of(rows) {
            Reach::Typed(Chunk::Texts(texts), rows) => texts.written(rows),
            _ => self.texts(rows),
        };
        texts.by_span(word)
    }

    /// Its cells as CSV, each with those of the `width - 1` columns that [follow](Self::follows) it.
    pub(super) fn lines(&self, rows: &Picks, width: usize, separator: u8) -> TextVector<'_> {
        match self.reach_of(rows) {
            Reach::Sheet(records, first) => return records.lines(first..first + width, separator),
            Reach::InTurn(both, rows) => {
                let rows = Picks::Range(rows);
                return TextVector::in_turn(
                    both.iter().map(|it| it.lines(&rows, width, separator)).collect(),
                );
            }
            _ => {}
        }
        if width == 1 && rows.len() > 0 && matches!(self.place(rows.get(0)), Place::Typed(..)) {
            let texts = self.texts(rows).into_owned();
            let has_signs = |bytes: &[u8]| {
                bytes.iter().fold(false, |any, &byte| any | needs_quotes(byte, separator))
            };
            return match has_signs(&texts.bytes) {
                true => TextVector::written(texts.len(), |row, out| {
                    push_cell(out, texts.text(row), separator)
                }),
                false => texts,
            };
        }
        let (places, filler) = (self.places(rows), vec![separator; width - 1]);
        let written = |records: Records<'_>, row, first| {
            records.written_span(row, first..first + width, separator)
        };
        let has_types = places.iter().any(|place| matches!(place, Place::Typed(..)));
        if let Some(lines) =
            (!has_types).then(|| Self::fetched(&places, written, &filler)).flatten()
        {
            return lines;
        }
        TextVector::written(places.len(), |at, out| match places[at] {
            Place::Sheet(segment, row, first) => {
                let columns = first as usize..first as usize + width;
                segment.records().push_cells(out, row as usize, columns, separator);
            }
            Place::Typed(chunk, _, row) => {
                push_cell(out, &chunk.cell(row as usize, 0).into_text(), separator)
            }
            Place::Nowhere => out.extend_from_slice(&filler),
        })
    }

    /// The values of typed cells, if they are all of one sort that makes a vector.
    pub(super) fn vector(&self, rows: &Picks) -> Option<RationalVector> {
        match self.reach_of(rows) {
            Reach::Sheet(..) | Reach::Cycled(..) => None,
            Reach::Typed(chunk, rows) => chunk.vector(rows),
            Reach::Repeated(own, rows, times) => {
                let places = each_repeated(&Vec::from_iter(0..rows.len() as u32), times);
                Some(
                    own.vector(&Picks::Range(rows))
                        .filter(|it| !it.has_oversized())?
                        .picked(&places),
                )
            }
            Reach::Unpivoted(sources, rows) => {
                let rows = Picks::Range(rows);
                RationalVector::in_turn(
                    &sources
                        .iter()
                        .map(|source| source.column.vector(&rows))
                        .collect::<Option<Vec<_>>>()?,
                )
            }
            Reach::InTurn([first, second], rows) => {
                let rows = Picks::Range(rows);
                RationalVector::in_turn(&[first.vector(&rows)?, second.vector(&rows)?])
            }
            Reach::Scattered => {
                if let Some(vector) = self.looked_up(rows) {
                    return Some(vector);
                }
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

    /// The same for a joined column, from the values of all rows of its file.
    fn looked_up(&self, rows: &Picks) -> Option<RationalVector> {
        let (whole, rows) = self.partners(rows)?;
        let read = || {
            let mut all = Values::default();
            for rows in whole.column.blocks(BLOCK_ROWS) {
                let vector = whole.column.vector(&Picks::Range(rows));
                all.append(Values::of_vector(vector.filter(|it| !has_declined(&it.states))?));
            }
            all.into_vector()
        };
        let mut vector = whole.values.get_or_init(read).as_ref()?.picked(&rows);
        for state in vector.states.iter_mut().filter(|state| **state == Absence::NO_VALUE.0) {
            *state = Absence::EMPTY.0;
        }
        Some(vector)
    }

    /// The cells, if they are neighbours in an array of 64-bit floats. NaN is an empty cell.
    pub(in crate::table) fn floats(&self, rows: &Picks) -> Option<Cow<'_, [f64]>> {
        match self.reach_of(rows) {
            Reach::Typed(chunk, rows) => chunk.floats(rows),
            _ => None,
        }
    }

    /// The cells one after another, if they are neighbours in an array of strings.
    pub(in crate::table) fn run_together(&self, rows: &Picks) -> Option<&[u8]> {
        match self.reach_of(rows) {
            Reach::Typed(chunk, rows) => chunk.run_together(rows),
            _ => None,
        }
    }

    /// The records that hold all of these cells, if any do.
    pub(super) fn records(&self, rows: &Picks) -> Option<Records<'_>> {
        match self.reach_of(rows) {
            Reach::Sheet(records, _) => Some(records),
            Reach::InTurn(both, rows) => in_one_sheet(both, &rows).map(|it| it.0),
            _ => None,
        }
    }
}
