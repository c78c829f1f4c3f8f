//! The values that a function takes from many rows, as they come in batch by batch.
//!
//! The definition lists each group's values. For a sum, a mean, a deviation or an extreme, small
//! numbers with one denominator go into running figures instead.

use std::hint::select_unpredictable;

use crate::Error;
use crate::base::vector::prefetch;
use crate::formula::{Evaluator, Formula, Reduction};
use crate::formula::{Gathering, How, Reducer};
use crate::value::deviation;
use crate::value::{
    Combine, Kind, Number, Operator, PRESENT, Reading, Scalar, Summary, Unworkable, checked_lcm,
};

/// Two billion numbers below this have a sum that fits a word.
const SMALL: i64 = 1 << 31;

/// With more groups than this, a figure is fetched some values ahead.
const CACHED_FIGURES: usize = 1 << 14;
const AHEAD: usize = 32;

/// A function that needs nothing but each member's own cells, and so can ride along with another pass.
pub(super) fn simple_function(gathering: &Gathering) -> Option<(&Reduction, &'static Summary)> {
    match &gathering.how {
        How::Reduce(
            reduction @ Reduction {
                function: Reducer::Summary(summary), once_per: None, value, ..
            },
        ) if gathering.filters.is_empty() && !value.gathers => Some((reduction, summary)),
        _ => None,
    }
}

/// Some members and their numerators, which are within the bound.
struct Plain {
    kind: Kind,
    denominator: i64,
    bound: i64,
    items: Vec<(u32, i32)>,
}

pub(super) struct Running {
    combine: Combine,
    pub(super) kind: Option<Kind>,
    pub(super) denominator: i64,
    bound: i64,
    /// By group: the sum or the extreme so far, and of how many values.
    pub(super) figures: Vec<(i64, u32)>,
    /// By group, for a deviation: the sum of the squares.
    squares: Vec<i128>,
}

impl Running {
    /// Says whether the values could be brought to the denominator of the others.
    fn add(&mut self, plain: &Plain, groups: &[u32]) -> bool {
        let widened = checked_lcm(self.denominator, plain.denominator).and_then(|common| {
            let [old, new] = [common / self.denominator, common / plain.denominator];
            let bound = self.bound.checked_mul(old)?.max(plain.bound.checked_mul(new)?);
            (bound < SMALL && *self.kind.get_or_insert(plain.kind) == plain.kind)
                .then_some((common, old, new, bound))
        });
        let Some((common, old, new, bound)) = widened else { return false };
        if old > 1 {
            self.figures.iter_mut().for_each(|it| it.0 *= old);
            self.squares.iter_mut().for_each(|it| *it *= i128::from(old).pow(2));
        }
        (self.denominator, self.bound) = (common, bound);
        if let Combine::Deviation(_) = self.combine {
            self.squares.resize(self.figures.len(), 0);
            for &(member, numerator) in &plain.items {
                self.squares[groups[member as usize] as usize] +=
                    i128::from((i64::from(numerator) * new).pow(2));
            }
        }
        match self.combine {
            Combine::Lowest => self.take(plain, groups, new, i64::min),
            Combine::Highest => self.take(plain, groups, new, i64::max),
            _ => self.take(plain, groups, new, |a, b| a + b),
        }
        true
    }

    fn take(
        &mut self,
        plain: &Plain,
        groups: &[u32],
        scale: i64,
        combine: impl Fn(i64, i64) -> i64,
    ) {
        let is_large = self.figures.len() > CACHED_FIGURES;
        for (at, &(member, numerator)) in plain.items.iter().enumerate() {
            if is_large && let Some(&(later, _)) = plain.items.get(at + AHEAD) {
                prefetch(&self.figures[groups[later as usize] as usize]);
            }
            let ((figure, count), numerator) =
                (&mut self.figures[groups[member as usize] as usize], i64::from(numerator) * scale);
            *figure = select_unpredictable(*count == 0, numerator, combine(*figure, numerator));
            *count += 1;
        }
    }
}

/// What is known of the values of all groups.
pub(super) struct Found {
    pub(super) running: Running,
    /// The other values.
    pub(super) listed: Vec<Listed>,
}

pub(super) struct Listed {
    pub(super) member: u32,
    pub(super) group: u32,
    pub(super) reading: Reading,
}

/// The values of one batch's members.
pub(super) struct BatchValues {
    plain: Option<Plain>,
    others: Vec<(u32, Reading)>,
}

