//! Reading a sheet, with one folder for each family of formats.

mod columnar;
mod delimited;
mod gzip;
#[cfg(feature = "json")]
mod json;
mod open;
mod options;
mod sheet_search;
mod typed;
mod unpacking;
mod workbook;

#[cfg(feature = "arrow")]
pub(crate) use columnar::table_of;
pub(crate) use options::Claim;
pub use options::ReadOptions;

use crate::base::note::Note;
use crate::table::{Batch, Origin, Schema, Source, Table};
use crate::{Error, Input, Options};
pub(crate) use sheet_search::is_named_in;
use typed::Opened;
pub(crate) use unpacking::{every_sheet, has_sheets};
pub(crate) use workbook::sheet_names;

/// A sheet whose header has been found, and whose rows are still to be read.
pub(crate) struct Sheet<'a> {
    rows: Opened<'a>,
    schema: Schema,
    /// What was noted before the header, such as which sheet of a workbook this is. It may show why
    /// the data or the rules do not fit.
    pub(crate) opening_notes: Vec<Note>,
}

impl<'a> Sheet<'a> {
    /// Finds the header, which is the first likely row that `fits`, and gives `work` the sheet and
    /// the input's name. Any error gets that name, and the opening notes.
    pub(crate) fn read<T>(
        input: Input<'a>,
        (settings, options): (&ReadOptions, &Options),
        fits: &dyn Fn(&Schema) -> Result<(), Error>,
        work: impl FnOnce(Self, Option<&str>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let name = input.name().map(String::from);
        let named = |error: Error| error.in_source(name.as_deref());
        let mut rows = typed::open(input, settings, options, fits).map_err(named)?;
        let (notes, schema) = match &mut rows {
            Opened::Text(text) => {
                let notes = text.notes.clone();
                (notes, text.find_header(settings, fits).map(|schema| text.add_facts(schema)))
            }
            Opened::Typed(table) if settings.takes_any_header => {
                (Vec::new(), Ok(table.schema.clone()))
            }
            Opened::Typed(table) => {
                (Vec::new(), fits(&table.schema).map(|()| table.schema.clone()))
            }
        };
        let sheet = schema.map(|schema| Self { rows, schema, opening_notes: notes.clone() });
        sheet
            .and_then(|sheet| work(sheet, name.as_deref()))
            .map_err(|error| named(error.with_notes(&notes)))
    }
}

impl Source for Sheet<'_> {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn batches<R: Send>(
        self,
        options: &Options,
        in_turn: bool,
        work: impl Fn(&Batch<'_>) -> Result<R, Error> + Sync,
        commit: impl FnMut(R, Origin) -> Result<(), Error>,
    ) -> Result<Vec<Note>, Error> {
        match self.rows {
            Opened::Text(text) => {
                // The facts go by lines, which a batch knows only in its turn.
                let in_turn = in_turn || self.schema.workbook.names_lines();
                text.batches(&self.schema.layout(), options, in_turn, work, commit)
            }
            Opened::Typed(table) => (&table).batches(options, in_turn, work, commit),
        }
    }

    fn table(&self) -> Option<&Table> {
        if let Opened::Typed(table) = &self.rows { Some(table) } else { None }
    }
}
