//! `--join`: adds the other cells of a file's row with the same keys. No row is gained or lost.

use std::sync::Arc;

use super::layout::Layout;
use crate::base::location::Location;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::text::{counted, excerpt, nearest};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::spelling::{self, Partners};
use crate::engine::checks::table::SPELLING;
use crate::engine::checks::unmatched::{self, Joined};
use crate::engine::group::numbering::by_row;
use crate::table::{Batch, NO_ROW, NamedTable, Schema, Table};
use crate::value::{KeyTable, Keys, NO_GROUP, TextVector, flagged_rows, items_of, shown_key};
use crate::{Error, Options};

/// This many keys with no partner are kept, to be shown and to be compared with the file's.
const MOST_UNMATCHED: usize = 1000;
const SHOWN_KEYS: usize = 3;

pub(super) struct Join {
    file: NamedTable,
    /// The table's once it is joined, and its columns of the keys.
    schema: Schema,
    keys: Vec<usize>,
    /// Each column that is added: in the file, and in the table.
    added: Vec<(usize, usize)>,
    index: KeyTable,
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
    /// What the check of spellings has to say.
    respelled: Option<Note>,
}

/// The keys of the rows in which no part of the key is empty, and those rows.
fn keys_of(batch: &Batch<'_>, columns: &[usize]) -> (Keys, Vec<u32>) {
    let parts = Vec::from_iter(columns.iter().map(|&column| batch.texts(column).trimmed()));
    let is_filled = |rows: Vec<u32>, part: &TextVector<'_>| {
        flagged_rows(&rows, &Vec::from_iter(part.spans.iter().map(|[start, end]| start != end)))
    };
    let rows = parts.iter().fold(batch.all_rows(), is_filled);
    (Keys::of_parts(parts.into_iter().map(|part| part.only(&rows)).collect(), rows.len()), rows)
}

impl Join {
    /// Reads the joined file that is number `at` of the layout's.
    pub(super) fn index(
        file: NamedTable,
        layout: &Layout,
        at: usize,
        options: &Options,
    ) -> Result<Self, Error> {
        let ((keys, range), own_keys) = (&layout.shape.joins[at], &layout.join_keys[at]);
        let (schema, columns) =
            (layout.schema_of(range.end), &layout.columns[layout.lines_before.len() + at]);
        let added: Vec<_> =
            columns.iter().enumerate().filter_map(|(own, to)| Some((own, (*to)?))).collect();
        file.table.schema.require_readable(own_keys.iter().copied())?;
        let read = |batch: &Batch<'_>| {
            let (keys, mut rows) = keys_of(batch, own_keys);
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
            keys: keys.clone(),
            added,
            first_users: vec![NO_GROUP; index.len()],
            index,
            rows: ids,
            own_keys: own_keys.clone(),
            is_on_matches: !layout.shape.sides.is_empty()
                && keys.iter().all(|&key| key < layout.stacked_width),
            unmatched: Default::default(),
            listed_apart: Vec::new(),
            respelled: None,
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
        let find = |batch: &Batch<'_>| {
            let (keys, rows) = keys_of(batch, &self.keys);
            let found = self.index.find(&keys);
            let missed = flagged_rows(
                &Vec::from_iter(0..rows.len() as u32),
                &Vec::from_iter(found.iter().map(|&it| it == NO_GROUP)),
            );
            let missed_rows = items_of(&missed, &rows);
            Ok((by_row(found, &rows, batch.len()), keys.only(&missed), missed_rows))
        };
        // The keys that the file lacks as they are spelled are numbered on from its own.
        let (mut missed, known) = (KeyTable::default(), self.index.len() as u32);
        let mut partners = Vec::with_capacity(table.len());
        table.each_batch(options, find, |(mut own, keys, rows)| {
            rows.iter()
                .zip(missed.number(&keys))
                .for_each(|(&row, key)| own[row as usize] = known + key);
            partners.extend(own);
            Ok(())
        })?;
        if byes.is_some() {
            self.mark_users(&partners);
        }
        let mut found = vec![NO_GROUP; missed.len()];
        if rules.checks(&SPELLING) && (missed.len() > 0 || rules.program.has_competitors) {
            let row_of = |key: u32| partners.iter().position(|&own| own == known + key);
            let line_of = |key| row_of(key).map_or(0, |row| table.line(row));
            let is_used = |key: u32| byes.is_some() && self.first_users[key as usize] != NO_GROUP;
            let Partners { found: by_key, listed_apart, note } =
                spelling::partners((&self.index, &self.file.name), is_used, &missed, line_of)?;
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
            let keys = (0..)
                .zip(found)
                .filter(|&(_, partner)| partner == NO_GROUP)
                .map(|(key, _)| shown_key(missed.name(key)));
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
        let rows = self.partners(&table, byes, rules, options)?;
        let added = self.added.iter().map(|&(own, _)| self.file.table.columns()[own].picked(&rows));
        let columns = table.columns().iter().cloned().chain(added).collect();
        table.schema = self.schema.clone().with_columns(columns);
        Ok(table)
    }

