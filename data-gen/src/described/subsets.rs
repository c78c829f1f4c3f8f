//! Drawing and mending the values that others are among: both sides of a `subset`, and what distinct picks are taken from.

use foldhash::HashSet;

use super::chooser::{Chooser, Snag};
use super::expr::{Aspect, Expr, ItemId};
use super::input::Value;
use super::interval::Interval;
use super::model::{Kind, Order, Role, Series};
use super::past::{Key, Pool, keys_of};
use super::plan::Sizes;
use super::scope::Scope;

impl<'d> Chooser<'d> {
    /// A subset that has an exception is met only once chance has failed to meet either.
    fn subsets(&self) -> &'d [[ItemId; 2]] {
        let description = self.scope.description;
        if self.attempt == 0 { &description.subsets } else { &description.possible_subsets }
    }

    fn wholes_of(&self, id: ItemId) -> impl Iterator<Item = ItemId> + use<'d> {
        self.subsets().iter().filter(move |subset| subset[0] == id).map(|subset| subset[1])
    }

    /// The drawn `value`, or one like it that leaves room for the subsets and the picks that it has a part in.
    pub(super) fn related(&mut self, id: ItemId, mut value: Value) -> Result<Value, Snag> {
        let (items, subsets) = (&self.scope.description.items, self.subsets());
        let item = &items[id];
        let own = || subsets.iter().filter(|subset| subset.contains(&id));
        // The most picks need all values to differ.
        let must_differ = item.uses.has_distinct_picks
            && self.plan.sizes == Sizes::Largest
            && self.attempt == 0
            && item.uses.conditions.is_empty();
        if item.source.is_some() || self.fixed[id].is_some() || !must_differ && own().count() == 0 {
            return Ok(value);
        }
        let must_offer =
            own().any(|&[part, whole]| whole == id && (part < id || self.is_choosy(part, id)));
        let is_redrawn = must_differ || self.wholes_of(id).any(|whole| self.goes_beyond(id, whole));
        let is_planned = must_offer || is_redrawn || item.series.order != Order::Any;
        let open = self.scope.loops.last().filter(|open| {
            let is_shared =
                |subset: &[ItemId; 2]| subset.iter().all(|&it| items[it].loops.contains(&open.id));
            is_planned && item.count.is_none() && !own().any(is_shared)
        });
        let round = open.map(|it| (it.done, it.rounds));
        let (done, count) = round.unwrap_or((0, keys_of(&value).count()));
        if done == 0 {
            let mut keys = Vec::new();
            if round.is_some() || is_redrawn {
                let series =
                    Series { is_distinct: item.series.is_distinct || must_differ, ..item.series };
                keys = self
                    .all_at_once(id, series, count)
                    .or_else(|_| self.all_at_once(id, item.series, count))?;
            }
            if keys.is_empty() {
                keys.extend(keys_of(&value));
            }
            self.wholes_of(id).for_each(|whole| self.keep_within(id, whole, &mut keys));
            if must_offer {
                let mut needed = self.scope.parts_of(subsets, id);
                self.offer_to_later_parts(id, count, &mut needed);
                include(&mut keys, &needed, |free| self.dice.shuffle(free));
            }
            self.order_for(item.series).arrange(&mut keys);
            self.planned[id] = keys;
        }
        put(&mut value, self.planned[id].get(done..).unwrap_or_default());
        Ok(value)
    }

    /// All that the item's numbers can ever be.
    fn extent(&self, id: ItemId) -> Interval {
        let item = &self.scope.description.items[id];
        item.uses.reach.filter(|_| matches!(item.kind, Kind::Number(_))).unwrap_or(Interval::ANY)
    }

    /// Whether one item allows numbers that the other does not.
    fn goes_beyond(&self, id: ItemId, other: ItemId) -> bool {
        let (own, other) = (self.extent(id), self.extent(other));
        own.low < other.low || own.high > other.high
    }

    /// Whether a part cannot take just any value of its `whole`.
    fn is_choosy(&self, part: ItemId, whole: ItemId) -> bool {
        self.goes_beyond(whole, part) || self.wholes_of(part).any(|other| other < whole)
    }

    /// The bounds of a number, within those of the `others`.
    fn bounds_within(&self, id: ItemId, others: impl Iterator<Item = ItemId>) -> Option<[i128; 2]> {
        let Kind::Number(rules) = &self.scope.description.items[id].kind else { return None };
        let own = (!rules.vary).then(|| self.bounds(rules).ok())??;
        let within =
            |[low, high]: [i128; 2], other: Interval| [low.max(other.low), high.min(other.high)];
        Some(others.map(|it| self.extent(it)).fold(own, within)).filter(|[low, high]| low <= high)
    }

    /// Adds values for the choosy parts that come after this item, which has `count` values.
    fn offer_to_later_parts(&mut self, id: ItemId, count: usize, needed: &mut Pool) {
        for &[part, whole] in self.subsets() {
            if whole != id || part < id || !self.is_choosy(part, id) {
                continue;
            }
            let is_distinct = self.scope.description.items[part].series.is_distinct;
            let share = if is_distinct { count } else { count.div_ceil(2) };
            if let Some(other) = self.wholes_of(part).find(|&other| other < id) {
                let bounds = self.bounds_within(id, [part].into_iter());
                let fit = self.scope.pool(other).keys().iter().filter(|key| is_within(key, bounds));
                fit.take(share).for_each(|key| needed.insert(key.clone()));
            } else if let Some(bounds @ [low, high]) = self.bounds_within(id, [part].into_iter()) {
                let series = Series { is_distinct: true, order: Order::Any };
                let drawn =
                    self.spread(id, series, bounds, (high - low + 1).min(share as i128) as usize);
                drawn.into_iter().flatten().for_each(|number| needed.insert(Key::Number(number)));
            }
        }
    }

    /// The item's values for all of a list or of a loop, if they can be drawn at once.
    fn all_at_once(&mut self, id: ItemId, series: Series, count: usize) -> Result<Vec<Key>, Snag> {
        if let Some(bounds) = self.bounds_within(id, self.wholes_of(id)) {
            return Ok(self
                .spread(id, series, bounds, count)?
                .into_iter()
                .map(Key::Number)
                .collect());
        }
        let words = match &self.scope.description.items[id].kind {
            Kind::Word { pattern, .. } => {
                self.many(series, count, |own, _| own.word(id, pattern, (0, 0)))?
            }
            Kind::Letters(letters) => {
                self.many(series, count, |own, _| Ok(own.rows(id, letters, 1)?.swap_remove(0)))?
            }
            _ => Vec::new(),
        };
        Ok(words.into_iter().map(Key::Bytes).collect())
    }

    /// Takes values from an earlier `whole`, or keeps to as many different ones as a later one has room for.
    fn keep_within(&mut self, id: ItemId, whole: ItemId, keys: &mut [Key]) {
        let item = &self.scope.description.items[id];
        let least = if item.series.is_distinct { keys.len() } else { 1 };
        let room = if whole < id { 0 } else { self.room_in(whole, id).max(least) };
        let bounds = self.bounds_within(id, std::iter::empty());
        let others = self.wholes_of(id).filter(|&other| other < id && other != whole);
        let others = Vec::from_iter(others.map(|other| self.scope.pool(other)));
        let (mut taken, known) = (HashSet::default(), &mut self.vocabularies[id]);
        let earlier = (whole < id).then(|| self.scope.pool(whole));
        let tracker = item.tracker.map(|it| &self.scope.trackers[it]);
        for key in keys {
            let pool = earlier.unwrap_or(known).keys();
            let is_free = |key: &&Key| {
                let is_new =
                    || !taken.contains(*key) && tracker.is_none_or(|it| !it.seen.contains(*key));
                is_within(key, bounds)
                    && others.iter().all(|other| other.has(key))
                    && (!item.series.is_distinct || is_new())
            };
            // The fuller the vocabulary is, the more often a value comes again.
            let used = taken.len()
                + tracker.filter(|_| item.series.is_distinct).map_or(0, |it| it.seen.len());
            let (unused, room) = (pool.len().saturating_sub(used), room.saturating_sub(used));
            if unused > 0
                && (self.dice.below(room.max(unused) as u64) < unused as u64 || !is_free(&&*key))
            {
                let (before, after) = pool.split_at(self.dice.below(pool.len() as u64) as usize);
                match after.iter().chain(before).find(is_free) {
                    Some(other) => key.clone_from(other),
                    None if earlier.is_some() => {
                        return self.work.set(self.work.get() + pool.len());
                    }
                    None => {}
                }
            }
            taken.extend(item.series.is_distinct.then(|| key.clone()));
            known.insert(key.clone());
        }
    }

    /// The formulas that count the values of an item, beyond the loops that it shares with the one at hand.
    fn counts_of(&self, id: ItemId) -> impl Iterator<Item = &Expr> {
        let (description, open) = (self.scope.description, &self.scope.loops);
        let item = &description.items[id];
        let own = item.loops.iter().filter(|&&own| open.iter().all(|it| it.id != own));
        own.map(|&own| &description.loops[own].rounds[1]).chain(&item.count)
    }

    /// How many values the `whole` is likely to have, which comes after its `part`. Each failed try halves it.
    fn room_in(&self, whole: ItemId, part: ItemId) -> usize {
        let known = |count: &Expr| {
            self.scope.value(count).ok().filter(|_| count.items().iter().all(|&it| it < part))
        };
        let most = |count: &Expr| {
            self.scope.description.reach(count).high.min(self.cap_for(Role::Count)).max(1)
        };
        let room = self
            .counts_of(whole)
            .map(|count| known(count).unwrap_or_else(|| most(count)))
            .fold(1, i128::saturating_mul)
            .clamp(0, self.plan.volume as i128);
        (room as usize >> self.attempt.saturating_sub(1).min(30)).max(1)
    }

    /// The least that a number may be if it counts the values of an item that has earlier parts.
    pub(super) fn least_for_parts(&self, id: ItemId) -> Option<i128> {
        let wholes = self.subsets().iter().filter(|subset| subset[0] < id && id < subset[1]);
        let counted =
            wholes.filter(|subset| self.counts_of(subset[1]).eq([&Expr::Of(id, Aspect::Value)]));
        counted.map(|subset| self.scope.parts_of(self.subsets(), subset[1]).len() as i128).max()
    }
}

