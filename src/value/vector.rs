//! One value for each row of a batch, as machine integers, and exact arithmetic on them.
//!
//! Every vector knows a bound on its numerators. An operation checks the bounds once, gives
//! `None` if anything could overflow, and then runs a loop with no checks in it. What does not fit is worked out lane by
//! lane, on [`Number`]s.

use std::borrow::Cow;

use num_integer::Integer;

use super::number::{Number, Unworkable};
use super::operator::{Comparison, Operator};
use super::rounding::Rounding;
use super::scalar::{Absence, Kind, Scalar};

use crate::base::vector::{collected, places_of, widest};

/// A lane's state is this, [`DECLINED`], or an [`Absence`]. Of two states the greater wins.
pub(crate) const PRESENT: u8 = 0;

/// The row is left to the row evaluator, unless the vector has it among its oversized values.
pub(crate) const DECLINED: u8 = u8::MAX;

#[derive(Clone)]
pub(crate) struct RationalVector {
    pub(crate) kind: Kind,
    /// Even where a lane is not present, these keep within `bound`.
    pub(crate) numerators: Vec<i64>,
    pub(crate) denominators: Denominators,
    pub(crate) bound: i64,
    /// Empty if every lane is present.
    pub(crate) states: Vec<u8>,
    /// By row: a value that is declined only as it is no fraction of two words. Empty if none is.
    oversized: Vec<Option<Number>>,
}

/// All positive.
#[derive(Clone)]
pub(crate) enum Denominators {
    Common(i64),
    Each(Vec<i64>),
}

fn zip(a: &[i64], b: &[i64], work: impl Fn(i64, i64) -> i64) -> Vec<i64> {
    collected(a.iter().zip(b).map(move |(&a, &b)| work(a, b)))
}

fn each_of(lanes: &[i64], work: impl Fn(i64) -> i64) -> Vec<i64> {
    collected(lanes.iter().map(move |&it| work(it)))
}

pub(super) fn worse_states(a: &[u8], b: &[u8]) -> Vec<u8> {
    match (a, b) {
        ([], only) | (only, []) => only.to_vec(),
        _ => a.iter().zip(b).map(|(&a, &b)| a.max(b)).collect(),
    }
}

pub(crate) fn has_declined(states: &[u8]) -> bool {
    memchr::memchr(DECLINED, states).is_some()
}

pub(crate) fn checked_lcm(a: i64, b: i64) -> Option<i64> {
    (a / a.gcd(&b)).checked_mul(b)
}

impl RationalVector {
    pub(crate) fn new(
        kind: Kind,
        numerators: Vec<i64>,
        denominators: Denominators,
        states: Vec<u8>,
    ) -> Option<Self> {
        // At most twice the greatest size, and cheaper to find.
        let bits = widest(
            #[inline(always)]
            || numerators.iter().fold(0, |bits, it| bits | it.unsigned_abs()),
        );
        let bound = bits.try_into().ok()?;
        Some(Self { kind, numerators, denominators, bound, states, oversized: Vec::new() })
    }

    /// All are present, and within `bound`.
    pub(crate) fn plain(kind: Kind, numerators: Vec<i64>, denominator: i64, bound: i64) -> Self {
        let denominators = Denominators::Common(denominator);
        Self { kind, numerators, denominators, bound, states: Vec::new(), oversized: Vec::new() }
    }

    pub(crate) fn truths(numerators: Vec<i64>, states: Vec<u8>) -> Self {
        Self { states, ..Self::plain(Kind::Truth, numerators, 1, 1) }
    }

    pub(crate) fn repeated(reading: &Result<Scalar, Absence>, rows: usize) -> Option<Self> {
        let Scalar { kind, amount } = match reading {
            Ok(scalar) => scalar,
            Err(absence) => return Self::gathered(Kind::Number, rows, |_| Err(absence.0)),
        };
        match amount.lowest_terms() {
            Some((top, bottom)) => {
                Some(Self::plain(*kind, vec![top; rows], bottom, top.checked_abs()?))
            }
            None => Self::of_amounts(*kind, rows, |_| Ok(amount.clone())),
        }
    }

