//! Some rows of a table. Formulas and stages see nothing else of it, and never learn how it is held.

use std::borrow::Cow;
use std::ops::Range;

use super::columns::{Columns, Holding, Picks, TableColumn};
use super::decoded::{Decoded, FewTexts};
use super::origin::{Origin, RowLines};
use super::records::Records;
use crate::Error;
use crate::value::{Dictionary, RationalVector, TextVector, Value};

#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub(super) cells: Cells<'a>,
    rows: usize,
    /// Where the batch starts. It is only a guess until the batches before it are counted.
    pub(crate) start: Origin,
    /// Each row's distance from `start`; empty if each row takes one line.
    pub(crate) offsets: &'a [Origin],
    /// How many rows share a line with each, as the sides of a match and the rows of `--unpivot` do.
    pub(crate) more_rows: u32,
    /// The numbers that earlier passes have read, if it keeps them.
    pub(super) decoded: Option<&'a Decoded>,
}

#[derive(Clone, Copy)]
pub(super) enum Cells<'a> {
    /// Those of a sheet that is being read.
    Passing(Records<'a>),
    Kept(&'a Columns, &'a Picks),
}

impl<'a> Batch<'a> {
    /// For formulas that read no row.
    pub(crate) const EMPTY: Self = Self::of_records(Records::NONE, &[]);

    pub(crate) const fn of_records(records: Records<'a>, offsets: &'a [Origin]) -> Self {
        Self {
            cells: Cells::Passing(records),
            rows: records.len(),
            start: Origin { line: 0, row: 0 },
            offsets,
            more_rows: 0,
            decoded: None,
        }
    }

    /// So many rows, for formulas that read no cell.
    pub(crate) const fn without_cells(rows: usize) -> Self {
        Self { rows, ..Self::EMPTY }
    }

    pub(super) fn of_columns(columns: &'a Columns, picks: &'a Picks) -> Self {
        Self { cells: Cells::Kept(columns, picks), rows: picks.len(), ..Self::EMPTY }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows
    }

    /// The number of each row.
    pub(crate) fn all_rows(&self) -> Vec<u32> {
        (0..self.rows as u32).collect()
    }

    pub(crate) fn width(&self) -> usize {
        match &self.cells {
            Cells::Passing(records) => records.width(),
            Cells::Kept(columns, _) => columns.all().len(),
        }
    }

    pub(crate) fn offset(&self, row: usize) -> Origin {
        Origin::of_row(row, self.offsets, self.more_rows)
    }

    pub(crate) fn origin(&self, row: usize) -> Origin {
        self.start + self.offset(row)
    }

    pub(crate) fn row_lines(&self) -> RowLines {
        RowLines(self.offsets.into(), self.more_rows)
    }

    /// A row's place in its table, from 0.
    #[inline]
    pub(crate) fn id(&self, row: usize) -> usize {
        match self.cells {
            Cells::Kept(_, picks) => picks.get(row),
            Cells::Passing(_) => self.origin(row).row.wrapping_sub(1) as usize,
        }
    }

