//! What a function takes from many rows, as it comes in batch by batch. It is the one route to a sum.
//!
//! The definition lists each group's values. Small numbers with one denominator go into running figures
//! instead, or into a list of numerators if the function needs their order.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use super::collection::{Collection, Method};
use super::float_sums::{FloatSums, Term};
use crate::Error;
use crate::engine::group::runs::Runs;
use crate::formula::{Evaluator, Reducer};
use crate::value::{
    Absence, Combine, Kind, Number, PRESENT, Scalar, Value, checked_lcm, flagged_rows, items_of,
};

/// The values of one batch's members.
#[derive(Default)]
pub(crate) struct Update {
    /// Those that have a small number, or that are counted.
    members: Vec<u32>,
    numerators: Vec<i64>,
    /// Their kind, their denominator, and a bound on the numerators.
    scale: Option<(Kind, i64, i64)>,
    missing: Vec<(u32, Absence)>,
    others: Vec<(u32, Scalar)>,
    /// The long floats of a sum or a mean.
    floats: Vec<Term>,
}

impl Update {
    /// What the function takes from some rows of a batch. Each member goes by its row.
    pub(crate) fn read<'a>(
        values: &mut Evaluator<'a>,
        &Collection { reduction, method, .. }: &Collection<'a>,
        rows: &[u32],
    ) -> Result<Self, Error> {
        let (formula, mut update) = (&reduction.value, Self::default());
        let summary = match reduction.function {
            Reducer::Summary(summary) => summary,
            Reducer::CountIf => {
                return Ok(Self { members: values.passing((formula, true), rows)?, ..update });
            }
            _ => return Ok(Self { members: values.having(formula, rows)?, ..update }),
        };
        if let Method::Running(Combine::Sum) = method
            && let Some(floats) = values.columns.floats_of(&formula.expr)
        {
            return Ok(Self::of_floats(&floats, rows));
        }
        let found = values.scalars(formula, rows)?.shared();
        let vector = found.vector().filter(|it| summary.accepts(it.kind) && !values.is_careful());
        let Some((vector, denominator)) =
            vector.and_then(|it| Some((it, it.common_denominator()?)))
        else {
            for (at, &row) in rows.iter().enumerate() {
                match found.get(at) {
                    Value::Scalar(value) => update.others.push((row, value)),
                    Value::Missing(absence) => update.missing.push((row, absence)),
                    _ => unreachable!("a formula that is read as a scalar gives no text"),
                }
            }
            return Ok(update);
        };
        update.scale = Some((vector.kind, denominator, vector.bound));
        if vector.states.is_empty() {
            let numerators = found.into_vector().map(|it| it.numerators).unwrap_or_default();
            return Ok(Self { members: rows.into(), numerators, ..update });
        }
        let places = Vec::from_iter(0..rows.len() as u32);
        let [present, missing] = [true, false].map(|wanted| {
            flagged_rows(
                &places,
                &Vec::from_iter(vector.states.iter().map(|&it| (it == PRESENT) == wanted)),
            )
        });
        update.numerators = items_of(&present, &vector.numerators);
        let missing = missing.into_iter().map(|at| at as usize);
        update.missing = missing.map(|at| (rows[at], Absence(vector.states[at]))).collect();
        let are_all = rows.last().is_some_and(|&last| last as usize + 1 == rows.len());
        update.members = if are_all { present } else { items_of(&present, rows) };
        Ok(update)
    }

    fn of_floats(floats: &[f64], rows: &[u32]) -> Self {
        let (terms, other_rows) = Term::of_rows(floats, rows);
        let mut update = Self { floats: terms, ..Self::default() };
        for row in other_rows {
            match Number::shortest_decimal(floats[row as usize]) {
                Some(amount) => update.others.push((row, Scalar::number(amount))),
                None => update.missing.push((row, Absence::EMPTY)),
            }
        }
        update
    }

    /// Gives each member the number that `numbers` has for its row.
    pub(crate) fn renumber(&mut self, numbers: &[u32]) {
        let missing = self.missing.iter_mut().map(|it| &mut it.0);
        let members = missing.chain(self.others.iter_mut().map(|it| &mut it.0));
        let members = members.chain(self.floats.iter_mut().map(|term| &mut term.member));
        members.for_each(|member| *member = numbers[*member as usize]);
        self.members.iter_mut().for_each(|member| *member = numbers[*member as usize]);
    }
}