    /// A vector from each row's numerator and denominator, or its state if that is not present.
    #[inline(always)]
    pub(crate) fn gathered(
        kind: Kind,
        rows: usize,
        mut lane: impl FnMut(usize) -> Result<(i64, i64), u8>,
    ) -> Option<Self> {
        let (mut tops, mut bottoms, mut states) = (vec![0; rows], vec![1; rows], Vec::new());
        let (mut usual, mut varies) = (None, false);
        for row in 0..rows {
            match lane(row) {
                Ok((top, bottom)) => {
                    (tops[row], bottoms[row]) = (top, bottom);
                    varies |= *usual.get_or_insert(bottom) != bottom;
                }
                Err(state) => {
                    states.resize(rows, PRESENT);
                    states[row] = state;
                }
            }
        }
        let denominators = match varies {
            true => Denominators::Each(bottoms),
            false => Denominators::Common(usual.unwrap_or(1)),
        };
        Self::new(kind, tops, denominators, states)
    }

    /// A vector from each row's value, of any size, or its state if that is not present.
    #[inline(always)]
    pub(crate) fn of_amounts(
        kind: Kind,
        rows: usize,
        mut lane: impl FnMut(usize) -> Result<Number, u8>,
    ) -> Option<Self> {
        let mut oversized = Vec::new();
        let vector = Self::gathered(
            kind,
            rows,
            #[inline(always)]
            |row| {
                let amount = lane(row)?;
                amount.terms().filter(|it| it.0 != i64::MIN).ok_or_else(|| {
                    if oversized.is_empty() {
                        oversized.resize_with(rows, || None);
                    }
                    oversized[row] = Some(amount);
                    DECLINED
                })
            },
        );
        Some(Self { oversized, ..vector? })
    }

