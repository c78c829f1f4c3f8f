//! Working out all the values that come from other rows, one after another, with the checks on them.

mod across;
mod pass_checks;

pub(super) use across::add_lacking_rows;

use foldhash::HashMap;

use super::aggregate::collection::rides_along;
use super::binding::rules::BoundRules;
use super::checks::{self, unranked};
use super::gather::{Listed, Rows, Tables, Taken, Through, World, requirements, spread};
use super::group::competitors::Competitors;
use super::standings::collector::Findings;
use super::standings::details::Working;
use crate::formula::{Gathered, Gathering, How, Level, Program, Reduction};
use crate::table::Table;
use crate::{Error, Options};
use pass_checks::PASS_CHECKS;

/// Whether all that is wanted of the rows' values can be taken from each as its competitor is found.
pub(super) fn reads_rows_once(rules: &BoundRules) -> bool {
    let is_taken_at_once =
        |it: &Gathering| rides_along(it).is_some_and(Reduction::has_fixed_counts);
    let stays_away_from_rows = |it: &Gathering| {
        it.over == Level::Competitor
            && matches!(it.how, How::Reduce(_) | How::Among { .. } | How::Rank(..))
    };
    rules.program.has_competitors
        && rules.event.is_none()
        && requirements::of_rows(rules).next().is_none()
        && !checks::needs_table(rules)
        && rules
            .program
            .gatherings
            .iter()
            .all(|it| is_taken_at_once(it) || stays_away_from_rows(it))
}

/// Whether the rows are read once, and none need be kept but a competitor's first.
pub(super) fn needs_one_pass(rules: &BoundRules) -> bool {
    let Program { has_sides, numbers_rows, .. } = rules.program;
    !has_sides
        && !numbers_rows
        && rules.explain.is_none()
        && !rules.is_by_row
        && reads_rows_once(rules)
}

pub(super) fn new_world<'a>(
    tables: Tables<'a>,
    rules: &'a BoundRules,
    options: &'a Options,
) -> World<'a> {
    World::new(tables, rules, options, PASS_CHECKS)
}

/// Holds what a row reads of its opponent's own cells, as even the first filters may use that.
pub(super) fn hold_copies(
    table: &Table,
    rules: &mut BoundRules,
    options: &Options,
) -> Result<(), Error> {
    rules.gathered.held = vec![None; rules.program.gatherings.len()];
    let is_early =
        |slot: &usize| matches!(&rules.program.gatherings[*slot].how, How::Copy(it) if !it.gathers);
    let slots: Vec<usize> = (0..rules.program.gatherings.len()).filter(is_early).collect();
    if !slots.is_empty() {
        let competitors = Competitors { counts: vec![true; table.len()], ..Competitors::default() };
        let mut world = World::new(
            Tables { rows: Rows::Kept(table), first_rows: table, competitors: &competitors },
            rules,
            options,
            PASS_CHECKS,
        );
        world.fill_all(&slots, |_, _| Ok(()))?;
        rules.gathered = world.gathered;
    }
    Ok(())
}

/// Holds all the rest, and spreads values over the `events`. Returns the workings that explain a placing.
pub(super) fn gather(
    tables: Tables<'_>,
    rules: &mut BoundRules,
    events: &[String],
    options: &Options,
    findings: &mut Findings,
) -> Result<HashMap<usize, Working>, Error> {
    let mut workings = HashMap::default();
    if (rules.unranked.is_some() || !tables.competitors.unplaced.is_empty())
        && !unranked::affected_slots(rules).is_empty()
    {
        let mut world = new_world(tables, rules, options);
        fill_all(&mut world, unranked::needed_slots(rules), findings)?;
        let is_unranked = who_is_unranked(&world)?;
        rules.gathered = finish(world, findings, &mut workings);
        let owners = rules.program.has_competitors.then(|| tables.competitors.of_row.clone());
        findings.notes.extend(unranked::leave_out(rules, &is_unranked, owners));
    }
    let mut world = new_world(tables, rules, options);
    fill_all(&mut world, (0..rules.program.gatherings.len()).collect(), findings)?;
    world.require_of_rows()?;
    checks::on_gathered(&mut world)?;
    let columns = world.spread(events)?;
    rules.gathered = finish(world, findings, &mut workings);
    spread::add_columns(rules, columns);
    Ok(workings)
}

/// Fills those of the slots that are still empty.
fn fill_all(
    world: &mut World<'_>,
    mut slots: Vec<usize>,
    findings: &mut Findings,
) -> Result<(), Error> {
    slots.retain(|&slot| world.gathered.held[slot].is_none());
    let taken = findings.accumulators.extract_if(.., |(slot, _)| slots.contains(slot));
    world.taken.extend(taken.map(|(slot, accumulator)| (slot, Taken::Accumulated(accumulator))));
    world.fill_all(&slots, |world, gathering| {
        findings.notes.extend(world.doubts(gathering)?);
        Ok(())
    })
}

/// By row, or with `--each` by competitor.
fn who_is_unranked(world: &World<'_>) -> Result<Vec<bool>, Error> {
    let over = if world.rules.program.has_competitors { Level::Competitor } else { Level::Row };
    let mut is_unranked = vec![false; world.count(over)];
    if let Some(condition) = &world.rules.unranked {
        let through = Through { filters: &[(condition.clone(), true)], ..Through::all(over) };
        let picked = world.list(through, &[], Listed::Scalars)?.members;
        picked.into_iter().for_each(|member| is_unranked[member as usize] = true);
    }
    world.tables.competitors.unplaced.iter().for_each(|&row| is_unranked[row as usize] = true);
    Ok(is_unranked)
}

/// Hands on what the passes found, and gives the values.
fn finish(
    world: World<'_>,
    findings: &mut Findings,
    all_workings: &mut HashMap<usize, Working>,
) -> Gathered {
    let World { gathered, workings, skipped, notes, respellings, .. } = world;
    for note in notes.into_iter().chain(std::mem::take(&mut *respellings.get())) {
        if !findings.notes.contains(&note) {
            findings.notes.push(note);
        }
    }
    skipped
        .into_values()
        .flatten()
        .for_each(|(absence, count)| findings.counters.skipped.add(absence, count));
    all_workings.extend(workings);
    gathered
}
