//! Filling slots with their values. One pass takes what is needed for all whose inputs are ready, so
//! passes number as the levels of dependence do.

use std::sync::Arc;

use super::groups::Distinct;
use super::intake::{Accumulating, Intake, Listed, Lister, Request};
use super::order::in_style;
use super::passes::{Through, World};
use super::steady::Steady;
use super::taken::Taken;
use crate::Error;
use crate::engine::aggregate::collection::{Collection, accumulated};
use crate::engine::standings::details::Working;
use crate::formula::{Expr, Gathering, Held, How, Level, Reducer};
use crate::value::Values;

impl<'a> World<'a> {
    /// Fills the slots in their order, and shows `after` each gathering once it is done.
    pub(in crate::engine) fn fill_all(
        &mut self,
        slots: &[usize],
        mut after: impl FnMut(&mut Self, &Gathering) -> Result<(), Error>,
    ) -> Result<(), Error> {
        slots.iter().for_each(|&slot| self.gathered.held[slot] = None);
        // After a fault each is taken alone, so that the earliest slot's is told.
        let mut is_sound = true;
        for (at, &slot) in slots.iter().enumerate() {
            if is_sound && !self.taken.contains_key(&slot) && self.is_ready(slot) {
                is_sound = self.take_all(&slots[at..]).is_ok();
            }
            self.fill(slot)?;
            after(self, &self.rules.program.gatherings[slot])?;
        }
        Ok(())
    }

    /// Whether a pass can take what the slot needs, with nothing else done first.
    fn is_ready(&self, slot: usize) -> bool {
        let program = &self.rules.program;
        let (gathering, is_empty) = (
            &program.gatherings[slot],
            |part: &Expr| matches!(*part, Expr::Held(other) if self.gathered.held[other].is_none()),
        );
        gathering.once_per().is_none()
            && !matches!(gathering.how, How::HeadToHead { .. } | How::Lookup(_))
            && !gathering
                .formulas()
                .iter()
                .any(|it| program.own_parts(&it.expr).into_iter().any(is_empty))
    }

    /// Takes what is needed for those of the slots that are ready, and that go through the same members
    /// as the first.
    fn take_all(&mut self, slots: &[usize]) -> Result<(), Error> {
        let gatherings = &self.rules.program.gatherings;
        let over = members_of(&gatherings[slots[0]]);
        let is_wanted = |&slot: &usize| {
            members_of(&gatherings[slot]) == over
                && !self.taken.contains_key(&slot)
                && self.is_ready(slot)
        };
        let mut slots = Vec::from_iter(slots.iter().copied().filter(is_wanted));
        for &slot in &slots {
            self.groups(gatherings[slot].over, gatherings[slot].per.as_deref())?;
        }
        let collections = Collection::shared(slots.iter().map(|&slot| (slot, &gatherings[slot])));
        let sharers = Vec::from_iter(collections.iter().map(|it| it.slots.clone()));
        slots.retain(|&slot| accumulated(&gatherings[slot]).is_none());
        let requests = collections.into_iter().map(|it| self.request(it.gathering, Some(it), &[]));
        let requests =
            requests.chain(slots.iter().map(|&slot| self.request(&gatherings[slot], None, &[])));
        let mut taken = self.take(over, requests.collect())?.into_iter();
        for (slots, taken) in sharers.into_iter().zip(&mut taken) {
            let Taken::Accumulated(shared) = taken else {
                unreachable!("they were asked for first")
            };
            self.taken
                .extend(slots.into_iter().map(|slot| (slot, Taken::Accumulated(shared.clone()))));
        }
        self.taken.extend(slots.into_iter().zip(taken));
        Ok(())
    }

