//! The rows and competitors that values are gathered from, and the ways of going through them.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::base::note::Note;
use crate::base::output::push_digits;
use crate::engine::competitors::Competitors;
use crate::engine::details::Working;
use crate::engine::key_table::{KeyTable, Keys, Merger, ShortCells, push_name};
use crate::engine::rules::BoundRules;
use crate::engine::running::Found;
use crate::engine::running::{BatchValues, simple_function};
use crate::engine::stage::SoFar;
use crate::formula::{Evaluator, Expr, Formula, Frame, Gathered, Held, Level, NO_GROUP, Type};
use crate::formula::{Gathering, Reduction};
use crate::table::Origins;
use crate::table::{Batch, Table};
use crate::value::Summary;
use crate::value::{Absence, Reading, Value};
use crate::{Error, Options};

#[derive(Clone, Copy)]
pub(in crate::engine) struct Tables<'a> {
    pub(in crate::engine) rows: Rows<'a>,
    /// One for each competitor.
    pub(in crate::engine) first_rows: &'a Table,
    pub(in crate::engine) competitors: &'a Competitors,
}

#[derive(Clone, Copy)]
pub(in crate::engine) enum Rows<'a> {
    Kept(&'a Table),
    /// They were read once. The competitors' first rows now stand for all.
    Gone(&'a Origins),
}

/// The groups of these columns that are one, given their names and each member's.
type SameGroups =
    fn(&World<'_>, Level, &[Formula], &KeyTable, &[u32]) -> Result<Option<Merger>, Error>;

/// What the checks add to every pass. They are handed in, since checks make passes of their own.
#[derive(Clone, Copy)]
pub(in crate::engine) struct PassChecks {
    pub(in crate::engine) same_groups: SameGroups,
    /// Words a fault in one of the batch's rows.
    pub(in crate::engine) blame: fn(Error, &Batch<'_>, &BoundRules) -> Error,
}

pub(in crate::engine) struct World<'a> {
    pub(in crate::engine) tables: Tables<'a>,
    pub(in crate::engine) rules: &'a BoundRules,
    pub(in crate::engine) options: &'a Options,
    checks: PassChecks,
    pub(in crate::engine) gathered: Gathered,
    /// Within a head-to-head: each competitor's tie. Only the matches within a tie count, and no
    /// group reaches beyond one.
    pub(in crate::engine) ties: Option<Vec<u32>>,
    groups: HashMap<String, Groups>,
    /// By slot: the values that were taken while the competitors or the groups were found.
    pub(in crate::engine) found: HashMap<usize, Found>,
    pub(in crate::engine) workings: HashMap<usize, Working>,
    /// By what was gathered, so that a cell which two functions skip is counted once.
    pub(in crate::engine) skipped: HashMap<String, BTreeMap<Absence, u64>>,
    pub(in crate::engine) notes: Vec<Note>,
    /// The notes on names that were taken for others.
    pub(in crate::engine) respellings: SoFar<Vec<Note>>,
}

/// A row of a batch, and its number among the rows or among the competitors.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Member {
    pub(in crate::engine) row: usize,
    pub(in crate::engine) number: u32,
}

#[derive(Clone)]
pub(in crate::engine) struct Groups {
    /// By member.
    pub(in crate::engine) of: Arc<Vec<u32>>,
    pub(in crate::engine) count: usize,
}

/// Which members a pass goes through.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Through<'a> {
    pub(in crate::engine) over: Level,
    pub(in crate::engine) filters: &'a [(Formula, bool)],
    /// By member: those with [`NO_GROUP`] are passed over. It is empty if none is.
    pub(in crate::engine) only: &'a [u32],
}

impl Through<'_> {
    pub(in crate::engine) fn all(over: Level) -> Self {
        Self { over, filters: &[], only: &[] }
    }
}

/// Works out a formula for some members of a batch.
pub(in crate::engine) type Read<T> =
    for<'b> fn(&mut Evaluator<'b>, &'b Formula, &[Member]) -> Result<Vec<T>, Error>;

pub(in crate::engine) const NOTHING: Value<'static> = Value::Missing(Absence::NO_VALUE);

