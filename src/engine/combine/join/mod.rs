//! `--join`: adds the other cells of a file's row with the same keys. No row is gained or lost.

mod calculated;
mod review;

use std::sync::Arc;

use super::layout::Layout;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::text::excerpt;
use crate::engine::binding::rules::BoundRules;
use crate::engine::binding::settings::JoinKeys;
use crate::engine::checks::spelling::{self, Partners};
use crate::engine::checks::table::SPELLING;
use crate::engine::group::numberer::{Numberer, Pending};
use crate::engine::group::numbering::by_row;
use crate::engine::group::small_keys::MOST_SMALL_KEYS;
use crate::formula::{Expr, Formula, Type};
use crate::table::{Batch, CellReader, NO_ROW, NamedTable, Schema, Table};
use crate::value::{KeyTable, Keys, NO_GROUP, TextVector, Value, flagged_rows, shown_key};
use crate::{Error, Options};

/// This many keys with no partner are kept, to be shown and to be compared with the file's.
const MOST_UNMATCHED: usize = 1000;
/// A list of keys is short if the table has so many rows for each.
const SHORT_FILE: usize = 8;

pub(super) struct Join {
    file: NamedTable,
    /// The table's once it is joined, and its columns of the keys.
    schema: Schema,
    keys: Vec<usize>,
    /// If its keys are calculated: its number among those of the rules that are.
    pub(super) calculated: Option<usize>,
    /// Each column that is added: in the file, and in the table.
    added: Vec<(usize, usize)>,
    index: Arc<KeyTable>,
    /// Each key's row.
    rows: Vec<u32>,
    /// By key: the first row of the table that has it for its partner, or [`NO_GROUP`].
    first_users: Vec<u32>,
    /// The file's columns of the keys.
    own_keys: Vec<usize>,
    /// Whether each of the table's rows has the keys of its match, so that two count as one.
    is_on_matches: bool,
    /// How many of the table's rows have no partner, and the first of their keys.
    unmatched: (usize, Vec<String>),
    /// The file's keys that differ only in their spelling.
    pub(super) listed_apart: Vec<Vec<u8>>,
    /// By row of the table: the number of its key, if there are few, and each tells a competitor.
    pub(super) naming_keys: Vec<u32>,
    /// What the check of spellings has to say.
    respelled: Option<Note>,
}

/// The keys of the rows in which no part of the key is empty, and those rows.
fn keys_of(batch: &Batch<'_>, columns: &[usize]) -> (Keys, Vec<u32>) {
    filled_keys(batch, columns.iter().map(|&column| batch.trimmed_texts(column)).collect())
}

fn filled_keys(batch: &Batch<'_>, parts: Vec<TextVector<'_>>) -> (Keys, Vec<u32>) {
    let is_filled = |rows: Vec<u32>, part: &TextVector<'_>| {
        flagged_rows(&rows, &Vec::from_iter(part.spans.iter().map(|[start, end]| start != end)))
    };
    let rows =
        parts.iter().filter(|part| part.first_empty().is_some()).fold(batch.all_rows(), is_filled);
    (Keys::of_parts(parts.into_iter().map(|part| part.only(&rows)).collect(), rows.len()), rows)
}

