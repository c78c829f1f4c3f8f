//! `across(NAME, CONDITION)` in `--select`: a column of the standings for each event.

use std::sync::Arc;

use super::intake::Listed;
use super::passes::{Through, World};
use crate::Error;
use crate::engine::binding::output::{Content, SpreadColumn};
use crate::engine::binding::rules::BoundRules;
use crate::formula::{Expr, Formula, Held, Level, Target};
use crate::table::MOST_COLUMNS;
use crate::value::NO_GROUP;

pub(in crate::engine) struct EventColumn {
    /// How many of the other columns come before it.
    at: usize,
    spread: usize,
    name: String,
    value: (Formula, Held),
    is_discarded: Option<(Formula, Held)>,
}

impl World<'_> {
    pub(in crate::engine) fn spread(&self, events: &[String]) -> Result<Vec<EventColumn>, Error> {
        let (spreads, mut columns) = (&self.rules.spreads, Vec::new());
        if spreads.len() * events.len() > MOST_COLUMNS {
            return Err(Error::data(None, "across() would make over 16,384 columns"));
        }
        for (number, spread) in spreads.iter().enumerate() {
            let discards = spread
                .is_discarded
                .as_ref()
                .map(|it| self.by_event(it, events.len()))
                .transpose()?;
            let mut discards = discards.into_iter().flatten();
            for (event, value) in events.iter().zip(self.by_event(&spread.value, events.len())?) {
                let name = if spreads.len() > 1 {
                    format!("{event} {}", spread.value.text.trim_matches('`'))
                } else {
                    event.clone()
                };
                columns.push(EventColumn {
                    at: spread.at,
                    spread: number,
                    name,
                    value,
                    is_discarded: discards.next(),
                });
            }
        }
        Ok(columns)
    }

    fn by_event(&self, formula: &Formula, events: usize) -> Result<Vec<(Formula, Held)>, Error> {
        let competitors = self.tables.competitors;
        let listing = self.list(Through::all(Level::Row), &[formula], Listed::Printed)?;
        let mut places = vec![vec![NO_GROUP; competitors.len()]; events];
        for (at, &row) in (0..).zip(&listing.members) {
            let (event, owner) =
                (competitors.events[row as usize], competitors.of_row[row as usize]);
            places[event as usize][owner as usize] = at;
        }
        let held = |places: Vec<u32>| {
            self.for_members(Level::Competitor, listing.values[0].picked(&places))
        };
        Ok(places.into_iter().map(|places| (formula.clone(), held(places))).collect())
    }
}

/// Each becomes a derived column with no name, which looks its values up.
pub(in crate::engine) fn add_columns(rules: &mut BoundRules, columns: Vec<EventColumn>) {
    rules.discards = vec![None; rules.output.len()];
    for (before, column) in columns.into_iter().enumerate() {
        let mut derive = |(mut formula, held): (Formula, Held)| {
            (formula.expr, formula.level) =
                (Expr::Held(rules.gathered.held.len()), Level::Competitor);
            rules.gathered.held.push(Some(Arc::new(held)));
            rules.program.derived.push(formula);
            Target::Derived(rules.program.derived.len() - 1)
        };
        let (value, is_discarded) = (derive(column.value), column.is_discarded.map(derive));
        rules
            .event_columns
            .push(SpreadColumn { column: column.at + before, spread: column.spread });
        rules.output.insert(column.at + before, (column.name, Content::Column(value)));
        rules.discards.insert(column.at + before, is_discarded);
    }
}
