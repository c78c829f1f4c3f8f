//! A description while it is parsed: where the parser is, and which names it can see.

use super::token::{Slip, slip};
use crate::described::expr::{Aspect, Expr, ItemId, Operator};
use crate::described::fault::Span;
use crate::described::interval::Interval;
use crate::described::model::{Description, Item, Kind, Loop, Role};

#[derive(Default)]
pub(super) struct Parser {
    pub(super) description: Description,
    pub(super) visible: Vec<ItemId>,
    /// By item: those that were visible from it.
    pub(super) outlooks: Vec<Vec<ItemId>>,
    /// The loops that the parser is in, and the branches of `one of`.
    pub(super) loops: Vec<usize>,
    pub(super) branches: Vec<usize>,
    /// Those of the ranges that the formula at hand is in.
    pub(super) variables: Vec<String>,
    /// The graphs that have names and whose blocks have not ended, each with the loop of its edges.
    pub(super) graphs: Vec<(String, usize)>,
    pub(super) is_in_sum: bool,
    pub(super) is_in_list: bool,
    /// There, `/` is exact even between whole numbers.
    pub(super) is_in_real_bounds: bool,
}

impl Parser {
    fn is_called(&self, id: ItemId, name: &str) -> bool {
        self.description.items[id].name.as_deref() == Some(name)
    }

    pub(super) fn visible_named(&self, name: &str) -> Option<ItemId> {
        self.visible.iter().copied().find(|&id| self.is_called(id, name))
    }

    pub(super) fn all_named(&self, name: &str) -> Vec<ItemId> {
        (0..self.description.items.len()).filter(|&id| self.is_called(id, name)).collect()
    }

    /// A sum also sees the names of blocks that have ended.
    pub(super) fn find(&mut self, name: &str, span: Span) -> Result<ItemId, Slip> {
        let id = match (self.visible_named(name), self.all_named(name).pop()) {
            (Some(id), _) => id,
            (_, Some(id)) if self.is_in_sum => id,
            (_, Some(_)) => {
                return slip(
                    span,
                    format!(
                        "{name} has a value only within its own block; outside, {name}[i] is that of round i, and sum({name}) adds up all"
                    ),
                );
            }
            _ => {
                return slip(
                    span,
                    format!(
                        "unknown name {name}: an earlier item must be named, as in `{name} = int(1, 9)`"
                    ),
                );
            }
        };
        self.description.items[id].uses.mentions += 1;
        Ok(id)
    }

    /// The same for a name that is read in rounds that have ended. Gives how many of its loops have.
    pub(super) fn find_in_rounds(
        &mut self,
        name: &str,
        span: Span,
    ) -> Result<(ItemId, usize), Slip> {
        let hidden = self
            .all_named(name)
            .pop()
            .filter(|_| self.visible_named(name).is_none() && !self.is_in_sum);
        let ended = hidden.map_or(0, |id| {
            let own = &self.description.items[id].loops;
            own.len() - own.iter().zip(&self.loops).take_while(|(a, b)| a == b).count()
        });
        let Some(id) = hidden.filter(|_| ended > 0) else { return Ok((self.find(name, span)?, 0)) };
        self.recall(id, span)?;
        self.description.items[id].uses.mentions += 1;
        Ok((id, ended))
    }

    /// Has the values of all its rounds kept.
    pub(super) fn recall(&mut self, id: ItemId, span: Span) -> Result<(), Slip> {
        let Description { items, loops, .. } = &mut self.description;
        if !items[id].branches.is_empty() {
            return slip(
                span,
                "a name within `one of` has no value in some rounds, so its rounds cannot be read",
            );
        }
        if !std::mem::replace(&mut items[id].uses.is_recalled, true) {
            items[id].loops.iter().for_each(|&own| loops[own].recalled.push(id));
        }
        Ok(())
    }

    pub(super) fn enter(&mut self, span: Span, rounds: [Expr; 2], is_open: bool) -> usize {
        self.loops.push(self.description.loops.len());
        self.description.loops.push(Loop {
            span,
            rounds,
            is_open,
            closing_line: None,
            trackers: Vec::new(),
            has_cases: false,
            recalled: Vec::new(),
            has_paths: false,
        });
        self.description.loops.len() - 1
    }

