//! A fraction of thousands of digits, such as the mean of a thousand ratios.
//!
//! It is kept as the calculation that makes it, with a [`Ball`] around its value. The ball settles nearly
//! every comparison and rounding, and the digits are worked out only for the others.

use std::cmp::Ordering;
use std::fmt;
use std::sync::{Arc, OnceLock};

use num_traits::{Signed, Zero};

use super::ball::Ball;
use super::number::{LongFraction, Number, Terms, Unworkable};
use super::operator::Operator;
use super::rounding::Rounding;

/// The most that the numerator and the denominator may have together, before they are reduced.
/// Past this, or past [`DEEPEST`], only the ball is kept, as of an irrational number.
const MOST_BITS: u64 = 1 << 23;
/// Working out the digits recurses through the operands that are long too.
const DEEPEST: u32 = 400;
/// A ball with fewer digits is made afresh from the exact value.
const FEWEST_DIGITS: usize = 22;

impl LongFraction {
    pub(super) fn number(operator: Operator, operands: Vec<Number>) -> Result<Number, Unworkable> {
        let long_operands = operands.iter().filter_map(Number::as_long);
        let depth = 1 + long_operands.map(|long| long.depth).max().unwrap_or(0);
        let bits_of = |operand: &Number| match (operand.as_long(), operand.terms()) {
            (Some(long), _) => long.bits,
            (_, Some((top, bottom))) => {
                u64::from((top.unsigned_abs() | 1).ilog2() + bottom.ilog2()) + 2
            }
            _ => operand.big().numer().bits() + operand.big().denom().bits(),
        };
        let bits = operands.iter().map(bits_of).sum();
        if operator == Operator::Multiply && operands.iter().any(Number::is_zero) {
            return Ok(Number::whole(0));
        }
        // A ball that has once left its range has lost digits that its radius does not show.
        let step = |so_far: Option<Ball>, next: Option<Ball>| {
            let ball = operator.apply(so_far?, next?);
            (ball.is_usable() || ball.may_be_zero()).then_some(ball)
        };
        let ball = operands.iter().map(Number::ball).reduce(step).flatten();
        let ball = ball.ok_or(Unworkable::TooLarge)?;
        if bits > MOST_BITS || depth > DEEPEST {
            return Number::of_ball(ball, true).ok_or(Unworkable::TooLarge);
        }
        Self { ball, operator, operands, bits, depth, terms: OnceLock::new() }.shortened()
    }

    pub(super) fn negative_of(number: &Number) -> Arc<Self> {
        let &Self { ball, bits, depth, .. } = number.as_long().expect("the number is long");
        let (operator, operands) = (Operator::Subtract, vec![Number::whole(0), number.clone()]);
        let terms = OnceLock::new();
        Arc::new(Self { ball: -ball, operator, operands, bits, depth: depth + 1, terms })
    }

    /// The number in a short form, if long terms have cancelled.
    fn shortened(mut self) -> Result<Number, Unworkable> {
        if !self.ball.has_digits(FEWEST_DIGITS) {
            let (top, bottom) = self.terms();
            if top.is_zero() {
                return Ok(Number::whole(0));
            }
            let ball = Ball::of_ratio(top, bottom);
            self.ball = ball.is_usable().then_some(ball).ok_or(Unworkable::TooLarge)?;
        }
        let decimal = self.ball.to_decimal(18).filter(|&decimal| self.ball.contains(decimal));
        let short = decimal.map(Number::of_wide).filter(|short| {
            let ((a, b), (c, d)) = (self.terms(), short.unreduced());
            a * d == c * b
        });
        Ok(short.unwrap_or_else(|| Number::of_long(Arc::new(self))))
    }

    pub(super) fn terms(&self) -> &Terms {
        self.terms.get_or_init(|| worked_out(self.operator, &self.operands))
    }

    pub(super) fn rounded(&self, rounding: Rounding, places: i64) -> Result<Number, Unworkable> {
        // The ball is far narrower than this.
        let near = self.ball.to_decimal(20).map(Number::of_wide).ok_or(Unworkable::TooLarge)?;
        let slack = near.abs().times(&Number::power_of_ten(-18)?)?;
        let low = near.minus(&slack)?.rounded(rounding, places)?;
        if low == near.plus(&slack)?.rounded(rounding, places)? {
            return Ok(low);
        }
        let ((top, bottom), scale) = (self.terms(), Number::power_of_ten(places)?);
        let (up, down) = scale.unreduced();
        Number::limited(rounding.divide(top * up, bottom * down).into())?.over(&scale)
    }

    /// The order of two numbers of which one is long, unless that takes their digits.
    pub(super) fn evident_order(left: &Number, right: &Number) -> Option<Ordering> {
        let gap = left.ball()? - right.ball()?;
        if gap.is_usable() && !gap.may_be_zero() {
            return Some(gap.nearest_float().total_cmp(&0.0));
        }
        let (left, right) = (left.as_long()?, right.as_long()?);
        let is_same = std::ptr::eq(left, right)
            || left.operator == right.operator && left.operands == right.operands;
        is_same.then_some(Ordering::Equal)
    }
}

/// By halves, as multiplying two long numbers is quicker than many times a long by a short one.
fn worked_out(operator: Operator, operands: &[Number]) -> Terms {
    if let [only] = operands {
        return only.unreduced();
    }
    let (first, second) = operands.split_at(operands.len() / 2);
    let ((a, b), (c, d)) = (worked_out(operator, first), worked_out(operator, second));
    match operator {
        Operator::Add => (a * &d + c * &b, b * d),
        Operator::Subtract => (a * &d - c * &b, b * d),
        Operator::Multiply => (a * c, b * d),
        Operator::Divide => (a * d * c.signum(), b * c.abs()),
    }
}

/// Formulas are told apart by this text, so it is the exact value.
impl fmt::Debug for LongFraction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("LongFraction").field(self.terms()).finish()
    }
}