impl<'a> World<'a> {
    pub(in crate::engine) fn new(
        tables: Tables<'a>,
        rules: &'a BoundRules,
        options: &'a Options,
        checks: PassChecks,
    ) -> Self {
        let (groups, found, workings, skipped) = Default::default();
        Self {
            tables,
            rules,
            options,
            checks,
            gathered: rules.gathered.clone(),
            ties: None,
            groups,
            found,
            workings,
            skipped,
            notes: Vec::new(),
            respellings: SoFar::default(),
        }
    }

    /// One with the same rows and rules, in which nothing has been worked out yet.
    pub(in crate::engine) fn afresh(&self) -> Self {
        Self::new(self.tables, self.rules, self.options, self.checks)
    }

    pub(in crate::engine) fn count(&self, over: Level) -> usize {
        let competitors = self.tables.competitors;
        if over == Level::Row { competitors.counts.len() } else { competitors.len() }
    }

    pub(in crate::engine) fn line(&self, over: Level, member: u32) -> u64 {
        let Tables { rows, first_rows, competitors } = self.tables;
        match (rows, over == Level::Row, member as usize) {
            (Rows::Kept(table), true, row) => table.line(row),
            (Rows::Kept(table), false, at) => table.line(competitors.first_rows[at] as usize),
            (Rows::Gone(origins), true, row) => origins.line(row),
            (Rows::Gone(_), false, at) => first_rows.line(at),
        }
    }

    #[inline]
    fn tie(&self, row: usize) -> Option<u32> {
        let competitor = self.tables.competitors.of_row[row] as usize;
        self.ties.as_ref()?.get(competitor).copied().filter(|&tie| tie != NO_GROUP)
    }

    #[inline]
    fn member(&self, over: Level, id: usize) -> Option<u32> {
        let Competitors { counts, of_row, .. } = self.tables.competitors;
        let is_in = |row: usize| {
            self.tie(row).is_some_and(|tie| over != Level::Row || self.tie(row ^ 1) == Some(tie))
        };
        (counts[id] && (self.ties.is_none() || is_in(id)))
            .then(|| if over == Level::Row { id as u32 } else { of_row[id] })
    }

    /// Gives `work` the `formulas` and the members of each batch, on any thread, and its results to
    /// `take` in order.
    pub(in crate::engine) fn pass<R: Send>(
        &self,
        through: Through<'_>,
        formulas: &[&Formula],
        work: impl for<'b> Fn(&mut Evaluator<'b>, &[&'b Formula], &[Member]) -> Result<R, Error> + Sync,
        mut take: impl FnMut(R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Through { over, filters, only } = through;
        let visit = |batch: &Batch<'_>| {
            let mut members = Vec::with_capacity(batch.len());
            let (first, counts) = (batch.id(0), &self.tables.competitors.counts);
            if over == Level::Row
                && self.ties.is_none()
                && counts[first..][..batch.len()].iter().fold(true, |all, it| all & it)
            {
                members.extend(
                    (0..batch.len()).map(|row| Member { row, number: (first + row) as u32 }),
                );
            } else {
                members.extend((0..batch.len()).filter_map(|row| {
                    Some(Member { row, number: self.member(over, batch.id(row))? })
                }));
            }
            if !only.is_empty() {
                members.retain(|it| only[it.number as usize] != NO_GROUP);
            }
            if members.is_empty() {
                return Ok(None);
            }
            let frame = Frame { gathered: &self.gathered, ..self.rules.frame(batch) };
            let mut values = Evaluator::new(frame, self.options.kernel);
            for (filter, wanted) in filters {
                let truths = truths(&mut values, filter, &members)?;
                members = members
                    .into_iter()
                    .zip(truths)
                    .filter(|it| it.1 == *wanted)
                    .map(|it| it.0)
                    .collect();
            }
            work(&mut values, formulas, &members).map(Some)
        };
        let table = match self.tables.rows {
            _ if over != Level::Row => self.tables.first_rows,
            Rows::Kept(table) => table,
            Rows::Gone(_) => unreachable!("rows that are needed again are kept"),
        };
        let visit = |batch: &Batch<'_>| {
            visit(batch).map_err(|error| (self.checks.blame)(error, batch, self.rules))
        };
        table.each_batch(self.options, visit, |result| result.map_or(Ok(()), &mut take))
    }

