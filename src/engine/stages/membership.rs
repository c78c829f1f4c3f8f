//! `--each`: finds which rows count, and the competitor of each.

use crate::Error;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::text::excerpt;
use crate::engine::checks::placeholder::may_be_a_bye;
use crate::engine::checks::spelling::{Meetings, Names, event_marks, meeting_columns};
use crate::engine::checks::table::SPELLING;
use crate::engine::classifier::RowStatus;
use crate::engine::collector::Collector;
use crate::engine::competitors::{Competitors, FirstRows, require_few_enough};
use crate::engine::groups::PART_END;
use crate::engine::key_table::{KeyTable, Keys, ShortCells, push_name, shown};
use crate::engine::rules::BoundRules;
use crate::engine::running::{self, BatchValues};
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage, SoFar, in_turn};
use crate::formula::{Gathering, NO_GROUP, Reduction, Target};
use crate::table::Origin;
use crate::table::{Origins, Part, Schema, Table};
use crate::value::Summary;

/// Leaves out the sides that nobody plays, before any filter sees them.
pub(crate) struct Byes;

impl RowStage for Byes {
    fn settle<'a>(&'a self, scanner: &mut BatchScanner<'a>) {
        for row in (0..scanner.batch.len())
            .filter(|&row| scanner.rules.gathered.is_bye(scanner.batch.id(row)))
        {
            (scanner.classifier.statuses[row], scanner.classifier.all_plain) =
                (RowStatus::LeftOut, false);
        }
    }
}

pub(crate) struct Membership<'r> {
    rules: &'r BoundRules,
    /// The functions of a competitor's rows that need nothing else, by slot. To take their values now
    /// saves each a pass.
    functions: Vec<(usize, &'r Reduction, &'static Summary)>,
    /// Whether the rows will be gone, so that each competitor's first must be copied.
    copies_rows: bool,
    /// The keys that a joined file has in two spellings.
    listed_apart: &'r [Vec<u8>],
    /// The columns that tell in which event a row is, if names that meet there are to be kept apart.
    event_columns: Vec<usize>,
    found: SoFar<Found>,
}

struct Found {
    names: KeyTable,
    counts: Vec<bool>,
    of_row: Vec<u32>,
    first_rows: Vec<u32>,
    /// The lines of those.
    lines: Vec<u64>,
    /// Sides that were left out while the other counts. Their competitors may be still to come.
    left_out: Vec<(Keys, Vec<usize>)>,
    values: Vec<running::Found>,
    unplaced: Vec<u32>,
    /// By row, if there are such columns.
    events: Vec<u32>,
    /// With these, nothing is kept by row but for the events.
    copied: Option<FirstRows>,
}

impl<'r> Membership<'r> {
    /// For a table of so many `rows`, or else for rows of this schema that are read only once.
    pub(crate) fn new(
        rules: &'r BoundRules,
        rows: Option<usize>,
        schema: &Schema,
        listed_apart: &'r [Vec<u8>],
    ) -> Self {
        let copied = rows.is_none().then(|| FirstRows {
            table: Table::empty(schema.clone()),
            origins: Origins::default(),
        });
        let (rows, copies_rows) = (rows.unwrap_or(0), copied.is_some());
        let simple = |(slot, gathering): (usize, &'r Gathering)| {
            let (reduction, summary) = running::simple_function(gathering)
                .filter(|_| gathering.per.is_none() && rules.event.is_none())?;
            Some((slot, reduction, summary))
        };
        let functions: Vec<_> =
            rules.program.gatherings.iter().enumerate().filter_map(simple).collect();
        let (counts, of_row) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        let found = Found {
            names: KeyTable::with_room(0),
            counts,
            of_row,
            first_rows: Vec::new(),
            lines: Vec::new(),
            left_out: Vec::new(),
            values: functions.iter().map(|it| running::Found::new(it.2, 0)).collect(),
            unplaced: Vec::new(),
            events: Vec::new(),
            copied,
        };
        let may_meet =
            rules.program.has_competitors && !rules.program.has_sides && rules.checks(&SPELLING);
        let event_columns = if may_meet {
            meeting_columns(rules, &rules.inputs_of(&rules.each_formulas))
        } else {
            Vec::new()
        };
        Self {
            rules,
            functions,
            copies_rows,
            listed_apart,
            event_columns,
            found: SoFar(found.into()),
        }
    }

