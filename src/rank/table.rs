//! Reading and ranking as steps of their own.

use std::fmt;

use super::column_data::ColumnData;
use super::rules::Rules;
use super::standings::Standings;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::read::{ReadOptions, Sheet};
use crate::table::Table as Rows;
use crate::table::{Schema, Source};
use crate::{Error, Input, Options};

/// A sheet in memory, which can be ranked any number of times.
///
/// ```
/// use tiebreak::Options;
/// use tiebreak::rank::{Format, ReadOptions, Rules, Table, WriteOptions};
///
/// let options = Options::default();
/// let table = Table::read("name,vault,beam\nAda,7,8\nBo,9,5\n", &ReadOptions::new(), &options)?;
/// let vault = table.rank(&Rules::new().by("vault").select("name"), &options)?;
/// let beam = table.rank(&Rules::new().by("beam").select("name"), &options)?;
/// assert_eq!(vault.rows().next().unwrap().cells()[0].text(), "Bo");
///
/// let (mut csv, mut json) = (Vec::new(), Vec::new());
/// beam.write_as(&WriteOptions::new(), &mut csv)?;
/// beam.write_as(&WriteOptions::new().to(Format::JsonLines), &mut json)?;
/// assert_eq!(csv, b"name\nAda\nBo\n");
/// assert!(json.starts_with(br#"{"name":"Ada"}"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table {
    pub(super) rows: Rows,
    pub(super) name: Option<String>,
    read_with: ReadOptions,
    /// What may show why some rules do not fit, such as which sheet of a workbook this is.
    opening_notes: Vec<Note>,
}

