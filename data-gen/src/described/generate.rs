//! Generating an input. A part that breaks a rule is tried again, and then what it is in.
//!
//! Effort is counted and never timed, so that a seed gives the same bytes on any machine.

use std::cell::Cell;

use super::agenda::Agenda;
use super::chooser::{Chooser, Lean, Snag};
use super::fault::{Fault, Span};
use super::input::{Hindrance, Input};
use super::maker::{Maker, PATIENCE};
use super::model::{Description, Item, Kind, MOST_VALUES};
use super::plan::{Plan, Sizes};
use super::read::steps;
use super::scope::{MOST_STEPS, Scope, TOO_LARGE, TOO_LONG};
use crate::dice::Dice;

/// Counts are kept to this once larger ones have failed at a high cost.
const CHEAP_COUNT: u64 = 4096;

/// The counts of an input that is quick to try under any rule.
const SMALL_COUNT: u64 = 16;

/// Why no input was found, with the first rule that was broken and the largest count of that try.
type Failed = (Fault, Option<Box<(Span, u64)>>);

impl Description {
    /// Generates an input.
    ///
    /// # Errors
    ///
    /// The place where the last try got stuck, if no input is found; or a setting that is not valid.
    pub fn generate(&self, plan: &Plan) -> Result<Input<'_>, Fault> {
        self.as_large_as_can_be(plan).or_else(|fault| {
            let is_bound =
                |it: &Item| matches!(it.kind, Kind::Word { .. }) && !it.uses.conditions.is_empty();
            let stretched = Plan { stretches_words: true, ..plan.clone() };
            let again =
                self.items.iter().any(is_bound).then(|| self.as_large_as_can_be(&stretched).ok());
            again.flatten().ok_or(fault)
        })
    }

    fn as_large_as_can_be(&self, plan: &Plan) -> Result<Input<'_>, Fault> {
        // A condition on many values is slow to fail on a large input, so a small one goes first.
        let has_such = !self.sums.is_empty()
            || self.items.iter().any(|it| it.count.is_some() && !it.uses.conditions.is_empty());
        let is_large = plan.cap > if self.has_cell_rules { SMALL_COUNT } else { CHEAP_COUNT };
        if !((has_such || self.has_cell_rules) && is_large && plan.settings.is_empty()) {
            return self.attempts(plan).map_err(|it| it.0);
        }
        self.generate(&Plan::new(plan.seed).rows(SMALL_COUNT))?;
        let (mut plan, mut hindrance) = (plan.clone(), None);
        loop {
            match self.attempts(&plan) {
                Ok(input) => {
                    return Ok(Input { hindrance: input.hindrance.or(hindrance), ..input });
                }
                // Small inputs exist, so fewer rows are a better answer than none.
                Err((_, Some(stuck))) if plan.cap > SMALL_COUNT => {
                    let (rule, count) = *stuck;
                    plan.cap = (plan.cap.min(count) / 8).max(SMALL_COUNT);
                    hindrance = Some(Hindrance::Rule(rule));
                }
                Err((fault, _)) => return Err(fault),
            }
        }
    }

    /// Tries until patience ends.
    fn attempts(&self, plan: &Plan) -> Result<Input<'_>, Failed> {
        let salt =
            |id: u64| Dice::new(plan.seed ^ (id + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)).bits();
        let chooser = Chooser {
            scope: Scope::new(self),
            dice: Dice::new(plan.seed),
            plan: plan.clone(),
            fixed: self.fixed(plan).map_err(|fault| (fault, None))?,
            salts: (0..self.items.len() as u64).map(salt).collect(),
            series: vec![Vec::new(); self.items.len()],
            tuples: vec![Vec::new(); self.items.len()],
            word_series: vec![Vec::new(); self.items.len()],
            planned: vec![Vec::new(); self.items.len()],
            vocabularies: Vec::new(),
            unmet: None,
            is_retrying: false,
            last_word: Vec::new(),
            spoken: Vec::new(),
            agenda: Agenda::default(),
            lean: Lean::None,
            attempt: 0,
            has_strayed: false,
            work: Cell::new(0),
        };
        let (mut maker, mut cap, mut first_snag) =
            (Maker { chooser, wasted: 0, earned: 0, broken_rule: None }, plan.cap, None);
        let (mut costly_tries, mut limit, mut was_halved) = (0, None, false);
        for attempt in 0.. {
            let (before, made) = (maker.chooser.work.get(), maker.whole_input());
            let largest_count = maker.chooser.scope.largest_count;
            match made.map(|block| Input::new(self, block, largest_count)) {
                Ok(input) if !self.is_ambiguous || self.read(&input.to_vec()).is_ok() => {
                    let Chooser { plan: used, has_strayed, .. } = &maker.chooser;
                    let has_strayed = *has_strayed || was_halved || used.sizes != plan.sizes;
                    let hindrance =
                        maker.broken_rule.filter(|_| has_strayed).map(Hindrance::Rule).or(limit);
                    return Ok(Input { hindrance, ..input });
                }
                Ok(_) => {}
                Err((_, Snag::TooLarge)) if cap > 1 => {
                    let largest =
                        if largest_count == 0 { MOST_VALUES as u64 } else { largest_count as u64 };
                    cap = cap.min(largest) / 4 * 3;
                    let Chooser { plan, agenda, scope, .. } = &mut maker.chooser;
                    let is_too_long = agenda.is_overfull || scope.steps.get() > MOST_STEPS;
                    limit = Some(if is_too_long {
                        Hindrance::Steps
                    } else {
                        Hindrance::Volume(plan.volume)
                    });
                    plan.cap = cap;
                    continue;
                }
                Err((_, Snag::TooLarge)) if maker.chooser.plan.volume < MOST_VALUES => {
                    maker.chooser.plan.volume = MOST_VALUES;
                    if let Some(Hindrance::Volume(volume)) = &mut limit {
                        *volume = MOST_VALUES;
                    }
                    continue;
                }
                Err((span, Snag::TooLarge)) => {
                    let limit = if self.has_cell_rules {
                        format!("{TOO_LARGE}, and {TOO_LONG}")
                    } else {
                        TOO_LARGE.into()
                    };
                    return Err((self.fault(span, format!("no input was found: {limit}")), None));
                }
                Err((span, Snag::Stuck(cause))) => {
                    maker.broken_rule.get_or_insert(span);
                    first_snag.get_or_insert((span, cause, largest_count as u64));
                }
            }
            // A rule between cells that fails with every lean is likely to hold for half as many.
            if self.has_cell_rules && attempt > 0 && cap.min(largest_count as u64) > SMALL_COUNT {
                cap = cap.min(largest_count as u64) / 2;
                (maker.chooser.plan.cap, maker.chooser.attempt, was_halved) = (cap, 1, true);
                continue;
            }
            maker.earned = 0;
            if !maker.charge(before, PATIENCE / 3) {
                break;
            }
            // Other counts may be what it takes: first any up to the cap, and then beyond it.
            let chooser = &mut maker.chooser;
            chooser.attempt = (attempt + 1) % 64;
            costly_tries += usize::from(chooser.work.get() - before > PATIENCE / 2);
            if costly_tries >= 2 {
                cap = cap.min(CHEAP_COUNT);
            }
            if attempt >= 6 || costly_tries >= 2 {
                let scale = 1
                    << chooser
                        .dice
                        .below(u64::from(attempt / 3).min(CHEAP_COUNT.ilog2().into()) + 1);
                chooser.plan.sizes = Sizes::Random;
                chooser.plan.cap = match attempt.checked_sub(200).filter(|_| attempt % 2 == 0) {
                    // The least counts that fit are sought, where that changes the bytes of no stored seed.
                    Some(beyond) if self.has_cell_rules || !self.possible_subsets.is_empty() => {
                        scale.min(2 << (beyond / 32).min(12))
                    }
                    Some(_) => scale,
                    None => scale.min(cap),
                };
                chooser.plan.most_cases = chooser.plan.cap;
            }
        }
        Err(match first_snag {
            Some((span, cause, count)) => (
                self.fault(
                    span,
                    format!("no input was found that fits the description; here, {cause}"),
                ),
                Some(Box::new((span, count))),
            ),
            None => (Fault::new(None, "no input was found that reads back as it was made"), None),
        })
    }

    /// By item: the value that the plan sets.
    fn fixed(&self, plan: &Plan) -> Result<Vec<Option<i128>>, Fault> {
        let mut fixed = vec![None; self.items.len()];
        let singles = || {
            self.items.iter().enumerate().filter_map(|(id, item)| {
                match (&item.name, &item.kind, &item.count) {
                    (Some(name), Kind::Number(numbers), None) => {
                        Some((id, name.as_str(), numbers.places))
                    }
                    _ => None,
                }
            })
        };
        for (name, number) in &plan.settings {
            for (id, _, places) in singles().filter(|it| it.1 == name) {
                let (item, value) = (&self.items[id], steps(number.as_bytes(), places, true));
                let value = value
                    .map_err(|why| self.fault(item.span, format!("{name} cannot be set: {why}")))?;
                if item.uses.reach.is_some_and(|it| value < it.low || value > it.high) {
                    return Err(self.fault(
                        item.span,
                        format!("{name} cannot be set to {number}, which is out of its bounds"),
                    ));
                }
                fixed[id] = Some(value);
            }
            if !singles().any(|it| it.1 == name) {
                let names = Vec::from_iter(singles().map(|it| it.1)).join(", ");
                return Err(Fault::new(
                    None,
                    format!(
                        "no number is called {name}, so it cannot be set; the names are: {names}"
                    ),
                ));
            }
        }
        Ok(fixed)
    }
}