    /// Makes one competitor of those whose names differ only in their spelling.
    fn join_spellings(&self, found: &mut Found) -> Result<Option<Note>, Error> {
        let (rules, name) = (self.rules, |number| found.names.name(number));
        let names = Names { count: found.names.len(), name: &name };
        let line_of = |number: u32| match &found.copied {
            Some(copied) => copied.table.line(number as usize),
            None => found.lines[number as usize],
        };
        let meetings = || {
            Ok(Meetings {
                owners: found.of_row.clone(),
                are_sides: rules.program.has_sides,
                events: found.events.clone(),
                competitors: Vec::new(),
            })
        };
        let columns = Vec::from_iter(rules.per_formulas.iter().chain(&rules.each_formulas));
        let Some(merger) = names.merge(rules, (&columns, false), meetings, line_of)? else {
            return Ok(None);
        };
        let is_listed =
            |number: u32| self.listed_apart.iter().any(|key| name(number).ends_with(key));
        if let Some(&pair) =
            merger.pairs.iter().find(|pair| pair.iter().all(|&number| is_listed(number)))
        {
            return Err(names.refusal(pair, &line_of));
        }
        let note = names.note(&merger);
        merger.renumber(&mut found.of_row);
        found
            .values
            .iter_mut()
            .for_each(|values| values.regroup(&merger.numbers, merger.firsts.len()));
        match &mut found.copied {
            Some(copied) => copied.table = copied.table.renumbered(&merger.firsts),
            None => {
                found.first_rows =
                    merger.firsts.iter().map(|&first| found.first_rows[first as usize]).collect()
            }
        }
        Ok(Some(note))
    }

    /// A row that does not count raises no error.
    fn keys(
        &self,
        scanner: &mut BatchScanner<'_>,
        rows: &[usize],
        counts: bool,
    ) -> Result<Keys, Error> {
        let BoundRules { per, each, .. } = self.rules;
        let mut short = match (&per[..], &each[..]) {
            ([], [(_, Target::Input(column))]) if !rows.is_empty() => {
                ShortCells::of(scanner.batch, *column, scanner.kernel)
            }
            _ => ShortCells::NONE,
        };
        if let Some(keys) = Keys::all_short(&mut short, rows.len()) {
            return Ok(keys);
        }
        let mut keys = Keys::with_room(rows.len());
        for &row in rows {
            if keys.push_short(&short, row) {
                continue;
            }
            for (at, (name, column)) in per.iter().chain(each).enumerate() {
                let value = match scanner.values.value(*column, row) {
                    Err(_) if !counts => break,
                    value => value?,
                };
                let is_empty =
                    keys.push_part(|key| push_name(key, value, self.rules.places(*column)));
                if is_empty && counts && at >= per.len() {
                    let advice = " is empty, so the row belongs to no competitor: fill it in, or leave the row out with ";
                    let fault = message!["column ", excerpt(name.trim()), advice, option("where")];
                    return Err(Error::data(
                        scanner.batch.origin(row).line,
                        fault.in_column(name.trim()),
                    ));
                }
            }
            keys.end_key();
        }
        Ok(keys)
    }
}