    pub(crate) fn with_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.numerators.len()
    }

    /// Takes a row's value away, whatever its size.
    pub(crate) fn set_absent(&mut self, row: usize, absence: Absence) {
        self.states.resize(self.len(), PRESENT);
        self.states[row] = absence.0;
        self.oversized.get_mut(row).map(Option::take);
    }

    /// Gives the rows for which `states` has one that state, or else if `are_zeros` the number 0.
    pub(crate) fn clear(&mut self, states: Vec<u8>, are_zeros: bool) {
        widest(
            #[inline(always)]
            || {
                for (top, &state) in self.numerators.iter_mut().zip(&states) {
                    *top &= -i64::from(state == PRESENT);
                }
            },
        );
        self.states = match &self.states[..] {
            [] if are_zeros => Vec::new(),
            [] => states,
            own => {
                let new = |(&own, &state): (&u8, &u8)| {
                    if state == PRESENT {
                        own
                    } else if are_zeros {
                        PRESENT
                    } else {
                        state
                    }
                };
                own.iter().zip(&states).map(new).collect()
            }
        };
    }

    /// Whether some value is known, and yet is not among the numerators.
    pub(crate) fn has_oversized(&self) -> bool {
        !self.oversized.is_empty()
    }

    /// The states, in which an oversized value is present. Empty if all are.
    pub(crate) fn known_states(&self) -> Cow<'_, [u8]> {
        if !self.has_oversized() {
            return Cow::from(&self.states);
        }
        let states: Vec<u8> = (0..self.len()).map(|row| self.known_state(row)).collect();
        if states.iter().all(|&it| it == PRESENT) { Cow::default() } else { states.into() }
    }

    #[inline]
    pub(crate) fn known_state(&self, row: usize) -> u8 {
        self.amount(row).err().unwrap_or(PRESENT)
    }

    /// The row's value, of any size, or else its state.
    #[inline(always)]
    pub(crate) fn amount(&self, row: usize) -> Result<Cow<'_, Number>, u8> {
        match self.lane(row) {
            Ok((top, bottom)) => Ok(Cow::Owned(Number::ratio(top, bottom))),
            Err(DECLINED) => {
                self.oversized.get(row).and_then(Option::as_ref).map(Cow::Borrowed).ok_or(DECLINED)
            }
            Err(absence) => Err(absence),
        }
    }

    #[inline]
    pub(crate) fn state(&self, row: usize) -> u8 {
        self.states.get(row).copied().unwrap_or(PRESENT)
    }

    #[inline]
    pub(crate) fn terms(&self, row: usize) -> (i64, i64) {
        match &self.denominators {
            Denominators::Common(common) => (self.numerators[row], *common),
            Denominators::Each(each) => (self.numerators[row], each[row]),
        }
    }

    #[inline]
    pub(crate) fn lane(&self, row: usize) -> Result<(i64, i64), u8> {
        match self.state(row) {
            PRESENT => Ok(self.terms(row)),
            state => Err(state),
        }
    }

    /// The row's value, unless it is declined.
    #[inline]
    pub(crate) fn reading(&self, row: usize) -> Option<Result<Scalar, Absence>> {
        match self.amount(row) {
            Ok(amount) => Some(Ok(Scalar::new(self.kind, amount.into_owned()))),
            Err(DECLINED) => None,
            Err(absence) => Some(Err(Absence(absence))),
        }
    }

    /// The rows that are missing or declined.
    pub(crate) fn rows_in_doubt(&self) -> Vec<usize> {
        let flags = collected(self.states.iter().map(|&state| state != PRESENT));
        places_of(&flags)
    }

    /// The rows that have no value.
    pub(crate) fn missing_rows(&self) -> impl Iterator<Item = usize> {
        self.rows_in_doubt().into_iter().filter(|&row| self.states[row] != DECLINED)
    }

    /// For each row, whether it is present and true. Or else the opposite, if that is `wanted`.
    pub(crate) fn flags(&self, wanted: bool) -> Vec<bool> {
        widest(
            #[inline(always)]
            || {
                let mut flags = vec![false; self.len()];
                flags.iter_mut().zip(&self.numerators).for_each(|(flag, &top)| *flag = top != 0);
                flags.iter_mut().zip(&self.states).for_each(|(flag, &it)| *flag &= it == PRESENT);
                flags.iter_mut().for_each(|flag| *flag = *flag == wanted);
                flags
            },
        )
    }

    /// That of all values that are known.
    pub(crate) fn common_denominator(&self) -> Option<i64> {
        match self.denominators {
            Denominators::Common(common) if !self.has_oversized() => Some(common),
            _ => None,
        }
    }

    /// With other numerators. An oversized value is declined.
    pub(crate) fn mapped(&self, change: impl Fn(i64) -> i64) -> Self {
        Self {
            numerators: each_of(&self.numerators, change),
            denominators: self.denominators.clone(),
            states: self.states.clone(),
            oversized: Vec::new(),
            ..*self
        }
    }

    /// With other signs: `change` does to a numerator what `exact` does to a number.
    pub(crate) fn signed(&self, change: impl Fn(i64) -> i64, exact: fn(&Number) -> Number) -> Self {
        Self {
            oversized: self.oversized.iter().map(|it| it.as_ref().map(exact)).collect(),
            ..self.mapped(change)
        }
    }

    /// With each two lanes changing places.
    pub(crate) fn swapped(&self) -> Self {
        fn swap<T>(lanes: &mut [T]) {
            lanes.as_chunks_mut::<2>().0.iter_mut().for_each(|pair| pair.reverse());
        }
        let mut swapped = self.clone();
        swap(&mut swapped.numerators);
        swap(&mut swapped.states);
        swap(&mut swapped.oversized);
        if let Denominators::Each(each) = &mut swapped.denominators {
            swap(each);
        }
        swapped
    }

    /// Times a constant.
    pub(crate) fn scaled(&self, kind: Kind, factor: &Number) -> Option<Self> {
        let lane = |row| self.amount(row)?.times(factor).or(Err(DECLINED));
        self.scaled_in_common(kind, factor).or_else(|| Self::of_amounts(kind, self.len(), lane))
    }

    fn scaled_in_common(&self, kind: Kind, factor: &Number) -> Option<Self> {
        let (common, (top, bottom)) = (self.common_denominator()?, factor.lowest_terms()?);
        let shared = top.checked_abs()?.gcd(&common);
        let (top, bottom) = (top / shared, bottom.checked_mul(common / shared)?);
        let bound = self.bound.checked_mul(top.abs())?;
        let scaled = if top == 1 { self.clone() } else { self.mapped(|it| it * top) };
        Some(Self { kind, bound, denominators: Denominators::Common(bottom), ..scaled })
    }

    /// The numerators over `denominator`, a multiple of the common one, and their bound.
    pub(crate) fn over(&self, denominator: i64) -> Option<(Cow<'_, [i64]>, i64)> {
        let scale = denominator / self.common_denominator()?;
        let bound = self.bound.checked_mul(scale)?;
        Some(match scale {
            1 => (Cow::from(&self.numerators), bound),
            _ => (each_of(&self.numerators, |it| it * scale).into(), bound),
        })
    }

    pub(crate) fn apply(&self, operator: Operator, other: &Self) -> Option<Self> {
        let kind = self.kind.after(operator, other.kind)?;
        self.in_common(kind, operator, other)
            .or_else(|| self.in_words(kind, operator, other))
            .or_else(|| match operator {
                Operator::Add => self.by_lane(kind, other, Number::plus),
                Operator::Subtract => self.by_lane(kind, other, Number::minus),
                Operator::Multiply => self.by_lane(kind, other, Number::times),
                Operator::Divide => self.by_lane(kind, other, Number::over),
            })
    }

    fn in_common(&self, kind: Kind, operator: Operator, other: &Self) -> Option<Self> {
        let (b, d) = (self.common_denominator()?, other.common_denominator()?);
        let (left, right) = (&self.numerators, &other.numerators);
        let (numerators, denominator, bound) = match operator {
            Operator::Add | Operator::Subtract => {
                let common = checked_lcm(b, d)?;
                let (p, q) = (common / b, common / d);
                let bound =
                    (self.bound.checked_mul(p)?).checked_add(other.bound.checked_mul(q)?)?;
                let sums = match (p, if operator == Operator::Add { q } else { -q }) {
                    (1, 1) => zip(left, right, |a, c| a + c),
                    (1, q) => zip(left, right, |a, c| a + c * q),
                    (p, 1) => zip(left, right, |a, c| a * p + c),
                    (p, q) => zip(left, right, |a, c| a * p + c * q),
                };
                (sums, common, bound)
            }
            Operator::Multiply => {
                let (denominator, bound) =
                    (b.checked_mul(d)?, self.bound.checked_mul(other.bound)?);
                (zip(left, right, |a, c| a * c), denominator, bound)
            }
            Operator::Divide => return None,
        };
        let states = worse_states(&self.states, &other.states);
        let denominators = Denominators::Common(denominator);
        Some(Self { kind, numerators, denominators, bound, states, oversized: Vec::new() })
    }

    /// With a denominator for each row, unless some row overflows or divides by zero.
    fn in_words(&self, kind: Kind, operator: Operator, other: &Self) -> Option<Self> {
        (!self.has_oversized() && !other.has_oversized()).then_some(())?;
        let states = worse_states(&self.states, &other.states);
        let (mut tops, mut bottoms) = (vec![0; self.len()], vec![1; self.len()]);
        for (row, (top, bottom)) in tops.iter_mut().zip(&mut bottoms).enumerate() {
            let ((a, b), (c, d)) = (self.terms(row), other.terms(row));
            let c = if operator == Operator::Subtract { -c } else { c };
            (*top, *bottom) = match operator {
                _ if states.get(row).is_some_and(|&it| it != PRESENT) => continue,
                Operator::Multiply => (a.checked_mul(c)?, b.checked_mul(d)?),
                Operator::Divide if c == 0 => return None,
                Operator::Divide => (a.checked_mul(d * c.signum())?, b.checked_mul(c.abs())?),
                _ if b == d => (a.checked_add(c)?, b),
                _ if d > b && d % b == 0 => (a.checked_mul(d / b)?.checked_add(c)?, d),
                _ if b > d && b % d == 0 => (c.checked_mul(b / d)?.checked_add(a)?, b),
                _ => (a.checked_mul(d)?.checked_add(c.checked_mul(b)?)?, b.checked_mul(d)?),
            };
        }
        let denominators = match bottoms.split_first() {
            Some((first, others)) if others.iter().all(|it| it == first) => {
                Denominators::Common(*first)
            }
            _ => Denominators::Each(bottoms),
        };
        Self::new(kind, tops, denominators, states)
    }

    /// A row that `work` fails on is declined.
    fn by_lane(
        &self,
        kind: Kind,
        other: &Self,
        work: impl Fn(&Number, &Number) -> Result<Number, Unworkable>,
    ) -> Option<Self> {
        Self::of_amounts(
            kind,
            self.len(),
            #[inline(always)]
            |row| match (self.amount(row), other.amount(row)) {
                (Ok(left), Ok(right)) => work(&left, &right).or(Err(DECLINED)),
                (left, right) => Err(left.err().max(right.err()).unwrap_or(DECLINED)),
            },
        )
    }

    pub(crate) fn compared(&self, comparison: Comparison, other: &Self) -> Option<Self> {
        let kind = self.kind.with(other.kind)?;
        if kind == Kind::Truth && comparison.is_ordering() {
            return None;
        }
        let answers = [-1, 0, 1].map(|side| i64::from(comparison.holds(side.cmp(&0))));
        let answer = |order: std::cmp::Ordering| answers[(order as i8 + 1) as usize];
        let in_common = || {
            let common = checked_lcm(self.common_denominator()?, other.common_denominator()?)?;
            let (own, others) = (self.over(common)?.0, other.over(common)?.0);
            // The answer for one of the three cases differs from that for the other two.
            Some(match answers {
                [less, equal, greater] if less == greater => {
                    zip(&own, &others, |a, c| i64::from(a != c) ^ equal)
                }
                [less, equal, _] if less == equal => {
                    zip(&own, &others, |a, c| i64::from(a > c) ^ equal)
                }
                [_, equal, _] => zip(&own, &others, |a, c| i64::from(a < c) ^ equal),
            })
        };
        match in_common() {
            Some(truths) => Some(Self::truths(truths, worse_states(&self.states, &other.states))),
            None => self.by_lane(Kind::Truth, other, |left, right| {
                Ok(Number::whole(answer(left.cmp(right))))
            }),
        }
    }

    pub(crate) fn rounded(&self, rounding: Rounding, places: i64) -> Option<Self> {
        let lane = |row| self.amount(row)?.rounded(rounding, places).or(Err(DECLINED));
        self.rounded_in_words(rounding, places)
            .or_else(|| Self::of_amounts(self.kind, self.len(), lane))
    }

    fn rounded_in_words(&self, rounding: Rounding, places: i64) -> Option<Self> {
        let scale = 10i64.checked_pow(places.try_into().ok()?)?;
        if self.common_denominator().is_some_and(|common| scale % common == 0) {
            return Some(self.clone());
        }
        self.bound.checked_mul(scale).filter(|_| !self.has_oversized())?;
        let steps = (0..self.len()).map(|row| {
            let (top, bottom) = self.terms(row);
            rounding.divide(top * scale, bottom)
        });
        Self::new(self.kind, steps.collect(), Denominators::Common(scale), self.states.clone())
    }
}
