//! Floats with proven bounds on their errors, one for each row of a batch. They settle most roundings of roots
//! and long fractions, whose exact arithmetic is slow.

use super::operator::Operator;
use super::rounding::Rounding;
use super::scalar::{Absence, Kind};
use super::vector::{DECLINED, Denominators, PRESENT, RationalVector, worse_states};
use crate::base::vector::widest;

/// No [approximation](super::Number::approximate), and no operation, is off by more than this share.
const ERROR: f64 = 1e-14;
/// A float of another size may have lost digits, or may yet.
const SIZES: std::ops::Range<f64> = 1e-100..1e100;

/// A function whose results are seldom fractions.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Curve {
    Root,
    Power,
    Logarithm,
}

pub(crate) struct Approximations {
    /// Each float with how far its number may be from it. That is NaN if it is not known.
    lanes: Vec<[f64; 2]>,
    /// Empty if every lane is present.
    states: Vec<u8>,
}

#[inline(always)]
fn lane(float: f64, inherited: f64) -> [f64; 2] {
    let is_sound = (SIZES.start <= float.abs()) & (float.abs() < SIZES.end) | (float == 0.0);
    [float, if is_sound { (inherited + ERROR * float.abs()) * (1.0 + ERROR) } else { f64::NAN }]
}

impl Approximations {
    /// From what [`Number::approximate`](super::Number::approximate) gives for each row, or else its state.
    pub(crate) fn gathered(rows: usize, mut float: impl FnMut(usize) -> Result<f64, u8>) -> Self {
        let mut states = Vec::new();
        let own = |row: usize| {
            let float = float(row).unwrap_or_else(|state| {
                states.resize(rows, PRESENT);
                states[row] = state;
                1.0
            });
            lane(float, 0.0)
        };
        Self { lanes: (0..rows).map(own).collect(), states }
    }

    pub(crate) fn of(vector: &RationalVector) -> Option<Self> {
        (vector.kind == Kind::Number).then_some(())?;
        let Some(bottom) = vector.common_denominator().filter(|_| vector.states.is_empty()) else {
            let quotient = |row| vector.lane(row).map(|(top, bottom)| top as f64 / bottom as f64);
            let float = |row| {
                quotient(row).or_else(|_| vector.amount(row).map(|it| it.approximate_or_nan()))
            };
            return Some(Self::gathered(vector.len(), float));
        };
        let lanes = vector.numerators.iter().map(|&top| lane(top as f64 / bottom as f64, 0.0));
        Some(Self { lanes: lanes.collect(), states: Vec::new() })
    }

