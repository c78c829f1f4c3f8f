//! Exact arithmetic on decimals and quotients, as formulas over whole numbers.

use crate::described::expr::{Expr, Operator};

/// What a quotient is rounded down to where its divisor cannot be carried along.
const FINEST_PLACES: u32 = 18;

/// A number in steps of its last place, which may be divided by something.
#[derive(Clone)]
pub(super) struct Amount {
    pub(super) steps: Expr,
    pub(super) places: u32,
    /// Its value is above 0.
    pub(super) divisor: Option<Expr>,
    /// Whether `/` is exact with it.
    pub(super) is_real: bool,
}

impl Amount {
    pub(super) fn whole(steps: Expr) -> Self {
        Self::decimal(steps, 0)
    }

    pub(super) fn decimal(steps: Expr, places: u32) -> Self {
        Self { steps, places, divisor: None, is_real: places > 0 }
    }

    /// In steps of these places, rounded down.
    pub(super) fn floor(self, places: u32) -> Expr {
        let steps = match places.checked_sub(self.places) {
            Some(0) => self.steps,
            Some(more) => self.steps.times(10i128.pow(more)),
            None => self.steps.with(Operator::Divide, 10i128.pow(self.places - places)),
        };
        self.divisor.into_iter().fold(steps, |steps, it| steps.with(Operator::Divide, it))
    }

    pub(super) fn ceiling(self, places: u32) -> Expr {
        if places >= self.places && self.divisor.is_none() {
            self.floor(places)
        } else {
            self.negated().floor(places).negated()
        }
    }

    /// As a count, a place or an exponent. A quotient is rounded down, and a decimal is none.
    pub(super) fn as_whole(&self) -> Option<Expr> {
        (self.places == 0 || self.divisor.is_some()).then(|| self.clone().floor(0))
    }

    pub(super) fn negated(self) -> Self {
        Self { steps: self.steps.negated(), ..self }
    }

    /// The same with steps of one size, so that those of different rounds can be added or compared.
    pub(super) fn in_fixed_steps(self) -> Self {
        match self.divisor {
            None | Some(Expr::Constant(_)) => self,
            Some(_) => Self {
                steps: self.floor(FINEST_PLACES),
                places: 0,
                divisor: Some(10i128.pow(FINEST_PLACES).into()),
                is_real: true,
            },
        }
    }

    /// For an operation whose operands have steps of the same size.
    pub(super) fn with(self, operator: Operator, other: Self) -> Self {
        let (places, is_real) = (self.places.max(other.places), self.is_real || other.is_real);
        let [own, others] = match (&self.divisor, &other.divisor) {
            (own, others) if own == others => [None, None],
            (&Some(Expr::Constant(own)), &Some(Expr::Constant(others))) => {
                [own, others].map(|it| Some((it / common_factor(own, others)).into()))
            }
            (own, others) => [own.clone(), others.clone()],
        };
        let divisor = product(self.divisor.clone(), others.clone());
        let widened = |amount: Self, factor: Option<Expr>| {
            factor.into_iter().fold(Self { divisor: None, ..amount }.floor(places), Expr::times)
        };
        let steps = widened(self, others).with(operator, widened(other, own));
        Self { steps, places, divisor, is_real }
    }

    pub(super) fn times(self, other: Self) -> Self {
        Self {
            steps: self.steps.times(other.steps),
            places: self.places + other.places,
            divisor: product(self.divisor, other.divisor),
            is_real: self.is_real || other.is_real,
        }
    }

    /// The exact quotient.
    pub(super) fn over(self, other: Self) -> Self {
        let places = self.places.max(other.places);
        let scaled = |amount: &Self, factor: &Option<Expr>| {
            let steps = Self::decimal(amount.steps.clone(), amount.places).floor(places);
            factor.iter().fold(steps, Expr::times)
        };
        let (above, below) = (scaled(&self, &other.divisor), scaled(&other, &self.divisor));
        let [steps, divisor] = [above, below.clone()].map(|it| it.with(Operator::Signed, &below));
        Self { steps, places: 0, divisor: Some(divisor), is_real: true }
    }

    /// There is none of a decimal.
    pub(super) fn raised_to(self, exponent: &Expr) -> Option<Self> {
        let divisor = match (self.divisor, self.places) {
            (divisor, 0) => divisor,
            (Some(divisor), places) => Some(divisor.times(10i128.pow(places))),
            (None, _) => return None,
        };
        let raised = |base: Expr| base.with(Operator::Power, exponent);
        Some(Self { steps: raised(self.steps), places: 0, divisor: divisor.map(raised), ..self })
    }

    /// All that its formulas are made of.
    pub(super) fn parts(&self) -> Vec<&Expr> {
        self.divisor.iter().chain([&self.steps]).flat_map(Expr::parts).collect()
    }
}

fn product(first: Option<Expr>, second: Option<Expr>) -> Option<Expr> {
    first.into_iter().chain(second).reduce(Expr::times)
}

fn common_factor(first: i128, second: i128) -> i128 {
    if second == 0 { first } else { common_factor(second, first % second) }
}
