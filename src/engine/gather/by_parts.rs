//! The groups of several columns, from numbers that each of those has alone, or that the competitors have.
//!
//! It holds only while no two names look alike. [`World::named_groups`] is the plain twin.

use super::groups::is_among;
use super::passes::{Groups, World};
use crate::Error;
use crate::engine::group::pairs::number_pairs;
use crate::formula::{Expr, Formula, Level};
use crate::value::NO_GROUP;

impl World<'_> {
    pub(super) fn groups_by_parts(&mut self, columns: &[Formula]) -> Result<Option<Groups>, Error> {
        let (rules, competitors) = (self.rules, self.tables.competitors);
        let naming = match rules.program.has_competitors && !competitors.have_lookalikes {
            true => [&rules.per_formulas[..], &rules.each_formulas].concat(),
            false => Vec::new(),
        };
        let is_a_cell =
            |column: &Formula| matches!(rules.program.unnamed(&column.expr), Expr::Column(_));
        let is_worth_it = !matches!(columns, [only] if !is_among(only, &naming));
        if self.ties.is_some()
            || self.options.kernel.is_careful()
            || !is_worth_it
            || !columns.iter().all(is_a_cell)
        {
            return Ok(None);
        }
        let names_them = !naming.is_empty() && naming.iter().all(|own| is_among(own, columns));
        let mut groups = names_them
            .then(|| Groups { of: competitors.owners().into(), count: competitors.len() });
        for column in columns.iter().filter(|&column| !names_them || !is_among(column, &naming)) {
            let Some(part) = self.part(column, is_among(column, &naming))? else { return Ok(None) };
            groups = Some(match groups {
                None => part,
                Some(own) => {
                    let (of, count) = number_pairs((&own.of, own.count), (&part.of, part.count));
                    Groups { of: of.into(), count }
                }
            });
        }
        Ok(Some(groups.unwrap_or_else(|| {
            let of = competitors.counts.iter().map(|&counts| if counts { 0 } else { NO_GROUP });
            Groups {
                of: Vec::from_iter(of).into(),
                count: competitors.counts.contains(&true).into(),
            }
        })))
    }

    /// The rows' groups by one column, unless two of its names look alike. If it `names` the competitors,
    /// their first rows stand for all. Events are numbered in their own order.
    fn part(&mut self, column: &Formula, names: bool) -> Result<Option<Groups>, Error> {
        let key = format!("{:?}", column.expr);
        if let Some(known) = self.parts.get(&key) {
            return Ok(known.clone());
        }
        let competitors = self.tables.competitors;
        if let Some(count) = competitors
            .distinct_events
            .filter(|_| !names && is_among(column, self.rules.event.as_slice()))
        {
            let event = |(&event, &counts): (&u32, &bool)| if counts { event } else { NO_GROUP };
            let of = Vec::from_iter(competitors.events.iter().zip(&competitors.counts).map(event));
            return Ok(Some(Groups { of: of.into(), count }));
        }
        let over = if names { Level::Competitor } else { Level::Row };
        let (mut of, table) = self.numbered(over, std::slice::from_ref(column))?;
        if names {
            let mut owners = competitors.owners();
            owners
                .iter_mut()
                .for_each(|it| *it = of.get(*it as usize).copied().unwrap_or(NO_GROUP));
            of = owners;
        }
        let groups = (!(self.checks.has_lookalikes)(self.rules, &table))
            .then(|| Groups { of: of.into(), count: table.len() });
        self.parts.insert(key, groups.clone());
        Ok(groups)
    }
}
