//! What comes of a root, a power or a logarithm that is no fraction.
//!
//! Arithmetic goes on with all the digits of a [`Ball`], and only comparisons and printing see fewer.
//! So roundings do not add up, and two ways to one value give one number.

use super::ball::Ball;
use super::number::{Irrational, Number};
use super::rounding::Rounding;

const COMPARED_DIGITS: usize = 20;
pub(super) const PRINTED_DIGITS: i64 = 15;

impl Irrational {
    /// The decimal that it prints as, unless it is a quotient.
    pub(super) fn printed(&self) -> Option<Number> {
        (!self.is_quotient).then_some(())?;
        let decimal = Number::of_wide(self.decimal);
        decimal.rounded(Rounding::HalfAwayFromZero, PRINTED_DIGITS - 1 - decimal.magnitude()).ok()
    }

    pub(super) fn negated(&self) -> Self {
        Self { ball: -self.ball, decimal: self.decimal.negated(), ..*self }
    }
}

impl Number {
    pub(crate) fn is_irrational(&self) -> bool {
        self.as_irrational().is_some()
    }

    /// It is exact again if it is within its error of 0 or of a simple fraction, as `sqrt(2) * sqrt(8)`
    /// is. There is none beyond the range of a ball.
    pub(super) fn of_ball(ball: Ball, is_quotient: bool) -> Option<Self> {
        match ball.is_usable().then(|| ball.simple_fraction()).flatten() {
            Some((top, bottom)) => Some(Self::ratio(top, bottom)),
            None => Self::of_digits(ball, is_quotient, false),
        }
    }

    /// The same for one that is known to be no fraction.
    pub(super) fn of_surd(ball: Ball, is_quotient: bool) -> Option<Self> {
        Self::of_digits(ball, is_quotient, true)
    }

    fn of_digits(ball: Ball, is_quotient: bool, is_surd: bool) -> Option<Self> {
        if ball.may_be_zero() {
            return Some(Self::whole(0));
        }
        ball.is_usable().then_some(())?;
        let decimal = ball.to_decimal(COMPARED_DIGITS)?;
        Some(Self::of_irrational(Irrational { ball, decimal, is_quotient, is_surd }))
    }
}
