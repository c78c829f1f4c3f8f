//! Making [`Records`] of text: the fast way if it is regular, and else the careful way.

use std::borrow::Cow;

use super::careful::{
    CarefulSplitter, LONGEST_ROW, MOST_COLUMNS, Separator, SyntaxError, filled_width, valid_start,
};
use super::ends::FindEnds;
use super::needless_quotes::DropNeedlessQuotes;
use super::{BEFORE_START, Layout, Records, push_cell};
use crate::Kernel;
use crate::base::message::{Message, message, quote};
use crate::base::remedy::Remedy;
use crate::table::origin::Origin;

/// The usual [`Layout::most_cells`].
pub(crate) const MOST_CELLS: usize = 1 << 18;

#[cfg(test)]
thread_local! {
    /// How many bytes of its inputs this thread has split.
    pub(crate) static SPLIT_BYTES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// How many rows of some sort there are, and the line of the first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) count: u64,
    pub(crate) first_line: u64,
}

impl Tally {
    fn add(&mut self, count: u64, line: u64) {
        self.first_line = if self.count == 0 { line } else { self.first_line };
        self.count += count;
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OddRows {
    /// Those with fewer cells than the header.
    pub(crate) short: Tally,
    /// Those of them whose cells may have slipped into other columns.
    pub(crate) shifted: Tally,
    pub(crate) headers: Tally,
}

impl OddRows {
    /// Adds those of a text that starts on `line`.
    pub(crate) fn absorb(&mut self, later: Self, line: u64) {
        self.short.add(later.short.count, line + later.short.first_line);
        self.shifted.add(later.shifted.count, line + later.shifted.first_line);
        self.headers.add(later.headers.count, line + later.headers.first_line);
    }
}

/// The whole records at the start of some text.
pub(crate) struct Split<'a> {
    pub(crate) records: Records<'a>,
    /// Each row's distance from the first line; empty if each row takes one line.
    pub(crate) offsets: &'a [Origin],
    /// How much of the text they take.
    pub(crate) bytes: usize,
    pub(crate) lines: u64,
    pub(crate) odd_rows: OddRows,
    /// Whether more would have followed, but for [`Layout::most_cells`].
    pub(crate) is_full: bool,
    /// What is wrong with the record after them.
    pub(crate) syntax_error: Option<SyntaxError>,
}

/// The buffers behind a thread's [`Records`].
#[derive(Default)]
pub(crate) struct Splitter {
    ends: Vec<u32>,
    unquoted: String,
    rewritten: Vec<u8>,
    offsets: Vec<Origin>,
}

impl Splitter {
    /// `is_last` says that the sheet ends with `bytes`.
    pub(crate) fn split<'a>(
        &'a mut self,
        bytes: &'a [u8],
        layout: &Layout<'_>,
        is_last: bool,
        kernel: Kernel,
    ) -> Split<'a> {
        #[cfg(test)]
        SPLIT_BYTES.set(SPLIT_BYTES.get() + if layout.is_tidy { 0 } else { bytes.len() });
        let text = valid_start(bytes);
        let is_valid = text.len() == bytes.len();
        if let Some((shape, is_copied)) = self.shape(text, layout, kernel).filter(|_| is_valid) {
            let ends = &self.ends[..shape.rows * shape.stride + 1];
            return Split {
                records: Records {
                    text: if is_copied { &self.unquoted } else { text },
                    ends,
                    ..shape
                },
                offsets: &[],
                bytes: text.len(),
                lines: shape.rows as u64,
                odd_rows: OddRows::default(),
                is_full: false,
                syntax_error: None,
            };
        }
        let mut split = self.rewrite(text, layout, is_last && is_valid);
        if !is_valid && !split.is_full {
            split.syntax_error.get_or_insert_with(|| SyntaxError::undecoded(bytes, text.len()));
        }
        split
    }

    /// The fast way. The records that it gives lack their text and their ends. It also tells whether their text is
    /// the copy without needless quotes.
    fn shape(
        &mut self,
        text: &str,
        layout: &Layout<'_>,
        kernel: Kernel,
    ) -> Option<(Records<'static>, bool)> {
        if kernel.is_careful() || layout.separator == Separator::BLANKS || !text.ends_with('\n') {
            return None;
        }
        let (Separator(separator), ends) = (layout.separator, &mut self.ends);
        let found = kernel.run(FindEnds { text: text.as_bytes(), separator, ends })?;
        ends[0] = BEFORE_START;
        let mut shape = Records {
            rows: found.lines,
            stride: found.ends / found.lines,
            width: layout.width,
            separator,
            has_quotes: found.has_quotes,
            has_inner_quotes: found.has_inner_quotes,
            has_returns: found.returns > 0,
            has_padding: found.has_padding,
            ..Records::NONE
        };
        let is_even = found.ends % found.lines == 0
            && (layout.width..=MOST_COLUMNS).contains(&shape.stride)
            && [0, found.lines].contains(&found.returns);
        let (ends, is_copied) = (&mut ends[..found.ends + 1], is_even && found.has_needless_quotes);
        if is_copied {
            let copy = &mut self.rewritten;
            shape.has_quotes = kernel.run(DropNeedlessQuotes {
                text: text.as_bytes(),
                separator,
                ends: &mut ends[1..],
                copy,
            });
            shape.has_returns = false;
            valid_start(copy).clone_into(&mut self.unquoted);
        }
        let text = if is_copied { &self.unquoted } else { text };
        let is_regular =
            is_even && (layout.is_tidy || Records { text, ends, ..shape }.is_regular(layout));
        is_regular.then_some((shape, is_copied))
    }

    fn rewrite(&mut self, text: &str, layout: &Layout<'_>, is_last: bool) -> Split<'_> {
        self.rewritten.clear();
        self.offsets.clear();
        self.ends.clear();
        self.ends.push(BEFORE_START);
        let Separator(separator) = layout.separator.tidied();
        let mut splitter = CarefulSplitter::new(text, layout.separator, is_last);
        splitter.counts_inner_lines = !layout.is_workbook;
        let (mut cells, mut odd_rows, mut is_full) = (Vec::new(), OddRows::default(), false);
        let syntax_error = loop {
            if self.ends.len() > layout.most_cells {
                is_full = true;
                break None;
            }
            let line = splitter.line;
            match splitter.next(&mut cells) {
                Ok(true) if filled_width(&cells) == 0 => continue,
                Ok(true) => {}
                ended => break ended.err(),
            }
            if let Some(message) = misfit(&cells, layout) {
                break Some(SyntaxError { line, message });
            }
            if layout.is_header(|column| cells.get(column).map_or("", |it| it).into()) {
                odd_rows.headers.add(1, line);
                continue;
            }
            if cells.len() < layout.width && !lacks_only_remarks(&cells, layout) {
                odd_rows.short.add(1, line);
                // A footnote has one cell.
                odd_rows.shifted.add((filled_width(&cells) > 1).into(), line);
            }
            let start = self.rewritten.len();
            cells.truncate(layout.width);
            for cell in &cells {
                push_cell(&mut self.rewritten, cell, separator);
                self.ends.push(self.rewritten.len() as u32);
                self.rewritten.push(separator);
            }
            let padding = self.rewritten.len()..self.rewritten.len() + layout.width - cells.len();
            self.ends.extend(padding.start as u32..padding.end as u32);
            self.rewritten.resize(padding.end, separator);
            self.rewritten[padding.end - 1] = b'\n';
            // Quoting may lengthen a row, and it must stay fit to be split again.
            if self.rewritten.len() - start > LONGEST_ROW {
                break Some(SyntaxError { line, message: "the row is over 32 MiB".into() });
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
            has_quotes,
            has_inner_quotes: has_quotes
                && memchr::memmem::find(&self.rewritten, b"\"\"").is_some(),
            has_line_breaks: has_quotes
                && memchr::memchr_iter(b'\n', &self.rewritten).count() > self.offsets.len(),
            is_mostly_padding: self.rewritten.len() > 4 * splitter.at + 64,
            ..Records::NONE
        };
        Split {
            records,
            offsets: &self.offsets,
            bytes: splitter.at,
            lines: splitter.line,
            odd_rows,
            is_full,
            syntax_error,
        }
    }
}

/// Why a row cannot be fitted to the header.
fn misfit(cells: &[Cow<'_, str>], layout: &Layout<'_>) -> Option<Message> {
    let (found, wanted) = (filled_width(cells), layout.width);
    let is_blank_separated = layout.separator == Separator::BLANKS;
    if found > wanted {
        let advice: Message = match layout.separator {
            _ if layout.is_workbook => "give its column a name".into(),
            Separator::BLANKS => "put a cell that holds a blank in quotes".into(),
            _ => Remedy::CheckSeparator.into(),
        };
        return Some(message![
            format!("the row has {found} cells, ending in "),
            quote(&*cells[found - 1]),
            format!(", and the header only {wanted}: "),
            advice
        ]);
    }
    (is_blank_separated && cells.len() < wanted && !lacks_only_remarks(cells, layout)).then(|| {
        format!("the row has only {found} of {wanted} cells, and blanks do not show which are missing: write - for each").into()
    })
}

/// A row that ends in a number may just lack the remarks after it.
fn lacks_only_remarks(cells: &[Cow<'_, str>], layout: &Layout<'_>) -> bool {
    let lacks_remarks = layout.header.get(cells.len()..).is_some_and(|rest| {
        !rest.is_empty() && rest.iter().all(|name| crate::table::column_names::names_remarks(name))
    });
    lacks_remarks && !cells[cells.len() - 1].contains(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Layout, MOST_CELLS, Separator, Splitter};
    use crate::Kernel;

    fn cell() -> impl Strategy<Value = String> {
        let blank = || prop_oneof![60 => Just(""), 1 => prop::sample::select(&[" ", "\t", "\u{B}", "\u{A0}", "\u{85}", "\u{1680}", "\u{2003}", "\u{3000}"][..])];
        let quote = prop::sample::select(&["", "", "\""][..]);
        (blank(), "[a-z]{1,9}( [aë]{1,3})?", blank(), quote)
            .prop_map(|(before, word, after, quote)| [quote, before, &word, after, quote].concat())
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn padding_is_found_just_where_a_cell_has_it(
            rows in prop::collection::vec([cell(), cell(), cell()], 1..8),
            separator in prop::sample::select(&[",", "\t"][..]),
            end in prop::sample::select(&["\n", "\r\n"][..]),
        ) {
            let cell = |cell: &String| if cell.starts_with('"') { cell.clone() } else { cell.replace(separator, " ") };
            let text = String::from_iter(rows.iter().map(|row| row.each_ref().map(cell).join(separator) + end));
            let layout = Layout { separator: Separator(separator.as_bytes()[0]), width: 3, is_workbook: false, header: &[], most_cells: MOST_CELLS, is_tidy: false };

            let mut splitter = Splitter::default();
            for kernel in Kernel::available().filter(|kernel| !kernel.is_careful()) {
                let records = splitter.split(text.as_bytes(), &layout, true, kernel).records;
                let mut cells = (0..3 * records.len()).map(|at| records.cell(at / 3, at % 3));
                prop_assert_eq!(records.has_padding, cells.any(|cell| cell.trim() != cell));
            }
        }
    }
}
