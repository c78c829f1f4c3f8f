//! `--each`: finds which rows count, and the competitor of each.

use std::sync::Arc;

use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::text::excerpt;
use crate::base::vector::widest;
use crate::engine::aggregate::accumulator::{Accumulator, Update};
use crate::engine::aggregate::collection::{Collection, rides_along};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::placeholder::may_be_a_bye;
use crate::engine::checks::spelling::{
    Meetings, Names, all_event_marks, event_marks, meeting_columns,
};
use crate::engine::checks::table::SPELLING;
use crate::engine::gather::{Members, Through};
use crate::engine::group::competitors::{Competitors, FirstRows, KnownNames, require_few_enough};
use crate::engine::group::numberer::{Numberer, Pending};
use crate::engine::group::numbering::{Merger, by_row};
use crate::engine::group::row_keys::{keys_of, names_of};
use crate::engine::group::small_keys::typed_keys;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::formula::Level;
use crate::table::{Origin, Origins, Table, Waiting};
use crate::value::{KeyTable, Keys, NO_GROUP, PART_END, each_repeated, firsts, items_of};
use crate::{Error, Options};

/// What is to become of the rows once their competitors are found.
#[derive(Clone, Copy)]
pub(crate) enum RowsAfter<'r> {
    /// Later passes go through them again.
    Kept(&'r Table),
    /// Only each competitor's first is wanted. None is given if two names look alike, as only all rows
    /// show whether those meet.
    FirstsOf(&'r Table),
    /// The same, where they are gone, so that the first ones must be copied.
    Gone,
}

pub(crate) struct Membership<'r> {
    rules: &'r BoundRules,
    /// Those of the functions of a competitor's rows that need nothing else. To take their values now
    /// saves each a pass.
    collections: Vec<Collection<'r>>,
    rows: RowsAfter<'r>,
    options: Options,
    joined: &'r KnownNames,
    /// The columns that tell in which event a row is, if names that meet there are to be kept apart.
    event_columns: Vec<usize>,
    /// So many rows in a row have one name, as `--unpivot` made them of one.
    rows_a_name: usize,
    numberer: Numberer,
    found: SoFar<Found>,
}

#[derive(Default)]
struct Found {
    have_lookalikes: bool,
    counts: Vec<bool>,
    of_row: Vec<u32>,
    first_rows: Vec<u32>,
    /// The lines of those.
    lines: Vec<u64>,
    /// Sides that were left out while the other counts. Their competitors may be still to come.
    left_out: Vec<(Keys, Vec<u32>)>,
    /// By collection, unless it has met a fault.
    accumulators: Vec<Option<Accumulator>>,
    unplaced: Vec<u32>,
    /// By row, if there are such columns and no table.
    events: Vec<u32>,
    /// The first rows, if they are copied. Nothing is then kept by row but for the events.
    copies: Vec<(Waiting, Origin)>,
    origins: Origins,
}

