//! Reading a sheet's records in batches, side by side, with the result of reading them in turn.
//!
//! A block is split on the guess that it starts outside quotes. When its turn comes, the block
//! before it has shown whether that was so; if not, it is split again from the open record.

use crate::base::input::Block;
use crate::base::message::{Message, message};
use crate::base::note::{Note, Sighting};
use crate::base::text::counted;
use crate::read::open::Text;
use crate::table::{Batch, LONGEST_ROW, Layout, OddRows, Origin, Splitter};
use crate::{Error, Kernel, Options};

/// Short rows are filled up with empty cells. Past this many cells, there may be so many for each byte.
const FREE_CELLS: u64 = 100_000_000;
const CELLS_A_BYTE: u64 = 50;

/// A batch that was worked on ahead of its turn, and went well.
struct Ahead<R> {
    result: R,
    bytes: usize,
    extent: Origin,
    odd_rows: OddRows,
}

struct Turns<'a, Work, Commit> {
    layout: &'a Layout<'a>,
    kernel: Kernel,
    work: &'a Work,
    commit: Commit,
    next: Origin,
    /// How much of the input is committed.
    bytes: u64,
    odd_rows: OddRows,
    splitter: Splitter,
    /// The start of a record that has not ended yet, and all that has come since.
    open: Vec<u8>,
    /// How long `open` was when it was last split. Waiting until it doubles keeps the work linear.
    tried: usize,
}

impl Text<'_> {
    /// As [`Source::batches`](crate::table::Source::batches).
    pub(in crate::read) fn batches<R: Send>(
        self,
        layout: &Layout<'_>,
        options: &Options,
        in_turn: bool,
        work: impl Fn(&Batch<'_>) -> Result<R, Error> + Sync,
        commit: impl FnMut(R, Origin) -> Result<(), Error>,
    ) -> Result<Vec<Note>, Error> {
        let kernel = options.kernel;
        let mut turns = Turns {
            layout,
            kernel,
            work: &work,
            commit,
            next: Origin { line: self.line, row: 1 },
            bytes: 0,
            odd_rows: OddRows::default(),
            splitter: Splitter::default(),
            open: Vec::new(),
            tried: 0,
        };
        let ahead = |splitter: &mut Splitter, block: Block<'_>, slot: &mut Option<Ahead<R>>| {
            let split = (!in_turn).then(|| splitter.split(block.bytes, layout, false, kernel));
            *slot = split.filter(|split| split.syntax_error.is_none()).and_then(|split| {
                Some(Ahead {
                    result: work(&Batch::of_records(split.records, split.offsets)).ok()?,
                    bytes: split.bytes,
                    extent: Origin { line: split.lines, row: split.records.len() as u64 },
                    odd_rows: split.odd_rows,
                })
            });
        };
        let take =
            |block: Block<'_>, slot: &mut Option<Ahead<R>>| turns.take(block.bytes, slot.take());
        self.input.blocks(options, LONGEST_ROW, Splitter::default, ahead, take)?;

        turns.split_open(true)?;
        let (mut notes, OddRows { short, shifted, headers }) = (self.notes, turns.odd_rows);
        if short.count > 0 && !layout.is_workbook {
            let (count, line) = (short.count, short.first_line);
            let rows = if count == 1 { "1 row is".into() } else { format!("{count} rows are") };
            let text =
                format!("{rows} shorter than the header, from line {line}: the rest is missing");
            // Some programs leave off all empty cells at the end of a row, and then many rows are short.
            let rows = turns.next.row - 1;
            let is_odd = shifted.count > 0 && rows > 1 && (count == 1 || 20 * count <= rows);
            let note = Note::new(Message::from(text).on_line(if is_odd {
                shifted.first_line
            } else {
                line
            }));
            notes.push(if is_odd { note.with_sighting(Sighting::ShiftedRow) } else { note });
        }
        if headers.count > 0 {
            let (others, line) = (headers.count - 1, headers.first_line);
            let others =
                (others > 0).then(|| format!(", and {} like it", counted(others, "other line")));
            let text = format!("skipped line {line}, which repeats the header");
            notes.push(Note::new(message![text, others].on_line(line)));
        }
        Ok(notes)
    }
}