    /// What `read` makes of the formula for each batch's members, with their numbers.
    pub(in crate::engine) fn list<T: Send>(
        &self,
        through: Through<'_>,
        formula: &Formula,
        read: Read<T>,
    ) -> Result<Vec<(u32, T)>, Error> {
        let mut all = Vec::new();
        self.pass(
            through,
            &[formula],
            |values, formulas, members| {
                Ok(members
                    .iter()
                    .map(|it| it.number)
                    .zip(read(values, formulas[0], members)?)
                    .collect::<Vec<_>>())
            },
            |some| {
                all.extend(some);
                Ok(())
            },
        )?;
        Ok(all)
    }

    /// The formula's value for every member, as it prints.
    pub(in crate::engine) fn values(
        &self,
        over: Level,
        formula: &Formula,
    ) -> Result<Vec<Value<'static>>, Error> {
        let mut all = vec![NOTHING; self.count(over)];
        self.list(Through::all(over), formula, printed)?
            .into_iter()
            .for_each(|(member, value)| all[member as usize] = value);
        Ok(all)
    }

    /// Each member's group among those that agree in the `columns`, and the names of the groups.
    pub(in crate::engine) fn named_groups(
        &self,
        over: Level,
        columns: &[Formula],
    ) -> Result<(Groups, KeyTable), Error> {
        self.groups_and_values(over, columns, &[]).map(|(groups, names, _)| (groups, names))
    }

    /// The same, and in the same pass the values of some [simple functions](simple_function).
    fn groups_and_values(
        &self,
        over: Level,
        columns: &[Formula],
        functions: &[(&Reduction, &Summary)],
    ) -> Result<(Groups, KeyTable, Vec<Found>), Error> {
        let mut found: Vec<Found> = functions.iter().map(|it| Found::new(it.1, 0)).collect();
        let (mut of, mut names) = (vec![NO_GROUP; self.count(over)], KeyTable::with_room(0));
        self.pass(
            Through::all(over),
            &Vec::from_iter(columns.iter().chain(functions.iter().map(|it| &it.0.value))),
            |values, formulas, members| {
                let (columns, arguments) = formulas.split_at(columns.len());
                let mut short = match (columns, &self.ties) {
                    ([Formula { expr: Expr::Column(at), .. }], None) => {
                        ShortCells::of(values.frame.batch, *at, self.options.kernel)
                    }
                    _ => ShortCells::NONE,
                };
                let mut keys = Keys::all_short(&mut short, members.len())
                    .unwrap_or_else(|| Keys::with_room(members.len()));
                for &Member { row, .. } in &members[keys.len()..] {
                    if keys.push_short(&short, row) {
                        continue;
                    }
                    if self.ties.is_some() {
                        let tie = self.tie(values.frame.batch.id(row)).unwrap_or_default();
                        keys.push_part(|key| push_digits(key, tie));
                    }
                    for column in columns {
                        let value = match column.expr {
                            Expr::Column(at) => values.frame.batch.cell(row, at),
                            _ => values.row.at(row).value(column)?,
                        };
                        keys.push_part(|key| push_name(key, value, column.places));
                    }
                    keys.end_key();
                }
                let rows = members.iter().map(|it| (it.row, it.number));
                let read = |(&function, argument)| {
                    BatchValues::read(values, argument, function, rows.clone())
                };
                let taken: Vec<_> = functions
                    .iter()
                    .zip(arguments.iter().copied())
                    .map(read)
                    .collect::<Result<_, _>>()?;
                Ok((keys, rows.map(|it| it.1).collect::<Vec<_>>(), taken))
            },
            |(keys, members, taken)| {
                members
                    .iter()
                    .zip(names.number(&keys))
                    .for_each(|(&member, group)| of[member as usize] = group);
                found
                    .iter_mut()
                    .zip(taken)
                    .for_each(|(all, own)| all.add(own, (&of, 0), names.len()));
                Ok(())
            },
        )?;
        if let Some(merger) = (self.checks.same_groups)(self, over, columns, &names, &of)? {
            merger.renumber(&mut of);
            found
                .iter_mut()
                .for_each(|values| values.regroup(&merger.numbers, merger.firsts.len()));
            names = names.only(&merger.firsts);
        }
        Ok((Groups { of: of.into(), count: names.len() }, names, found))
    }

    /// With no list of columns, a group is a competitor's rows, or else one member alone.
    pub(in crate::engine) fn groups(
        &mut self,
        over: Level,
        columns: Option<&[Formula]>,
    ) -> Result<Groups, Error> {
        let (competitors, count) = (self.tables.competitors, self.count(over));
        let Some(columns) = columns else {
            return Ok(match over == Level::Row && self.rules.program.has_competitors {
                true => Groups { of: competitors.of_row.clone(), count: competitors.len() },
                false => Groups { of: Arc::new((0..count as u32).collect()), count },
            });
        };
        let key = groups_key(over, columns);
        if !self.groups.contains_key(&key) {
            let may_ride = self.ties.is_none() && !self.options.kernel.is_careful();
            let rider = |(slot, gathering): (usize, &'a Gathering)| {
                let is_alike = groups_key(gathering.over, gathering.per.as_ref()?) == key;
                Some((slot, simple_function(gathering).filter(|_| may_ride && is_alike)?))
            };
            let (slots, functions): (Vec<_>, Vec<_>) =
                self.rules.program.gatherings.iter().enumerate().filter_map(rider).unzip();
            // A fault is left for each function's own turn.
            let together = self.groups_and_values(over, columns, &functions);
            let (groups, _, found) =
                together.or_else(|_| self.groups_and_values(over, columns, &[]))?;
            self.found.extend(slots.into_iter().zip(found));
            self.groups.insert(key.clone(), groups);
        }
        Ok(self.groups[&key].clone())
    }

    /// Holds a value for each member.
    pub(in crate::engine) fn for_members(&self, over: Level, values: Vec<Value<'static>>) -> Held {
        Held {
            values,
            groups: (over != Level::Row).then(|| self.tables.competitors.of_row.clone()),
        }
    }

    /// Holds a value for each group.
    pub(in crate::engine) fn for_groups(
        &self,
        over: Level,
        groups: Groups,
        values: Vec<Value<'static>>,
    ) -> Held {
        if over == Level::Row {
            return Held { values, groups: Some(groups.of) };
        }
        self.for_members(
            over,
            groups
                .of
                .iter()
                .map(|&it| values.get(it as usize).cloned().unwrap_or(NOTHING))
                .collect(),
        )
    }
}