impl<'r> Membership<'r> {
    pub(crate) fn new(
        rules: &'r BoundRules,
        (after, options): (RowsAfter<'r>, Options),
        joined: &'r KnownNames,
    ) -> Self {
        let rows = if let RowsAfter::Kept(table) = after { table.len() } else { 0 };
        let slots = rules.program.gatherings.iter().enumerate();
        let collections = Collection::shared(
            slots.filter(|it| rules.event.is_none() && rides_along(it.1).is_some()),
        );
        let found = Found {
            counts: Vec::with_capacity(rows),
            of_row: Vec::with_capacity(if rules.program.has_competitors { rows } else { 0 }),
            accumulators: collections.iter().map(|it| Some(Accumulator::new(it, 0))).collect(),
            ..Found::default()
        };
        let may_meet =
            rules.program.has_competitors && !rules.program.has_sides && rules.checks(&SPELLING);
        let event_columns = if may_meet {
            meeting_columns(rules, &rules.inputs_of(&rules.each_formulas))
        } else {
            Vec::new()
        };
        let naming = rules.inputs_of(rules.per_formulas.iter().chain(&rules.each_formulas));
        let unpivot = rules.reader.schema.unpivot.as_ref().filter(|_| {
            naming.iter().all(|&column| rules.repeated_columns[column])
                && !rules.program.has_sides
                && !options.kernel.is_careful()
        });
        Self {
            rows_a_name: unpivot.map_or(1, |unpivot| unpivot.labels.len()),
            rules,
            collections,
            rows: after,
            options,
            joined,
            event_columns,
            numberer: Numberer::default(),
            found: SoFar(found.into()),
        }
    }

    /// Makes one competitor of those whose names differ only in their spelling.
    fn join_spellings(
        &self,
        table: &KeyTable,
        found: &mut Found,
    ) -> Result<Option<(Merger, Note)>, Error> {
        let (rules, name) = (self.rules, |number| table.name(number));
        let names = Names::of(table);
        found.have_lookalikes = names.has_lookalikes(rules);
        if matches!(self.rows, RowsAfter::FirstsOf(_)) {
            return Ok(None);
        }
        let line_of = |number: u32| found.lines[number as usize];
        let meetings = || {
            Ok(Meetings {
                owners: found.of_row.clone(),
                are_sides: rules.program.has_sides,
                events: match self.rows {
                    RowsAfter::Kept(table) => {
                        all_event_marks(table, &self.event_columns, rules, &self.options)?
                    }
                    _ => found.events.clone(),
                },
                competitors: Vec::new(),
            })
        };
        let columns = Vec::from_iter(rules.per_formulas.iter().chain(&rules.each_formulas));
        let Some(merger) = names.merge(rules, (&columns, false), meetings, line_of)? else {
            return Ok(None);
        };
        let is_listed =
            |number: u32| self.joined.listed_apart.iter().any(|key| name(number).ends_with(key));
        if let Some(&pair) =
            merger.pairs.iter().find(|pair| pair.iter().all(|&number| is_listed(number)))
        {
            return Err(names.refusal(pair, &line_of));
        }
        let note = names.note(&merger);
        merger.renumber(&mut found.of_row);
        for accumulator in found.accumulators.iter_mut().flatten() {
            accumulator.merge(&merger.numbers, merger.firsts.len());
        }
        let first_rows =
            merger.firsts.iter().filter_map(|&first| found.first_rows.get(first as usize));
        found.first_rows = first_rows.copied().collect();
        Ok(Some((merger, note)))
    }

    /// The names of some rows, as far as their numbers are not known yet.
    fn names(&self, scanner: &mut BatchScanner<'_>, rows: &[u32]) -> Result<Pending, Error> {
        let (BoundRules { per_formulas, each_formulas, program, .. }, batch) =
            (self.rules, scanner.batch);
        let small_keys = match &self.joined.small_keys[..] {
            _ if rows.is_empty() || scanner.kernel.is_careful() => None,
            [] => typed_keys(batch, per_formulas.iter().chain(each_formulas))
                .map(|all| items_of(rows, &all)),
            by_row => {
                Some(items_of(rows, &batch.ids().of(by_row)).into_iter().map(i64::from).collect())
            }
        };
        let meet_themselves =
            |numbers: &[u32]| program.has_sides && has_equal_partners(numbers, rows);
        let known = small_keys.as_deref().and_then(|keys| self.numberer.by_small_keys(keys));
        if let Some(numbers) = known.filter(|numbers| !meet_themselves(numbers)) {
            return Ok(Pending::known(numbers));
        }
        let keys = self.keys(scanner, rows)?;
        let is_alone = |&at: &usize| keys.are_equal(at, at - 1) && rows[at] ^ 1 == rows[at - 1];
        if let Some(at) =
            (1..if meet_themselves(keys.hashes()) { rows.len() } else { 0 }).find(is_alone)
        {
            let fault = format!("{} is on both sides of the match", excerpt(keys.shown(at)));
            return Err(Error::data(batch.origin(rows[at] as usize).line, fault));
        }
        Ok(self.numberer.look_ahead(Pending::new(keys, small_keys)))
    }

    /// Fails if one of the rows has no competitor.
    fn keys<'a>(&self, scanner: &mut BatchScanner<'a>, rows: &[u32]) -> Result<Keys, Error> {
        let BoundRules { per_formulas, each_formulas, each, .. } = scanner.rules;
        let formulas = per_formulas.iter().chain(each_formulas);
        let parts = formulas.map(|formula| names_of(&mut scanner.values, formula, rows));
        let parts: Vec<_> = parts.collect::<Result<_, _>>()?;
        for (names, (name, _)) in parts[per_formulas.len()..].iter().zip(each) {
            if let Some(at) = names.first_empty() {
                let advice = " is empty, so the row belongs to no competitor: fill it in, or leave the row out with ";
                let fault = message!["column ", excerpt(name.trim()), advice, option("where")];
                let line = scanner.batch.origin(rows[at] as usize).line;
                return Err(Error::data(line, fault.in_column(name.trim())));
            }
        }
        Ok(Keys::of_parts(parts, rows.len()))
    }