    /// The lanes of these rows. One past the end has no value.
    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        let own = |&row: &u32| self.lanes.get(row as usize).copied().unwrap_or(lane(1.0, 0.0));
        let state = |&row: &u32| match (row as usize) < self.lanes.len() {
            true => self.states.get(row as usize).copied().unwrap_or(PRESENT),
            false => Absence::NO_VALUE.0,
        };
        let are_present = self.states.is_empty()
            && rows.iter().fold(0, |last, &row| last.max(row as usize)) < self.lanes.len();
        let states = if are_present { Vec::new() } else { rows.iter().map(state).collect() };
        Self { lanes: rows.iter().map(own).collect(), states }
    }

    pub(crate) fn negated(mut self) -> Self {
        self.lanes.iter_mut().for_each(|lane| lane[0] = -lane[0]);
        self
    }

    pub(crate) fn apply(self, operator: Operator, other: &Self) -> Self {
        match operator {
            Operator::Add => {
                self.with(other, |[a, a_error], [b, b_error]| lane(a + b, a_error + b_error))
            }
            Operator::Subtract => {
                self.with(other, |[a, a_error], [b, b_error]| lane(a - b, a_error + b_error))
            }
            Operator::Multiply => self.with(other, |[a, a_error], [b, b_error]| {
                lane(a * b, a_error * (b.abs() + b_error) + b_error * a.abs())
            }),
            Operator::Divide => self.with(other, |[a, a_error], [b, b_error]| {
                let quotient =
                    lane(a / b, (a_error + (a / b).abs() * b_error) / (b.abs() - b_error));
                if b.abs() > 2.0 * b_error { quotient } else { [1.0, f64::NAN] }
            }),
        }
    }

    /// The function of its `arguments`. The error is not known where the first may be 0 or less.
    pub(crate) fn along(curve: Curve, mut arguments: Vec<Self>) -> Self {
        // By how much the logarithms of a float and of its number may differ.
        let spread =
            |[x, error]: [f64; 2]| if x > 2.0 * error { 2.0 * error / x } else { f64::NAN };
        // Of a result whose logarithm is known so well.
        let within = |float: f64, spread: f64| {
            lane(float, if spread < 0.5 && float != 0.0 { 2.0 * spread * float } else { f64::NAN })
        };
        let mut first = arguments.remove(0);
        let mut each = |work: &dyn Fn([f64; 2]) -> [f64; 2]| {
            first.lanes.iter_mut().for_each(|x| *x = work(*x))
        };
        match curve {
            Curve::Root => each(&|x| within(x[0].sqrt(), spread(x))),
            Curve::Logarithm => each(&|x| lane(x[0].ln(), spread(x))),
            Curve::Power => {
                return first.with(&arguments[0], |x, [y, y_error]| {
                    // Its exponent bounds the size of its logarithm.
                    let logarithm =
                        0.7 * f64::from((x[0].to_bits() >> 52).abs_diff(1023) as u32 + 1);
                    within(x[0].powf(y), (y.abs() + y_error) * spread(x) + logarithm * y_error)
                });
            }
        }
        first
    }

    #[inline(always)]
    fn with(mut self, other: &Self, work: impl Fn([f64; 2], [f64; 2]) -> [f64; 2]) -> Self {
        widest(
            #[inline(always)]
            || {
                self.lanes
                    .iter_mut()
                    .zip(&other.lanes)
                    .for_each(|(own, &other)| *own = work(*own, other))
            },
        );
        Self { states: worse_states(&self.states, &other.states), ..self }
    }

    /// A row is declined unless all that lies within its error is rounded alike.
    pub(crate) fn rounded(mut self, rounding: Rounding, places: i64) -> Option<RationalVector> {
        let (scale, rows) = (10i64.checked_pow(places.try_into().ok()?)?, self.lanes.len());
        let shift = if rounding == Rounding::HalfAwayFromZero { 0.5 } else { 0.0 };
        let round = |(row, &[float, error]): (usize, &[f64; 2])| {
            let steps = float * scale as f64 + shift;
            let error = error * scale as f64 + (steps.abs() + 1.0) * ERROR;
            let floor = steps as i64 - i64::from(steps < 0.0 && steps > -1e15);
            let rest = steps - floor as f64;
            let is_missing =
                self.states.get(row).is_some_and(|&state| state != PRESENT) && !error.is_nan();
            if !(rest > error && 1.0 - rest > error || is_missing) {
                self.states.resize(rows, PRESENT);
                self.states[row] = DECLINED;
                return 0;
            }
            if is_missing { 0 } else { floor + i64::from(rounding == Rounding::Ceiling) }
        };
        let steps = self.lanes.iter().enumerate().map(round).collect();
        RationalVector::new(Kind::Number, steps, Denominators::Common(scale), self.states)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Approximations, Operator, Rounding};
    use crate::value::Number;

    proptest! {
        #![proptest_config(crate::seeded(5000))]

        #[test]
        fn a_rounding_that_is_settled_is_the_exact_one(
            (top, bottom, square) in (-2000..2000i64, 1..41i64, 1..50i64),
            operator in prop::sample::select(&[Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide][..]),
            rounding in prop::sample::select(&[Rounding::HalfAwayFromZero, Rounding::Floor, Rounding::Ceiling][..]),
            places in 0..15i64,
        ) {
            let (left, right) = (Number::ratio(top, bottom), Number::whole(square).square_root().unwrap());
            let [own, other] = [&left, &right].map(|it| Approximations::gathered(1, |_| Ok(it.approximate())));
            let exact = match operator {
                Operator::Add => left.plus(&right),
                Operator::Subtract => left.minus(&right),
                Operator::Multiply => left.times(&right),
                Operator::Divide => left.over(&right),
            };
            let (exact, found) = (exact.unwrap(), own.apply(operator, &other).rounded(rounding, places).unwrap());
            match found.amount(0) {
                Ok(found) => prop_assert_eq!(&*found, &exact.rounded(rounding, places).unwrap()),
                Err(_) => prop_assert!(exact.terms().is_some() || places > 4),
            }
        }
    }
}
