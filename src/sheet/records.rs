//! A batch of records, as CSV text and the places where its cells end.
//!
//! Text that is already regular is used where it lies. Any other is first rewritten by the careful
//! cutter, so that all that follows sees one shape: rows of equal width, none of them empty.

use std::borrow::Cow;
use std::ops::{Add, Range};

use super::cut::{Cutter, Flaw, filled_width, valid_start};
use super::split::FindEnds;
use super::write::push_part;
use super::{LONGEST_CELL, Layout, Separator};
use crate::Kernel;
use crate::error::excerpt;

/// The end before the first cell: one before 0.
const BEFORE_START: u32 = u32::MAX;

/// A row's line, and its number among the data rows; or a distance in both.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Origin {
    pub(crate) line: u64,
    pub(crate) row: u64,
}

impl Add for Origin {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (line, row) = (self.line + other.line, self.row + other.row);
        Self { line, row }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Quotes {
    None,
    /// Some cells have them, and none needs them.
    Needless,
    /// Just the cells that need them have them.
    Needed,
    Mixed,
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
    separator: u8,
    quotes: Quotes,
    /// Whether every line ends in CRLF.
    has_returns: bool,
    /// Where the batch starts. It is only a guess until the batches before it are counted.
    pub(crate) start: Origin,
    /// Each row's distance from `start`; empty if each row takes one line.
    pub(crate) offsets: &'a [Origin],
}

impl<'a> Records<'a> {
    pub(crate) const NONE: Self = Self {
        text: "",
        ends: &[BEFORE_START],
        rows: 0,
        stride: 1,
        width: 1,
        separator: b',',
        quotes: Quotes::None,
        has_returns: false,
        start: Origin { line: 0, row: 0 },
        offsets: &[],
    };

    pub(crate) fn len(&self) -> usize {
        self.rows
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    pub(super) fn may_hold_commas(&self) -> bool {
        self.separator != b',' || matches!(self.quotes, Quotes::Needed | Quotes::Mixed)
    }

    pub(crate) fn offset(&self, row: usize) -> Origin {
        let (line, row) = (row as u64, row as u64);
        self.offsets
            .get(row as usize)
            .map_or(Origin { line, row }, |it| *it)
    }

    pub(crate) fn origin(&self, row: usize) -> Origin {
        self.start + self.offset(row)
    }

    /// Drops the rows from the one that holds `line`.
    pub(super) fn stop_before(&mut self, line: u64) {
        self.rows = (0..self.rows)
            .take_while(|&row| self.origin(row).line < line)
            .count();
    }

    /// The text of some cells of a row, with their quotes.
    #[inline]
    fn span(&self, row: usize, columns: Range<usize>) -> Range<usize> {
        let first = row * self.stride;
        let trailing = u32::from(self.has_returns && columns.end == self.stride);
        self.ends[first + columns.start].wrapping_add(1) as usize
            ..(self.ends[first + columns.end] - trailing) as usize
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize, column: usize) -> Cow<'a, str> {
        let cell = &self.text[self.span(row, column..column + 1)];
        if self.quotes == Quotes::None || !cell.starts_with('"') {
            return cell.into();
        }
        let inner = &cell[1..cell.len() - 1];
        if self.quotes != Quotes::Needless && inner.contains('"') {
            return inner.replace("\"\"", "\"").into();
        }
        inner.into()
    }

    /// Fills `out` with what `value` makes of where each cell of a column starts and ends, within
    /// its quotes.
    #[inline(always)]
    pub(super) fn fill_by_span<T>(
        &self,
        column: usize,
        out: &mut [T],
        value: impl Fn(usize, usize) -> T,
    ) {
        let trailing = usize::from(self.has_returns && column + 1 == self.stride);
        let rows = |from: usize| self.ends[from..].chunks_exact(self.stride);
        let cells = out.iter_mut().zip(rows(0).zip(rows(1)));
        if self.quotes == Quotes::None {
            for (out, (starts, ends)) in cells {
                *out = value(
                    starts[column].wrapping_add(1) as usize,
                    ends[column] as usize - trailing,
                );
            }
            return;
        }
        for (out, (starts, ends)) in cells {
            let start = starts[column].wrapping_add(1) as usize;
            let quote = usize::from(self.bytes()[start] == b'"');
            *out = value(start + quote, ends[column] as usize - trailing - quote);
        }
    }