impl RowStage for Membership<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let (batch, program) = (scanner.batch, &self.rules.program);
        let counts: Vec<bool> =
            scanner.classifier.statuses.iter().map(|it| *it != RowStatus::LeftOut).collect();
        let rows = |wanted: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..batch.len()).filter(|&row| program.has_competitors && wanted(row)).collect()
        };
        let counted = if scanner.classifier.all_plain && program.has_competitors {
            (0..batch.len()).collect()
        } else {
            rows(&|row| counts[row])
        };
        let left_out = match program.has_sides && counted.len() < counts.len() {
            true => rows(&|row| {
                !counts[row] && counts[row ^ 1] && !self.rules.gathered.is_bye(batch.id(row))
            }),
            false => Vec::new(),
        };
        let (keys, left_out_keys) =
            (self.keys(scanner, &counted, true)?, self.keys(scanner, &left_out, false)?);
        let is_alone =
            |at: &usize| counted[*at] ^ 1 == counted[at - 1] && keys.are_equal(*at, at - 1);
        if let Some(at) = (1..if program.has_sides { counted.len() } else { 0 }).find(is_alone) {
            let fault = format!("{} is on both sides of the match", excerpt(shown(keys.get(at))));
            return Err(Error::data(batch.origin(counted[at]).line, fault));
        }
        let members = counted.iter().map(|&row| (row, row as u32));
        let read = |&(_, reduction, summary): &(usize, &'s Reduction, &Summary)| {
            BatchValues::read(
                &mut scanner.values,
                &reduction.value,
                (reduction, summary),
                members.clone(),
            )
        };
        let values: Vec<BatchValues> = self.functions.iter().map(read).collect::<Result<_, _>>()?;
        let (events, unplaced) =
            (event_marks(batch, &self.event_columns), std::mem::take(&mut scanner.unplaced));
        let (offsets, is_paired) = (batch.offsets.to_vec(), batch.is_paired);
        let part = self.copies_rows.then(|| Part::of(batch));
        in_turn(move |_, origin| {
            let Found {
                names,
                counts: all,
                of_row,
                first_rows,
                lines,
                left_out: pending,
                values: all_values,
                unplaced: all_unplaced,
                events: all_events,
                copied,
            } = &mut *self.found.get();
            let (start, known) = (origin.row as usize - 1, names.len() as u32);
            require_few_enough(start + counts.len())?;
            let mut owners = names.number(&keys);
            let mut numbered = counted.iter().zip(&owners);
            let first_of = |new: u32| numbered.find(|it| *it.1 == new).map(|it| *it.0);
            let firsts: Vec<usize> = (known..names.len() as u32).filter_map(first_of).collect();
            if counted.len() < counts.len() && self.rules.program.has_competitors {
                let numbers = std::mem::replace(&mut owners, vec![NO_GROUP; counts.len()]);
                counted.iter().zip(numbers).for_each(|(&row, number)| owners[row] = number);
            }
            for (all, own) in all_values.iter_mut().zip(values) {
                all.add(own, (&owners, start as u32), names.len());
            }
            all_unplaced.extend(unplaced.iter().map(|(row, _)| (start + row) as u32));
            all_events.extend_from_slice(&events);
            if copied.is_none() || !events.is_empty() {
                of_row.extend_from_slice(&owners);
            }
            if let Some((copied, part)) = copied.as_mut().zip(part) {
                copied.table.push_rows(&part, origin, &firsts);
                copied.origins.push(part, origin);
                return Ok(());
            }
            all.extend_from_slice(&counts);
            lines.extend(
                firsts
                    .iter()
                    .map(|&row| origin.line + Origin::of_row(row, &offsets, is_paired).line),
            );
            first_rows.extend(firsts.iter().map(|row| (start + row) as u32));
            if !left_out.is_empty() {
                pending
                    .push((left_out_keys, left_out.into_iter().map(|row| start + row).collect()));
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let found = &mut *self.found.get();
        for (keys, rows) in &found.left_out {
            rows.iter()
                .zip(found.names.find(keys))
                .for_each(|(&row, number)| found.of_row[row] = number);
        }
        let may_have_byes = self.rules.program.has_sides
            && (0..found.names.len() as u32).any(|number| {
                found
                    .names
                    .name(number)
                    .rsplit(|&byte| byte == PART_END)
                    .next()
                    .is_some_and(|name| may_be_a_bye(self.rules, name))
            });
        collector.findings.notes.extend(self.join_spellings(found)?);
        collector.findings.found =
            self.functions.iter().map(|it| it.0).zip(found.values.drain(..)).collect();
        collector.first_rows = found.copied.take();
        collector.competitors = Competitors {
            counts: std::mem::take(&mut found.counts),
            of_row: std::mem::take(&mut found.of_row).into(),
            first_rows: std::mem::take(&mut found.first_rows),
            unplaced: std::mem::take(&mut found.unplaced),
            may_have_byes,
            ..Competitors::default()
        };
        Ok(())
    }
}