/// What is known of the values of all groups.
#[derive(Clone)]
pub(crate) struct Accumulator {
    method: Method,
    /// Those of the small numbers.
    pub(crate) kind: Option<Kind>,
    pub(crate) denominator: i64,
    /// Times their count it fits a word, and so does any sum of them.
    bound: i64,
    count: i64,
    /// By group: the sum or the extreme so far, and how many small numbers it has.
    pub(crate) figures: Vec<(i64, i64)>,
    /// In place of those, if it only counts: more groups then fit in cache.
    pub(crate) tallies: Vec<u32>,
    /// The sums of long floats, which are counted among the small numbers.
    pub(crate) floats: FloatSums,
    /// By group, for a deviation: the sum of the squares.
    pub(crate) squares: Vec<i128>,
    /// Each small number's group and its numerator, if they are listed.
    listed: (Vec<u32>, Vec<i64>),
    sorted: OnceLock<Runs<i64>>,
    /// Each with its group.
    pub(crate) missing: Vec<(u32, Absence)>,
    pub(crate) others: Vec<Other>,
}

/// A value that is no small number.
#[derive(Clone)]
pub(crate) struct Other {
    pub(crate) member: u32,
    pub(crate) group: u32,
    pub(crate) value: Scalar,
}

impl Accumulator {
    pub(crate) fn new(collection: &Collection<'_>, groups: usize) -> Self {
        let mut accumulator = Self {
            method: collection.method,
            kind: None,
            denominator: 1,
            bound: 0,
            count: 0,
            figures: Vec::new(),
            tallies: Vec::new(),
            floats: FloatSums::default(),
            squares: Vec::new(),
            listed: Default::default(),
            sorted: OnceLock::new(),
            missing: Vec::new(),
            others: Vec::new(),
        };
        accumulator.make_room(groups);
        accumulator
    }

    fn make_room(&mut self, groups: usize) {
        match self.method {
            Method::Counted => self.tallies.resize(groups, 0),
            _ => self.figures.resize(groups, (0, 0)),
        }
    }

    /// Whether each group has as many small numbers, and nothing else.
    pub(crate) fn is_even(&self) -> bool {
        self.missing.is_empty()
            && self.others.is_empty()
            && self.figures.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }

    /// How many small numbers it lists.
    pub(crate) fn listed_count(&self) -> usize {
        self.listed.0.len()
    }

    /// Each group's small numbers in ascending order, if they are listed. It is worked out once, so no more may be
    /// listed or merged afterwards.
    pub(crate) fn sorted(&self, threads: usize) -> Option<&Runs<i64>> {
        let (groups, numerators) = &self.listed;
        let sort = || {
            Runs::new(groups, self.figures.len(), |at| numerators[at]).sorted(threads, |top| top)
        };
        (self.method == Method::Listed).then(|| self.sorted.get_or_init(sort))
    }

    /// `groups` has each member's, of which there are `count` so far. These members were numbered as if
    /// the `first` were 0.
    pub(crate) fn update(
        &mut self,
        mut update: Update,
        (groups, first): (&[u32], u32),
        count: usize,
    ) {
        self.make_room(count);
        let other = |(member, value)| Other {
            member: first + member,
            group: groups[member as usize],
            value,
        };
        match update.scale {
            _ if update.members.is_empty() => {}
            None => {
                let tallies = &mut self.tallies[..];
                update.members.iter().for_each(|&it| tallies[groups[it as usize] as usize] += 1)
            }
            Some(scale) if self.rescale(&mut update.numerators, scale) => self.add(&update, groups),
            Some((kind, denominator, _)) => {
                let value = |top| Scalar::new(kind, Number::ratio(top, denominator));
                let values = update.numerators.into_iter().map(value);
                self.others.extend(update.members.into_iter().zip(values).map(other));
            }
        }
        self.kind = self.kind.or((!update.floats.is_empty()).then_some(Kind::Number));
        for term in update.floats {
            let group = groups[term.member as usize] as usize;
            self.figures[group].1 += 1;
            self.floats.add(group, term);
        }
        self.missing.extend(update.missing.into_iter().map(|(it, why)| (groups[it as usize], why)));
        self.others.extend(update.others.into_iter().map(other));
    }