    /// The same for all rows.
    pub(crate) fn ids(&self) -> Cow<'a, Picks> {
        match self.cells {
            Cells::Kept(_, picks) => Cow::Borrowed(picks),
            _ => Cow::Owned(Picks::Listed((0..self.rows).map(|row| self.id(row) as u32).collect())),
        }
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize, column: usize) -> Value<'a> {
        match &self.cells {
            Cells::Passing(records) => Value::Cell(Some(column), records.cell(row, column)),
            Cells::Kept(columns, picks) => columns.cell(picks.get(row), column),
        }
    }

    /// The sheet's column that a cell came from, which only `--unpivot` makes another than its own.
    #[inline]
    pub(crate) fn source(&self, row: usize, column: usize) -> usize {
        match &self.cells {
            Cells::Passing(_) => column,
            Cells::Kept(columns, picks) => columns.source(picks.get(row), column),
        }
    }

    /// A cell as it was typed, or as it prints.
    #[inline]
    pub(crate) fn text(&self, row: usize, column: usize) -> Cow<'a, str> {
        self.cell(row, column).into_text()
    }

    /// The same for all cells of a column.
    pub(crate) fn texts(&self, column: usize) -> TextVector<'a> {
        match self.cells {
            Cells::Passing(records) => records.texts(column),
            Cells::Kept(columns, picks) => columns.texts(picks, column),
        }
    }

    /// The same without the blanks around them.
    pub(crate) fn trimmed_texts(&self, column: usize) -> TextVector<'a> {
        if self.may_have_padding(column) {
            self.texts(column).trimmed()
        } else {
            self.texts(column)
        }
    }

    fn may_have_padding(&self, column: usize) -> bool {
        self.records_of(column).is_none_or(|records| records.has_padding)
    }

    /// What `value` makes of each cell of a column, as a part of some bytes. A quote within it may be doubled.
    #[inline(always)]
    pub(crate) fn by_span<T: Copy>(
        &self,
        column: usize,
        value: impl Fn(&[u8], usize, usize) -> T + Copy,
    ) -> Vec<T> {
        let in_place = match self.cells {
            Cells::Passing(records) => Some(records.by_span(column, value)),
            Cells::Kept(columns, picks) => columns.all()[column].by_span(picks, value),
        };
        in_place.unwrap_or_else(|| self.texts(column).by_span(value))
    }

    /// The dictionary of a column, which has these `texts`. A kept batch remembers it, if it is small.
    pub(crate) fn dictionary(&self, column: usize, texts: &TextVector<'_>) -> Dictionary {
        let dictionary = Dictionary::of(texts);
        self.decoded.inspect(|decoded| decoded.keep_dictionary(column, &dictionary));
        dictionary
    }

    /// Whether each cell of a column passes a `test` of its text, if a dictionary of those is remembered.
    pub(crate) fn tested(&self, column: usize, test: impl Fn(&str) -> bool) -> Option<Vec<i64>> {
        let (FewTexts { firsts, codes }, mut passes) = (self.decoded?.few_texts(column)?, [0; 256]);
        for (passes, &row) in passes.iter_mut().zip(firsts) {
            *passes = test(&self.text(row as usize, column)).into();
        }
        Some(codes.iter().map(|&code| passes[usize::from(code)]).collect())
    }

    /// Some columns as CSV, in one piece or several.
    pub(crate) fn lines(&self, columns: Range<usize>, separator: u8) -> Vec<TextVector<'a>> {
        match self.cells {
            Cells::Passing(records) => vec![records.lines(columns, separator)],
            Cells::Kept(all, picks) => all.lines(picks, columns, separator),
        }
    }

    /// All its text, if it is just the lines of a sheet.
    pub(crate) fn own_text(&self) -> Option<&'a [u8]> {
        if let Cells::Passing(records) = self.cells { Some(records.bytes()) } else { None }
    }

    /// The column's values as they are held, if its cells have no text and make a vector.
    pub(crate) fn values(&self, column: usize) -> Option<RationalVector> {
        match self.cells {
            Cells::Passing(_) => None,
            Cells::Kept(columns, picks) => columns.vector(picks, column),
        }
    }

    pub(super) fn holding(&self, column: usize) -> Holding {
        match self.cells {
            Cells::Passing(_) => Holding::OF_A_SHEET,
            Cells::Kept(columns, _) => columns.holding(column),
        }
    }

    pub(super) fn is_typed(&self) -> bool {
        matches!(self.cells, Cells::Kept(columns, _) if columns.is_typed)
    }

    /// Whether every cell of the column is a typed value, or is empty.
    pub(crate) fn has_no_text(&self, column: usize) -> bool {
        !self.holding(column).has_text && self.holding(column).has_values
    }

    /// Whether every cell of the column is a text, if only an empty one.
    pub(crate) fn has_only_text(&self, column: usize) -> bool {
        match self.cells {
            Cells::Passing(_) => true,
            Cells::Kept(columns, _) => {
                !columns.is_typed && !columns.holding(column).has_values
                    || columns.holding(column).is_all_text
            }
        }
    }

    /// If each two rows are the sides of a match: the column of each side, and the matches.
    pub(super) fn sides_of(&self, column: usize) -> Option<(&'a [TableColumn; 2], Picks)> {
        if let Cells::Kept(columns, picks) = self.cells {
            columns.all()[column].sides(picks)
        } else {
            None
        }
    }

    /// The rows of the sheet, if the column has just all that `--unpivot` made of them.
    pub(super) fn unpivoted_rows(&self, column: usize) -> Option<Range<usize>> {
        let Cells::Kept(columns, picks) = self.cells else { return None };
        columns.all()[column].unpivoted_rows(picks)
    }

    /// If each cell of a column is repeated in several rows: the column that has it once, its rows there,
    /// and how often.
    pub(super) fn repeated(&self, column: usize) -> Option<(&'a TableColumn, Picks, usize)> {
        let Cells::Kept(columns, picks) = self.cells else { return None };
        columns.all()[column].repeats(picks)
    }

    /// The records that hold all cells of a column, if any do.
    pub(super) fn records_of(&self, column: usize) -> Option<Records<'a>> {
        match self.cells {
            Cells::Passing(records) => Some(records),
            Cells::Kept(columns, picks) => columns.records(picks, column),
        }
    }

    /// The strings of a typed column one after another, if they are held so.
    pub(super) fn run_together(&self, column: usize) -> Option<&'a [u8]> {
        let Cells::Kept(columns, picks) = self.cells else { return None };
        columns.all()[column].run_together(picks)
    }

    /// The rows in which the column is empty or blank.
    pub(crate) fn empty_rows(&self, column: usize) -> Vec<usize> {
        if let Some(values) = self.values(column) {
            return values.missing_rows().collect();
        }
        let is_filled = |text: &[u8], start: usize, end: usize| {
            (start < end) & text.get(start).is_some_and(u8::is_ascii_graphic)
        };
        let are_filled = match self.may_have_padding(column) {
            true => self.by_span(column, is_filled),
            false => self.by_span(column, |_, start, end| start < end),
        };
        if are_filled.iter().fold(true, |all, &it| all & it) {
            return Vec::new();
        }
        let spans = self.trimmed_texts(column).spans;
        (0..self.rows).filter(|&row| spans[row][0] == spans[row][1]).collect()
    }

    /// Whether some cell of a sheet may go over several lines.
    pub(crate) fn may_have_line_breaks(&self) -> bool {
        let records = (0..self.width()).find_map(|column| self.records_of(column));
        records.is_some_and(|records| records.has_line_breaks())
    }

    /// What `work` makes of the rows before the first one that it fails on, and that failure. The
    /// fault to report is the first in the table, so the rows before one are tried again.
    pub(crate) fn until_fault<R>(
        self,
        work: impl Fn(&Batch<'_>) -> Result<R, Error>,
    ) -> Result<(R, Option<Error>), Error> {
        let (mut outcome, mut rows, mut fault) = (work(&self), self.rows, None);
        loop {
            let error = match outcome {
                Ok(result) => return Ok((result, fault)),
                Err(error) => error,
            };
            let line = error.line().unwrap_or(u64::MAX);
            rows = match (0..rows).position(|row| self.origin(row).line >= line) {
                Some(before) => before,
                None => return Err(error),
            };
            let fewer;
            let cells = match self.cells {
                Cells::Passing(records) => Cells::Passing(records.only(0..rows)),
                Cells::Kept(columns, picks) => {
                    fewer = picks.only(&Vec::from_iter(0..rows as u32));
                    Cells::Kept(columns, &fewer)
                }
            };
            (outcome, fault) = (work(&Batch { cells, rows, decoded: None, ..self }), Some(error));
        }
    }
}
