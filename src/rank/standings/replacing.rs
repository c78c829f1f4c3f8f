//! Reading the file that standings are about to replace, for the check `overwrite`.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use super::Standings;
use crate::engine::OVERWRITE;
use crate::engine::overwrite::{
    COMPARED_ROWS, ExistingSheet, Likeness, OtherWork, is_a_foreign_page, refusal_to_append,
};
use crate::rank::rules::Rules;
use crate::read::{ReadOptions, Sheet, has_sheets, sheet_names};
use crate::table::{Batch, Schema, Source};
use crate::{Error, Input, Options};

/// Of a text, only so much is read.
const OPENING_BYTES: u64 = 256 << 10;

/// The starts of the files that can be read only whole, besides workbooks.
const WHOLE_FILES: [&[u8]; 2] = [b"PAR1", b"ARROW1"];

impl Rules {
    /// Call this if the output is known to go into the input of this name, as it does after `>> FILE`.
    ///
    /// # Errors
    ///
    /// Always, unless the check `overwrite` is [allowed](Self::allow).
    pub fn check_writing_into(&self, input: &str) -> Result<(), Error> {
        if self.ranking.checks(&OVERWRITE) { Err(refusal_to_append(input)) } else { Ok(()) }
    }
}

impl Standings {
    /// Call this before writing over a file. `existing` is its content, and `rules` are those that the
    /// standings were ranked by.
    ///
    /// ```
    /// use std::io::Cursor;
    ///
    /// use tiebreak::Options;
    /// use tiebreak::rank::{Rules, rank};
    ///
    /// let rules = Rules::new().by("mark");
    /// let standings = rank("name,mark\nBo,64\n", &rules, &Options::default())?;
    /// let replace = |content| standings.check_replacing("out.csv", Cursor::new(content), &rules);
    /// assert!(replace("rank,name,mark\n1,Bo,60\n").is_ok());
    /// assert!(replace("name,mark\nAda,71\n").is_err());
    /// # Ok::<(), tiebreak::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The file is other work, and the check `overwrite` is not [allowed](Rules::allow): a sheet with an
    /// input's columns that is not earlier standings, a workbook of several sheets, or a page that this
    /// library did not write. Or the file cannot be read.
    pub fn check_replacing(
        &self,
        name: &str,
        mut existing: impl Read + Seek,
        rules: &Rules,
    ) -> Result<(), Error> {
        if !rules.ranking.checks(&OVERWRITE) {
            return Ok(());
        }
        let Some(content) = content_to_judge(&mut existing)? else { return Ok(()) };
        match self.other_work(name, &content, rules) {
            Some(work) if !self.would_write(existing, rules) => Err(work.refusal(name)),
            _ => Ok(()),
        }
    }

    fn other_work(&self, name: &str, content: &[u8], rules: &Rules) -> Option<OtherWork> {
        if has_sheets(&mut Input::bytes(content)) {
            match sheet_names(content).ok()? {
                sheets if sheets.len() > 1 => return Some(OtherWork::Workbook(sheets)),
                sheets if sheets == ["Standings"] => return None,
                _ => {}
            }
        } else if is_a_foreign_page(content) {
            return Some(OtherWork::Page);
        }
        // Earlier standings need none of the options that the inputs are read with.
        let as_an_input = ReadOptions { sheet: None, ..rules.reading.clone() };
        let (likeness, mut work) = (Likeness::new(&self.ranked, &rules.ranking), None);
        for reading in [ReadOptions::new(), as_an_input] {
            let Some(sheet) = read(Input::bytes(content).named(name), &reading, &likeness) else {
                continue;
            };
            if likeness.is_earlier_standings(&sheet) {
                return None;
            }
            work = work.or(likeness.has_input_columns(&sheet.names).then_some(OtherWork::Sheet));
        }
        work
    }

    /// Whether the file has just what would be written.
    fn would_write(&self, mut existing: impl Read + Seek, rules: &Rules) -> bool {
        let is_at_start = existing.rewind().is_ok();
        let mut rest = Expecting(BufReader::new(existing));
        let written = match self.explanations {
            Some(_) => self.write_to(&mut rest),
            None => self.write_as(&rules.writing, &mut rest),
        };
        is_at_start && written.is_ok() && rest.0.fill_buf().is_ok_and(<[u8]>::is_empty)
    }
}

/// A whole file, or the first lines of a text. Parquet that this library wrote need not be read.
fn content_to_judge(file: &mut (impl Read + Seek)) -> io::Result<Option<Vec<u8>>> {
    let mut content = Vec::new();
    let is_cut = file.take(OPENING_BYTES).read_to_end(&mut content)? as u64 == OPENING_BYTES;
    if !is_cut {
        return Ok(Some(content));
    }
    if content.starts_with(b"PAR1") {
        let (mut footer, mark) = (Vec::new(), b"tiebreak version ");
        file.seek(SeekFrom::End(-(OPENING_BYTES as i64)))?;
        file.read_to_end(&mut footer)?;
        if memchr::memmem::find(&footer, mark).is_some() {
            return Ok(None);
        }
        file.seek(SeekFrom::Start(OPENING_BYTES))?;
    }
    if has_sheets(&mut Input::bytes(&content))
        || WHOLE_FILES.iter().any(|start| content.starts_with(start))
    {
        file.read_to_end(&mut content)?;
    } else {
        content.truncate(content.iter().rposition(|&byte| byte == b'\n').unwrap_or(content.len()));
    }
    Ok(Some(content))
}

/// The sheet's header and first rows, if it has the columns of an input or of the standings.
fn read(input: Input<'_>, reading: &ReadOptions, likeness: &Likeness<'_>) -> Option<ExistingSheet> {
    let options = Options::default().threads(std::num::NonZeroUsize::MIN);
    let fits = |Schema { names, .. }: &Schema| {
        let is_alike = likeness.has_input_columns(names) || likeness.has_output_columns(names);
        is_alike.then_some(()).ok_or_else(|| Error::rules("it has other columns"))
    };
    let texts = |batch: &Batch<'_>| {
        let row = |row| (0..batch.width()).map(|at| batch.text(row, at).into_owned()).collect();
        Ok((0..batch.len().min(COMPARED_ROWS)).map(row).collect::<Vec<_>>())
    };
    let sheet = Sheet::read(input, (reading, &options), &fits, |sheet, _| {
        let (names, mut rows) = (sheet.schema().names.clone(), Vec::new());
        // The rows before a fault will do, and an error is the way to stop early.
        let _ = sheet.batches(&options, false, texts, |some, _| {
            rows.extend(some);
            if rows.len() < COMPARED_ROWS { Ok(()) } else { Err(Error::rules("that is enough")) }
        });
        Ok(ExistingSheet { names, rows })
    });
    sheet.ok()
}

/// Takes only the bytes that it reads.
struct Expecting<R>(R);

impl<R: BufRead> Write for Expecting<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let expected = self.0.fill_buf()?;
        let length = expected.len().min(bytes.len());
        if expected[..length] != bytes[..length] {
            return Err(io::Error::other("the file has other bytes"));
        }
        self.0.consume(length);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