    /// Refuses a score that reaches nobody, and tells of the rows that have no partner.
    pub(super) fn review(&self, rules: &BoundRules, options: &Options) -> Result<Vec<Note>, Error> {
        let ((alone, wanting), name) = (&self.unmatched, &self.file.name);
        let mut is_spare = vec![true; self.file.table.len()];
        let used = || {
            (0..).zip(&self.first_users).filter(|(_, user)| **user != NO_GROUP).map(|(key, _)| key)
        };
        used().for_each(|key: u32| is_spare[self.rows[key as usize] as usize] = false);
        let spare_rows =
            (0..).zip(is_spare).filter_map(|(row, is_spare)| is_spare.then_some(row)).collect();
        let joined = Joined {
            table: &self.file.table,
            keys: [&self.keys, &self.own_keys],
            added: self.added.clone(),
            spare_rows,
        };
        let near = |key: &str| {
            // Any number is a digit away from another, so only one that lacks a partner is likely.
            let known =
                used().take(if key.contains(char::is_alphabetic) { MOST_UNMATCHED } else { 0 });
            let known = Vec::from_iter(
                wanting.iter().cloned().chain(known.map(|key| shown_key(self.index.name(key)))),
            );
            nearest(key, known.iter().map(String::as_str)).map(String::from)
        };
        let spare = unmatched::look(&joined, rules, near, options)
            .map_err(|error| error.in_source(Some(name)))?;
        let lonely = (*alone > 0).then(|| {
            let keys = Vec::from_iter(wanting.iter().take(SHOWN_KEYS).map(excerpt)).join(", ");
            let keys = (!keys.is_empty()).then(|| {
                format!(" ({keys}{})", if wanting.len() > SHOWN_KEYS { ", ..." } else { "" })
            });
            Note::new(message![
                format!("no partner in this file for {}", counted(alone, "row")),
                keys,
                ", so the joined cells are empty"
            ])
        });
        Ok([self.respelled.clone(), lonely, spare]
            .into_iter()
            .flatten()
            .map(|note| note.about_file(name))
            .collect())
    }

    /// The file and the line of the cell at fault, if its column is one of this file's. Of several with
    /// that text, it is the one that the table reaches first.
    pub(super) fn place_of(&self, fault: &Location, options: &Options) -> Option<(&str, u64)> {
        let is_at_fault = |(_, column): &&(usize, usize)| {
            Some(self.schema.names[*column].trim()) == fault.column()
        };
        let (column, text, mut all) =
            (self.added.iter().find(is_at_fault)?.0, fault.text()?, Vec::new());
        let find = |batch: &Batch<'_>| {
            let rows =
                (0..batch.len()).filter(|&row| batch.text(row, column).trim() == text.trim());
            let user = |row| {
                Some(self.first_users[self.rows.binary_search(&(batch.id(row) as u32)).ok()?])
            };
            Ok(rows.filter_map(|row| Some((user(row)?, batch.origin(row).line))).min())
        };
        let take = |found| {
            all.extend(found);
            Ok(())
        };
        self.file.table.each_batch(options, find, take).ok()?;
        Some((&self.file.name, all.into_iter().min()?.1))
    }
}