    /// The sides that are left out while the other counts, and their keys. They raise no error.
    fn left_out(&self, scanner: &mut BatchScanner<'_>, counts: &[bool]) -> (Keys, Vec<u32>) {
        let (rules, batch) = (scanner.rules, scanner.batch);
        let pairs = counts.as_chunks::<2>().0.iter().zip((0..).step_by(2));
        let rows =
            pairs.filter(|([a, b], _)| a != b).map(|([first, _], row)| row + u32::from(*first));
        let mut rows =
            Vec::from_iter(rows.filter(|&row| !rules.gathered.is_bye(batch.id(row as usize))));
        let mut keys = |rows: &[u32]| match rows {
            [] => Ok(Keys::default()),
            _ => keys_of(
                &mut scanner.values,
                rules.per_formulas.iter().chain(&rules.each_formulas),
                rows,
            ),
        };
        let found = keys(&rows).or_else(|_| {
            rows.retain(|&row| keys(&[row]).is_ok());
            keys(&rows)
        });
        (found.unwrap_or_default(), rows)
    }

    /// What each collection takes from these rows. A fault in one is left for its own turn, if it has one.
    fn updates<'a>(
        &'a self,
        scanner: &mut BatchScanner<'a>,
        rows: &[u32],
    ) -> Result<Vec<Option<Update>>, Error> {
        let read = |collection: &'a Collection<'a>| {
            let through =
                Through { filters: &collection.gathering.filters, ..Through::all(Level::Row) };
            let rows = through.narrowed(&mut scanner.values, Members { rows, numbers: &[] });
            match rows.and_then(|rows| Update::read(&mut scanner.values, collection, &rows)) {
                Err(_)
                    if matches!(self.rows, RowsAfter::Kept(_))
                        && !collection.is_a_bare_summary() =>
                {
                    Ok(None)
                }
                update => update.map(Some),
            }
        };
        self.collections.iter().map(read).collect()
    }
}

/// Whether any two of the `rows` have the same number, and are the sides of one match.
fn has_equal_partners(numbers: &[u32], rows: &[u32]) -> bool {
    let all = || numbers.iter().zip(rows);
    let later = numbers.get(1..).unwrap_or_default().iter().zip(rows.get(1..).unwrap_or_default());
    let is_alike =
        |((a, first), (b, second)): ((&u32, &u32), (&u32, &u32))| (a == b) & (first ^ second == 1);
    widest(
        #[inline(always)]
        || all().zip(later).fold(false, |any, pair| any | is_alike(pair)),
    )
}

/// The first row that counts among each so many.
fn firsts_that_count(counts: &[bool], times: usize) -> Vec<u32> {
    let first = |(start, counts): (usize, &[bool])| {
        Some((start + counts.iter().position(|&it| it)?) as u32)
    };
    (0..).step_by(times).zip(counts.chunks(times)).filter_map(first).collect()
}

/// By row that counts: the number of that one of the `firsts` which stands for it.
fn shared_out(numbers: Vec<u32>, firsts: &[u32], counts: &[bool], times: usize) -> Vec<u32> {
    let lines = Vec::from_iter(firsts.iter().map(|&row| row / times as u32));
    let mut owners = each_repeated(&by_row(numbers, &lines, counts.len().div_ceil(times)), times);
    owners.truncate(counts.len());
    owners
        .iter_mut()
        .zip(counts)
        .for_each(|(owner, &counts)| *owner = if counts { *owner } else { NO_GROUP });
    owners
}