impl Join {
    /// Reads the joined file that is number `at` of the layout's.
    pub(super) fn index(
        file: NamedTable,
        layout: &Layout,
        at: usize,
        rules: &BoundRules,
        options: &Options,
    ) -> Result<Self, Error> {
        let ((keys, range), own_keys) = (&layout.shape.joins[at], &layout.join_keys[at]);
        let (schema, columns) =
            (layout.schema_of(range.end), &layout.columns[layout.lines_before.len() + at]);
        let added: Vec<_> =
            columns.iter().enumerate().filter_map(|(own, to)| Some((own, (*to)?))).collect();
        file.table.schema.require_readable(own_keys.iter().copied())?;
        let joins = &rules.program.calculated_joins;
        let (keys, calculated) = match keys {
            JoinKeys::Columns(keys) => (keys.clone(), None),
            JoinKeys::Calculated(..) => {
                (Vec::new(), joins.iter().position(|(own, _)| own == range))
            }
        };
        // A calculated number has no spelling, so the file's are matched by their values.
        let is_a_number =
            |key: usize| calculated.is_some_and(|at| joins[at].1[key].gives == Type::Quantity);
        let reader = CellReader::new(&file.table.schema);
        let read = |batch: &Batch<'_>| {
            let part = |(key, &column): (usize, &usize)| match is_a_number(key) {
                true => TextVector::written(batch.len(), |row, out| {
                    let cell = batch.cell(row, column);
                    reader
                        .read_value(cell.clone())
                        .and_then(Result::ok)
                        .map_or(cell, Value::Scalar)
                        .push_name(out, None)
                }),
                false => batch.trimmed_texts(column),
            };
            let (keys, mut rows) =
                filled_keys(batch, own_keys.iter().enumerate().map(part).collect());
            rows.iter_mut().for_each(|row| *row = batch.id(*row as usize) as u32);
            Ok((keys, rows))
        };
        let rows = file.table.len();
        let (mut index, mut ids) = (KeyTable::with_room(rows), Vec::with_capacity(rows));
        let indexed = file.table.each_batch(options, read, |(keys, own_ids)| {
            let numbers = index.number(&keys);
            let twice =
                numbers.iter().zip(ids.len()..).position(|(&found, own)| found as usize != own);
            ids.extend_from_slice(&own_ids);
            if let Some(at) = twice {
                let [first, second] =
                    [ids[numbers[at] as usize], own_ids[at]].map(|id| file.table.line(id as usize));
                let fault =
                    format!("the key {} is also on line {first}, and ", excerpt(keys.shown(at)));
                return Err(Error::data(
                    second,
                    message![
                        fault,
                        option("join"),
                        " needs one row for each: remove one, or add a key to ",
                        option("on")
                    ],
                ));
            }
            Ok(())
        });
        indexed.map_err(|error| error.in_source(Some(&file.name)))?;
        Ok(Self {
            file,
            schema,
            calculated,
            added,
            first_users: vec![NO_GROUP; index.len()],
            index: index.into(),
            rows: ids,
            own_keys: own_keys.clone(),
            is_on_matches: !layout.shape.sides.is_empty()
                && calculated.is_none()
                && keys.iter().all(|&key| key < layout.shape.sides.start),
            keys,
            unmatched: Default::default(),
            listed_apart: Vec::new(),
            respelled: None,
            naming_keys: Vec::new(),
        })
    }

    /// Each row's partner, as a row of the file. Rows with none are counted if it is said which of
    /// them are `byes`.
    fn partners(
        &mut self,
        table: &Table,
        byes: Option<&[bool]>,
        rules: &BoundRules,
        options: &Options,
    ) -> Result<Arc<[u32]>, Error> {
        // The keys that the file lacks as they are spelled are numbered on from its own. A short file's are
        // copied, so that one look finds either.
        let (known, is_short) =
            (self.index.len() as u32, SHORT_FILE * self.index.len() <= table.len());
        let numberer = if is_short {
            Numberer::new((*self.index).clone(), 0)
        } else {
            Numberer::new(KeyTable::default(), known)
        };
        let find = |batch: &Batch<'_>| {
            let (keys, rows) = match self.keys_by_row(rules) {
                Some(keys) => calculated::keys_of(batch, keys, rules, options),
                None => keys_of(batch, &self.keys),
            };
            let keys = Pending::new(keys, None);
            Ok((
                numberer.look_ahead(if is_short { keys } else { keys.found_in(&self.index, 0) }),
                rows,
                batch.len(),
            ))
        };
        let mut numbers = Vec::with_capacity(table.len());
        table.each_batch(options, find, |(keys, rows, count)| {
            numbers.extend(by_row(numberer.commit(keys).0, &rows, count));
            Ok(())
        })?;
        let mut missed = numberer.take_names();
        if is_short {
            missed = missed.only(&Vec::from_iter(known..missed.len() as u32));
        }
        let partners = self.resolve((&numbers, &missed), |row| table.line(row), byes, rules)?;
        let naming = rules.per_formulas.iter().chain(&rules.each_formulas);
        let is_a_key =
            |name: &Formula| matches!(name.expr, Expr::Column(at) if self.keys.contains(&at));
        let are_few =
            known as usize + missed.len() <= MOST_SMALL_KEYS.min(table.len() / SHORT_FILE);
        if byes.is_some()
            && are_few
            && rules.program.has_competitors
            && naming.clone().all(is_a_key)
        {
            self.naming_keys = numbers;
        }
        Ok(partners)
    }

    /// The same, from the number of each row's key. The `missed` keys are numbered on from the file's own.
    fn resolve(
        &mut self,
        (partners, missed): (&[u32], &KeyTable),
        line: impl Fn(usize) -> u64,
        byes: Option<&[bool]>,
        rules: &BoundRules,
    ) -> Result<Arc<[u32]>, Error> {
        let known = self.index.len() as u32;
        if byes.is_some() {
            self.mark_users(partners);
        }
        let mut found = vec![NO_GROUP; missed.len()];
        if rules.checks(&SPELLING) && (missed.len() > 0 || rules.program.has_competitors) {
            let row_of = |key: u32| partners.iter().position(|&own| own == known + key);
            let line_of = |key| row_of(key).map_or(0, &line);
            let is_used = |key: u32| byes.is_some() && self.first_users[key as usize] != NO_GROUP;
            let Partners { found: by_key, listed_apart, note } =
                spelling::partners((&self.index, &self.file.name), is_used, missed, line_of)?;
            (found, self.listed_apart, self.respelled) =
                (by_key, listed_apart, self.respelled.take().or(note));
        }
        if byes.is_some() && self.respelled.is_some() {
            let meant =
                |&key: &u32| found.get(key.wrapping_sub(known) as usize).copied().unwrap_or(key);
            self.mark_users(&Vec::from_iter(partners.iter().map(meant)));
        }
        let row_of = |rows: &[u32], key: u32| rows.get(key as usize).copied().unwrap_or(NO_ROW);
        let others = found.iter().map(|&key| row_of(&self.rows, key));
        let rows = Vec::from_iter(self.rows.iter().copied().chain(others));
        let partners: Arc<[u32]> = partners.iter().map(|&key| row_of(&rows, key)).collect();
        if let Some(byes) = byes {
            let is_alone = |partner: &&u32| **partner == NO_ROW;
            let alone = match self.is_on_matches {
                true => partners.iter().step_by(2).filter(is_alone).count(),
                false => {
                    let of_byes = partners.iter().zip(byes).filter(|it| *it.1).map(|it| it.0);
                    partners.iter().filter(is_alone).count() - of_byes.filter(is_alone).count()
                }
            };
            let are_all_found = !found.contains(&NO_GROUP);
            let keys = (0..)
                .zip(found)
                .filter(|&(_, partner)| partner == NO_GROUP)
                .map(|(key, _)| shown_key(missed.name(key)));
            // An applicant may leave a choice empty.
            let alone = if rules.seats.is_some() && are_all_found { 0 } else { alone };
            self.unmatched = (alone, keys.take(MOST_UNMATCHED).collect());
        }
        Ok(partners)
    }

    fn mark_users(&mut self, partners: &[u32]) {
        // A row with no partner writes past the end.
        let keys = self.first_users.len();
        self.first_users.push(NO_GROUP);
        let users = &mut self.first_users[..=keys];
        for (row, &partner) in partners.iter().enumerate().rev() {
            users[keys.min(partner as usize)] = row as u32;
        }
        self.first_users.pop();
    }

    /// The table with the file's cells added. `byes` is as for [`Self::partners`].
    pub(super) fn apply(
        &mut self,
        mut table: Table,
        byes: Option<&[bool]>,
        rules: &BoundRules,
        options: &Options,
    ) -> Result<Table, Error> {
        table.schema.require_readable(self.keys.iter().copied())?;
        // Calculated keys are reviewed later, in the rows that count.
        let byes = byes.filter(|_| self.calculated.is_none());
        let rows = (self.calculated.is_none() || self.keys_by_row(rules).is_some())
            .then(|| self.partners(&table, byes, rules, options))
            .transpose()?;
        let added =
            self.added.iter().map(|&(own, _)| match (&self.file.table.columns()[own], &rows) {
                (cells, Some(rows)) => cells.picked(rows),
                (cells, None) => cells.without_cells(table.len()),
            });
        let columns = table.columns().iter().cloned().chain(added).collect();
        table.schema = self.schema.clone().with_columns(columns);
        Ok(table)
    }
}