    /// Appends some cells of a row, with quotes only where they are needed.
    #[inline]
    pub(crate) fn push_cells(&self, out: &mut Vec<u8>, row: usize, columns: Range<usize>) {
        if matches!(self.quotes, Quotes::None | Quotes::Needed) {
            return push_part(out, self.bytes(), self.span(row, columns));
        }
        for column in columns {
            if self.quotes == Quotes::Mixed {
                push_cell(out, &self.cell(row, column), self.separator);
            } else {
                let span = self.span(row, column..column + 1);
                let quote = usize::from(self.bytes()[span.start] == b'"');
                push_part(out, self.bytes(), span.start + quote..span.end - quote);
            }
            out.push(self.separator);
        }
        out.pop();
    }

    /// The given rows, in ascending order, as lines with no more quotes or cells than they need,
    /// and where each line ends.
    pub(crate) fn tidied(&self, rows: &[u32]) -> (Vec<u8>, Vec<u32>) {
        let whole = self.ends[self.rows * self.stride].wrapping_add(1) as usize;
        let is_tidy = matches!(self.quotes, Quotes::None | Quotes::Needed)
            && !self.has_returns
            && self.stride == self.width;
        if is_tidy && rows.len() == self.rows {
            let rows = self.ends[1..].chunks_exact(self.stride).take(self.rows);
            return (
                self.bytes()[..whole].to_vec(),
                rows.map(|ends| ends[self.stride - 1] + 1).collect(),
            );
        }
        let mut text = Vec::with_capacity(whole / self.rows.max(1) * rows.len() + 256);
        let push = |&row: &u32| {
            self.push_cells(&mut text, row as usize, 0..self.width);
            text.push(b'\n');
            text.len() as u32
        };
        let ends = rows.iter().map(push).collect();
        (text.as_slice().into(), ends)
    }

    /// Whether each row ends at a line feed, is not empty, and has nothing past the last column.
    fn is_regular(&self) -> bool {
        let bytes = self.bytes();
        let skip = |at: usize| at + usize::from(self.quotes != Quotes::None && bytes[at] == b'"');
        let mut start = 0;
        for (row, ends) in self.ends[1..].chunks_exact(self.stride).enumerate() {
            let end = ends[self.stride - 1] as usize;
            let first = bytes[skip(start)];
            let may_be_empty = !(b'#'..0x7F).contains(&first) | (first == self.separator);
            if bytes[end] != b'\n'
                || end - start > LONGEST_CELL
                || (may_be_empty && self.is_empty(row, 0..self.width))
            {
                return false;
            }
            start = end + 1;
        }
        self.stride == self.width
            || (0..self.rows).all(|row| self.is_empty(row, self.width..self.stride))
    }

    #[inline(never)]
    fn is_empty(&self, row: usize, mut columns: Range<usize>) -> bool {
        columns.all(|column| self.cell(row, column).trim_start().is_empty())
    }
}

/// Appends a cell, in quotes if it needs them.
pub(crate) fn push_cell(out: &mut Vec<u8>, cell: &str, separator: u8) {
    if !cell
        .bytes()
        .any(|byte| byte == separator || matches!(byte, b'"' | b'\n' | b'\r'))
    {
        return out.extend_from_slice(cell.as_bytes());
    }
    out.push(b'"');
    out.extend_from_slice(cell.replace('"', "\"\"").as_bytes());
    out.push(b'"');
}

/// Rows with fewer cells than the header.
#[derive(Clone, Copy, Default)]
pub(super) struct ShortRows {
    pub(super) count: u64,
    pub(super) first_line: u64,
}

/// The whole records at the start of some text.
pub(crate) struct Split<'a> {
    pub(crate) records: Records<'a>,
    /// How much of the text they take.
    pub(super) bytes: usize,
    pub(super) lines: u64,
    pub(super) short_rows: ShortRows,
    /// What is wrong with the record after them.
    pub(super) flaw: Option<Flaw>,
}

/// The buffers behind a thread's [`Records`].
#[derive(Default)]
pub(crate) struct Splitter {
    ends: Vec<u32>,
    rewritten: Vec<u8>,
    offsets: Vec<Origin>,
}

