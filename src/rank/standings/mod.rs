//! The result of ranking a sheet.

mod replacing;

use std::convert::Infallible;
use std::fmt;
use std::io::{self, Write};
use std::sync::OnceLock;

use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::text::counted;
use crate::engine::{Ranked, run};
use crate::rank::rules::Rules;
use crate::table::{Column, Report, Role, Row, Source, Total, stem};
use crate::write::WriteOptions;
use crate::{Error, Options};

/// A ranked sheet.
pub struct Standings {
    pub(super) ranked: Ranked,
    writing: WriteOptions,
    /// With [`Rules::explain`]. They are worked out when they are first asked for.
    explanations: Option<OnceLock<Vec<String>>>,
}

impl Standings {
    /// `name` is that of the input.
    pub(super) fn of(
        source: impl Source,
        name: Option<&str>,
        rules: &Rules,
        options: &Options,
        keeps_all_rows: bool,
    ) -> Result<Self, Error> {
        let file = name.unwrap_or("input");
        Self::new(
            run(source, (file, &stem(file)), &rules.ranking, options, keeps_all_rows)?,
            name,
            rules,
        )
    }

    pub(super) fn new(
        mut ranked: Ranked,
        name: Option<&str>,
        rules: &Rules,
    ) -> Result<Self, Error> {
        ranked.notes = ranked.notes.into_iter().map(|note| note.in_source(name)).collect();
        let warnings = ranked.notes.iter().filter(|note| note.is_warning()).count();
        if rules.is_strict && warnings > 0 {
            let cause =
                format!(" gives no standings, because of {}:", counted(warnings, "warning"));
            return Err(
                Error::data(None, message![option("strict"), cause]).with_notes(&ranked.notes)
            );
        }
        let explanations = rules.ranking.explain.as_ref().map(|_| OnceLock::new());
        Ok(Self { ranked, writing: rules.writing.clone(), explanations })
    }

    fn report(&self) -> &dyn Report {
        &self.ranked
    }

    /// The columns that each row has.
    pub fn columns(&self) -> &[Column] {
        self.report().columns()
    }

    /// Their names as JSON, Arrow and Parquet have them, in which one that stands again gets `_2`.
    pub fn unique_names(&self) -> Vec<String> {
        crate::write::unique_names(self.report())
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.report().len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The rows, group by group: the ranked ones in order, and then the others.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.report().rows()
    }

    /// The sums that [`Rules::total`] asked for.
    pub fn totals(&self) -> &[Total] {
        self.report().totals()
    }

    /// What was skipped, and what looks wrong. Show these to whoever relies on the standings.
    pub fn notes(&self) -> &[Note] {
        &self.ranked.notes
    }

    /// A few lines for each row that [`Rules::explain`] matches.
    pub fn explanations(&self) -> &[String] {
        let gather = || {
            let mut all = Vec::new();
            let Ok(()) = self.ranked.ranking.explain(|texts| {
                all.extend_from_slice(texts);
                Ok::<_, Infallible>(())
            });
            all
        };
        self.explanations.as_ref().map_or(&[], |it| it.get_or_init(gather))
    }

    /// Writes the standings in the format that the rules name, or else delimited as the input was.
    /// With [`Rules::explain`], writes the explanations instead. Returns the notes on the writing.
    ///
    /// # Errors
    ///
    /// `out` fails, or the format cannot hold the standings.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<Vec<Note>> {
        if self.explanations.is_none() {
            return self.write_as(&self.writing, out);
        }
        let mut gap = "";
        self.ranked.ranking.explain(|texts| match texts {
            [] => Ok(()),
            _ => out.write_all(
                (std::mem::replace(&mut gap, "\n").to_owned() + &texts.join("\n")).as_bytes(),
            ),
        })?;
        out.flush().map(|()| Vec::new())
    }

    /// The standings as Arrow record batches. The columns of a typed input have the types that they had.
    ///
    /// # Errors
    ///
    /// A calculated number is too large for its type, or a batch has more text than its type can hold.
    #[cfg(feature = "arrow")]
    pub fn to_arrow(
        &self,
    ) -> Result<(arrow_schema::SchemaRef, Vec<arrow_array::RecordBatch>), arrow_schema::ArrowError>
    {
        crate::write::record_batches(self.report())
    }

    /// Just some columns as Arrow record batches, and where the cells of others are in the input. A caller
    /// that holds the input in a form of its own can then take those from there.
    ///
    /// # Errors
    ///
    /// As for [`Self::to_arrow`], or the standings have no such part.
    #[cfg(feature = "arrow")]
    pub fn parts_to_arrow(
        &self,
        parts: &[crate::write::ArrowPart],
    ) -> Result<(arrow_schema::SchemaRef, Vec<arrow_array::RecordBatch>), arrow_schema::ArrowError>
    {
        crate::write::record_batches_of(self.report(), parts)
    }

    /// Where the cells of a column come from: the number of each input that has them, stacked or joined,
    /// and that of the column there. It is empty for the rank and for what is calculated.
    pub fn origins(&self, column: &Column) -> Vec<(usize, usize)> {
        let Some(source) = column.source.filter(|_| column.role() == Role::Input) else {
            return Vec::new();
        };
        let place = |(input, columns): (usize, &Vec<Option<usize>>)| {
            Some((input, columns.iter().position(|&own| own == Some(source))?))
        };
        match &self.ranked.columns_by_input[..] {
            [] => vec![(0, source)],
            inputs => inputs.iter().enumerate().filter_map(place).collect(),
        }
    }

    /// Writes the standings in any format, whatever the rules say. Returns the notes on the writing.
    ///
    /// # Errors
    ///
    /// `out` fails, or the format cannot hold the standings.
    pub fn write_as(&self, options: &WriteOptions, mut out: impl Write) -> io::Result<Vec<Note>> {
        options.write(self.report(), &mut out)
    }
}

impl fmt::Debug for Standings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Standings").field("columns", &self.columns()))
            .field("rows", &self.len())
            .finish_non_exhaustive()
    }
}