impl Scope<'_> {
    /// All values of the earlier items that are subsets of this one.
    fn parts_of(&self, subsets: &[[ItemId; 2]], id: ItemId) -> Pool {
        let mut pool = Pool::default();
        for &[part, _] in subsets.iter().filter(|&&[part, whole]| whole == id && part < id) {
            self.add_values(part, &mut pool);
        }
        pool
    }

    /// Makes a value follow the edits of the earlier items that it is a subset of, or that are subsets of its list.
    pub(super) fn mend_subsets(&mut self, id: ItemId, value: &mut Value) {
        let (item, subsets) = (&self.description.items[id], &self.description.subsets);
        if item.source.is_some() || !subsets.iter().any(|subset| subset[0].max(subset[1]) == id) {
            return;
        }
        let mut keys = Vec::from_iter(keys_of(value));
        for &[_, whole] in subsets.iter().filter(|&&[part, whole]| part == id && whole < id) {
            let (pool, own) = (self.pool(whole), HashSet::from_iter(keys.clone()));
            let mut spare = pool.keys().iter().filter(|key| !own.contains(key));
            for key in keys.iter_mut().filter(|key| !pool.has(key)) {
                spare
                    .next()
                    .or(pool.keys().first())
                    .into_iter()
                    .for_each(|other| key.clone_from(other));
            }
        }
        if item.count.is_some() && !item.uses.is_recalled {
            include(&mut keys, &self.parts_of(subsets, id), |_| {});
        }
        item.series.order.arrange(&mut keys);
        put(value, &keys);
    }
}

fn is_within(key: &Key, bounds: Option<[i128; 2]>) -> bool {
    !matches!((key, bounds), (&Key::Number(number), Some([low, high])) if number < low || number > high)
}

/// Puts the values of the `parts` in the places of any others, which `arrange` may put in another order.
fn include(keys: &mut [Key], parts: &Pool, arrange: impl FnOnce(&mut [usize])) {
    let mut lacking = HashSet::from_iter(parts.keys());
    let mut free = Vec::from_iter((0..keys.len()).filter(|&at| !lacking.remove(&keys[at])));
    arrange(&mut free);
    for (at, key) in free.into_iter().zip(parts.keys().iter().filter(|key| lacking.contains(key))) {
        keys[at] = key.clone();
    }
}

/// Gives a value's numbers or words these in turn.
fn put(value: &mut Value, keys: &[Key]) {
    for (at, key) in keys.iter().take(keys_of(value).count()).enumerate() {
        match key {
            Key::Number(number) => value.numbers_mut()[at] = *number,
            Key::Bytes(word) => value.words_mut()[at].clone_from(word),
        }
    }
}
