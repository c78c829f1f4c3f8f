//! Rows that disagree on the order of the events, where `backwards` depends on it.

use foldhash::HashSet;

use crate::Error;
use crate::base::message::{message, quote};
use crate::base::text::{excerpt, one_line};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::cells::event_columns;
use crate::engine::checks::table::LAYOUT;
use crate::engine::gather::{Listed, Through, World};
use crate::formula::{Expr, Formula, Gathering, How, Level};
use crate::value::Style;
use crate::value::{NO_GROUP, shown_key};

fn backwards_slot(rules: &BoundRules) -> Option<usize> {
    let is_backwards = |gathering: &Gathering| {
        matches!(gathering.how, How::List { backwards: true, .. }) && gathering.over == Level::Row
    };
    rules.program.gatherings.iter().position(is_backwards).filter(|_| rules.program.has_competitors)
}

/// Whether two competitors are level on all keys before the one of this slot.
fn may_decide(world: &mut World<'_>, slot: usize) -> Result<bool, Error> {
    let rules = world.rules;
    let Some(key) =
        rules.by.iter().position(|key| matches!(key.formula.expr, Expr::Held(own) if own == slot))
    else {
        return Ok(true);
    };
    let groups = world.named_groups(Level::Competitor, &rules.per_formulas)?.0;
    let mut standings: Vec<String> = groups.of.iter().map(u32::to_string).collect();
    for key in &rules.by[..key] {
        let values =
            world.values(Through::all(Level::Competitor), &key.formula, Listed::Scalars)?;
        for (competitor, standing) in standings.iter_mut().enumerate() {
            *standing += &format!(" {:?}", values.get(competitor).shown(Style::PLAIN));
        }
    }
    Ok(HashSet::from_iter(&standings).len() < standings.len())
}

pub(super) fn look(world: &mut World<'_>) -> Result<(), Error> {
    let (rules, competitors) = (world.rules, world.tables.competitors);
    let Some(slot) = backwards_slot(rules).filter(|_| !competitors.events_have_an_order) else {
        return Ok(());
    };
    let column = |column: usize| Formula {
        expr: Expr::Column(column),
        places: None,
        ..rules.each_formulas[0].clone()
    };
    let columns = rules.event.clone().map_or_else(
        || event_columns(rules).into_iter().map(column).collect(),
        |event| vec![event],
    );
    let (events, names) = world.named_groups(Level::Row, &columns)?;
    let groups = world.groups(Level::Row, Some(&rules.per_formulas))?;
    let (mut latest, mut steps) = (vec![None; competitors.len()], HashSet::default());
    let added = rules.gathered.first_added.unwrap_or(usize::MAX);
    for row in (0..events.of.len().min(added)).filter(|&row| events.of[row] != NO_GROUP) {
        let Some(before) = latest[competitors.of_row[row] as usize].replace(row) else { continue };
        let step = [events.of[before], events.of[row]];
        let is_against_the_order = competitors.turn(before as u32) > competitors.turn(row as u32);
        steps.insert((groups.of[row], step));
        let reverse = (groups.of[row], [step[1], step[0]]);
        if is_against_the_order || step[0] != step[1] && steps.contains(&reverse) {
            let [earlier, later] = step.map(|event| shown_key(names.name(event)));
            let cause = format!(
                " comes after {} for this competitor, and before it for another, but {} needs one order: put the rows in the order of the events",
                excerpt(earlier),
                one_line(&rules.program.gatherings[slot].text)
            );
            let refusal =
                LAYOUT.refusal(world.line(Level::Row, row as u32), message![quote(later), cause]);
            return if may_decide(world, slot)? { Err(refusal) } else { Ok(()) };
        }
    }
    Ok(())
}
