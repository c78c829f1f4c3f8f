//! Several inputs, and reading each as a table of its own.

use super::join::Join;
use super::rules::Rules;
use super::standings::Standings;
use super::table;
use crate::base::text::folded;
use crate::engine::run_tables;
use crate::read::{ReadOptions, Sheet, every_sheet, has_sheets, is_named_in};
use crate::table::NamedTable;
use crate::table::{Schema, Source, stem};
use crate::{Error, Input, Options};

/// What [`rank_all`](super::rank_all) reads. [Name](Input::named) each one: messages tell them apart by
/// that, `source()` gives it, and it goes before a column's name that two of them have.
#[derive(Debug, Default)]
#[must_use]
pub struct Inputs<'a> {
    pub(super) stacked: Vec<Given<'a>>,
    pub(super) joined: Vec<Given<'a>>,
}

#[derive(Debug)]
pub(super) enum Given<'a> {
    Unread(Input<'a>),
    Table(&'a table::Table),
}

impl Given<'_> {
    fn name(&self) -> Option<&str> {
        match self {
            Self::Unread(input) => input.name(),
            Self::Table(table) => table.name.as_deref(),
        }
    }
}

impl<'a> Inputs<'a> {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Its rows follow those of the earlier ones.
    pub fn stack(mut self, input: impl Into<Input<'a>>) -> Self {
        self.stacked.push(Given::Unread(input.into()));
        self
    }

    /// The file of the next of the rules' [joins](Rules::joins).
    pub fn join(mut self, input: impl Into<Input<'a>>) -> Self {
        self.joined.push(Given::Unread(input.into()));
        self
    }

    /// As [`Self::stack`], for a table that is in memory.
    pub fn stack_table(mut self, table: &'a table::Table) -> Self {
        self.stacked.push(Given::Table(table));
        self
    }

    /// As [`Self::join`], for a table that is in memory.
    pub fn join_table(mut self, table: &'a table::Table) -> Self {
        self.joined.push(Given::Table(table));
        self
    }

    /// Unless `keeps_all_rows`, those behind the cutoff may be dropped.
    pub(super) fn rank(
        mut self,
        rules: &Rules,
        options: &Options,
        keeps_all_rows: bool,
    ) -> Result<Standings, Error> {
        rules.check_inputs(self.stacked.len(), self.joined.len())?;
        if self.stacked.len() + self.joined.len() == 1 && !rules.reading.reads_every_sheet() {
            return match self.stacked.remove(0) {
                Given::Unread(input) => Sheet::read(
                    input,
                    (&rules.reading, options),
                    &|schema| rules.fit(schema),
                    |sheet, name| Standings::of(sheet, name, rules, options, keeps_all_rows),
                ),
                Given::Table(table) => table.rank_keeping(rules, options, keeps_all_rows),
            };
        }
        rules.check_format()?;
        let [stacked, joined] = self.read(rules, options)?;
        let only = (stacked.len() == 1).then(|| stacked[0].name.clone());
        let on: Vec<String> = rules.joins.iter().map(|join| join.on.clone()).collect();
        let ranked = run_tables(stacked, (joined, &on), &rules.ranking, options, keeps_all_rows);
        Standings::new(
            ranked.map_err(|error| error.in_source(only.as_deref()))?,
            only.as_deref(),
            rules,
        )
    }

    /// The stacked tables, and the joined ones.
    fn read(self, rules: &Rules, options: &Options) -> Result<[Vec<NamedTable>; 2], Error> {
        let texts = rules.ranking.texts().chain(rules.joins.iter().map(|it| &it.on));
        let (texts, mut stacked) =
            (folded(&texts.cloned().collect::<Vec<_>>().join(" , ")), Vec::new());
        let reading = ReadOptions { rules_text: texts.clone(), ..rules.reading.clone() };
        let is_several = self.stacked.len() > 1;
        for (number, input) in (1..).zip(self.stacked) {
            let name = input.name().map_or(format!("input {number}"), Into::into);
            let Given::Unread(input) = input else {
                stacked.push(read(input, (stem(&name), name), &reading, &texts, options)?);
                continue;
            };
            match every_sheet(input, &rules.reading)
                .map_err(|error| error.in_source(Some(&name)))?
            {
                Err(mut input) => {
                    // Among several files, the name of a sheet is for those that have sheets.
                    let sheet = rules
                        .reading
                        .sheet
                        .clone()
                        .filter(|_| !is_several || has_sheets(&mut input));
                    stacked.push(read(
                        Given::Unread(input),
                        (stem(&name), name),
                        &ReadOptions { sheet, ..reading.clone() },
                        &texts,
                        options,
                    )?);
                }
                Ok((bytes, sheets)) => {
                    let (count, mut first_error) = (stacked.len(), None);
                    for sheet in sheets {
                        let reading = ReadOptions { sheet: Some(sheet.clone()), ..reading.clone() };
                        match read(
                            Given::Unread(Input::bytes(&bytes)),
                            (sheet.clone(), format!("{name}#{sheet}")),
                            &reading,
                            &texts,
                            options,
                        ) {
                            Err(error) if error.is_about_an_empty_sheet() => {
                                first_error = first_error.or(Some(error))
                            }
                            table => stacked.push(table?),
                        }
                    }
                    first_error.filter(|_| stacked.len() == count).map_or(Ok(()), Err)?;
                }
            }
        }
        let read_joined = |(input, join): (Given<'_>, &Join)| {
            let file = input.name().map_or_else(|| join.file.display().to_string(), Into::into);
            let names = match &join.reading.sheet {
                Some(sheet) => (sheet.clone(), format!("{file}#{sheet}")),
                None => (stem(&file), file),
            };
            // What is said of numbers and dates holds for all files, unless one is told otherwise.
            let (decimal, date_order) = (
                join.reading.decimal.or(rules.reading.decimal),
                join.reading.date_order.or(rules.reading.date_order),
            );
            read(
                input,
                names,
                &ReadOptions {
                    decimal,
                    date_order,
                    skips_hidden: reading.skips_hidden || join.reading.skips_hidden,
                    rules_text: texts.clone(),
                    ..join.reading.clone()
                },
                &folded(&join.on),
                options,
            )
        };
        Ok([
            stacked,
            self.joined.into_iter().zip(&rules.joins).map(read_joined).collect::<Result<_, _>>()?,
        ])
    }
}

/// No file need have all the columns, so its header is the first likely row with a name that the
/// rules' `texts` have, or else just the first.
fn read(
    input: Given<'_>,
    (stem, name): (String, String),
    reading: &ReadOptions,
    texts: &str,
    options: &Options,
) -> Result<NamedTable, Error> {
    let fits = |schema: &Schema| {
        schema
            .names
            .iter()
            .any(|name| is_named_in(texts, name))
            .then_some(())
            .ok_or_else(|| Error::rules(""))
    };
    let reading = &ReadOptions { takes_any_header: true, ..reading.clone() };
    let table = match input {
        Given::Unread(input) => {
            Sheet::read(input.named(&name), (reading, options), &fits, |sheet, _| {
                sheet.into_table(options)?.without_its_file()
            })?
        }
        Given::Table(table) => table.rows.choosing([reading.decimal, reading.date_order]),
    };
    Ok(NamedTable { table, name, stem })
}