impl RowStage for Membership<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let (batch, program) = (scanner.batch, &self.rules.program);
        let counts: Vec<bool> =
            scanner.classifier.statuses.iter().map(|it| *it != RowStatus::LeftOut).collect();
        let counted =
            if program.has_competitors { scanner.classifier.staying() } else { Vec::new() };
        let times = self.rows_a_name;
        let named = if times == 1 || counted.is_empty() {
            counted.clone()
        } else {
            firsts_that_count(&counts, times)
        };
        let names =
            if program.has_competitors { self.names(scanner, &named)? } else { Pending::default() };
        let (left_out_keys, left_out) = match program.has_sides && program.has_competitors {
            true => self.left_out(scanner, &counts),
            false => Default::default(),
        };
        let updates = self.updates(scanner, &counted)?;
        let (lines, unplaced) = (batch.row_lines(), std::mem::take(&mut scanner.unplaced));
        let copy = match self.rows {
            RowsAfter::Kept(_) => None,
            _ if names.is_known() => Some(Waiting::without_cells(batch)),
            _ => Some(Waiting::of(batch)),
        };
        let is_gone = matches!(self.rows, RowsAfter::Gone);
        let events = if is_gone { event_marks(batch, &self.event_columns) } else { Vec::new() };
        in_turn(move |_, origin| {
            let found = &mut *self.found.get();
            let (start, known) = (origin.row as u32 - 1, found.lines.len());
            require_few_enough(origin.row as usize - 1 + counts.len())?;
            let (numbers, count) = self.numberer.commit(names);
            // A wide sheet whose first rows all differ is likely to have a competitor in each.
            if let RowsAfter::Kept(table) | RowsAfter::FirstsOf(table) = self.rows
                && times > 1
                && known == 0
                && count == numbers.len().max(1)
            {
                self.numberer.reserve(table.len() / times);
            }
            let mut new = if count > known { firsts(&numbers, known as u32) } else { Vec::new() };
            new.iter_mut().for_each(|at| *at = named[*at as usize]);
            let owners = match times {
                _ if !program.has_competitors => Vec::new(),
                1 => by_row(numbers, &named, counts.len()),
                _ => shared_out(numbers, &named, &counts, times),
            };
            for (accumulator, update) in found.accumulators.iter_mut().zip(updates) {
                match accumulator.as_mut().zip(update) {
                    Some((all, update)) => all.update(update, (&owners, start), count),
                    None => *accumulator = None,
                }
            }
            found.unplaced.extend(unplaced.iter().map(|&(row, _)| start + row as u32));
            found.lines.extend(new.iter().map(|&row| origin.line + lines.of(row)));
            found.events.extend_from_slice(&events);
            if copy.is_none() || !events.is_empty() {
                found.of_row.extend_from_slice(&owners);
            }
            if !is_gone {
                found.first_rows.extend(new.iter().map(|row| start + row));
            }
            if let Some(copy) = copy {
                found
                    .copies
                    .extend((is_gone && !new.is_empty()).then(|| (copy.only(&new), origin)));
                found.origins.push(copy, origin);
                return Ok(());
            }
            found.counts.extend_from_slice(&counts);
            if !left_out.is_empty() {
                found
                    .left_out
                    .push((left_out_keys, left_out.iter().map(|row| start + row).collect()));
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let (found, names) = (&mut *self.found.get(), self.numberer.take_names());
        for (keys, rows) in &found.left_out {
            rows.iter()
                .zip(names.find(keys))
                .for_each(|(&row, number)| found.of_row[row as usize] = number);
        }
        let may_have_byes = self.rules.program.has_sides
            && (0..names.len() as u32).any(|number| {
                names
                    .name(number)
                    .rsplit(|&byte| byte == PART_END)
                    .next()
                    .is_some_and(|name| may_be_a_bye(self.rules, name))
            });
        let (merger, note) = self.join_spellings(&names, found)?.unzip();
        collector.findings.notes.extend(note);
        for (collection, accumulator) in self.collections.iter().zip(found.accumulators.drain(..)) {
            let shared = accumulator.map(Arc::new);
            let slots = collection.slots.iter().filter_map(|&slot| Some((slot, shared.clone()?)));
            collector.findings.accumulators.extend(slots);
        }
        // The names make room for the table.
        drop(names);
        let first_rows = match self.rows {
            RowsAfter::Kept(_) => None,
            RowsAfter::FirstsOf(table) => {
                (!found.have_lookalikes).then(|| table.picked(&found.first_rows, &found.lines))
            }
            RowsAfter::Gone => {
                let all = Table::of_sheet(
                    self.rules.reader.schema.clone(),
                    std::mem::take(&mut found.copies),
                );
                Some(merger.map(|merger| all.renumbered(&merger.firsts)).unwrap_or(all))
            }
        };
        collector.first_rows = first_rows
            .map(|table| FirstRows { table, origins: std::mem::take(&mut found.origins) });
        collector.competitors = Competitors {
            counts: std::mem::take(&mut found.counts),
            of_row: std::mem::take(&mut found.of_row).into(),
            first_rows: std::mem::take(&mut found.first_rows),
            unplaced: std::mem::take(&mut found.unplaced),
            have_lookalikes: found.have_lookalikes,
            may_have_byes,
            ..Competitors::default()
        };
        Ok(())
    }
}