impl<R, Work, Commit> Turns<'_, Work, Commit>
where
    Work: Fn(&Batch<'_>) -> Result<R, Error>,
    Commit: FnMut(R, Origin) -> Result<(), Error>,
{
    fn take(&mut self, mut bytes: &[u8], ahead: Option<Ahead<R>>) -> Result<(), Error> {
        if let Some(ahead) = ahead.filter(|_| self.open.is_empty()) {
            bytes = &bytes[ahead.bytes..];
            self.tried = bytes.len();
            self.commit(ahead)?;
        }
        self.open.extend_from_slice(bytes);
        if !self.open.is_empty() && self.open.len() > LONGEST_ROW.min(2 * self.tried) {
            self.split_open(false)?;
        }
        Ok(())
    }

    fn commit(&mut self, batch: Ahead<R>) -> Result<(), Error> {
        (self.commit)(batch.result, self.next)?;
        self.odd_rows.absorb(batch.odd_rows, self.next.line);
        (self.next, self.bytes) = (self.next + batch.extent, self.bytes + batch.bytes as u64);
        let width = self.layout.width;
        if (self.next.row - 1) * width as u64 > FREE_CELLS.max(CELLS_A_BYTE * self.bytes) {
            let cause = format!(
                "the rows are far shorter than the header of {width} columns, and lack over 100 million cells: remove the columns that they do not use"
            );
            return Err(Error::data(None, cause));
        }
        Ok(())
    }

    fn split_open(&mut self, is_last: bool) -> Result<(), Error> {
        let (mut taken, mut has_more) = (0, true);
        while has_more && taken < self.open.len() {
            let split = self.splitter.split(&self.open[taken..], self.layout, is_last, self.kernel);
            let mut batch = Batch::of_records(split.records, split.offsets);
            batch.start = self.next;
            let extent = Origin { line: split.lines, row: batch.len() as u64 };
            let (result, fault) = batch.until_fault(self.work)?;
            let fault = fault
                .or(split.syntax_error.map(|it| Error::data(self.next.line + it.line, it.message)));
            let (bytes, odd_rows) = (split.bytes, split.odd_rows);
            (taken, has_more) = (taken + bytes, split.is_full);
            self.commit(Ahead { result, bytes, extent, odd_rows })?;
            fault.map_or(Ok(()), Err)?;
        }
        self.open.drain(..taken);
        self.tried = self.open.len();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::read::{ReadOptions, Sheet};
    use crate::table::{Batch, Separator, Source};
    use crate::{Input, Kernel, Options};

    /// Each record's line, and its cells.
    type Table = Vec<(u64, Vec<String>)>;

    fn read(input: Input<'_>, kernel: Kernel, block_bytes: usize) -> Result<Table, String> {
        let mut options = Options::default().kernel(kernel).threads(2.try_into().unwrap());
        options.block_bytes = block_bytes;
        let settings = ReadOptions {
            separator: Some(Separator::COMMA),
            header_row: Some(1),
            ..ReadOptions::default()
        };
        let sheet =
            Sheet::read(input, (&settings, &options), &|_| Ok(()), |sheet, _| Ok(sheet)).unwrap();
        let mut table = Table::new();
        let work = |records: &Batch<'_>| {
            let cells =
                |row| (0..records.width()).map(|column| records.text(row, column).into()).collect();
            Ok((0..records.len())
                .map(|row| (records.offset(row).line, cells(row)))
                .collect::<Table>())
        };
        let commit = |rows: Table, start: super::Origin| {
            table.extend(rows.into_iter().map(|(line, cells)| (start.line + line, cells)));
            Ok(())
        };
        sheet.batches(&options, false, work, commit).map_err(|error| error.to_string())?;
        Ok(table)
    }

    fn cells() -> impl Strategy<Value = Vec<Vec<String>>> {
        let alphabets =
            ["[a-zé]{0,9}", "[a,\"é ]{0,30}", "[a,\"\n]{0,6}", "([a,]|\r\n|\r){0,4}", "[a ]?"];
        let row = |cell| prop::collection::vec(prop::string::string_regex(cell).unwrap(), 3);
        prop::strategy::Union::new(alphabets.map(|cell| prop::collection::vec(row(cell), 0..40)))
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn records_are_those_of_the_csv_crate_wherever_blocks_end(
            rows in cells(),
            (quotes_all, has_returns, is_unended) in any::<(bool, bool, bool)>(),
            block_bytes in 1..300usize,
        ) {
            let mut writer = csv::WriterBuilder::new()
                .quote_style(if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
                .terminator(if has_returns { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
                .from_writer(Vec::new());
            writer.write_record(["x", "y", "z"]).unwrap();
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let mut text = writer.into_inner().unwrap();
            text.truncate(text.len() - usize::from(is_unended) * (1 + usize::from(has_returns)));
            let records = csv::Reader::from_reader(&text[..]).into_deserialize::<Vec<String>>();
            let is_filled = |cells: &Vec<String>| cells.iter().any(|cell| !cell.trim().is_empty());
            let expected: Vec<_> = records.map(Result::unwrap).filter(is_filled).collect();
            for kernel in Kernel::available() {
                for input in [Input::bytes(&text), Input::reader(&text[..])] {
                    let found = read(input, kernel, block_bytes).unwrap();
                    prop_assert_eq!(&found.into_iter().map(|row| row.1).collect::<Vec<_>>(), &expected);
                }
            }
        }

        #[test]
        fn damaged_text_gives_the_same_rows_or_fault_in_any_blocks(
            body in "((([ab]{0,3}|\"[a,]{0,3}\"),){2}[ab]{0,30}\r?\n|[a,\" \r\n]){0,12}",
            block_bytes in 1..200usize,
        ) {
            let text = format!("x,y,z\n{body}");
            let expected = read(Input::from(&text), Kernel::available().last().unwrap(), 1 << 16);
            for kernel in Kernel::available() {
                prop_assert_eq!(&read(Input::from(&text), kernel, block_bytes), &expected);
            }
        }
    }
}