impl Table {
    /// Reads delimited text or a workbook. The header is the first row that is as wide as most, and
    /// the sheet is the first that is not hidden.
    ///
    /// # Errors
    ///
    /// The data is refused, or the input cannot be read.
    pub fn read<'a>(
        input: impl Into<Input<'a>>,
        reading: &ReadOptions,
        options: &Options,
    ) -> Result<Self, Error> {
        let reading = ReadOptions { takes_first_sheet: true, ..reading.clone() };
        Self::read_under(input.into(), &reading, &|_| Ok(()), options)
    }

    /// Reads as [`rank`](super::rank()) does: the header is the first row that has the names which
    /// the rules use, and the sheet is the one that has such a row.
    ///
    /// # Errors
    ///
    /// As for [`Self::read`], or the rules fit no header.
    pub fn read_for<'a>(
        input: impl Into<Input<'a>>,
        rules: &Rules,
        options: &Options,
    ) -> Result<Self, Error> {
        Self::read_under(input.into(), &rules.reading, &|schema| rules.fit(schema), options)
    }

    fn read_under(
        input: Input<'_>,
        reading: &ReadOptions,
        fits: &dyn Fn(&Schema) -> Result<(), Error>,
        options: &Options,
    ) -> Result<Self, Error> {
        Sheet::read(input, (reading, options), fits, |sheet, name| {
            let (opening_notes, mut rows) =
                (sheet.opening_notes.clone(), sheet.into_table(options)?.without_its_file()?);
            rows.notes = rows.notes.into_iter().map(|note| note.in_source(name)).collect();
            let read_with = ReadOptions { takes_first_sheet: false, ..reading.clone() };
            Ok(Self { rows, name: name.map(Into::into), read_with, opening_notes })
        })
    }

    /// A table of named columns. Errors and notes give a row's number, from 1, as its line.
    ///
    /// ```
    /// use tiebreak::Options;
    /// use tiebreak::rank::{ColumnData, Rules, Table};
    ///
    /// let table = Table::from_columns([
    ///     ("name", ColumnData::texts(["Ada", "Bo"])),
    ///     ("vault", ColumnData::floats([Some(0.1), Some(0.3)])),
    ///     ("beam", ColumnData::floats([Some(0.2), Some(0.0)])),
    /// ])?;
    /// let standings = table.rank(&Rules::new().by("vault + beam"), &Options::default())?;
    /// assert!(standings.rows().all(|row| row.is_tied()));
    /// # Ok::<(), tiebreak::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// There is no column, their lengths differ, or one holds a number that cannot be ranked.
    pub fn from_columns(
        columns: impl IntoIterator<Item = (impl Into<String>, ColumnData)>,
    ) -> Result<Self, Error> {
        let (names, columns): (Vec<String>, Vec<ColumnData>) =
            columns.into_iter().map(|(name, data)| (name.into(), data)).unzip();
        let rows =
            columns.first().ok_or_else(|| Error::data(None, "the table has no columns"))?.len();
        for (name, column) in names.iter().zip(&columns) {
            column.check(name, rows)?;
        }
        Ok(Self::typed(Rows::of_columns(
            names,
            columns.iter().map(ColumnData::typed).collect(),
            None,
        )))
    }

    /// A table of Arrow record batches, whose buffers are read where they lie. Errors and notes give a
    /// row's number, from 1, as its line.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use tiebreak::Options;
    /// use tiebreak::arrow_array::{ArrayRef, Float64Array, RecordBatch};
    /// use tiebreak::rank::{Rules, Table};
    ///
    /// let scores: ArrayRef = Arc::new(Float64Array::from(vec![7.5, 9.0]));
    /// let batch = RecordBatch::try_from_iter([("score", scores)])?;
    /// let table = Table::from_arrow(&batch.schema(), &[batch])?;
    /// let (schema, batches) = table.rank(&Rules::new().by("score"), &Options::default())?.to_arrow()?;
    /// assert_eq!(schema.field(0).name(), "rank");
    /// assert_eq!(&**batches[0].column(1), &Float64Array::from(vec![9.0, 7.5]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// There is no column, the table is past the limits, or a batch does not fit the schema.
    #[cfg(feature = "arrow")]
    pub fn from_arrow(
        schema: &arrow_schema::Schema,
        batches: &[arrow_array::RecordBatch],
    ) -> Result<Self, Error> {
        crate::read::table_of(schema, batches).map(Self::typed)
    }

    fn typed(rows: Rows) -> Self {
        Self { rows, name: None, read_with: ReadOptions::new(), opening_notes: Vec::new() }
    }

    /// Gives it a name, as [`Input::named`] does.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The names of its columns.
    pub fn names(&self) -> &[String] {
        &self.rows.schema.names
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What was noted while it was read. Its standings have these notes too.
    pub fn notes(&self) -> &[Note] {
        &self.rows.notes
    }

    /// Ranks its rows. All of them are kept, so the standings can be written in any format.
    ///
    /// # Errors
    ///
    /// The rules are wrong, do not fit the columns, or would cut the sheet into other cells than it
    /// was read as; or the data is refused. `decimal` and `dates` may be given now.
    pub fn rank(&self, rules: &Rules, options: &Options) -> Result<Standings, Error> {
        self.rank_keeping(rules, options, true)
    }

    /// Unless `keeps_all_rows`, those behind the cutoff may be dropped.
    pub(super) fn rank_keeping(
        &self,
        rules: &Rules,
        options: &Options,
        keeps_all_rows: bool,
    ) -> Result<Standings, Error> {
        if self.rows.schema.dialect.is_typed && self.read_with == ReadOptions::new() {
            rules.reading.require_none_for_text("a table")?;
        }
        let mut read_with = self.read_with.clone();
        read_with.skips_hidden |= self.rows.schema.workbook.hidden_lines.is_empty();
        if let Some(name) = rules.reading.clash_with(&read_with) {
            let clash = " is not as it was when the table was read: read it again with that option";
            return Err(Error::rules(message![option(name), clash]));
        }
        let rows = &self.rows.choosing([rules.reading.decimal, rules.reading.date_order]);
        rules.check_inputs(1, 0)?;
        let name = self.name.as_deref();
        let standings = rules
            .fit(rows.schema())
            .and_then(|()| Standings::of(rows, name, rules, options, keeps_all_rows));
        standings.map_err(|error| error.with_notes(&self.opening_notes).in_source(name))
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Table")
            .field("names", &self.names())
            .field("rows", &self.len())
            .finish_non_exhaustive()
    }
}
