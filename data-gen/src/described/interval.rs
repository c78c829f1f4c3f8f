//! The least and the most that a formula can give, when only the like is known of its names.

use super::expr::{Expr, Operator};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Interval {
    pub(super) const ANY: Self = Self { low: -(1 << 125), high: 1 << 125 };
    pub(super) const UNDECIDED: Self = Self { low: 0, high: 1 };

    pub(super) const fn just(number: i128) -> Self {
        Self { low: number, high: number }
    }

    fn around(numbers: impl IntoIterator<Item = i128>) -> Self {
        let widen =
            |it: Self, number: i128| Self { low: it.low.min(number), high: it.high.max(number) };
        let whole = numbers.into_iter().fold(Self { low: i128::MAX, high: i128::MIN }, widen);
        let [low, high] = [whole.low, whole.high].map(|it| it.clamp(Self::ANY.low, Self::ANY.high));
        Self { low, high }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self::around([self.low.saturating_add(other.low), self.high.saturating_add(other.high)])
    }

    pub(super) fn times(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }

    /// For an operation that only rises, or only falls, with each operand.
    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        Self::around(
            [self.low, self.high]
                .into_iter()
                .flat_map(|a| [other.low, other.high].map(|b| apply(a, b))),
        )
    }

    fn with(self, operator: Operator, other: Self) -> Self {
        let apply = |a, b| operator.apply(a, b).unwrap_or(i128::MAX);
        let truth = |always: bool, never: bool| Self { low: always.into(), high: (!never).into() };
        match operator {
            _ if self.low == self.high && other.low == other.high => {
                operator.apply(self.low, other.low).map_or(Self::ANY, Self::just)
            }
            Operator::Add => self.plus(other),
            Operator::Subtract => self.corners(other, i128::saturating_sub),
            Operator::Signed if other.low >= 0 => self,
            Operator::Signed => self.corners(other, |a, b| a.saturating_mul(b.signum())),
            Operator::Multiply => self.times(other),
            Operator::Min | Operator::Max | Operator::And | Operator::Or => {
                self.corners(other, apply)
            }
            Operator::Divide if other.low > 0 || other.high < 0 => self.corners(other, apply),
            Operator::Power if self.low >= 0 && other.low >= 0 => self.corners(other, apply),
            Operator::Power if other.low == other.high && (0..=100).contains(&other.low) => {
                let power = |it: i128| it.saturating_pow(other.low as u32);
                Self::around([self.low, self.high, 0.min(self.high).max(self.low)].map(power))
            }
            Operator::Remainder if other.low > 0 => {
                let is_one_turn = other.low == other.high
                    && self.low.div_euclid(other.low) == self.high.div_euclid(other.low);
                if is_one_turn {
                    self.corners(other, apply)
                } else {
                    Self { low: 0, high: other.high - 1 }
                }
            }
            Operator::Divide | Operator::Power | Operator::Remainder => Self::ANY,
            Operator::Gcd => {
                let [own, others] =
                    [self, other].map(|it| it.low.saturating_abs().max(it.high.saturating_abs()));
                let are_positive = self.low > 0 && other.low > 0;
                Self {
                    low: are_positive.into(),
                    high: if are_positive { own.min(others) } else { own.max(others) },
                }
            }
            Operator::AtMost => truth(self.high <= other.low, self.low > other.high),
            Operator::Equal => truth(false, self.low > other.high || self.high < other.low),
        }
    }
}

impl Expr {
    /// `leaf` tells of each part that reads an item or a sum.
    pub(super) fn estimate(&self, leaf: &impl Fn(&Self) -> Interval) -> Interval {
        match self {
            Self::Constant(number) => Interval::just(*number),
            Self::Binary(operator, pair) => {
                pair[0].estimate(leaf).with(*operator, pair[1].estimate(leaf))
            }
            Self::Distinct(..)
            | Self::Same(_)
            | Self::InOrder(_)
            | Self::Reaches(..)
            | Self::Subset(_) => Interval::UNDECIDED,
            Self::Over(over) if over.is_all => Interval::UNDECIDED,
            Self::Position | Self::Round => Interval { low: 1, ..Interval::ANY },
            _ => leaf(self),
        }
    }
}
