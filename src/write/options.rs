//! Choosing the format, and how it looks.

use std::io::{self, Write};
use std::path::Path;

use strum::VariantArray;

use super::Format;
use super::delimited::Delimited;
use super::writer::{Look, Writer};
use crate::Error;
use crate::base::message::message;
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::table::Report;

/// How to write standings. The default is delimited text, as the input was.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriteOptions {
    pub(crate) format: Option<Format>,
    pub(crate) look: Look,
}

impl WriteOptions {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// `--to`
    pub fn to(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// `--title`: the heading of a page.
    pub fn title(mut self, title: &str) -> Self {
        self.look.title = Some(title.into());
        self
    }

    /// `--about`: a text under that heading. An empty line starts a new paragraph.
    pub fn about(mut self, text: &str) -> Self {
        self.look.about = Some(text.into());
        self
    }

    /// `--verbatim`: puts no `'` before text that a spreadsheet would take for a formula.
    pub fn verbatim(mut self, is_verbatim: bool) -> Self {
        self.look.is_verbatim = is_verbatim;
        self
    }

    /// Chooses the format by the file's extension, as `-o` does.
    ///
    /// # Errors
    ///
    /// The extension is that of a format which is not written.
    pub fn to_file(mut self, path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let has_it = |format: &Format| {
            format.to_string() == extension || format.extensions().contains(&&*extension)
        };
        match Format::VARIANTS.iter().copied().find(has_it) {
            Some(Format::Csv) => (self.format, self.look.is_csv_file) = (None, true),
            Some(format) => self.format = Some(format),
            None if ["xls", "ods", "gz", "zip", "pdf", "parquet", "arrow"]
                .contains(&&*extension) =>
            {
                let refusal = format!("cannot write .{extension} files: ");
                return Err(Error::rules(message![refusal, Remedy::ChooseFormat]));
            }
            None => {}
        }
        Ok(self)
    }

    /// Writes for a terminal: a table, unless a format is chosen, and in color if that is wanted.
    ///
    /// # Errors
    ///
    /// The chosen format is no text.
    pub fn to_terminal(mut self, color: bool) -> Result<Self, Error> {
        let format = *self.format.get_or_insert(Format::Table);
        if !format.writer().is_text() {
            let what =
                if format == Format::Xlsx { "a workbook".into() } else { format.to_string() };
            let refusal = format!("{what} cannot be shown on a terminal: ");
            return Err(Error::rules(message![refusal, Remedy::WriteToFile]));
        }
        self.look.is_colored = color;
        Ok(self)
    }

    /// The format that has been chosen, if any.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    fn writer(&self) -> &'static dyn Writer {
        self.format.map_or(&Delimited::AsTheInput, Format::writer)
    }

    /// Whether the format tells of the rows behind the cutoff.
    pub(crate) fn tell_of_all_rows(&self) -> bool {
        self.writer().tells_of_all_rows()
    }

    /// Returns the notes on the writing.
    pub(crate) fn write(&self, report: &dyn Report, out: &mut dyn Write) -> io::Result<Vec<Note>> {
        self.writer().write(report, &self.look, out)
    }
}
