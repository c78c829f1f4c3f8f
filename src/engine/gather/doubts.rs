//! Formulas over many rows that are sound, and yet probably not what was meant.

use super::passes::{Through, World, printed};
use crate::Error;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::text::one_line;
use crate::formula::{Formula, Gathering, How, Level, NO_GROUP, Reducer, Reduction};
use crate::value::Combine;

impl World<'_> {
    pub(super) fn doubts(&mut self, gathering: &Gathering) -> Result<Vec<Note>, Error> {
        let (Some(per), How::Reduce(_) | How::Rank(_) | How::Among { .. }) =
            (&gathering.per, &gathering.how)
        else {
            return Ok(Vec::new());
        };
        let (text, mut notes) = (one_line(&gathering.text), Vec::new());
        if self.spans_groups(gathering.over, per)? {
            let names: Vec<_> = self.rules.per.iter().map(|it| it.0.trim()).collect();
            notes.push(Note::new(message![
                format!("{text} takes its values from several groups of "),
                option("per"),
                format!(": to keep them apart, add {} to its per", names.join(", "))
            ]));
        }
        let value = match &gathering.how {
            How::Rank(keys) if keys.len() == 1 => Some(&keys[0].formula),
            How::Reduce(Reduction { function: Reducer::Summary(it), value, .. })
                if !matches!(it.combine, Combine::Lowest | Combine::Highest) =>
            {
                Some(value)
            }
            _ => None,
        };
        if let Some(value) = value.filter(|it| {
            self.rules.program.has_competitors
                && gathering.over == Level::Row
                && it.level == Level::Row
        }) && self.counts_competitors_twice(gathering, value)?
        {
            let name = one_line(&value.text);
            notes.push(Note::warning(format!("{text} counts a competitor once for each of its rows, which all have the same {name}: to count it once, write max({name}) in place of {name}")));
        }
        Ok(notes)
    }

    /// Whether a group of these columns has members of two groups of `--per`.
    fn spans_groups(&mut self, over: Level, per: &[Formula]) -> Result<bool, Error> {
        let ranked_within = &self.rules.per_formulas;
        let is_among = |it: &Formula| {
            per.iter().any(|own| format!("{:?}", own.expr) == format!("{:?}", it.expr))
        };
        if ranked_within.iter().all(is_among) || ranked_within.iter().any(|it| it.gathers) {
            return Ok(false);
        }
        let (own, outer) =
            (self.groups(over, Some(per))?, self.named_groups(over, ranked_within)?.0);
        let mut firsts = vec![None; own.count];
        let mut members = own.of.iter().zip(outer.of.iter()).filter(|it| *it.0 != NO_GROUP);
        Ok(members.any(|(&own, &outer)| *firsts[own as usize].get_or_insert(outer) != outer))
    }

    /// Whether the value is the same in all rows of each competitor, and one has two rows in a group.
    fn counts_competitors_twice(
        &mut self,
        gathering: &Gathering,
        value: &Formula,
    ) -> Result<bool, Error> {
        let (competitors, groups) =
            (self.tables.competitors, self.groups(Level::Row, gathering.per.as_deref())?);
        let (mut firsts, mut is_twice, mut is_steady) =
            (vec![None; competitors.len()], false, true);
        let outcome = self.pass(
            Through { over: Level::Row, filters: &gathering.filters, only: &[] },
            &[value],
            |values, formulas, members| {
                Ok((members.to_vec(), printed(values, formulas[0], members)?))
            },
            |(members, found)| {
                for (member, value) in
                    members.into_iter().zip(found).filter(|it| !self.is_lacking(&it.1))
                {
                    let group = groups.of[member.number as usize];
                    match &mut firsts[competitors.of_row[member.number as usize] as usize] {
                        Some((first, own)) => {
                            (is_twice, is_steady) =
                                (is_twice || *own == group, is_steady && self.agree(first, &value))
                        }
                        none => *none = Some((value, group)),
                    }
                }
                // The pass has no other way to end early.
                if is_steady { Ok(()) } else { Err(Error::data(None, "")) }
            },
        );
        if is_steady { outcome.map(|()| is_twice) } else { Ok(false) }
    }
}
