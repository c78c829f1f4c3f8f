//! Choosing the value of one item.

use super::equalities::{has_exact_sum, pin, trade};
use std::cell::Cell;

use foldhash::HashSet;

use super::agenda::Agenda;
use super::draw::Draw;
use super::expr::{Expr, ItemId};
use super::fault::Span;
use super::forecast::{Forecast, outermost};
use super::input::{Value, shown_number};
use super::interval::Interval;
use super::model::{Item, Kind, MOST_VALUES, Numbers, Order, Role, Series};

use super::past::{Key, Pool};
use super::plan::{Plan, Sizes, Values};
use super::primes;
use super::scope::Scope;
use crate::dice::Dice;

/// A small count is at most this far above its lower bound.
const FEW_MORE: i128 = 5;

pub(super) enum Snag {
    /// Another try may do better.
    Stuck(String),
    /// The counts must be lower.
    TooLarge,
}

impl<T: Into<String>> From<T> for Snag {
    fn from(cause: T) -> Self {
        Self::Stuck(cause.into())
    }
}

/// Where the numbers are drawn that a condition between cells reads. Free draws soon use up the room that
/// a chain such as `a[i - 1] < a[i]` needs, so each of these is tried before any count is lowered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lean {
    None,
    Rising,
    Falling,
    Lowest,
}

pub(super) struct Chooser<'d> {
    pub(super) scope: Scope<'d>,
    pub(super) dice: Dice,
    pub(super) plan: Plan,
    /// By item.
    pub(super) fixed: Vec<Option<i128>>,
    /// By item: random bits that stay the same throughout.
    pub(super) salts: Vec<u64>,
    /// By item: the values of a series, for all rounds of its loop.
    pub(super) series: Vec<Vec<i128>>,
    pub(super) tuples: Vec<Vec<i128>>,
    pub(super) word_series: Vec<Vec<Vec<u8>>>,
    /// By item: all values of one that others are among, and the different values so far of one that is among others.
    pub(super) planned: Vec<Vec<Key>>,
    pub(super) vocabularies: Vec<Pool>,
    pub(super) last_word: Vec<u8>,
    /// The words so far, each with its item, if the plan has them come again.
    pub(super) spoken: Vec<(ItemId, Vec<u8>)>,
    pub(super) agenda: Agenda<'d>,
    pub(super) lean: Lean,
    /// The last `require` that a cell could not meet.
    pub(super) unmet: Option<Span>,
    /// Whether the round at hand has been tried before.
    pub(super) is_retrying: bool,
    /// How often the part at hand has been tried. Later tries stray from the plan.
    pub(super) attempt: u32,
    /// Whether a count of the input at hand was left to chance, and came out below its top.
    pub(super) has_strayed: bool,
    /// The work done, in values and in conditions tried.
    pub(super) work: Cell<usize>,
}