impl BatchValues {
    /// `value` is the reduction's. Each member is a row of the batch, with its number.
    pub(super) fn read<'a>(
        values: &mut Evaluator<'a>,
        value: &'a Formula,
        (reduction, summary): (&Reduction, &Summary),
        members: impl Iterator<Item = (usize, u32)> + Clone,
    ) -> Result<Self, Error> {
        let takes_all = summary.counts == 0 && summary.stretch_of(3, [0; 2]) == Some(0..3);
        let can_run = reduction.picks.is_empty()
            && matches!(
                (summary.combine, takes_all),
                (Combine::Sum | Combine::Mean | Combine::Deviation(_), true)
                    | (Combine::Lowest | Combine::Highest, _)
            );
        let vector = values.columns.vector(&value.expr);
        let fit =
            vector.as_deref().filter(|it| can_run && it.bound < SMALL && summary.accepts(it.kind));
        let fit = fit.and_then(|it| Some((it, it.common_denominator()?)));
        let plain = fit.map(|(vector, denominator)| {
            let item = |(row, number): (usize, u32)| (number, vector.numerators[row] as i32);
            let items = match vector.states.is_empty() {
                true => members.clone().map(item).collect(),
                false => {
                    members.clone().filter(|it| vector.state(it.0) == PRESENT).map(item).collect()
                }
            };
            Plain { kind: vector.kind, denominator, bound: vector.bound, items }
        });
        let mut others = Vec::new();
        if fit.is_none_or(|it| !it.0.states.is_empty()) {
            for (row, number) in
                members.filter(|member| fit.is_none_or(|it| it.0.state(member.0) != PRESENT))
            {
                let known = vector.as_ref().and_then(|it| it.reading(row));
                others.push((number, known.map_or_else(|| values.row.at(row).scalar(value), Ok)?));
            }
        }
        Ok(Self { plain, others })
    }
}

impl Found {
    pub(super) fn new(summary: &Summary, groups: usize) -> Self {
        let running = Running {
            combine: summary.combine,
            kind: None,
            denominator: 1,
            bound: 0,
            figures: vec![(0, 0); groups],
            squares: Vec::new(),
        };
        Self { running, listed: Vec::new() }
    }

    /// Joins groups: each gets the number that `numbers` has for it, of `count` in all.
    pub(super) fn regroup(&mut self, numbers: &[u32], count: usize) {
        let Running { combine, figures, squares, .. } = &mut self.running;
        for ((figure, ran), &number) in std::mem::replace(figures, vec![(0, 0); count])
            .into_iter()
            .zip(numbers)
            .filter(|((_, ran), _)| *ran > 0)
        {
            let (own, own_ran) = &mut figures[number as usize];
            *own = match combine {
                Combine::Lowest if *own_ran > 0 => figure.min(*own),
                Combine::Highest if *own_ran > 0 => figure.max(*own),
                _ => *own + figure,
            };
            *own_ran += ran;
        }
        let length = if squares.is_empty() { 0 } else { count };
        for (square, &number) in
            std::mem::replace(squares, vec![0; length]).into_iter().zip(numbers)
        {
            squares[number as usize] += square;
        }
        self.listed.iter_mut().for_each(|listed| listed.group = numbers[listed.group as usize]);
    }

    /// `groups` has each member's, of which there are `count` so far. These members were numbered as if
    /// the `first` were 0.
    pub(super) fn add(
        &mut self,
        values: BatchValues,
        (groups, first): (&[u32], u32),
        count: usize,
    ) {
        let listed = |(member, reading): (u32, Reading)| Listed {
            member: first + member,
            group: groups[member as usize],
            reading,
        };
        self.running.figures.resize(count, (0, 0));
        if let Some(plain) =
            values.plain.filter(|it| !it.items.is_empty() && !self.running.add(it, groups))
        {
            let value = |numerator: i32| {
                Ok(Scalar::new(plain.kind, Number::ratio(numerator.into(), plain.denominator)))
            };
            self.listed.extend(plain.items.iter().map(|it| listed((it.0, value(it.1)))));
        }
        self.listed.extend(values.others.into_iter().map(listed));
    }
}

impl Running {
    /// The function of a group's listed `numbers`, and of as many more as its figures stand for.
    pub(super) fn summarise(
        &self,
        group: usize,
        summary: &Summary,
        numbers: &mut Vec<Number>,
        counts: [usize; 2],
    ) -> Result<Option<Number>, Unworkable> {
        let (figure, ran) = self.figures[group];
        let (figure, length) =
            (Number::ratio(figure, self.denominator), numbers.len() + ran as usize);
        let count = Number::whole(length as i64);
        match summary.combine {
            _ if ran == 0 => summary.of(numbers, counts),
            Combine::Mean => figure.with_all(Operator::Add, numbers)?.over(&count).map(Some),
            Combine::Deviation(fewer) => {
                let squares =
                    Number::wide(self.squares[group], i128::from(self.denominator).pow(2));
                deviation(numbers, [figure, squares], length, fewer)
            }
            _ if numbers.is_empty() => Ok(Some(figure)),
            _ => {
                numbers.push(figure);
                summary.of(numbers, counts)
            }
        }
    }
}