impl Splitter {
    /// `is_last` says that the sheet ends with `bytes`.
    pub(crate) fn split<'a>(
        &'a mut self,
        bytes: &'a [u8],
        layout: &Layout,
        is_last: bool,
        kernel: Kernel,
    ) -> Split<'a> {
        let text = valid_start(bytes);
        let is_valid = text.len() == bytes.len();
        if let Some(shape) = self.shape(text, layout, kernel).filter(|_| is_valid) {
            let ends = &self.ends[..shape.rows * shape.stride + 1];
            return Split {
                records: Records {
                    text,
                    ends,
                    ..shape
                },
                bytes: text.len(),
                lines: shape.rows as u64,
                short_rows: ShortRows::default(),
                flaw: None,
            };
        }
        let mut split = self.rewrite(text, layout, is_last && is_valid);
        if !is_valid {
            split
                .flaw
                .get_or_insert_with(|| Flaw::undecoded(bytes, text.len()));
        }
        split
    }

    /// The fast way. The records that it gives lack their text and their ends.
    fn shape(&mut self, text: &str, layout: &Layout, kernel: Kernel) -> Option<Records<'static>> {
        if kernel.is_careful() || layout.separator == Separator::BLANKS || !text.ends_with('\n') {
            return None;
        }
        let (Separator(separator), ends) = (layout.separator, &mut self.ends);
        let found = kernel.run(FindEnds {
            text: text.as_bytes(),
            separator,
            ends,
        })?;
        ends[0] = BEFORE_START;
        let shape = Records {
            rows: found.lines,
            stride: found.ends / found.lines,
            width: layout.width,
            separator,
            quotes: match (found.has_quotes, found.needs_quotes) {
                (false, _) => Quotes::None,
                (true, false) => Quotes::Needless,
                (true, true) => Quotes::Mixed,
            },
            has_returns: found.returns > 0,
            ..Records::NONE
        };
        let is_regular = found.ends % found.lines == 0
            && (layout.width..=super::MOST_COLUMNS).contains(&shape.stride)
            && [0, found.lines].contains(&found.returns)
            && Records {
                text,
                ends: &ends[..found.ends + 1],
                ..shape
            }
            .is_regular();
        is_regular.then_some(shape)
    }

    fn rewrite(&mut self, text: &str, layout: &Layout, is_last: bool) -> Split<'_> {
        self.rewritten.clear();
        self.offsets.clear();
        self.ends.clear();
        self.ends.push(BEFORE_START);
        let Separator(separator) = layout.separator.tidied();
        let mut cutter = Cutter::new(text, layout.separator, is_last);
        cutter.counts_inner_lines = !layout.is_workbook;
        let (mut cells, mut short_rows) = (Vec::new(), ShortRows::default());
        let flaw = loop {
            let line = cutter.line;
            match cutter.next(&mut cells) {
                Ok(true) if filled_width(&cells) == 0 => continue,
                Ok(true) => {}
                ended => break ended.err(),
            }
            if let Some(message) = misfit(&cells, layout) {
                break Some(Flaw { line, message });
            }
            if cells.len() < layout.width {
                short_rows.first_line = if short_rows.count == 0 {
                    line
                } else {
                    short_rows.first_line
                };
                short_rows.count += 1;
            }
            let start = self.rewritten.len();
            for column in 0..layout.width {
                push_cell(
                    &mut self.rewritten,
                    cells.get(column).map_or("", |it| it),
                    separator,
                );
                self.ends.push(self.rewritten.len() as u32);
                self.rewritten.push(if column + 1 < layout.width {
                    separator
                } else {
                    b'\n'
                });
            }
            // Quoting may lengthen a row, and it must stay fit to be split again.
            if self.rewritten.len() - start > super::LONGEST_ROW {
                break Some(Flaw {
                    line,
                    message: "the row is over 32 MiB".into(),
                });
            }
            let row = self.offsets.len() as u64;
            self.offsets.push(Origin { line, row });
        };
        let has_quotes = memchr::memchr(b'"', &self.rewritten).is_some();
        let records = Records {
            text: valid_start(&self.rewritten),
            ends: &self.ends,
            rows: self.offsets.len(),
            stride: layout.width,
            width: layout.width,
            separator,
            quotes: if has_quotes {
                Quotes::Needed
            } else {
                Quotes::None
            },
            offsets: &self.offsets,
            ..Records::NONE
        };
        Split {
            records,
            bytes: cutter.at,
            lines: cutter.line,
            short_rows,
            flaw,
        }
    }
}

/// Why a row cannot be fitted to the header.
fn misfit(cells: &[Cow<'_, str>], layout: &Layout) -> Option<String> {
    let (found, wanted) = (filled_width(cells), layout.width);
    let is_blank_separated = layout.separator == Separator::BLANKS;
    if found > wanted {
        let last = excerpt(cells[found - 1].as_bytes());
        let advice = match layout.separator {
            _ if layout.is_workbook => "give its column a name",
            Separator::BLANKS => "put a cell that holds a blank in quotes",
            _ => "put a cell that holds the separator in quotes, or check --separator",
        };
        return Some(format!(
            "the row has {found} cells, ending in {last}, and the header only {wanted}: {advice}"
        ));
    }
    (is_blank_separated && cells.len() < wanted).then(|| {
        format!("the row has only {found} of {wanted} cells, and blanks do not show which are missing: write - for each")
    })
}
