//! `once per`: members of a group that count as one.

use super::intake::Listed;
use super::passes::{Through, World};
use crate::Error;
use crate::base::message::{line, message, quote};
use crate::base::text::one_line;
use crate::formula::Gathering;
use crate::value::NO_GROUP;
use crate::value::{Style, Values};

/// Both are by member, and are empty without `once per`.
#[derive(Default)]
pub(super) struct Once {
    /// For [`Through::only`]: it passes over all but the leaders.
    pub(super) only: Vec<u32>,
    /// The member that stands for this one, if it takes part.
    leaders: Vec<u32>,
}

impl Once {
    /// Gives each member its leader's value.
    pub(super) fn shared(&self, values: Values) -> Values {
        let source =
            |(member, &leader): (u32, &u32)| if leader == NO_GROUP { member } else { leader };
        match self.leaders.is_empty() {
            true => values,
            false => values.picked(&Vec::from_iter((0..).zip(&self.leaders).map(source))),
        }
    }
}

impl World<'_> {
    /// Which members stand for those that count as one.
    pub(super) fn once(&mut self, gathering: &Gathering) -> Result<Once, Error> {
        let Some(columns) = gathering.once_per() else { return Ok(Once::default()) };
        let all = match &gathering.per {
            Some(per) => [per, columns].concat(),
            None => [&self.rules.per_formulas[..], &self.rules.each_formulas, columns].concat(),
        };
        let (over, units) = (gathering.over, self.groups(gathering.over, Some(&all))?);
        let (through, formulas) =
            (Through { over, filters: &gathering.filters, only: &[] }, gathering.values());
        let listing = self.list(through, &formulas, Listed::Printed)?;
        let mut order = Vec::from_iter(0..listing.members.len());
        order.sort_by_key(|&at| self.turn(over, listing.members[at]));
        let (mut leaders, mut firsts) = (vec![NO_GROUP; units.of.len()], vec![None; units.count]);
        for (formula, values) in formulas.iter().zip(&listing.values) {
            for &at in &order {
                let member = listing.members[at];
                let first = *firsts[units.of[member as usize] as usize].get_or_insert(at);
                leaders[member as usize] = listing.members[first];
                if first != at && !self.agree(&values.get(first), &values.get(at)) {
                    let listed = Vec::from_iter(columns.iter().map(|column| column.text.as_str()));
                    let clash = message![
                        format!("{} is ", one_line(&formula.text)),
                        quote(values.get(at).shown(Style::PLAIN)),
                        " here and ",
                        quote(values.get(first).shown(Style::PLAIN)),
                        " on ",
                        line(self.line(over, listing.members[first])),
                        format!(
                            ", but {} needs one value for each {}",
                            one_line(&gathering.text),
                            listed.join(", ")
                        )
                    ];
                    return Err(Error::data(self.line(over, member), clash));
                }
            }
        }
        let only = (0..)
            .zip(&leaders)
            .map(|(member, &leader)| if member == leader { 0 } else { NO_GROUP });
        Ok(Once { only: only.collect(), leaders })
    }
}
