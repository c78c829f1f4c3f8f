//! One value for each group, from what its accumulator holds: sums, means, extremes, counts and their kin.

use std::collections::BTreeMap;
use std::ops::Range;

use super::intake::Listed;
use super::passes::{Groups, NOTHING, Through, World};
use crate::Error;
use crate::base::message::{message, quote};
use crate::base::parallel;
use crate::base::text::one_line;
use crate::engine::aggregate::accumulator::{Accumulator, Other};
use crate::engine::group::runs::Runs;
use crate::engine::standings::details::Working;
use crate::formula::{Expr, Formula, Gathering, Reducer, Reduction};
use crate::value::{
    Absence, Combine, Denominators, Kind, Number, Operator, RationalVector, Reading, Scalar, Style,
    Summary, Unworkable, Value, Values, deviation,
};

/// How many groups are worked out as one task.
const GROUPS_A_TASK: usize = 512;

/// A function's `n`.
pub(in crate::engine) enum Counts {
    Same(usize),
    ByGroup(Vec<Reading<usize>>),
}

impl Counts {
    #[inline]
    pub(in crate::engine) fn get(&self, group: usize) -> Reading<usize> {
        match self {
            Self::Same(count) => Ok(*count),
            Self::ByGroup(counts) => counts[group],
        }
    }
}

/// A function with all that it has taken, sorted by group.
struct Summing<'s> {
    world: &'s World<'s>,
    gathering: &'s Gathering,
    reduction: &'s Reduction,
    summary: &'s Summary,
    accumulator: &'s Accumulator,
    /// Those of `highest` and `lowest`, and then its own.
    counts: Vec<Counts>,
    /// The small numbers in ascending order, if they are listed, and the places of the other values.
    listed: Option<&'s Runs<i64>>,
    others: Option<Runs>,
    /// By group: why a value is missing, if any is.
    absences: Vec<Option<Absence>>,
    tells_dropped: bool,
}

impl World<'_> {
    pub(in crate::engine) fn counts(
        &self,
        gathering: &Gathering,
        count: &Formula,
        groups: &Groups,
    ) -> Result<Counts, Error> {
        let text = || one_line(&gathering.text);
        if let Expr::Constant(constant) = &count.expr {
            let fault = || {
                Error::rules(format!("{} needs a whole number, 0 or more, as its count", text()))
            };
            return constant.as_count().map(Counts::Same).ok_or_else(fault);
        }
        let listing = self.list(Through::all(gathering.over), &[count], Listed::Scalars)?;
        let mut counts = vec![None; groups.count];
        for (at, &member) in listing.members.iter().enumerate() {
            let fault = |cause| Error::data(self.line(gathering.over, member), cause);
            let own = match listing.values[0].get(at) {
                Value::Scalar(found) => Ok(found.as_count().ok_or_else(|| {
                    let cause = format!(" is not a count of values, in {}", text());
                    fault(message![quote(found.shown(Style::PLAIN)), cause])
                })?),
                Value::Missing(absence) => Err(absence),
                _ => Err(Absence::NO_VALUE),
            };
            if *counts[groups.of[member as usize] as usize].get_or_insert(own) != own {
                let cause = format!("the count in {} must be the same for its whole group", text());
                return Err(fault(cause.into()));
            }
        }
        Ok(Counts::ByGroup(counts.into_iter().map(|it| it.unwrap_or(Ok(0))).collect()))
    }

    pub(super) fn reduce(
        &mut self,
        gathering: &Gathering,
        reduction: &Reduction,
        accumulator: &Accumulator,
        groups: &Groups,
    ) -> Result<(Values, Option<Working>), Error> {
        let Reducer::Summary(summary) = reduction.function else {
            let counts = accumulator.tallies.iter().map(|&tally| tally.into());
            return Ok((Values::of_counts(counts.collect()), None));
        };
        let counts = reduction.picks.iter().map(|it| &it.1).chain(&reduction.counts);
        let counts =
            counts.map(|it| self.counts(gathering, it, groups)).collect::<Result<_, _>>()?;
        let Accumulator { missing, others, .. } = accumulator;
        let (mut absences, mut skipped) = (vec![None; groups.count], [0; 256]);
        for &(group, absence) in missing {
            absences[group as usize] = absences[group as usize].max(Some(absence));
            skipped[usize::from(absence.0)] +=
                u64::from(reduction.skips_missing && absence != Absence::NO_VALUE);
        }
        // A root takes about as long as sorting 64 items, and any other result as 8.
        let each = if matches!(summary.combine, Combine::Deviation(_)) { 64 } else { 8 };
        let threads =
            self.threads_for(accumulator.listed_count() + each * groups.count + 8 * others.len());
        let of_others = Vec::from_iter(others.iter().map(|other| other.group));
        let summing = Summing {
            world: self,
            gathering,
            reduction,
            summary,
            accumulator,
            counts,
            listed: accumulator.sorted(threads),
            others: (!others.is_empty())
                .then(|| Runs::new(&of_others, groups.count, |at| at as u32)),
            absences,
            tells_dropped: self.rules.explain.is_some() && gathering.per.is_none(),
        };
        let task = |first: usize| {
            let mut dropped = Vec::new();
            let some = first..groups.count.min(first + GROUPS_A_TASK);
            if let Some(vector) = summing.vector(some.clone()) {
                return Ok((Values::of_vector(vector.shared()), dropped));
            }
            let own = some.map(|it| summing.of(it, &mut dropped));
            Ok::<_, Error>((own.collect::<Result<Values, _>>()?, dropped))
        };
        let (mut values, mut dropped) = (Values::default(), Vec::new());
        for found in parallel::map(threads, (0..groups.count).step_by(GROUPS_A_TASK), task) {
            let (more, mut more_dropped) = found?;
            values.append(more);
            dropped.append(&mut more_dropped);
        }
        let skipped =
            BTreeMap::from_iter((0..=u8::MAX).map(Absence).zip(skipped).filter(|it| it.1 > 0));
        if !skipped.is_empty() {
            self.skipped
                .insert(format!("{:?} {:?}", reduction.value.expr, gathering.filters), skipped);
        }
        Ok((values, Some(Working::Dropped(dropped))))
    }
}

