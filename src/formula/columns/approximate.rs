//! Rounding what is worked out from roots, powers, logarithms or long fractions, as a z-score is.

use super::ColumnEvaluator;
use crate::formula::expr::{Expr, Frame};
use crate::formula::signature::ByColumn;
use crate::value::{Approximations, DECLINED, RationalVector, Rounding};

/// With more than one row in this many left in doubt, exact vectors are quicker.
const DOUBTFUL_SHARE: usize = 8;

impl<'a> ColumnEvaluator<'a> {
    pub(super) fn rounded_from_floats(
        &mut self,
        rounding: Rounding,
        arguments: &'a [Expr],
    ) -> Option<RationalVector> {
        let places = match arguments {
            [value, ..] if !self.has_long_values(value) => return None,
            [_, Expr::Constant(places)] => places.as_places()?,
            [_] => 0,
            _ => return None,
        };
        let rounded = self.approximations(&arguments[0])?.rounded(rounding, places)?;
        let doubtful = rounded.states.iter().filter(|&&state| state == DECLINED).count();
        (doubtful <= rounded.len() / DOUBTFUL_SHARE).then_some(rounded)
    }

    fn has_long_values(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Held(slot) => self.frame.gathered.slot(*slot).values.vector().is_none(),
            Expr::Negate(operand) => self.has_long_values(operand),
            Expr::Calculate(calculation, _) => {
                matches!(calculation.by_column, Some(ByColumn::Approximated(_)))
            }
            Expr::Arithmetic(first, steps) => {
                self.has_long_values(first) || steps.iter().any(|(_, it)| self.has_long_values(it))
            }
            _ => false,
        }
    }

    fn approximations(&mut self, expr: &'a Expr) -> Option<Approximations> {
        let Frame { gathered, batch, .. } = self.frame;
        match expr {
            _ if !self.has_long_values(expr) => Approximations::of(&*self.vector(expr)?),
            Expr::Negate(operand) => Some(self.approximations(operand)?.negated()),
            Expr::Arithmetic(first, steps) => {
                let first = self.approximations(first)?;
                steps.iter().try_fold(first, |result, (operator, operand)| {
                    Some(result.apply(*operator, &self.approximations(operand)?))
                })
            }
            Expr::Calculate(calculation, arguments) => {
                let Some(ByColumn::Approximated(curve)) = calculation.by_column else {
                    return None;
                };
                let arguments: Vec<_> =
                    arguments.iter().map(|it| self.approximations(it)).collect::<Option<_>>()?;
                Some(Approximations::along(curve, arguments))
            }
            Expr::Held(slot) => Some(gathered.slot(*slot).approximations(&batch.ids())),
            _ => None,
        }
    }
}
