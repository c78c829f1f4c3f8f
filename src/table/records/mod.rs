//! A batch of records, as CSV text and the places where its cells end.
//!
//! Text that is already regular is used where it lies. Any other is first rewritten by the careful
//! splitter, so that all that follows sees one shape: rows of equal width, none of them empty,
//! with quotes only where they are needed.

mod careful;
mod ends;
mod needless_quotes;
mod regular;
mod segment;
mod splitter;

use std::borrow::Cow;
use std::ops::Range;

use crate::base::output::push_part;
use crate::base::vector::{collected, prefetch};
use crate::value::TextVector;

pub(crate) use careful::{
    CarefulSplitter, LONGEST_CELL, LONGEST_ROW, MOST_COLUMNS, Separator, SyntaxError, filled_width,
    valid_start,
};
pub(crate) use segment::Segment;
#[cfg(test)]
pub(crate) use splitter::SPLIT_BYTES;
pub(crate) use splitter::{MOST_CELLS, OddRows, Splitter};

/// The end before the first cell: one before 0.
const BEFORE_START: u32 = u32::MAX;

/// The end before each of a row's cells, and the end of each.
type RowEnds<'a> = (&'a [u32], &'a [u32]);

/// How the rows under the header are cut.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub(crate) separator: Separator,
    pub(crate) width: usize,
    pub(crate) is_workbook: bool,
    /// A row with just these cells is skipped. It is empty if none is to be.
    pub(crate) header: &'a [String],
    /// A batch ends once it has this many cells, as padding short rows can make very many.
    pub(crate) most_cells: usize,
    /// Whether the rows were written here, so that none is empty or too wide.
    pub(crate) is_tidy: bool,
}

impl Layout<'_> {
    /// The layout of the rows that [`Records::tidied`] gives.
    pub(crate) fn tidied(self) -> Self {
        Self {
            separator: self.separator.tidied(),
            header: &[],
            most_cells: usize::MAX,
            is_tidy: true,
            ..self
        }
    }

    /// Whether a row repeats the header, as where pages or files were joined.
    fn is_header<'c>(&self, cell: impl Fn(usize) -> Cow<'c, str>) -> bool {
        let is_same = |(column, name): (usize, &String)| {
            let cell = cell(column);
            // After a byte-order mark, quotes are not taken off.
            let unmarked = cell.strip_prefix('\u{FEFF}').map_or(&*cell, |it| it.trim_matches('"'));
            unmarked.trim().eq_ignore_ascii_case(name.trim())
        };
        !self.header.is_empty() && self.header.iter().enumerate().all(is_same)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Records<'a> {
    text: &'a str,
    /// [`BEFORE_START`], and then the place of each separator and line feed.
    ends: &'a [u32],
    rows: usize,
    /// The cells of a row in `text`, of which those past `width` are empty.
    stride: usize,
    width: usize,
    pub(super) separator: u8,
    has_quotes: bool,
    /// Whether some cell may hold a quote.
    has_inner_quotes: bool,
    /// Whether some cell may hold a line end.
    has_line_breaks: bool,
    /// Whether every line ends in CRLF.
    has_returns: bool,
    /// Whether some cell may start or end with a blank.
    pub(super) has_padding: bool,
    /// Whether most of the text is the separators that short rows were padded with.
    pub(super) is_mostly_padding: bool,
}

impl<'a> Records<'a> {
    pub(crate) const NONE: Self = Self {
        text: "",
        ends: &[BEFORE_START],
        rows: 0,
        stride: 1,
        width: 1,
        separator: b',',
        has_quotes: false,
        has_inner_quotes: false,
        has_line_breaks: false,
        has_returns: false,
        has_padding: true,
        is_mostly_padding: false,
    };

    pub(crate) const fn len(&self) -> usize {
        self.rows
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn has_line_breaks(&self) -> bool {
        self.has_line_breaks
    }

    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    /// Just these rows.
    pub(super) fn only(self, rows: Range<usize>) -> Self {
        Self { ends: &self.ends[rows.start * self.stride..], rows: rows.len(), ..self }
    }

    /// Sends for what says where a cell lies.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: usize, column: usize) {
        prefetch(self.ends.as_ptr().wrapping_add(row * self.stride + column));
    }

