//! Opening a sheet: passing what comes before its rows.

use super::options::ReadOptions;
use crate::base::input::first_line;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::table::{LONGEST_ROW, Schema, Separator, WorkbookFacts};
use crate::{Error, Input};

/// UTF-8 text that is still to be read.
pub(super) struct Text<'a> {
    pub(super) input: Input<'a>,
    /// The number of the next line.
    pub(super) line: u64,
    pub(super) separator: Option<Separator>,
    pub(super) is_workbook: bool,
    /// Whether the file had a byte-order mark, or was no UTF-8 text.
    pub(crate) is_marked: bool,
    pub(crate) notes: Vec<Note>,
    pub(super) facts: WorkbookFacts,
}

impl<'a> Text<'a> {
    /// `input` is one of its sheets as CSV.
    pub(super) fn of_a_workbook(input: Input<'a>) -> Self {
        Self {
            input,
            line: 1,
            separator: Some(Separator::COMMA),
            is_workbook: true,
            is_marked: true,
            notes: Vec::new(),
            facts: WorkbookFacts::default(),
        }
    }

    /// Gives the schema the workbook's facts about the rows that are still to be read.
    pub(super) fn add_facts(&mut self, schema: Schema) -> Schema {
        let facts =
            std::mem::take(&mut self.facts).within(self.line..=u64::MAX, schema.names.len());
        Schema { workbook: facts.into(), ..schema }
    }

    pub(super) fn pass_preamble(&mut self, settings: &ReadOptions) -> Result<(), Error> {
        if self.input.peek(3)? == "\u{FEFF}".as_bytes() {
            self.input.skip(3);
            self.is_marked = true;
        }
        let (line, length) = first_line(self.input.peek(16)?);
        if let (
            [b's', b'e', b'p', b'=', byte] | [b'"', b's', b'e', b'p', b'=', byte, b'"'],
            false,
        ) = (&*line.to_ascii_lowercase(), self.is_workbook)
        {
            self.separator = self.separator.or(Separator::sign(*byte));
            self.input.skip(length);
            self.line += 1;
        }
        let first = match settings.header_row {
            Some(_) if settings.columns.is_some() => {
                return Err(Error::rules(message![
                    option("columns"),
                    " is for a sheet with no header, so ",
                    option("header-row"),
                    " does not go with it"
                ]));
            }
            Some(row) if row <= settings.skip => {
                return Err(Error::rules(message![
                    option("header-row"),
                    " counts from the top of the sheet, and ",
                    option("skip"),
                    " skips that row"
                ]));
            }
            row => row.unwrap_or(settings.skip.saturating_add(1)),
        };
        while self.line < first && self.skip_line()? {}
        Ok(())
    }

    /// A title may have any bytes and any quotes, so a line of text is not cut into cells.
    fn skip_line(&mut self) -> Result<bool, Error> {
        let mut size = 256;
        loop {
            let bytes = self.input.peek(size)?;
            let mut is_quoted = false;
            let mut ends_line = |&byte: &u8| {
                is_quoted ^= self.is_workbook && byte == b'"';
                !is_quoted && matches!(byte, b'\n' | b'\r')
            };
            let end = bytes.iter().position(&mut ends_line).unwrap_or(bytes.len());
            let length = end + first_line(&bytes[end..]).1;
            if length < bytes.len() || bytes.len() < size {
                self.input.skip(length);
                self.line += 1;
                return Ok(length > 0);
            }
            if size > LONGEST_ROW {
                return Err(Error::data(self.line, "the row is over 32 MiB"));
            }
            size *= 2;
        }
    }
}