    /// A new tracker, which the innermost loop clears.
    pub(super) fn tracker(&mut self) -> Option<usize> {
        self.description.loops[*self.loops.last()?].trackers.push(self.description.trackers);
        self.description.trackers += 1;
        Some(self.description.trackers - 1)
    }

    /// Notes that a formula counts something, so that its names are sizes and not values.
    pub(super) fn count_with(&mut self, formula: &Expr, role: Role) {
        for id in formula.items() {
            let item = &mut self.description.items[id];
            if formula.has(&Expr::Of(id, Aspect::Value)) {
                item.uses.role = if role > item.uses.role { role } else { item.uses.role };
                if !item.uses.counts.contains(formula) {
                    item.uses.counts.push(formula.clone());
                }
                item.loops.iter().for_each(|&it| self.description.loops[it].has_cases = true);
            }
        }
        formula.items().into_iter().for_each(|id| self.cap_lower_bound(id));
        self.narrow_by(Expr::Constant(0).at_most(formula));
    }

    /// A cap on a count holds for the names that it cannot be less than.
    fn cap_lower_bound(&mut self, id: ItemId) {
        let Item { kind: Kind::Number(numbers), count: None, .. } = &self.description.items[id]
        else {
            return;
        };
        let low = numbers.bounds[0].clone();
        for id in low.items().into_iter().filter(|&id| low.has(&Expr::Of(id, Aspect::Value))) {
            if !self.description.items[id].uses.counts.contains(&low) {
                self.description.items[id].uses.counts.push(low.clone());
                self.cap_lower_bound(id);
            }
        }
    }

    /// Lets a condition that must hold here guide the choice of all earlier names that bear on it.
    pub(super) fn narrow_by(&mut self, condition: Expr) {
        if let Expr::Binary(Operator::And, pair) = condition {
            return pair.into_iter().for_each(|it| self.narrow_by(it));
        }
        if let Expr::Binary(Operator::Equal, pair) = &condition
            && let [Expr::Binary(Operator::Gcd, numbers), divisor]
            | [divisor, Expr::Binary(Operator::Gcd, numbers)] = &**pair
            && self.description.reach(divisor).low > 1
        {
            for number in numbers.iter() {
                self.narrow_by(
                    number.clone().with(Operator::Remainder, divisor).with(Operator::Equal, 0),
                );
            }
        }
        let description = &mut self.description;
        description.possible_subsets.extend(subsets_in(&condition));
        if let Expr::Subset(pair) = condition {
            return description.subsets.push(pair);
        }
        if condition.is_by_cells() {
            condition
                .items()
                .into_iter()
                .for_each(|id| description.items[id].uses.is_watched = true);
            description.has_cell_rules = true;
            return description.conditions.push(condition);
        }
        if description.reach(&condition) == Interval::just(1) {
            return;
        }
        let (mut bearing, mut pending) = (vec![false; description.items.len()], vec![&condition]);
        let mut sums_seen = vec![false; description.sums.len()];
        while let Some(formula) = pending.pop() {
            for id in
                formula.items().into_iter().filter(|&id| !std::mem::replace(&mut bearing[id], true))
            {
                pending.extend(description.items[id].formulas());
            }
            for part in formula.parts() {
                if let Expr::Sum(at) = *part
                    && !std::mem::replace(&mut sums_seen[at], true)
                {
                    let sum = &description.sums[at];
                    pending.extend(
                        description.items[sum.trigger]
                            .loops
                            .iter()
                            .flat_map(|&it| &description.loops[it].rounds),
                    );
                    pending.push(&sum.term);
                }
            }
        }
        // What holds in only one branch says nothing of the names outside it.
        let items = description
            .items
            .iter_mut()
            .zip(bearing)
            .filter(|it| it.1 && it.0.branches.starts_with(&self.branches));
        items.for_each(|it| it.0.uses.conditions.push(description.conditions.len()));
        description.conditions.push(condition);
    }
}

/// The subsets that help a condition to hold.
fn subsets_in(condition: &Expr) -> Vec<[ItemId; 2]> {
    match condition {
        Expr::Subset(pair) => vec![*pair],
        Expr::Binary(Operator::And | Operator::Or, pair) => {
            pair.iter().flat_map(subsets_in).collect()
        }
        _ => Vec::new(),
    }
}