    /// Where a cell's text lies, if it does so just as it is read.
    #[inline(always)]
    pub(super) fn text_span(&self, row: usize, column: usize) -> Option<[usize; 2]> {
        let Range { start, end } = self.span(row, column..column + 1);
        let quote = usize::from(self.has_quotes && self.bytes()[start] == b'"');
        (quote == 0 || !self.has_inner_quotes).then_some([start + quote, end - quote])
    }

    /// Where some cells lie, if they do so just as [`Self::push_cells`] writes them.
    #[inline(always)]
    pub(super) fn written_span(
        &self,
        row: usize,
        columns: Range<usize>,
        separator: u8,
    ) -> Option<[usize; 2]> {
        let Range { start, end } = self.span(row, columns);
        (separator == self.separator).then_some([start, end])
    }

    /// The text of some cells of a row, with their quotes.
    #[inline(always)]
    fn span(&self, row: usize, columns: Range<usize>) -> Range<usize> {
        let first = row * self.stride;
        let trailing = u32::from(self.has_returns && columns.end == self.stride);
        self.ends[first + columns.start].wrapping_add(1) as usize
            ..(self.ends[first + columns.end] - trailing) as usize
    }

    #[inline(always)]
    pub(crate) fn cell(&self, row: usize, column: usize) -> Cow<'a, str> {
        let cell = &self.text[self.span(row, column..column + 1)];
        if !self.has_quotes || !cell.starts_with('"') {
            return cell.into();
        }
        self.without_quotes(cell)
    }

    fn without_quotes(&self, cell: &'a str) -> Cow<'a, str> {
        let inner = &cell[1..cell.len() - 1];
        if self.has_inner_quotes && inner.contains('"') {
            return inner.replace("\"\"", "\"").into();
        }
        inner.into()
    }

    #[inline(always)]
    fn row_ends(&self) -> impl ExactSizeIterator<Item = RowEnds<'a>> + use<'a> {
        let rows =
            |from: usize| self.ends[from..][..self.rows * self.stride].chunks_exact(self.stride);
        rows(0).zip(rows(1))
    }

    /// Where a column's cell lies in a row, within its quotes. Those are looked for only if `SOME` cells have them.
    #[inline(always)]
    fn spans_of<const SOME: bool>(
        &self,
        column: usize,
    ) -> impl Fn(RowEnds<'_>) -> [usize; 2] + Copy + use<'a, SOME> {
        assert!(column < self.stride);
        let (text, trail) =
            (self.bytes(), u32::from(self.has_returns && column + 1 == self.stride));
        #[inline(always)]
        move |(starts, ends)| {
            let (start, end) =
                (starts[column].wrapping_add(1) as usize, (ends[column] - trail) as usize);
            let quote = usize::from(SOME && text[start] == b'"');
            [start + quote, end - quote]
        }
    }

    /// What `value` makes of the text and of each cell's span there.
    #[inline(always)]
    pub(super) fn by_span<T: Copy>(
        &self,
        column: usize,
        value: impl Fn(&[u8], usize, usize) -> T + Copy,
    ) -> Vec<T> {
        let text = self.bytes();
        let value = move |[start, end]: [usize; 2]| value(text, start, end);
        match self.has_quotes {
            true => collected(self.row_ends().map(self.spans_of::<true>(column)).map(value)),
            false => collected(self.row_ends().map(self.spans_of::<false>(column)).map(value)),
        }
    }

    /// The same for two columns in turn.
    #[inline(always)]
    pub(super) fn by_span_in_turn<T: Copy>(
        &self,
        columns: [usize; 2],
        value: impl Fn(&[u8], usize, usize) -> T + Copy,
    ) -> Vec<T> {
        match self.has_quotes {
            true => self.pairs_by_span::<true, T>(columns, value),
            false => self.pairs_by_span::<false, T>(columns, value),
        }
    }

    #[inline(always)]
    fn pairs_by_span<const SOME: bool, T: Copy>(
        &self,
        [first, second]: [usize; 2],
        value: impl Fn(&[u8], usize, usize) -> T + Copy,
    ) -> Vec<T> {
        let (text, first, second) =
            (self.bytes(), self.spans_of::<SOME>(first), self.spans_of::<SOME>(second));
        let pairs = collected(self.row_ends().map(
            #[inline(always)]
            move |row| {
                let ([a, b], [c, d]) = (first(row), second(row));
                [value(text, a, b), value(text, c, d)]
            },
        ));
        pairs.into_flattened()
    }

    /// The cells of two columns in turn.
    pub(super) fn texts_in_turn(&self, columns: [usize; 2]) -> TextVector<'a> {
        match self.has_inner_quotes {
            true => TextVector::in_turn(columns.map(|column| self.texts(column)).into()),
            false => {
                let spans = self.by_span_in_turn(columns, |_, start, end| [start, end]);
                TextVector { bytes: self.bytes().into(), spans }
            }
        }
    }

    /// All cells of a column.
    pub(super) fn texts(&self, column: usize) -> TextVector<'a> {
        if self.has_inner_quotes {
            return TextVector::written(self.rows, |row, out| self.push_text(out, row, column));
        }
        let spans = self.by_span(column, |_, start, end| [start, end]);
        TextVector { bytes: self.bytes().into(), spans }
    }

    /// Appends a cell without its quotes.
    #[inline(always)]
    pub(super) fn push_text(&self, out: &mut Vec<u8>, row: usize, column: usize) {
        match self.has_quotes {
            false => push_part(out, self.bytes(), self.span(row, column..column + 1)),
            true => out.extend_from_slice(self.cell(row, column).as_bytes()),
        }
    }

    /// What [`Self::push_cells`] appends for each row.
    pub(super) fn lines(&self, columns: Range<usize>, separator: u8) -> TextVector<'a> {
        if separator != self.separator {
            let write = |row, out: &mut _| self.requote_cells(out, row, columns.clone(), separator);
            return TextVector::written(self.rows, write);
        }
        let (first, last) = (columns.start, columns.end - 1);
        let trailing = u32::from(self.has_returns && columns.end == self.stride);
        let span = move |(starts, ends): RowEnds<'_>| {
            [starts[first].wrapping_add(1) as usize, (ends[last] - trailing) as usize]
        };
        TextVector { bytes: self.bytes().into(), spans: collected(self.row_ends().map(span)) }
    }

    /// Appends some cells of a row, with quotes only where they are needed.
    #[inline(always)]
    pub(super) fn push_cells(
        &self,
        out: &mut Vec<u8>,
        row: usize,
        columns: Range<usize>,
        separator: u8,
    ) {
        if separator == self.separator {
            return push_part(out, self.bytes(), self.span(row, columns));
        }
        self.requote_cells(out, row, columns, separator);
    }

    #[inline(never)]
    fn requote_cells(&self, out: &mut Vec<u8>, row: usize, columns: Range<usize>, separator: u8) {
        for column in columns {
            push_cell(out, &self.cell(row, column), separator);
            out.push(separator);
        }
        out.pop();
    }

    /// The given rows, in ascending order, as lines with no more cells than they need,
    /// and where each line ends. If they are mostly padding, that is left out.
    pub(crate) fn tidied(&self, rows: &[u32]) -> (Cow<'a, [u8]>, Vec<u32>) {
        let whole = self.ends[self.rows * self.stride].wrapping_add(1) as usize;
        let is_tidy = !self.has_returns && self.stride == self.width && !self.is_mostly_padding;
        if is_tidy && rows.len() == self.rows {
            let rows = self.ends[1..].chunks_exact(self.stride).take(self.rows);
            let ends = rows.map(|ends| ends[self.stride - 1] + 1);
            return (self.bytes()[..whole].into(), ends.collect());
        }
        let mut text = Vec::with_capacity(whole / self.rows.max(1) * rows.len() + 256);
        let push = |&row: &u32| {
            self.push_cells(&mut text, row as usize, 0..self.width, self.separator);
            if self.is_mostly_padding {
                text.truncate(
                    text.iter().rposition(|&it| it != self.separator).map_or(0, |last| last + 1),
                );
            }
            text.push(b'\n');
            text.len() as u32
        };
        let ends = rows.iter().map(push).collect();
        (text.into(), ends)
    }
}

/// Whether a cell that holds this byte must be quoted. It has no branch, so a loop over it can use vectors.
#[inline(always)]
pub(super) fn needs_quotes(byte: u8, separator: u8) -> bool {
    (byte == separator) | (byte == b'"') | (byte == b'\n') | (byte == b'\r')
}

/// Appends a cell, in quotes if it needs them.
pub(crate) fn push_cell(out: &mut Vec<u8>, cell: &str, separator: u8) {
    if !cell.bytes().any(|byte| needs_quotes(byte, separator)) {
        return out.extend_from_slice(cell.as_bytes());
    }
    out.push(b'"');
    out.extend_from_slice(cell.replace('"', "\"\"").as_bytes());
    out.push(b'"');
}
