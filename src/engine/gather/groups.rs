//! The groups of a function's `per`, and the different values within each.

use std::sync::Arc;

use super::intake::{Addition, Intake};
use super::passes::{Groups, Members, World};
use super::taken::Taken;
use crate::Error;
use crate::base::output::push_digits;
use crate::engine::row_keys::names_of;
use crate::engine::stage::SoFar;
use crate::formula::{Evaluator, Formula, Level, kept_rows};
use crate::table::Batch;
use crate::value::{KeyTable, Keys, NO_GROUP, TextVector, Values, firsts};

impl World<'_> {
    /// Each member's group among those that agree in the `columns`, and the names of the groups.
    pub(in crate::engine) fn named_groups(
        &self,
        over: Level,
        columns: &[Formula],
    ) -> Result<(Groups, KeyTable), Error> {
        let (mut of, mut names) = (vec![NO_GROUP; self.count(over)], KeyTable::default());
        let read = |batch: &Batch<'_>| {
            let ((mut rows, numbers), mut values) =
                (self.members(over, batch), self.evaluator(batch));
            let tie = |ties: &Vec<u32>| {
                let owner = |at: usize| self.tables.competitors.of_row[batch.id(rows[at] as usize)];
                TextVector::written(rows.len(), |at, out| {
                    push_digits(out, ties[owner(at) as usize])
                })
            };
            let mut parts = Vec::from_iter(self.ties.as_ref().map(|it| tie(&it.of)));
            for column in columns {
                parts.push(names_of(&mut values, column, &rows)?);
            }
            let keys = Keys::of_parts(parts, rows.len());
            rows.iter_mut().for_each(|row| *row = numbers[*row as usize]);
            Ok((keys, rows))
        };
        self.each_batch(over, read, |(keys, members)| {
            members
                .iter()
                .zip(names.number(&keys))
                .for_each(|(&it, group)| of[it as usize] = group);
            Ok(())
        })?;
        if let Some(merger) = (self.checks.same_groups)(self, over, columns, &names, &of)? {
            merger.renumber(&mut of);
            names = names.only(&merger.firsts);
        }
        Ok((Groups { of: of.into(), count: names.len() }, names))
    }

    /// With no list of columns, a group is a competitor's rows, or else one member alone.
    pub(in crate::engine) fn groups(
        &mut self,
        over: Level,
        columns: Option<&[Formula]>,
    ) -> Result<Groups, Error> {
        let key = columns.map(|columns| groups_key(over, columns));
        if let Some((columns, key)) = columns.zip(key).filter(|it| !self.groups.contains_key(&it.1))
        {
            let (rules, competitors) = (self.rules, self.tables.competitors);
            let naming = rules.per_formulas.iter().chain(&rules.each_formulas);
            let are_competitors = rules.program.has_competitors
                && self.ties.is_none()
                && key == groups_key(Level::Row, naming);
            let groups = match are_competitors {
                true => Groups { of: competitors.owners().into(), count: competitors.len() },
                false => self.named_groups(over, columns)?.0,
            };
            self.groups.insert(key, groups);
        }
        Ok(self.known_groups(over, columns))
    }

    /// The same, once they have been asked for.
    pub(super) fn known_groups(&self, over: Level, columns: Option<&[Formula]>) -> Groups {
        let (competitors, count) = (self.tables.competitors, self.count(over));
        match columns {
            Some(columns) => self.groups[&groups_key(over, columns)].clone(),
            None if over == Level::Row && self.rules.program.has_competitors => {
                Groups { of: competitors.of_row.clone(), count: competitors.len() }
            }
            None => Groups { of: Arc::new((0..count as u32).collect()), count },
        }
    }
}

fn groups_key<'f>(over: Level, columns: impl IntoIterator<Item = &'f Formula>) -> String {
    format!("{over:?} {:?}", Vec::from_iter(columns.into_iter().map(|column| &column.expr)))
}

/// `count_distinct`.
pub(super) struct Distinct<'r> {
    formula: &'r Formula,
    groups: Groups,
    /// Each value with its group, and by group how many it has.
    seen: SoFar<(KeyTable, Vec<i64>)>,
}

impl<'r> Distinct<'r> {
    pub(super) fn new(formula: &'r Formula, groups: Groups) -> Box<Self> {
        let seen = SoFar((KeyTable::default(), vec![0; groups.count]).into());
        Box::new(Self { formula, groups, seen })
    }
}

impl Intake for Distinct<'_> {
    fn read<'s: 'b, 'b>(
        &'s self,
        values: &mut Evaluator<'b>,
        members: &Members<'_>,
    ) -> Result<Addition<'s>, Error> {
        let names = names_of(values, self.formula, members.rows)?;
        let filled =
            kept_rows(&Vec::from_iter(0..names.len() as u32), |at| !names.get(at).is_empty());
        let owner = |&at: &u32| {
            self.groups.of[members.numbers[members.rows[at as usize] as usize] as usize]
        };
        let owners = Vec::from_iter(filled.iter().map(owner));
        let group_bytes = self.groups.count.max(1).ilog2() as usize / 8 + 1;
        let keys = Keys::written(filled.len(), |at, key| {
            key.extend_from_slice(&owners[at].to_le_bytes());
            key.truncate(key.len() + group_bytes - size_of::<u32>());
            names.push(filled[at] as usize, key);
        });
        Ok(Box::new(move || {
            let (seen, counts) = &mut *self.seen.get();
            let known = seen.len() as u32;
            firsts(&seen.number(&keys), known)
                .iter()
                .for_each(|&at| counts[owners[at as usize] as usize] += 1);
            Ok(())
        }))
    }

    fn finish(self: Box<Self>) -> Taken {
        Taken::Reduced(Values::of_counts(self.seen.into_inner().1))
    }
}
