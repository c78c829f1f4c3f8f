//! Some rows of a table, as text records or as typed columns. Formulas see nothing else of it.

use std::borrow::Cow;

use super::origin::Origin;
use super::records::Records;
use super::typed::{Columns, Picks};
use crate::Error;
use crate::value::{Style, Value};

#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub(super) cells: Cells<'a>,
    rows: usize,
    /// Where the batch starts. It is only a guess until the batches before it are counted.
    pub(crate) start: Origin,
    /// Each row's distance from `start`; empty if each row takes one line.
    pub(crate) offsets: &'a [Origin],
    /// Whether each two rows are the sides of a match, and so share a line.
    pub(crate) is_paired: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Cells<'a> {
    Records(Records<'a>),
    Columns(&'a Columns, &'a Picks),
}

impl<'a> Batch<'a> {
    /// For formulas that read no row.
    pub(crate) const EMPTY: Self = Self::of_records(Records::NONE, &[]);

    pub(crate) const fn of_records(records: Records<'a>, offsets: &'a [Origin]) -> Self {
        let start = Origin { line: 0, row: 0 };
        Self {
            cells: Cells::Records(records),
            rows: records.len(),
            start,
            offsets,
            is_paired: false,
        }
    }

    pub(super) fn of_columns(columns: &'a Columns, picks: &'a Picks) -> Self {
        Self { cells: Cells::Columns(columns, picks), rows: picks.len(), ..Self::EMPTY }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows
    }

    pub(crate) fn width(&self) -> usize {
        match &self.cells {
            Cells::Records(records) => records.width(),
            Cells::Columns(columns, _) => columns.all().len(),
        }
    }

    pub(crate) fn records(&self) -> Option<&Records<'a>> {
        match &self.cells {
            Cells::Records(records) => Some(records),
            Cells::Columns(..) => None,
        }
    }

    pub(crate) fn offset(&self, row: usize) -> Origin {
        Origin::of_row(row, self.offsets, self.is_paired)
    }

    pub(crate) fn origin(&self, row: usize) -> Origin {
        self.start + self.offset(row)
    }

    /// A row's place in its table, from 0.
    #[inline]
    pub(crate) fn id(&self, row: usize) -> usize {
        (self.start.row + self.offsets.get(row).map_or(row as u64, |it| it.row)).wrapping_sub(1)
            as usize
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize, column: usize) -> Value<'a> {
        match &self.cells {
            Cells::Records(records) => Value::Cell(Some(column), records.cell(row, column)),
            Cells::Columns(columns, picks) => columns.cell(picks.get(row), column),
        }
    }

    /// What `read` makes of the place of each cell of a column in the batch's bytes, if the cells stand
    /// there just as they are.
    #[inline(always)]
    pub(crate) fn map_cells<T: Clone + Default>(
        &self,
        column: usize,
        read: impl Fn(&[u8], usize, usize) -> T,
    ) -> Option<Vec<T>> {
        if self.records().is_none() {
            return Some(self.map_printed(column, &read));
        }
        let records = self.records().filter(|it| !it.may_need_quotes())?;
        let mut all = vec![T::default(); self.rows];
        records.fill_by_span(
            column,
            &mut all,
            #[inline(always)]
            |start, end| read(records.bytes(), start, end),
        );
        Some(all)
    }

    #[inline(never)]
    fn map_printed<T>(&self, column: usize, read: &dyn Fn(&[u8], usize, usize) -> T) -> Vec<T> {
        let mut printed = Vec::new();
        let of_row = |row| {
            printed.clear();
            self.cell(row, column).push(&mut printed, Style::PLAIN);
            let end = printed.len();
            // `read` is fastest if it may look past the end.
            printed.extend_from_slice(&[0; 16]);
            read(&printed, 0, end)
        };
        (0..self.rows).map(of_row).collect()
    }

    /// The rows in which the column is empty or blank.
    pub(crate) fn empty_rows(&self, column: usize) -> Vec<usize> {
        let is_empty = |&row: &usize| match self.cell(row, column) {
            Value::Typed(_, value) => value.is_none(),
            cell => cell.is_empty(),
        };
        let is_filled = |bytes: &[u8], start: usize, end: usize| {
            start < end && bytes[start].is_ascii_alphanumeric()
        };
        match self.records().and_then(|_| self.map_cells(column, is_filled)) {
            Some(filled) if !filled.contains(&false) => Vec::new(),
            _ => (0..self.rows).filter(is_empty).collect(),
        }
    }

    /// Whether some cell of text may go over several lines.
    pub(crate) fn may_have_line_breaks(&self) -> bool {
        self.records().is_some_and(|records| {
            records.may_need_quotes()
                && memchr::memchr_iter(b'\n', records.bytes()).count() > self.rows
        })
    }

    /// A cell as it was typed, or as it prints.
    #[inline]
    pub(crate) fn text(&self, row: usize, column: usize) -> Cow<'a, str> {
        match &self.cells {
            Cells::Records(records) => records.cell(row, column),
            Cells::Columns(columns, picks) => columns.text(picks.get(row), column),
        }
    }

    /// What `work` makes of the rows before the first one that it fails on, and that failure. The
    /// fault to report is the first in the table, so the rows before one are tried again.
    pub(crate) fn until_fault<R>(
        mut self,
        work: impl Fn(&Batch<'_>) -> Result<R, Error>,
    ) -> Result<(R, Option<Error>), Error> {
        let mut fault = None;
        loop {
            let error = match work(&self) {
                Ok(result) => return Ok((result, fault)),
                Err(error) => error,
            };
            let line = error.line().unwrap_or(u64::MAX);
            let Some(rows) = (0..self.rows).position(|row| self.origin(row).line >= line) else {
                return Err(error);
            };
            if let Cells::Records(records) = &mut self.cells {
                records.truncate(rows);
            }
            (self.rows, fault) = (rows, Some(error));
        }
    }
}