impl Summing<'_> {
    fn others(&self, group: usize) -> impl Iterator<Item = &Other> {
        let places = self.others.as_ref().map_or(&[][..], |others| others.get(group));
        places.iter().map(|&at| &self.accumulator.others[at as usize])
    }

    /// The kind that covers a group's values, if it has any.
    fn kind(&self, group: usize) -> Result<Option<Kind>, Error> {
        let small = self.accumulator.kind.filter(|_| self.accumulator.figures[group].1 > 0);
        // The value to blame is one of a rarer kind, as a score that became a date is.
        let usual = || {
            let kinds = Vec::from_iter(self.others(group).take(64).map(|other| other.value.kind));
            let accepted = kinds.iter().rev().filter(|&&kind| self.summary.accepts(kind));
            accepted
                .max_by_key(|&kind| kinds.iter().filter(|&other| other == kind).count())
                .copied()
        };
        self.kind_from(small, group).or_else(|_| self.kind_from(small.or_else(usual), group))
    }

    fn kind_from(&self, first: Option<Kind>, group: usize) -> Result<Option<Kind>, Error> {
        self.others(group).try_fold(first, |kind, Other { member, value, .. }| {
            let unfit = || {
                let text = one_line(&self.gathering.text);
                let cause =
                    format!(" does not fit with the other values, or is not a number, in {text}");
                let line = self.world.line(self.gathering.over, *member);
                Error::data(line, message![quote(value.shown(Style::PLAIN)), cause])
            };
            let kind = kind.unwrap_or(value.kind).with(value.kind);
            kind.filter(|&kind| self.summary.accepts(kind)).ok_or_else(unfit).map(Some)
        })
    }

    /// What [`Self::of`] gives for some groups, if all have only small numbers and need only their sums.
    fn vector(&self, groups: Range<usize>) -> Option<RationalVector> {
        let mut are_plain =
            !self.tells_dropped && self.others.is_none() && self.accumulator.floats.is_empty();
        let kind = self.accumulator.kind.filter(|_| are_plain)?;
        let Accumulator { figures, denominator, missing, .. } = self.accumulator;
        let is_zero = self.summary.combine == Combine::Sum;
        let is_the_figure = is_zero && kind == Kind::Number
            || matches!(self.summary.combine, Combine::Lowest | Combine::Highest);
        if is_the_figure && self.listed.is_none() && self.counts.is_empty() && missing.is_empty() {
            let own = figures[groups].iter();
            let state = |figure: &(i64, i64)| u8::from(figure.1 == 0) * Absence::NO_VALUE.0;
            let has_gaps = !is_zero && own.clone().any(|figure| figure.1 == 0);
            let states = if has_gaps { own.clone().map(state).collect() } else { Vec::new() };
            let numerators = own.map(|figure| figure.0).collect();
            return RationalVector::new(
                kind,
                numerators,
                Denominators::Common(*denominator),
                states,
            );
        }
        let vector = RationalVector::gathered(kind, groups.len(), |at| {
            let group = groups.start + at;
            let is_empty = self.accumulator.figures[group].1 == 0;
            self.absence(group, is_empty).map_or(Ok(()), |absence| Err(absence.0))?;
            if is_empty {
                are_plain &= !is_zero || kind == Kind::Number;
                return is_zero
                    .then_some((0, self.accumulator.denominator))
                    .ok_or(Absence::NO_VALUE.0);
            }
            let terms = self.of_numerators(group);
            are_plain &= terms.is_some();
            terms.flatten().ok_or(Absence::NO_VALUE.0)
        });
        vector.filter(|_| are_plain)
    }

    /// Why a group has no value, if that is for a missing one.
    #[inline]
    fn absence(&self, group: usize, is_empty: bool) -> Option<Absence> {
        let lacking = self.counts.iter().find_map(|it| it.get(group).err());
        lacking.or(self.absences[group].filter(|_| !self.reduction.skips_missing || is_empty))
    }

    /// A group's value. For `--explain`, it adds the values that are left out to `dropped`.
    #[inline]
    fn of(&self, group: usize, dropped: &mut Vec<Vec<Scalar>>) -> Result<Value<'static>, Error> {
        dropped.extend(self.tells_dropped.then(Vec::new));
        let kind = self.kind(group)?;
        let kind = match (self.absence(group, kind.is_none()), kind) {
            (Some(absence), _) => return Ok(Value::Missing(absence)),
            (None, Some(kind)) => kind,
            _ if self.summary.combine == Combine::Sum => {
                return Ok(Value::Scalar(Scalar::number(Number::whole(0))));
            }
            _ => return Ok(NOTHING),
        };
        let is_plain = !self.tells_dropped
            && self.others(group).next().is_none()
            && self.accumulator.floats.is_empty();
        let result = match is_plain.then(|| self.of_numerators(group)).flatten() {
            Some(terms) => Ok(terms.map(|(top, bottom)| Number::ratio(top, bottom))),
            None => self.of_numbers(group, kind, dropped.last_mut()),
        };
        let fault = |why| {
            let line =
                self.others(group).next().map(|it| self.world.line(self.gathering.over, it.member));
            Error::data(line, format!("{why} in {}", one_line(&self.gathering.text)))
        };
        Ok(result.map_err(fault)?.map_or(NOTHING, |it| Value::Scalar(Scalar::new(kind, it))))
    }

    /// Whether each of `highest` and `lowest` is the first, and how many it takes; and the function's
    /// own counts.
    fn counts(&self, group: usize) -> (impl Iterator<Item = (bool, usize)>, [usize; 2]) {
        let count =
            move |at: usize| self.counts.get(at).and_then(|it| it.get(group).ok()).unwrap_or(0);
        let picks = &self.reduction.picks;
        (
            picks.iter().enumerate().map(move |(at, pick)| (pick.0, count(at))),
            [0, 1].map(|at| count(picks.len() + at)),
        )
    }

    /// The function of a group that has only small numbers, unless it needs more than their sum.
    #[inline]
    fn of_numerators(&self, group: usize) -> Option<Option<(i64, i64)>> {
        let Accumulator { figures, denominator, .. } = self.accumulator;
        let (mut sum, mut length) = figures[group];
        if let Some(listed) = &self.listed {
            let (picks, counts) = self.counts(group);
            let picked =
                picks.fold(listed.get(group), |all, (is_highest, count)| match is_highest {
                    true => &all[all.len().saturating_sub(count)..],
                    false => &all[..all.len().min(count)],
                });
            let Some(stretch) = self.summary.stretch_of(picked.len(), counts) else {
                return Some(None);
            };
            (length, sum) = (stretch.len() as i64, picked[stretch].iter().sum());
        }
        match self.summary.combine {
            Combine::Mean => Some(Some((sum, denominator.checked_mul(length)?))),
            Combine::Product | Combine::Deviation(_) | Combine::Percentile => None,
            _ => Some(Some((sum, *denominator))),
        }
    }

    /// The function of any group. This is the plain twin.
    fn of_numbers(
        &self,
        group: usize,
        kind: Kind,
        dropped: Option<&mut Vec<Scalar>>,
    ) -> Result<Option<Number>, Unworkable> {
        let Accumulator { figures, denominator, squares, .. } = self.accumulator;
        let listed = self.listed.as_ref().map_or(&[][..], |listed| listed.get(group));
        let mut numbers =
            Vec::from_iter(listed.iter().map(|&top| Number::ratio(top, *denominator)));
        numbers.extend(self.others(group).map(|other| other.value.amount.clone()));
        let ((picks, counts), mut left_out) = (self.counts(group), Vec::new());
        for (is_highest, count) in picks {
            numbers.sort_unstable_by(|a, b| if is_highest { b.cmp(a) } else { a.cmp(b) });
            left_out.extend(numbers.drain(count.min(numbers.len())..));
        }
        if let Some(dropped) = dropped {
            left_out.extend(self.summary.dropped(numbers.clone(), counts));
            dropped.extend(left_out.into_iter().map(|amount| Scalar::new(kind, amount)));
        }
        let (figure, ran) = if self.listed.is_some() { (0, 0) } else { figures[group] };
        let (figure, length) = (Number::ratio(figure, *denominator), numbers.len() + ran as usize);
        let figure = self.accumulator.floats.added_to(figure, group)?;
        match self.summary.combine {
            _ if ran == 0 => self.summary.of(&mut numbers, counts),
            Combine::Mean => figure
                .with_all(Operator::Add, &numbers)?
                .over(&Number::whole(length as i64))
                .map(Some),
            Combine::Deviation(fewer) => {
                let squares = Number::wide(squares[group], i128::from(*denominator).pow(2));
                deviation(&numbers, [figure, squares], length, fewer)
            }
            _ => {
                numbers.push(figure);
                self.summary.of(&mut numbers, counts)
            }
        }
    }
}