fn groups_key(over: Level, columns: &[Formula]) -> String {
    format!("{over:?} {:?}", columns.iter().map(|it| &it.expr).collect::<Vec<_>>())
}

/// A condition that is missing counts as false.
pub(in crate::engine) fn truths<'b>(
    values: &mut Evaluator<'b>,
    formula: &'b Formula,
    members: &[Member],
) -> Result<Vec<bool>, Error> {
    let vector = values.columns.truths(&formula.expr);
    let holds = |it: &Member| match vector.as_ref().and_then(|vector| vector.reading(it.row)) {
        Some(reading) => Ok(reading.is_ok_and(|it| !it.amount.is_zero())),
        None => Ok(values.row.at(it.row).condition(formula)? == Ok(true)),
    };
    members.iter().map(holds).collect()
}

pub(in crate::engine) fn readings<'b>(
    values: &mut Evaluator<'b>,
    formula: &'b Formula,
    members: &[Member],
) -> Result<Vec<Reading>, Error> {
    let vector = values.columns.vector(&formula.expr);
    let read = |it: &Member| match vector.as_ref().and_then(|vector| vector.reading(it.row)) {
        Some(reading) => Ok(reading),
        None => values.row.at(it.row).scalar(formula),
    };
    members.iter().map(read).collect()
}

pub(in crate::engine) fn printed<'b>(
    values: &mut Evaluator<'b>,
    formula: &'b Formula,
    members: &[Member],
) -> Result<Vec<Value<'static>>, Error> {
    let vector = matches!(formula.gives, Type::Quantity | Type::Truth)
        .then(|| values.columns.vector(&formula.expr))
        .flatten();
    let read = |it: &Member| match vector.as_ref().and_then(|vector| vector.reading(it.row)) {
        Some(reading) => Ok(reading.into()),
        None => values.row.at(it.row).value(formula).map(Value::into_owned),
    };
    members.iter().map(read).collect()
}