impl Chooser<'_> {
    pub(super) fn make_room(&self, values: usize) -> Result<(), Snag> {
        self.work.set(self.work.get() + values.min(MOST_VALUES));
        if self.scope.volume.saturating_add(values) > self.plan.volume {
            Err(Snag::TooLarge)
        } else {
            Ok(())
        }
    }

    pub(super) fn draw_for(&self, id: ItemId) -> Draw {
        let salt = self.salts[id];
        let ways = [
            Values::Uniform,
            Values::Lowest,
            Values::Highest,
            Values::Highest,
            Values::Ends,
            Values::Small(2),
            Values::Small(10),
            Values::Few(2),
        ];
        let values = match self.plan.style.values {
            Values::Mixed => ways[(salt >> 32) as usize % ways.len()],
            values => values,
        };
        let values = match (values, self.attempt) {
            (_, ..2) => values,
            (Values::Small(spread), ..12) => {
                Values::Small(spread.saturating_add(1 << self.attempt))
            }
            _ => self.uniform_or_small(),
        };
        Draw { values, salt }
    }

    /// A rare condition is often met sooner by small numbers.
    fn uniform_or_small(&self) -> Values {
        if self.attempt % 4 == 3 { Values::Magnitudes } else { Values::Uniform }
    }

    pub(super) fn cap_for(&self, role: Role) -> i128 {
        let Plan { cap, sizes, most_cases, .. } = self.plan;
        match role {
            Role::Cases if sizes == Sizes::Random || most_cases <= 3 => most_cases.into(),
            Role::Cases => cap.min(most_cases).into(),
            Role::Edges if sizes == Sizes::Random => 2 * i128::from(cap),
            _ => cap.into(),
        }
    }

    /// A count from `low` up to `top`.
    pub(super) fn size(&mut self, low: i128, top: i128) -> i128 {
        let top = top.max(low);
        if self.plan.sizes == Sizes::Largest && self.attempt < 2 {
            return top;
        }
        // Some mistakes need one count far below another: a short pattern in a long text.
        let count = match self.dice.below(4) {
            0 if top - low < 1000 => self.dice.within([low, top.min(low + FEW_MORE)]),
            _ => self.dice.within([low, top]).max(self.dice.within([low, top])),
        };
        self.has_strayed |= count < top;
        count
    }

    fn forecast(&self, item: ItemId, list: (i128, usize), shares: bool) -> Forecast<'_> {
        Forecast { scope: &self.scope, item, fixed: &self.fixed, list, shares, tries: &self.work }
    }

    /// The bounds that leave later items and conditions a chance, if any do.
    pub(super) fn narrowed(
        &self,
        id: ItemId,
        [low, high]: [i128; 2],
        list: (i128, usize),
    ) -> Option<([i128; 2], bool)> {
        // Even shares of an exact sum would make all rounds alike.
        let item = &self.scope.description.items[id];
        let is_free =
            item.count.is_none() && item.uses.role == Role::Value && has_exact_sum(&self.scope, id);
        [true, false].into_iter().skip(usize::from(is_free)).find_map(|shares| {
            let forecast = self.forecast(id, list, shares);
            let low = outermost(Interval { low, high }, false, |it| forecast.allows(it))?;
            Some((
                [
                    low,
                    outermost(Interval { low, high }, true, |it| forecast.allows(it))
                        .unwrap_or(high),
                ],
                shares,
            ))
        })
    }

    fn primes_of(&self, id: ItemId) -> bool {
        matches!(
            self.scope.description.items[id].kind,
            Kind::Number(Numbers { is_prime: true, .. })
        )
    }

    /// One of the item's numbers. `list` is as for a [`Forecast`].
    fn number(&mut self, id: ItemId, draw: Draw, bounds: [i128; 2], list: (i128, usize)) -> i128 {
        let number = self.any_number(id, draw, bounds, list);
        if !self.primes_of(id) {
            return number;
        }
        // A count, or a number that a condition has capped, can only go down.
        let below = Some(primes::at_or_below(number, bounds)).filter(|&it| primes::is_prime(it));
        below.unwrap_or_else(|| primes::at_or_above(number, bounds))
    }

    fn any_number(
        &mut self,
        id: ItemId,
        draw: Draw,
        bounds: [i128; 2],
        list: (i128, usize),
    ) -> i128 {
        let uses = &self.scope.description.items[id].uses;
        let pick = |own: &mut Self, [low, high]: [i128; 2]| {
            if uses.role == Role::Value && uses.counts.is_empty() {
                return draw.one(&mut own.dice, [low, high]);
            }
            let (forecast, cap) = (
                own.forecast(id, list, false),
                own.cap_for(uses.role).min(4 * MOST_VALUES as i128),
            );
            let top = outermost(Interval { low, high }, true, |it| forecast.is_within(it, cap));
            match uses.role {
                Role::Value => draw.one(&mut own.dice, [low, top.unwrap_or(low)]),
                _ if own.is_kept_lowest(id) => low,
                _ => own.size(low, top.unwrap_or(low)),
            }
        };
        let first = pick(self, bounds);
        if uses.conditions.is_empty() || self.forecast(id, list, true).allows(Interval::just(first))
        {
            return first;
        }
        let Some((narrow, shares)) = self.narrowed(id, bounds, list) else {
            // What must fail does so sooner with a small count.
            let whole = Interval { low: bounds[0], high: bounds[1] };
            let is_hopeless = !self.forecast(id, list, false).allows(whole);
            return if is_hopeless && uses.role != Role::Value { bounds[0] } else { first };
        };
        let (second, forecast) = (pick(self, narrow), self.forecast(id, list, shares));
        outermost(Interval { low: narrow[0], high: second }, true, |it| forecast.allows(it))
            .unwrap_or(narrow[0])
    }

    fn is_kept_lowest(&self, id: ItemId) -> bool {
        let items = &self.scope.description.items;
        let mut counts = (0..items.len()).filter(|&it| items[it].uses.role > Role::Cases);
        self.attempt == 0 && self.plan.least_count.is_some_and(|it| counts.nth(it) == Some(id))
    }

    pub(super) fn bounds(&self, rules: &Numbers) -> Result<[i128; 2], Snag> {
        match self.scope.bounds(rules)? {
            [low, high] if low > high => Err(format!(
                "no value is from {} to {}",
                shown_number(low, rules.places),
                shown_number(high, rules.places)
            )
            .into()),
            bounds => Ok(bounds),
        }
    }

    pub(super) fn value(&mut self, id: ItemId) -> Result<Value, Snag> {
        let item = &self.scope.description.items[id];
        let count = item.count.as_ref().map(|it| self.count(it)).transpose()?;
        self.make_room(count.unwrap_or(1))?;
        if let Some(source) = item.source {
            return self.picked(id, source);
        }
        Ok(match (&item.kind, count) {
            (Kind::Literal(_) | Kind::Group(..), _) => Value::Given,
            (Kind::Word { .. }, None)
                if item.uses.is_watched && self.lean != Lean::None && !item.loops.is_empty() =>
            {
                Value::Word(self.leaning_word(id, (0, 1))?)
            }
            (Kind::Number(rules), None) => Value::Number(self.single(id, rules)?),
            (Kind::Number(rules), Some(count)) => {
                let mut values = self.list(id, rules, count)?;
                pin(&self.scope, id, item.series, &mut values);
                Value::Numbers(values)
            }
            (Kind::Word { pattern, .. }, None) => {
                let word = self.word_of_series(id, &|own| own.word(id, pattern, (0, 0)))?;
                let word = self.echoed(item, word, |it| pattern.matches(it));
                Value::Word(self.within_its_bounds(id, word, pattern)?)
            }
            (Kind::Word { pattern, .. }, Some(count)) => {
                Value::Words(self.words(id, pattern, count)?)
            }
            (Kind::Letters(letters), None) => {
                let word =
                    self.word_of_series(id, &|own| Ok(own.rows(id, letters, 1)?.swap_remove(0)))?;
                let is_fit = |piece: &[u8]| {
                    letters.once.is_empty() && piece.iter().all(|it| letters.alphabet.contains(it))
                };
                let word = self
                    .said_again(id, |own| own.len() == word.len() && is_fit(own))
                    .unwrap_or(word);
                self.note_spoken(id, &word);
                Value::Word(self.echoed(item, word, is_fit))
            }
            (Kind::Letters(letters), Some(count)) => Value::Words(self.rows(id, letters, count)?),
        })
    }

    fn picked(&mut self, id: ItemId, source: ItemId) -> Result<Value, Snag> {
        let (item, draw) = (&self.scope.description.items[id], self.draw_for(id));
        let last = self.scope.pool(source).len() as i128 - 1;
        (last >= 0).then_some(()).ok_or("there is nothing to pick from")?;
        let round = self
            .scope
            .loops
            .last()
            .filter(|_| item.tracker.is_some())
            .map(|it| (it.done, it.rounds));
        if let Some((0, rounds)) = round {
            let order = self.scope.pool(source).in_order();
            let places = self.spread(id, item.series, [0, last], rounds)?;
            self.series[id] = places.into_iter().map(|at| order[at as usize] as i128).collect();
        }
        let planned =
            round.and_then(|(done, _)| self.series[id].get(done)).filter(|_| !self.is_retrying);
        let at = planned.copied().unwrap_or_else(|| draw.one(&mut self.dice, [0, last]));
        Ok(self.scope.pool(source).pick(at as usize).ok_or("there is nothing to pick from")?)
    }

    pub(super) fn count(&mut self, formula: &Expr) -> Result<usize, Snag> {
        match self.scope.value(formula)? > 4 * MOST_VALUES as i128 {
            true => Err(Snag::TooLarge),
            false => Ok(self.scope.count(formula)?),
        }
    }

    fn single(&mut self, id: ItemId, rules: &Numbers) -> Result<i128, Snag> {
        let (item, draw) = (&self.scope.description.items[id], self.draw_for(id));
        if let Some(value) = self.fixed[id] {
            return Ok(value);
        }
        if let Some(value) = self.part_of_tuple(id) {
            return Ok(value);
        }
        let mut bounds = self.bounds(rules)?;
        self.least_for_parts(id)
            .into_iter()
            .for_each(|least| bounds[0] = least.clamp(bounds[0], bounds[1]));
        let Some(open) =
            self.scope.loops.last().filter(|_| item.tracker.is_some() || self.is_shaped(item))
        else {
            return Ok(self.number(id, draw, bounds, (0, 0)));
        };
        let (done, rounds) = (open.done, open.rounds);
        // Bounds that stay as they are let the whole series be drawn at once, which cannot get stuck.
        if done == 0 {
            let is_outside = |it: &Expr| {
                !it.has(&Expr::Round)
                    && it
                        .items()
                        .iter()
                        .all(|&it| self.scope.description.items[it].loops != item.loops)
            };
            let is_free = item.uses.role == Role::Value && rules.bounds.iter().all(is_outside);
            self.series[id] = if is_free {
                self.spread(id, item.series, bounds, rounds).unwrap_or_default()
            } else {
                Vec::new()
            };
        }
        let tracker = item.tracker.map(|it| &self.scope.trackers[it]);
        let is_new = |own: &Self, value: i128| {
            item.tracker.is_none_or(|it| !own.scope.trackers[it].seen.contains(&Key::Number(value)))
        };
        if let Some(Key::Number(last)) = tracker.and_then(|it| it.last.as_ref()) {
            let step = i128::from(item.series.is_distinct);
            match item.series.order {
                Order::Ascending => bounds[0] = bounds[0].max(last + step).min(bounds[1]),
                Order::Descending => bounds[1] = bounds[1].min(last - step).max(bounds[0]),
                Order::Any => {}
            }
        }
        let is_fit = |&it: &i128| {
            self.attempt == 0 && (bounds[0]..=bounds[1]).contains(&it) && is_new(self, it)
        };
        let is_allowed = |&it: &i128| self.forecast(id, (0, 0), false).allows(Interval::just(it));
        if let Some(value) = self.series[id].get(done).copied().filter(is_fit).filter(is_allowed) {
            return Ok(value);
        }
        // A sorted series must leave room for its later rounds.
        let stride = (bounds[1] - bounds[0]) / (rounds - done) as i128;
        match item.series.order {
            Order::Ascending if self.attempt < 4 => bounds[1] = bounds[0] + stride,
            Order::Descending if self.attempt < 4 => bounds[0] = bounds[1] - stride,
            _ => {}
        }
        let first = self.number(id, draw, bounds, (0, 0));
        let start = if is_new(self, first) { first } else { self.dice.within(bounds) };
        Ok((start..=bounds[1])
            .chain(bounds[0]..start)
            .find(|&it| is_new(self, it) && (!rules.is_prime || primes::is_prime(it)))
            .unwrap_or(first))
    }

    /// Where most of all possible tuples are needed, trying at random would take long to find the last
    /// ones. They are then all drawn in the first round.
    fn part_of_tuple(&mut self, id: ItemId) -> Option<i128> {
        let (items, open) = (&self.scope.description.items, self.scope.loops.last()?);
        let (tuple, done, rounds) = (&items[id].uses.tuple, open.done, open.rounds);
        if done == 0 && *tuple.first()? == id {
            tuple.iter().for_each(|&it| self.tuples[it].clear());
            let free_bounds = |&it: &ItemId| match &items[it].kind {
                Kind::Number(rules)
                    if items[it].tracker.is_none()
                        && items[it].source.is_none()
                        && !rules.is_prime
                        && items[it].uses.role == Role::Value
                        && self.fixed[it].is_none() =>
                {
                    self.bounds(rules).ok()
                }
                _ => None,
            };
            let bounds: Vec<_> = tuple.iter().map(free_bounds).collect::<Option<_>>()?;
            let supply =
                bounds.iter().map(|[low, high]| high - low + 1).fold(1, i128::saturating_mul);
            let mut numbers = self.most_of(supply, rounds)?;
            self.order_for(Series::default()).arrange(&mut numbers);
            for (&item, [low, high]) in tuple.iter().zip(bounds).rev() {
                self.tuples[item] = numbers.iter().map(|it| low + it % (high - low + 1)).collect();
                numbers.iter_mut().for_each(|it| *it /= high - low + 1);
            }
        }
        self.tuples[id].get(done).copied().filter(|_| self.attempt == 0)
    }

    /// So many different numbers below `supply`, if that is a large share of them.
    pub(super) fn most_of(&mut self, supply: i128, count: usize) -> Option<Vec<i128>> {
        let draw = Draw { values: Values::Uniform, salt: 0 };
        (count as i128..4 * count as i128)
            .contains(&supply)
            .then(|| draw.distinct(&mut self.dice, [0, supply - 1], count))
    }

    /// Whether the plan's order is to hold across the rounds of the item's loop.
    fn is_shaped(&self, item: &Item) -> bool {
        self.plan.style.order != Order::Any && item.uses.role == Role::Value
    }

    /// Values with the same bounds, in their order.
    pub(super) fn spread(
        &mut self,
        id: ItemId,
        series: Series,
        bounds: [i128; 2],
        count: usize,
    ) -> Result<Vec<i128>, Snag> {
        let (draw, room) = (self.draw_for(id), bounds[1] - bounds[0] + 1);
        let mut all = match series.is_distinct {
            true if room < count as i128 => {
                return Err(format!(
                    "{count} distinct values are needed, but the bounds allow {room}"
                )
                .into());
            }
            true => draw.distinct(&mut self.dice, bounds, count),
            false => (0..count).map(|_| draw.one(&mut self.dice, bounds)).collect(),
        };
        match self.primes_of(id) {
            true if series.is_distinct => primes::make_distinct(&mut all, bounds),
            true => all.iter_mut().for_each(|it| *it = primes::at_or_above(*it, bounds)),
            false => {}
        }
        self.order_for(series).arrange(&mut all);
        Ok(all)
    }

    pub(super) fn order_for(&self, series: Series) -> Order {
        if series.order == Order::Any && self.attempt < 2 {
            self.plan.style.order
        } else {
            series.order
        }
    }

    fn list(&mut self, id: ItemId, rules: &Numbers, count: usize) -> Result<Vec<i128>, Snag> {
        let (item, draw) = (&self.scope.description.items[id], self.draw_for(id));
        if count == 0 {
            return Ok(Vec::new());
        }
        self.scope.position = 0;
        let mut bounds = self.bounds(rules)?;
        if !rules.vary && (item.uses.conditions.is_empty() || item.series.is_distinct) {
            let narrow = self
                .narrowed(id, bounds, (0, count - 1))
                .map(|it| it.0)
                .filter(|it| it[1] - it[0] + 1 >= count as i128);
            let small = Draw { values: Values::Small(u64::from(self.attempt % 3)), ..draw };
            let is_tight = narrow.is_none()
                && !item.uses.conditions.is_empty()
                && self.attempt > 0
                && bounds[1] - bounds[0] >= count as i128;
            if is_tight {
                let mut all = small.distinct(&mut self.dice, bounds, count);
                item.series.order.arrange(&mut all);
                return Ok(all);
            }
            return self.spread(id, item.series, narrow.unwrap_or(bounds), count);
        }
        let (mut all, mut sum, mut seen) =
            (Vec::<i128>::with_capacity(count), 0i128, HashSet::default());
        for position in 0..count {
            if rules.vary {
                self.scope.position = position;
                bounds = self.bounds(rules)?;
                let step = i128::from(item.series.is_distinct);
                match (item.series.order, all.last()) {
                    (Order::Ascending, Some(last)) => {
                        bounds[0] = (last + step).clamp(bounds[0], bounds[1])
                    }
                    (Order::Descending, Some(last)) => {
                        bounds[1] = (last - step).clamp(bounds[0], bounds[1])
                    }
                    _ => {}
                }
            }
            let mut value = self.number(id, draw, bounds, (sum, count - position - 1));
            if item.series.is_distinct {
                value = (value..=bounds[1])
                    .chain(bounds[0]..value)
                    .take(1000)
                    .find(|&it| seen.insert(it))
                    .unwrap_or(value);
            }
            sum = sum.saturating_add(value);
            all.push(value);
        }
        if !rules.vary {
            if self.attempt < 2 && has_exact_sum(&self.scope, id) {
                trade(&mut all, bounds, &mut self.dice, draw);
            }
            // The last values have had to make up for the others.
            self.dice.shuffle(&mut all);
            self.order_for(item.series).arrange(&mut all);
        }
        Ok(all)
    }
}