    /// The gathering's groups must be known. It comes with its `collection`, if it has one.
    fn request<'r>(
        &'r self,
        gathering: &'r Gathering,
        collection: Option<Collection<'r>>,
        only: &'r [u32],
    ) -> Request<'r> {
        let groups = || self.known_groups(gathering.over, gathering.per.as_deref());
        let intake: Box<dyn Intake + 'r> = match (&gathering.how, collection) {
            (_, Some(collection)) => Accumulating::new(collection, groups()),
            (How::Reduce(reduction), _) => match reduction.function {
                Reducer::CountDistinct => Distinct::new(&reduction.value, groups()),
                Reducer::Only | Reducer::List => {
                    Lister::new(vec![&reduction.value], Listed::Printed)
                }
                _ if reduction.skips_missing => Lister::new(vec![&reduction.value], Listed::Keys),
                _ => Lister::new(vec![&reduction.value], Listed::Scalars),
            },
            (How::Among { value, .. }, _) => Lister::new(vec![value], Listed::Scalars),
            (How::Rank(keys, _), _) => {
                Lister::new(keys.iter().map(|key| &key.formula).collect(), Listed::of_keys(keys))
            }
            (How::List { values, .. }, _) => Lister::new(values.iter().collect(), Listed::Scalars),
            (How::Copy(value), _) => Lister::new(vec![value], Listed::Printed),
            (How::Steady(value), _) => Steady::new(self, value),
            (How::HeadToHead { .. } | How::Lookup(_), _) => {
                unreachable!("it makes passes of its own")
            }
        };
        (Through { over: members_of(gathering), filters: &gathering.filters, only }, intake)
    }

    pub(in crate::engine) fn fill(&mut self, slot: usize) -> Result<(), Error> {
        let gathering = &self.rules.program.gatherings[slot];
        let (held, working) = match &gathering.how {
            How::HeadToHead { earlier, keys, repeats } => {
                let refill =
                    |world: &mut World<'_>, slots: &[usize]| world.fill_all(slots, |_, _| Ok(()));
                let (places, working) =
                    self.head_to_head(gathering, (earlier, keys, *repeats), refill)?;
                (self.for_members(Level::Competitor, places), working)
            }
            How::Lookup(lookup) => (self.look_up(gathering, lookup)?, None),
            _ => self.work_out(slot, gathering)?,
        };
        self.gathered.held[slot] = Some(Arc::new(held));
        self.workings.extend(working.filter(|_| self.rules.tells_of(slot)).map(|it| (slot, it)));
        Ok(())
    }

    fn work_out(
        &mut self,
        slot: usize,
        gathering: &Gathering,
    ) -> Result<(Held, Option<Working>), Error> {
        let (over, groups) =
            (gathering.over, self.groups(gathering.over, gathering.per.as_deref())?);
        let once = self.once(gathering)?;
        let taken = match self.taken.remove(&slot) {
            Some(taken) => taken,
            None => self
                .take(
                    members_of(gathering),
                    vec![self.request(gathering, Collection::of(slot, gathering), &once.only)],
                )?
                .remove(0),
        };
        let of_members =
            |world: &Self, values: Values| Ok((world.for_members(over, once.shared(values)), None));
        let (values, working) = match (&gathering.how, taken) {
            (How::Reduce(reduction), Taken::Accumulated(accumulator)) => {
                let reduced = self.reduce(gathering, reduction, &accumulator, &groups)?;
                self.even_slots.extend(
                    (reduction.has_fixed_counts() && accumulator.is_even()).then_some(slot),
                );
                // The check on those whom `--top` leaves out goes through these values again.
                if self.rules.top.is_some()
                    && !reduction.skips_missing
                    && !accumulator.missing.is_empty()
                {
                    self.taken.insert(slot, Taken::Accumulated(accumulator));
                }
                reduced
            }
            (How::Steady(_), Taken::Reduced(values)) => {
                return Ok((self.for_members(Level::Competitor, values), None));
            }
            (_, Taken::Reduced(values)) => (values, None),
            (How::Reduce(reduction), listed) => match (reduction.function, &listed.listing()) {
                (Reducer::Only, listing) => (self.only(gathering, listing, &groups)?, None),
                (Reducer::List, listing) => (self.listed(&reduction.value, listing, &groups), None),
                (_, listing) => (self.nth(gathering, (listing, reduction), &groups)?, None),
            },
            (&How::List { ref values, is_descending, backwards, ref picks }, listed) => self
                .lists(
                    gathering,
                    (listed.listing(), &values[0]),
                    (&groups, picks),
                    (is_descending, backwards),
                )?,
            (How::Among { is_highest, count, value }, listed) => {
                let truths = self.among(
                    gathering,
                    (&listed.listing(), value),
                    &groups,
                    (*is_highest, count),
                )?;
                return of_members(self, truths);
            }
            (How::Rank(keys, ties), listed) => {
                let places =
                    self.places(over, (&listed.listing(), keys), (&groups.of, groups.count))?;
                return of_members(self, in_style(places, &groups, *ties));
            }
            (_, listed) => {
                let copies = listed.listing().by_member(0, self.count(Level::Row));
                return Ok((self.for_members(Level::Row, copies), None));
            }
        };
        Ok((self.for_groups(over, groups, values), working))
    }
}

/// Whether the gathering's pass goes through the rows or through the competitors.
fn members_of(gathering: &Gathering) -> Level {
    if matches!(gathering.how, How::Steady(_) | How::Copy(_)) { Level::Row } else { gathering.over }
}
