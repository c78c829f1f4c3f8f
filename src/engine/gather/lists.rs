//! What compares the values of a list one by one: `countback`, `backwards`, and `among_highest`.

use std::cmp::Ordering;

use super::order::{places, split};
use super::passes::{NOTHING, Through, World, readings};
use crate::Error;
use crate::engine::competitors::Buckets;
use crate::engine::details::Working;
use crate::formula::{Formula, Gathering, Held, Level};
use crate::value::{Scalar, Value};

impl World<'_> {
    pub(super) fn turn(&self, over: Level, member: u32) -> u32 {
        if over == Level::Row { self.tables.competitors.turn(member) } else { member }
    }

    /// The place of each competitor's list, or each row's, among all.
    pub(super) fn lists(
        &mut self,
        gathering: &Gathering,
        formulas: &[Formula],
        is_descending: bool,
        backwards: bool,
    ) -> Result<(Held, Option<Working>), Error> {
        let (over, groups, mut found) =
            (gathering.over, self.groups(gathering.over, None)?, Vec::new());
        let once = self.once(gathering, &Vec::from_iter(formulas))?;
        for formula in formulas {
            found.append(&mut self.list(
                Through { over, filters: &gathering.filters, only: &once.only },
                formula,
                readings,
            )?);
        }
        self.comparable(
            over,
            &Formula { text: gathering.text.clone(), ..formulas[0].clone() },
            &found,
        )?;
        let buckets = Buckets::new(found.iter().map(|it| groups.of[it.0 as usize]), groups.count);
        let order =
            |a: Option<&Scalar>, b: Option<&Scalar>| Scalar::better_first(a, b, is_descending);
        let list = |group: usize| {
            let mut items: Vec<_> =
                buckets.get(group).iter().map(|&at| &found[at as usize]).collect();
            match backwards {
                true => {
                    items.sort_by_key(|it| self.turn(over, it.0));
                    items.reverse();
                }
                false => items.sort_by(|a, b| order(a.1.as_ref().ok(), b.1.as_ref().ok())),
            }
            // A missing value loses just as the end of a list does.
            while items.pop_if(|it| it.1.is_err()).is_some() {}
            items.into_iter().map(|it| it.1.clone().ok()).collect()
        };
        let lists: Vec<Box<[Option<Scalar>]>> = (0..groups.count).map(list).collect();
        let mut classes = vec![0; groups.count];
        split(&mut classes, |a, b| {
            let at = |list: usize, at: usize| lists[list].get(at)?.as_ref();
            let mut orders =
                (0..lists[a].len().max(lists[b].len())).map(|it| order(at(a, it), at(b, it)));
            orders.find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
        });
        let values = places(&vec![0; groups.count], &classes);
        Ok((self.for_groups(over, groups, values), Some(Working::Lists(lists))))
    }

    pub(super) fn among(
        &mut self,
        gathering: &Gathering,
        is_highest: bool,
        count: &Formula,
        value: &Formula,
    ) -> Result<Held, Error> {
        let (over, groups) =
            (gathering.over, self.groups(gathering.over, gathering.per.as_deref())?);
        let counts = self.counts(gathering, count, &groups)?;
        let once = self.once(gathering, &[value])?;
        let mut found = self.list(
            Through { over, filters: &gathering.filters, only: &once.only },
            value,
            readings,
        )?;
        self.comparable(over, value, &found)?;
        found.retain(|it| it.1.is_ok());
        let group = |member: u32| groups.of[member as usize];
        found.sort_by(|(a, x), (b, y)| {
            let by_value = || Scalar::better_first(x.as_ref().ok(), y.as_ref().ok(), is_highest);
            group(*a)
                .cmp(&group(*b))
                .then_with(by_value)
                .then(self.turn(over, *a).cmp(&self.turn(over, *b)))
        });
        let answer = |&group: &u32| match counts.get(group as usize) {
            Some(Ok(_)) => Value::Scalar(Scalar::truth(false)),
            Some(Err(absence)) => Value::Missing(*absence),
            None => NOTHING,
        };
        let mut values: Vec<_> = groups.of.iter().map(answer).collect();
        for members in found.chunk_by(|a, b| group(a.0) == group(b.0)) {
            for (member, _) in
                members.iter().take(counts[group(members[0].0) as usize].unwrap_or(0))
            {
                values[*member as usize] = Value::Scalar(Scalar::truth(true));
            }
        }
        once.share(&mut values);
        Ok(self.for_members(over, values))
    }
}
