//! Filling a slot with its values, which for a head-to-head means filling others afresh.

use std::sync::Arc;

use super::order::{drop_keyless, places, split};
use super::passes::{Through, World};
use crate::Error;
use crate::base::text::one_line;
use crate::engine::details::{Round, Working};
use crate::formula::{Expr, Gathering, Held, How, Key, Level, NO_GROUP};

impl World<'_> {
    pub(in crate::engine) fn fill(&mut self, slot: usize) -> Result<(), Error> {
        let gathering = &self.rules.program.gatherings[slot];
        let (held, working) = match &gathering.how {
            How::Reduce(reduction) => self.reduce(slot, gathering, reduction)?,
            How::Among { is_highest, count, value } => {
                (self.among(gathering, *is_highest, count, value)?, None)
            }
            How::Rank(keys) => (self.rank(gathering, keys)?, None),
            How::Steady(value) => (self.steady(value)?, None),
            How::Copy(value) => {
                (self.for_members(Level::Row, self.values(Level::Row, value)?), None)
            }
            How::List { values, is_descending, backwards } => {
                self.lists(gathering, values, *is_descending, *backwards)?
            }
            How::HeadToHead { earlier, keys, repeats } => {
                self.head_to_head(gathering, earlier, keys, *repeats)?
            }
        };
        self.gathered.held[slot] = Some(Arc::new(held));
        self.workings.extend(working.filter(|_| self.rules.explain.is_some()).map(|it| (slot, it)));
        Ok(())
    }

    /// All ties are worked on at once. A competitor's value is its place within its tie.
    fn head_to_head(
        &mut self,
        gathering: &Gathering,
        earlier: &[Key],
        keys: &[Key],
        repeats: bool,
    ) -> Result<(Held, Option<Working>), Error> {
        let (over, mut classes) = (Level::Competitor, self.field(gathering)?);
        for (at, key) in earlier.iter().enumerate() {
            let values = self.key_values(over, key, &classes)?;
            if at == 0 {
                drop_keyless(&mut classes, &values);
            }
            split(&mut classes, |a, b| key.order(&values[a], &values[b]));
        }
        split(&mut classes, |_, _| std::cmp::Ordering::Equal);
        let sources = self.rules.program.sources(keys.iter().map(|key| &key.formula.expr));
        let mut slots: Vec<usize> = sources
            .into_iter()
            .filter_map(|it| if let Expr::Held(slot) = *it { Some(slot) } else { None })
            .collect();
        slots.sort_unstable();
        slots.dedup();
        // By competitor: how large its tie was when it was last worked on.
        let (start, mut rounds, mut tried) = (classes.clone(), Vec::new(), vec![0; classes.len()]);
        loop {
            let mut sizes = vec![0u32; classes.len()];
            classes
                .iter()
                .filter(|&&it| it != NO_GROUP)
                .for_each(|&class| sizes[class as usize] += 1);
            let tie = |(&class, tried): (&u32, &mut u32)| match sizes.get(class as usize) {
                Some(&size @ 2..) if std::mem::replace(tried, size) != size => class,
                _ => NO_GROUP,
            };
            let ties: Vec<u32> = classes.iter().zip(&mut tried).map(tie).collect();
            if ties.iter().all(|&it| it == NO_GROUP) {
                break;
            }
            let mut among_the_tied = self.afresh();
            (among_the_tied.gathered, among_the_tied.ties) =
                (self.gathered.clone(), Some(ties.clone()));
            let within = |error: Error| {
                error.with_ending(
                    format!(
                        ", within {}: there, sums and counts are 0 for those who have not met",
                        one_line(&gathering.text)
                    )
                    .into(),
                )
            };
            slots.iter().try_for_each(|&slot| among_the_tied.fill(slot)).map_err(within)?;
            let mut round = Round { ties, values: Vec::new() };
            for key in keys {
                let values = among_the_tied.key_values(over, key, &round.ties).map_err(within)?;
                split(&mut classes, |a, b| key.order(&values[a], &values[b]));
                round.values.push(values);
            }
            rounds.extend(self.rules.explain.is_some().then_some(round));
            if !repeats {
                break;
            }
        }
        Ok((self.for_members(over, places(&start, &classes)), Some(Working::Rounds(rounds))))
    }

    /// Each member's group, unless it fails a filter.
    pub(super) fn field(&mut self, gathering: &Gathering) -> Result<Vec<u32>, Error> {
        let groups = self.groups(gathering.over, gathering.per.as_deref())?;
        let mut classes = vec![NO_GROUP; groups.of.len()];
        self.pass(
            Through { over: gathering.over, filters: &gathering.filters, only: &[] },
            &[],
            |_, _, members| Ok(members.to_vec()),
            |members| {
                members
                    .iter()
                    .for_each(|it| classes[it.number as usize] = groups.of[it.number as usize]);
                Ok(())
            },
        )?;
        Ok(classes)
    }
}
