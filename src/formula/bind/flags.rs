//! A column of `yes` and empty cells, in which an empty cell is no when it is read as a condition.

use super::Binder;
use crate::formula::expr::{Expr, Formula, How};
use crate::formula::typing::{Level, Type};
use crate::value::{Absence, Scalar};

impl Binder<'_> {
    /// The condition, with no in place of a missing value if it is such a column.
    pub(super) fn with_empty_as_no(&self, condition: Expr) -> Expr {
        let mut cell = self.program.unnamed(&condition);
        if let Expr::Held(slot) = cell
            && let How::Steady(value) = &self.program.gatherings[*slot].how
        {
            cell = self.program.unnamed(&value.expr);
        }
        match *cell {
            Expr::Column(column) if self.holds_only_yes(column) => {
                Expr::Coalesce(vec![condition, Expr::Constant(Scalar::truth(false))])
            }
            _ => condition,
        }
    }

    fn holds_only_yes(&self, column: usize) -> bool {
        let mut is_a_flag = true;
        self.each_sampled_cell(column, |cell| {
            is_a_flag = match self.reader.read(Some(column), cell) {
                Ok(Ok(scalar)) => scalar == Scalar::truth(true),
                other => other == Ok(Err(Absence::EMPTY)),
            };
            is_a_flag
        });
        is_a_flag
    }

    /// Makes each such column in a condition the competitor's, so that a `yes` in one of its rows counts
    /// for all, and does not clash with their empty cells.
    pub(super) fn steady_flags(&mut self, condition: &mut Expr, whole: &Formula) {
        match condition {
            Expr::Not(operand) => self.steady_flags(operand, whole),
            Expr::Logic(_, terms) => {
                terms.iter_mut().for_each(|term| self.steady_flags(term, whole))
            }
            Expr::Coalesce(values) => {
                if let [flag @ Expr::Column(_), Expr::Constant(_)] = &mut values[..] {
                    let (expr, gives, level) = (flag.clone(), Type::Cell, Level::Row);
                    *flag = self.steady(Formula { expr, gives, level, ..whole.clone() }).expr;
                }
            }
            _ => {}
        }
    }
}