    /// Brings more numerators and its own to one denominator, and says whether that could be done.
    fn rescale(
        &mut self,
        numerators: &mut [i64],
        (kind, denominator, bound): (Kind, i64, i64),
    ) -> bool {
        let count = self.count + numerators.len() as i64;
        let widened = checked_lcm(self.denominator, denominator).and_then(|common| {
            let [old, new] = [common / self.denominator, common / denominator];
            let bound = self.bound.checked_mul(old)?.max(bound.checked_mul(new)?);
            bound.checked_mul(count)?;
            (*self.kind.get_or_insert(kind) == kind).then_some((common, old, new, bound))
        });
        let Some((common, old, new, bound)) = widened else { return false };
        if old > 1 {
            self.figures.iter_mut().for_each(|it| it.0 *= old);
            self.squares.iter_mut().for_each(|it| *it *= i128::from(old).pow(2));
            self.listed.1.iter_mut().for_each(|it| *it *= old);
        }
        if new > 1 {
            numerators.iter_mut().for_each(|it| *it *= new);
        }
        (self.denominator, self.bound, self.count) = (common, bound, count);
        true
    }

    fn add(&mut self, update: &Update, groups: &[u32]) {
        let own = update.members.iter().map(|&member| groups[member as usize]);
        let values =
            || own.clone().map(|group| group as usize).zip(update.numerators.iter().copied());
        let figures = &mut self.figures[..];
        let mut take = |combine: fn(i64, i64) -> i64| {
            for (group, numerator) in values() {
                let (figure, count) = &mut figures[group];
                *figure = select_unpredictable(*count == 0, numerator, combine(*figure, numerator));
                *count += 1;
            }
        };
        match self.method {
            Method::Running(Combine::Lowest) => take(i64::min),
            Method::Running(Combine::Highest) => take(i64::max),
            _ => values().for_each(|(group, numerator)| {
                figures[group] = (figures[group].0 + numerator, figures[group].1 + 1);
            }),
        }
        if let Method::Running(Combine::Deviation(_)) = self.method {
            self.squares.resize(self.figures.len(), 0);
            values()
                .for_each(|(group, top)| self.squares[group] += i128::from(top) * i128::from(top));
        }
        if self.method == Method::Listed {
            self.listed.0.extend(own);
            self.listed.1.extend_from_slice(&update.numerators);
        }
    }

    /// Joins groups: each gets the number that `numbers` has for it, of `count` in all.
    pub(crate) fn merge(&mut self, numbers: &[u32], count: usize) {
        let (figures, tallies) =
            (std::mem::take(&mut self.figures), std::mem::take(&mut self.tallies));
        self.make_room(count);
        tallies
            .into_iter()
            .zip(numbers)
            .for_each(|(tally, &number)| self.tallies[number as usize] += tally);
        for ((figure, ran), &number) in figures.into_iter().zip(numbers).filter(|it| it.0.1 > 0) {
            let (own, own_ran) = &mut self.figures[number as usize];
            *own = match self.method {
                Method::Running(Combine::Lowest) if *own_ran > 0 => figure.min(*own),
                Method::Running(Combine::Highest) if *own_ran > 0 => figure.max(*own),
                _ => *own + figure,
            };
            *own_ran += ran;
        }
        self.floats.merge(numbers);
        let length = if self.squares.is_empty() { 0 } else { count };
        for (square, &number) in
            std::mem::replace(&mut self.squares, vec![0; length]).into_iter().zip(numbers)
        {
            self.squares[number as usize] += square;
        }
        let groups = self.missing.iter_mut().map(|it| &mut it.0).chain(&mut self.listed.0);
        let groups = groups.chain(self.others.iter_mut().map(|it| &mut it.group));
        groups.for_each(|group| *group = numbers[*group as usize]);
    }

    /// Counts each missing value as 0, in the groups that have any other.
    pub(crate) fn fill_with_zeros(&mut self) {
        let mut has_marks = Vec::from_iter(self.figures.iter().map(|figure| figure.1 > 0));
        self.others.iter().for_each(|other| has_marks[other.group as usize] = true);
        let zero = Scalar::number(Number::whole(0));
        let filled = self.missing.extract_if(.., |(group, _)| has_marks[*group as usize]);
        self.others.extend(filled.map(|(group, _)| Other {
            member: 0,
            group,
            value: zero.clone(),
        }));
    }
}
